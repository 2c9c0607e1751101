import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { test as base, expect } from "@playwright/test";

import { Playground } from "./playground";
import { inRepository, serve } from "./server";

export { expect };

export interface Host {
  url: string;
  /** The files that it serves. */
  folder: string;
  close(): Promise<void>;
}

/** Serves a copy of dist/, which a journey may change. */
export async function host(): Promise<Host> {
  const folder = await mkdtemp(join(tmpdir(), "manifix-site-"));
  await cp(inRepository("dist"), folder, { recursive: true });
  const server = await serve(folder);
  const close = async (): Promise<void> => {
    server.close();
    await rm(folder, { recursive: true });
  };
  return { url: server.url, folder, close };
}

/** Every journey runs against dist/ under a sub-path, and fails if the page asks for anything outside it. */
export const test = base.extend<{ playground: Playground }, { site: string }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use): Promise<void> => {
      const site = await host();
      await use(site.url);
      await site.close();
    },
    { scope: "worker" },
  ],

  playground: async ({ context, page, site }, use): Promise<void> => {
    const strays: string[] = [];
    context.on("request", (request) => {
      if (!request.url().startsWith(site) || request.method() !== "GET") strays.push(request.url());
    });
    const errors: Error[] = [];
    page.on("pageerror", (error: Error) => errors.push(error));
    await use(new Playground(page, site));
    expect(strays).toEqual([]);
    // The journeys that kill a worker do it with this word.
    expect(errors.filter(({ message }) => message !== "abort")).toEqual([]);
  },
});
