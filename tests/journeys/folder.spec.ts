import { expectAccessible } from "./axe";
import { expect, test } from "./fixtures";
import { type Files, Folder, write } from "./folder";
import { OPENING, OPENING_MENDED, SECRET, example } from "./playground";

const CLEAN = example("clean");
const GO = 'package v1\n\ntype ASpec struct {\n\tSize int32 `json:"size"`\n}\n';
const UNKNOWN_KIND = "apiVersion: nobody.example/v1\nkind: Gadget\nmetadata:\n  name: gadget\n";

/** The same Pod under another name, so that it is no duplicate. */
function named(name: string, pod = OPENING): string {
  return pod.replace(/^ {2}name: .*/m, `  name: ${name}`);
}

test.beforeEach(async ({ playground }) => {
  await playground.open();
});

test("a folder is one workspace, whose problems lead to their places", async ({ page, playground }) => {
  expect((await playground.fetched()).join()).not.toMatch(/folder|worker-full/);
  const folder = await Folder.drop(playground, {
    "apps/<b>pod.yaml": OPENING,
    "apps/gadget.yaml": UNKNOWN_KIND,
    "apps/resource.yaml": example("custom-resource"),
    "crds/crd.yaml": example("crd"),
    "latin.yaml": Buffer.from("# café", "latin1"),
    "package.json": '{ "name": "shop", "version": "1.0.0" }',
  });
  await expect(folder.status).toContainText(/errors in 2 files/);
  await expect(folder.overview).toContainText("3 checked, 1 not checked. Files: 4 checked, 1 skipped, 1 not read.");
  await expect(folder.row("<b>pod.yaml")).toHaveAccessibleDescription("1 error");
  await expect(folder.row("resource.yaml")).toHaveAccessibleDescription(/error/);
  await expectAccessible(page);

  await playground.tab("Not checked").click();
  await expect(folder.overview.getByRole("listitem")).toHaveText([/latin.yaml is neither UTF-8/, /apps\/gadget.yaml/]);
  await playground.tab("Skipped").click();
  await expect(folder.overview.getByRole("listitem")).toHaveText([/package.json/]);

  await playground.tab("Problems").click();
  await folder.overview.getByRole("button", { name: /belong inside/ }).click();
  await expect(playground.editor).toBeFocused();
  expect(await page.evaluate(() => getSelection()?.toString())).toContain("path");
  await playground.settled();
  await expectAccessible(page);
  await playground.button("Fix all").click();
  await playground.expectText(OPENING_MENDED);
  await expect(folder.row("<b>pod.yaml")).toHaveAccessibleDescription("changed");

  await folder.row("package.json").click();
  await expect(playground.status).toContainText("Skipped");

  // The tree and the overview are as they were left, even after a dialog.
  await folder.row("crds").click();
  await playground.button("Overview").click();
  await playground.tab("Skipped").click();
  await folder.row("package.json").click();
  await playground.button("Download").click();
  await playground.button("Cancel").click();
  await playground.button("Back to the overview").click();
  await expect(playground.tab("Skipped")).toHaveAttribute("aria-selected", "true");
  await expect(folder.row("crds")).toHaveAttribute("aria-expanded", "false");
});

test("the catalogue's groups are downloaded for all files, open or not", async ({ playground }) => {
  const issuer = "apiVersion: cert-manager.io/v1\nkind: Issuer\nmetadata:\n  name: own\nspec:\n  selfSigend: {}\n";
  const folder = await Folder.drop(playground, { "a.yaml": CLEAN, "issuer.yaml": issuer });
  await expect(folder.overview).toContainText("Objects: 3 checked.");
  await expect(folder.row("issuer.yaml")).toHaveAccessibleDescription("1 error");
  await playground.versions.selectOption({ index: 1 });
  await folder.fixAll();
  await expect(folder.status).toContainText("No problems found");
});

test("an edit to a CRD reaches the files of its resources", async ({ playground }) => {
  const folder = await Folder.drop(playground, { "crd.yaml": example("crd"), "a.yaml": example("custom-resource") });
  await expect(folder.row("a.yaml")).toHaveAccessibleDescription(/error/);
  await folder.row("crd.yaml").click();
  await playground.paste(CLEAN);
  await playground.button("Overview").click();
  await expect(folder.status).toContainText("No errors in what was checked");
});

