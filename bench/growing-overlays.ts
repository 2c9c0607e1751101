// The inputs of the growth benchmark that are made of overlays, each of any size.
import { container, each, type GrowingInput, pod, repeated } from "./growing.js";
import type { Files } from "./processes.js";
import {
  appName,
  base,
  COMPONENTS,
  deployment,
  overlay,
  range,
  repository,
  serverPatch,
  service,
} from "./repository.js";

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

function patchedWorkers(count: number): Files {
  const patches = numbered(count, "patch", (index: number) => serverPatch(worker(index), 256 + index));
  // Under this name, the workers get no typo of their own for the patches to overwrite.
  return oneOverlay(
    numbered(count, "patched", (index: number) => deployment(APP, worker(index))),
    patches,
  );
}

function servedWorkers(count: number): Files {
  const services = numbered(count, "service", (index: number) => service(worker(index)));
  return oneOverlay({ ...workers(count), ...services });
}

function misspeltImages(count: number): Files {
  const images = repeated(count, (at: string) => `- name: app${at}\n  newTga: v2\n`);
  const named = (at: string): string => pod(container("", "")).replaceAll("app", `app${at}`);
  const pods = repeated(count, (at: string) => `---\n${named(at)}`);
  return { "kustomization.yaml": `resources: [pods.yaml]\nimages:\n${images}`, "pods.yaml": pods };
}

/** Puts a typo in each worker, and in each patch of a Deployment's resources. */
function withTypos(what: string, count: number, valid: (count: number) => Files): GrowingInput {
  const damaged = ([path, text]: [string, string]): [string, string] => {
    const isDamaged = /\/(worker|patch-|server)[^/]*$/.test(path);
    return [path, isDamaged ? text.replace("limits:", "limtis:") : text];
  };
  const files = (size: number): Files => Object.fromEntries(Object.entries(valid(size)).map(damaged));
  const countTypos = (size: number): number =>
    Object.values(files(size)).filter((text: string) => text.includes("limtis:")).length;
  return { what, count, files, faults: { code: "unknown-field", count: countTypos } };
}

export const GROWING_OVERLAYS: GrowingInput[] = [
  withTypos("applications in a repository, with typos", 20, repository),
  withTypos("overlays of one base, with typos", 100, overlaysOfOneBase),
  withTypos("resources in an overlay, with typos", 300, (count: number) => oneOverlay(workers(count))),
  withTypos("resources with a patch each, with typos", 300, patchedWorkers),
  withTypos("Services that refer to a Deployment each, with typos", 300, servedWorkers),
  { what: "entries of `images` with a typo", count: 100, files: misspeltImages, faults: each("unknown-field") },
];
