// dist/embed.js. It is all that a page downloads until a playground scrolls into view.
import { ManifixPlayground } from "./element.js";
import { upgrade } from "./upgrade.js";

export { ManifixPlayground, upgrade };
export type { UpgradeOptions } from "./upgrade.js";

declare global {
  interface HTMLElementTagNameMap {
    "manifix-playground": ManifixPlayground;
  }
}

// A page may load the script twice, under two URLs.
if (!customElements.get("manifix-playground")) customElements.define("manifix-playground", ManifixPlayground);

// Options are in the URL because most site generators let one name a script, but not give it attributes.
const { upgrade: selector, go, ...attributes } = Object.fromEntries(new URL(import.meta.url).searchParams);
if (selector !== undefined) upgrade({ selector, go: go !== undefined, attributes });
