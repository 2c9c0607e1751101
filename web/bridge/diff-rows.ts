// Works out what became of each line between two texts. Fixes often move or indent lines, which a plain diff would show
// as deleted and added.
import { diff } from "@codemirror/merge";

/** One line of a diff. */
export interface Row {
  text: string;
  /** A `moved` line is shown only where it arrives. A `note` stands where it was, or in place of unchanged lines. */
  kind: "same" | "indented" | "moved" | "removed" | "added" | "note";
  /** The line number in the new text, from 1. */
  number?: number;
}

/** How hard a diff tries, so that a large text does not block the page. Past these limits it gets coarser. */
export const DIFF_LIMITS = { scanLimit: 5000, timeout: 200 };
/** How many unchanged lines are shown on each side of a change. */
const CONTEXT_LINES = 4;
/** A move is as hard to follow as this many changed lines. */
const MOVE_COST = 3;

/** The old line that a new line was. */
interface Origin {
  line: number;
  /** Whether it has left its place among the other lines. */
  hasMoved: boolean;
}

/** One for each new line. An added line has none. */
type Origins = (Origin | undefined)[];

/** Two lines with the same key count as one line. */
type LineKey = (line: string) => string;

/** Pairs the lines that stay in order. */
function align(oldLines: string[], newLines: string[], key: LineKey): Origins {
  // CodeMirror's diff compares characters, so each distinct line is encoded as one, below the surrogates.
  const codes = new Map<string, string>();
  const encode = (line: string): string => {
    const code = codes.get(key(line)) ?? String.fromCharCode(0x100 + (codes.size % 0xd700));
    codes.set(key(line), code);
    return code;
  };
  const differences = diff(oldLines.map(encode).join(""), newLines.map(encode).join(""), DIFF_LIMITS);
  const end = { fromA: oldLines.length, toA: oldLines.length, fromB: newLines.length, toB: newLines.length };

  const origins: Origins = newLines.map(() => undefined);
  let oldIndex = 0;
  let newIndex = 0;
  for (const difference of [...differences, end]) {
    for (; newIndex < difference.fromB; oldIndex++, newIndex++) {
      // In a very long text, two different lines may share a code.
      const isSame = key(oldLines[oldIndex] ?? "") === key(newLines[newIndex] ?? "");
      if (isSame) origins[newIndex] = { line: oldIndex, hasMoved: false };
    }
    oldIndex = difference.toA;
    newIndex = difference.toB;
  }
  return origins;
}

/** The old lines that no new line is paired with, by their content without indentation. */
function unpairedByContent(oldLines: string[], origins: Origins): Map<string, Set<number>> {
  const unpaired = new Set(oldLines.keys());
  for (const origin of origins) {
    if (origin) unpaired.delete(origin.line);
  }
  const byContent = new Map<string, Set<number>>();
  for (const line of unpaired) {
    const content = oldLines[line]?.trim() ?? "";
    const lines = byContent.get(content) ?? new Set<number>();
    lines.add(line);
    byContent.set(content, lines);
  }
  return byContent;
}

/** Pairs each new line that `align` left over with an old one of the same content. */
function withMoves(oldLines: string[], newLines: string[], aligned: Origins): Origins {
  const unpaired = unpairedByContent(oldLines, aligned);
  const origins = [...aligned];
  // The old line that the previous new line moved from, if it moved.
  let previous: number | undefined;
  for (const [index, text] of newLines.entries()) {
    const content = text.trim();
    const candidates = aligned[index] ? undefined : unpaired.get(content);
    let line: number | undefined;
    // A block moves as one. A blank line moves only as a part of a block.
    if (previous !== undefined && candidates?.has(previous + 1)) line = previous + 1;
    else if (content !== "") line = candidates?.values().next().value;

    if (line !== undefined) {
      candidates?.delete(line);
      origins[index] = { line, hasMoved: true };
    }
    previous = line;
  }
  return origins;
}

function countedLines(count: number): string {
  return count === 1 ? "1 line" : `${String(count)} lines`;
}

