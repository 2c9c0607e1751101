// Lets the site work offline. A release's files are in a folder named after their content, so they never change and
// no page can get those of another release. Only index.html, which names the folder, is asked of the network first.

declare const self: ServiceWorkerGlobalScope;
/** From web/bundle.js: the folder, and the files in it that every visit needs. */
declare const RELEASE: { folder: string; essentials: string[] };

const site = self.registration.scope;
const assets = `${site}${RELEASE.folder}/`;
// Other copies of the site may share the origin, and with it the caches.
const cachePrefix = `manifix ${site} `;
const cacheName = cachePrefix + RELEASE.folder;

async function install(): Promise<void> {
  const index = await fetch(site, { cache: "no-cache" });
  const html = await index.text();
  if (!html.includes(RELEASE.folder)) throw new Error("The site has moved on to another release.");
  const cache = await caches.open(cacheName);
  await cache.addAll(RELEASE.essentials.map((file: string) => assets + file));
  await cache.put(site, new Response(html, { headers: { "content-type": "text/html; charset=utf-8" } }));
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const outdated = (await caches.keys()).filter((name: string) => name.startsWith(cachePrefix) && name !== cacheName);
  await Promise.all(outdated.map((name: string) => caches.delete(name)));
  await self.clients.claim();
}

/** From the cache, or else from the network into the cache. */
async function fetchAsset(url: string, refresh = false): Promise<Response> {
  const cache = await caches.open(cacheName);
  const cached = refresh ? undefined : await cache.match(url);
  if (cached) return cached;
  const response = await fetch(url, { cache: refresh ? "reload" : "default" });
  // A login page or a host's fallback page may come in place of a file.
  const isPage = response.headers.get("content-type")?.startsWith("text/html");
  if (response.ok && !isPage) await cache.put(url, response.clone()).catch(console.warn);
  return response;
}

/** From the network, or from the cache while the site is down. */
async function fetchIndex(request: Request): Promise<Response> {
  const fresh = await fetch(request, { cache: "no-cache" }).catch(() => Response.error());
  const isDown = fresh.type === "error" || fresh.status >= 500;
  if (!isDown) return fresh;
  const cached = await caches.match(site, { cacheName });
  return cached ?? fresh;
}

self.addEventListener("install", (event: ExtendableEvent) => {
  event.waitUntil(install());
});

self.addEventListener("activate", (event: ExtendableEvent) => {
  event.waitUntil(activate());
});

self.addEventListener("fetch", (event: FetchEvent) => {
  const { url, cache } = event.request;
  if (url.startsWith(assets)) event.respondWith(fetchAsset(url, cache === "reload"));
  else if (url.replace(/(index\.html)?([?#].*)?$/, "") === site) event.respondWith(fetchIndex(event.request));
});

// The page names what it has downloaded. It cannot see that a worker's wasm comes with a script.
self.addEventListener("message", (event: ExtendableMessageEvent) => {
  const downloaded = (event.data as string[]).filter((url: string) => url.startsWith(assets));
  const workers = downloaded.filter((url: string) => /\/worker[^/]*_bg\.wasm$/.test(url));
  const workerScripts = workers.map((url: string) => url.replace(/_bg\.wasm$/, ".js"));
  const urls = [...downloaded, ...workerScripts];
  event.waitUntil(Promise.allSettled(urls.map((url: string) => fetchAsset(url))));
});

export {};
