// Finds the workspace for a call's options.
import { names } from "release:files";
import type { Workspace } from "trunk:worker.js";

import * as downloads from "./downloads.js";
import type { CheckOptions } from "./index.js";

const VERSIONS = names.flatMap((name: string) => /^packs\/(.*)\.json$/.exec(name)?.[1] ?? []).sort();

/** Takes `1.34`, and also `v1.34.3` as `kubectl version` prints it. */
export function versionOf(k8s: unknown = VERSIONS.at(-1)): string {
  if (typeof k8s !== "string") throw new TypeError('k8s must be a string, such as "1.30"');
  const version = /^v?(1\.\d+)(\.|$)/.exec(k8s)?.[1] ?? "";
  if (VERSIONS.includes(version)) return version;
  const range = [VERSIONS[0], VERSIONS.at(-1)].join(" to ");
  throw new RangeError(`Kubernetes \`${k8s}\` is not supported; choose one from ${range}`);
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}

export function checkedText(text: unknown): string {
  if (typeof text !== "string") throw new TypeError("text must be a string");
  return text;
}

export function checkedTexts(files: unknown): string[] {
  const isRecord = typeof files === "object" && files !== null && !(Symbol.iterator in files);
  const texts: unknown[] = isRecord ? Object.values(files) : [];
  if (!isRecord || !texts.every(isText)) throw new TypeError("files must be an object of texts by their paths");
  return texts as string[];
}

export function mayHoldCrd(text: string): boolean {
  return text.includes("CustomResourceDefinition");
}

/** Making a workspace costs more than a check, and its memory is freed only on request, so just the last one is kept. */
let kept: { inputs: unknown[]; workspace: Workspace } | undefined;

/** Lends the workspace to `work` alone, because a call with other options frees it. */
export async function withWorkspace<T>(
  input: string | readonly string[],
  options: CheckOptions,
  work: (workspace: Workspace) => T,
): Promise<T> {
  const { k8s, crds = [] } = options;
  if (!Array.isArray(crds) || !crds.every(isText)) throw new TypeError("crds must be an array of strings");
  const version = versionOf(k8s);
  const needsFullBuild = crds.length > 0 || typeof input !== "string" || mayHoldCrd(input);
  const [build, pack] = await Promise.all([
    needsFullBuild ? downloads.fullBuild() : downloads.smallBuild(),
    downloads.pack(version),
  ]);
  const inputs: unknown[] = [build, pack, ...(crds as string[])];
  if (kept?.inputs.length !== inputs.length || kept.inputs.some((input, index) => input !== inputs[index])) {
    kept?.workspace.free();
    kept = { inputs: [], workspace: new build.Workspace(pack) };
    if (crds.length > 0) kept.workspace.addCrds(crds);
    kept.inputs = inputs;
  }
  return work(kept.workspace);
}
