// The custom element `<manifix-playground>`.
import { importRuntime, locate, site } from "release:files";

import { codeIn, filesIn } from "./blocks.js";
import { readCrds } from "./crds.js";
import type { Block, MountedPlayground } from "./runtime.js";

const HOST_STYLES = new CSSStyleSheet();
// A browser that held its scroll position by the code block would lose it when the block gives way.
HOST_STYLES.replaceSync(":host { display: block; overflow-anchor: none } :host([hidden]) { display: none }");

/** A code block that becomes a playground when it scrolls into view. Fires `change` when the reader edits it. */
export class ManifixPlayground extends HTMLElement {
  static readonly observedAttributes = ["k8s", "theme", "readonly", "mode", "crds", "values", "site"];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #visibilityObserver = new IntersectionObserver(
    (entries: IntersectionObserverEntry[]) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) void this.#show();
    },
    { rootMargin: "200px" },
  );
  #mounted?: MountedPlayground;
  /** What Reset goes back to, if a script has set it. */
  #original?: string;
  /** The reader's texts, while the element is out of the document. */
  #detachedTexts: (string | undefined)[] = [];
  /** Counts the calls of `#show`, of which only the last may finish. */
  #generation = 0;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [HOST_STYLES];
    this.#root.append(document.createElement("slot"));
    // Outside the shadow root these do not look like typing in a field, so a page would take them for its hotkeys.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.#root.addEventListener(type, (event: Event) => {
        if (this.#mounted) event.stopPropagation();
      });
    }
    // A value that was set before the element was defined hides the accessor.
    const earlyValue = Object.getOwnPropertyDescriptor(this, "value");
    if (earlyValue && Reflect.deleteProperty(this, "value")) this.value = earlyValue.value as string;
  }

  /** The text or, of several files, the first. Setting it fires no `change`, and also sets what Reset goes back to. */
  get value(): string {
    return this.#blocks()[0]?.text ?? "";
  }

  set value(text: string) {
    this.#original = text;
    this.#detachedTexts[0] = undefined;
    this.#mounted?.restart(text);
  }

  /** The present text of each block that has a `data-file`, by that name. */
  get files(): Record<string, string> {
    return Object.fromEntries(this.#blocks().flatMap(({ name, text }) => (name === undefined ? [] : [[name, text]])));
  }

  #blocks(): Block[] {
    const files = filesIn(this);
    const written: [string | undefined, string][] = files.size > 0 ? [...files] : [[undefined, codeIn(this)]];
    const texts = this.#mounted?.texts() ?? this.#detachedTexts;
    return written.map(([name, code], index: number) => {
      const original = index === 0 ? (this.#original ?? code) : code;
      return { name, original, text: texts[index] ?? original };
    });
  }

  connectedCallback(): void {
    this.#visibilityObserver.observe(this);
    this.ownerDocument.addEventListener("change", this.#onOtherPlaygroundChange);
  }

  disconnectedCallback(): void {
    this.#generation++;
    this.#visibilityObserver.disconnect();
    this.ownerDocument.removeEventListener("change", this.#onOtherPlaygroundChange);
    this.#detachedTexts = this.#mounted?.texts() ?? this.#detachedTexts;
    this.#mounted?.close();
    this.#mounted = undefined;
    this.#root.replaceChildren(document.createElement("slot"));
  }

  attributeChangedCallback(): void {
    if (this.isConnected && this.#generation > 0) void this.#show();
  }

  /** Another playground may hold this one's CRDs. */
  readonly #onOtherPlaygroundChange = ({ target }: Event): void => {
    const mayMatter =
      target !== this && target instanceof ManifixPlayground && this.getAttribute("crds")?.includes("#");
    if (mayMatter && this.#mounted) void this.#show();
  };

  /** Starts the playground, or brings it up to date with the attributes. */
  async #show(): Promise<void> {
    this.#generation++;
    const generation = this.#generation;
    this.#visibilityObserver.disconnect();
    const loading = importRuntime().then(async (runtime) => runtime.load(locate));
    const [open, crds] = await Promise.all([loading.catch(console.error), readCrds(this)]);
    if (generation !== this.#generation) return;
    if (!open) {
      this.#showLoadFailure();
      return;
    }
    const options = {
      k8s: this.getAttribute("k8s"),
      theme: this.getAttribute("theme"),
      mode: this.getAttribute("mode"),
      readonly: this.hasAttribute("readonly"),
      site: this.getAttribute("site") ?? site,
      crds,
      values: this.getAttribute("values")?.match(/\S+/g) ?? [],
    };
    const onEdit = (): boolean => this.dispatchEvent(new Event("change", { bubbles: true }));
    this.#mounted ??= open(this.#root, this.#blocks(), onEdit);
    this.#mounted.configure(options);
  }

  #showLoadFailure(): void {
    const note = document.createElement("small");
    const retry = Object.assign(document.createElement("button"), { type: "button", textContent: "Try again" });
    retry.addEventListener("click", () => void this.#show());
    note.append("The playground for this example could not be loaded. ", retry);
    this.#root.replaceChildren(document.createElement("slot"), note);
  }
}
