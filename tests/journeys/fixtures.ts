import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { test as base, expect } from "@playwright/test";
import * as esbuild from "esbuild";

import { Playground } from "./playground";

export { expect };

const SUB_PATH = "some/sub-path";

/** Every journey runs against dist/ under a sub-path, and fails if the page asks for anything outside it. */
export const test = base.extend<{ playground: Playground }, { site: string }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use): Promise<void> => {
      const root = await mkdtemp(join(tmpdir(), "manifix-site-"));
      await cp(new URL("../../dist", import.meta.url), join(root, SUB_PATH), { recursive: true });
      const server = await esbuild.context({});
      const { port } = await server.serve({ servedir: root, host: "127.0.0.1", port: 0 });
      await use(`http://127.0.0.1:${String(port)}/${SUB_PATH}/`);
      await server.dispose();
      await rm(root, { recursive: true });
    },
    { scope: "worker" },
  ],

  playground: async ({ context, page, site }, use): Promise<void> => {
    const strays: string[] = [];
    context.on("request", (request) => {
      if (!request.url().startsWith(site) || request.method() !== "GET") strays.push(request.url());
    });
    await use(new Playground(page, site));
    expect(strays).toEqual([]);
  },
});
