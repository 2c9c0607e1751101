import { unifiedMergeView } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import { appearance } from "./appearance";

/** A read-only view of how one text differs from another. */
export class DiffView {
  readonly #view: EditorView;

  constructor(parent: Element, before: string, after: string) {
    this.#view = new EditorView({
      parent,
      doc: after,
      extensions: [
        appearance,
        EditorState.readOnly.of(true),
        EditorView.editable.of(false),
        EditorView.contentAttributes.of({ "aria-label": "Changes", tabindex: "0" }),
        unifiedMergeView({ original: before, mergeControls: false, collapseUnchanged: { margin: 4, minSize: 6 } }),
      ],
    });
  }

  destroy(): void {
    this.#view.destroy();
  }
}
