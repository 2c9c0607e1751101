// Reads how much memory the page and its worker hold, for the benchmarks.
import type { CDPSession, Page } from "@playwright/test";

/** Call it before the page opens. It keeps hold of the wasm program that starts last. */
export async function watchWasm(page: Page): Promise<void> {
  await page.addInitScript(`
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = async (...args) => (window.wasm = await instantiate(...args));
  `);
}

/** The megabytes of the page's heap, of that program, and of the newest worker, which runs `workerScript`. */
export async function megabytesInUse(page: Page, browser: CDPSession, workerScript: string): Promise<string> {
  await browser.send("HeapProfiler.collectGarbage");
  const worker = page.workers().at(-1);
  const sizes = [
    (await browser.send("Runtime.getHeapUsage")).usedSize,
    await page.evaluate("wasm.instance.exports.memory.buffer.byteLength"),
    await worker?.evaluate(
      `import('./${workerScript}').then(async (it) => (await it.default()).memory.buffer.byteLength)`,
    ),
  ];
  return sizes.map((bytes: unknown) => (Number(bytes) / 1e6).toFixed(1)).join(", ");
}
