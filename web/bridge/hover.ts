import type { Extension } from "@codemirror/state";
import { type EditorView, type Tooltip, hoverTooltip } from "@codemirror/view";

import { type Field, fieldCard } from "./field-card";
import { type Stretch, ask } from "./host";
import { problemsIn } from "./problems";

async function describeField({ state }: EditorView, position: number): Promise<Tooltip | null> {
  // What is wrong matters more.
  if (problemsIn(state, position, position).length > 0) return null;
  const hover = await ask<{ range: Stretch; field: Field }>(state, { Hover: position });
  return hover && { pos: hover.range.start, end: hover.range.end, create: () => ({ dom: fieldCard(hover.field) }) };
}

export const hover: Extension = hoverTooltip(describeField, { hideOnChange: true, hoverTime: 450 });
