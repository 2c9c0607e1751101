// Makes the elements of the output pane.

type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(className: string, onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return element("button", { type: "button", className, onclick }, ...children);
}

/** `path` is on a grid of 20 by 20, as the icons of web/src/components/controls/icon.rs are. */
export function iconButton(path: string, label: string, onclick: () => void): HTMLButtonElement {
  const svg = "http://www.w3.org/2000/svg";
  const icon = document.createElementNS(svg, "svg");
  icon.setAttribute("class", "icon");
  icon.setAttribute("viewBox", "0 0 20 20");
  icon.appendChild(document.createElementNS(svg, "path")).setAttribute("d", path);
  icon.ariaHidden = "true";
  return Object.assign(button("tool", onclick, icon), { title: label, ariaLabel: label });
}

/** A sentence with names between backticks. */
export function prose(text: string): Child[] {
  return text.split("`").map((part: string, index: number) => (index % 2 === 1 ? element("code", {}, part) : part));
}

/** Keeps a part of the pane as it is for as long as what it shows is the same, so that the focus stays in it. */
export class Slot {
  #shown?: string;

  constructor(readonly root: HTMLElement) {}

  show(content: unknown, draw: () => Child[]): void {
    const json = JSON.stringify(content);
    if (json !== this.#shown) this.root.replaceChildren(...draw());
    this.#shown = json;
  }
}
