// Gives dropped folders, chosen folders and archives one shape.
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

export interface PlacedFile {
  /** The names of the folders that it is in, from the outermost. */
  folders: string[];
  file: File;
}

/** The entries of the folder that all `files` are in, whose path has `depth` names. */
export function listPlaced(files: PlacedFile[], depth = 0): Entry[] {
  const entries: Entry[] = [];
  const filesByFolder = new Map<string, PlacedFile[]>();
  for (const placed of files) {
    const folder = placed.folders[depth];
    if (folder === undefined) {
      entries.push(ofFile(placed.file));
      continue;
    }
    const inFolder = filesByFolder.get(folder) ?? [];
    inFolder.push(placed);
    filesByFolder.set(folder, inFolder);
  }
  for (const [name, inFolder] of filesByFolder) {
    entries.push({ name, list: () => Promise.resolve(listPlaced(inFolder, depth + 1)) });
  }
  return entries;
}

export function entriesOf(selection: Selection): Entry[] {
  const files: PlacedFile[] = [];
  const folders: Entry[] = [];
  for (const item of selection) {
    if (item instanceof File) files.push({ folders: item.webkitRelativePath.split("/").slice(0, -1), file: item });
    else folders.push(ofDropped(item));
  }
  return [...listPlaced(files), ...folders];
}
