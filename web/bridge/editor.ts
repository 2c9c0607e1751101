// The editor that web/src/editor/ drives.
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
import { DIFF_LIMITS } from "./diff-rows";
import { type EditorEvent, type Host, host } from "./host";
import { hover } from "./hover";
import { type Language, languages } from "./language";
import { lazy } from "./lazy";
import { lineEnds, readLineEnds, withLineEnds } from "./line-ends";
import { type Mark, problems, toDiagnostic } from "./problems";

/** See `Editor::configure` in web/src/editor/mod.rs. */
interface Configuration {
  language: Language;
  label: string;
  placeholder: string;
  read_only: boolean;
  /** Whether it has hover and completion. */
  assisted: boolean;
}

/** Counts the changes to the text. */
const revisionField = StateField.define<number>({
  create: () => 0,
  update: (count: number, change: Transaction) => count + Number(change.docChanged),
});
/** Whether the last change to the text was a paste. */
const pastedField = StateField.define<boolean>({
  create: () => false,
  update: (wasPasted: boolean, change: Transaction) =>
    change.docChanged ? change.isUserEvent("input.paste") : wasPasted,
});
const extraSlot = new Compartment();
const hostSlot = new Compartment();
const configurationSlot = new Compartment();

/** A command that sends `event` to the page. */
function emitting(event: EditorEvent): Command {
  return (view: EditorView): boolean => {
    view.state.facet(host)?.onEvent(event);
    return true;
  };
}

// No indentOnInput or closeBrackets: what is typed or pasted has to arrive as it is.
const extensions: Extension = [
  revisionField,
  pastedField,
  extraSlot.of([]),
  hostSlot.of([]),
  configurationSlot.of([]),
  problems,
  appearance,
  highlightActiveLineGutter(),
  history(),
  lazy(() => import("./search"), "when focused"),
  keymap.of([
    { key: "Mod-Enter", run: emitting("FixAll") },
    { key: "Mod-.", run: emitting("QuickFix") },
    { key: "F1", run: emitting("Explain") },
    ...defaultKeymap,
    ...historyKeymap,
    indentWithTab,
  ]),
  EditorView.updateListener.of((update: ViewUpdate) => {
    if (update.docChanged) update.state.facet(host)?.onEvent("Edited");
    else if (update.selectionSet) update.state.facet(host)?.onEvent("Moved");
  }),
];

const assistance: Extension = [hover, lazy(() => import("./completion"), "when focused")];

function toChanges(fix: Edit[]): (ChangeSpec & { from: number })[] {
  return fix.map((edit: Edit) => ({ from: edit.utf16_start, to: edit.utf16_end, insert: edit.text }));
}

/**
 * CodeMirror, which owns the text, the selection and the undo history. It keeps them while it is not shown.
 *
 * A method that takes a `revision` does nothing unless that is the current one.
 */
export class Editor {
  /** A view while the editor is shown, and only its state otherwise. */
  #viewOrState: EditorView | EditorState;
  #scroll?: StateEffect<unknown>;
  #wantsFocus = false;
  /** The revision that `takePaste` was last asked about. */
  #takenRevision = 0;

  constructor(text: string) {
    const ends = lineEnds.init((state: EditorState) => readLineEnds(text, state));
    this.#viewOrState = EditorState.create({ doc: text, extensions: [extensions, ends] });
  }

