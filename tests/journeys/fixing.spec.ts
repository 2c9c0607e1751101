import { expect, test } from "./fixtures";
import { OPENING, OPENING_MENDED, example } from "./playground";

// With the same name, a second document would be a duplicate.
const SECOND = OPENING.replace("log-reader", "log-writer");
const SECOND_MENDED = OPENING_MENDED.replace("log-reader", "log-writer");

test.beforeEach(async ({ playground }) => {
  await playground.open();
});

test("Fix all mends every document, as one undo step apart from typing", async ({ page, playground }) => {
  await playground.paste(`${OPENING}---\n${SECOND}`);
  await page.keyboard.type("# before");
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  await page.keyboard.type(", after");
  await playground.expectText(`${OPENING_MENDED}---\n${SECOND_MENDED}# before, after`);
  await page.keyboard.press("ControlOrMeta+z");
  await playground.expectText(`${OPENING_MENDED}---\n${SECOND_MENDED}# before`);
  await page.keyboard.press("ControlOrMeta+z");
  await playground.expectText(`${OPENING}---\n${SECOND}# before`);
});

test("Fix all moves a Pod field with its comment, on the oldest version too", async ({ playground }) => {
  await playground.versions.selectOption({ label: "1.21" });
  await playground.paste(example("misplaced-field"));
  await expect(playground.problems).toContainText(["spec.template.spec"]);
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  expect(await playground.editor.innerText()).toMatch(
    /\n {6}# Keep one replica in each zone\.\n {6}topologySpreadConstraints:/,
  );
});

test("a fix that the gate refuses is a Maybe that says why", async ({ playground }) => {
  await playground.paste(
    "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec:\n  ports:\n  - {port: 22, protocol: SFTP}\n",
  );
  await expect(playground.problems.getByRole("button", { name: /^Maybe/ })).toContainText(
    "changes text that you wrote",
  );
  await expect(playground.button("Fix all")).toBeDisabled();
});

test("Fix all leaves the cursor and the scroll position with their line", async ({ page, playground }) => {
  await playground.paste(`${OPENING}${"# filler\n".repeat(300)}# here\n---\n${SECOND}`);
  const here = playground.editor.getByText("# here");
  await here.click();
  await page.keyboard.press("End");
  const before = await here.boundingBox();
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  expect(await here.boundingBox()).toEqual(before);
  await page.keyboard.type(" still");
  await expect(here).toHaveText("# here still");
});

for (const [place, selector] of Object.entries({
  underline: ".cm-lintRange-error",
  "gutter mark": ".cm-lint-marker-error",
})) {
  test(`the tooltip of the ${place} gives the message and applies the fix`, async ({ page, playground }) => {
    await page.locator(selector).first().hover();
    await expect(playground.tooltip).toContainText("belong inside hostPath");
    await playground.tooltip.getByRole("button", { name: /^Fix/ }).click();
    await playground.expectText(OPENING_MENDED);
    await expect(playground.tooltip).toBeHidden();
    await page.keyboard.press("ControlOrMeta+z");
    await playground.expectText(OPENING);
  });
}

test("a listed fix that the text has outrun is worked out again", async ({ page, playground }) => {
  // With the clock stopped, the list stays about the older text.
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await playground.editor.press("#");
  await playground.problems.getByRole("button", { name: /^Fix/ }).click();
  await playground.expectText(`#${OPENING}`);
  await page.clock.resume();
  await playground.expectText(`#${OPENING_MENDED}`);
});

test("the best guess is a diff, to refuse or to accept", async ({ page, playground }) => {
  const text = example("two-homes");
  const dialog = page.getByRole("dialog", { name: "Best guess" });
  await expect(playground.button("Review best guess")).toBeHidden();
  await playground.paste(text);
  await expect(playground.button("Fix all")).toBeDisabled();

  for (const refuse of [
    (): Promise<void> => playground.button("Keep my text").click(),
    (): Promise<void> => dialog.press("Escape"),
  ]) {
    await playground.button("Review best guess").click();
    await expect(dialog).toContainText("imagePullPolicy (1 line) moves from here");
    await refuse();
    await expect(page.locator("dialog")).toHaveCount(0);
    await playground.expectText(text);
  }

  await playground.button("Review best guess").click();
  await playground.button("Accept").click();
  await playground.expectAllClear();
  await page.keyboard.press("ControlOrMeta+z");
  await playground.expectText(text);
});

for (const button of ["Preview", "Preview all sure fixes"]) {
  test(`"${button}" shows a diff, and changes nothing until it is accepted`, async ({ playground }) => {
    await playground.button(button).click();
    await expect(playground.dialog.locator(".cm-changedLine")).toContainText(["path:", "type:"]);
    await playground.button("Keep my text").click();
    await playground.expectText(OPENING);
    await playground.button(button).click();
    await playground.button("Accept").click();
    await playground.expectText(OPENING_MENDED);
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test.skip(({ browserName }) => browserName === "firefox", "Playwright cannot tap in Firefox.");

  test("the fault and its fix are in view, and a tap mends or undoes", async ({ page, playground }) => {
    const fix = playground.problems.getByRole("button", { name: /^Fix/ });
    await expect(playground.underlines.first()).toBeInViewport();
    await expect(fix).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await fix.tap();
    await playground.expectText(OPENING_MENDED);
    await playground.button("Undo").tap();
    await playground.expectText(OPENING);
  });
});

const TWO_SLIPS =
  "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - name: a\n    imgae: a\n    tyt: true\n";

test("a double click on Fix applies one fix", async ({ playground }) => {
  await playground.paste(TWO_SLIPS);
  const fix = playground.problems
    .first()
    .getByRole("button", { name: /^(Fix|Maybe)/ })
    .first();
  await fix.click();
  await expect(playground.problems).toHaveCount(1);
  // The second click of a double click, after the next problem has taken the place of the first.
  await fix.dispatchEvent("click", { detail: 2 });
  await playground.settled();
  await playground.expectText(TWO_SLIPS.replace("imgae", "image"));
});

test("a fix that is chosen just after a keystroke is applied", async ({ page, playground }) => {
  await playground.paste(OPENING);
  await page.keyboard.type("#");
  await page.keyboard.press("ControlOrMeta+.");
  await playground.dialog.getByRole("button", { name: /^Fix/ }).click();
  await playground.expectText(`${OPENING_MENDED}#`);
});

test("the preview strikes out a line that is replaced", async ({ playground }) => {
  await playground.paste(TWO_SLIPS);
  await playground.button("Preview").first().click();
  await expect(playground.dialog.locator(".cm-deletedLine")).toHaveText("imgae: a");
  await expect(playground.dialog.locator(".cm-changedLine")).toHaveText("image: a");
});

test("the preview shows a move as a move", async ({ playground }) => {
  await playground.paste(example("misplaced-field"));
  await playground.button("Preview all sure fixes").click();
  await expect(playground.dialog).toContainText(/moves from here to line \d+/);
  await expect(playground.dialog.locator(".cm-deletedLine")).toHaveCount(0);
  await expect(playground.dialog.locator(".cm-changedLine", { hasText: /replicas|selector/ })).toHaveCount(0);
});
