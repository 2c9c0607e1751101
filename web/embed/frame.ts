// The script of dist/embed.html: one playground, as the fragment of the URL describes it.
import { importRuntime, locate } from "release:files";

import "./index.js";

/** See `SharedExample` in web/src/embed/link.rs. */
interface SharedExample {
  text: string;
  k8s: string | null;
  mode: string;
  crds: string[];
  files: { name: string; text: string }[];
  values: string[];
}

async function exampleIn(fragment: URLSearchParams): Promise<SharedExample> {
  const share = fragment.get("share");
  if (share === null) {
    return {
      text: fragment.get("text") ?? "",
      k8s: null,
      mode: "",
      crds: fragment.getAll("crd"),
      files: [],
      values: [],
    };
  }
  const runtime = await importRuntime();
  await runtime.load(locate);
  return JSON.parse(await runtime.readShareLink(`#share=${share}`)) as SharedExample;
}

async function show(): Promise<void> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const { text, k8s, mode, crds, files, values } = await exampleIn(fragment);
  const playground = document.createElement("manifix-playground");
  // `crds` and `site` are not taken from the fragment: a link must not make this page fetch or lead elsewhere.
  for (const [name, fallback] of Object.entries({ k8s, mode, theme: null, readonly: null })) {
    const value = fragment.get(name) ?? fallback;
    if (value !== null) playground.setAttribute(name, value);
  }
  const crdBlocks = crds.map((textContent: string, index: number) =>
    Object.assign(document.createElement("pre"), { id: `crd-${String(index + 1)}`, hidden: true, textContent }),
  );
  playground.setAttribute("crds", crdBlocks.map(({ id }) => `#${id}`).join(" "));
  playground.setAttribute("values", values.join(" "));
  if (files.length === 0) playground.append(Object.assign(document.createElement("pre"), { textContent: text }));
  for (const file of files) {
    const block = Object.assign(document.createElement("pre"), { textContent: file.text });
    playground.appendChild(block).dataset.file = file.name;
  }
  document.body.replaceChildren(playground, ...crdBlocks);
}

function refresh(): void {
  show().catch((error: unknown) => {
    document.body.textContent = `This example cannot be shown: ${String(error)}.`;
  });
}

refresh();
addEventListener("hashchange", refresh);
