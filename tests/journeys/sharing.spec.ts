import { deflateSync, inflateSync } from "node:zlib";

import { expect, test } from "./fixtures";
import { OPENING, type Playground, SECRET, example, stored } from "./playground";

const FROZEN = stored("link-1.txt").trim();

function fragmentOf(json: string | Buffer): string {
  return `#share=${deflateSync(json).toString("base64url")}`;
}

/** The fragment of the link that the open dialog has copied. */
async function copiedFragment(playground: Playground): Promise<string> {
  const link = await playground.dialog.getByRole("textbox", { name: /on your clipboard/ }).inputValue();
  expect(await playground.clipboard()).toBe(link);
  await playground.button("Close").click();
  return new URL(link).hash;
}

test("a link carries the tabs and the version to another window", async ({ playground }) => {
  await playground.open();
  await playground.openFiles({ "a.yaml": OPENING, "b.yaml": example("clean") });
  await playground.tab("b.yaml").click();
  await playground.versions.selectOption({ label: "1.25" });
  await playground.button("Share").click();
  const fragment = await copiedFragment(playground);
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

test("a Secret gets into a link only if the user says so", async ({ playground }) => {
  await playground.open();
  await playground.paste(`${OPENING}---\n${SECRET}`);
  for (const answer of ["Leave it out", "Include it"]) {
    await playground.button("Share").click();
    await expect(playground.dialog).toHaveAccessibleName("This holds a Secret");
    await playground.button(answer).click();
    const payload = (await copiedFragment(playground)).replace("#share=", "");
    const shared = inflateSync(Buffer.from(payload, "base64url")).toString();
    expect([shared.includes("log-reader"), shared.includes("hunter2")]).toEqual([true, answer === "Include it"]);
  }
});
