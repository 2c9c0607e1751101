// wasm-bindgen ends the name of each import with a hash, which does not compress, in both the wasm and its script.
import { readFileSync, writeFileSync } from "node:fs";

const HASHED_NAME = /(__wbg_\w+?_)([0-9a-f]{16})/g;

/** Replaces each hash with a count of the same length, so that nothing in the wasm moves. */
export function numberImports(wasmFile, scriptFile) {
  const hashesByStem = new Map();
  const renumber = (_, stem, hash) => {
    const hashes = hashesByStem.get(stem) ?? [];
    if (!hashes.includes(hash)) hashes.push(hash);
    hashesByStem.set(stem, hashes);
    return stem + String(hashes.indexOf(hash)).padStart(hash.length, "0");
  };
  for (const file of [wasmFile, scriptFile]) {
    // Latin-1 keeps every byte as it is.
    writeFileSync(file, readFileSync(file, "latin1").replace(HASHED_NAME, renumber), "latin1");
  }
}
