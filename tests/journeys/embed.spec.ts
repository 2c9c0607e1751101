import { readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";

import { expectAccessible } from "./axe";
import { BROKEN, Embed, MENDED, test as base, expect } from "./embed-fixtures";
import { Output } from "./output";
import { inRepository, serve } from "./server";
import { Playground, pasteInto } from "./playground";

/** The policy that docs/embedding.md gives. */
const POLICY = /^Content-Security-Policy: ([^`]+)/m.exec(readFileSync(inRepository("docs/embedding.md"), "utf8"))?.[1];
const FAR = "<br>".repeat(200);

interface Extras {
  query?: string;
  policy?: string;
  files?: Record<string, string>;
}

/** `visit` opens a page of another origin than the embed's. It fails the journey if the page's policy is violated. */
const test = base.extend<{ visit: (body: string, extras?: Extras) => Promise<void> }>({
  visit: async ({ page, site }, use, info): Promise<void> => {
    await mkdir(info.outputDir, { recursive: true });
    const host = await serve(info.outputDir);
    const violations: string[] = [];
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) violations.push(message.text());
    });
    await use(async (body: string, { query = "", policy = POLICY, files } = {}) => {
      const content = String(policy).replaceAll("https://example.com/manifix/", site);
      const script = body.startsWith("<iframe") ? "" : `<script type="module" src="${site}embed.js${query}"></script>`;
      const head = `<meta http-equiv="Content-Security-Policy" content="${content}"><title>Host</title>${script}`;
      const pages = { ...files, "index.html": `<!doctype html><html lang="en">${head}<main>${body}</main>` };
      for (const [name, text] of Object.entries(pages)) await writeFile(info.outputPath(name), text);
      await page.goto(host.url);
    });
    host.close();
    expect(violations).toEqual([]);
  },
});

function block(text: string, attributes = ""): string {
  return `<pre><code ${attributes}>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</code></pre>`;
}

function playground(text: string, attributes = ""): string {
  return `<manifix-playground ${attributes}>${block(text)}</manifix-playground>`;
}

test("mends from another origin under the strict policy, tells of it, and resets", async ({ page, visit }) => {
  await visit(playground(BROKEN, 'k8s="1.34"'));
  const embed = Embed.on(page);
  const heard = await page.evaluateHandle(() => {
    const values: string[] = [];
    addEventListener("change", ({ target }) => values.push((target as HTMLInputElement).value));
    return values;
  });
  await embed.expectStatus("Kubernetes 1.34");
  await expect(embed.button("Reset")).toBeDisabled();
  await embed.expectToMend();
  await embed.button("Reset").click();
  await embed.expectStatus("1 error");
  expect(await heard.jsonValue()).toEqual([MENDED, BROKEN]);
});

test("a script sets the value, quietly, and the attributes, and may move the element", async ({ page, visit }) => {
  await visit(playground(BROKEN));
  const embed = Embed.on(page);
  await embed.expectStatus("1 error");
  await embed.element.evaluate((element: HTMLInputElement, text: string) => {
    element.addEventListener("change", () => (document.title = "changed"));
    element.value = text;
    element.setAttribute("k8s", "1.29");
  }, MENDED);
  await embed.expectStatus("Checked against Kubernetes 1.29");
  await expect(page).toHaveTitle("Host");

  await embed.editor.press("ControlOrMeta+End");
  await page.keyboard.type("# mine");
  await embed.element.evaluate((element: Element) => document.body.appendChild(element));
  await expect(embed.editor).toContainText("# mine");
  await embed.button("Reset").click();
  expect(await embed.value()).toBe(MENDED);
});

test("many share one worker, and nothing loads before one is in view", async ({ page, visit }) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url().replace(/.*\//, "")));
  await visit(FAR + playground(BROKEN, 'k8s="1.25"') + playground(MENDED) + FAR + playground(MENDED));
  expect(await Embed.on(page).value()).toBe(BROKEN);
  expect(requests.filter((name: string) => /\.(js|wasm)$/.test(name))).toEqual(["embed.js"]);

  await Embed.on(page).expectStatus("Kubernetes 1.25 would refuse");
  await Embed.on(page, 1).expectStatus("No problems found");
  await expect(Embed.on(page, 2).editor).toHaveCount(0);
  await Embed.on(page, 2).expectStatus("No problems found");
  expect(page.workers()).toHaveLength(1);
});

test("each has its own CRDs, from a URL or from another playground", async ({ page, visit }) => {
  const crd = (type: string): string => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.shop.example}
spec:
  group: shop.example
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: ${type}}}}}}
`;
  const widget = "apiVersion: shop.example/v1\nkind: Widget\nmetadata: {name: a}\nsize: 1\n";
  const widgets = ['crds="crd.yaml"', 'crds="#live"', ""].map((attributes: string) => playground(widget, attributes));
  await visit(widgets.join("") + playground(crd("string"), 'id="live"'), { files: { "crd.yaml": crd("integer") } });
  for (const [index, status] of ["No problems found", "1 error", "not checked", "No problems found"].entries()) {
    await Embed.on(page, index).expectStatus(status);
  }
  await pasteInto(Embed.on(page, 3).editor, crd("number"));
  await Embed.on(page, 1).expectStatus("No problems found");
  await expect.poll(() => page.workers().length).toBe(1);
});

test("in the mode for CRDs, Go types give theirs", async ({ page, visit }) => {
  await visit(playground('type WidgetSpec struct {\n\tSize int32 `json:"size"`\n}\n', 'mode="crd"'));
  await expect(Embed.on(page).element.getByText("plural: widgets")).toBeVisible();
});

test("leaves the host's styles, address, storage and hotkeys alone, and takes none of its styles", async ({
  page,
  visit,
}) => {
  const style = "<style>html { font-size: 62.5% } main { letter-spacing: 1em } button { display: none }</style>";
  await visit(style + playground(MENDED), { policy: "" });
  const [embed, address] = [Embed.on(page), page.url()];
  await page.evaluate(() => {
    addEventListener("keydown", ({ key }) => (document.title += key));
  });
  await embed.editor.pressSequentially("s/");
  await embed.button("Reset").click();
  await expect(embed.editor).toHaveCSS("font-size", "14px");
  await expect(embed.editor).toHaveCSS("letter-spacing", "normal");
  await embed.editor.blur();
  await page.keyboard.press("x");
  await expect(page).toHaveTitle("Hostx");

  const traces = await page.evaluate(async () => [
    document.styleSheets.length - 1 + document.adoptedStyleSheets.length,
    localStorage.length + sessionStorage.length + document.cookie.length,
    (await indexedDB.databases()).length + (await caches.keys()).length,
  ]);
  expect([page.url(), traces]).toEqual([address, [0, 0, 0]]);
});

test("is as light or dark as the page unless told, and has no serious fault for axe", async ({ page, visit }) => {
  const dark = `<div style="color-scheme: dark">${playground(BROKEN)}${playground(BROKEN, 'theme="light"')}</div>`;
  await page.emulateMedia({ colorScheme: "dark" });
  await visit(playground(BROKEN) + dark, { policy: "" });
  for (const [index, colour] of ["rgb(255, 255, 255)", "rgb(26, 30, 32)", "rgb(255, 255, 255)"].entries()) {
    await Embed.on(page, index).expectStatus("1 error");
    await expect(page.locator(".embed").nth(index)).toHaveCSS("background-color", colour);
  }
  await expectAccessible(page);
});

test("a read-only one shows its fixes and stays as it is", async ({ page, visit }) => {
  await visit(playground(BROKEN, "readonly"));
  const embed = Embed.on(page);
  await embed.editor.pressSequentially("typed");
  await embed.button("Fix all").click();
  await expect(page.getByRole("dialog")).toContainText("image");
  expect(await embed.value()).toBe(BROKEN);
});

test("names what is wrong with its attributes, and shows markup as text", async ({ page, visit }) => {
  const markup = "<img src=x>";
  await visit(playground(`${MENDED}${markup}: 1\n`, `k8s="${markup}" crds="#absent gone.yaml" site="javascript:0"`));
  const embed = Embed.on(page);
  await embed.expectStatus("1 error");
  for (const trouble of [`${markup} is not supported`, "#absent could not", "gone.yaml could not"]) {
    await expect(embed.element.getByText(trouble)).toBeVisible();
  }
  await expect(embed.element.locator("img[src], a")).toHaveCount(0);
});

for (const file of ["runtime.js", "element_bg.wasm"]) {
  test(`stays a code block while ${file} cannot be loaded, and offers another try`, async ({ page, visit }) => {
    await page.route(`**/${file}`, async (route) => route.abort());
    await visit(playground(BROKEN));
    await expect(page.getByText("could not be loaded")).toBeVisible();
    await expect(page.locator("pre")).toBeVisible();
    await page.unrouteAll();
    await Embed.on(page).button("Try again").click();
    await Embed.on(page).expectToMend();
  });
}

test("a line's number and Fix all lead to a fault that is out of view", async ({ page, visit }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  const embed = Embed.on(page);
  for (const [button, line] of [
    ["Line 68", "imgae"],
    ["Fix all", "image"],
  ] as const) {
    await visit(playground("# filler\n".repeat(60) + BROKEN));
    await embed.button(button).click();
    await expect(embed.editor.getByText(line)).toBeInViewport();
  }
  await embed.expectStatus("No problems found");
  await expect(embed.element.getByRole("heading", { name: "Applied 1 fix" })).toBeInViewport({ ratio: 1 });
});

test("opens the reader's text in the playground, whose link also fills a frame", async ({ page, site, visit }) => {
  await visit(playground(BROKEN, 'k8s="1.30"'));
  await Embed.on(page).expectToMend();
  const link = String(await Embed.on(page).link.getAttribute("href"));
  const [opened] = await Promise.all([page.context().waitForEvent("page"), Embed.on(page).link.click()]);
  await new Playground(opened, site).expectText(MENDED);
  await expect(new Playground(opened, site).status).toContainText("Kubernetes 1.30");

  await page.goto(link.replace("#", "embed.html#"));
  await Embed.on(page).expectStatus("Checked against Kubernetes 1.30");
  await page.goto(link.replace("#", "embed.html#").slice(0, -20));
  await expect(page.locator("body")).toContainText("damaged");
});

test("the frame works in a host that allows no script", async ({ page, site, visit }) => {
  const source = `${site}embed.html#k8s=1.34&text=${encodeURIComponent(BROKEN)}`;
  const sandbox = "allow-scripts allow-same-origin allow-forms allow-popups allow-popups-to-escape-sandbox";
  await visit(`<iframe src="${source}" sandbox="${sandbox}" width="700" height="500"></iframe>`, {
    policy: `default-src 'none'; frame-src ${site}`,
  });
  await Embed.on(page.frameLocator("iframe")).expectToMend();
});

test("one line upgrades the blocks that hold manifests, later ones too", async ({ page, visit }) => {
  const others = [
    block("site_name: Docs\n", 'class="language-yaml"'),
    block(`kubectl apply -f - <<EOF\n${BROKEN}EOF\n`),
    block(BROKEN, 'class="language-text"'),
    `<div class="no-manifix">${block(BROKEN)}</div>`,
  ];
  await visit(block(BROKEN, 'class="language-yaml"') + others.join(""), { query: "?upgrade&k8s=1.31" });
  await Embed.on(page).expectStatus("Kubernetes 1.31");
  await page.evaluate((html: string) => {
    document.body.insertAdjacentHTML("beforeend", html);
  }, block(BROKEN));
  await expect(page.locator("manifix-playground")).toHaveCount(2);
  await Embed.on(page, 1).expectToMend();
});

test("several files make a chart, which is mended and opens in the playground", async ({ page, visit }) => {
  const template = BROKEN.replace("imgae: nginx", "image: nginx\n    {{- toYaml .Values.more | nindent 4 }}");
  const files = {
    "templates/pod.yaml": template,
    "values.yaml": "more:\n  tty: false\n",
    "own.yaml": "more:\n  stdni: true\n",
  };
  const blocks = Object.entries(files).map(([name, text]) => `<pre data-file="${name}">${text}</pre>`);
  await visit(`<manifix-playground values="own.yaml">${blocks.join("")}</manifix-playground>`);
  const embed = Embed.on(page);
  const output = new Output(embed.element);
  await output.clickEndOf("stdni: true");
  await expect(embed.element.getByRole("tab", { name: "own.yaml" })).toHaveAttribute("aria-selected", "true");
  await embed.expectStatus("1 error");
  await expectAccessible(page);
  await embed.button("Fix all").click();
  await expect(output.text).toContainText("stdin: true");
  const texts = await embed.element.evaluate((element: HTMLElement & { files: object }) => element.files);
  expect(texts).toMatchObject({ ...files, "own.yaml": "more:\n  stdin: true\n" });

  await expect(embed.link).toHaveAttribute("href", /#share=/);
  await page.goto((await embed.link.getAttribute("href")) ?? "");
  await expect(new Output(page).text).toContainText("stdin: true");
});
