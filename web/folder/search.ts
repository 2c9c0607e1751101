// Finds the files in a folder, by the rules of crates/cli/src/search.rs.
import ignore, { type Ignore } from "ignore";

import type { Entry, FileEntry, FolderEntry } from "./entries";

const HIDDEN_OR_VENDORED = /^(\.|vendor$|node_modules$)/;

/** Helm reads all of a chart's folder, even what Git ignores, as it often does the archives of subcharts. */
const LEFT_OUT_OF_CHARTS = /^(\.git|\.DS_Store|node_modules)$/;
const KUSTOMIZATION = /(^|\/)(kustomization\.ya?ml|Kustomization)$/;

export interface Search {
  isWanted(name: string): boolean;
  respectsGitignore: boolean;
  /** Whether it also takes all that a chart or an overlay may read. */
  takesProjects: boolean;
  /** The search stops once it has this many files. */
  limit: number;
}

export interface FoundFile {
  path: string;
  entry: FileEntry;
}

/** The rules of one `.gitignore`. */
interface Rules {
  /** The path of its folder, with its last slash. */
  prefix: string;
  patterns: Ignore;
}

/** The innermost `.gitignore` that speaks of `path` decides. The path of a folder ends in a slash. */
function isIgnored(path: string, innermostFirst: Rules[]): boolean {
  for (const { prefix, patterns } of innermostFirst) {
    const { ignored, unignored } = patterns.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

async function rulesAmong(entries: Entry[], prefix: string): Promise<Rules[]> {
  const gitignore = entries.find(({ name }: Entry) => name === ".gitignore");
  if (!gitignore || !("file" in gitignore)) return [];
  const file = await gitignore.file();
  return [{ prefix, patterns: ignore({ ignorecase: false }).add(await file.text()) }];
}

/** The paths that a word of the kustomization at `path` may name. Only the engine can tell which of them it does. */
function pathsNamedIn(path: string, text: string): string[][] {
  const words = text.replace(/(^|\s)#.*/g, "").split(/[\s"',=[\]{}]+/);
  // Where Kustomize looks for charts by default.
  if (text.includes("helmCharts")) words.push("charts");
  return [...new Set(words)].filter(Boolean).map((word: string) => {
    const names = path.split("/").slice(0, -1);
    for (const name of word.split("/")) {
      if (name === "..") names.pop();
      else if (name !== "." && name !== "") names.push(name);
    }
    return names;
  });
}

class Finder {
  readonly found: FoundFile[] = [];
  readonly #search: Search;
  /** By their paths. A kustomization may yet name them. */
  readonly #leftOut = new Map<string, Entry>();

  constructor(search: Search) {
    this.#search = search;
  }

  /** `prefix` is the path of `folder`, with its last slash. */
  async visit(folder: FolderEntry, prefix: string, outerRules: Rules[], isInOuterChart: boolean): Promise<void> {
    const search = this.#search;
    const entries = await folder.list();
    entries.sort((one: Entry, other: Entry) => (one.name < other.name ? -1 : 1));
    const rules = search.respectsGitignore ? [...(await rulesAmong(entries, prefix)), ...outerRules] : [];
    const isChart = search.takesProjects && entries.some(({ name }: Entry) => name === "Chart.yaml");
    const isInChart = isInOuterChart || isChart;
    for (const entry of entries) {
      if (this.found.length >= search.limit) return;
      const path = prefix + entry.name;
      const isFolder = "list" in entry;
      const isWanted = isInChart
        ? !LEFT_OUT_OF_CHARTS.test(entry.name)
        : !HIDDEN_OR_VENDORED.test(entry.name) &&
          (isFolder || search.isWanted(entry.name)) &&
          !isIgnored(isFolder ? `${path}/` : path, rules);
      if (!isWanted) this.#leftOut.set(path, entry);
      else if (isFolder) await this.visit(entry, `${path}/`, rules, isInChart);
      else this.found.push({ path, entry });
    }
  }

  /** Takes what was left out and a kustomization names. That may be a further kustomization. */
  async followKustomizations(): Promise<void> {
    for (const { path, entry } of this.found) {
      if (!KUSTOMIZATION.test(path)) continue;
      // One that cannot be read is reported when all files are read.
      const text = await entry
        .file()
        .then((file: File) => file.text())
        .catch(() => "");
      for (const names of pathsNamedIn(path, text)) await this.#take(names);
    }
  }

  async #take(names: string[]): Promise<void> {
    for (let length = 1; length <= names.length && this.found.length < this.#search.limit; length++) {
      const path = names.slice(0, length).join("/");
      const entry = this.#leftOut.get(path);
      const isLast = length === names.length;
      if (!entry || !("list" in entry || isLast)) continue;
      this.#leftOut.delete(path);
      if (!("list" in entry)) this.found.push({ path, entry });
      else if (isLast) await this.visit(entry, `${path}/`, [], false);
      else await this.#lookInto(entry, path);
    }
  }

  /** Only a part of `folder` is named so far, but the whole of it may still be. */
  async #lookInto(folder: FolderEntry, path: string): Promise<void> {
    for (const inner of await folder.list()) {
      const innerPath = `${path}/${inner.name}`;
      this.#leftOut.set(innerPath, inner);
      // A base needs this, whichever of its files was named first.
      if (KUSTOMIZATION.test(innerPath)) await this.#take(innerPath.split("/"));
    }
  }
}

/** The files under `root`, each with its path after `prefix`. */
export async function findFiles(root: FolderEntry, prefix: string, search: Search): Promise<FoundFile[]> {
  const finder = new Finder(search);
  await finder.visit(root, prefix, [], false);
  if (search.takesProjects) await finder.followKustomizations();
  return finder.found;
}

/** As `findFiles`, for several entries. A file among them is taken whatever its name, and a path only once. */
export async function findAmong(entries: Entry[], search: Search): Promise<FoundFile[]> {
  const byPath = new Map<string, FoundFile>();
  for (const entry of entries) {
    const files = "list" in entry ? await findFiles(entry, `${entry.name}/`, search) : [{ path: entry.name, entry }];
    for (const file of files) byPath.set(file.path, file);
  }
  return [...byPath.values()].slice(0, search.limit);
}
