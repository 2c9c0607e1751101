import { type Diagnostic, forEachDiagnostic, lintGutter, linter, setDiagnosticsEffect } from "@codemirror/lint";
import type { Extension, Transaction } from "@codemirror/state";
import { type EditorView, type Tooltip, hoverTooltip } from "@codemirror/view";

function tooltipBelow(view: EditorView, position: number): Tooltip | null {
  const line = view.state.doc.lineAt(position);
  const dom = Object.assign(document.createElement("div"), { className: "cm-tooltip-lint" });
  let [pos, end] = [line.from, line.to];
  forEachDiagnostic(view.state, (diagnostic: Diagnostic, from: number, to: number) => {
    if (position < from || position > to || !diagnostic.renderMessage) return;
    dom.append(diagnostic.renderMessage(view));
    [pos, end] = [Math.max(pos, from), Math.min(end, to)];
  });
  return dom.hasChildNodes() ? { pos, end, create: () => ({ dom, offset: { x: 0, y: 3 } }) } : null;
}

function isOutdatedBy(change: Transaction): boolean {
  return change.docChanged || change.effects.some((effect) => effect.is(setDiagnosticsEffect));
}

/** Tooltips for underlines and gutter marks. They open below, because the key above is often what they speak of. */
export const problemTooltips: Extension = [
  lintGutter({ hoverTime: 150 }),
  // @ts-expect-error -- Only null turns off the stock tooltip, which opens above; an empty list leaves an empty box.
  linter(null, { tooltipFilter: () => null }),
  hoverTooltip(tooltipBelow, { hideOn: isOutdatedBy }),
];
