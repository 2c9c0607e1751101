// Serves a folder on loopback as if over one slow line. Chromium's own throttling does not reach every worker.
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";

export interface Line {
  name: string;
  bitsPerSecond: number;
  roundTripMs: number;
}

export interface Site {
  name: string;
  encoding: "gzip" | "br";
  /** Compressed, by their paths in a URL. */
  files: Map<string, Buffer>;
}

export interface Server {
  url: string;
  bytesSent(): number;
  close(): void;
}

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const PACKET_BYTES = 1400;
const TICK_MS = 2;

/** Compresses every file beforehand, so that no request waits for that. */
export function readSite(name: string, folder: string, encoding: Site["encoding"]): Site {
  const files = new Map<string, Buffer>();
  for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!(extname(path) in TYPES)) continue;
    const file = join(folder, path);
    if (encoding === "gzip") files.set(`/${path}`, gzipSync(readFileSync(file), { level: 9 }));
    else
      files.set(
        `/${path}`,
        existsSync(`${file}.br`) ? readFileSync(`${file}.br`) : brotliCompressSync(readFileSync(file)),
      );
  }
  return { name, encoding, files };
}

/** Each request waits one round trip. The responses then share the line equally, whatever their priority. */
export async function serve({ files, encoding }: Site, line: Line): Promise<Server> {
  const transfers: { response: ServerResponse; rest: Buffer }[] = [];
  let bytesSent = 0;
  let allowance = 0;
  let lastTick = performance.now();
  const clock = setInterval(() => {
    const now = performance.now();
    allowance += (((now - lastTick) / 1000) * line.bitsPerSecond) / 8;
    lastTick = now;
    while (allowance > 0) {
      const transfer = transfers.shift();
      if (!transfer) break;
      const packet = transfer.rest.subarray(0, PACKET_BYTES);
      const rest = transfer.rest.subarray(PACKET_BYTES);
      transfer.response.write(packet);
      allowance -= packet.length;
      bytesSent += packet.length;
      if (rest.length > 0) transfers.push({ response: transfer.response, rest });
      else transfer.response.end();
    }
    // An idle line saves nothing up.
    allowance = Math.min(allowance, 0);
  }, TICK_MS);

  const server = createServer(({ url = "" }, response) => {
    const path = url.replace(/\/$/, "/index.html");
    const content = files.get(path);
    if (!content) {
      response.writeHead(404).end();
      return;
    }
    // As on GitHub Pages.
    const headers = {
      "content-type": TYPES[extname(path)],
      "content-encoding": encoding,
      "cache-control": "max-age=600",
    };
    response.writeHead(200, headers);
    setTimeout(() => transfers.push({ response, rest: content }), line.roundTripMs);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}/`,
    bytesSent: () => bytesSent,
    close: (): void => {
      clearInterval(clock);
      server.close();
      server.closeAllConnections();
    },
  };
}
