/** See `Summary` in crates/assist/src/answer.rs. */
export interface Field {
  name: string;
  type_name: string;
  description: string | null;
  required: boolean;
  values: string[];
}

/** Strings become text nodes, because a CRD's author may have written anything. */
function element(tag: string, className: string, ...content: (string | Node)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

export function fieldCard({ name, type_name, description, required, values }: Field): HTMLElement {
  const traits = required ? `${type_name}, required` : type_name;
  const card = element(
    "div",
    "field-card",
    element("p", "", element("strong", "", name), " ", element("span", "muted", traits)),
  );
  if (values.length > 0) {
    card.append(element("p", "", "One of", ...values.flatMap((value: string) => [" ", element("code", "", value)])));
  }
  if (description) card.append(element("p", "description", description));
  return card;
}
