// Times manifix on Helm charts, beside `helm template`, which only renders them.
import { strict as assert } from "node:assert";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { chart, type ChartFiles } from "./chart-files.js";
import { median, row } from "./timing.js";

const PACKAGE = pathToFileURL(resolve("target/npm/package/index.js")).href;
const FOLDER = "target/bench/charts";
const TYPED_IN = "templates/api/deployment.yaml";

interface Verdict {
  diagnostics: { code: string }[];
}

interface Package {
  checkFiles(files: ChartFiles): Promise<{ files: Record<string, Verdict> }>;
}

/** Returns the chart's folder. */
function saved(name: string, files: ChartFiles): string {
  const folder = `${FOLDER}/${name}`;
  rmSync(folder, { recursive: true, force: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
    writeFileSync(`${folder}/${path}`, text);
  }
  return folder;
}

function edited(files: ChartFiles, before: string, after: string): ChartFiles {
  const text = files[TYPED_IN] ?? "";
  assert.ok(text.includes(before));
  return { ...files, [TYPED_IN]: text.replace(before, after) };
}

/** The Pod's labels land among the annotations' siblings, where they are unknown fields. */
function withFault(files: ChartFiles): ChartFiles {
  return edited(files, '"context" $) | nindent 8', '"context" $) | nindent 6');
}

/** A tool that rendered less, or did not check, would be quick. */
function checkThatBothWork(helm: string, command: string, files: ChartFiles): void {
  const folder = saved("healthy", files);
  const output = (program: string, action: string): string =>
    execFileSync(program, [action, folder], { encoding: "utf8" }).trim();
  assert.equal(output(command, "render"), output(helm, "template"));
  assert.equal(spawnSync(command, ["check", folder]).status, 0);

  const faulty = spawnSync(command, ["check", saved("faulty", withFault(files))], { encoding: "utf8" });
  assert.equal(faulty.status, 1);
  assert.match(faulty.stdout + faulty.stderr, /nindent 8/);
}

/** Node itself takes longer to start a process than manifix runs, so a shell starts them, in batches. */
async function wholeProcess(...command: string[]): Promise<number> {
  const loop = ["-ec", 'for _ in 0 1 2 3 4 5 6 7 8 9; do "$@" >/dev/null 2>&1; done', "sh", ...command];
  return (await median(3, () => loop, execFileSync.bind(null, "sh"))) / 10;
}

/** Each call has one template with a text that no call has had, and all other files as they were. */
async function keystroke(files: ChartFiles): Promise<number> {
  const manifix = (await import(PACKAGE)) as Package;
  const countProblems = async (texts: ChartFiles): Promise<number> => {
    const verdicts = Object.values((await manifix.checkFiles(texts)).files);
    return verdicts.flatMap((verdict: Verdict) => verdict.diagnostics).length;
  };
  assert.equal(await countProblems(files), 0);
  assert.equal(await countProblems(withFault(files)), 1);
  assert.equal(await countProblems(files), 0);

  const typed = (run: number): ChartFiles => edited(files, "HistoryLimit: 3", `HistoryLimit: 3${String(run)}`);
  return median(30, typed, countProblems);
}

/** Prints a row for each comparison. `helm` and `command` are the paths of the two programs. */
export async function compareCharts(helm: string, command: string): Promise<void> {
  for (const files of [chart(1), chart(7)]) {
    checkThatBothWork(helm, command, files);
    const count = Object.keys(files).filter((path: string) => path.startsWith("templates/")).length;
    const folder = saved(String(count), files);
    const peer = await wholeProcess(helm, "template", folder);
    const own = await wholeProcess(command, "check", folder);
    const what = `chart of ${String(count)} templates`;
    row(`Whole process, a ${what}: helm template / manifix check`, peer, own, "ms", "≥ 5");
    if (count === 50)
      row(`One keystroke in a ${what}: helm template / wasm`, peer, await keystroke(files), "ms", "≥ 10");
  }
}
