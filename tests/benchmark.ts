// Times the built site in Chromium. It prints figures and fails on none, because they depend on the machine.
import { expect, test } from "./journeys/fixtures";
import { OPENING, OPENING_MENDED } from "./journeys/playground";
import { megabytesInUse, watchWasm } from "./memory";

const ROUNDS = 21;

function report(what: string, times: number[]): void {
  const sorted = times.toSorted((one, other) => one - other);
  const [median, longest] = [sorted[sorted.length >> 1], sorted.at(-1)].map((time) => time?.toFixed(0) ?? "0");
  console.log(`${what}: median ${String(median)} ms, longest ${String(longest)} ms, of ${String(times.length)}`);
}

/** Forty structs of twelve described and constrained fields, all within reach of the kind. */
function typesFile(): string {
  const range = (count: number): string[] => Array.from({ length: count }, (_, index) => String(index));
  const field = (n: string): string =>
    `\t// Field${n} is one of the settings.\n\t// +kubebuilder:validation:MaxLength=6${n}\n\t// +optional\n\tField${n} string \`json:"field${n},omitempty"\`\n`;
  const parts = range(40).map((n) => `type Part${n} struct {\n${range(12).map(field).join("")}}\n`);
  const uses = range(40).map((n) => `\tPart${n} Part${n} \`json:"part${n}"\`\n`);
  return `${parts.join("")}type BigSpec struct {\n${uses.join("")}\tEnv []corev1.EnvVar \`json:"env"\`\n}\n// `;
}

test("a types file of 2,000 lines", async ({ page, playground }) => {
  await page.addInitScript(`
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (message[0] === '{"Ask":"Check"}') performance.mark("check");
      post.call(this, message);
    };
    new MutationObserver(([{ target }]) => {
      if (target.matches(".generated[aria-busy=false]")) performance.mark("shown");
    }).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
  `);
  await playground.open();
  await playground.tab("Build a CRD").click();
  const source = playground.at("Go source");
  await source.paste(typesFile());
  await expect(page.locator(".generated")).toContainText("bigs.");

  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    await page.evaluate("performance.clearMarks()");
    await page.keyboard.type("x");
    await page.waitForFunction("performance.getEntriesByName('shown').length > 0");
    times.push(await page.evaluate(() => performance.measure("", "check", "shown").duration));
    await source.settled();
  }
  const lines = String(typesFile().split("\n").length);
  report(`${lines} lines of Go, from the request for its check to the new CRD in the page`, times);
});

for (const [what, document] of Object.entries({ "no errors": OPENING_MENDED, "an error in each document": OPENING })) {
  test(`typing in 10,000 lines with ${what}`, async ({ page, playground }) => {
    await playground.open();
    const documents = Array.from({ length: 503 }, (_, n) => document.replace("log-reader", `pod-${String(n)}`));
    await playground.paste(`${documents.join("---\n")}# `);
    await page.evaluate(`
      window.longTasks = [];
      new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration)))
        .observe({ type: "longtask" });
    `);
    for (let round = 0; round < ROUNDS; round += 1) {
      await page.keyboard.type("word ", { delay: 60 });
      // Long enough for the check, the breadcrumb and the draft. Polling for them would itself take the main thread.
      await page.waitForTimeout(700);
    }
    report(
      `Main-thread tasks over 50 ms in ${String(ROUNDS * 5)} keystrokes, with ${what}`,
      await page.evaluate("longTasks"),
    );
  });
}

test("memory over 2,000 edits", async ({ context, page, playground }) => {
  await watchWasm(page);
  await playground.open();
  const browser = await context.newCDPSession(page);
  await playground.paste(`${OPENING}# `);
  for (let edit = 1; edit <= 2000; edit += 1) {
    await page.keyboard.press(edit % 20 < 10 ? "x" : "Backspace");
    // Long enough for each edit to be checked.
    await page.waitForTimeout(200);
    if (edit % 250 !== 0) continue;
    const megabytes = await megabytesInUse(page, browser, "worker.js");
    console.log(`After ${String(edit)} edits, MB of the page's heap, its wasm and the worker's wasm: ${megabytes}`);
  }
});
