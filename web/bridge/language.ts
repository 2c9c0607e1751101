// The extensions for each language. See `Syntax` in web/src/editor/mod.rs.
import { yaml } from "@codemirror/lang-yaml";
import type { Extension } from "@codemirror/state";

import { visibleTabs } from "./appearance";
import { indentUnderKey } from "./indent";
import { lazy } from "./lazy";

export type Language = "yaml" | "template" | "go" | "plain";

export const languages: Record<Language, Extension> = {
  yaml: [yaml(), visibleTabs, indentUnderKey],
  template: [lazy(() => import("./template"), "when shown"), visibleTabs, indentUnderKey],
  go: lazy(() => import("./go"), "when shown"),
  plain: [],
};
