import { readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import type { Page } from "@playwright/test";

import { type Host, expect, host, test } from "./fixtures";
import { OPENING_MENDED, Playground } from "./playground";

test.use({ serviceWorkers: "allow" });

async function expectKept(page: Page, file: RegExp): Promise<void> {
  const kept = async (): Promise<string> => {
    const stores = await Promise.all((await caches.keys()).map((name: string) => caches.open(name)));
    const requests = await Promise.all(stores.map((store: Cache) => store.keys()));
    return navigator.serviceWorker.controller ? requests.flatMap((all) => all.map(({ url }) => url)).join() : "";
  };
  await expect.poll(() => page.evaluate(kept)).toMatch(file);
}

/** Replaces the site as a deployment does: the old release's files are gone. */
function release({ folder }: Host, name: string): void {
  const old = readdirSync(folder).find((entry: string) => entry.startsWith("assets-")) ?? "";
  renameSync(join(folder, old), join(folder, name));
  for (const file of ["index.html", "service-worker.js"]) {
    writeFileSync(join(folder, file), readFileSync(join(folder, file), "utf8").replaceAll(old, name));
  }
}

test("after one visit it works with the server gone, with what was used", async ({ page }) => {
  const site = await host();
  const playground = new Playground(page, site.url);
  await playground.open();
  await playground.versions.selectOption({ label: "1.30" });
  await expectKept(page, /1\.30\.json/);
  await site.close();

  await playground.reload();
  await playground.button("Fix all").click();
  await playground.expectText(OPENING_MENDED);
  await expect(playground.status).toContainText("Checked against Kubernetes 1.30");
  await playground.versions.selectOption({ label: "1.22" });
  await expect(playground.status).toContainText("could not be downloaded");
});

test("a new release is taken whole, and an open page gets none of its files", async ({ page }) => {
  const site = await host();
  const playground = new Playground(page, site.url);
  await playground.open();
  await expectKept(page, /worker_bg/);
  release(site, "assets-next");

  await playground.versions.selectOption({ label: "1.30" });
  await expect(playground.status).toContainText("reload the page");
  await playground.reload();
  await expect(playground.status).toContainText("Kubernetes 1.30 would refuse");
  const urls = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  expect(urls.filter((url: string) => !url.includes("/assets-next/"))).toEqual([]);

  await expect.poll(() => page.evaluate(() => caches.keys())).toEqual([expect.stringContaining("assets-next")]);
  await expectKept(page, /assets-next\/packs\/1\.30\.json/);
  await site.close();
  await playground.reload();
  await expect(playground.status).toContainText("Kubernetes 1.30 would refuse");
});
