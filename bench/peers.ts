// The two peers, set up with local, strict schemas of Kubernetes.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

interface Schema {
  $ref?: string;
  "x-kubernetes-group-version-kind"?: { group: string; version: string; kind: string }[];
}

/** The little of yaml-language-server that is used here. It is installed only for a benchmark run. */
interface LanguageServer {
  getLanguageService(host: object): {
    configure(settings: object): void;
    doValidation(document: unknown, isKubernetes: boolean): Promise<unknown[]>;
  };
}

interface Documents {
  TextDocument: { create(uri: string, language: string, version: number, text: string): unknown };
}

const KINDS = [
  "ConfigMap",
  "CronJob",
  "Deployment",
  "HorizontalPodAutoscaler",
  "Ingress",
  "NetworkPolicy",
  "PodDisruptionBudget",
  "Service",
  "ServiceAccount",
];

/** Both peers expect the older name for `$defs`. */
export function readDefinitions(path: string): Record<string, Schema> {
  const json = readFileSync(path, "utf8").replaceAll("$defs", "definitions");
  return (JSON.parse(json) as { definitions: Record<string, Schema> }).definitions;
}

/** Writes a self-contained schema for each kind, and returns the arguments that point kubeconform at them. */
export function kubeconformArguments(definitions: Record<string, Schema>, folder: string): string[] {
  const inline = (_: string, value: Schema | null): unknown =>
    typeof value?.$ref === "string" ? definitions[value.$ref.replace(/.*\//, "")] : value;
  mkdirSync(folder, { recursive: true });
  for (const schema of Object.values(definitions)) {
    const { kind, version } = schema["x-kubernetes-group-version-kind"]?.[0] ?? { kind: "", version: "" };
    if (!KINDS.includes(kind)) continue;
    writeFileSync(join(folder, `${kind}-${version}.json`.toLowerCase()), JSON.stringify(schema, inline));
  }
  return ["-strict", "-schema-location", join(folder, "{{ .ResourceKind }}-{{ .ResourceAPIVersion }}.json")];
}

/** Counts the problems in a text. Each request for a schema is answered from memory. */
export function languageServer(definitions: Record<string, Schema>): (text: string) => Promise<number> {
  const require = createRequire(resolve("bench/package.json"));
  const { TextDocument } = require("vscode-languageserver-textdocument") as Documents;
  const kinds = Object.keys(definitions).filter((name) => definitions[name]?.["x-kubernetes-group-version-kind"]);
  const all = { oneOf: kinds.map((name: string) => ({ $ref: `_definitions.json#/definitions/${name}` })) };
  const service = (require("yaml-language-server") as LanguageServer).getLanguageService({
    schemaRequestService: (uri: string): Promise<string> =>
      Promise.resolve(JSON.stringify(uri.endsWith("all.json") ? all : { definitions })),
    workspaceContext: { resolveRelativePath: (path: string, base: string): string => new URL(path, base).href },
    // Lets it pick one schema by the document's kind, which is its fast way.
    yamlSettings: { kubernetesCRDStoreEnabled: true },
  });
  // It takes only this address for Kubernetes' schema, and never downloads it here.
  const uri =
    "https://raw.githubusercontent.com/yannh/kubernetes-json-schema/master/v1.34.1-standalone-strict/all.json";
  service.configure({ validate: true, customTags: [], schemas: [{ uri, fileMatch: ["*.yaml"] }] });
  let version = 0;
  return async (text: string): Promise<number> =>
    (await service.doValidation(TextDocument.create("file:///bench.yaml", "yaml", ++version, text), true)).length;
}
