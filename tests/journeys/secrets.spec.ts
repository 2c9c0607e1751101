import { inflateSync } from "node:zlib";

import { expect, test } from "./fixtures";
import { OPENING, type Playground, SECRET, pasteInto } from "./playground";

const KEY = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhunter2AQEFAASC\n-----END PRIVATE KEY-----\n";

async function share(playground: Playground, answer: "Leave it out" | "Include it"): Promise<string> {
  await playground.button("Share").click();
  await expect(playground.dialog).toHaveAccessibleName("This holds a Secret");
  await playground.button(answer).click();
  const payload = (await playground.copiedFragment()).replace("#share=", "");
  return inflateSync(Buffer.from(payload, "base64url")).toString();
}

for (const [how, secret] of Object.entries({
  "that is right": `---\n${SECRET}`,
  "without its separator": SECRET,
  "with a key at the margin": `---\n${SECRET.replace("  password", `  tls.key: |\n${KEY}  password`)}`,
  "with a misspelt kind": `---\n${SECRET.replace("Secret", "Secert").replace("stringData", "data")}`,
})) {
  test(`a Secret ${how} is neither stored nor shared, and its neighbour is`, async ({ playground }) => {
    await playground.open();
    await playground.paste(OPENING + secret);
    await expect(playground.notices).toContainText("Secrets are kept out of your draft");
    await playground.saved();
    for (const kept of [await playground.storage(), await share(playground, "Leave it out")]) {
      expect(kept).toContain("log-reader");
      expect(kept).not.toContain("hunter2");
    }
    await playground.reload();
    await expect(playground.editor).toContainText(/log-reader.*A Secret stood here/);
  });
}

test("a Secret gets into a link if the user says so", async ({ playground }) => {
  await playground.open();
  await playground.paste(SECRET);
  expect(await share(playground, "Include it")).toContain("hunter2");
});

test("a private key is kept out of any tab", async ({ playground }) => {
  await playground.open();
  await playground.openFiles({ "keys.go": `package keys\n\nconst key = \`${KEY}\`\n`, "values.yaml": KEY });
  await expect(playground.notices).toContainText("Secrets are kept out of your draft");
  expect(await playground.storage()).toContain("package keys");
  expect(await playground.storage()).not.toContain("hunter2");
});

test("nothing is stored or shared that the checker has not seen", async ({ context, page, playground }) => {
  await context.route("**/worker_bg.wasm", (route) => route.abort());
  await playground.open();
  await pasteInto(playground.editor, "# unseen");
  await expect(playground.notices).toContainText("could not search it for Secrets");
  expect(await playground.storage()).not.toContain("unseen");
  await playground.button("Share").click();
  await expect(playground.dialog).toContainText("No link was made");

  const [question] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  expect(question.type()).toBe("beforeunload");
  await question.dismiss();
});
