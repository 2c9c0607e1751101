import { search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";

/** The browser's own search sees only the lines that are drawn. */
export const extension: Extension = [search({ top: true }), keymap.of(searchKeymap)];
