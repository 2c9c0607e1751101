// What ten times the input costs the command, in time and in peak memory. It needs GNU time.
import { strict as assert } from "node:assert";

import { GROWING_OVERLAYS } from "./growing-overlays.js";
import { GROWING_INPUTS, type GrowingInput } from "./growing.js";
import { type Cost, costOf, MANIFIX, saved } from "./processes.js";
import { row } from "./timing.js";

/** The quickest of this many runs counts. */
const RUNS = 3;

interface Diagnostic {
  severity: string;
  code: string;
}

function diagnosticsIn(jsonLines: string): Diagnostic[] {
  const lines = jsonLines.split("\n").filter(Boolean);
  return lines.flatMap((line: string) => (JSON.parse(line) as { diagnostics: Diagnostic[] }).diagnostics);
}

const check = (path: string): Cost & { output: string } => costOf(MANIFIX, "check", "--format", "json", path);

const least = (costs: Cost[]): Cost => ({
  milliseconds: Math.min(...costs.map((cost: Cost) => cost.milliseconds)),
  megabytes: Math.min(...costs.map((cost: Cost) => cost.megabytes)),
});

/** A run that gave up early would be quick, so this also asserts that each fault is found, and that no error is left. */
function measure(input: GrowingInput, count: number): { check: Cost; fix: Cost } {
  const files = input.files(count);
  const checks = [];
  const fixes = [];
  let path = "";
  for (let attempt = 0; attempt < RUNS; attempt++) {
    const folder = saved("growth", files);
    // A search through a folder passes over Go files.
    path = "types.go" in files ? `${folder}/types.go` : folder;
    checks.push(check(path));
    fixes.push(costOf(MANIFIX, "fix", path));
  }

  const { faults } = input;
  const name = `${String(count)} ${input.what}`;
  const found = diagnosticsIn(checks[0]?.output ?? "").filter(({ code }: Diagnostic) => code === faults?.code);
  assert.equal(found.length, faults?.count(count) ?? 0, `The faults that are found among ${name}`);
  const errors = diagnosticsIn(check(path).output).filter(({ severity }: Diagnostic) => severity === "error");
  assert.equal(errors.length, 0, `The errors that are left among ${name}`);
  return { check: least(checks), fix: least(fixes) };
}

export function benchmarkGrowth(): void {
  for (const input of [...GROWING_INPUTS, ...GROWING_OVERLAYS]) {
    const once = measure(input, input.count);
    const tenfold = measure(input, 10 * input.count);
    const what = `${(10 * input.count).toLocaleString("en")} / ${input.count.toLocaleString("en")} ${input.what}`;
    for (const command of ["check", "fix"] as const) {
      row(`${what}: \`${command}\`, time`, tenfold[command].milliseconds, once[command].milliseconds, "ms", "≤ 12");
      row(`${what}: \`${command}\`, memory`, tenfold[command].megabytes, once[command].megabytes, "MB", "≤ 12");
    }
  }
}
