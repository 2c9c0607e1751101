import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inflateSync } from "node:zlib";

import { unzipSync } from "fflate";

import { expectAccessible } from "./axe";
import { expect, test } from "./fixtures";
import { Output } from "./output";
import { fragmentOf, linkToTabs, pasteInto, stored } from "./playground";
import { inRepository } from "./server";

const HELM = "Helm: nindent 10 for 12";
const CHART = "apiVersion: v2\nname: shop\nversion: 1.0.0\n";
const CONFIG_MAP = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "shop.fullname" . }}
data:
  {{- if .Values.greeting.enabled }}
  greeting: {{ .Values.greeting.text | quote }}
  {{- end }}
`;
const SECRET = `{{- if .Values.db.enabled }}
apiVersion: v1
kind: Secret
metadata:
  name: db
data:
  dsn: {{ .Values.db.dsn | b64enc }}
{{- end }}
`;

/** A copy of a folder of web/examples/ with further files, named `shop`. Gives its path. */
function copyOf(example: string, files: Record<string, string | Buffer> = {}): string {
  const root = test.info().outputPath("shop");
  cpSync(inRepository(`web/examples/${example}`), root, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

/** Packs the folder at `path`, as `helm package` does, and gives the archive's path. */
function packed(path: string): string {
  execFileSync("tar", ["-czf", `${path}.tgz`, "-C", dirname(path), "shop"]);
  return `${path}.tgz`;
}

test("a chart's fault is mended in its template, and each line leads to its counterpart", async ({
  page,
  playground,
}) => {
  await playground.open();
  expect((await playground.fetched()).join()).not.toMatch(/pane-|template-|worker-full/);
  await playground.examples.selectOption(HELM);
  const template = playground.at("Template");
  const output = new Output(page);
  await expect(template.status).toContainText("1 error");
  await expect(output.pane.locator(".cm-faultyLine")).toContainText(["limits:", "memory: 128Mi"]);
  await expectAccessible(page);
  await playground.button("Fix all").click();
  await template.expectAllClear();
  await expect(template.editor).toContainText("nindent 12");
  await expect(output.pane.locator(".cm-faultyLine")).toHaveCount(0);

  await template.editor.getByText(".Values.resources").click();
  await expect(output.litLines).toHaveText([/limits:/, /memory: 128Mi/]);
  await output.clickEndOf("image: nginx");
  await expect(playground.tab("values.yaml")).toHaveAttribute("aria-selected", "true");
  await expect(output.litSourceLines).toHaveText("image: nginx:1.27");

  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowUp");
  await expect(output.litSourceLines).toHaveText(/memory: 128Mi/);
  await page.keyboard.press("ArrowDown");
  await expect(output.litSourceLines).toHaveText(/.Values.image/);
  await page.keyboard.press("Enter");
  await expect(template.editor).toBeFocused();
});

test("values are chosen, added and kept in the draft, and the files can be had back", async ({ page, playground }) => {
  await playground.open();
  await playground.examples.selectOption(HELM);
  const output = new Output(page);
  await output.values("values-prod.yaml").check();
  await expect(output.text).toContainText("replicas: 3");
  await playground.button("New values file").click();
  await expect(playground.editor).toBeFocused();
  await page.keyboard.insertText("replicas: 7");
  await expect(output.text).toContainText("replicas: 7");
  await output.pane.getByText("Release, namespace and --set").click();
  await output.pane.getByRole("textbox", { name: "Release" }).fill("blue");
  await output.pane.getByRole("textbox", { name: "--set" }).fill("image=redis:8");
  await expect(output.text).toContainText(/name: blue.*replicas: 7.*image: redis:8/);

  await playground.reload();
  await expect(output.text).toContainText(/name: blue.*replicas: 7.*image: redis:8/);
  const [, zip] = await playground.download("Download all tabs");
  expect(Object.keys(unzipSync(zip))).toEqual(
    expect.arrayContaining(["manifix/templates/deployment.yaml", "manifix/values-mine.yaml"]),
  );
});

test("a chart's draft opens as the release that first held one wrote it", async ({ page, playground }) => {
  await playground.visit(fragmentOf(stored("state-1-chart.json")));
  await expect(new Output(page).text).toContainText("name: blue-prod-one-two");
});

test("a pasted template gets values beside it, and a broken one says what is left", async ({ page, playground }) => {
  await playground.open();
  await pasteInto(playground.editor, CONFIG_MAP);
  await expect(playground.tabs).toHaveText([
    "templates/manifest.yaml",
    "values.yaml",
    "templates/_helpers.tpl",
    "Chart.yaml",
  ]);
  const output = new Output(page);
  await expect(output.text).toContainText('greeting: "example"');
  await playground.at("Template").expectAllClear();

  await playground.at("Template").paste(CONFIG_MAP.replace("  {{- end }}\n", ""));
  await expect(output.pane).toContainText("Helm would fail");
  await expect(output.pane.getByRole("button", { name: /^templates\/manifest.yaml:\d/ })).toBeVisible();
});

test("a label and a fix lead into another file, and values are completed", async ({ page, playground }) => {
  const namespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {{ .Values.taem.name }}\n";
  const files = { "values.yaml": "team:\n  name: shop\n", "templates/a.yaml": namespace, "Chart.yaml": CHART };
  await playground.open(linkToTabs(files));
  await playground.problems.getByRole("button", { name: /^templates\/a.yaml:4/ }).click();
  const template = playground.at("Template");
  await expect(template.editor).toBeFocused();

  await playground.tab("values.yaml").click();
  await playground.problems.getByRole("button", { name: /Change taem to team/ }).click();
  await expect(playground.dialog.getByRole("textbox")).toHaveAccessibleName("Changes to templates/a.yaml");
  await playground.button("Accept").click();
  await playground.expectAllClear();
  await expect(new Output(page).text).toContainText("name: shop");

  await playground.tab("templates/a.yaml").click();
  await template.editor.press("ControlOrMeta+End");
  await template.typeWithCompletion("  namespace: {{ .Values.");
  const completions = page.getByRole("listbox", { name: "Completions" });
  await expect(completions).toContainText("team");
  await page.keyboard.type("team.");
  await expect(completions).toContainText("name");
});

test("what may reach a Secret is neither stored nor shared, and the template is", async ({ page, playground }) => {
  await playground.open(linkToTabs({ "values.yaml": "a: 1\n", "templates/db.yaml": SECRET, "Chart.yaml": CHART }));
  await playground.paste("team: checkout\ndb:\n  enabled: false\n  dsn: hunter2\n");
  await expect(playground.notices).toContainText("so are the values that may reach one");
  await new Output(page).pane.getByText("Release, namespace and --set").click();
  await page.getByRole("textbox", { name: "--set" }).fill("db.dsn=hunter2");
  await playground.saved();

  await playground.button("Share").click();
  await playground.button("Leave it out").click();
  const payload = (await playground.copiedFragment()).replace("#share=", "");
  const shared = inflateSync(Buffer.from(payload, "base64url")).toString();
  await playground.tab("Chart.yaml").getByTitle("Close").click();
  await playground.saved();
  for (const kept of [shared, await playground.storage()]) {
    expect(kept).toContain("team: checkout");
    expect(kept).toContain(".Values.db.dsn | b64enc");
    expect(kept).not.toContain("hunter2");
  }
});

test("an overlay stays chosen while its lines lead into its base", async ({ page, playground }) => {
  await playground.open();
  await playground.examples.selectOption("Kustomize: a misindented patch");
  const output = new Output(page);
  await expect(playground.status).toContainText("1 error");
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  await output.clickEndOf("image: nginx");
  await expect(playground.tab("base/deployment.yaml")).toHaveAttribute("aria-selected", "true");
  await expect(output.litSourceLines).toHaveText(/image: nginx/);
  await expect(output.text).toContainText("name: prod-shop");

  await output.projects.selectOption("base");
  await expect(output.text).not.toContainText("prod");
});

test("a chart's archive opens with its subchart's archive and its binary files", async ({ page, playground }) => {
  const subchart = test.info().outputPath("sub/shop");
  mkdirSync(join(subchart, "templates"), { recursive: true });
  writeFileSync(join(subchart, "Chart.yaml"), CHART.replace("shop", "cache"));
  writeFileSync(
    join(subchart, "templates/a.yaml"),
    "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: of-subchart\n",
  );
  const logo = Buffer.from([0xff, 0x00, 0xfe]);
  const script = Buffer.from("\ufeffWrite-Host hello\r\n", "utf16le");
  const template = `${CONFIG_MAP.split("  name")[0] ?? ""}  name: a
