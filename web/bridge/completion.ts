// Completion of keys and values, from the worker. It is downloaded when an editor is first focused.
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

import type { CompletionItem, Completions } from "../../crates/protocol/src/types";
import { fieldCard } from "./field-card";
import { askHost } from "./host";

function toOption({ label, detail, description, required, snippet }: CompletionItem, rank: number): Completion {
  const info = (): HTMLElement => fieldCard({ name: label, type_name: detail, description, required, values: [] });
  return snippetCompletion(snippet, {
    label,
    detail,
    info: description ? info : undefined,
    // Keeps the engine's order. CodeMirror takes no boost below -99.
    boost: Math.max(-rank, -99),
  });
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  // While the user types, the list opens only in a word, after a key, or where a helper's name starts.
  if (!context.explicit && !context.matchBefore(/[\w/.]|: |(include|template) "/)) return null;
  const result = await askHost<Completions>(context.state, {
    Complete: { at: context.pos, explicit: context.explicit },
  });
  if (!result) return null;
  // After a whole value, Enter has to start a new line.
  const isWholeValue = (typed: string): boolean =>
    result.items.some(({ kind, label }) => kind === "value" && label === typed);
  if (!context.explicit && isWholeValue(context.state.sliceDoc(result.range.start, context.pos))) return null;
  // In a template, a dot leads to other keys.
  const entersKey = (typed: string): boolean =>
    typed.endsWith(".") && !result.items.some(({ label }) => label.startsWith(typed));
  return {
    from: result.range.start,
    to: result.range.end,
    options: result.items.map(toOption),
    validFor: (typed: string) => /^[\w/.-]*$/.test(typed) && !isWholeValue(typed) && !entersKey(typed),
  };
}

export const extension: Extension = [
  autocompletion({ override: [complete], icons: false }),
  // A name in a skeleton is typed in all its places at once. Anywhere else, a second cursor would be invisible.
  EditorState.allowMultipleSelections.of(true),
  EditorState.transactionFilter.of((transaction: Transaction) => {
    const hasStrayCursor = transaction.newSelection.ranges.length > 1 && !hasNextSnippetField(transaction.state);
    return hasStrayCursor
      ? [transaction, { selection: transaction.newSelection.asSingle(), sequential: true }]
      : transaction;
  }),
  Prec.highest(keymap.of([{ key: "Tab", run: acceptCompletion }])),
];
