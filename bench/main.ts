// Times manifix beside its peers, in one run, and prints the ratios.
// Arguments: a file of Kubernetes' JSON schemas, and the kubeconform program.
import { strict as assert } from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { atTenTimes } from "./growth.js";
import { bundle, longDocument, withOneFault } from "./manifests.js";
import { kubeconformArguments, languageServer, readDefinitions } from "./peers.js";
import { median, percentile, times } from "./timing.js";

const [SMALL, MEDIUM, LARGE] = [50, 990, 10_045];
const [schemas = "", kubeconform = ""] = process.argv.slice(2);
const PACKAGE = pathToFileURL(resolve("target/npm/package/index.js")).href;
const FOLDER = "target/bench";

const definitions = readDefinitions(schemas);
const manifix = (await import(PACKAGE)) as { check(text: string): Promise<{ diagnostics: unknown[] }> };
const ours = async (text: string): Promise<number> => (await manifix.check(text)).diagnostics.length;
const theirs = languageServer(definitions);

function row(what: string, first: number, second: number, unit: string, target: string): void {
  const figures = `${first.toFixed(1)} / ${second.toFixed(1)} ${unit}`;
  console.log(`| ${what} | ${figures} | ${(first / second).toFixed(1)} | ${target} |`);
}

function saved(name: string, text: string): string {
  writeFileSync(`${FOLDER}/${name}.yaml`, text);
  return `${FOLDER}/${name}.yaml`;
}

/** A peer that skipped its schemas would be quick, and so would we. */
async function checkThatBothJudge(): Promise<void> {
  for (const count of [ours, theirs]) {
    assert.equal(await count(bundle(MEDIUM)), 0);
    assert.equal(await count(bundle(MEDIUM).replace("timeoutSeconds", "patience")), 1);
  }
}

async function inNode(): Promise<void> {
  const compare = async (what: string, input: (run: number) => string, target: string): Promise<number> => {
    const own = await median(30, input, ours);
    row(`${what}: yaml-language-server / wasm`, await median(10, input, theirs), own, "ms", target);
    return own;
  };
  const medium = await compare("Full check, 990 lines", (run: number) => bundle(MEDIUM, run), "≥ 8");
  await compare("Full check, 10,045 lines", (run: number) => bundle(LARGE, run), "≥ 8");
  const typed = (run: number): string => bundle(LARGE).replace("replicas: 2", `replicas: ${String(run)}`);
  await compare("One keystroke, 10,045 lines", typed, "≥ 50");

  const faulty = [];
  for (const text of new Set(withOneFault(longDocument(150)))) if (await ours(text)) faulty.push(text);
  const slow = percentile(await times(faulty, ours), 0.95);
  row("Fixes for one fault in 150 lines, 95th percentile / check of 990 lines", slow, medium, "ms", "≤ 10");
}

/** Node itself takes longer to start a process than manifix runs, so a shell starts them, in batches. */
async function asCommand(): Promise<void> {
  const flags = kubeconformArguments(definitions, `${FOLDER}/schemas`);
  const loop = ["-ec", 'for _ in 0 1 2 3 4 5 6 7 8 9; do "$@"; done', "sh"];
  for (const lines of [SMALL, MEDIUM, LARGE]) {
    const file = saved(String(lines), bundle(lines));
    const run = async (...command: string[]): Promise<number> =>
      (await median(3, () => [...loop, ...command, file], execFileSync.bind(null, "sh"))) / 10;
    const [peer, own] = [await run(kubeconform, ...flags), await run("target/release/manifix", "check")];
    row(`Whole process, ${lines.toLocaleString("en")} lines: kubeconform / manifix`, peer, own, "ms", "≥ 10");
  }
}

mkdirSync(FOLDER, { recursive: true });
await checkThatBothJudge();
console.log("| What | Measured | Ratio | Target |\n|---|---|---|---|");
await inNode();
await asCommand();
atTenTimes("target/release/manifix");
