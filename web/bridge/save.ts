// Saves texts as downloads.
import type { ByteOrderMark } from "./files";

/** How long the browser gets to start a download before its URL is revoked. */
const URL_LIFETIME_MS = 60_000;

export interface TextFile {
  name: string;
  text: string;
  mark?: ByteOrderMark;
}

export interface BinaryFile {
  name: string;
  bytes: ArrayBuffer;
}

function encode(text: string, mark?: ByteOrderMark | null): Uint8Array<ArrayBuffer> {
  const marked = mark ? `\ufeff${text}` : text;
  if (!mark || mark === "utf-8") return new TextEncoder().encode(marked);
  const isLittleEndian = mark === "utf-16le";
  const bytes = new DataView(new ArrayBuffer(2 * marked.length));
  for (let unit = 0; unit < marked.length; unit++) {
    bytes.setUint16(2 * unit, marked.charCodeAt(unit), isLittleEndian);
  }
  return new Uint8Array(bytes.buffer);
}

export function save(name: string, text: string, mark?: ByteOrderMark | null): void {
  download(name, encode(text, mark));
}

function download(name: string, content: BlobPart): void {
  // With no type, a browser would add `.txt` to the name.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL.bind(URL), URL_LIFETIME_MS, href);
}

/** Saves `FOLDER.zip`, which unpacks into `FOLDER/`. */
export async function saveZip(folder: string, files: (TextFile | BinaryFile)[]): Promise<void> {
  const { zip } = await import("./zip");
  const bytesOf = (file: TextFile | BinaryFile): Uint8Array =>
    "bytes" in file ? new Uint8Array(file.bytes) : encode(file.text, file.mark);
  download(`${folder}.zip`, zip(files.map((file) => [`${folder}/${file.name}`, bytesOf(file)])));
}
