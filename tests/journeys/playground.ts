import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

import { type Locator, type Page, expect } from "@playwright/test";

export function example(name: string): string {
  return readFileSync(new URL(`../../web/examples/${name}.yaml`, import.meta.url), "utf8");
}

/** A draft or a link as an earlier release wrote it. These files never change. */
export function stored(name: string): string {
  return readFileSync(new URL(`../stored/${name}`, import.meta.url), "utf8");
}

export const SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\nstringData:\n  password: hunter2\n";
export const OPENING = example("under-indented");
export const OPENING_MENDED = OPENING.replace(/^ {6}(path|type):/gm, "  $&");

/** The fragment of a share link. */
export function fragmentOf(json: string | Buffer): string {
  return `#share=${deflateSync(json).toString("base64url")}`;
}

export function linkToTabs(files: Record<string, string>, k8s?: string): string {
  const tabs = Object.entries(files).map(([name, text]) => ({ name, text }));
  return fragmentOf(JSON.stringify({ version: 1, state: { k8s, manifests: { files: tabs } } }));
}

export function linkTo(text: string, k8s?: string): string {
  return linkToTabs({ "theirs.yaml": text }, k8s);
}

/** Replaces the text of `field` through the real clipboard. */
export async function pasteInto(field: Locator, text: string): Promise<void> {
  await field.page().evaluate((text: string) => navigator.clipboard.writeText(text), text);
  await field.press("ControlOrMeta+a");
  await field.press("ControlOrMeta+v");
}

/** The page, as a user finds things on it. */
export class Playground {
  readonly editor: Locator;
  readonly underlines: Locator;
  readonly tooltip: Locator;
  readonly status: Locator;
  readonly problems: Locator;
  readonly examples: Locator;
  readonly earlierDrafts: Locator;
  readonly versions: Locator;
  readonly tabs: Locator;
  readonly notices: Locator;
  readonly dialog: Locator;

  constructor(
    readonly page: Page,
    private readonly site: string,
    /** The name of the editor that this is about. */
    private readonly name = "Manifest",
  ) {
    const workbench = page.locator(".workbench", { has: page.getByRole("textbox", { name, exact: true }) });
    this.editor = workbench.getByRole("textbox", { name, exact: true });
    this.underlines = workbench.locator(".cm-lintRange-error");
    this.tooltip = page.locator(".cm-tooltip-lint");
    this.status = workbench.getByRole("status");
    this.problems = workbench.getByRole("list", { name: "Problems" }).getByRole("listitem");
    this.examples = page.getByRole("combobox", { name: "Example" });
    this.earlierDrafts = this.examples.locator("optgroup[label='Your earlier drafts'] option");
    this.versions = page.getByRole("combobox", { name: "Kubernetes" });
    this.tabs = page.getByRole("tablist", { name: "Files" }).getByRole("tab");
    this.notices = page.getByRole("complementary", { name: "Notices", includeHidden: true });
    this.dialog = page.getByRole("dialog");
  }

  /** The same page, with another editor in mind. */
  at(name: "Template" | "Go source" | "Sample" | "Custom resource" | "Markdown"): Playground {
    return new Playground(this.page, this.site, name);
  }

  /** Another window of the same browser. */
  async newWindow(): Promise<Playground> {
    return new Playground(await this.page.context().newPage(), this.site);
  }

  in(page: Page): Playground {
    return new Playground(page, this.site);
  }

  tab(name: string): Locator {
    return this.page.getByRole("tab", { name, exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async visit(fragment = ""): Promise<void> {
    await this.page.goto(this.site + fragment);
  }

  async open(fragment = ""): Promise<void> {
    await this.visit(fragment);
    await this.settled();
  }

  /** Opens the page with a file of tests/stored/ as its only draft. */
  async openWithDraft(name: string): Promise<void> {
    await this.page.goto(`${this.site}embed.js`);
    await this.page.evaluate((draft: string) => {
      localStorage.setItem("manifix.draft.1798258800000.1", draft);
    }, stored(name));
    await this.open();
  }

  /** Waits until the draft has all that was typed. */
  async saved(): Promise<void> {
    await expect(this.notices).toHaveAttribute("data-saved", "true");
  }

  /** All that the site has in the browser's storage. */
  async storage(): Promise<string> {
    const state = await this.page.context().storageState({ indexedDB: true });
    return JSON.stringify(state) + (await this.page.evaluate(() => JSON.stringify(sessionStorage)));
  }

  /** The texts of the earlier drafts, newest first. */
  async readEarlierDrafts(count: number): Promise<string[]> {
    const texts: string[] = [];
    for (let index = 0; index < count; index++) {
      const reader = await this.newWindow();
      await reader.open();
      await reader.button("Reset").click();
      await reader.saved();
      await expect(reader.earlierDrafts).toHaveCount(count);
      await reader.examples.selectOption(await reader.earlierDrafts.nth(index).getAttribute("value"));
      await expect(reader.earlierDrafts).toHaveCount(count - 1);
      texts.push(await reader.editor.innerText());
      await reader.page.close();
    }
    return texts;
  }

  async reload(): Promise<void> {
    await this.saved();
    await this.page.reload();
    await this.settled();
  }

  async openFiles(files: Record<string, string | Buffer>): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button("Open files").click()]);
    await chooser.setFiles(
      Object.entries(files).map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) })),
    );
  }

  /** Drops files or folders on the page, as the system's file manager would. */
  async drop(paths: string[]): Promise<void> {
    const browser = await this.page.context().newCDPSession(this.page);
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      const data = { items: [], files: paths, dragOperationsMask: 1 };
      await browser.send("Input.dispatchDragEvent", { type, x: 200, y: 250, data });
    }
  }

  async download(button: string): Promise<[name: string, content: Buffer]> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return [download.suggestedFilename(), readFileSync(await download.path())];
  }

  /** Completion is downloaded when the editor is first entered. */
  async typeWithCompletion(text: string): Promise<void> {
    await expect(this.editor).toHaveAttribute("aria-autocomplete", "list");
    await this.page.keyboard.type(text);
  }

  /** CodeMirror takes no key for a moment after the list has opened. */
  async acceptCompletion(): Promise<void> {
    await this.page.getByRole("listbox", { name: "Completions" }).getByRole("option", { selected: true }).click();
  }

  async clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** The fragment of the link that the open dialog has copied. It closes the dialog. */
  async copiedFragment(): Promise<string> {
    const link = await this.dialog.getByRole("textbox", { name: /on your clipboard/ }).inputValue();
    expect(await this.clipboard()).toBe(link);
    await this.button("Close").click();
    return new URL(link).hash;
  }

  /** The names of the files that the page has fetched. */
  async fetched(): Promise<string[]> {
    const urls = await this.page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    return urls.map((url: string) => url.replace(/.*\/assets-\w+\//, ""));
  }

  /** Waits until the results are about the present text. */
  async settled(): Promise<void> {
    await expect(this.page.getByRole("region", { name: `${this.name} results` })).toHaveAttribute("aria-busy", "false");
  }

  async paste(text: string): Promise<void> {
    await pasteInto(this.editor, text);
    await this.settled();
  }

  /** Only for texts short enough that CodeMirror draws every line. */
  async expectText(text: string): Promise<void> {
    await expect.poll(async () => (await this.editor.locator(".cm-line").allTextContents()).join("\n")).toBe(text);
  }

  async expectAllClear(): Promise<void> {
    await expect(this.status).toContainText("No problems found");
    await expect(this.underlines).toHaveCount(0);
  }
}