  get #view(): EditorView | undefined {
    return this.#viewOrState instanceof EditorView ? this.#viewOrState : undefined;
  }

  get #state(): EditorState {
    return this.#viewOrState instanceof EditorView ? this.#viewOrState.state : this.#viewOrState;
  }

  /** The view is made only here, so that CodeMirror's styles go to the document or shadow root that `parent` is in. */
  attach(parent: Element, onEvent: Host["onEvent"], onTooltip: Host["onTooltip"], onAssist: Host["onAssist"]): void {
    this.detach();
    this.#dispatch({ effects: hostSlot.reconfigure(host.of({ onEvent, onTooltip, onAssist })) });
    this.#viewOrState = new EditorView({ parent, state: this.#state, scrollTo: this.#scroll });
    if (this.#wantsFocus) this.focus();
  }

  detach(): void {
    const view = this.#view;
    if (!view) return;
    this.#scroll = view.scrollSnapshot();
    this.#viewOrState = view.state.update({ effects: hostSlot.reconfigure([]) }).state;
    view.destroy();
  }

  configure(configuration: Configuration): void {
    const description = "Tab indents. Escape, then Tab, leaves the editor. F8 goes to the next problem.";
    const effects = configurationSlot.reconfigure([
      languages[configuration.language],
      configuration.assisted ? assistance : [],
      placeholder(configuration.placeholder),
      EditorState.readOnly.of(configuration.read_only),
      EditorView.contentAttributes.of({
        "aria-label": configuration.label,
        "aria-description": description,
        tabindex: "0",
      }),
    ]);
    this.#dispatch({ effects });
  }

  /** Adds an extension, in place of the one that was added before. */
  extend(extension: Extension): void {
    this.#dispatch({ effects: extraSlot.reconfigure(extension) });
  }

  /** Whether the last change was a paste. It says so only once for each. */
  takePaste(): boolean {
    const isNew = this.#takenRevision !== this.revision();
    this.#takenRevision = this.revision();
    return isNew && this.#state.field(pastedField);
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

  revision(): number {
    return this.#state.field(revisionField);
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

  /** Takes the focus, now or once shown. Not on a touch screen, where the keyboard would come up and hide the result. */
  focus(): void {
    this.#wantsFocus = !this.#view;
    if (!matchMedia("(pointer: coarse)").matches) this.#view?.focus();
  }

  /** Has screen readers say `message`. */
  announce(message: string): void {
    this.#dispatch({ effects: EditorView.announce.of(message) });
  }

  mark(revision: number, marks: Mark[]): void {
    if (revision === this.revision()) this.#dispatch(setDiagnostics(this.#state, marks.map(toDiagnostic)));
  }

  select(revision: number, start: number, end: number): void {
    if (revision !== this.revision()) return;
    const scroll = EditorView.scrollIntoView(start, { y: "center" });
    this.#dispatch({ selection: { anchor: end, head: start }, effects: scroll });
    if (!this.#view) this.#scroll = scroll;
  }

  /** The text as a fix would leave it. */
  preview(revision: number, fix: Edit[]): string | undefined {
    if (revision !== this.revision()) return undefined;
    const changes = this.#state.changes(toChanges(fix));
    return changes.apply(this.#state.doc).toString();
  }

  /** Applies one fix, and brings its first change into view. */
  applyFix(revision: number, fix: Edit[]): boolean {
    if (revision !== this.revision()) return false;
    const changes = toChanges(fix);
    this.#dispatchAsUndoStep({ changes, effects: EditorView.scrollIntoView(changes[0]?.from ?? 0, { yMargin: 40 }) });
    return true;
  }

  /**
   * Changes only what differs from `text`, so that the cursor and the scroll position stay with their lines. If neither
   * a change nor a cursor that the user has placed is in view, it scrolls to the first change.
   */
  rewrite(revision: number, text: string): boolean {
    if (revision !== this.revision()) return false;
    const differences = diff(this.text(), text, DIFF_LIMITS);
    const changes = differences.map(({ fromA, toA, fromB, toB }) => ({
      from: fromA,
      to: toA,
      insert: text.slice(fromB, toB),
    }));
    const positions = changes.map(({ from }) => from);
    if (this.cursor() > 0) positions.push(this.cursor());
    const isAnyInView = positions.some((position: number) => this.#isInView(position));
    const effects = isAnyInView ? [] : EditorView.scrollIntoView(positions[0] ?? 0, { y: "center" });
    this.#dispatchAsUndoStep({ changes, effects });
    return true;
  }

  #isInView(position: number): boolean {
    if (!this.#view) return true;
    const line = this.#view.lineBlockAt(position);
    const box = this.#view.scrollDOM.getBoundingClientRect();
    const top = this.#view.documentTop + line.top;
    return top >= Math.max(box.top, 0) && top + line.height <= Math.min(box.bottom, innerHeight);
  }

  /** Puts another text in place of this one. */
  load(text: string): void {
    const changes = { from: 0, to: this.#state.doc.length, insert: text };
    this.#dispatchAsUndoStep({ changes, selection: { anchor: 0 }, scrollIntoView: true });
  }

  /** Makes a change that is one undo step, whatever is typed just before or after it. */
  #dispatchAsUndoStep(change: TransactionSpec): void {
    this.#dispatch({ ...change, annotations: isolateHistory.of("full") });
  }

  #dispatch(change: TransactionSpec): void {
    this.#apply(this.#state.update(change));
  }

  #apply(change: Transaction): void {
    if (this.#viewOrState instanceof EditorView) this.#viewOrState.dispatch(change);
    else this.#viewOrState = change.state;
  }
}
