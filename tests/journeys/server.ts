import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const SUB_PATH = "/some/sub-path/";
const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface Server {
  url: string;
  close(): void;
}

/** Serves a folder below a sub-path of a loopback origin of its own, with CORS as on GitHub Pages. */
export async function serve(folder: string): Promise<Server> {
  const server = createServer(({ url = "" }, response) => {
    const path = new URL(url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    const file = path.startsWith(SUB_PATH)
      ? readFile(join(folder, path.slice(SUB_PATH.length)))
      : Promise.reject(new Error());
    const headers = { "content-type": TYPES[extname(path)] ?? "text/plain", "access-control-allow-origin": "*" };
    file.then(
      (content: Buffer) => response.writeHead(200, headers).end(content),
      () => response.writeHead(404, headers).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${String((server.address() as AddressInfo).port)}${SUB_PATH}`;
  const close = (): void => {
    server.close();
    // Or a browser would go on using the connections that it has.
    server.closeAllConnections();
  };
  return { url, close };
}

export function inRepository(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
