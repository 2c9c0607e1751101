// How code looks in the editor and in viewers.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import {
  Decoration,
  type EditorView,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
  highlightSpecialChars,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

const tokenClasses = HighlightStyle.define([
  { tag: tags.propertyName, class: "token-key" },
  { tag: tags.string, class: "token-string" },
  { tag: tags.comment, class: "token-comment" },
  { tag: [tags.typeName, tags.keyword, tags.atom], class: "token-keyword" },
  { tag: tags.annotation, class: "token-marker" },
  { tag: [tags.punctuation, tags.meta], class: "token-punctuation" },
]);

const tabDecorator = new MatchDecorator({ regexp: /\t/g, decoration: Decoration.mark({ class: "cm-highlightTab" }) });

/** For YAML, which does not allow tabs in indentation. */
export const visibleTabs = ViewPlugin.define(
  (view: EditorView) => ({
    marks: tabDecorator.createDeco(view),
    update(update: ViewUpdate): void {
      this.marks = tabDecorator.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

/** Highlighting, line numbers, and a sign for each invisible character. The colours are in web/style/editor.css. */
export const appearance: Extension = [
  syntaxHighlighting(tokenClasses),
  lineNumbers(),
  highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
];
