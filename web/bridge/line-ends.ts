// CodeMirror knows one sort of line break. This remembers which sort each was, so that a file is saved as it came.
import { type EditorState, RangeSet, RangeValue, StateField, type Transaction } from "@codemirror/state";

/** Covers a line break that is not of the usual sort, and goes when that is deleted. */
class OddEnd extends RangeValue {
  override startSide = 1;
  override endSide = -1;

  constructor(readonly text: string) {
    super();
  }
}

interface LineEnds {
  /** What most lines had, and what new ones get. */
  usual: string;
  odd: RangeSet<OddEnd>;
}

export const lineEnds = StateField.define<LineEnds>({
  create: () => ({ usual: "\n", odd: RangeSet.empty as RangeSet<OddEnd> }),
  update: ({ usual, odd }: LineEnds, change: Transaction) => ({ usual, odd: odd.map(change.changes) }),
});

/** Those of `text`, from which `state` was made. */
export function readLineEnds(text: string, state: EditorState): LineEnds {
  const ends: string[] = text.match(/\r\n?|\n/g) ?? [];
  const count = (sort: string): number => ends.filter((end: string) => end === sort).length;
  const usual = ["\n", "\r\n", "\r"].reduce((best, sort) => (count(sort) > count(best) ? sort : best));
  const odd = ends.flatMap((end: string, index: number) => {
    if (end === usual) return [];
    const { to } = state.doc.line(index + 1);
    return [new OddEnd(end).range(to, to + 1)];
  });
  return { usual, odd: RangeSet.of(odd) };
}

export function withLineEnds(state: EditorState): string {
  const { usual, odd } = state.field(lineEnds);
  const text = state.doc.toString();
  if (usual === "\n" && odd.size === 0) return text;
  const oddAt = new Map<number, string>();
  odd.between(0, text.length, (from: number, _: number, end: OddEnd) => {
    oddAt.set(from, end.text);
  });
  return text.replace(/\n/g, (_: string, offset: number) => oddAt.get(offset) ?? usual);
}
