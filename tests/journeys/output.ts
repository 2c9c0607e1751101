import type { Locator, Page } from "@playwright/test";

import { expect } from "./fixtures";

/** The pane with the output of a chart or an overlay, as a user finds things in it. */
export class Output {
  readonly pane: Locator;
  readonly text: Locator;
  readonly litLines: Locator;
  /** In the editor beside it. */
  readonly litSourceLines: Locator;
  readonly projects: Locator;

  constructor(within: Page | Locator) {
    this.pane = within.getByRole("region", { name: "Output" });
    this.text = this.pane.getByRole("textbox", { name: "Rendered output" });
    this.litLines = this.pane.locator(".cm-linkedLine");
    this.litSourceLines = within.locator(".workbench .cm-linkedLine");
    this.projects = this.pane.getByRole("combobox", { name: "Chart or overlay" });
  }

  /** Clicks the last character of the line that has `text`. */
  async clickEndOf(text: string): Promise<void> {
    await expect(this.pane).toHaveAttribute("aria-busy", "false");
    await this.text.locator(".cm-line", { hasText: text }).first().click();
  }

  values(name: string): Locator {
    return this.pane.getByRole("checkbox", { name });
  }
}
