import { expect, test } from "./fixtures";
import { OPENING, example, fragmentOf, linkTo, stored } from "./playground";

const FROZEN = stored("link-1.txt").trim();

test("a link carries the tabs and the version to another window", async ({ playground }) => {
  await playground.open();
  await playground.openFiles({ "a.yaml": OPENING, "b.yaml": example("clean") });
  await playground.tab("b.yaml").click();
  await playground.versions.selectOption({ label: "1.25" });
  await playground.button("Share").click();
  const fragment = await playground.copiedFragment();
  await playground.button("Reset").click();
  await playground.reload();

  const other = await playground.newWindow();
  await other.open(fragment);
  await expect(other.tabs).toHaveText(["a.yaml", "b.yaml"]);
  await other.expectText(example("clean"));
  await expect(other.status).toContainText("Checked against Kubernetes 1.25");
});

test("a link of the first release opens, and its markup stays text", async ({ page, playground }) => {
  await playground.open(FROZEN);
  await expect(playground.tabs).toHaveText(["empty.yaml", "<b>问候</b>.yaml"]);
  await expect(playground.editor).toContainText("greeting: <img src=x> 你好 👋");
  await expect(page.locator("img, b")).toHaveCount(0);
  await expect(playground.status).toContainText("Checked against Kubernetes 1.30");
});

test("an edited link becomes the draft, and the draft before it stays within reach", async ({ page, playground }) => {
  await playground.open();
  await playground.paste("# mine");
  await playground.visit(FROZEN);
  await expect(playground.editor).toContainText("frozen");
  await playground.paste("# theirs, changed");
  await expect(page).not.toHaveURL(/#/);
  await playground.reload();
  await playground.expectText("# theirs, changed");
  const earlier = playground.examples.getByRole("option", { name: /^manifest.yaml/ });
  await playground.examples.selectOption(await earlier.getAttribute("value"));
  await playground.expectText("# mine");
});

test("a link that cannot be opened says why, and the draft stays", async ({ page, playground }) => {
  await playground.open();
  await playground.paste("# mine");
  await playground.saved();
  for (const [fragment, why] of [
    [FROZEN.slice(0, -4), "damaged or was cut short"],
    ["#share=%%%", "damaged"],
    [fragmentOf("[]"), "damaged"],
    [fragmentOf('{"version":2,"state":{}}'), "newer release"],
    [fragmentOf(Buffer.alloc(200 << 20, " ")), "more than 8 MiB"],
  ] as const) {
    await page.goto("about:blank");
    await playground.open(fragment);
    await expect(playground.notices).toContainText(why);
    await playground.expectText("# mine");
  }
});

test("looking through links makes no draft, and Back returns to the reader's own", async ({ page, playground }) => {
  await playground.open();
  await playground.paste("# mine");
  for (let number = 1; number <= 9; number++) {
    await playground.visit(linkTo(`# link ${String(number)}`));
    await playground.expectText(`# link ${String(number)}`);
    await expect(playground.notices).toContainText("The link has replaced your text.");
    await playground.versions.selectOption({ label: "1.30" });
    await playground.saved();
  }
  expect(await playground.storage()).not.toContain("# link");
  await page.evaluate("history.go(-9)");
  await playground.expectText("# mine");
  expect(await playground.readEarlierDrafts(1)).toEqual(["# mine"]);
});

test("the text that a link replaced comes back, also after the link was edited", async ({ page, playground }) => {
  await playground.open();
  await playground.paste("# mine");
  await playground.visit(linkTo("# theirs"));
  await playground.button("Bring it back").click();
  await playground.reload();
  await playground.expectText("# mine");

  await playground.visit(linkTo("# theirs"));
  await playground.expectText("# theirs");
  await playground.paste("# theirs, changed");
  await playground.saved();
  await page.goBack();
  await playground.expectText("# mine");
  await playground.saved();
  expect(await playground.readEarlierDrafts(2)).toEqual(["# mine", "# theirs, changed"]);
});

test("a link for an unknown version says what it is checked against", async ({ playground }) => {
  await playground.open(linkTo(OPENING, "1.99"));
  await expect(playground.notices).toContainText(/for Kubernetes 1\.99.*checked against 1\.\d\d/);
});
