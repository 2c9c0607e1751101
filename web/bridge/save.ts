// Saves texts as downloads.
import type { ByteOrderMark } from "./files";

/** How long the browser gets to start a download before its URL is revoked. */
const URL_LIFETIME_MS = 60_000;

function encode(text: string, mark: ByteOrderMark): string | DataView<ArrayBuffer> {
  const marked = `\ufeff${text}`;
  if (mark === "utf-8") return marked;
  const isLittleEndian = mark === "utf-16le";
  const bytes = new DataView(new ArrayBuffer(2 * marked.length));
  for (let unit = 0; unit < marked.length; unit++) {
    bytes.setUint16(2 * unit, marked.charCodeAt(unit), isLittleEndian);
  }
  return bytes;
}

export function save(name: string, text: string, mark?: ByteOrderMark | null): void {
  download(name, mark ? encode(text, mark) : text);
}

function download(name: string, content: BlobPart): void {
  // With no type, a browser would add `.txt` to the name.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL.bind(URL), URL_LIFETIME_MS, href);
}

/** Saves `FOLDER.zip`, which unpacks into `FOLDER/`. */
export async function saveZip(folder: string, files: { name: string; text: string }[]): Promise<void> {
  const { zip } = await import("./zip");
  download(`${folder}.zip`, zip(files.map(({ name, text }) => [`${folder}/${name}`, text])));
}
