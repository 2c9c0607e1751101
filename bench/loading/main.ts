// Times a first visit on a slow line, beside monaco-yaml: until the editor is there, and until it underlines a fault.
import { argv, env } from "node:process";

import { type Browser, chromium } from "@playwright/test";

import webdriver from "../../tests/webdriver.json" with { type: "json" };
import { buildMonaco } from "./monaco";
import { type Line, type Site, readSite, serve } from "./server";

const ROUNDS = 3;
/** The first is Lighthouse's "Slow 4G". */
const LINES: Line[] = [
  { name: "1.6 Mbit/s, 150 ms", bitsPerSecond: 1_600_000, roundTripMs: 150 },
  { name: "10 Mbit/s, 40 ms", bitsPerSecond: 10_000_000, roundTripMs: 40 },
];
/** What CodeMirror or Monaco has in the page at each moment. */
const SELECTORS = {
  editor: ".cm-line, .view-line",
  diagnostic: ".cm-lintRange-error, .squiggly-error, .squiggly-warning",
};

interface Visit {
  editorMs: number;
  diagnosticMs: number;
  bytes: number;
}

/** Runs in the page. */
function markMoments(selectors: Record<string, string>): void {
  new MutationObserver(() => {
    for (const [moment, selector] of Object.entries(selectors)) {
      if (document.querySelector(selector)) performance.mark(moment);
    }
  }).observe(document, { subtree: true, childList: true });
}

async function visit(browser: Browser, site: Site, line: Line): Promise<Visit> {
  const server = await serve(site, line);
  const page = await browser.newPage();
  await page.addInitScript(markMoments, SELECTORS);
  await page.goto(server.url, { waitUntil: "commit" });
  await page.waitForFunction("performance.getEntriesByName('diagnostic').length > 0", undefined, { polling: 50 });
  const bytes = server.bytesSent();
  const timeOf = (moment: string): Promise<number> =>
    page.evaluate((name: string) => performance.getEntriesByName(name)[0]?.startTime ?? NaN, moment);
  const times = { editorMs: await timeOf("editor"), diagnosticMs: await timeOf("diagnostic") };
  await page.close();
  server.close();
  return { ...times, bytes };
}

function median(visits: Visit[], figure: keyof Visit): number {
  const sorted = visits.map((visit: Visit) => visit[figure]).toSorted((one, other) => one - other);
  return sorted[sorted.length >> 1] ?? NaN;
}

const monacoFolder = "target/bench/monaco";
await buildMonaco(argv[2] ?? "", monacoFolder);
const sites = [
  readSite("manifix, gzip", "dist", "gzip"),
  readSite("manifix, Brotli", "dist", "br"),
  readSite("monaco-yaml, gzip", monacoFolder, "gzip"),
];
const browser = await chromium.launch({ executablePath: env.CHROMIUM, args: webdriver["goog:chromeOptions"].args });
console.log("| Line | Page | Editor, ms | First diagnostic, ms | kB by then |\n|---|---|---|---|---|");
for (const line of LINES) {
  for (const site of sites) {
    const visits: Visit[] = [];
    for (let round = 0; round < ROUNDS; round += 1) visits.push(await visit(browser, site, line));
    const figures = [median(visits, "editorMs"), median(visits, "diagnosticMs"), median(visits, "bytes") / 1000];
    console.log(`| ${line.name} | ${site.name} | ${figures.map(Math.round).join(" | ")} |`);
  }
}
await browser.close();
