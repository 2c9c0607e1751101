// Reads a folder, and shows it with the program of web/src/folder/. All this is downloaded when one is first opened.
import start, { MountedFolder, isCheckedInFolders, isData } from "trunk:folder.js";

import { type Limits, type OpenedFile, type Selection, read } from "../bridge/files";
import { type BinaryFile, type TextFile, saveZip } from "../bridge/save";
import { type ArchivedFile, BadArchive, unpack } from "./archive";
import { type Entry, type PlacedFile, entriesOf, listPlaced } from "./entries";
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

type SourceFile = TextFile | BinaryFile;
/** The name and the content of each file that is changed or new. */
type Changes = [name: string, text: string][];

/** See web/src/folder/host.rs. */
export interface Host {
  assets: string;
  name: string;
  version: string;
  files: SourceFile[];
  unreadable: OpenedFile[];
  saveZip(changes: Changes, withUnchanged: boolean): Promise<void>;
  /** Closes the view, and hands its files to the playground. */
  openAsTabs(changes: Changes): void;
  scrollTo(id: string): void;
  close(): void;
}

function readAll(found: FoundFile[], limits: Limits): Promise<OpenedFile[]> {
  return Promise.all(found.map(({ path, entry }: FoundFile) => read(path, entry.file(), limits)));
}

/** Files keep their path, because Go files belong to a package by it. Generated Go is often ignored by Git. */
export async function readAsTabs(selection: Selection, limits: Limits): Promise<OpenedFile[] | string> {
  const isWanted = (name: string): boolean => WANTED_AS_TABS.test(name);
  const search = { isWanted, respectsGitignore: false, takesProjects: false, limit: limits.files };
  return findAmong(entriesOf(selection), search).then((found: FoundFile[]) => readAll(found, limits), cannotRead);
}

/** A file that is only there for a chart or an overlay to read need not be text. Data in UTF-16 is copied as it is. */
function needsItsBytes(file: OpenedFile): boolean {
  if ("fault" in file) return file.fault === "NotText" && !isCheckedInFolders(file.name);
  return (file.mark === "utf-16le" || file.mark === "utf-16be") && isData(file.name);
}

async function readTextOrBytes({ path, entry }: FoundFile, limits: Limits): Promise<OpenedFile | BinaryFile> {
  const opened = await read(path, entry.file(), limits);
  if (!needsItsBytes(opened)) return opened;
  return { name: path, bytes: await (await entry.file()).arrayBuffer() };
}

async function entriesOfArchive(archive: File): Promise<Entry[]> {
  const place = ({ path, content }: ArchivedFile): PlacedFile => ({
    folders: path.slice(0, -1),
    file: new File([content], path.at(-1) ?? ""),
  });
  return listPlaced((await unpack(archive, MAX_FILES + 1)).map(place));
}

function cannotRead(): string {
  return "The folder could not be read. The browser may not be allowed into a part of it.";
}

/** Whether there is Go, and nothing else but prose. */
function isOnlyGo(found: FoundFile[]): boolean {
  const code = found.filter(({ path }: FoundFile) => !/\.(md|mdx|markdown)$/i.test(path));
  return code.length > 0 && code.every(({ path }: FoundFile) => /\.go$/i.test(path));
}

function withChanges(files: SourceFile[], changes: Changes, withUnchanged: boolean): SourceFile[] {
  const originals = new Map(files.map((file: SourceFile) => [file.name, file]));
  const chosen = new Map(withUnchanged ? originals : []);
  for (const [name, text] of changes) chosen.set(name, { ...originals.get(name), name, text });
  return [...chosen.values()];
}

/** Covers the playground, from when a folder is being read until it is closed. */
export class FolderView {
  readonly #assets: string;
  readonly #version: string;
  readonly #limits: Limits;
  readonly #onTabs: (files: TextFile[]) => void;
  readonly #root = Object.assign(document.createElement("div"), { id: "folder" });
  readonly #style = Object.assign(document.createElement("style"), { textContent: style });
  readonly #progress = Object.assign(document.createElement("p"), { className: "spinner" });
  readonly #listeners = new AbortController();
  #mounted?: MountedFolder;

  constructor(assets: string, version: string, limits: Limits, onTabs: (files: TextFile[]) => void) {
    this.#assets = assets;
    this.#version = version;
    this.#limits = limits;
    this.#onTabs = onTabs;
  }

  get isShown(): boolean {
    return this.#root.isConnected;
  }

  /** A single file is an archive. Gives what `Opener.open` gives. */
  async open(source: Selection | File): Promise<OpenedFile[] | string | undefined> {
    const loading = Object.assign(document.createElement("main"), { className: "loading" });
    this.#progress.textContent = "Reading the folder…";
    loading.append(this.#progress);
    this.#root.append(loading);
    document.head.append(this.#style);
    document.body.append(this.#root);
    try {
      await start({ module_or_path: `${this.#assets}folder_bg.wasm` });
      return await this.#readAndMount(source).catch((error: unknown) =>
        error instanceof BadArchive && source instanceof File ? `${source.name} ${error.message}` : cannotRead(),
      );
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
    if (mayClose) this.#unmount();
    return mayClose;
  }

  #unmount(): void {
    this.#mounted?.close();
    this.#mounted = undefined;
    this.#remove();
  }

  async #readAndMount(source: Selection | File): Promise<OpenedFile[] | string | undefined> {
    const entries = source instanceof File ? await entriesOfArchive(source) : entriesOf(source);
    const search = { isWanted: isCheckedInFolders, respectsGitignore: true, takesProjects: true, limit: MAX_FILES + 1 };
    const [first] = entries;
    const root = first && entries.length === 1 && "list" in first ? first : undefined;
    const found = await (root ? findFiles(root, "", search) : findAmong(entries, search));
    const name = root?.name ?? "files";

    if (isOnlyGo(found) && !(source instanceof File)) return readAsTabs(source, this.#limits);
    if (found.length === 0) return "The folder has no YAML, JSON, Markdown or Go file, other than ignored ones.";
    const advice = "Open a part of it, or run manifix check on it.";
    if (found.length > MAX_FILES) {
      return `The folder was not opened: it has more than ${MAX_FILES.toLocaleString("en")} files to check. ${advice}`;
    }

    const files: SourceFile[] = [];
    const unreadable: OpenedFile[] = [];
    let length = 0;
    for (let done = 0; done < found.length; done += BATCH_FILES) {
      this.#progress.textContent = `Reading the folder: ${String(done)} of ${String(found.length)} files…`;
      const batch = found.slice(done, done + BATCH_FILES);
      for (const file of await Promise.all(batch.map((file: FoundFile) => readTextOrBytes(file, this.#limits)))) {
        if ("fault" in file) {
          unreadable.push(file);
        } else {
          files.push(file);
          length += "text" in file ? file.text.length : file.bytes.byteLength;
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

  #mount(name: string, files: SourceFile[], unreadable: OpenedFile[]): void {
    const close = (): void => void this.close();
    // A share link that is pasted into the address bar opens in the playground.
    addEventListener("popstate", close, { signal: this.#listeners.signal });
    this.#mounted = new MountedFolder(this.#root, {
      assets: this.#assets,
      name,
      version: this.#version,
      files,
      unreadable,
      saveZip: (changes, withUnchanged): Promise<void> => saveZip(name, withChanges(files, changes, withUnchanged)),
      openAsTabs: (changes): void => {
        // The view cannot be closed while it is handling the click.
        queueMicrotask(() => {
          this.#unmount();
          this.#onTabs(withChanges(files, changes, true).filter((file: SourceFile) => "text" in file));
        });
      },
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
