// Builds the peer's page, as small as its documentation allows.
// monaco-editor is held at 0.52, since monaco-yaml's worker imports a path that the newest does not export.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { build } from "esbuild";

import { readDefinitions } from "../peers";

const HTML = `<!doctype html>
<link rel="icon" href="data:," />
<link rel="stylesheet" href="page.css" />
<script type="module" src="page.js"></script>
<body style="height: 90vh"></body>`;

export async function buildMonaco(definitionsFile: string, folder: string): Promise<void> {
  await build({
    entryPoints: {
      page: "bench/loading/monaco/page.js",
      "editor-worker": "bench/node_modules/monaco-editor/esm/vs/editor/editor.worker.js",
      "yaml-worker": "bench/node_modules/monaco-yaml/yaml.worker.js",
    },
    outdir: folder,
    bundle: true,
    minify: true,
    format: "esm",
    loader: { ".ttf": "file", ".yaml": "text" },
  });
  writeFileSync(join(folder, "index.html"), HTML);

  // It has the types of every kind, as manifix's pack does, and like the pack it has no prose.
  const schema = { $ref: "#/definitions/io.k8s.api.core.v1.Pod", definitions: readDefinitions(definitionsFile) };
  const withoutProse = (key: string, value: unknown): unknown =>
    key === "description" && typeof value === "string" ? undefined : value;
  writeFileSync(join(folder, "pod.json"), JSON.stringify(schema, withoutProse));
}
