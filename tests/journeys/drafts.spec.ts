import { expect, test } from "./fixtures";
import { OPENING, example } from "./playground";

test("tabs, version and the last keystroke survive a reload", async ({ page, playground }) => {
  await playground.open();
  await playground.versions.selectOption({ label: "1.30" });
  await playground.button("New tab").click();
  await expect(playground.editor).toBeFocused();
  await page.keyboard.type("# mine");
  await playground.reload();
  await playground.expectText("# mine");
  await expect(playground.tabs).toHaveCount(2);
  await expect(playground.versions.locator(":checked")).toHaveText("1.30");
});

test("a second window changes a copy, and the first keeps its draft", async ({ playground }) => {
  await playground.open();
  await playground.paste("# first");
  await playground.saved();
  const [second, idle] = [await playground.newWindow(), await playground.newWindow()];
  for (const window of [second, idle]) {
    await window.open();
    await window.expectText("# first");
  }

  await second.paste("# second");
  await second.reload();
  await playground.reload();
  await playground.expectText("# first");
  await playground.paste("# first again");
  await playground.reload();
  await second.reload();
  await second.expectText("# second");
  await idle.reload();
  await idle.expectText("# first");
  expect(await playground.readEarlierDrafts(2)).toEqual(["# first again", "# second"]);
});

test("a duplicated tab does not write to the draft of the original", async ({ page, playground }) => {
  await playground.open();
  await playground.paste("# first");
  await playground.reload();
  // A window that a page opens starts with a copy of its session storage, as a duplicated tab does.
  const [opened] = await Promise.all([page.waitForEvent("popup"), page.evaluate("void open(location.href)")]);
  const duplicate = playground.in(opened);
  await duplicate.expectText("# first");
  await duplicate.paste("# second");
  await duplicate.saved();
  expect(await playground.readEarlierDrafts(2)).toEqual(["# second", "# first"]);
});

test("Reset in a second window leaves the draft of the first", async ({ playground }) => {
  await playground.open();
  await playground.paste("# first");
  await playground.saved();
  const second = await playground.newWindow();
  await second.open();
  await second.button("Reset").click();
  await second.reload();
  await second.expectText(OPENING);
  expect(await playground.readEarlierDrafts(1)).toEqual(["# first"]);
});

test("what was typed after Reset outlives bringing the draft back", async ({ playground }) => {
  await playground.open();
  await playground.paste("# before");
  await playground.button("Reset").click();
  await playground.paste("# after");
  await playground.button("Bring it back").click();
  await playground.expectText("# before");
  await expect(playground.notices).toContainText("What you typed since");
  await playground.saved();
  expect(await playground.readEarlierDrafts(2)).toEqual(["# before", "# after"]);
});

test("no draft goes until the user deletes it", async ({ playground }) => {
  await playground.open();
  for (let number = 1; number <= 10; number++) {
    await playground.paste(`# draft ${String(number)}`);
    await playground.examples.selectOption({ index: 1 });
    await expect(playground.earlierDrafts).toHaveCount(number);
  }
  await playground.examples.selectOption({ label: "Delete drafts…" });
  await playground.button("Delete").first().click();
  await playground.button("Close").click();
  await expect(playground.earlierDrafts).toHaveCount(9);
  await expect.poll(() => playground.storage()).not.toContain("# draft 10");
  expect(await playground.storage()).toContain("# draft 1");
});

test("a draft has room for more than local storage has", async ({ browserName, playground }) => {
  test.skip(browserName === "firefox", "Playwright does not hear of a download in Firefox.");
  const large = `${example("clean")}${`# ${"x".repeat(97)}\n`.repeat(30_000)}`;
  await playground.open();
  await playground.openFiles({ "a.yaml": large, "b.yaml": large });
  await expect(playground.tabs).toHaveCount(2);
  for (const key of ["#", "\n"]) {
    await playground.editor.press(key);
    await playground.saved();
  }
  await playground.reload();
  await expect(playground.notices).toHaveText("");
  const [, content] = await playground.download("Download");
  expect(content.toString() === `#\n${large}`).toBe(true);
});

test("Reset clears the draft, and can be taken back", async ({ playground }) => {
  await playground.open();
  await playground.paste("# mine");
  await playground.button("Reset").click();
  await playground.button("Bring it back").click();
  await playground.expectText("# mine");
  await playground.button("Reset").click();
  await playground.reload();
  await playground.expectText(OPENING);
  expect(await playground.storage()).not.toContain("# mine");
});

test("a full store is reported, until there is room again", async ({ browserName, page, playground, site }) => {
  test.skip(browserName !== "chromium", "Only Chromium lets a test set the quota.");
  const browser = await page.context().newCDPSession(page);
  const origin = new URL(site).origin;
  await page.goto(`${site}embed.js`);
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await playground.open();
  await playground.paste("# mine");
  await expect(playground.notices).toContainText("storage is full");
  await browser.send("Storage.overrideQuotaForOrigin", { origin });
  await playground.paste("# mine again");
  await expect(playground.notices).toHaveText("");
});

test("a blocked store is reported, and the page works", async ({ page, playground }) => {
  await page.addInitScript(() => {
    const get = (): never => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    Object.defineProperties(window, { indexedDB: { get }, localStorage: { get }, sessionStorage: { get } });
  });
  await playground.open();
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  await expect(playground.notices).toContainText("storage is blocked");
});

test("a draft of the first release opens whole, and stays", async ({ browserName, playground }) => {
  test.skip(browserName === "firefox", "Playwright does not hear of a download in Firefox.");
  await playground.openWithDraft("state-1.json");
  await expect(playground.editor).toContainText("name: frozen");
  const later = await playground.newWindow();
  await later.open();
  const [, content] = await later.download("Download");
  expect(content.toString()).toMatch(/^apiVersion: v1\r\n.*你好 👋\r\n$/s);
  await later.tab("Build a CRD").click();
  await expect(later.at("Go source").editor).toContainText("type CartSpec struct");
});

test("a draft of a later release is left as it is", async ({ page, playground }) => {
  const [key, draft] = ["manifix.draft.1000000000000.1", '{"version":99,"state":{}}'];
  await playground.open();
  await page.evaluate(`localStorage.setItem('${key}', '${draft}')`);
  await playground.reload();
  await expect(playground.notices).toContainText("newer release");
  await playground.paste("# mine");
  await playground.reload();
  expect(await page.evaluate((key: string) => localStorage.getItem(key), key)).toBe(draft);
});
