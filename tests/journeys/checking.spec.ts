import { expect, test } from "./fixtures";
import { OPENING, OPENING_MENDED, example } from "./playground";

test.beforeEach(async ({ playground }) => {
  await playground.open();
});

test("opens on a fault that is underlined, marked in the gutter and listed", async ({ page, playground }) => {
  await expect(playground.status).toContainText("1 error");
  await expect(playground.underlines.first()).toContainText("path");
  await expect(page.locator(".cm-lint-marker-error")).toBeVisible();
  await expect(playground.problems).toContainText(["path and type belong inside hostPath"]);
  await expect(page.locator(".token-key").first()).toHaveText("apiVersion");
});

test("checks as you type", async ({ page, playground }) => {
  await playground.paste(OPENING_MENDED);
  await playground.expectAllClear();
  await expect(playground.button("Fix all")).toBeDisabled();
  await page.keyboard.type("nonsense: 1");
  await expect(playground.problems).toContainText(["nonsense"]);
  await expect(playground.underlines.first()).toContainText("nonsense");
});

test("underlines stay aligned after Chinese text and emoji", async ({ playground }) => {
  await playground.paste(
    "# 配置 👩‍👩‍👧\napiVersion: v1\nkind: ConfigMap\nmetadata: {annotations: {a: 你好🚀}, nonsense: 1, name: a}\n",
  );
  await expect.poll(async () => (await playground.underlines.allTextContents()).join("")).toBe("nonsense");
});

test("a paste arrives unaltered", async ({ playground }) => {
  const text = "  kind: Pod\nspec:  \n\tcontainers: [\n      - name: 'a\n   }\n\n";
  await playground.paste(text);
  await playground.expectText(text);
});

test("a click on a problem selects its place", async ({ page, playground }) => {
  await playground.problems.getByRole("button", { name: /belong inside/ }).click();
  await expect(playground.editor).toBeFocused();
  expect(await page.evaluate(() => getSelection()?.toString())).toMatch(/^path/);
});

test("a kind without a schema gets no all-clear", async ({ playground }) => {
  await playground.paste("apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: a\n");
  await expect(playground.status).toContainText("1 part not checked");
  await expect(playground.problems).toContainText(["Not checked"]);
});

test("an empty editor gets no all-clear", async ({ playground }) => {
  await playground.editor.clear();
  await expect(playground.status).toContainText("Nothing to check");
  await expect(playground.problems).toHaveCount(0);
});

test("text that is all comments gets no all-clear", async ({ playground }) => {
  await playground.paste("# Source: shop/templates/a.yaml\n---\n# nothing was rendered\n");
  await expect(playground.status).toContainText("Nothing to check");
  await expect(playground.problems).toHaveCount(0);
});

test("the version picker changes the verdict, and fetches only that version", async ({ playground }) => {
  await playground.paste(example("removed-api"));
  await expect(playground.status).toContainText("1 error");
  await playground.versions.selectOption({ label: "1.24" });
  await expect(playground.status).toContainText(/(No errors|Checked against).* 1\.24/);
  const packs = (await playground.fetched()).filter((name: string) => name.startsWith("packs/"));
  expect(packs).toEqual([expect.any(String), "packs/1.24.json"]);
});

test("what an example replaced can be brought back", async ({ playground }) => {
  const mine = `# mine\n${OPENING}`;
  await playground.paste(mine);
  await playground.examples.selectOption({ label: "Nothing wrong" });
  await playground.expectText(example("clean"));
  await playground.expectAllClear();
  await playground.button("Bring it back").click();
  await playground.expectText(mine);
  await expect(playground.examples).toHaveValue("");
});

test("a rule's code opens its explanation, which is downloaded only then", async ({ context, playground }) => {
  await context.route("**/rules.json", (route) => route.abort());
  await playground.button("under-indented").click();
  await expect(playground.dialog).toContainText("explanations of rules could not be downloaded");
  await context.unroute("**/rules.json");
  await playground.button("Try again").click();
  await expect(playground.dialog.getByRole("heading", { name: "An example" })).toBeVisible();
  await expect(playground.dialog).toHaveAccessibleName("under-indented");
  await expect(playground.dialog.getByRole("paragraph").first()).toContainText("indent");
  await expect(playground.dialog.locator(".cm-changedLine").first()).toBeVisible();
});

test("a long list is capped with a count, and errors come first", async ({ playground }) => {
  const unchecked = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n---\n";
  await playground.paste(unchecked.repeat(600) + OPENING);
  await expect(playground.status).toContainText("1 error, 600 parts not checked");
  await expect(playground.problems).toHaveCount(50);
  await expect(playground.problems.first()).toContainText("belong inside");
  await expect(playground.page.getByText("551 more are not listed")).toBeVisible();
});
