// Indentation after Enter in YAML.
import { type IndentContext, indentService } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

/** A key with nothing after it but a block's header, an opening bracket or a comment. */
const OPEN_KEY = /^[^\s#][^#]*:(?: +(?:[|>][-+]?|[[{]))?(?: +#.*)? *$/;
const ENTRY = /^[^\s#[{][^#]*: /;

/** The new line goes under a key that has no value yet, or beside one that has. Otherwise it goes as the line above. */
export const indentation: Extension = indentService.of((context: IndentContext, position: number) => {
  if (context.simulatedBreak !== position) return undefined;
  const line = context.lineAt(position, -1).text;
  const content = line.replace(/^ *(- +)*/, "");
  const column = line.length - content.length;
  if (OPEN_KEY.test(content) || /^[[{] *$/.test(content)) return column + context.unit;
  return ENTRY.test(content) || /^[|>][-+]? *$/.test(content) ? column : undefined;
});
