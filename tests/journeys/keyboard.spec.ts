import { expect, test } from "./fixtures";
import { OPENING, OPENING_MENDED, example } from "./playground";

test.beforeEach(async ({ playground }) => {
  await playground.open();
});

test("Escape and Tab get out of the editor and to Fix all", async ({ page, playground }) => {
  await playground.editor.focus();
  for (const key of ["Escape", "Tab"]) await page.keyboard.press(key);
  await expect(playground.button("Fix all")).toBeFocused();
  await page.keyboard.press("Enter");
  await playground.expectText(OPENING_MENDED);
  await expect(playground.editor).toBeFocused();
});

test("Mod+Enter fixes all", async ({ playground }) => {
  await playground.editor.press("ControlOrMeta+Enter");
  await playground.expectText(OPENING_MENDED);
});

test("F8 goes round the problems, showing and announcing each", async ({ page, playground }) => {
  await playground.paste(`${OPENING}---\n${example("misspelt-key")}`);
  await expect(playground.underlines.filter({ hasText: "backofLimit" })).toHaveCount(1);
  for (const [key, words] of [
    ["F8", "belong inside"],
    ["F8", "backofLimit"],
    ["Shift+F8", "belong inside"],
  ] as const) {
    await page.keyboard.press(key);
    await expect(playground.tooltip).toContainText(words);
    await expect(page.locator(".cm-announced")).toContainText(words);
  }
});

test("Mod+. offers the fixes of the problem at the cursor", async ({ page, playground }) => {
  await playground.paste(example("two-homes"));
  await page.keyboard.press("ControlOrMeta+.");
  await expect(playground.dialog.getByRole("button", { name: /^Maybe/ }).first()).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(playground.editor).toBeFocused();
  // The page hears of the closing only with the next frame.
  await expect(page.locator("dialog")).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+.");
  await expect(playground.dialog).toBeVisible();
  await page.keyboard.press("Enter");
  await playground.expectAllClear();
  await expect(playground.editor).toBeFocused();
});

test("Mod+F finds text that is not drawn", async ({ page, playground }) => {
  await playground.paste(`# needle\n${"# hay\n".repeat(2000)}`);
  await expect(async () => {
    await playground.editor.press("ControlOrMeta+f");
    await expect(page.getByRole("textbox", { name: "Find" })).toBeFocused({ timeout: 500 });
  }).toPass();
  await page.keyboard.type("needle\n");
  await expect(playground.editor.getByText("needle")).toBeInViewport();
});

test("an input method's word survives checks that arrive while it is composed", async ({ page, playground }) => {
  const start = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ";
  await playground.paste(start);
  const browser = await page.context().newCDPSession(page);
  for (const text of ["N", "Ni", "Ni'hao"]) {
    await browser.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
    await expect(playground.problems).toContainText([text]);
  }
  await browser.send("Input.insertText", { text: "你好" });
  await playground.expectText(`${start}你好`);
  await expect(playground.problems).toContainText(["你好"]);
});

test("Ctrl+A in a generated file selects all of it, and typing changes nothing", async ({ page, playground }) => {
  await playground.open();
  await playground.tab("Build a CRD").click();
  await page.locator(".generated .cm-content").click();
  await page.keyboard.type("zzz");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+c");
  const copied = await playground.clipboard();
  expect(copied).toMatch(/^(---\n)?apiVersion: apiextensions.*storage: true/s);
  expect(copied).not.toMatch(/zzz|Check manifests/);
});
