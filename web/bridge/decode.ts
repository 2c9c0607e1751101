/** What Windows and old editors save in, by the user's language. */
const LEGACY_ENCODINGS: [language: RegExp, encoding: string][] = [
  [/^zh-(TW|HK|Hant)/i, "big5"],
  [/^zh/, "gb18030"],
  [/^ja/, "shift_jis"],
  [/^ko/, "euc-kr"],
  [/^(ru|uk|be|bg)\b/, "windows-1251"],
  [/^(pl|cs|sk|hu|ro|hr|sl)\b/, "windows-1250"],
];

export interface Decoded {
  /** Without a byte order mark. */
  text: string;
  /** The encoding, if nothing in the file proved it. */
  guessed?: string;
}

/** Reads a text file in any encoding that people save one in. Gives nothing if it is not text. */
export function decode(bytes: Uint8Array): Decoded | undefined {
  const encoding = unicodeEncoding(bytes);
  const text = encoding.startsWith("utf-32") ? fromUtf32(bytes, encoding === "utf-32le") : strictly(encoding, bytes);
  const decoded = text === undefined ? encoding === "utf-8" && guess(bytes) : { text };
  return decoded && !decoded.text.includes("\0") ? decoded : undefined;
}

/** By the byte order mark or, as the YAML specification has it, by the zeros around the first character. */
function unicodeEncoding([a, b, c, d]: Uint8Array): string {
  if (a === 0 && b === 0) return "utf-32be";
  if (c === 0 && d === 0) return "utf-32le";
  if (a === 0 || (a === 0xfe && b === 0xff)) return "utf-16be";
  if (b === 0 || (a === 0xff && b === 0xfe)) return "utf-16le";
  return "utf-8";
}

function strictly(encoding: string, bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** TextDecoder does not know it. */
function fromUtf32(bytes: Uint8Array, littleEndian: boolean): string | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  let text = "";
  try {
    for (let at = 0; at < bytes.length; at += 4) text += String.fromCodePoint(view.getUint32(at, littleEndian));
  } catch {
    return undefined;
  }
  return text.replace(/^\ufeff/, "");
}

function guess(bytes: Uint8Array): Decoded | undefined {
  const local = LEGACY_ENCODINGS.filter(([language]) => language.test(navigator.language)).map(([, name]) => name);
  for (const guessed of [...local, "windows-1252"]) {
    const text = strictly(guessed, bytes);
    if (text !== undefined) return { text, guessed };
  }
  return undefined;
}
