import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
  undo,
  undoDepth,
} from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { diff } from "@codemirror/merge";
import {
  type ChangeSpec,
  Compartment,
  EditorState,
  type Extension,
  type StateEffect,
  StateField,
  type Transaction,
  type TransactionSpec,
} from "@codemirror/state";
import {
  type Command,
  EditorView,
  type ViewUpdate,
  highlightActiveLineGutter,
  keymap,
  placeholder,
} from "@codemirror/view";

import type { Edit } from "../../crates/wasm/src/types";
import { appearance } from "./appearance";
import { DIFF_LIMITS } from "./changes";
import { type EditorEvent, type Host, host } from "./host";
import { hover } from "./hover";
import { type Language, languages } from "./language";
import { lazy } from "./lazy";
import { lineEnds, readLineEnds, withLineEnds } from "./line-ends";
import { type Mark, problems, toDiagnostic } from "./problems";

interface Setup {
  language: Language;
  label: string;
  placeholder: string;
  read_only: boolean;
  /** Whether it has hover and completion. */
  assisted: boolean;
}

const editCount = StateField.define<number>({
  create: () => 0,
  update: (count: number, change: Transaction) => count + Number(change.docChanged),
});
const [hostSlot, setupSlot] = [new Compartment(), new Compartment()];

function telling(event: EditorEvent): Command {
  return (view: EditorView): boolean => {
    view.state.facet(host)?.tell(event);
    return true;
  };
}

// No indentOnInput or closeBrackets: what is typed or pasted has to arrive as it is.
const extensions: Extension = [
  editCount,
  hostSlot.of([]),
  setupSlot.of([]),
  problems,
  appearance,
  highlightActiveLineGutter(),
  history(),
  lazy(() => import("./search"), "when focused"),
  keymap.of([
    { key: "Mod-Enter", run: telling("FixAll") },
    { key: "Mod-.", run: telling("QuickFix") },
    { key: "F1", run: telling("Explain") },
    ...defaultKeymap,
    ...historyKeymap,
    indentWithTab,
  ]),
  EditorView.updateListener.of((update: ViewUpdate) => {
    if (update.docChanged) update.state.facet(host)?.tell("Edited");
    else if (update.selectionSet) update.state.facet(host)?.tell("Moved");
  }),
];

const assistance: Extension = [hover, lazy(() => import("./completion"), "when focused")];

function toChanges(fix: Edit[]): (ChangeSpec & { from: number })[] {
  return fix.map((edit: Edit) => ({ from: edit.utf16_start, to: edit.utf16_end, insert: edit.text }));
}

/**
 * CodeMirror, which owns the text, the selection and the undo history. It keeps them while it is not shown.
 *
 * Methods that take `edits` were computed for the text as it was after that many edits, and do nothing to another.
 */
export class Editor {
  #held: EditorView | EditorState;
  #scroll?: StateEffect<unknown>;
  #wantsFocus = false;

  constructor(text: string) {
    const ends = lineEnds.init((state: EditorState) => readLineEnds(text, state));
    this.#held = EditorState.create({ doc: text, extensions: [extensions, ends] });
  }

