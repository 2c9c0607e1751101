// Writes a zip file. It is downloaded when one is first saved.
import { zipSync } from "fflate";

export function zip(files: [path: string, content: Uint8Array][]): Uint8Array<ArrayBuffer> {
  return zipSync(Object.fromEntries(files));
}
