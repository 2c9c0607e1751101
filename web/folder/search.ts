// Finds the files in a folder, by the rules of crates/cli/src/search.rs.
import ignore, { type Ignore } from "ignore";

import type { Entry, FileEntry, FolderEntry } from "./entries";

const HIDDEN_OR_VENDORED = /^(\.|vendor$|node_modules$)/;

export interface Search {
  isWanted(name: string): boolean;
  respectsGitignore: boolean;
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

/** The files under `root`, each with its path after `prefix`, in the order of their names. */
export async function findFiles(root: FolderEntry, prefix: string, search: Search): Promise<FoundFile[]> {
  const found: FoundFile[] = [];
  const visit = async (folder: FolderEntry, prefix: string, outerRules: Rules[]): Promise<void> => {
    const entries = await folder.list();
    entries.sort((one: Entry, other: Entry) => (one.name < other.name ? -1 : 1));
    const rules = search.respectsGitignore ? [...(await rulesAmong(entries, prefix)), ...outerRules] : [];
    for (const entry of entries) {
      if (found.length >= search.limit) return;
      if (HIDDEN_OR_VENDORED.test(entry.name)) continue;
      const path = prefix + entry.name;
      if ("list" in entry) {
        if (!isIgnored(`${path}/`, rules)) await visit(entry, `${path}/`, rules);
      } else if (search.isWanted(entry.name) && !isIgnored(path, rules)) {
        found.push({ path, entry });
      }
    }
  };
  await visit(root, prefix, []);
  return found;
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
