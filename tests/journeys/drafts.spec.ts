import { expect, test } from "./fixtures";
import { OPENING, SECRET } from "./playground";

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

test("two windows keep a draft each, and a later one can reach both", async ({ playground }) => {
  await playground.open();
  await playground.paste("# first");
  await playground.reload();
  const second = await playground.newWindow();
  await second.open();
  await second.expectText("# first");

  await second.paste("# second");
  await second.reload();
  await playground.reload();
  await playground.expectText("# first");
  await playground.paste("# first again");
  await playground.reload();
  await second.reload();
  await second.expectText("# second");

  const third = await playground.newWindow();
  await third.open();
  await third.expectText("# first again");
  const earlier = third.examples.locator("optgroup[label='Your earlier drafts'] option");
  await expect(earlier).toHaveCount(1);
  await third.examples.selectOption(await earlier.getAttribute("value"));
  await third.expectText("# second");
});

test("Reset clears the draft, and can be taken back", async ({ page, playground }) => {
  await playground.open();
  await playground.paste("# mine");
  await playground.button("Reset").click();
  await playground.button("Bring it back").click();
  await playground.expectText("# mine");
  await playground.button("Reset").click();
  await playground.reload();
  await playground.expectText(OPENING);
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain("# mine");
});

test("a Secret is kept out of the draft, and the page says so", async ({ page, playground }) => {
  await playground.open();
  await playground.paste(`${OPENING}---\n${SECRET}`);
  await expect(playground.notices).toContainText("Secrets are kept out of your draft");
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain("hunter2");
  await playground.reload();
  await expect(playground.editor).toContainText(/log-reader.*A Secret stood here/);
});

test("a full store is reported, until there is room again", async ({ page, playground }) => {
  await playground.open();
  await page.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler ${String(size)}`, "x".repeat(size));
      } catch {
        // Then a smaller one.
      }
    }
  });
  await playground.paste("# mine");
  await expect(playground.notices).toContainText("storage is full");
  await page.evaluate("localStorage.clear()");
  await playground.paste("# mine again");
  await expect(playground.notices).toHaveText("");
});

test("a blocked store is reported, and the page works", async ({ page, playground }) => {
  await page.addInitScript(() => {
    const get = (): never => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
  await playground.open();
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  await expect(playground.notices).toContainText("storage is blocked");
});

test("a draft of the first release opens", async ({ playground }) => {
  await playground.openWithDraft("state-1.json");
  await expect(playground.editor).toContainText("name: frozen");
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
