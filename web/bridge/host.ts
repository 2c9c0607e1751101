import { Facet } from "@codemirror/state";

/** See `Event` in web/src/editor/mod.rs. */
export type EditorEvent = "Edited" | "Moved" | "FixAll" | "Explain" | { QuickFix: number } | { Reached: number };

/** The page, as the editor's extensions see it. */
export interface Host {
  tell(event: EditorEvent): void;
  /** Fills an empty element with the card of a marked problem. */
  describe(mark: number, content: Element): void;
  /** The engine's answer as JSON, which is `null` if it has none. */
  assist(task: "Hover" | "Complete", position: number): Promise<string>;
}

export const host = Facet.define<Host, Host | undefined>({ combine: (hosts) => hosts[0] });
