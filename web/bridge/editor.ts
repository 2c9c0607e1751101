import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
  undo,
  undoDepth,
} from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { diff } from "@codemirror/merge";
import type { TransactionSpec } from "@codemirror/state";
import { EditorView, type ViewUpdate, highlightActiveLineGutter, keymap, placeholder } from "@codemirror/view";

import type { Edit, TextRange } from "../../crates/wasm/src/types";
import { appearance } from "./appearance";
import { problemTooltips } from "./tooltips";

type Range = Pick<TextRange, "utf16_start" | "utf16_end">;
type Mark = Range & Pick<Diagnostic, "severity">;

/** Past these limits the diff gets coarser, which costs only the cursor's exact place. */
const DIFF_LIMITS = { scanLimit: 5000, timeout: 200 };

/**
 * CodeMirror, which owns the text, the selection and the undo history.
 *
 * Methods that take `edits` were computed for the text as it was after that many edits, and do nothing to another.
 */
export class Editor {
  readonly #view: EditorView;
  #edits = 0;
  #onEdit?: () => void;
  #onTooltip?: (mark: number, content: Element) => void;

  constructor(text: string) {
    this.#view = new EditorView({
      doc: text,
      // No indentOnInput or closeBrackets: what is typed or pasted has to arrive as it is.
      extensions: [
        problemTooltips,
        appearance,
        highlightActiveLineGutter(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
        placeholder("Paste a Kubernetes manifest here"),
        EditorView.contentAttributes.of({ "aria-label": "Manifest", "aria-describedby": "editor-keys" }),
        EditorView.updateListener.of((update: ViewUpdate) => {
          if (!update.docChanged) return;
          this.#edits += 1;
          this.#onEdit?.();
        }),
      ],
    });
  }

  /** `onTooltip` is handed an empty element to fill whenever a mark's tooltip opens. */
  attach(parent: Element, onEdit: () => void, onTooltip: (mark: number, content: Element) => void): void {
    this.#onEdit = onEdit;
    this.#onTooltip = onTooltip;
    parent.append(this.#view.dom);
    this.#view.requestMeasure();
  }

  destroy(): void {
    this.#view.destroy();
  }

  text(): string {
    return this.#view.state.doc.toString();
  }

  edits(): number {
    return this.#edits;
  }

  canUndo(): boolean {
    return undoDepth(this.#view.state) > 0;
  }

  undo(): void {
    undo(this.#view);
  }

  /** Does nothing on a touch screen, where the keyboard would come up and hide the result. */
  focus(): void {
    if (!matchMedia("(pointer: coarse)").matches) this.#view.focus();
  }

  mark(edits: number, marks: Mark[]): void {
    if (edits !== this.#edits) return;
    const diagnostics = marks.map((mark: Mark, index: number): Diagnostic => ({
      from: mark.utf16_start,
      to: mark.utf16_end,
      severity: mark.severity,
      message: "",
      renderMessage: (): Node => {
        const content = document.createElement("div");
        this.#onTooltip?.(index, content);
        return content;
      },
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  select(edits: number, range: Range): void {
    if (edits !== this.#edits) return;
    this.#view.dispatch({
      selection: { anchor: range.utf16_end, head: range.utf16_start },
      effects: EditorView.scrollIntoView(range.utf16_start, { y: "center" }),
    });
  }

  /** Applies one fix, and brings its first change into view. */
  splice(edits: number, fix: Edit[]): boolean {
    if (edits !== this.#edits) return false;
    const changes = fix.map((edit: Edit) => ({ from: edit.utf16_start, to: edit.utf16_end, insert: edit.text }));
    this.#step({ changes, effects: EditorView.scrollIntoView(changes[0]?.from ?? 0, { yMargin: 40 }) });
    return true;
  }

  /** Changes only what differs from `text`, so that the cursor and the scroll position stay with their lines. */
  rewrite(edits: number, text: string): boolean {
    if (edits !== this.#edits) return false;
    const changes = diff(this.text(), text, DIFF_LIMITS);
    this.#step({
      changes: changes.map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: text.slice(fromB, toB) })),
    });
    return true;
  }

  /** Puts another text in place of this one. */
  load(text: string): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert: text };
    this.#step({ changes, selection: { anchor: 0 }, scrollIntoView: true });
  }

  /** Makes a change that is one undo step, whatever is typed just before or after it. */
  #step(change: TransactionSpec): void {
    this.#view.dispatch({ ...change, annotations: isolateHistory.of("full") });
  }
}
