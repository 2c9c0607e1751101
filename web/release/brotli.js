// Writes FILE.br beside each file of a release, for hosts that serve precompressed files.
import { readFile, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";

/** The catalogue's files are compressed already. */
const COMPRESSIBLE = /\.(js|json|wasm)$/;
/** The best quality takes some twenty times as long as this one, so only the first download gets it. */
const QUICK_QUALITY = 9;

export async function writeBrotliFiles(folder, firstDownload) {
  const compress = async (name) => {
    const quality = firstDownload.includes(name) ? constants.BROTLI_MAX_QUALITY : QUICK_QUALITY;
    const content = await readFile(join(folder, name));
    const compressed = await promisify(brotliCompress)(content, {
      params: { [constants.BROTLI_PARAM_QUALITY]: quality },
    });
    await writeFile(join(folder, `${name}.br`), compressed);
  };
  const names = await readdir(folder, { recursive: true });
  await Promise.all(names.filter((name) => COMPRESSIBLE.test(name)).map(compress));
}
