import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import type { Locator } from "@playwright/test";
import { unzipSync } from "fflate";

import { expect, test } from "./fixtures";
import type { Playground } from "./playground";

export type Files = Record<string, string | Buffer>;

/** Writes a folder named `shop`, and gives its path. */
export function write(files: Files): string {
  const root = test.info().outputPath("shop");
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

/** The folder view, as a user finds things on it. */
export class Folder {
  readonly overview: Locator;
  readonly status: Locator;
  readonly rows: Locator;

  constructor(private readonly playground: Playground) {
    this.overview = playground.page.getByRole("region", { name: "Folder results" });
    this.status = this.overview.getByRole("status");
    this.rows = playground.page.getByRole("treeitem");
  }

  static async drop(playground: Playground, files: Files): Promise<Folder> {
    await playground.drop([write(files)]);
    const folder = new Folder(playground);
    await folder.settled();
    return folder;
  }

  async settled(): Promise<void> {
    await expect(this.overview).toHaveAttribute("aria-busy", "false", { timeout: 80_000 });
  }

  /** As `settled`, while a file covers the overview. It polls seldom and cheaply, so as not to disturb a measurement. */
  async surveyed(): Promise<void> {
    const isDone = "document.querySelector('.overview').ariaBusy === 'false'";
    await this.playground.page.waitForFunction(isDone, undefined, { polling: 250, timeout: 120_000 });
  }

  row(name: string): Locator {
    return this.playground.page.getByRole("treeitem", { name, exact: true });
  }

  async fixAll(): Promise<void> {
    await this.playground.button("Fix all files").click();
    await this.playground.button("Accept").click();
    await expect(this.playground.button("Undo the fixes")).toBeVisible();
    await this.settled();
  }

  async zip(choice: "Changed files" | "All files"): Promise<Record<string, Buffer>> {
    await this.playground.button("Download").click();
    const [name, zip] = await this.playground.download(choice);
    expect(name).toBe("shop.zip");
    return Object.fromEntries(Object.entries(unzipSync(zip)).map(([path, bytes]) => [path, Buffer.from(bytes)]));
  }
}
