// Times the command on one overlay and on a whole repository, beside Kustomize and kubeconform.
import { strict as assert } from "node:assert";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { MANIFIX, millisecondsOf, saved } from "./processes.js";
import { appName, CLUSTERS, range, repository } from "./repository.js";
import { inTurns, row } from "./timing.js";

export interface Tools {
  kustomize: string;
  /** The program and its flags. It needs a schema for each kind in repository.ts. */
  kubeconform: string[];
}

const APPLICATIONS = 100;

const output = (program: string, ...args: string[]): string => execFileSync(program, args, { encoding: "utf8" });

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
    assert.equal(output(MANIFIX, "render", folder), output(tools.kustomize, "build", folder));
  }
  assert.match(output(MANIFIX, "check", "--strict", root), /Objects: \d+ checked\.\n.*: no errors in/);

  const last = overlays.at(-1) ?? "";
  const patch = join(last, "server.yaml");
  const valid = readFileSync(patch, "utf8");
  writeFileSync(patch, valid.replace("limits", "ceilings"));
  assert.equal(buildAndValidate(tools, [last]), 1);
  for (const folder of [last, root]) {
    const { status, stdout } = spawnSync(MANIFIX, ["check", folder], { encoding: "utf8" });
    assert.equal(status, 1);
    assert.ok(stdout.includes(patch) && stdout.includes(": 1 error in"), stdout);
  }
  writeFileSync(patch, valid);
}

export async function benchmarkOverlays(tools: Tools): Promise<void> {
  const root = saved("repository", repository(APPLICATIONS));
  const overlaysOf = (index: number): string[] =>
    CLUSTERS.map((cluster: string) => join(root, "apps", appName(index), "overlays", cluster));
  const overlays = range(APPLICATIONS).flatMap(overlaysOf);
  checkThatBothJudge(tools, root, overlays);

  const one = overlays.at(-1) ?? "";
  const [check, build] = await inTurns(
    () => millisecondsOf(MANIFIX, "check", one),
    () => millisecondsOf(tools.kustomize, "build", one),
  );
  row("An overlay of 11 objects: `kustomize build` / `manifix check`", build, check, "ms", "≥ 5");

  // This takes many seconds, so once is enough.
  const start = performance.now();
  assert.equal(buildAndValidate(tools, overlays), 0);
  const peers = performance.now() - start;
  const own = millisecondsOf(MANIFIX, "check", root);
  const what = "3,000 files and 500 overlays: `kustomize build` into kubeconform for each / `manifix check`";
  row(what, peers, own, "ms", "≥ 30");
}
