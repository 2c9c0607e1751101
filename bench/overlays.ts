// Times the command on one overlay and on a whole repository, beside Kustomize and kubeconform, and as they grow.
import { strict as assert } from "node:assert";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { CLUSTERS, COMPONENTS, type Files } from "./repository.js";
import { appName, base, deployment, overlay, repository, serverPatch, service } from "./repository.js";
import { median, row } from "./timing.js";

export interface Tools {
  kustomize: string;
  manifix: string;
  /** The program and its flags. It needs a schema for each kind in repository.ts. */
  kubeconform: string[];
}

const FOLDER = "target/bench/overlays";
const APPLICATIONS = 100;

const range = (count: number): number[] => Array.from({ length: count }, (_: unknown, index: number) => index);
const output = (program: string, ...args: string[]): string => execFileSync(program, args, { encoding: "utf8" });

/** Returns the folder, which then holds only `files`. */
function saved(name: string, files: Files): string {
  const folder = join(FOLDER, name);
  rmSync(folder, { recursive: true, force: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** The exit status of `kustomize build | kubeconform`, run for each of `overlays` until one fails. */
function buildAndValidate({ kustomize, kubeconform }: Tools, overlays: string[]): number | null {
  const loop = 'kustomize=$1; shift; while read -r overlay; do "$kustomize" build "$overlay" | "$@"; done';
  const args = ["-e", "-o", "pipefail", "-c", loop, "bash", kustomize, ...kubeconform];
  return spawnSync("bash", args, { input: overlays.join("\n") + "\n" }).status;
}

/** A tool that built less, or judged nothing, would be quick. */
function checkThatBothJudge(tools: Tools, root: string, overlays: string[]): void {
  // The step shares no factor with the number of clusters, so the sample has overlays of each.
  for (const folder of overlays.filter((_: string, index: number) => index % 21 === 0)) {
    assert.equal(output(tools.manifix, "render", folder), output(tools.kustomize, "build", folder));
  }
  assert.match(output(tools.manifix, "check", "--strict", root), /Objects: \d+ checked\.\n.*: no errors in/);

  const last = overlays.at(-1) ?? "";
  const patch = join(last, "server.yaml");
  const valid = readFileSync(patch, "utf8");
  writeFileSync(patch, valid.replace("limits", "ceilings"));
  assert.equal(buildAndValidate(tools, [last]), 1);
  for (const folder of [last, root]) {
    const { status, stdout } = spawnSync(tools.manifix, ["check", folder], { encoding: "utf8" });
    assert.equal(status, 1);
    assert.ok(stdout.includes(patch) && stdout.includes(": 1 error in"), stdout);
  }
  writeFileSync(patch, valid);
}

/** Node itself takes longer to start a process than manifix runs, so a shell starts them, in batches. */
async function millisecondsOf(...command: string[]): Promise<number> {
  const loop = ["-ec", 'for _ in 0 1 2 3 4 5 6 7 8 9; do "$@" >/dev/null; done', "sh", ...command];
  return (await median(3, () => loop, execFileSync.bind(null, "sh"))) / 10;
}

async function besidePeers(tools: Tools): Promise<void> {
  const root = saved("repository", repository(APPLICATIONS));
  const overlaysOf = (index: number): string[] =>
    CLUSTERS.map((cluster: string) => join(root, "apps", appName(index), "overlays", cluster));
  const overlays = range(APPLICATIONS).flatMap(overlaysOf);
  checkThatBothJudge(tools, root, overlays);

  const one = overlays.at(-1) ?? "";
  const build = await millisecondsOf(tools.kustomize, "build", one);
  const check = await millisecondsOf(tools.manifix, "check", one);
  row("An overlay of 11 objects: `kustomize build` / `manifix check`", build, check, "ms", "≥ 5");

  // This takes many seconds, so once is enough.
  const start = performance.now();
  assert.equal(buildAndValidate(tools, overlays), 0);
  const peers = performance.now() - start;
  const own = await millisecondsOf(tools.manifix, "check", root);
  const what = "3,000 files and 500 overlays: `kustomize build` into kubeconform for each / `manifix check`";
  row(what, peers, own, "ms", "≥ 30");
}

const APP = appName(0);
const worker = (index: number): string => `${APP}-worker-${String(index)}`;

function numbered(count: number, stem: string, text: (index: number) => string): Files {
  return Object.fromEntries(range(count).map((index: number) => [`${stem}-${String(index)}.yaml`, text(index)]));
}

const workers = (count: number): Files => numbered(count, "worker", (index: number) => deployment(APP, worker(index)));

const oneOverlay = (resources: Files, patches: Files = {}): Files => ({
  ...COMPONENTS,
  ...base(APP, resources),
  ...overlay(APP, "prod-eu", 0, patches),
});

function overlaysOfOneBase(count: number): Files {
  const overlays = range(count).map((index: number) => overlay(APP, `prod-${String(index)}`, index));
  return Object.assign({ ...COMPONENTS, ...base(APP) }, ...overlays) as Files;
}

/** Each input has a count that is large enough for the start of the process not to hide how it grows. */
const GROWING: [string, number, (count: number) => Files][] = [
  ["applications in a repository", 20, repository],
  ["overlays of one base", 100, overlaysOfOneBase],
  ["resources in an overlay", 300, (count: number): Files => oneOverlay(workers(count))],
  [
    "resources with a patch each",
    300,
    (count: number): Files =>
      oneOverlay(
        workers(count),
        numbered(count, "patch", (index: number) => serverPatch(worker(index), 256 + index)),
      ),
  ],
  [
    "Services that refer to a Deployment each",
    300,
    (count: number): Files =>
      oneOverlay({ ...workers(count), ...numbered(count, "service", (index: number) => service(worker(index))) }),
  ],
];

/** With a typo in each worker and in each patch of a Deployment's resources, for `fix` to mend. */
function withTypos(files: Files): Files {
  const damaged = ([path, text]: [string, string]): [string, string] => {
    const isDamaged = /\/(worker|patch-|server)[^/]*$/.test(path);
    return [path, isDamaged ? text.replace("limits:", "limtis:") : text];
  };
  return Object.fromEntries(Object.entries(files).map(damaged));
}

/** Of the fastest of three runs. GNU time gives the peak memory. */
function costOf(command: string[]): { milliseconds: number; megabytes: number } {
  const costs = range(3).map(() => {
    const report = join(FOLDER, "kilobytes");
    const start = performance.now();
    execFileSync("time", ["--format=%M", `--output=${report}`, ...command], { stdio: "ignore" });
    return { milliseconds: performance.now() - start, megabytes: Number(readFileSync(report, "utf8")) / 1000 };
  });
  return costs.reduce((best, cost) => (cost.milliseconds < best.milliseconds ? cost : best));
}

/** A run fails unless it ends without errors, so `fix` must mend every typo. */
function atTenTimes({ manifix }: Tools): void {
  for (const [what, count, files] of GROWING) {
    const check = (size: number): string[] => [manifix, "check", saved("growing", files(size))];
    const fix = (size: number): string[] => [manifix, "fix", "--diff", saved("growing", withTypos(files(size)))];
    for (const [name, command] of Object.entries({ check, fix })) {
      const [once, tenfold] = [costOf(command(count)), costOf(command(10 * count))];
      row(`Ten times the ${what}, \`${name}\`: time`, tenfold.milliseconds, once.milliseconds, "ms", "≤ 12");
      row(`Ten times the ${what}, \`${name}\`: memory`, tenfold.megabytes, once.megabytes, "MB", "≤ 12");
    }
  }
}

export async function benchmarkOverlays(tools: Tools): Promise<void> {
  await besidePeers(tools);
  atTenTimes(tools);
}
