// What ten times the input costs the command, in time, in peak memory and in instructions.
import { strict as assert } from "node:assert";

import { GROWING_CHARTS } from "./growing-charts.js";
import { GROWING_OVERLAYS } from "./growing-overlays.js";
import { GROWING_INPUTS, type GrowingInput } from "./growing.js";
import { type Cost, costOf, instructionsOf, MANIFIX, saved } from "./processes.js";
import { middle, row } from "./timing.js";

/** The median of this many runs counts. The quickest would favour the small input, which fits into a quiet moment. */
const RUNS = 5;

const INPUTS = [...GROWING_INPUTS, ...GROWING_CHARTS, ...GROWING_OVERLAYS];
const COMMANDS = ["check", "fix"] as const;

interface Diagnostic {
  severity: string;
  code: string;
}

function diagnosticsIn(jsonLines: string): Diagnostic[] {
  const lines = jsonLines.split("\n").filter(Boolean);
  return lines.flatMap((line: string) => (JSON.parse(line) as { diagnostics: Diagnostic[] }).diagnostics);
}

const check = (path: string): Cost & { output: string } => costOf(MANIFIX, "check", "--format", "json", path);

const typical = (costs: Cost[]): Cost => ({
  milliseconds: middle(costs.map((cost: Cost) => cost.milliseconds)),
  megabytes: middle(costs.map((cost: Cost) => cost.megabytes)),
});

type Costs = Record<"check" | "fix", Cost>;

/** Returns the path to give to the command. */
function savedInput(input: GrowingInput, count: number): string {
  const files = input.files(count);
  const folder = saved("growth", files);
  // A search through a folder passes over Go files.
  return "types.go" in files ? `${folder}/types.go` : folder;
}

function title({ count, what }: GrowingInput): string {
  return `${(10 * count).toLocaleString("en")} / ${count.toLocaleString("en")} ${what}`;
}

/** A run that gave up early would be quick, so this also asserts that each fault is found, and that no error is left. */
function measure(input: GrowingInput, count: number): Costs {
  const path = savedInput(input, count);
  const costs = { check: check(path), fix: costOf(MANIFIX, "fix", path) };

  const { faults } = input;
  const name = `${String(count)} ${input.what}`;
  const found = diagnosticsIn(costs.check.output).filter(({ code }: Diagnostic) => code === faults?.code);
  assert.equal(found.length, faults?.count(count) ?? 0, `The faults that are found among ${name}`);
  const errors = diagnosticsIn(check(path).output).filter(({ severity }: Diagnostic) => severity === "error");
  assert.equal(errors.length, 0, `The errors that are left among ${name}`);
  return costs;
}

export function benchmarkGrowth(): void {
  for (const input of INPUTS) {
    // The sizes take turns, so that a slow spell of the machine does not fall on only one of them.
    const runs = Array.from({ length: RUNS }, () => ({
      once: measure(input, input.count),
      tenfold: measure(input, 10 * input.count),
    }));
    const what = title(input);
    for (const command of COMMANDS) {
      const once = typical(runs.map((run) => run.once[command]));
      const tenfold = typical(runs.map((run) => run.tenfold[command]));
      row(`${what}: \`${command}\`, time`, tenfold.milliseconds, once.milliseconds, "ms", "≤ 12");
      row(`${what}: \`${command}\`, memory`, tenfold.megabytes, once.megabytes, "MB", "≤ 12");
    }
  }
}

/** Tells whether a row that grows too fast in time does more work, or only met a slow machine. */
export function countInstructions(): void {
  for (const input of INPUTS) {
    for (const command of COMMANDS) {
      const millions = (count: number): number => instructionsOf(MANIFIX, command, savedInput(input, count)) / 1e6;
      const what = `${title(input)}: \`${command}\`, instructions`;
      row(what, millions(10 * input.count), millions(input.count), "million", "≤ 12");
    }
  }
}
