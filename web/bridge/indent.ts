// Indentation after Enter in YAML.
import { type IndentContext, indentService } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

/** A key with nothing after it but a block's header or a comment. The first group is what stands before the key. */
const OPEN_KEY = /^( *(?:- +)*)[^\s#][^#]*:(?: +[|>][-+]?)?(?: +#.*)? *$/;

/** Indents the line after `metadata:`. YAML's grammar cannot, because it takes that for a key with a null value. */
export const indentUnderKey: Extension = indentService.of((context: IndentContext, position: number) => {
  if (context.simulatedBreak !== position) return undefined;
  const before = OPEN_KEY.exec(context.lineAt(position, -1).text)?.[1];
  return before === undefined ? undefined : before.length + context.unit;
});
