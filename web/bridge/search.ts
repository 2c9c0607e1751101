// Find and replace. The browser's own search sees only the lines that are drawn.
import { search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";

export const extension: Extension = [search({ top: true }), keymap.of(searchKeymap)];
