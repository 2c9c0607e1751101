// The worker's script. Its first message says which build of the engine to run; the rest are for the engine.

interface Build {
  default(options: { module_or_path: ArrayBuffer }): Promise<unknown>;
  WorkerSession: new () => { handle(message: string, attachment: Uint8Array): string };
}

type Message = MessageEvent<[text: string, attachment?: ArrayBuffer | string]>;

async function start({ data: [script, wasm] }: Message): Promise<void> {
  const build = (await import(script)) as Build;
  await build.default({ module_or_path: wasm as ArrayBuffer });
  const session = new build.WorkerSession();
  addEventListener("message", ({ data: [message, attachment] }: Message) => {
    const bytes = attachment instanceof ArrayBuffer ? new Uint8Array(attachment) : new TextEncoder().encode(attachment);
    postMessage(session.handle(message, bytes));
  });
  // `Response::Ready` of crates/protocol.
  postMessage('"Ready"');
}

// The page would not learn of a rejected promise, whereas a reported error reaches it.
addEventListener("message", (message: Message) => void start(message).catch(reportError), { once: true });

export {};
