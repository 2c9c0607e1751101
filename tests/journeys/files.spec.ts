import { writeFileSync } from "node:fs";

import { expect, test } from "./fixtures";
import { OPENING, OPENING_MENDED, example } from "./playground";

const CLEAN = example("clean");

test.beforeEach(async ({ playground }) => {
  await playground.open();
});

test("each tab has its own text, verdict and undo history", async ({ playground }) => {
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  await playground.button("New tab").click();
  await expect(playground.editor).toBeFocused();
  await expect(playground.status).toContainText("Nothing to check");
  await expect(playground.button("Undo")).toBeDisabled();
  await playground.paste(example("tabs"));
  await expect(playground.status).toContainText("1 error");

  await playground.tabs.first().click();
  await playground.expectText(OPENING_MENDED);
  await playground.expectAllClear();
  await playground.button("Undo").click();
  await playground.expectText(OPENING);
});

test("tabs are renamed, walked and closed by keyboard, and a closed one comes back", async ({ page, playground }) => {
  await playground.openFiles({ "a.yaml": OPENING, "b.yaml": CLEAN });
  await expect(playground.tabs).toHaveText(["a.yaml", "b.yaml"]);
  await playground.button("Rename").click();
  await expect(page.getByRole("textbox", { name: "File name" })).toBeFocused();
  await page.keyboard.type("b.yaml\n");
  await expect(playground.tabs).toHaveText(["b-2.yaml", "b.yaml"]);

  await playground.tabs.first().press("ArrowRight");
  await expect(playground.tab("b.yaml")).toBeFocused();
  await page.keyboard.press("Delete");
  await expect(playground.tabs).toHaveText(["b-2.yaml"]);
  await playground.button("Bring it back").click();
  await playground.expectText(CLEAN);
});

test("a file reads the same however it was saved", async ({ playground }) => {
  const utf16 = (text: string): Buffer => Buffer.from(text, "utf16le");
  const forms = {
    "mark.yaml": `\ufeff${CLEAN}`,
    "crlf.yaml": CLEAN.replaceAll("\n", "\r\n"),
    "cr.yaml": CLEAN.replaceAll("\n", "\r"),
    "powershell.yaml": utf16(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`),
    "big-endian.yaml": utf16(`\ufeff${CLEAN}`).swap16(),
  };
  await playground.openFiles(forms);
  for (const name of Object.keys(forms)) {
    await playground.tab(name).click();
    await playground.expectText(CLEAN);
    await playground.expectAllClear();
  }
  await expect(playground.notices).toHaveText("");
});

test("what is not text or is too large is named, and the rest opens", async ({ playground }) => {
  await playground.openFiles({
    "chart.tgz": Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0xff]),
    "latin.yaml": Buffer.from("# café", "latin1"),
    "unmarked.yaml": Buffer.from(CLEAN, "utf16le"),
    "huge.yaml": Buffer.alloc((32 << 20) + 1, "#"),
    "good.yaml": CLEAN,
  });
  await expect(playground.notices).toContainText(
    /chart.tgz is neither UTF-8.*latin.yaml is neither.*unmarked.yaml is neither.*huge.yaml is larger than .* 32 MiB/,
  );
  await expect(playground.tabs).toHaveText(["good.yaml"]);
});

test("dropped files become tabs, beside the user's text", async ({ playground }, info) => {
  const paths = [info.outputPath("one.yaml"), info.outputPath("pod.yml")];
  for (const path of paths) writeFileSync(path, CLEAN);
  await playground.paste(OPENING_MENDED);
  await playground.drop(paths);
  await expect(playground.tabs).toHaveText(["manifest.yaml", "one.yaml", "pod.yml"]);
  await playground.expectText(CLEAN);
  await playground.tabs.first().click();
  await playground.expectText(OPENING_MENDED);
});

test("a mended file is copied, and downloads with its name and line ends", async ({ playground }) => {
  await playground.openFiles({ "pod.yml": OPENING.replaceAll("\n", "\r\n") });
  await expect(playground.tabs).toHaveText(["pod.yml"]);
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  await playground.button("Copy").click();
  await expect(playground.page.getByText("Copied")).toBeVisible();
  expect(await playground.clipboard()).toBe(OPENING_MENDED);
  const [name, content] = await playground.download("Download");
  expect([name, content.toString()]).toEqual(["pod.yml", OPENING_MENDED.replaceAll("\n", "\r\n")]);
});

test("a download differs from the file only by the fix, also after a reload", async ({ playground }) => {
  const forms: Record<string, (text: string) => Buffer> = {
    "mixed.yaml": (text) => Buffer.from(text.replace("\n", "\r\n").replace(/\n$/, "\r\n")),
    "mostly-crlf.yaml": (text) => Buffer.from(text.replaceAll("\n", "\r\n").replace(/\r\n$/, "\n")),
    "mark.yaml": (text) => Buffer.from(`\ufeff${text}`),
    "powershell.yaml": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
    "big-endian.yaml": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  };
  await playground.openFiles(Object.fromEntries(Object.entries(forms).map(([name, form]) => [name, form(OPENING)])));
  await expect(playground.tabs).toHaveCount(5);
  await playground.reload();
  for (const [name, form] of Object.entries(forms)) {
    await playground.tab(name).click();
    await playground.button("Fix all").click();
    await playground.expectAllClear();
    expect(await playground.download("Download")).toEqual([name, form(OPENING_MENDED)]);
  }
});

test("YAML that is opened with Go is said to be in the other mode", async ({ playground }) => {
  await playground.openFiles({ "types.go": "type ASpec struct{}\n", "a.yaml": CLEAN, "b.yaml": CLEAN });
  await expect(playground.notices).toContainText("2 YAML or JSON files are under “Check manifests”");
});

test("every tab with a problem shows it, until it is mended", async ({ playground }) => {
  await playground.openFiles({ "a.yaml": CLEAN, "b.yaml": OPENING });
  await expect(playground.tab("b.yaml")).toHaveAccessibleDescription("Has errors");
  await expect(playground.tab("a.yaml")).toHaveAccessibleDescription("");
  await playground.tab("b.yaml").click();
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  await playground.tab("a.yaml").click();
  await expect(playground.tab("b.yaml")).toHaveAccessibleDescription("");
});

test("a tab is a patch for as long as a kustomization in another tab names it", async ({ playground }) => {
  const patch = OPENING_MENDED.replace(/^ +image: .*\n/m, "");
  const kustomization = "resources: [pod.yaml]\npatches:\n- path: patch.yaml\n";
  await playground.openFiles({ "patch.yaml": patch, "pod.yaml": OPENING_MENDED, "kustomization.yaml": kustomization });
  await expect(playground.tabs).toHaveText(["patch.yaml", "pod.yaml", "kustomization.yaml"]);
  await playground.settled();
  await playground.expectAllClear();

  await playground.tab("kustomization.yaml").getByTitle("Close").click();
  await expect(playground.status).toContainText("would refuse this");
});

test("a broken marker in another Go tab is not hidden by the all-clear", async ({ playground }) => {
  await playground.openFiles({
    "types.go": 'package v1\n\ntype ASpec struct {\n\tSize int32 `json:"size"`\n}\n',
    "roles.go": "package v1\n\n// +kubebuilder:rbac:groups=apps,resorces=deployments,verbs=get\n",
  });
  await expect(playground.tab("roles.go")).toHaveAccessibleDescription("Has errors");
  await expect(playground.at("Go source").status).toContainText("roles.go has errors");
});