binaryData:
  a: {{ .Files.Get "logo.bin" | b64enc }}
  b: {{ .Files.Get "start.ps1" | b64enc }}
`;
  const chart = copyOf("chart", {
    ".gitignore": "*.tgz\n",
    "charts/cache-1.0.0.tgz": readFileSync(packed(subchart)),
    "logo.bin": logo,
    "start.ps1": script,
    "templates/a.yaml": template,
  });
  await playground.open();
  await playground.drop([packed(chart)]);
  await playground.button("Show the output").click();
  const output = new Output(page);
  await expect(output.text).toContainText("name: of-subchart");
  await expect(output.text).toContainText(`a: ${logo.toString("base64")}`);
  await expect(output.text).toContainText(`b: ${script.toString("base64")}`);
  await expectAccessible(page);

  await playground.button("New values file").click();
  await expect(playground.editor).toBeFocused();
  await page.keyboard.insertText("replicas: 7");
  await expect(output.text).toContainText("replicas: 7");
  await playground.button("Download").click();
  const files = unzipSync((await playground.download("All files"))[1]);
  expect(Buffer.from(files["shop/logo.bin"] ?? [])).toEqual(logo);
  expect(Buffer.from(files["shop/values-mine.yaml"] ?? []).toString()).toContain("replicas: 7");
  expect(await playground.storage()).not.toContain("replicas: 7");

  await playground.button("Close folder").click();
  await playground.openFiles({ "chart.tgz": readFileSync(`${chart}.tgz`).subarray(0, 100) });
  await expect(playground.notices).toContainText("chart.tgz is damaged");
});

test("an overlay's folder brings its generators' files, and goes into tabs", async ({ page, playground }) => {
  const generators =
    "configMapGenerator:\n- name: a\n  envs: [.env]\nsecretGenerator:\n- name: b\n  files: [pin.txt]\n";
  const root = copyOf("overlay", {
    ".gitignore": ".env\n",
    "base/kustomization.yaml": `resources:\n- deployment.yaml\n${generators}`,
    "base/.env": "COLOUR=blue\n",
    "base/pin.txt": "hunter2",
    "base/notes.txt": "Nothing names this.",
  });
  await playground.open();
  await page.setViewportSize({ width: 360, height: 700 });
  await playground.drop([root]);
  await playground.button("Show the output").click();
  const output = new Output(page);
  await expect(output.text).toContainText("COLOUR: blue");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await playground.button("Files").click();
  await playground.button("Open as tabs").click();
  await expect(playground.tabs).toHaveCount(6);
  await expect(output.text).toContainText("COLOUR: blue");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await playground.saved();
  expect(await playground.storage()).toContain("COLOUR=blue");
  expect(await playground.storage()).not.toContain("hunter2");
});
