// Types in a large folder in Chromium. It prints figures and fails on none, because they depend on the machine.
import { readFileSync } from "node:fs";

import type { Browser, Page } from "@playwright/test";

import { expect, test } from "./journeys/fixtures";
import { type Files, Folder } from "./journeys/folder";
import { OPENING, OPENING_MENDED, type Playground } from "./journeys/playground";
import { megabytesInUse, watchWasm } from "./memory";

const LONG_TASK_MS = 50;
const WORDS = 10;
const WORD = "word ";
/** Long enough for the check of the open file, and for that of the whole folder to start. */
const PAUSE_MS = 800;

/** The file that is typed in, by the rows of the tree that lead to it. */
const TARGETS = {
  "a plain file": ["manifests", "pod-0.yaml"],
  "a patch": ["apps", "app-0", "prod", "memory.yaml"],
  "a template": ["chart", "templates", "deployment-0.yaml"],
};

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds, by the clock and by the thread's use of the processor. */
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

function exampleFile(path: string): string {
  return readFileSync(new URL(`../web/examples/${path}`, import.meta.url), "utf8");
}

/**
 * A chart of 50 templates, an overlay and its base for every ten files, and plain files for the rest. Those are all in
 * one folder, so that the tree shows thousands of rows. One in ten of them has an error, and so does every patch.
 */
function repository(count: number): Files {
  const files: Files = {};
  for (const name of ["Chart.yaml", "values.yaml", "templates/_helpers.tpl"]) {
    files[`chart/${name}`] = exampleFile(`chart/${name}`);
  }
  const template = exampleFile("chart/templates/deployment.yaml").replace("nindent 10", "nindent 12");
  for (let index = 0; index < 50; index++) {
    files[`chart/templates/deployment-${String(index)}.yaml`] = template.replace("Name }}", `$&-${String(index)}`);
  }
  for (const name of [
    "base/deployment.yaml",
    "base/kustomization.yaml",
    "prod/kustomization.yaml",
    "prod/memory.yaml",
  ]) {
    const text = exampleFile(`overlay/${name}`);
    for (let index = 0; index < count / 10; index++) {
      files[`apps/app-${String(index)}/${name}`] = text.replaceAll("shop", `app-${String(index)}`);
    }
  }
  const plainCount = count - Object.keys(files).length;
  for (let index = 0; index < plainCount; index++) {
    const pod = index % 10 === 0 ? OPENING : OPENING_MENDED;
    files[`manifests/pod-${String(index)}.yaml`] = pod.replace("log-reader", `pod-${String(index)}`);
  }
  return files;
}

/** Leaves the cursor in a comment at the end of the file. */
async function openForTyping(playground: Playground, folder: Folder, rows: string[]): Promise<void> {
  // Finding a row by its role would take long among thousands.
  for (const name of rows) await playground.page.locator(`.tree > [aria-label="${name}"]`).first().click();
  await playground.page.keyboard.press("ControlOrMeta+End");
  await playground.page.keyboard.type("# ");
  await folder.surveyed();
}

/** The tasks that the page's main thread runs during `work`. */
async function tasksDuring(browser: Browser, page: Page, work: () => Promise<void>): Promise<TraceEvent[]> {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString()) as { traceEvents: TraceEvent[] };
  const threadOf = ({ pid, tid }: TraceEvent): string => `${String(pid)} ${String(tid)}`;
  const mainThreads = new Set(traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(threadOf));
  return traceEvents.filter((event: TraceEvent) => event.name === "RunTask" && mainThreads.has(threadOf(event)));
}

/** On a busy machine, only the time on the processor says something of the page. */
function report(what: string, tasks: TraceEvent[], keystrokes: number): void {
  expect(tasks.length).toBeGreaterThan(keystrokes);
  const describe = (times: number[]): string => {
    const longCount = times.filter((time: number) => time > LONG_TASK_MS).length;
    const longest = times.reduce((one, other) => Math.max(one, other));
    const each = times.reduce((one, other) => one + other) / keystrokes;
    return `${String(longCount)} over ${String(LONG_TASK_MS)} ms, longest ${longest.toFixed(0)} ms, ${each.toFixed(1)} ms a key`;
  };
  console.log(`Main-thread tasks in ${String(keystrokes)} keystrokes in ${what}`);
  console.log(`  by the clock:     ${describe(tasks.map(({ dur = 0 }) => dur / 1000))}`);
  console.log(`  on the processor: ${describe(tasks.map(({ tdur = 0 }) => tdur / 1000))}`);
}

for (const count of [500, 5000]) {
  test(`typing in a folder of ${String(count)} files`, async ({ browser, page, playground }) => {
    await playground.open();
    const folder = await Folder.drop(playground, repository(count));
    for (const [what, rows] of Object.entries(TARGETS)) {
      await openForTyping(playground, folder, rows);
      const tasks = await tasksDuring(browser, page, async () => {
        for (let word = 0; word < WORDS; word++) {
          await page.keyboard.type(WORD, { delay: 60 });
          await page.waitForTimeout(PAUSE_MS);
          // Every other check of the whole folder is left to finish, and the rest are cut short by the next word.
          if (word % 2 === 1) await folder.surveyed();
        }
      });
      report(`${what}, among ${String(count)} files`, tasks, WORDS * WORD.length);
    }
  });
}

test("memory over 600 edits in a folder of 5000 files", async ({ context, page, playground }) => {
  // The folder view's program is the last to start.
  await watchWasm(page);
  await playground.open();
  const browser = await context.newCDPSession(page);
  const folder = await Folder.drop(playground, repository(5000));
  let edits = 0;
  for (const [what, rows] of Object.entries(TARGETS)) {
    await openForTyping(playground, folder, rows);
    for (let edit = 1; edit <= 200; edit++) {
      // No text comes twice, so that nothing is answered from a cache.
      await page.keyboard.type(String(edit % 10));
      edits++;
      // Long enough for each edit to be checked.
      await page.waitForTimeout(200);
      if (edit % 25 === 0) await folder.surveyed();
      if (edit % 50 !== 0) continue;
      const megabytes = await megabytesInUse(page, browser, "worker-full.js");
      console.log(
        `After ${String(edits)} edits (${what}), MB of the heap, the view's wasm and the worker's: ${megabytes}`,
      );
    }
  }
});
