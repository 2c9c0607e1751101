// The read-only view of a generated file or a diff.
import { selectAll } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

import { appearance } from "./appearance";
import { changes } from "./diff-rows";
import { diffView } from "./diff-view";
import { type Language, languages } from "./language";
import { lazy } from "./lazy";

const search = lazy(() => import("./search"), "when focused");

/** A text to read. With `original`, it shows how it differs from that. */
export class Viewer {
  readonly view: EditorView;

  constructor(
    parent: Element,
    label: string,
    language: Language,
    text: string,
    original?: string,
    more: Extension = [],
  ) {
    const { doc, extension } =
      original === undefined ? { doc: text, extension: search } : diffView(changes(original, text));
    this.view = new EditorView({
      parent,
      doc,
      extensions: [
        appearance,
        languages[language],
        // Still editable to the browser, which otherwise selects the page and copies only the lines that are drawn.
        EditorState.readOnly.of(true),
        EditorView.contentAttributes.of({ "aria-label": label, inputmode: "none", tabindex: "0" }),
        keymap.of([{ key: "Mod-a", run: selectAll }]),
        extension,
        more,
      ],
    });
  }

  /** Leaves the common start and end alone, so that the reader keeps their place. */
  show(text: string): void {
    const shown = this.view.state.doc.toString();
    const shorter = Math.min(shown.length, text.length);
    let prefix = 0;
    while (prefix < shorter && shown[prefix] === text[prefix]) prefix += 1;
    let suffix = 0;
    while (prefix + suffix < shorter && shown.at(-1 - suffix) === text.at(-1 - suffix)) suffix += 1;
    this.view.dispatch({
      changes: { from: prefix, to: shown.length - suffix, insert: text.slice(prefix, text.length - suffix) },
    });
  }

  destroy(): void {
    this.view.destroy();
  }
}
