// Highlighting for Go. It is downloaded when Go is first shown.
import { StreamLanguage, indentUnit } from "@codemirror/language";
import { go } from "@codemirror/legacy-modes/mode/go";
import type { Extension } from "@codemirror/state";

const MARKER = /^\/\/ ?\+[a-z].*/;

/** Go, with markers told apart from the comments that they look like. */
const language = StreamLanguage.define({
  ...go,
  token: (stream, state) => (stream.match(MARKER) ? "annotation" : go.token(stream, state)),
});

export const extension: Extension = [language, indentUnit.of("\t")];
