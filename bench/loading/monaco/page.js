// The peer's page: Monaco with no other language, and monaco-yaml with the schema of a Pod.
import * as monaco from "monaco-editor/esm/vs/editor/edcore.main.js";
import "monaco-editor/esm/vs/basic-languages/yaml/yaml.contribution.js";
import { configureMonacoYaml } from "monaco-yaml";

import opening from "../../../web/examples/under-indented.yaml";

const { URL, Worker, document, location } = globalThis;

globalThis.MonacoEnvironment = {
  getWorker: (_, label) => new Worker(label === "yaml" ? "yaml-worker.js" : "editor-worker.js", { type: "module" }),
};
configureMonacoYaml(monaco, {
  enableSchemaRequest: true,
  schemas: [{ uri: new URL("pod.json", location.href).href, fileMatch: ["*.yaml"] }],
});
const model = monaco.editor.createModel(opening, "yaml", monaco.Uri.parse("file:///pod.yaml"));
monaco.editor.create(document.body, { model });
