// Loads the wasm and the schemas, each when it is first needed.
import { locate, names } from "release:files";
import type * as Build from "trunk:worker.js";

import type { CheckOptions } from "./index.js";

const VERSIONS = names.flatMap((name: string) => /^packs\/(.*)\.json$/.exec(name)?.[1] ?? []).sort();

async function read(name: string): Promise<Uint8Array<ArrayBuffer>> {
  const url = new URL(locate(name));
  // Not an import, which a bundler for the browser would try to follow.
  if (url.protocol === "file:") return process.getBuiltinModule("node:fs/promises").readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href} could not be downloaded: status ${String(response.status)}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Remembers what `load` gives for each key, unless it fails. */
function remembered<T>(load: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const loaded = new Map<string, Promise<T>>();
  return async (key: string): Promise<T> => {
    const pending = loaded.get(key) ?? load(key);
    loaded.set(key, pending);
    pending.catch(() => loaded.delete(key));
    return pending;
  };
}

const loadPack = remembered(async (version: string) => read(`packs/${version}.json`));

export const loadBuild = remembered(async (name: string): Promise<typeof Build> => {
  const [build, wasm] = await Promise.all([import("trunk:worker.js"), read(`${name}_bg.wasm`)]);
  await build.default({ module_or_path: wasm });
  return build;
});

/** Takes `1.34`, and also `v1.34.3` as `kubectl version` prints it. */
function versionOf(k8s: unknown = VERSIONS.at(-1)): string {
  if (typeof k8s !== "string") throw new TypeError('k8s must be a string, such as "1.30"');
  const version = /^v?(1\.\d+)(\.|$)/.exec(k8s)?.[1] ?? "";
  if (VERSIONS.includes(version)) return version;
  const range = [VERSIONS[0], VERSIONS.at(-1)].join(" to ");
  throw new RangeError(`Kubernetes \`${k8s}\` is not supported; choose one from ${range}`);
}

export function expectText(value: unknown, name: string): void {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string`);
}

/** Making an engine costs more than a check, and its memory is freed only on request, so just the last one is kept. */
let kept: { inputs: unknown[]; engine: Build.Engine } | undefined;

/** The engine is handed over by a function, to be used at once: a call with other options frees it. */
export async function engineFor(text: string, { k8s, crds = [] }: CheckOptions): Promise<() => Build.Engine> {
  expectText(text, "text");
  for (const crd of crds) expectText(crd, "each of crds");
  const [build, pack] = await Promise.all([loadBuild("worker"), loadPack(versionOf(k8s))]);
  const inputs = [build, pack, ...crds];
  return () => {
    if (kept?.inputs.length !== inputs.length || kept.inputs.some((input, index) => input !== inputs[index])) {
      const engine = new build.Engine(pack);
      kept?.engine.free();
      kept = { inputs, engine };
    }
    return kept.engine;
  };
}
