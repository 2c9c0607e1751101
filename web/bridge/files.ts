// Takes the files and folders that the user chooses or drops, and reads a file.

/** See `OpenedFile` in web/src/site/files.rs. */
export type OpenedFile = { name: string } & (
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
export interface Limits {
  bytes: number;
  files: number;
}

/** A dropped folder is an entry. A chosen one is all its files, each with a `webkitRelativePath`. */
export type Selection = (File | FileSystemDirectoryEntry)[];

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

export async function read(name: string, file: File | Promise<File>, limits: Limits): Promise<OpenedFile> {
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

export function chooseFiles(asFolder: boolean, onSelect: (selection: Selection) => void): void {
  const properties = { type: "file", multiple: true, webkitdirectory: asFolder };
  const input = Object.assign(document.createElement("input"), properties);
  input.addEventListener("change", () => {
    onSelect([...(input.files ?? [])]);
  });
  input.click();
}

function droppedItems(transfer: DataTransfer): Selection {
  const selection: Selection = [];
  for (const item of transfer.items) {
    const entry = item.webkitGetAsEntry();
    const dropped = entry?.isDirectory ? (entry as FileSystemDirectoryEntry) : item.getAsFile();
    if (dropped) selection.push(dropped);
  }
  return selection;
}

/** Takes files that are dropped anywhere on the page, before CodeMirror can put them into the text. */
export function onFilesDropped(onSelect: (selection: Selection) => void): void {
  const handle = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") onSelect(droppedItems(event.dataTransfer));
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, { capture: true });
}
