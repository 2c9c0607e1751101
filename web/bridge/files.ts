/** See `Opened` in web/src/site/files.rs. */
type Opened = { name: string } & ({ text: string; mark?: Mark } | { fault: "TooLarge" | "NotText" | "Unreadable" });

/** The encoding whose byte order mark a file starts with. */
type Mark = "utf-8" | "utf-16le" | "utf-16be";

const MARKS: Record<string, Mark | undefined> = { "239,187": "utf-8", "255,254": "utf-16le", "254,255": "utf-16be" };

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

async function read(name: string, file: File | Promise<File>, limits: Limits): Promise<Opened> {
  try {
    if ((await file).size > limits.bytes) return { name, fault: "TooLarge" };
    const text = await decode(await file);
    const mark = MARKS[new Uint8Array(await (await file).slice(0, 2).arrayBuffer()).join()];
    // Undecodable bytes and UTF-16 without its mark leave these behind.
    return /[\0\ufffd]/.test(text) ? { name, fault: "NotText" } : { name, text, mark };
  } catch {
    return { name, fault: "Unreadable" };
  }
}

export function chooseFiles(limits: Limits, onOpen: (files: Opened[]) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])].slice(0, limits.files);
    void Promise.all(files.map((file: File) => read(file.name, file, limits))).then(onOpen);
  });
  input.click();
}

/** Files keep their path inside the dropped folder, because Go files belong to a package by it. */
async function* walk(folder: FileSystemDirectoryEntry, limits: Limits): AsyncGenerator<Opened> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (let before = -1; before < entries.length;) {
    before = entries.length;
    entries.push(...(await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader)).catch(() => [])));
  }
  for (const entry of entries.sort((one, other) => one.name.localeCompare(other.name))) {
    if (SKIPPED_IN_FOLDERS.test(entry.name)) continue;
    if (entry.isDirectory) yield* walk(entry as FileSystemDirectoryEntry, limits);
    else if (WANTED_IN_FOLDERS.test(entry.name)) {
      const file = new Promise<File>((entry as FileSystemFileEntry).file.bind(entry));
      yield await read(entry.fullPath.slice(1), file, limits);
    }
  }
}

async function readDropped(transfer: DataTransfer, limits: Limits): Promise<Opened[]> {
  // All at once, because the browser empties the transfer when the event ends.
  const dropped = [...transfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const opened: Opened[] = [];
  for (const [entry, file] of dropped) {
    const alone = file && !entry?.isDirectory ? [await read(file.name, file, limits)] : [];
    for await (const found of entry?.isDirectory ? walk(entry as FileSystemDirectoryEntry, limits) : alone) {
      if (opened.push(found) >= limits.files) return opened;
    }
  }
  return opened;
}

/** Takes files that are dropped anywhere on the page, before CodeMirror can put them into the text. */
export function onFilesDropped(limits: Limits, onOpen: (files: Opened[]) => void): void {
  const handle = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") void readDropped(event.dataTransfer, limits).then(onOpen);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, { capture: true });
}

function encode(text: string, mark: Mark): string | DataView<ArrayBuffer> {
  const marked = `\ufeff${text}`;
  if (mark === "utf-8") return marked;
  const bytes = new DataView(new ArrayBuffer(2 * marked.length));
  for (let unit = 0; unit < marked.length; unit++)
    bytes.setUint16(2 * unit, marked.charCodeAt(unit), mark === "utf-16le");
  return bytes;
}

export function save(name: string, text: string, mark?: Mark | null): void {
  download(name, mark ? encode(text, mark) : text);
}

function download(name: string, content: BlobPart): void {
  // With no type, a browser would add `.txt` to the name.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL.bind(URL), 60_000, href);
}

/** Saves `FOLDER.zip`, which unpacks into `FOLDER/`. */
export async function saveZip(folder: string, files: { name: string; text: string }[]): Promise<void> {
  const { zip } = await import("./zip");
  download(`${folder}.zip`, zip(files.map(({ name, text }) => [`${folder}/${name}`, text])));
}
