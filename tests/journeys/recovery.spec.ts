import type { Page, Route } from "@playwright/test";

import { expect, test } from "./fixtures";
import { OPENING, OPENING_MENDED } from "./playground";

const MINE = `# mine\n${OPENING}`;

const BROKEN_DOWNLOADS: [what: string, url: string, answer: (route: Route) => Promise<void>, message: RegExp][] = [
  [
    "a pack that does not arrive",
    "**/packs/*",
    (route): Promise<void> => route.abort(),
    /schemas .* could not be downloaded/,
  ],
  [
    "a pack that is not found",
    "**/packs/*",
    (route): Promise<void> => route.fulfill({ status: 404 }),
    /schemas .* could not be downloaded/,
  ],
  [
    "a web page in place of a pack",
    "**/packs/*",
    (route): Promise<void> => route.fulfill({ body: "<html>" }),
    /arrived damaged/,
  ],
  [
    "the worker's script",
    "**/worker-loader.js",
    (route): Promise<void> => route.abort(),
    /checker could not be downloaded/,
  ],
  [
    "the worker's wasm",
    "**/worker_bg.wasm",
    (route): Promise<void> => route.abort(),
    /checker could not be downloaded/,
  ],
];

for (const [what, url, answer, message] of BROKEN_DOWNLOADS) {
  test(`a failed download gives a message and a retry: ${what}`, async ({ context, playground }) => {
    await context.route(url, answer);
    await playground.open();
    await playground.paste(MINE);
    await expect(playground.status).toContainText(message);
    await context.unroute(url);
    await playground.button("Try again").click();
    await expect(playground.status).toContainText("1 error");
    await playground.expectText(MINE);
  });
}

test("a page whose own wasm does not arrive offers a reload", async ({ context, page, playground }) => {
  await context.route("**/page*.wasm", (route) => route.abort());
  await playground.visit();
  const retry = page.getByRole("link", { name: "try again" });
  await expect(retry).toBeVisible();
  await context.unrouteAll();
  await retry.click();
  await expect(playground.status).toContainText("1 error");
});

/** Has the running worker do `script` in place of sending its replies. `send` sends one. */
async function replaceReplies(page: Page, script: string): Promise<void> {
  expect(page.workers()).toHaveLength(1);
  await page
    .workers()[0]
    ?.evaluate(`self.send = postMessage.bind(self); self.postMessage = (reply) => { ${script} }; 0`);
}

test("a worker that dies is replaced", async ({ page, playground }) => {
  await playground.open();
  await replaceReplies(page, "reportError(new Error('abort'))");
  await playground.paste(OPENING_MENDED);
  await playground.expectAllClear();
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a worker that hangs is stopped and replaced", async ({ page, playground }) => {
  await page.clock.install();
  await playground.open();
  await replaceReplies(page, "console.log('hanging'); for (;;);");
  const [hanging, stopped] = [page.waitForEvent("console"), page.workers()[0]?.waitForEvent("close")];
  await playground.button("Fix all").click();
  await hanging;
  await page.clock.fastForward("01:00");
  await stopped;
  await playground.expectText(OPENING_MENDED);
});

test("a text that kills every worker gets a message, and other text is checked again", async ({
  context,
  playground,
}) => {
  await context.route("**/worker-loader.js", async (route) => {
    const loader = await (await route.fetch()).text();
    const trap =
      "addEventListener('message', ({ data }) => { if (String(data).includes('# mine')) throw new Error('abort'); });";
    await route.fulfill({ body: loader + trap, contentType: "text/javascript" });
  });
  await playground.open();
  await playground.paste(MINE);
  await expect(playground.status).toContainText("crashed on this text");
  await playground.expectText(MINE);
  await playground.paste(OPENING_MENDED);
  await playground.expectAllClear();
});

test("a late answer to Fix all does not overwrite what was typed since", async ({ page, playground }) => {
  await playground.open();
  await replaceReplies(page, "self.release = () => { self.postMessage = send; send(reply); }; console.log('held');");
  await Promise.all([page.waitForEvent("console"), playground.button("Fix all").click()]);
  await playground.editor.press("#");
  await page.workers()[0]?.evaluate("release()");
  await playground.settled();
  await playground.expectText(`#${OPENING}`);
});