test("a reference is checked across files, and its label leads to the other one", async ({ page, playground }) => {
  const pod = `apiVersion: v1
kind: Pod
metadata:
  name: shop
  labels: {app: shop}
spec:
  containers:
  - name: shop
    image: shop:1.0
    ports:
    - {name: web, containerPort: 8080}
`;
  const service = `apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  selector: {app: shop}
  ports:
  - {port: 80, targetPort: http}
`;
  const folder = await Folder.drop(playground, { "pod.yaml": pod.replaceAll("\n", "\r\n"), "service.yaml": service });
  await folder.overview.getByRole("button", { name: /have no port named http/ }).click();
  await playground.problems.getByRole("button", { name: /^pod.yaml:11 / }).click();
  await playground.expectText(pod);
  await expect.poll(() => page.evaluate(() => getSelection()?.toString())).toBe("web");

  await page.keyboard.type("http");
  await playground.button("Overview").click();
  await expect(folder.status).toContainText("No problems found");
});

for (const way of ["dropped", "chosen"]) {
  test(`a ${way} folder gives the files that the command takes`, async ({ page, playground }) => {
    const leftOut = [".git/a.yaml", ".b.yaml", "vendor/a.yaml", "node_modules/a.json", "out/a.yaml", "sub/a.gen.yaml"];
    const root = write({
      ...Object.fromEntries([...leftOut, "notes.txt"].map((name) => [name, OPENING])),
      ".gitignore": "/out/\n*.gen.yaml\n",
      "sub/.gitignore": "!kept.gen.yaml\n",
      "sub/kept.gen.yaml": CLEAN,
      "sub/out/b.YML": SECRET,
      "README.md": `# Shop\n\n\`\`\`yaml\n${OPENING}\`\`\`\n`,
      "types.go": GO,
    });
    if (way === "dropped") {
      await playground.drop([root]);
    } else {
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        playground.button("Open a folder").click(),
      ]);
      await chooser.setFiles(root);
    }
    const folder = new Folder(playground);
    await folder.settled();
    await expect(folder.rows.locator(".name")).toHaveText([
      "sub",
      "out",
      "b.YML",
      "kept.gen.yaml",
      "README.md",
      "types.go",
    ]);
    await folder.row("README.md").click();
    await expect(playground.at("Markdown").status).toContainText("1 warning");
    await folder.row("types.go").click();
    await playground.at("Go source").expectAllClear();
  });
}

