// Highlighting for YAML, a line at a time. A grammar would have to parse all that lies above the visible lines, which
// holds up the main thread in a long file. And here a mistake does not spoil the colours of the lines after it.
import { StreamLanguage, type StringStream } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

export interface YamlState {
  /** What the next character belongs to, if that has begun. A template's action may interrupt any of these. */
  within?: "block" | "comment" | '"' | "'";
  /** The column of the last key or dash. The lines of a block of text stand to the right of it. */
  ownerColumn: number;
  /** Whether a `|` or a `>` has started a block of text that has not ended yet. */
  hasOpenBlock: boolean;
  /** This and the next are of the present line. */
  hasKey: boolean;
  openBrackets: number;
}

const QUOTED_KEY = /^("(\\.|[^"\\]){0,300}"|'[^']{0,300}')(?= *:)/;
const PLAIN_KEY = /^[^\s"'{}[\],]([^ {}[\],]| (?!#)){0,300}?(?= *:(\s|$))/;
const BLOCK_HEADER = /^[|>][-+\d]*(?=\s*(#|{{|$))/;
/** A value without quotes ends before a comment or an action. */
const PLAIN_VALUE = /^.([^ {]|{(?!{)| (?!#))*/;
const PLAIN_VALUE_IN_BRACKETS = /^.([^ {}[\],]| (?!#))*/;

export const startState = (): YamlState => ({ ownerColumn: -1, hasOpenBlock: false, hasKey: false, openBrackets: 0 });

/** Must come before the first token of each line. */
export function startLine(stream: StringStream, state: YamlState): void {
  const saysNothingOfDepth = /^\s*({{|$)/.test(stream.string);
  state.hasOpenBlock &&= saysNothingOfDepth || stream.indentation() > state.ownerColumn;
  state.within = state.hasOpenBlock ? "block" : undefined;
  state.hasKey = false;
  state.openBrackets = 0;
}

/** Reads one token, and never past the start of an action. */
export function yamlToken(stream: StringStream, state: YamlState): string | null {
  switch (state.within) {
    case undefined:
      return stream.eatSpace() ? null : (punctuation(stream, state) ?? key(stream, state) ?? value(stream, state));
    case "block":
    case "comment":
      stream.next();
      if (!stream.skipTo("{{")) stream.skipToEnd();
      return state.within === "comment" ? "comment" : null;
    default:
      if (stream.eat(state.within)) state.within = undefined;
      else stream.match(state.within === '"' ? /^\\?.[^"\\{]*/s : /^.[^'{]*/s);
      return "string";
  }
}

function punctuation(stream: StringStream, state: YamlState): string | undefined {
  if (stream.match(/^-(?=\s|$)/)) {
    state.ownerColumn = stream.start;
  } else if (stream.eat(/[[{]/)) {
    state.openBrackets += 1;
  } else if (stream.eat(/[\]}]/)) {
    state.openBrackets -= 1;
  } else if (!stream.match(stream.sol() ? /^(---|\.\.\.|\?)(?=\s|$)/ : /^([,:]|\?(?=\s))/)) {
    return undefined;
  }
  return "punctuation";
}

function key(stream: StringStream, state: YamlState): string | undefined {
  const mayStart = (!state.hasKey || state.openBrackets > 0) && stream.peek() !== "#";
  if (!mayStart || !(stream.match(QUOTED_KEY) ?? stream.match(PLAIN_KEY))) return undefined;
  if (!state.hasKey) state.ownerColumn = stream.start;
  state.hasKey = true;
  return "propertyName";
}

function value(stream: StringStream, state: YamlState): string | null {
  const first = stream.peek();
  if (first === '"' || first === "'" || first === "#") {
    stream.next();
    state.within = first === "#" ? "comment" : first;
    return first === "#" ? "comment" : "string";
  }
  if (stream.match(BLOCK_HEADER)) {
    state.hasOpenBlock = true;
    return "string";
  }
  // An anchor, an alias or a tag.
  if (stream.match(/^[&*!][^\s,\]}]*/)) return "keyword";
  if (!stream.match(state.openBrackets > 0 ? PLAIN_VALUE_IN_BRACKETS : PLAIN_VALUE)) stream.next();
  return null;
}

export const yaml: Extension = StreamLanguage.define<YamlState>({
  startState,
  token(stream: StringStream, state: YamlState): string | null {
    if (stream.sol()) startLine(stream, state);
    return yamlToken(stream, state);
  },
  languageData: { commentTokens: { line: "#" } },
});
