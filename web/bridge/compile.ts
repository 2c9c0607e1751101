// Compiles a worker's wasm while it is still arriving.

const WASM_TYPE = "application/wasm";

/** The browser streams only what is labelled as wasm, and some hosts do not know the type. */
export async function compileWasm(response: Response): Promise<WebAssembly.Module> {
  const isLabelled = response.headers.get("content-type") === WASM_TYPE;
  const labelled = isLabelled ? response : new Response(response.body, { headers: { "content-type": WASM_TYPE } });
  return WebAssembly.compileStreaming(labelled);
}
