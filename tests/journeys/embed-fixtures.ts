import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { type Locator, type Page, test as base, expect } from "@playwright/test";

export { expect };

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
  return { url, close: () => void server.close() };
}

export function inRepository(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export const BROKEN =
  "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n  - name: web\n    imgae: nginx\n";
export const MENDED = BROKEN.replace("imgae", "image");

/** One `<manifix-playground>`, as a reader finds things in it. */
export class Embed {
  readonly editor: Locator;
  readonly status: Locator;
  readonly link: Locator;

  constructor(readonly element: Locator) {
    this.editor = element.getByRole("textbox").first();
    this.status = element.getByRole("status").first();
    this.link = element.getByRole("link", { name: "Open in playground" });
  }

  static on(page: Pick<Page, "locator">, index = 0): Embed {
    return new Embed(page.locator("manifix-playground").nth(index));
  }

  button(name: string): Locator {
    return this.element.getByRole("button", { name, exact: true });
  }

  async value(): Promise<string> {
    return this.element.evaluate((element: HTMLElement & { value: string }) => element.value);
  }

  async expectStatus(status: string): Promise<void> {
    await this.element.scrollIntoViewIfNeeded();
    await expect(this.status).toContainText(status);
  }

  /** For one that holds `BROKEN`. */
  async expectToMend(): Promise<void> {
    await this.expectStatus("1 error");
    await this.button("Fix all").click();
    await this.expectStatus("No problems found");
    expect(await this.value()).toBe(MENDED);
  }
}

/** `site` is dist/. A journey fails if its page throws. */
export const test = base.extend<object, { site: string }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use): Promise<void> => {
      const server = await serve(inRepository("dist"));
      await use(server.url);
      server.close();
    },
    { scope: "worker" },
  ],
  page: async ({ page }, use): Promise<void> => {
    const errors: Error[] = [];
    page.on("pageerror", (error: Error) => errors.push(error));
    await use(page);
    expect(errors).toEqual([]);
  },
});
