// The heavy part of the embed: its wasm, CodeMirror and the styles.
import start, { Embed, SharedChecker } from "trunk:element.js";

import type { Crds } from "./crds.js";
import css from "./embed.css";

export { readShareLink } from "trunk:element.js";

export interface Options {
  k8s: string | null;
  theme: string | null;
  mode: string | null;
  readonly: boolean;
  site: string | undefined;
  crds: Crds;
  values: string[];
}

/** One file of a playground. */
export interface Block {
  /** Only a playground's one block may go without. */
  name?: string;
  /** What Reset goes back to. */
  original: string;
  text: string;
}

/** A playground that is showing. */
export interface MountedPlayground {
  /** Of each block. */
  texts(): string[];
  /** Puts `text` in place of the first text and of what Reset goes back to, without calling `onEdit`. */
  restart(text: string): void;
  configure(options: Options): void;
  close(): void;
}

type Open = (root: ShadowRoot, blocks: Block[], onEdit: () => void) => MountedPlayground;

// Adopted, because a strict Content-Security-Policy refuses a `style` element.
const styles = new CSSStyleSheet();
styles.replaceSync(css);

let loading: Promise<Open> | undefined;

/** Loads the wasm once for the whole page, or again if that has failed. */
export function load(locate: (name: string) => string): Promise<Open> {
  loading ??= start({ module_or_path: locate("element_bg.wasm") }).then(
    () => open.bind(undefined, new SharedChecker(locate)),
    (error: unknown) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

function open(checker: SharedChecker, root: ShadowRoot, blocks: Block[], onEdit: () => void): MountedPlayground {
  const container = Object.assign(document.createElement("div"), { id: "manifix" });
  if (!root.adoptedStyleSheets.includes(styles)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, styles];
  root.replaceChildren(container);
  let isRestarting = false;
  // `onEdit` is deferred, so that a listener may change the playground without finding it in the middle of an update.
  const embed = new Embed(checker, container, JSON.stringify(blocks), () => {
    if (!isRestarting) queueMicrotask(onEdit);
  });
  return {
    texts: () => embed.texts(),
    restart(text: string): void {
      isRestarting = true;
      embed.restart(text);
      isRestarting = false;
    },
    configure({ theme, site, ...rest }: Options): void {
      container.dataset.theme = theme ?? "";
      embed.configure(JSON.stringify({ ...rest, site: site && webAddress(site) }));
    },
    close(): void {
      embed.close();
    },
  };
}

/** The result becomes the target of a link, so only HTTP and HTTPS are allowed. */
function webAddress(site: string): string | undefined {
  if (!URL.canParse(site, document.baseURI)) return undefined;
  const url = new URL(site, document.baseURI);
  return /^https?:$/.test(url.protocol) ? url.href.split("#")[0] : undefined;
}
