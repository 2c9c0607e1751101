// What ten times the input costs the command, in time and in peak memory. It needs GNU time.
import { strict as assert } from "node:assert";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

import { type Files, GROWING_INPUTS, type GrowingInput } from "./growing.js";
import { row } from "./timing.js";

const FOLDER = "target/bench/growth";
const PEAK_FILE = "target/bench/growth-peak.txt";
/** The quickest of this many runs counts. */
const RUNS = 2;

interface Cost {
  milliseconds: number;
  megabytes: number;
}

interface Diagnostic {
  severity: string;
  code: string;
}

function write(files: Files): void {
  rmSync(FOLDER, { recursive: true, force: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(`${FOLDER}/${path}`), { recursive: true });
    writeFileSync(`${FOLDER}/${path}`, text);
  }
}

function run(command: string[]): Cost & { output: string } {
  const start = performance.now();
  const timed = ["--quiet", "--format=%M", `--output=${PEAK_FILE}`, ...command];
  const result = spawnSync("time", timed, { encoding: "utf8", maxBuffer: Infinity });
  const milliseconds = performance.now() - start;
  assert.ifError(result.error);
  // The command exits with 1 if it finds errors.
  assert.ok(result.status === 0 || result.status === 1, result.stderr);
  return { milliseconds, megabytes: Number(readFileSync(PEAK_FILE, "utf8")) / 1000, output: result.stdout };
}

function diagnosticsIn(jsonLines: string): Diagnostic[] {
  const lines = jsonLines.split("\n").filter(Boolean);
  return lines.flatMap((line: string) => (JSON.parse(line) as { diagnostics: Diagnostic[] }).diagnostics);
}

const least = (costs: Cost[]): Cost => ({
  milliseconds: Math.min(...costs.map((cost: Cost) => cost.milliseconds)),
  megabytes: Math.min(...costs.map((cost: Cost) => cost.megabytes)),
});

/** A run that gave up early would be quick, so this also asserts that each fault is found, and that no error is left. */
function measure(manifix: string, input: GrowingInput, count: number): { check: Cost; fix: Cost } {
  const files = input.files(count);
  // A search through a folder passes over Go files.
  const path = "types.go" in files ? `${FOLDER}/types.go` : FOLDER;
  const check = [manifix, "check", "--format", "json", path];
  const checks = [];
  const fixes = [];
  for (let attempt = 0; attempt < RUNS; attempt++) {
    write(files);
    checks.push(run(check));
    fixes.push(run([manifix, "fix", path]));
  }

  const { faults } = input;
  const name = `${String(count)} ${input.what}`;
  const found = diagnosticsIn(checks[0]?.output ?? "").filter(({ code }: Diagnostic) => code === faults?.code);
  assert.equal(found.length, faults?.count(count) ?? 0, `The faults that are found among ${name}`);
  const errors = diagnosticsIn(run(check).output).filter(({ severity }: Diagnostic) => severity === "error");
  assert.equal(errors.length, 0, `The errors that are left among ${name}`);
  return { check: least(checks), fix: least(fixes) };
}

/** Prints the rows for the command at the path `manifix`. */
export function atTenTimes(manifix: string): void {
  for (const input of GROWING_INPUTS) {
    const once = measure(manifix, input, input.count);
    const tenfold = measure(manifix, input, 10 * input.count);
    const what = `${(10 * input.count).toLocaleString("en")} / ${input.count.toLocaleString("en")} ${input.what}`;
    for (const command of ["check", "fix"] as const) {
      row(`${what}: \`${command}\`, time`, tenfold[command].milliseconds, once[command].milliseconds, "ms", "≤ 12");
      row(`${what}: \`${command}\`, memory`, tenfold[command].megabytes, once[command].megabytes, "MB", "≤ 12");
    }
  }
}
