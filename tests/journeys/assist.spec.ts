import { expect, test } from "./fixtures";
import { OPENING, OPENING_MENDED, example, pasteInto } from "./playground";

const POD =
  "# 你好 🚀\napiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - name: a\n    image: a\n";

test.beforeEach(async ({ playground }) => {
  await playground.open();
});

test("hover gives a field's type, allowed values and description", async ({ page, playground }) => {
  await playground.paste(`${POD}    imagePullPolicy: Never\n`);
  await playground.editor.getByText("imagePullPolicy").hover();
  await expect(page.locator(".field-card")).toContainText(/imagePullPolicy string.*One of Always.*Image pull policy/s);
});

test("keys and values are completed at the right indent, in broken text", async ({ page, playground }) => {
  const offered = page.getByRole("option", { selected: true }).and(page.locator("li"));
  await playground.paste(`${POD}    args: [unclosed\n    `);
  await playground.typeWithCompletion("imagePu");
  await expect(offered).toContainText("imagePullPolicy");
  await playground.acceptCompletion();
  await page.keyboard.type("Nev");
  await expect(offered).toContainText("Never");
  await playground.acceptCompletion();
  await playground.expectText(`${POD}    args: [unclosed\n    imagePullPolicy: Never`);
});

test("an empty editor offers whole skeletons", async ({ page, playground }) => {
  await playground.editor.clear();
  await playground.typeWithCompletion("Deploym");
  await expect(page.getByRole("listbox", { name: "Completions" })).toContainText("Deployment");
  await playground.acceptCompletion();
  await expect(playground.editor).toContainText(/apiVersion: apps\/v1.*matchLabels.*containers/);
  await playground.expectAllClear();
});

test("the breadcrumb follows the cursor, and leads to the explain panel", async ({ page, playground }) => {
  await playground.paste(OPENING_MENDED);
  await playground.editor.getByText("mountPath").click();
  const trail = page.getByRole("list", { name: "Path at the cursor" });
  await expect(trail).toHaveText(/^Pod.*spec.*containers.*volumeMounts.*mountPath$/);
  await trail.getByRole("button", { name: "containers" }).click();
  const fields = page.getByRole("list", { name: "Fields" });
  await fields.getByRole("button", { name: /^livenessProbe/ }).click();
  await expect(fields).toContainText("httpGet");
  await playground.editor.getByText("image", { exact: true }).click();
  await expect(page.getByRole("heading", { name: "image string" })).toBeVisible();
});

test("the explain panel says where a field may go", async ({ page, playground }) => {
  await playground.paste(example("misplaced-field"));
  await playground.editor.getByText("replicas").click();
  await page.keyboard.press("F1");
  await expect(page.getByRole("heading", { name: /^replicas/ })).toBeVisible();
  await page.getByRole("searchbox").fill("tolerations");
  await page.getByRole("button", { name: /^Deployment.spec.template.spec.tolerations/ }).click();
  await expect(page.getByRole("list", { name: "Fields" })).toContainText("tolerationSeconds");
});

for (const [form, error] of Object.entries({
  old: 'error: error validating "pod.yaml": error validating data: ValidationError(Pod.spec.volumes[0]): unknown field "type" in io.k8s.api.core.v1.Volume',
  strict:
    'Error from server (BadRequest): error when creating "pod.yaml": Pod in version "v1" cannot be handled as a Pod: strict decoding error: unknown field "spec.volumes[0].type"',
})) {
  test(`a pasted kubectl error of the ${form} form selects its place`, async ({ page, playground }) => {
    await playground.paste(`# 日志 🚀\n${OPENING}`);
    await playground.tab("kubectl error").click();
    await pasteInto(page.getByRole("textbox", { name: /error from kubectl/ }), error);
    await expect(playground.editor).toBeFocused();
    expect(await page.evaluate(() => getSelection()?.toString())).toBe("type");
  });
}

test("help works on without the descriptions", async ({ context, page, playground }) => {
  await context.route("**/descriptions.json", (route) => route.abort());
  await playground.editor.getByText("mountPath").hover();
  await expect(page.locator(".field-card")).toHaveText("mountPath string, required");
});

