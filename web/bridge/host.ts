import { type EditorState, Facet } from "@codemirror/state";

/** See `Event` in web/src/editor/mod.rs. */
export type EditorEvent = "Edited" | "Moved" | "FixAll" | "Explain" | "QuickFix" | { Reached: number };

/** See crates/protocol/src/task.rs. */
type Help = { Hover: number } | { Complete: { at: number; explicit: boolean } };

export interface Stretch {
  start: number;
  end: number;
}

/** The page, as the editor's extensions see it. */
export interface Host {
  tell(event: EditorEvent): void;
  /** Fills an empty element with the card of a marked problem. */
  describe(mark: number, content: Element): void;
  /** Replies with the engine's answer as JSON, if there is one. */
  assist(help: Help, reply: (json?: string) => void): void;
}

export const host = Facet.define<Host, Host | undefined>({ combine: (hosts) => hosts[0] });

export async function ask<Answer>(state: EditorState, help: Help): Promise<Answer | null> {
  const json = await new Promise<string | undefined>((reply) => state.facet(host)?.assist(help, reply));
  return JSON.parse(json ?? "null") as Answer | null;
}
