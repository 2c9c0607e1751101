// How the editor's extensions reach the page.
import { type EditorState, Facet } from "@codemirror/state";

import type { AssistQuery } from "../../crates/protocol/src/types";

/** See `Event` in web/src/editor/mod.rs. */
export type EditorEvent = "Edited" | "Moved" | "FixAll" | "Explain" | "QuickFix" | { Reached: number };

/** The page, as the editor's extensions see it. */
export interface Host {
  onEvent(event: EditorEvent): void;
  /** Fills an empty element with the card of a marked problem. */
  onTooltip(mark: number, content: Element): void;
  /** Replies with the engine's result as JSON, if there is one. */
  onAssist(query: AssistQuery, reply: (json?: string) => void): void;
}

export const host = Facet.define<Host, Host | undefined>({ combine: (hosts) => hosts[0] });

export async function askHost<Result>(state: EditorState, query: AssistQuery): Promise<Result | null> {
  const json = await new Promise<string | undefined>((reply) => state.facet(host)?.onAssist(query, reply));
  return JSON.parse(json ?? "null") as Result | null;
}
