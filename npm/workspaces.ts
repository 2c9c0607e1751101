// Finds the workspace for a call's options.
import { names } from "release:files";
import type { Workspace } from "trunk:worker.js";

import * as downloads from "./downloads.js";
import type { CheckOptions } from "./index.js";

const encoder = new TextEncoder();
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

export function checkedTexts(files: unknown, name = "files"): string[] {
  const isRecord = typeof files === "object" && files !== null && !(Symbol.iterator in files);
  const texts: unknown[] = isRecord ? Object.values(files) : [];
  if (!isRecord || !texts.every(isText)) throw new TypeError(`${name} must be an object of texts by their paths`);
  return texts as string[];
}

export function mayHoldCrd(text: string): boolean {
  return text.includes("CustomResourceDefinition");
}

/** Making a workspace costs more than a check, and its memory is freed only on request, so just the last one is kept. */
let kept: { inputs: unknown[]; workspace: Workspace } | undefined;

/** Set by the first text with CEL. From then on the full build, which can do all that the small one can, is used. */
let hasMetCel = false;

/** The catalogue's files that have arrived, by name. */
const catalogue = new Map<string, Uint8Array>();

/** Lends the workspace to `work` alone, because a call with other options frees it. */
export async function withWorkspace<T>(
  input: string | readonly string[],
  options: CheckOptions,
  work: (workspace: Workspace) => T,
): Promise<T> {
  const { k8s, crds = [] } = options;
  if (!Array.isArray(crds) || !crds.every(isText)) throw new TypeError("crds must be an array of strings");
  const version = versionOf(k8s);
  const texts = typeof input === "string" ? [input] : input;
  const isFull = hasMetCel || crds.length > 0 || typeof input !== "string" || mayHoldCrd(input);
  const [build, pack] = await Promise.all([
    isFull ? downloads.fullBuild() : downloads.smallBuild(),
    downloads.pack(version),
  ]);
  const workspace = keptWorkspace(build, pack, crds as string[]);
  const download = provide(workspace, texts);
  if (download === undefined) return work(workspace);
  // After each download the call starts over, because another may have freed the workspace meanwhile.
  await download;
  return withWorkspace(input, options, work);
}

/**
 * Gives `workspace` all that `texts` need, or else starts the download that is missing. It never waits for what is at
 * hand, or two calls with different options would free each other's workspace for ever.
 */
function provide(workspace: Workspace, texts: readonly string[]): Promise<unknown> | undefined {
  const needs = texts.map((text: string) => workspace.need(encoder.encode(text)));
  if (needs.includes("FullBuild")) return downloads.fullBuild().then(() => (hasMetCel = true));
  const names = new Set(needs.flatMap((need) => (need && need !== "FullBuild" ? need.CatalogueFiles : [])));
  if (names.size === 0) return undefined;

  const downloaded: Promise<unknown>[] = [];
  for (const name of names) {
    const bytes = catalogue.get(name);
    if (bytes) workspace.addCatalogueFile(name, bytes);
    else downloaded.push(downloads.catalogueFile(name).then((file: Uint8Array) => catalogue.set(name, file)));
  }
  return downloaded.length > 0 ? Promise.all(downloaded) : provide(workspace, texts);
}

function keptWorkspace(build: { Workspace: typeof Workspace }, pack: Uint8Array, crds: string[]): Workspace {
  const inputs: unknown[] = [build, pack, ...crds];
  if (kept?.inputs.length !== inputs.length || kept.inputs.some((input, index) => input !== inputs[index])) {
    kept?.workspace.free();
    kept = { inputs: [], workspace: new build.Workspace(pack) };
    if (crds.length > 0) kept.workspace.addCrds(crds);
    kept.inputs = inputs;
  }
  return kept.workspace;
}
