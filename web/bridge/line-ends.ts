// CodeMirror knows one kind of line break. This remembers which kind each was, so that a file is saved as it came.
import { type EditorState, type Range, RangeSet, RangeValue, StateField, type Transaction } from "@codemirror/state";

/** Covers a line break that is not of the usual kind, and goes when that is deleted. */
class UnusualEnd extends RangeValue {
  override startSide = 1;
  override endSide = -1;

  constructor(readonly text: string) {
    super();
  }
}

interface LineEnds {
  /** What most lines had, and what new ones get. */
  usual: string;
  unusual: RangeSet<UnusualEnd>;
}

export const lineEnds = StateField.define<LineEnds>({
  create: () => ({ usual: "\n", unusual: RangeSet.empty as RangeSet<UnusualEnd> }),
  update: ({ usual, unusual }: LineEnds, change: Transaction) => ({ usual, unusual: unusual.map(change.changes) }),
});

/** The line ends of `text`, from which `state` was made. */
export function readLineEnds(text: string, state: EditorState): LineEnds {
  const ends: string[] = text.match(/\r\n?|\n/g) ?? [];
  const count = (kind: string): number => ends.filter((end: string) => end === kind).length;
  const usual = ["\n", "\r\n", "\r"].reduce((best, kind) => (count(kind) > count(best) ? kind : best));
  const unusual: Range<UnusualEnd>[] = [];
  for (const [index, end] of ends.entries()) {
    if (end === usual) continue;
    const { to } = state.doc.line(index + 1);
    unusual.push(new UnusualEnd(end).range(to, to + 1));
  }
  return { usual, unusual: RangeSet.of(unusual) };
}

export function withLineEnds(state: EditorState): string {
  const { usual, unusual } = state.field(lineEnds);
  const text = state.doc.toString();
  if (usual === "\n" && unusual.size === 0) return text;
  const unusualAt = new Map<number, string>();
  unusual.between(0, text.length, (from: number, _: number, end: UnusualEnd) => {
    unusualAt.set(from, end.text);
  });
  return text.replace(/\n/g, (_: string, offset: number) => unusualAt.get(offset) ?? usual);
}
