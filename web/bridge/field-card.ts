// The card that describes a field, in a hover or beside a completion.
import type { FieldSummary } from "../../crates/protocol/src/types";

/** Strings become text nodes, because a CRD's author may have written anything. */
function element(tag: string, className: string, ...content: (string | Node)[]): HTMLElement {
  const created = Object.assign(document.createElement(tag), { className });
  created.append(...content);
  return created;
}

export function fieldCard({ name, type_name, description, required, values }: FieldSummary): HTMLElement {
  const typeLabel = required ? `${type_name}, required` : type_name;
  const heading = element("p", "", element("strong", "", name), " ", element("span", "muted", typeLabel));
  const card = element("div", "field-card", heading);
  if (values.length > 0) {
    const allowed = element("p", "", "One of");
    for (const value of values) allowed.append(" ", element("code", "", value));
    card.append(allowed);
  }
  if (description) card.append(element("p", "description", description));
  return card;
}
