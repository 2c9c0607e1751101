// Highlighting for Helm's templates: YAML with actions in it. It is downloaded when one is first shown.
import { StreamLanguage, type StringStream } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

interface State {
  within: "text" | "action" | "action's comment" | "action's raw string";
  /** The quote of the YAML string that is open, or `#` in a comment. An action may interrupt either. */
  opener: string;
}

const KEY = /^[\w./-]+(?=:(\s|$))/;

/** Reads up to and including `end`, or else the rest of the line. */
function readUntil(end: string, stream: StringStream, state: State): void {
  if (stream.skipTo(end) && stream.match(end)) state.within = "action";
  else stream.skipToEnd();
}

function actionToken(stream: StringStream, state: State): string | null {
  if (stream.match(/^-?}}/)) {
    state.within = "text";
    return "annotation";
  }
  if (stream.match("/*")) {
    state.within = "action's comment";
    return "comment";
  }
  if (stream.eat("`")) {
    state.within = "action's raw string";
    return "string";
  }
  if (stream.match(/^"(\\.|[^"\\])*"?/)) return "string";
  if (stream.match(/^[.$][\w.]*/)) return "annotation";
  if (stream.match(/^[a-z]\w*/i)) return "keyword";
  if (stream.match(/^[|():=,]/)) return "punctuation";
  stream.next();
  return null;
}

function textToken(stream: StringStream, state: State): string | null {
  if (stream.sol()) state.opener = "";
  if (stream.match(/^{{-?/)) {
    state.within = "action";
    return "annotation";
  }
  const before = stream.string.slice(0, stream.pos);
  if (state.opener === "") {
    if (/^[\s-]*$/.test(before) && stream.match(/^(- |---)/)) return "punctuation";
    if (/^[\s-]*$/.test(before) && stream.match(KEY)) return "propertyName";
    if (stream.match(/^:(?=\s|$)/)) return "punctuation";
    const character = stream.next() ?? "";
    if (!/["'#]/.test(character) || !/(^|[\s[,])$/.test(before)) return null;
    state.opener = character;
  } else if (stream.next() === state.opener && state.opener !== "#") {
    state.opener = "";
    return "string";
  }
  return state.opener === "#" ? "comment" : "string";
}

export const extension: Extension = StreamLanguage.define<State>({
  startState: () => ({ within: "text", opener: "" }),
  token(stream: StringStream, state: State): string | null {
    switch (state.within) {
      case "text":
        return textToken(stream, state);
      case "action":
        return actionToken(stream, state);
      case "action's comment":
        readUntil("*/", stream, state);
        return "comment";
      case "action's raw string":
        readUntil("`", stream, state);
        return "string";
    }
  },
  languageData: { commentTokens: { block: { open: "{{/*", close: "*/}}" } } },
});
