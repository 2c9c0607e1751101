import { expectAccessible } from "./axe";
import { expect, test } from "./fixtures";
import { OPENING, SECRET, example } from "./playground";

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(`in ${colorScheme}`, () => {
    test.use({ colorScheme });

    test("axe-core finds nothing serious in the manifest mode or its dialogs", async ({ page, playground }) => {
      await playground.open();
      await playground.paste([OPENING, example("two-homes"), SECRET].join("---\n"));
      await expect(playground.notices).toContainText("Secrets");
      await expectAccessible(page);
      for (const button of ["Preview all sure fixes", "under-indented", "Share", "Rename", "Help"]) {
        await playground.button(button).click();
        await expect(playground.dialog).not.toContainText("Working");
        await expectAccessible(page);
        await page.keyboard.press("Escape");
      }
      for (const panel of ["Explain", "kubectl error"]) {
        await playground.tab(panel).click();
        await expect(page.locator(".panel .waiting")).toHaveCount(0);
        await expectAccessible(page);
      }
    });

    test("axe-core finds nothing serious in the CRD mode", async ({ page, playground }) => {
      await playground.open();
      await playground.examples.selectOption({ label: "From a Spec struct alone" });
      for (const output of ["CRD", "Try a resource", "Project"]) {
        await playground.tab(output).click();
        await expect(page.locator(".generated .cm-editor")).toBeVisible();
        await expectAccessible(page);
      }
    });
  });
}

test("the theme follows the system until it is switched, and that is remembered", async ({ page, playground }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await playground.open();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(18, 21, 22)");
  await playground.button("Switch between light and dark").click();
  await playground.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(244, 243, 239)");
});
