// Shows the rows of changes.ts in a viewer.
import { diff } from "@codemirror/merge";
import { type Extension, type Range, Text } from "@codemirror/state";
import { Decoration, EditorView, lineNumbers } from "@codemirror/view";

import { DIFF_LIMITS, type Row } from "./changes";

/** The class of a row, and the sign that says the same without colour. */
const LOOKS: Record<Row["fate"], [string, string]> = {
  same: ["", " "],
  indented: ["cm-changedLine cm-movedLine", "⇥"],
  moved: ["cm-changedLine cm-movedLine", "↳"],
  removed: ["cm-deletedLine", "−"],
  added: ["cm-changedLine", "+"],
  remark: ["cm-remarkLine", " "],
};
const struck = Decoration.mark({ tagName: "del" });
const changedPart = Decoration.mark({ class: "cm-changedText" });

/** What differs wherever removed rows are followed by added ones. */
function changedParts(rows: Row[], doc: Text): Range<Decoration>[] {
  const signs = rows.map(({ fate }: Row) => LOOKS[fate][1]).join("");
  return [...signs.matchAll(/(−+)(\+*)/g)].flatMap(({ index, 0: all, 1: removed = "" }: RegExpExecArray) => {
    if (all === removed) return [];
    const [start, middle] = [doc.line(index + 1).from, doc.line(index + removed.length + 1).from];
    const [old, fresh] = [doc.sliceString(start, middle - 1), doc.sliceString(middle, doc.line(index + all.length).to)];
    return diff(old, fresh, DIFF_LIMITS).flatMap(({ fromA, toA, fromB, toB }) => [
      ...(fromA < toA ? [changedPart.range(start + fromA, start + toA)] : []),
      ...(fromB < toB ? [changedPart.range(middle + fromB, middle + toB)] : []),
    ]);
  });
}

export function diffView(rows: Row[]): { doc: Text; extension: Extension } {
  const doc = Text.of(rows.map(({ text }: Row) => text));
  const marks = rows.flatMap(({ fate }: Row, index: number) => {
    if (fate === "same") return [];
    const { from, to } = doc.line(index + 1);
    const line = Decoration.line({ class: LOOKS[fate][0] }).range(from);
    return fate === "removed" && from < to ? [line, struck.range(from, to)] : [line];
  });
  const formatNumber = (line: number): string => {
    const row = rows[line - 1];
    // CodeMirror measures the gutter by a line past the end.
    return row ? `${String(row.number ?? "")}\u00a0${LOOKS[row.fate][1].replace(" ", "\u00a0")}` : `${String(line)}00`;
  };
  const decorations = Decoration.set([...marks, ...changedParts(rows, doc)], true);
  return { doc, extension: [lineNumbers({ formatNumber }), EditorView.decorations.of(decorations)] };
}
