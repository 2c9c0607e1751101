import { gzipSync } from "node:zlib";

import type { Response } from "@playwright/test";

import { expect, test } from "./fixtures";

/** The budget in docs/measurements.md. */
const MAX_BYTES = 780_000;

test("the download before the first diagnostic stays within its budget", async ({ context, playground }) => {
  const urls = new Set<string>();
  context.on("response", (response: Response) => urls.add(response.url()));
  await playground.open();
  await expect(playground.underlines.first()).toBeVisible();

  let bytes = 0;
  for (const url of [...urls]) bytes += gzipSync(await (await context.request.get(url)).body(), { level: 9 }).length;
  console.log(`${bytes.toLocaleString("en")} bytes gzipped, in ${String(urls.size)} files`);
  expect([...urls].join()).toMatch(/worker_bg\.wasm/);
  expect(bytes).toBeLessThan(MAX_BYTES);
});
