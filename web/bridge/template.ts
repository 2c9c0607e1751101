// Highlighting for Helm's templates: YAML with actions in it. It is downloaded when one is first shown.
import { StreamLanguage, type StringStream } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

import { type YamlState, startLine, startState, yamlToken } from "./yaml";

interface State extends YamlState {
  part: "text" | "action" | "action's comment" | "action's raw string";
}

/** Reads up to and including `end`, or else the rest of the line. */
function readUntil(end: string, stream: StringStream, state: State): void {
  if (stream.skipTo(end) && stream.match(end)) state.part = "action";
  else stream.skipToEnd();
}

function actionToken(stream: StringStream, state: State): string | null {
  if (stream.match(/^-?}}/)) {
    state.part = "text";
    return "annotation";
  }
  if (stream.match("/*")) {
    state.part = "action's comment";
    return "comment";
  }
  if (stream.eat("`")) {
    state.part = "action's raw string";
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
  if (stream.sol()) startLine(stream, state);
  if (!stream.match(/^{{-?/)) return yamlToken(stream, state);
  state.part = "action";
  return "annotation";
}

export const extension: Extension = StreamLanguage.define<State>({
  startState: () => ({ ...startState(), part: "text" }),
  token(stream: StringStream, state: State): string | null {
    switch (state.part) {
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
