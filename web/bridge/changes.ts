// What became of each line between two texts. Fixes often move or indent lines, which a plain diff shows as deleted.
import { diff } from "@codemirror/merge";

export interface Row {
  text: string;
  /** A `moved` line is shown only where it arrives, and a `remark` stands where it was. */
  fate: "same" | "indented" | "moved" | "removed" | "added" | "remark";
  /** In the new text, from 1. */
  number?: number;
}

/** Past these limits a diff gets coarser. */
export const DIFF_LIMITS = { scanLimit: 5000, timeout: 200 };
/** How many unchanged lines are shown on each side of a change. */
const CONTEXT = 4;
/** A move is harder to follow than this many changed lines. */
const MOVE_COST = 3;

/** For each new line, the old line that it was, and whether that has left its place among the others. */
type Origins = ({ line: number; hasMoved: boolean } | undefined)[];

/** Pairs the lines that stay in order and have the same `key`. */
function align(old: string[], fresh: string[], key: (line: string) => string): Origins {
  // The diff is of characters, so each distinct line becomes one.
  const codes = new Map<string, string>();
  const encode = (line: string): string => {
    const code = codes.get(key(line)) ?? String.fromCharCode(0x100 + (codes.size % 0xd700));
    codes.set(key(line), code);
    return code;
  };
  const end = { fromA: old.length, toA: old.length, fromB: fresh.length, toB: fresh.length };
  const origins: Origins = fresh.map(() => undefined);
  let [from, to] = [0, 0];
  for (const change of [...diff(old.map(encode).join(""), fresh.map(encode).join(""), DIFF_LIMITS), end]) {
    for (; to < change.fromB; from++, to++) {
      if (key(old[from] ?? "") === key(fresh[to] ?? "")) origins[to] = { line: from, hasMoved: false };
    }
    [from, to] = [change.toA, change.toB];
  }
  return origins;
}

/** Pairs each line that is left with an old one of the same content. */
function withMoves(old: string[], fresh: string[], origins: Origins): Origins {
  const free = new Set(old.keys());
  for (const origin of origins) free.delete(origin?.line ?? -1);
  const byContent = new Map<string, Set<number>>();
  for (const line of free) {
    const content = old[line]?.trim() ?? "";
    byContent.set(content, (byContent.get(content) ?? new Set<number>()).add(line));
  }
  let previous = -2;
  return origins.map((origin: Origins[number], index: number) => {
    const content = fresh[index]?.trim() ?? "";
    const candidates = origin ? undefined : byContent.get(content);
    // A block moves as one. A blank line moves only as a part of a block.
    const first = content === "" ? undefined : candidates?.values().next().value;
    const line = candidates?.has(previous + 1) ? previous + 1 : first;
    previous = line ?? -2;
    if (line === undefined) return origin;
    candidates?.delete(line);
    return { line, hasMoved: true };
  });
}

function lines(count: number): string {
  return count === 1 ? "1 line" : `${String(count)} lines`;
}

function toRows(old: string[], fresh: string[], origins: Origins): Row[] {
  const arrivals = new Map<number, number>();
  origins.forEach((origin: Origins[number], index: number) => origin && arrivals.set(origin.line, index));
  const rows: Row[] = [];
  let shown = 0;
  const showOld = (until: number): void => {
    while (shown < until) {
      const [first, arrival] = [shown++, arrivals.get(shown - 1)];
      if (arrival === undefined) {
        rows.push({ text: old[first] ?? "", fate: "removed" });
        continue;
      }
      while (shown < until && arrivals.get(shown) === arrival + shown - first) shown++;
      const name = old[first]?.trim().split(": ")[0]?.replace(/:$/, "") ?? "";
      const text = `${name} (${lines(shown - first)}) moves from here to line ${String(arrival + 1)}`;
      rows.push({ text, fate: "remark" });
    }
  };
  const staying = origins.flatMap((origin: Origins[number]) => (origin?.hasMoved === false ? [origin.line] : []));
  let passed = 0;
  fresh.forEach((text: string, index: number) => {
    showOld(staying[passed] ?? old.length);
    const origin = origins[index];
    let fate: Row["fate"] = origin ? "moved" : "added";
    if (origin?.hasMoved === false) {
      fate = old[origin.line] === text ? "same" : "indented";
      [shown, passed] = [origin.line + 1, passed + 1];
    }
    rows.push({ text, fate, number: index + 1 });
  });
  showOld(old.length);
  return rows;
}

function cost(rows: Row[]): number {
  return rows.reduce(
    (sum: number, { fate }: Row) => sum + (fate === "remark" ? MOVE_COST : Number(fate !== "same")),
    0,
  );
}

/** Puts a remark in place of each long run of unchanged lines. */
function folded(rows: Row[]): Row[] {
  const kept: Row[] = [];
  for (let start = 0, end = 0; start < rows.length; start = ++end) {
    while (rows[end]?.fate === "same") end++;
    const [from, to] = [start > 0 ? start + CONTEXT : 0, end < rows.length ? end - CONTEXT : end];
    if (to - from > CONTEXT) {
      const remark: Row = { text: `${lines(to - from)} unchanged`, fate: "remark" };
      kept.push(...rows.slice(start, from), remark, ...rows.slice(to, end + 1));
    } else {
      kept.push(...rows.slice(start, end + 1));
    }
  }
  return kept;
}

export function changes(original: string, text: string): Row[] {
  const [old, fresh] = [original.split("\n"), text.split("\n")];
  const rowsBy = (key: (line: string) => string): Row[] =>
    toRows(old, fresh, withMoves(old, fresh, align(old, fresh, key)));
  // When a block is indented and moved past others, those that keep their indentation are the ones that stay.
  const [byContent, byLine] = [rowsBy((line: string) => line.trim()), rowsBy((line: string) => line)];
  return folded(cost(byLine) < cost(byContent) ? byLine : byContent);
}
