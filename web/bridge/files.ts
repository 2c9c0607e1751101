// Reads the files that the user chooses or drops.

/** See `OpenedFile` in web/src/site/files.rs. */
type OpenedFile = { name: string } & (
  { text: string; mark?: ByteOrderMark } | { fault: "TooLarge" | "NotText" | "Unreadable" }
);

/** The encoding whose byte order mark a file starts with. */
export type ByteOrderMark = "utf-8" | "utf-16le" | "utf-16be";

/** By their first two bytes. */
const BYTE_ORDER_MARKS: Record<string, ByteOrderMark | undefined> = {
  "239,187": "utf-8",
  "255,254": "utf-16le",
  "254,255": "utf-16be",
};

/** See `LIMITS` in web/src/site/files.rs. */
interface Limits {
  bytes: number;
  files: number;
}

const WANTED_IN_FOLDERS = /(?<!_test)\.(ya?ml|json|go)$/i;
const SKIPPED_IN_FOLDERS = /^(\.|vendor$|node_modules$|zz_generated)/;

/** Unlike `File.text`, a `FileReader` follows a byte order mark. */
function decode(file: File): Promise<string> {
  return new Promise((resolve: (text: string) => void, reject: () => void) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = (): void => {
      resolve(reader.result as string);
    };
    reader.readAsText(file);
  });
}

async function read(name: string, file: File | Promise<File>, limits: Limits): Promise<OpenedFile> {
  try {
    if ((await file).size > limits.bytes) return { name, fault: "TooLarge" };
    const text = await decode(await file);
    const firstBytes = new Uint8Array(await (await file).slice(0, 2).arrayBuffer());
    const mark = BYTE_ORDER_MARKS[firstBytes.join()];
    // Undecodable bytes and UTF-16 without its mark leave these behind.
    return /[\0\ufffd]/.test(text) ? { name, fault: "NotText" } : { name, text, mark };
  } catch {
    return { name, fault: "Unreadable" };
  }
}

export function chooseFiles(limits: Limits, onOpen: (files: OpenedFile[]) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])].slice(0, limits.files);
    void Promise.all(files.map((file: File) => read(file.name, file, limits))).then(onOpen);
  });
  input.click();
}

/** Files keep their path inside the dropped folder, because Go files belong to a package by it. */
async function* walk(folder: FileSystemDirectoryEntry, limits: Limits): AsyncGenerator<OpenedFile> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // The reader gives the entries in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader)).catch(() => []);
    if (batch.length === 0) break;
    entries.push(...batch);
  }
  entries.sort((one, other) => one.name.localeCompare(other.name));
  for (const entry of entries) {
    if (SKIPPED_IN_FOLDERS.test(entry.name)) continue;
    if (entry.isDirectory) yield* walk(entry as FileSystemDirectoryEntry, limits);
    else if (WANTED_IN_FOLDERS.test(entry.name)) {
      const file = new Promise<File>((entry as FileSystemFileEntry).file.bind(entry));
      yield await read(entry.fullPath.slice(1), file, limits);
    }
  }
}

async function readDropped(transfer: DataTransfer, limits: Limits): Promise<OpenedFile[]> {
  // These are taken before any await, because the browser empties the transfer when the event ends.
  const dropped = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const opened: OpenedFile[] = [];
  for (const { entry, file } of dropped) {
    let files: AsyncIterable<OpenedFile> | OpenedFile[] = [];
    if (entry?.isDirectory) files = walk(entry as FileSystemDirectoryEntry, limits);
    else if (file) files = [await read(file.name, file, limits)];

    for await (const found of files) {
      opened.push(found);
      if (opened.length >= limits.files) return opened;
    }
  }
  return opened;
}

/** Takes files that are dropped anywhere on the page, before CodeMirror can put them into the text. */
export function onFilesDropped(limits: Limits, onOpen: (files: OpenedFile[]) => void): void {
  const handle = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") void readDropped(event.dataTransfer, limits).then(onOpen);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, { capture: true });
}
