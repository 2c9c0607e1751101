// The wasm and the data, each loaded when it is first needed.
import { locate } from "release:files";

import { inflate } from "../web/bridge/inflate.js";

async function read(name: string): Promise<Uint8Array<ArrayBuffer>> {
  const url = new URL(locate(name));
  // Not an import, which a bundler for the browser would try to follow.
  if (url.protocol === "file:") return process.getBuiltinModule("node:fs/promises").readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href} could not be downloaded: status ${String(response.status)}`);
  return new Uint8Array(await response.arrayBuffer());
}

const loaded = new Map<string, Promise<unknown>>();

/** Remembers what `load` gives, unless it fails. */
async function once<T>(name: string, load: (bytes: ReturnType<typeof read>) => Promise<T>): Promise<T> {
  const pending = loaded.get(name) ?? load(read(name));
  loaded.set(name, pending);
  pending.catch(() => loaded.delete(name));
  return pending as Promise<T>;
}

async function start<Build extends SmallBuild>(script: Promise<Build>, wasm: Promise<Uint8Array>): Promise<Build> {
  const [build, module_or_path] = await Promise.all([script, wasm]);
  await build.default({ module_or_path });
  return build;
}

type SmallBuild = typeof import("trunk:worker.js");
type FullBuild = typeof import("trunk:worker-full.js");

export async function pack(version: string): Promise<Uint8Array> {
  return once(`packs/${version}.json`, async (bytes) => bytes);
}

export async function catalogueFile(name: string): Promise<Uint8Array> {
  return once(`catalogue/${name}`, async (bytes) => new Uint8Array(await inflate(await bytes)));
}

/** All that built-in kinds and those of the catalogue need. */
export async function smallBuild(): Promise<SmallBuild> {
  return once("worker_bg.wasm", async (wasm) => start(import("trunk:worker.js"), wasm));
}

export async function fullBuild(): Promise<FullBuild> {
  return once("worker-full_bg.wasm", async (wasm) => start(import("trunk:worker-full.js"), wasm));
}

/** A workspace that has the descriptions of imported Go types. */
export async function generator(version: string): Promise<InstanceType<FullBuild["Workspace"]>> {
  return once("descriptions.json", async (bytes) => {
    const [build, descriptions, schemas] = await Promise.all([fullBuild(), bytes, pack(version)]);
    const workspace = new build.Workspace(schemas);
    workspace.setDescriptions(descriptions);
    return workspace;
  });
}
