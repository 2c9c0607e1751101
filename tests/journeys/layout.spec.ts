import { expect, test } from "./fixtures";

for (const [width, height] of [
  [844, 390],
  [667, 375],
  [390, 844],
  [900, 700],
  [1100, 700],
] as const) {
  test(`at ${String(width)}×${String(height)} a fix is in view, and the examples can be read`, async ({
    page,
    playground,
  }) => {
    await page.setViewportSize({ width, height });
    await playground.open();
    await expect(playground.problems.getByRole("button", { name: /^Fix/ })).toBeInViewport({ ratio: 0.5 });
    expect((await playground.examples.boundingBox())?.width).toBeGreaterThan(100);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  });
}

test("the playground and the manual link to each other", async ({ context, page, playground }) => {
  await playground.open();
  const [manual] = await Promise.all([
    context.waitForEvent("page"),
    page.getByRole("link", { name: "Manual" }).click(),
  ]);
  await manual.getByRole("link", { name: "Playground", exact: true }).click();
  await expect(playground.in(manual).status).toContainText("1 error");
});
