// The site's entry point.
import start, { mountPlayground } from "trunk:page.js";

import { Opener } from "./opener";

const assets = new URL(".", import.meta.url).href;

/** Has the service worker cache all that this visit downloads, including what came before it took control. */
async function registerServiceWorker(): Promise<void> {
  const reportDownloads = (): void => {
    const urls = performance.getEntriesByType("resource").map(({ name }) => name);
    navigator.serviceWorker.controller?.postMessage(urls);
  };
  navigator.serviceWorker.addEventListener("controllerchange", reportDownloads);
  // A download may have begun before that, and end after.
  new PerformanceObserver(reportDownloads).observe({ type: "resource" });
  await navigator.serviceWorker.register("service-worker.js");
}

// On failure, index.html's own message stays up.
start({ module_or_path: `${assets}page_bg.wasm` }).then(() => {
  mountPlayground(assets, new Opener(assets));
  // There is no service worker without HTTPS, or where storage is blocked. The page then needs the network.
  registerServiceWorker().catch(() => undefined);
}, console.error);
