// The tooltip that describes the field under the pointer.
import type { Extension } from "@codemirror/state";
import { type EditorView, type Tooltip, hoverTooltip } from "@codemirror/view";

import type { Hover } from "../../crates/protocol/src/types";
import { fieldCard } from "./field-card";
import { askHost } from "./host";
import { problemsIn } from "./problems";

async function describeField({ state }: EditorView, position: number): Promise<Tooltip | null> {
  // A problem's tooltip takes precedence.
  if (problemsIn(state, position, position).length > 0) return null;
  const hover = await askHost<Hover>(state, { Hover: position });
  if (!hover) return null;
  return { pos: hover.range.start, end: hover.range.end, create: () => ({ dom: fieldCard(hover.field) }) };
}

export const hover: Extension = hoverTooltip(describeField, { hideOnChange: true, hoverTime: 450 });
