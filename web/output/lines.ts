// Tints whole lines of an editor.
import { type Extension, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, type ViewUpdate } from "@codemirror/view";

/** How many lines stay in view above one that is scrolled to. */
const LINES_OF_CONTEXT = 4;

class Tint {
  readonly #set = StateEffect.define<DecorationSet>();
  readonly #decoration: Decoration;
  readonly extension: Extension;

  constructor(className: string) {
    this.#decoration = Decoration.line({ class: className });
    this.extension = StateField.define<DecorationSet>({
      create: () => Decoration.none,
      update: (tinted: DecorationSet, change: Transaction) =>
        change.effects.find((effect) => effect.is(this.#set))?.value ?? tinted.map(change.changes),
      provide: (field) => EditorView.decorations.from(field),
    });
  }

  /** In place of the lines before. Those past the end are left out, since the text may have changed. */
  show(view: EditorView, lines: number[]): void {
    const { doc } = view.state;
    const present = [...new Set(lines)].filter((line: number) => line <= doc.lines);
    const ranges = present.map((line: number) => this.#decoration.range(doc.line(line).from));
    view.dispatch({ effects: this.#set.of(Decoration.set(ranges, true)) });
  }
}

export const linked = new Tint("cm-linkedLine");
export const faulty = new Tint("cm-faultyLine");

/** The lines that each editor is to scroll to once it is on the screen. Until then it does not know where they are. */
const postponed = new WeakMap<EditorView, number[]>();

/** An editor that may be off the screen needs this for `reveal`. */
export const revealing: Extension = EditorView.updateListener.of(({ view }: ViewUpdate) => {
  const lines = postponed.get(view);
  if (lines && view.inView) reveal(view, lines);
});

/** Scrolls to the first of `lines` unless any is in view. It scrolls only the editor, and never the page. */
export function reveal(view: EditorView, lines: number[]): void {
  postponed.delete(view);
  view.requestMeasure({
    read: (): number | undefined => {
      if (!view.inView) postponed.set(view, lines);
      const { doc } = view.state;
      const { scrollTop, clientHeight } = view.scrollDOM;
      const present = lines.filter((line: number) => line <= doc.lines);
      const tops = present.map((line: number) => view.lineBlockAt(doc.line(line).from).top + view.documentPadding.top);
      const isInView = (top: number): boolean =>
        top >= scrollTop && top + view.defaultLineHeight <= scrollTop + clientHeight;
      if (tops[0] === undefined || tops.some(isInView)) return undefined;
      return tops[0] - Math.min(LINES_OF_CONTEXT * view.defaultLineHeight, clientHeight / 3);
    },
    write: (top?: number): void => {
      if (top !== undefined) view.scrollDOM.scrollTop = top;
    },
  });
}
