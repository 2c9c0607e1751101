import { unifiedMergeView } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import { appearance } from "./appearance";
import { type Language, languages } from "./language";
import { lazy } from "./lazy";

const search = lazy(() => import("./search"), "when focused");

/** A text to read. With `original`, it shows how it differs from that. */
export class Viewer {
  readonly #view: EditorView;

  constructor(parent: Element, label: string, language: Language, text: string, original?: string) {
    this.#view = new EditorView({
      parent,
      doc: text,
      extensions: [
        appearance,
        languages[language],
        EditorState.readOnly.of(true),
        EditorView.editable.of(false),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        original === undefined
          ? search
          : unifiedMergeView({ original, mergeControls: false, collapseUnchanged: { margin: 4, minSize: 6 } }),
      ],
    });
  }

  /** Leaves the common start and end alone, so that the reader keeps their place. */
  show(text: string): void {
    const shown = this.#view.state.doc.toString();
    const shorter = Math.min(shown.length, text.length);
    let [start, end] = [0, 0];
    while (start < shorter && shown[start] === text[start]) start += 1;
    while (start + end < shorter && shown[shown.length - 1 - end] === text[text.length - 1 - end]) end += 1;
    this.#view.dispatch({
      changes: { from: start, to: shown.length - end, insert: text.slice(start, text.length - end) },
    });
  }

  destroy(): void {
    this.#view.destroy();
  }
}
