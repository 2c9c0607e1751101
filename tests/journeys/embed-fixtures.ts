import { type Locator, type Page, test as base, expect } from "@playwright/test";

import { inRepository, serve } from "./server";

export { expect };

export const BROKEN =
  "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n  - name: web\n    imgae: nginx\n";
export const MENDED = BROKEN.replace("imgae", "image");

/** One `<manifix-playground>`, as a reader finds things in it. */
export class Embed {
  readonly editor: Locator;
  readonly status: Locator;
  readonly link: Locator;

  constructor(readonly element: Locator) {
    this.editor = element.getByRole("textbox").first();
    this.status = element.getByRole("status").first();
    this.link = element.getByRole("link", { name: "Open in playground" });
  }

  static on(page: Pick<Page, "locator">, index = 0): Embed {
    return new Embed(page.locator("manifix-playground").nth(index));
  }

  button(name: string): Locator {
    return this.element.getByRole("button", { name, exact: true });
  }

  async value(): Promise<string> {
    return this.element.evaluate((element: HTMLElement & { value: string }) => element.value);
  }

  async expectStatus(status: string): Promise<void> {
    await this.element.scrollIntoViewIfNeeded();
    await expect(this.status).toContainText(status);
  }

  /** For one that holds `BROKEN`. */
  async expectToMend(): Promise<void> {
    await this.expectStatus("1 error");
    await this.button("Fix all").click();
    await this.expectStatus("No problems found");
    expect(await this.value()).toBe(MENDED);
  }
}

/** `site` is dist/. A journey fails if its page throws. */
export const test = base.extend<object, { site: string }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use): Promise<void> => {
      const server = await serve(inRepository("dist"));
      await use(server.url);
      server.close();
    },
    { scope: "worker" },
  ],
  page: async ({ page }, use): Promise<void> => {
    const errors: Error[] = [];
    page.on("pageerror", (error: Error) => errors.push(error));
    await use(page);
    expect(errors).toEqual([]);
  },
});
