// Shows the rows of diff-rows.ts in a viewer.
import { diff } from "@codemirror/merge";
import { type Extension, type Range, Text } from "@codemirror/state";
import { Decoration, EditorView, lineNumbers } from "@codemirror/view";

import { DIFF_LIMITS, type Row } from "./diff-rows";

/** The class of a row, and the sign in the gutter that says the same without colour. */
const STYLES: Record<Row["kind"], { className: string; sign: string }> = {
  same: { className: "", sign: "\u00a0" },
  indented: { className: "cm-changedLine cm-movedLine", sign: "⇥" },
  moved: { className: "cm-changedLine cm-movedLine", sign: "↳" },
  removed: { className: "cm-deletedLine", sign: "−" },
  added: { className: "cm-changedLine", sign: "+" },
  note: { className: "cm-remarkLine", sign: "\u00a0" },
};
const strikeThrough = Decoration.mark({ tagName: "del" });
const changedText = Decoration.mark({ class: "cm-changedText" });

/** Colours each changed row, and strikes the removed ones through. */
function lineDecorations(rows: Row[], doc: Text): Range<Decoration>[] {
  const decorations: Range<Decoration>[] = [];
  for (const [index, { kind }] of rows.entries()) {
    if (kind === "same") continue;
    const { from, to } = doc.line(index + 1);
    decorations.push(Decoration.line({ class: STYLES[kind].className }).range(from));
    if (kind === "removed" && from < to) decorations.push(strikeThrough.range(from, to));
  }
  return decorations;
}

/** Marks the characters that differ, wherever removed rows are followed by added ones. */
function characterDecorations(rows: Row[], doc: Text): Range<Decoration>[] {
  const decorations: Range<Decoration>[] = [];
  // With one character for each row, a pattern can find those runs.
  const signs = rows.map(({ kind }: Row) => STYLES[kind].sign).join("");
  for (const match of signs.matchAll(/(−+)(\+*)/g)) {
    const [, removed = "", added = ""] = match;
    if (added === "") continue;
    const removedStart = doc.line(match.index + 1).from;
    const addedStart = doc.line(match.index + removed.length + 1).from;
    const addedEnd = doc.line(match.index + removed.length + added.length).to;
    const before = doc.sliceString(removedStart, addedStart - 1);
    const after = doc.sliceString(addedStart, addedEnd);
    for (const { fromA, toA, fromB, toB } of diff(before, after, DIFF_LIMITS)) {
      if (fromA < toA) decorations.push(changedText.range(removedStart + fromA, removedStart + toA));
      if (fromB < toB) decorations.push(changedText.range(addedStart + fromB, addedStart + toB));
    }
  }
  return decorations;
}

export function diffView(rows: Row[]): { doc: Text; extension: Extension } {
  const doc = Text.of(rows.map(({ text }: Row) => text));
  const formatNumber = (line: number): string => {
    const row = rows[line - 1];
    // CodeMirror measures the gutter by a line past the end. Two more digits leave room for the sign.
    if (!row) return `${String(line)}00`;
    return `${String(row.number ?? "")}\u00a0${STYLES[row.kind].sign}`;
  };
  const decorations = Decoration.set([...lineDecorations(rows, doc), ...characterDecorations(rows, doc)], true);
  return { doc, extension: [lineNumbers({ formatNumber }), EditorView.decorations.of(decorations)] };
}