  get #view(): EditorView | undefined {
    return this.#held instanceof EditorView ? this.#held : undefined;
  }

  get #state(): EditorState {
    return this.#held instanceof EditorView ? this.#held.state : this.#held;
  }

  /** Made only now, so that CodeMirror's styles go to the root that `parent` is in. The callbacks are those of Host. */
  attach(parent: Element, tell: Host["tell"], describe: Host["describe"], assist: Host["assist"]): void {
    this.detach();
    this.#dispatch({ effects: hostSlot.reconfigure(host.of({ tell, describe, assist })) });
    this.#held = new EditorView({ parent, state: this.#state, scrollTo: this.#scroll });
    if (this.#wantsFocus) this.focus();
  }

  detach(): void {
    const view = this.#view;
    if (!view) return;
    this.#scroll = view.scrollSnapshot();
    this.#held = view.state.update({ effects: hostSlot.reconfigure([]) }).state;
    view.destroy();
  }

  configure(setup: Setup): void {
    const description = "Tab indents. Escape, then Tab, leaves the editor. F8 goes to the next problem.";
    const effects = setupSlot.reconfigure([
      languages[setup.language],
      setup.assisted ? assistance : [],
      placeholder(setup.placeholder),
      EditorState.readOnly.of(setup.read_only),
      EditorView.contentAttributes.of({ "aria-label": setup.label, "aria-description": description, tabindex: "0" }),
    ]);
    this.#dispatch({ effects });
  }

  text(): string {
    return this.#state.doc.toString();
  }

  /** The text with the line ends that it came with. */
  content(): string {
    return withLineEnds(this.#state);
  }

  length(): number {
    return this.#state.doc.length;
  }

  edits(): number {
    return this.#state.field(editCount);
  }

  cursor(): number {
    return this.#state.selection.main.head;
  }

  /** Where the cursor's line starts. */
  lineStart(): number {
    return this.#state.doc.lineAt(this.cursor()).from;
  }

  canUndo(): boolean {
    return undoDepth(this.#state) > 0;
  }

  undo(): void {
    undo({ state: this.#state, dispatch: this.#apply.bind(this) });
  }

  /** Now or once it is shown. Not on a touch screen, where the keyboard would come up and hide the result. */
  focus(): void {
    this.#wantsFocus = !this.#view;
    if (!matchMedia("(pointer: coarse)").matches) this.#view?.focus();
  }

  /** Has screen readers say `message`. */
  announce(message: string): void {
    this.#dispatch({ effects: EditorView.announce.of(message) });
  }

  mark(edits: number, marks: Mark[]): void {
    if (edits === this.edits()) this.#dispatch(setDiagnostics(this.#state, marks.map(toDiagnostic)));
  }

  select(edits: number, start: number, end: number): void {
    if (edits !== this.edits()) return;
    this.#dispatch({
      selection: { anchor: end, head: start },
      effects: EditorView.scrollIntoView(start, { y: "center" }),
    });
  }

  /** The text as a fix would leave it. */
  preview(edits: number, fix: Edit[]): string | undefined {
    return edits === this.edits() ? this.#state.changes(toChanges(fix)).apply(this.#state.doc).toString() : undefined;
  }

  /** Applies one fix, and brings its first change into view. */
  splice(edits: number, fix: Edit[]): boolean {
    if (edits !== this.edits()) return false;
    const changes = toChanges(fix);
    this.#step({ changes, effects: EditorView.scrollIntoView(changes[0]?.from ?? 0, { yMargin: 40 }) });
    return true;
  }

  /**
   * Changes only what differs from `text`, so that the cursor and the scroll position stay with their lines. If neither
   * a change nor a cursor that the user has placed is in view, it scrolls to the first change.
   */
  rewrite(edits: number, text: string): boolean {
    if (edits !== this.edits()) return false;
    const found = diff(this.text(), text, DIFF_LIMITS);
    const changes = found.map(({ fromA, toA, fromB, toB }) => ({
      from: fromA,
      to: toA,
      insert: text.slice(fromB, toB),
    }));
    const landmarks = [...changes.map(({ from }) => from), ...(this.cursor() > 0 ? [this.cursor()] : [])];
    const isLost = !landmarks.some((position: number) => this.#isInView(position));
    this.#step({ changes, effects: isLost ? EditorView.scrollIntoView(landmarks[0] ?? 0, { y: "center" }) : [] });
    return true;
  }

  #isInView(position: number): boolean {
    if (!this.#view) return true;
    const [line, box] = [this.#view.lineBlockAt(position), this.#view.scrollDOM.getBoundingClientRect()];
    const top = this.#view.documentTop + line.top;
    return top >= Math.max(box.top, 0) && top + line.height <= Math.min(box.bottom, innerHeight);
  }

  /** Puts another text in place of this one. */
  load(text: string): void {
    const changes = { from: 0, to: this.#state.doc.length, insert: text };
    this.#step({ changes, selection: { anchor: 0 }, scrollIntoView: true });
  }

  /** Makes a change that is one undo step, whatever is typed just before or after it. */
  #step(change: TransactionSpec): void {
    this.#dispatch({ ...change, annotations: isolateHistory.of("full") });
  }

  #dispatch(change: TransactionSpec): void {
    this.#apply(this.#state.update(change));
  }

  #apply(change: Transaction): void {
    if (this.#held instanceof EditorView) this.#held.dispatch(change);
    else this.#held = change.state;
  }
}
