// Turns a page's code blocks into playgrounds.
import { codeIn, languageOf } from "./blocks.js";

export interface UpgradeOptions {
  /** Takes the `pre` blocks in or at these elements, whatever they hold. By default, those that hold a manifest. */
  selector?: string;
  /** Takes Go blocks too. */
  go?: boolean;
  /** Given to each playground. */
  attributes?: Record<string, string>;
}

function isManifest(pre: HTMLElement): boolean {
  const code = codeIn(pre);
  const language = languageOf(pre);
  const keys = [/^apiVersion:/m, /^kind:/m].filter((key: RegExp) => key.test(code));
  if (language) return /^ya?ml$/.test(language) && keys.length > 0;
  // MkDocs names no language unless it is told to. The first line tells a manifest from a command that holds one.
  const first = code.split("\n").find((line: string) => !/^\s*(#|---|$)/.test(line)) ?? "";
  return keys.length === 2 && /^\w+:/.test(first);
}

function isWanted(pre: HTMLElement, { selector, go }: UpgradeOptions): boolean {
  if (selector) return (pre.closest(selector) ?? pre.querySelector(selector)) !== null;
  if (languageOf(pre) === "go") return Boolean(go);
  return isManifest(pre);
}

function wrapInPlayground(pre: HTMLElement, attributes: Record<string, string>): void {
  const playground = document.createElement("manifix-playground");
  for (const [name, value] of Object.entries(attributes)) playground.setAttribute(name, value);
  if (languageOf(pre) === "go") playground.setAttribute("mode", "crd");
  const block = pre.closest("table.highlighttable, table.lntable") ?? pre;
  // MkDocs puts the title inside the table of a numbered block.
  block.before(...block.querySelectorAll("span.filename"), playground);
  playground.append(block);
}

/** Turns the page's code blocks into playgrounds, and those that are added later too. */
export function upgrade({ selector, go, attributes }: UpgradeOptions = {}): void {
  const seen = new WeakSet<Element>();
  const wrap = (pre: HTMLElement): void => {
    if (seen.has(pre) || pre.closest("manifix-playground, .no-manifix") || pre.querySelector(".no-manifix")) return;
    seen.add(pre);
    if (isWanted(pre, { selector, go })) wrapInPlayground(pre, attributes ?? {});
  };
  const wrapAll = (): void => {
    document.querySelectorAll("pre").forEach(wrap);
  };
  const start = (): void => {
    wrapAll();
    // Some themes fetch the next page and put it in place of this one.
    new MutationObserver(wrapAll).observe(document.documentElement, { childList: true, subtree: true });
  };
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
}
