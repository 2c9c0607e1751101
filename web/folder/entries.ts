// Gives dropped and chosen folders one shape.
import type { Selection } from "../bridge/files";

export interface FileEntry {
  name: string;
  file(): Promise<File>;
}

export interface FolderEntry {
  name: string;
  list(): Promise<Entry[]>;
}

export type Entry = FileEntry | FolderEntry;

function ofFile(file: File): FileEntry {
  return { name: file.name, file: () => Promise.resolve(file) };
}

async function listDropped(folder: FileSystemDirectoryEntry): Promise<Entry[]> {
  const reader = folder.createReader();
  const entries: Entry[] = [];
  // The reader gives the entries in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    if (batch.length === 0) return entries;
    entries.push(...batch.map(ofDropped));
  }
}

function ofDropped(entry: FileSystemEntry): Entry {
  const { name } = entry;
  if (entry.isDirectory) return { name, list: () => listDropped(entry as FileSystemDirectoryEntry) };
  return { name, file: () => new Promise<File>((entry as FileSystemFileEntry).file.bind(entry)) };
}

/** The entries of the folder that all `files` are in, whose path has `depth` names. */
function listChosen(files: File[], depth: number): Entry[] {
  const entries: Entry[] = [];
  const filesByFolder = new Map<string, File[]>();
  for (const file of files) {
    const folder = file.webkitRelativePath.split("/").slice(0, -1)[depth];
    if (folder === undefined) {
      entries.push(ofFile(file));
      continue;
    }
    const inFolder = filesByFolder.get(folder) ?? [];
    inFolder.push(file);
    filesByFolder.set(folder, inFolder);
  }
  for (const [name, inFolder] of filesByFolder) {
    entries.push({ name, list: () => Promise.resolve(listChosen(inFolder, depth + 1)) });
  }
  return entries;
}

export function entriesOf(selection: Selection): Entry[] {
  const files: File[] = [];
  const folders: Entry[] = [];
  for (const item of selection) {
    if (item instanceof File) files.push(item);
    else folders.push(ofDropped(item));
  }
  return [...listChosen(files, 0), ...folders];
}
