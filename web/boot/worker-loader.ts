// The worker's script. Its first message names the script of the engine's build, and its second brings that build's
// wasm. The rest are for the engine.

interface Build {
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  WorkerSession: new () => { handle(message: string, attachment: Uint8Array): string };
}

type Message<Attachment> = MessageEvent<[text: string, attachment: Attachment]>;

/** `Response::Ready` of crates/protocol. */
const READY = '"Ready"';

async function nextMessage<Attachment>(): Promise<Message<Attachment>["data"]> {
  const message = await new Promise<Message<Attachment>>((resolve) => {
    addEventListener("message", resolve, { once: true });
  });
  return message.data;
}

async function start(): Promise<void> {
  const [script] = await nextMessage();
  const build = (await import(script)) as Build;
  postMessage(READY);

  const [, wasm] = await nextMessage<WebAssembly.Module>();
  await build.default({ module_or_path: wasm });
  const session = new build.WorkerSession();
  addEventListener("message", ({ data: [message, attachment] }: Message<ArrayBuffer | string | undefined>) => {
    const bytes = attachment instanceof ArrayBuffer ? new Uint8Array(attachment) : new TextEncoder().encode(attachment);
    postMessage(session.handle(message, bytes));
  });
  postMessage(READY);
}

// The page would not learn of a rejected promise, whereas a reported error reaches it.
start().catch(reportError);

export {};
