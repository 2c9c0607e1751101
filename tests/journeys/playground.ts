import { readFileSync } from "node:fs";

import { type Locator, type Page, expect } from "@playwright/test";

export function example(name: string): string {
  return readFileSync(new URL(`../../web/examples/${name}.yaml`, import.meta.url), "utf8");
}

export const OPENING = example("under-indented");
export const OPENING_MENDED = OPENING.replace(/^ {6}(path|type):/gm, "  $&");

/** The page, as a user finds things on it. */
export class Playground {
  readonly editor: Locator;
  readonly underlines: Locator;
  readonly tooltip: Locator;
  readonly status: Locator;
  readonly problems: Locator;
  readonly examples: Locator;
  readonly versions: Locator;

  constructor(
    private readonly page: Page,
    private readonly site: string,
  ) {
    this.editor = page.getByRole("textbox", { name: "Manifest" });
    this.underlines = page.locator(".cm-lintRange-error");
    this.tooltip = page.locator(".cm-tooltip-lint");
    this.status = page.getByRole("status");
    this.problems = page.getByRole("list", { name: "Problems" }).getByRole("listitem");
    this.examples = page.getByRole("combobox", { name: "Example" });
    this.versions = page.getByRole("combobox", { name: "Kubernetes" });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async visit(): Promise<void> {
    await this.page.goto(this.site);
  }

  async open(): Promise<void> {
    await this.visit();
    await this.settled();
  }

  /** Waits until the results are about the present text. */
  async settled(): Promise<void> {
    await expect(this.page.getByRole("region", { name: "Results" })).toHaveAttribute("aria-busy", "false");
  }

  /** Replaces the text through the real clipboard. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((text: string) => navigator.clipboard.writeText(text), text);
    await this.editor.press("ControlOrMeta+a");
    await this.editor.press("ControlOrMeta+v");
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
