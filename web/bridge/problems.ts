// Shows problems in the editor: underlines, gutter marks, tooltips, and F8 to step through them.
import { type Diagnostic, forEachDiagnostic, lintGutter, linter, setDiagnosticsEffect } from "@codemirror/lint";
import type { EditorState, Extension, Transaction } from "@codemirror/state";
import { type Command, EditorView, type Tooltip, activateHover, hoverTooltip, keymap } from "@codemirror/view";

import type { TextRange } from "../../crates/wasm/src/types";
import { host } from "./host";

export type Mark = Pick<TextRange, "utf16_start" | "utf16_end"> & Pick<Diagnostic, "severity">;

interface IndexedDiagnostic extends Diagnostic {
  /** Its place among the marks that the page gave. */
  index: number;
}

export function toDiagnostic(mark: Mark, index: number): IndexedDiagnostic {
  const renderMessage = (view: EditorView): Node => {
    const content = document.createElement("div");
    view.state.facet(host)?.onTooltip(index, content);
    return content;
  };
  return { from: mark.utf16_start, to: mark.utf16_end, severity: mark.severity, message: "", index, renderMessage };
}

/** The problems that touch a range of the text, at the places that edits have since moved them to. */
export function problemsIn(state: EditorState, start = 0, end = state.doc.length): IndexedDiagnostic[] {
  const found: IndexedDiagnostic[] = [];
  forEachDiagnostic(state, (diagnostic: Diagnostic, from: number, to: number) => {
    if (from <= end && to >= start) found.push({ ...(diagnostic as IndexedDiagnostic), from, to });
  });
  return found.sort((one, other) => one.from - other.from);
}

function tooltipBelow(view: EditorView, position: number): Tooltip | null {
  const line = view.state.doc.lineAt(position);
  const problems = problemsIn(view.state, position, position);
  if (problems.length === 0) return null;
  const dom = Object.assign(document.createElement("div"), { className: "cm-tooltip-lint" });
  dom.append(...problems.flatMap((problem) => problem.renderMessage?.(view) ?? []));
  return {
    pos: Math.max(line.from, ...problems.map(({ from }) => from)),
    end: Math.min(line.to, ...problems.map(({ to }) => to)),
    create: () => ({ dom, offset: { x: 0, y: 3 } }),
  };
}

function isOutdatedBy(change: Transaction): boolean {
  return change.docChanged || change.effects.some((effect) => effect.is(setDiagnosticsEffect));
}

const tooltip = hoverTooltip(tooltipBelow, { hideOn: isOutdatedBy });

function goToProblem(direction: "next" | "previous"): Command {
  return (view: EditorView): boolean => {
    const problems = problemsIn(view.state);
    const cursor = view.state.selection.main.head;
    const problem =
      direction === "next"
        ? (problems.find(({ from }) => from > cursor) ?? problems[0])
        : (problems.findLast(({ from }) => from < cursor) ?? problems.at(-1));
    if (!problem) return true;
    const scroll = EditorView.scrollIntoView(problem.from, { yMargin: 120 });
    view.dispatch({ selection: { anchor: problem.from }, effects: scroll });
    activateHover(view, problem.from, 1, { tooltip, until: (change) => !!change.selection || isOutdatedBy(change) });
    view.state.facet(host)?.onEvent({ Reached: problem.index });
    return true;
  };
}

/** Gutter marks, keys and tooltips. Tooltips open below, because the key above is often what they speak of. */
export const problems: Extension = [
  lintGutter({ hoverTime: 150 }),
  // @ts-expect-error -- Only null turns off the stock tooltip, which opens above; an empty list leaves an empty box.
  linter(null, { tooltipFilter: () => null }),
  tooltip,
  keymap.of([{ key: "F8", run: goToProblem("next"), shift: goToProblem("previous") }]),
];
