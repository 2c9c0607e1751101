// The extensions for each language. See `Syntax` in web/src/editor/mod.rs.
import type { Extension } from "@codemirror/state";

import { visibleTabs } from "./appearance";
import { indentation } from "./indent";
import { lazy } from "./lazy";
import { yaml } from "./yaml";

export type Language = "yaml" | "template" | "go" | "plain";

export const languages: Record<Language, Extension> = {
  yaml: [yaml, visibleTabs, indentation],
  template: [lazy(() => import("./template"), "when shown"), visibleTabs, indentation],
  go: lazy(() => import("./go"), "when shown"),
  plain: [],
};
