import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import type { Page } from "@playwright/test";
import { build, createServer } from "vite";

import { Embed, expect, test } from "../journeys/embed-fixtures";
import { inRepository, serve } from "../journeys/server";

/** A copy of tests/packaging/app outside the checkout, with the tarball installed. */
let app: string;

function run(program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd: app, encoding: "utf8" });
}

test.beforeAll(() => {
  app = mkdtempSync(join(tmpdir(), "manifix-app-"));
  cpSync(inRepository("tests/packaging/app"), app, { recursive: true });
  const tarball = readdirSync(inRepository("target/npm")).find((name: string) => /^manifix-[\d.]+\.tgz$/.test(name));
  run("npm", "install", "--offline", "--no-audit", inRepository(`target/npm/${String(tarball)}`));
});

test.afterAll(() => {
  rmSync(app, { recursive: true });
});

test("the API works in Node", () => {
  expect(run("node", "--test-reporter=tap", "api.test.js")).toContain("# fail 0");
});

test("the types hold for a strict project", () => {
  expect(run("tsc", "--project", ".")).toBe("");
});

async function expectAppToWork(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await expect(page.locator("output")).toHaveText("error on line 8; image: nginx");
  await expect(page).toHaveTitle("Widget");
  await Embed.on(page).expectToMend();
}

test("the API and the element work in a built Vite app", async ({ page }) => {
  await build({ root: app, base: "./", logLevel: "warn" });
  const host = await serve(join(app, "dist"));
  await expectAppToWork(page, host.url);
  host.close();
});

test("they work under Vite's development server", async ({ page }) => {
  const server = await createServer({ root: app, logLevel: "warn", server: { host: "127.0.0.1", port: 0 } });
  await server.listen();
  await expectAppToWork(page, String(server.resolvedUrls?.local[0]));
  await server.close();
});
