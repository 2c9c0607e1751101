// The site's entry point.
import start, { mountPlayground } from "trunk:page.js";

const assets = new URL(".", import.meta.url).href;

/** Has the service worker keep all that this visit downloads, even before it is in charge of the page. */
async function keepForOffline(): Promise<void> {
  const report = (): void => {
    navigator.serviceWorker.controller?.postMessage(performance.getEntriesByType("resource").map(({ name }) => name));
  };
  navigator.serviceWorker.addEventListener("controllerchange", report);
  // A download may have begun before that, and end after.
  new PerformanceObserver(report).observe({ type: "resource" });
  await navigator.serviceWorker.register("service-worker.js");
}

// On failure, index.html's own message stays up.
start({ module_or_path: `${assets}page_bg.wasm` }).then(() => {
  mountPlayground(assets);
  // There is none without HTTPS, or where storage is blocked. The page then needs the network.
  keepForOffline().catch(() => undefined);
}, console.error);
