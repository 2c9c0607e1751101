import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  acceptCompletion,
  autocompletion,
  hasNextSnippetField,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { EditorState, type Extension, Prec, type Transaction } from "@codemirror/state";
import { keymap } from "@codemirror/view";

import { fieldCard } from "./field-card";
import { type Stretch, ask } from "./host";

/** See `Completion` in crates/assist/src/answer.rs. */
interface Item {
  label: string;
  kind: "key" | "value" | "skeleton";
  detail: string;
  description: string | null;
  required: boolean;
  snippet: string;
}

function toOption({ label, detail, description, required, snippet }: Item, rank: number): Completion {
  const info = (): HTMLElement => fieldCard({ name: label, type_name: detail, description, required, values: [] });
  return snippetCompletion(snippet, {
    label,
    detail,
    info: description ? info : undefined,
    boost: Math.max(-rank, -99),
  });
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/[\w/.]|: /)) return null;
  const answer = await ask<{ range: Stretch; items: Item[] }>(context.state, {
    Complete: { at: context.pos, explicit: context.explicit },
  });
  if (!answer) return null;
  // After a whole value, Enter has to start a new line.
  const isWhole = (typed: string): boolean =>
    answer.items.some(({ kind, label }) => kind === "value" && label === typed);
  if (!context.explicit && isWhole(context.state.sliceDoc(answer.range.start, context.pos))) return null;
  return {
    from: answer.range.start,
    to: answer.range.end,
    options: answer.items.map(toOption),
    validFor: (typed: string) => /^[\w/.-]*$/.test(typed) && !isWhole(typed),
  };
}

export const extension: Extension = [
  autocompletion({ override: [complete], icons: false }),
  // A name in a skeleton is typed in all its places at once. Anywhere else, a second cursor would not be seen.
  EditorState.allowMultipleSelections.of(true),
  EditorState.transactionFilter.of((change: Transaction) => {
    const isUnseen = change.newSelection.ranges.length > 1 && !hasNextSnippetField(change.state);
    return isUnseen ? [change, { selection: change.newSelection.asSingle(), sequential: true }] : change;
  }),
  Prec.highest(keymap.of([{ key: "Tab", run: acceptCompletion }])),
];
