// What the `crds` attribute names: elements of the page, as `#id`, and URLs.
import { codeIn } from "./blocks.js";

export interface Crds {
  files: { name: string; text: string }[];
  /** The references that could not be read. */
  missing: string[];
}

/** Many playgrounds of a page name the same file. */
const downloads = new Map<string, Promise<string | undefined>>();

async function download(url: string): Promise<string | undefined> {
  const response = await fetch(url);
  return response.ok ? response.text() : undefined;
}

async function read(reference: string, from: Element): Promise<string | undefined> {
  if (reference.startsWith("#")) {
    const element = (from.getRootNode() as Document | ShadowRoot).getElementById(reference.slice(1));
    if (!element) return undefined;
    const playground = element.closest("manifix-playground") ?? element.querySelector("manifix-playground");
    return playground?.value ?? codeIn(element);
  }
  const url = new URL(reference, from.baseURI).href;
  const pending = downloads.get(url) ?? download(url).catch(() => undefined);
  downloads.set(url, pending);
  const text = await pending;
  if (text === undefined) downloads.delete(url);
  return text;
}

export async function readCrds(element: Element): Promise<Crds> {
  const names = element.getAttribute("crds")?.match(/\S+/g) ?? [];
  const texts = await Promise.all(names.map((name: string) => read(name, element).catch(() => undefined)));
  const crds: Crds = { files: [], missing: [] };
  for (const [index, name] of names.entries()) {
    const text = texts[index];
    if (text === undefined) crds.missing.push(name);
    else crds.files.push({ name, text });
  }
  return crds;
}
