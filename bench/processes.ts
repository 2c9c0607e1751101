// Saves the input of a command, and measures a run of it.
import { strict as assert } from "node:assert";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** Texts by their paths. */
export type Files = Record<string, string>;

export interface Cost {
  milliseconds: number;
  megabytes: number;
}

export const MANIFIX = "target/release/manifix";
export const PACKAGE = pathToFileURL(resolve("target/npm/package/index.js")).href;
export const FOLDER = "target/bench";

/** Returns the folder of this `name`, which then holds only `files`. */
export function saved(name: string, files: Files): string {
  const folder = join(FOLDER, name);
  rmSync(folder, { recursive: true, force: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** Node itself takes longer to start a process than manifix runs, so a shell starts ten, and this is their mean. */
export function millisecondsOf(...command: string[]): number {
  const loop = ["-ec", 'for _ in 0 1 2 3 4 5 6 7 8 9; do "$@" >/dev/null 2>&1; done', "sh", ...command];
  const start = performance.now();
  execFileSync("sh", loop);
  return (performance.now() - start) / 10;
}

/** Runs a program that runs manifix, and returns the output. */
function outputOf(program: string, args: string[]): string {
  const result = spawnSync(program, args, { encoding: "utf8", maxBuffer: Infinity });
  assert.ifError(result.error);
  // manifix exits with 1 if it finds errors.
  assert.ok(result.status === 0 || result.status === 1, result.stderr);
  return result.stdout;
}

/** Runs the command once. GNU time gives the peak memory. */
export function costOf(...command: string[]): Cost & { output: string } {
  const report = join(FOLDER, "kilobytes");
  const timed = ["--quiet", "--format=%M", `--output=${report}`, ...command];
  const start = performance.now();
  const output = outputOf("time", timed);
  const milliseconds = performance.now() - start;
  return { milliseconds, megabytes: Number(readFileSync(report, "utf8")) / 1000, output };
}

/** How many instructions a run takes, which the machine's speed does not change. Valgrind counts them. */
export function instructionsOf(...command: string[]): number {
  const report = join(FOLDER, "instructions");
  const counted = ["valgrind", "--tool=cachegrind", "--cache-sim=no", `--cachegrind-out-file=${report}`, ...command];
  // On one core, no idle thread spins while it waits for work.
  outputOf("taskset", ["--cpu-list", "0", ...counted]);
  return Number(/^summary: (\d+)$/m.exec(readFileSync(report, "utf8"))?.[1]);
}
