// Reads a folder, and shows it with the program of web/src/folder/. All this is downloaded when one is first opened.
import start, { MountedFolder, isCheckedInFolders } from "trunk:folder.js";

import { type Limits, type OpenedFile, type Selection, read } from "../bridge/files";
import { type TextFile, saveZip } from "../bridge/save";
import { entriesOf } from "./entries";
import style from "./folder.css";
import { type FoundFile, findAmong, findFiles } from "./search";

/** How many files a folder may have, so that it is checked in reasonable time. One with more is refused. */
const MAX_FILES = 5000;
/** How large its texts may be together, since the page and the worker each hold them. A larger one is refused. */
const MAX_TOTAL_MIB = 256;
/** How many files are read at once. */
const BATCH_FILES = 50;

/** What "Build a CRD" has a use for. */
const WANTED_AS_TABS = /^(?!zz_generated).*(?<!_test)\.(ya?ml|json|go)$/i;

/** See web/src/folder/host.rs. */
export interface Host {
  assets: string;
  name: string;
  version: string;
  files: TextFile[];
  unreadable: OpenedFile[];
  /** Takes the index and the content of each file that has changed. */
  saveZip(changes: [number, string][], withUnchanged: boolean): Promise<void>;
  scrollTo(id: string): void;
  close(): void;
}

function readAll(found: FoundFile[], limits: Limits): Promise<OpenedFile[]> {
  return Promise.all(found.map(({ path, entry }: FoundFile) => read(path, entry.file(), limits)));
}

/** Files keep their path, because Go files belong to a package by it. Generated Go is often ignored by Git. */
export async function readAsTabs(selection: Selection, limits: Limits): Promise<OpenedFile[] | string> {
  const isWanted = (name: string): boolean => WANTED_AS_TABS.test(name);
  const search = { isWanted, respectsGitignore: false, limit: limits.files };
  return findAmong(entriesOf(selection), search).then((found: FoundFile[]) => readAll(found, limits), cannotRead);
}

function cannotRead(): string {
  return "The folder could not be read. The browser may not be allowed into a part of it.";
}

/** Whether there is Go, and nothing else but prose. */
function isOnlyGo(found: FoundFile[]): boolean {
  const code = found.filter(({ path }: FoundFile) => !/\.(md|mdx|markdown)$/i.test(path));
  return code.length > 0 && code.every(({ path }: FoundFile) => /\.go$/i.test(path));
}

function zipFiles(files: TextFile[], changes: [number, string][], withUnchanged: boolean): TextFile[] {
  const contents = new Map(changes);
  const chosen: TextFile[] = [];
  for (const [index, file] of files.entries()) {
    const text = contents.get(index);
    if (text !== undefined) chosen.push({ ...file, text });
    else if (withUnchanged) chosen.push(file);
  }
  return chosen;
}

/** Covers the playground, from when a folder is being read until it is closed. */
export class FolderView {
  readonly #assets: string;
  readonly #version: string;
  readonly #limits: Limits;
  readonly #root = Object.assign(document.createElement("div"), { id: "folder" });
  readonly #style = Object.assign(document.createElement("style"), { textContent: style });
  readonly #progress = Object.assign(document.createElement("p"), { className: "spinner" });
  readonly #listeners = new AbortController();
  #mounted?: MountedFolder;

  constructor(assets: string, version: string, limits: Limits) {
    this.#assets = assets;
    this.#version = version;
    this.#limits = limits;
  }

  get isShown(): boolean {
    return this.#root.isConnected;
  }

  /** Gives what `Opener.open` gives. */
  async open(selection: Selection): Promise<OpenedFile[] | string | undefined> {
    const loading = Object.assign(document.createElement("main"), { className: "loading" });
    this.#progress.textContent = "Reading the folder…";
    loading.append(this.#progress);
    this.#root.append(loading);
    document.head.append(this.#style);
    document.body.append(this.#root);
    try {
      await start({ module_or_path: `${this.#assets}folder_bg.wasm` });
      return await this.#readAndMount(selection).catch(cannotRead);
    } finally {
      if (!this.#mounted) this.#remove();
    }
  }

  /** Gives whether it is closed. The user may keep it open, and it stays while it is being read. */
  async close(): Promise<boolean> {
    const mounted = this.#mounted;
    if (!mounted) return !this.isShown;
    const mayClose = await new Promise<boolean>((reply) => {
      mounted.askToClose(reply);
    });
    if (mayClose && this.#mounted) {
      this.#mounted = undefined;
      mounted.close();
      this.#remove();
    }
    return mayClose;
  }

  async #readAndMount(selection: Selection): Promise<OpenedFile[] | string | undefined> {
    const entries = entriesOf(selection);
    const search = { isWanted: isCheckedInFolders, respectsGitignore: true, limit: MAX_FILES + 1 };
    const [first] = entries;
    const root = first && entries.length === 1 && "list" in first ? first : undefined;
    const found = await (root ? findFiles(root, "", search) : findAmong(entries, search));
    const name = root?.name ?? "files";

    if (isOnlyGo(found)) return readAsTabs(selection, this.#limits);
    if (found.length === 0) return "The folder has no YAML, JSON, Markdown or Go file, other than ignored ones.";
    const advice = "Open a part of it, or run manifix check on it.";
    if (found.length > MAX_FILES) {
      return `The folder was not opened: it has more than ${MAX_FILES.toLocaleString("en")} files to check. ${advice}`;
    }

    const files: TextFile[] = [];
    const unreadable: OpenedFile[] = [];
    let length = 0;
    for (let done = 0; done < found.length; done += BATCH_FILES) {
      this.#progress.textContent = `Reading the folder: ${String(done)} of ${String(found.length)} files…`;
      for (const file of await readAll(found.slice(done, done + BATCH_FILES), this.#limits)) {
        if ("text" in file) {
          files.push(file);
          length += file.text.length;
        } else {
          unreadable.push(file);
        }
      }
      if (length > MAX_TOTAL_MIB << 20) {
        return `The folder was not opened: it has more than ${String(MAX_TOTAL_MIB)} MiB to check. ${advice}`;
      }
    }
    // The playground says what is wrong with each.
    if (files.length === 0) return unreadable;
    this.#mount(name, files, unreadable);
    return undefined;
  }

  #mount(name: string, files: TextFile[], unreadable: OpenedFile[]): void {
    const close = (): void => void this.close();
    // A share link that is pasted into the address bar opens in the playground.
    addEventListener("popstate", close, { signal: this.#listeners.signal });
    this.#mounted = new MountedFolder(this.#root, {
      assets: this.#assets,
      name,
      version: this.#version,
      files,
      unreadable,
      saveZip: (changes, withUnchanged): Promise<void> => saveZip(name, zipFiles(files, changes, withUnchanged)),
      scrollTo: (id): void => document.getElementById(id)?.scrollIntoView({ block: "nearest" }),
      close,
    });
  }

  #remove(): void {
    this.#listeners.abort();
    this.#root.remove();
    this.#style.remove();
  }
}