test("a stalled download of descriptions holds up neither Fix all nor completion", async ({
  context,
  page,
  playground,
}) => {
  await context.route("**/descriptions.json", () => undefined);
  await Promise.all([page.waitForRequest("**/descriptions.json"), playground.editor.getByText("mountPath").hover()]);
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  await playground.paste(`${POD}    `);
  await expect(playground.editor).toHaveAttribute("aria-autocomplete", "list");
  await page.keyboard.press("Control+Space");
  await expect(page.getByRole("listbox", { name: "Completions" })).toContainText("args");
});

test("the name of a skeleton is carried to its labels and its selector", async ({ page, playground }) => {
  await playground.editor.clear();
  await playground.typeWithCompletion("Deploym");
  await expect(page.getByRole("listbox", { name: "Completions" })).toContainText("Deployment");
  await playground.acceptCompletion();
  await page.keyboard.type("shop");
  await expect(playground.editor).toContainText(/name: shop.*matchLabels: +app: shop.*labels: +app: shop/);
  await expect(playground.editor).not.toContainText("my-app");
});

test("Enter indents under a key, and keeps the indent after a value", async ({ page, playground }) => {
  for (const [before, indent] of [
    ["metadata:", "  "],
    ["a:\n  - b: # note", "      "],
    ["a:\n  b: |", "    "],
    ["a:\n  b: c", "  "],
    ["a:\n- b: c", "  "],
    ["a:\n  - b", "  "],
    ["a:\n  - |", "    "],
    ["a: [", "  "],
    ["# note:", ""],
  ] as const) {
    await playground.paste(before);
    await page.keyboard.type("\n#");
    await playground.expectText(`${before}\n${indent}#`);
  }
});

test("keys, strings and comments are coloured, also after a mistake, but not inside a value", async ({
  playground,
}) => {
  await playground.paste(
    ['a: "open', "b: |", "  no: key # no comment", "c: it's http://d/#e # one", "f: {g: 'h', \"i\": j}"].join("\n"),
  );
  await expect(playground.editor.locator(".token-key")).toHaveText(["a", "b", "c", "f", "g", '"i"']);
  await expect(playground.editor.locator(".token-comment")).toHaveText(["# one"]);
  await expect(playground.editor.locator(".cm-line").last().locator(".token-string")).toHaveText(["'h'"]);
});

test("Explain takes a path without a kind", async ({ page, playground }) => {
  await playground.tab("Explain").click();
  await page.getByRole("searchbox").fill("spec.volumes");
  await expect(page.getByRole("list", { name: "Fields" })).toContainText("hostPath");
  await page.getByRole("searchbox").fill("spec.template.spec.containers[0].image");
  await expect(page.getByRole("heading", { name: "image string" })).toBeVisible();
});

test("F1 on a misplaced field says where it may go", async ({ page, playground }) => {
  await playground.paste("apiVersion: apps/v1\nkind: Deployment\nspec:\n  volumes: []");
  await page.keyboard.press("F1");
  await expect(page.getByRole("button", { name: /^Deployment.spec.template.spec.volumes/ })).toBeVisible();
});

test("a wrapped kubectl error finds the faulty one of two objects, and stays in its panel", async ({
  page,
  playground,
}) => {
  const error = `error: error validating "STDIN": error validating data: ValidationError(Pod.spec.pri
ority): invalid type for io.k8s.api.core.v1.PodSpec.priority: got "string", expected "integer"`;
  const field = page.getByRole("textbox", { name: /error from kubectl/ });
  await playground.paste(`${POD}  priority: 1\n---\n${POD}  priority: two\n`);
  await playground.tab("kubectl error").click();
  await pasteInto(field, error);
  await expect(playground.editor).toBeFocused();
  expect(await page.evaluate(() => getSelection()?.toString())).toBe("two");
  await playground.tab("Problems").click();
  await playground.tab("kubectl error").click();
  await expect(field).toHaveValue(error);
});