test("Fix all has one preview and one undo, and the zip differs only by the fixes", async ({ page, playground }) => {
  const forms: Record<string, (pod: string) => Buffer> = {
    "a/plain.yaml": (pod) => Buffer.from(named("plain", pod)),
    "a/mixed.yaml": (pod) => Buffer.from(named("mixed", pod).replace("\n", "\r\n")),
    "b/wide.yaml": (pod) => Buffer.from(`\ufeff${named("wide", pod).replaceAll("\n", "\r\n")}`, "utf16le"),
  };
  const files = (pod: string, prefix = ""): Record<string, Buffer> =>
    Object.fromEntries(Object.entries(forms).map(([name, form]) => [prefix + name, form(pod)]));
  const clean = Buffer.from(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`);
  const folder = await Folder.drop(playground, { ...files(OPENING), "clean.yaml": clean });

  await playground.button("Fix all files").click();
  await expect(playground.dialog).toContainText("3 fixes in 3 files, which leaves no errors");
  await expect(playground.dialog.getByRole("textbox", { name: /^Changes to / })).toHaveCount(3);
  await expectAccessible(page);
  await playground.button("Keep my files").click();
  await expect(folder.status).toContainText("3 errors in 3 files");

  await folder.fixAll();
  await expect(folder.status).toContainText("No problems found");
  const mended = files(OPENING_MENDED, "shop/");
  expect(await folder.zip("Changed files")).toEqual(mended);
  expect(await folder.zip("All files")).toEqual({ ...mended, "shop/clean.yaml": clean });

  await playground.button("Undo the fixes").click();
  await expect(folder.status).toContainText("3 errors in 3 files");
  expect(await folder.zip("All files")).toEqual({ ...files(OPENING, "shop/"), "shop/clean.yaml": clean });
});

test("the undo keeps what was typed after the fixes", async ({ page, playground }) => {
  const folder = await Folder.drop(playground, { "a.yaml": named("a"), "b.yaml": named("b") });
  await folder.fixAll();
  await folder.row("a.yaml").click();
  await expect(playground.editor).toBeFocused();
  await page.keyboard.type("# Mine\n");
  await playground.button("Undo the fixes").click();
  await expect(page.getByRole("alert")).toContainText("but not in 1 file that you have edited since");
  await playground.expectText(`# Mine\n${named("a", OPENING_MENDED)}`);
  await expect(folder.row("b.yaml")).toHaveAccessibleDescription("1 error");
});

test("a folder stays out of the draft, and is not closed with changes unasked", async ({ page, playground }) => {
  await playground.paste(CLEAN);
  await playground.saved();
  const folder = await Folder.drop(playground, { "a.yaml": named("from-the-folder") });
  await folder.fixAll();
  expect(await playground.storage()).not.toContain("from-the-folder");
  const asksBeforeLeaving = (): Promise<boolean> =>
    page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  expect(await asksBeforeLeaving()).toBe(true);

  await playground.button("Close folder").click();
  await expect(playground.dialog).toContainText("1 file has changes that you have not downloaded");
  await playground.button("Keep it open").click();
  await folder.zip("Changed files");
  await expect.poll(asksBeforeLeaving).toBe(false);
  await playground.button("Close folder").click();
  await playground.expectText(CLEAN);

  await (await Folder.drop(playground, {})).fixAll();
  await playground.drop([test.info().outputPath("shop/a.yaml")]);
  await playground.button("Discard the changes").click();
  await expect(playground.tabs).toHaveText(["manifest.yaml", "a.yaml"]);
  await expect.poll(asksBeforeLeaving).toBe(false);
});

test("the tree is walked by keyboard", async ({ page, playground }) => {
  const folder = await Folder.drop(playground, { "apps/a.yaml": OPENING, "b.yaml": CLEAN });
  await playground.button("Overview").press("Tab");
  await expect(folder.row("apps")).toBeFocused();
  await page.keyboard.press("ArrowLeft");
  await expect(folder.rows).toHaveCount(2);
  await expect(folder.row("apps")).toHaveAccessibleDescription("1 error");
  await page.keyboard.press("ArrowDown");
  await expect(folder.row("b.yaml")).toBeFocused();
  for (const key of ["Home", "ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(playground.editor).toBeFocused();
  await playground.expectText(OPENING);
});

test("on a phone, a button brings up the tree", async ({ page, playground }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const folder = await Folder.drop(playground, { "apps/a.yaml": OPENING });
  await expect(folder.rows).toHaveCount(0);
  await playground.button("Files").click();
  await folder.row("a.yaml").click();
  await playground.expectText(OPENING);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("another version, and a new worker, get the folder with its changes", async ({ page, playground }) => {
  const folder = await Folder.drop(playground, { "a.yaml": OPENING, "b.yaml": named("b") });
  await folder.row("a.yaml").click();
  await playground.paste(OPENING_MENDED);
  await playground.button("Overview").click();
  await playground.versions.selectOption({ index: 1 });
  await folder.settled();
  await expect(folder.status).toContainText("1 error in 1 file");

  const worker = page.workers().at(-1);
  await worker?.evaluate(() => {
    self.postMessage = (): never => {
      throw new Error("abort");
    };
  });
  await playground.button("Fix all files").click();
  await expect(playground.dialog).toContainText("1 fix in 1 file, which leaves no errors");
  expect(page.workers()).not.toContain(worker);
});

test("a folder of only Go opens as tabs, and so does any while building a CRD", async ({ playground }) => {
  await playground.drop([write({ "v1/types.go": GO, "v1/types_test.go": GO, "README.md": "# Shop\n" })]);
  await expect(playground.tabs).toHaveText(["shop/v1/types.go"]);
  await playground.drop([write({ "pod.yaml": CLEAN })]);
  await expect(playground.notices).toContainText("1 YAML or JSON file is under “Check manifests”");
});

test("5,000 files are checked, and one more is refused", async ({ playground }) => {
  test.slow();
  const files: Files = {};
  for (let index = 0; index < 5000; index++) {
    const pod = index === 4321 ? OPENING : OPENING_MENDED;
    files[`team-${String(index % 50)}/${String(index)}.yaml`] = named(`pod-${String(index)}`, pod);
  }
  const folder = await Folder.drop(playground, files);
  await expect(folder.status).toContainText("1 error in 1 file");
  await expect(folder.overview).toContainText("Objects: 5000 checked");
  await expect(folder.rows).toHaveCount(50);

  await playground.drop([write({ "more.yaml": CLEAN })]);
  await expect(playground.notices).toContainText("it has more than 5,000 files to check");
  await playground.expectText(OPENING);
});