/** The rows for old lines from `start` to `end`, none of which stays. `arrivals` maps old lines to new ones. */
function departedRows(oldLines: string[], start: number, end: number, arrivals: Map<number, number>): Row[] {
  const rows: Row[] = [];
  let line = start;
  while (line < end) {
    const text = oldLines[line] ?? "";
    const arrival = arrivals.get(line);
    let length = 1;
    if (arrival === undefined) {
      rows.push({ text, kind: "removed" });
    } else {
      while (line + length < end && arrivals.get(line + length) === arrival + length) length++;
      const key = text.trim().split(": ")[0]?.replace(/:$/, "") ?? "";
      const note = `${key} (${countedLines(length)}) moves from here to line ${String(arrival + 1)}`;
      rows.push({ text: note, kind: "note" });
    }
    line += length;
  }
  return rows;
}

function toRows(oldLines: string[], newLines: string[], origins: Origins): Row[] {
  const arrivals = new Map<number, number>();
  const staying: number[] = [];
  for (const [index, origin] of origins.entries()) {
    if (origin) arrivals.set(origin.line, index);
    if (origin && !origin.hasMoved) staying.push(origin.line);
  }

  const rows: Row[] = [];
  let nextOldLine = 0;
  const addDepartedRows = (end: number): void => {
    for (const row of departedRows(oldLines, nextOldLine, end, arrivals)) rows.push(row);
    nextOldLine = Math.max(nextOldLine, end);
  };
  let nextStaying = 0;
  for (const [index, text] of newLines.entries()) {
    // What left a place is shown before what arrived there.
    addDepartedRows(staying[nextStaying] ?? oldLines.length);
    const origin = origins[index];
    let kind: Row["kind"];
    if (!origin) {
      kind = "added";
    } else if (origin.hasMoved) {
      kind = "moved";
    } else {
      kind = oldLines[origin.line] === text ? "same" : "indented";
      nextOldLine = origin.line + 1;
      nextStaying++;
    }
    rows.push({ text, kind, number: index + 1 });
  }
  addDepartedRows(oldLines.length);
  return rows;
}

/** How hard the rows are to read. */
function cost(rows: Row[]): number {
  let total = 0;
  for (const { kind } of rows) {
    if (kind === "note") total += MOVE_COST;
    else if (kind !== "same") total += 1;
  }
  return total;
}

/** Puts a note in place of the middle of each long run of unchanged lines. */
function foldUnchanged(rows: Row[]): Row[] {
  const kept: Row[] = [];
  let start = 0;
  // Each turn takes a run of unchanged rows, and the changed row at `end`.
  while (start < rows.length) {
    let end = start;
    while (rows[end]?.kind === "same") end++;
    const foldStart = start > 0 ? start + CONTEXT_LINES : 0;
    const foldEnd = end < rows.length ? end - CONTEXT_LINES : end;
    if (foldEnd - foldStart > CONTEXT_LINES) {
      const note: Row = { text: `${countedLines(foldEnd - foldStart)} unchanged`, kind: "note" };
      kept.push(...rows.slice(start, foldStart), note, ...rows.slice(foldEnd, end + 1));
    } else {
      kept.push(...rows.slice(start, end + 1));
    }
    start = end + 1;
  }
  return kept;
}

export function changes(original: string, text: string): Row[] {
  const oldLines = original.split("\n");
  const newLines = text.split("\n");
  const rowsBy = (key: LineKey): Row[] => {
    const aligned = align(oldLines, newLines, key);
    return toRows(oldLines, newLines, withMoves(oldLines, newLines, aligned));
  };
  // Ignoring indentation is usually better. But when a block is indented and moved past other lines, the diff is
  // simpler if the lines that keep their indentation are the ones that stay.
  const byContent = rowsBy((line: string) => line.trim());
  const byWholeLine = rowsBy((line: string) => line);
  return foldUnchanged(cost(byWholeLine) < cost(byContent) ? byWholeLine : byContent);
}
