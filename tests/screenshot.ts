import { fileURLToPath } from "node:url";

import { expect, test } from "./journeys/fixtures";
import { Output } from "./journeys/output";

test("the README's screenshot", async ({ page, playground }) => {
  await playground.open();
  await playground.examples.selectOption("Helm: nindent 10 for 12");
  const template = playground.at("Template");
  await expect(template.problems.getByRole("button", { name: /^Fix/ })).toBeVisible();
  await template.editor.getByText(".Values.resources").click();
  await expect(new Output(page).litLines).toHaveCount(2);
  await page.screenshot({ path: fileURLToPath(new URL("../docs/screenshot.png", import.meta.url)) });
});
