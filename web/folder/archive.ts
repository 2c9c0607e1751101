// Unpacks a chart's archive, as `helm package` and `helm pull` write it.

/** How large an archive may be when it is unpacked, as in Helm. A larger one is refused as soon as that shows. */
const MAX_UNPACKED_MIB = 100;
const BLOCK_BYTES = 512;

export interface ArchivedFile {
  /** The names of its folders, and its own. */
  path: string[];
  content: Uint8Array<ArrayBuffer>;
}

/** Its message is a sentence for the user, without its subject. */
export class BadArchive extends Error {}

const DAMAGED = "is damaged, or is not a tar archive in gzip.";

async function gunzip(file: File): Promise<Uint8Array<ArrayBuffer>> {
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let length = 0;
  for (;;) {
    const { done, value } = await reader.read().catch(() => Promise.reject(new BadArchive(DAMAGED)));
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
    length += value.length;
    if (length > MAX_UNPACKED_MIB << 20) {
      await reader.cancel();
      throw new BadArchive(`unpacks to more than the limit of ${String(MAX_UNPACKED_MIB)} MiB.`);
    }
  }
}

/** Up to the first zero byte. */
function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).split("\0")[0] ?? "";
}

function pathIn(header: Uint8Array): string {
  const name = textOf(header.subarray(0, 100));
  const hasPrefix = textOf(header.subarray(257, 263)) === "ustar";
  return hasPrefix ? `${textOf(header.subarray(345, 500))}/${name}` : name;
}

/** The plain files of the archive, up to `limit`. Links are left out. */
export async function unpack(file: File, limit: number): Promise<ArchivedFile[]> {
  const tar = await gunzip(file);
  const files: ArchivedFile[] = [];
  // A path that is too long for a header comes in an entry of its own, before its file.
  let longPath: string | undefined;
  let offset = 0;
  while (offset < tar.length && tar[offset] !== 0 && files.length < limit) {
    const header = tar.subarray(offset, offset + BLOCK_BYTES);
    const size = parseInt(textOf(header.subarray(124, 136)), 8);
    const start = offset + BLOCK_BYTES;
    if (!(size >= 0 && start + size <= tar.length)) throw new BadArchive(DAMAGED);
    const content = tar.subarray(start, start + size);
    offset = start + Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;

    const type = textOf(header.subarray(156, 157));
    if (type === "L" || type === "x") {
      longPath = type === "L" ? textOf(content) : /^\d+ path=(.*)$/m.exec(textOf(content))?.[1];
      continue;
    }
    const path = (longPath ?? pathIn(header)).split(/[/\\]/).filter((name: string) => name !== "" && name !== ".");
    longPath = undefined;
    if (path.includes("..")) throw new BadArchive("has a path that leads out of it.");
    if ((type === "0" || type === "") && path.length > 0) files.push({ path, content });
  }
  return files;
}
