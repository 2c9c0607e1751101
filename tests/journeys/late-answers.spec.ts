// What the user does while the page waits is not undone when the answer comes.
import { inflateSync } from "node:zlib";

import type { Page } from "@playwright/test";

import { expect, test } from "./fixtures";
import { Output } from "./output";
import { OPENING, OPENING_MENDED, type Playground, SECRET, example, linkToTabs, pasteInto } from "./playground";

const ENGINE = "**/worker_bg.wasm";
const FULL_ENGINE = "**/worker-full_bg.wasm";
const TEMPLATE =
  "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  {{- toYaml .Values.data | nindent 2 }}\n";

/** Keeps a download waiting until the returned function is called. */
async function hold(page: Page, url: string): Promise<() => void> {
  let release: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.context().route(url, async (route) => {
    await released;
    await route.continue();
  });
  return () => {
    release();
  };
}

/** Nothing that waits for a pause in typing happens until the clock is resumed. */
async function stopClock(page: Page): Promise<void> {
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5_000);
}

/** Pastes a template, whose chart comes once the returned function is called. */
async function pasteTemplate(playground: Playground): Promise<() => void> {
  const release = await hold(playground.page, FULL_ENGINE);
  await playground.open();
  await Promise.all([playground.page.waitForRequest(FULL_ENGINE), pasteInto(playground.editor, TEMPLATE)]);
  return release;
}

// Before the page loads, because this clock cannot cancel a timer of the real one.
test.beforeEach(async ({ page }) => {
  await page.clock.install();
});

test("a search in the explain panel outlasts a late breadcrumb, and ends when the cursor moves", async ({
  page,
  playground,
}) => {
  await playground.open();
  await playground.paste(example("misplaced-field"));
  await stopClock(page);
  await playground.editor.getByText("replicas").click();
  await page.keyboard.press("F1");
  await page.getByRole("searchbox").fill("tolerations");
  await page.clock.resume();
  await expect(page.getByRole("list", { name: "Path at the cursor" })).toHaveText(/replicas$/);
  await expect(page.getByRole("button", { name: /^Deployment.spec.template.spec.tolerations/ })).toBeVisible();
  await expect(page.getByRole("searchbox")).toHaveValue("tolerations");

  await playground.editor.getByText("image", { exact: true }).click();
  await expect(page.getByRole("heading", { name: "image string" })).toBeVisible();
  await expect(page.getByRole("searchbox")).toHaveValue("");
});

test("a kubectl error selects nothing once the user is back in the editor", async ({ page, playground }) => {
  await playground.open();
  await playground.tab("kubectl error").click();
  await stopClock(page);
  await pasteInto(page.getByRole("textbox", { name: /error from kubectl/ }), 'unknown field "spec.volumes[0].type"');
  await playground.editor.press("ControlOrMeta+End");
  await page.clock.resume();
  await expect(page.getByRole("list", { name: "Places" })).toBeVisible();
  await page.keyboard.type("# mine");
  await playground.expectText(`${OPENING}# mine`);
});

test("Fix all outlasts a change of version, and leaves a search alone", async ({ page, playground }) => {
  const release = await hold(page, ENGINE);
  await playground.visit();
  await playground.editor.press("ControlOrMeta+End");
  await playground.editor.press("ControlOrMeta+Enter");
  await playground.versions.selectOption({ label: "1.30" });
  await playground.tab("Explain").click();
  await page.getByRole("searchbox").fill("tolerations");
  release();
  await playground.expectText(OPENING_MENDED);
  await playground.settled();
  await expect(page.getByRole("searchbox")).toBeFocused();
  await expect(page.getByRole("searchbox")).toHaveValue("tolerations");
});

test("a late Fix all leaves the focus in a menu", async ({ page, playground }) => {
  const release = await hold(page, ENGINE);
  await playground.visit();
  await playground.editor.press("ControlOrMeta+Enter");
  await playground.versions.focus();
  release();
  await playground.expectText(OPENING_MENDED);
  await expect(playground.versions).toBeFocused();
});

test("a Secret that is pasted after Share was pressed stays out of the link", async ({ page, playground }) => {
  const release = await hold(page, ENGINE);
  await playground.visit();
  await playground.expectText(OPENING);
  await stopClock(page);
  await playground.button("Share").click();
  await pasteInto(playground.editor, SECRET);
  release();
  const payload = (await playground.copiedFragment()).replace("#share=", "");
  const shared = inflateSync(Buffer.from(payload, "base64url")).toString();
  expect(shared).toContain("log-reader");
  expect(shared).not.toContain("hunter2");
});

test("a text can be brought back after a chart has come too late for it", async ({ playground }) => {
  const release = await pasteTemplate(playground);
  await playground.button("Reset").click();
  release();
  await expect(playground.status).toContainText("1 error");
  await playground.button("Bring it back").click();
  await playground.expectText(TEMPLATE);
});

test("a name that is being typed stays when a chart renames the tab", async ({ page, playground }) => {
  const release = await pasteTemplate(playground);
  await playground.button("Rename").click();
  const field = page.getByRole("textbox", { name: "File name" });
  await expect(field).toBeFocused();
  await field.fill("templates/mine.yaml");
  release();
  await expect(page.getByRole("tab", { name: "values.yaml", includeHidden: true })).toBeAttached();
  await field.press("Enter");
  await expect(playground.tabs.first()).toHaveText("templates/mine.yaml");
});

test("a name that has not been touched follows when a chart renames the tab", async ({ page, playground }) => {
  const release = await pasteTemplate(playground);
  await playground.button("Rename").click();
  const field = page.getByRole("textbox", { name: "File name" });
  await expect(field).toHaveValue("manifest.yaml");
  release();
  await expect(field).toHaveValue("templates/manifest.yaml");
});

test("each chart keeps its own --set, even one that is typed before the chart is shown", async ({
  page,
  playground,
}) => {
  const chart = (name: string): Record<string, string> => ({
    [`${name}/templates/map.yaml`]: TEMPLATE.replace("name: a", `name: ${name}`),
    [`${name}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`,
    [`${name}/values.yaml`]: "data: {colour: none}\n",
  });
  await playground.visit(linkToTabs({ ...chart("shop"), ...chart("till") }));
  const output = new Output(page);
  const set = page.getByRole("textbox", { name: "--set" });
  await output.pane.getByText("Release, namespace and --set").click();
  await set.fill("data.colour=red");
  await expect(output.text).toContainText("colour: red");

  await playground.tab("till/values.yaml").click();
  await expect(output.text).toContainText(/name: till.*colour: none/);
  await expect(set).toHaveValue("");
  await playground.tab("shop/values.yaml").click();
  await expect(output.text).toContainText(/name: shop.*colour: red/);
  await expect(set).toHaveValue("data.colour=red");

  await stopClock(page);
  await playground.tab("till/values.yaml").click();
  await set.fill("data.colour=blue");
  await page.clock.resume();
  await expect(output.pane).toHaveAttribute("aria-busy", "false");
  await expect(output.text).toContainText(/name: till.*colour: blue/);
  await playground.tab("shop/values.yaml").click();
  await expect(output.text).toContainText(/name: shop.*colour: red/);
});
