// Writes a zip file. It is downloaded when one is first saved.
import { strToU8, zipSync } from "fflate";

export function zip(files: [path: string, text: string][]): Uint8Array<ArrayBuffer> {
  return zipSync(Object.fromEntries(files.map(([path, text]) => [path, strToU8(text)])));
}
