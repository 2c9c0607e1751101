// Times manifix on Helm charts, beside `helm template`, which only renders them.
import { strict as assert } from "node:assert";
import { execFileSync, spawnSync } from "node:child_process";

import { chart } from "./chart-files.js";
import { type Files, MANIFIX, millisecondsOf, PACKAGE, saved } from "./processes.js";
import { inTurns, median, row } from "./timing.js";

const TYPED_IN = "templates/api/deployment.yaml";

interface Verdict {
  diagnostics: { code: string }[];
}

interface Package {
  checkFiles(files: Files): Promise<{ files: Record<string, Verdict> }>;
}

function edited(files: Files, before: string, after: string): Files {
  const text = files[TYPED_IN] ?? "";
  assert.ok(text.includes(before));
  return { ...files, [TYPED_IN]: text.replace(before, after) };
}

/** The Pod's labels land among the annotations' siblings, where they are unknown fields. */
function withFault(files: Files): Files {
  return edited(files, '"context" $) | nindent 8', '"context" $) | nindent 6');
}

/** A tool that rendered less, or did not check, would be quick. */
function checkThatBothWork(helm: string, files: Files): void {
  const folder = saved("chart", files);
  const output = (program: string, action: string): string =>
    execFileSync(program, [action, folder], { encoding: "utf8" }).trim();
  assert.equal(output(MANIFIX, "render"), output(helm, "template"));
  assert.equal(spawnSync(MANIFIX, ["check", folder]).status, 0);

  const faulty = spawnSync(MANIFIX, ["check", saved("faulty-chart", withFault(files))], { encoding: "utf8" });
  assert.equal(faulty.status, 1);
  assert.match(faulty.stdout + faulty.stderr, /nindent 8/);
}

/** Each call has one template with a text that no call has had, and all other files as they were. */
async function compareKeystroke(files: Files, render: () => number): Promise<void> {
  const manifix = (await import(PACKAGE)) as Package;
  const countProblems = async (texts: Files): Promise<number> => {
    const verdicts = Object.values((await manifix.checkFiles(texts)).files);
    return verdicts.flatMap((verdict: Verdict) => verdict.diagnostics).length;
  };
  assert.equal(await countProblems(files), 0);
  assert.equal(await countProblems(withFault(files)), 1);
  assert.equal(await countProblems(files), 0);

  let keystrokes = 0;
  const typed = (): Files => edited(files, "HistoryLimit: 3", `HistoryLimit: 3${String(keystrokes++)}`);
  const [own, peer] = await inTurns(() => median(30, typed, countProblems), render);
  row("One keystroke in that chart: helm template / wasm", peer, own, "ms", "≥ 10");
}

export async function benchmarkCharts(helm: string): Promise<void> {
  for (const files of [chart(1), chart(7)]) {
    checkThatBothWork(helm, files);
    const count = Object.keys(files).filter((path: string) => path.startsWith("templates/")).length;
    const folder = saved("chart", files);
    const render = (): number => millisecondsOf(helm, "template", folder);
    const [own, peer] = await inTurns(() => millisecondsOf(MANIFIX, "check", folder), render);
    row(`Whole process, a chart of ${String(count)} templates: helm template / manifix check`, peer, own, "ms", "≥ 5");
    if (count === 50) await compareKeystroke(files, render);
  }
}
