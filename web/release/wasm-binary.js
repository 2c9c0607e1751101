// As much of WebAssembly's binary format as it takes to find the functions and to name them.
import { Buffer } from "node:buffer";

const HEADER_BYTES = 8;
const CUSTOM_SECTION = 0;
const CODE_SECTION = 10;
const FUNCTION_NAMES = 1;

/** Reads the unsigned LEB128 number at `start`. */
function readNumber(bytes, start) {
  let value = 0;
  for (let position = start; ; position += 1) {
    value += (bytes[position] & 0x7f) * 128 ** (position - start);
    if (!(bytes[position] & 0x80)) return { value, end: position + 1 };
  }
}

function encodeNumber(value) {
  return value < 0x80 ? Buffer.of(value) : Buffer.of((value & 0x7f) | 0x80, ...encodeNumber(value >>> 7));
}

/** Reads the bytes whose length stands at `start`. */
function readSized(bytes, start) {
  const length = readNumber(bytes, start);
  const end = length.end + length.value;
  return { content: bytes.subarray(length.end, end), end };
}

function encodeSized(...parts) {
  const content = Buffer.concat(parts);
  return Buffer.concat([encodeNumber(content.length), content]);
}

function section(wasm, id) {
  let position = HEADER_BYTES;
  while (position < wasm.length) {
    const { content, end } = readSized(wasm, position + 1);
    if (wasm[position] === id) return content;
    position = end;
  }
  throw new Error(`The wasm has no section ${id}.`);
}

/** The code of each function that `wasm` defines. */
export function functionBodies(wasm) {
  const code = section(wasm, CODE_SECTION);
  const bodies = [];
  let position = readNumber(code, 0).end;
  while (position < code.length) {
    const { content, end } = readSized(code, position);
    bodies.push(content);
    position = end;
  }
  return bodies;
}

/** Gives `names` to the functions that `wasm` defines. It must have none yet. */
export function withFunctionNames(wasm, names) {
  const imports = globalThis.WebAssembly.Module.imports(new globalThis.WebAssembly.Module(wasm));
  // Imported functions are numbered first.
  const firstIndex = imports.filter(({ kind }) => kind === "function").length;
  const entries = names.flatMap((name, index) => [encodeNumber(firstIndex + index), encodeSized(Buffer.from(name))]);
  const table = encodeSized(encodeNumber(names.length), ...entries);
  const content = encodeSized(encodeSized(Buffer.from("name")), Buffer.of(FUNCTION_NAMES), table);
  return Buffer.concat([wasm, Buffer.of(CUSTOM_SECTION), content]);
}
