import { importRuntime, locate, site } from "release:files";

import { codeIn } from "./blocks.js";
import { readCrds } from "./crds.js";
import type { Live } from "./runtime.js";

const BLOCK = new CSSStyleSheet();
// A browser that held its scroll position by the code block would lose it when the block gives way.
BLOCK.replaceSync(":host { display: block; overflow-anchor: none } :host([hidden]) { display: none }");

/** A code block that becomes a playground when it scrolls into view. Fires `change` when the reader edits it. */
export class ManifixPlayground extends HTMLElement {
  static readonly observedAttributes = ["k8s", "theme", "readonly", "mode", "crds", "site"];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #watcher = new IntersectionObserver(
    (entries: IntersectionObserverEntry[]) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) void this.#show();
    },
    { rootMargin: "200px" },
  );
  #live?: Live;
  /** What Reset goes back to, if a script has set it. */
  #original?: string;
  /** The reader's text, while the element is out of the document. */
  #parked?: string;
  /** Counts the calls of `#show`, of which only the last may finish. */
  #turn = 0;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [BLOCK];
    this.#root.append(document.createElement("slot"));
    // From outside the shadow root nobody can see that these are typing, so a page would take them for its hotkeys.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.#root.addEventListener(type, (event: Event) => {
        if (this.#live) event.stopPropagation();
      });
    }
    // A value that was set before the element was defined hides the accessor.
    const early = Object.getOwnPropertyDescriptor(this, "value");
    if (early && Reflect.deleteProperty(this, "value")) this.value = early.value as string;
  }

  /** The text. Setting it fires no `change`, and also sets what Reset goes back to. */
  get value(): string {
    return this.#live?.text() ?? this.#parked ?? this.#original ?? codeIn(this);
  }

  set value(text: string) {
    [this.#original, this.#parked] = [text, undefined];
    this.#live?.restart(text);
  }

  connectedCallback(): void {
    this.#watcher.observe(this);
    this.ownerDocument.addEventListener("change", this.#hearNeighbour);
  }

  disconnectedCallback(): void {
    this.#turn++;
    this.#watcher.disconnect();
    this.ownerDocument.removeEventListener("change", this.#hearNeighbour);
    this.#parked = this.#live?.text() ?? this.#parked;
    this.#live?.close();
    this.#live = undefined;
    this.#root.replaceChildren(document.createElement("slot"));
  }

  attributeChangedCallback(): void {
    if (this.isConnected && this.#turn > 0) void this.#show();
  }

  /** Another playground may hold this one's CRDs. */
  readonly #hearNeighbour = ({ target }: Event): void => {
    const mayMatter =
      target !== this && target instanceof ManifixPlayground && this.getAttribute("crds")?.includes("#");
    if (mayMatter && this.#live) void this.#show();
  };

  /** Starts the playground, or brings it up to date with the attributes. */
  async #show(): Promise<void> {
    const turn = ++this.#turn;
    this.#watcher.disconnect();
    const loading = importRuntime().then(async (runtime) => runtime.load(locate));
    const [open, crds] = await Promise.all([loading.catch(console.error), readCrds(this)]);
    if (turn !== this.#turn) return;
    if (!open) {
      const note = document.createElement("small");
      const retry = Object.assign(document.createElement("button"), { type: "button", textContent: "Try again" });
      retry.addEventListener("click", () => void this.#show());
      note.append("The playground for this example could not be loaded. ", retry);
      this.#root.replaceChildren(document.createElement("slot"), note);
      return;
    }
    const options = {
      k8s: this.getAttribute("k8s"),
      theme: this.getAttribute("theme"),
      mode: this.getAttribute("mode"),
      readonly: this.hasAttribute("readonly"),
      site: this.getAttribute("site") ?? site,
      crds,
    };
    const onEdit = (): boolean => this.dispatchEvent(new Event("change", { bubbles: true }));
    this.#live ??= open(this.#root, this.#original ?? codeIn(this), this.value, onEdit);
    this.#live.configure(options);
  }
}
