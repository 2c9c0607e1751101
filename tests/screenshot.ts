import { fileURLToPath } from "node:url";

import { expect, test } from "./journeys/fixtures";

test("the README's screenshot", async ({ page, playground }) => {
  await playground.open();
  await playground.underlines.last().hover();
  await expect(playground.tooltip.getByRole("button", { name: /^Fix/ })).toBeVisible();
  await page.screenshot({ path: fileURLToPath(new URL("../docs/screenshot.png", import.meta.url)) });
});
