// The inputs of the growth benchmark, each of any size.
import { bundle, longDocument } from "./manifests.js";
import type { Files } from "./processes.js";

export interface GrowingInput {
  /** What is counted, in the plural. */
  what: string;
  /** The smaller of the two counts. */
  count: number;
  files: (count: number) => Files;
  /** The rule that its faults break, and how many diagnostics `check` gives for them. None if it is valid. */
  faults?: { code: string; count: (count: number) => number };
}

export const repeated = (count: number, text: (at: string) => string): string =>
  Array.from({ length: count }, (_: unknown, at: number) => text(String(at))).join("");

const object = (apiVersion: string, kind: string, name: string, body: string): string =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n${body}`;

const list = (count: number, item: (at: string) => string): string =>
  "apiVersion: v1\nkind: List\nitems:\n" +
  repeated(count, (at: string) => `- ${item(at).trimEnd().replaceAll("\n", "\n  ")}\n`);

export const pod = (containers: string): string => object("v1", "Pod", "app", `spec:\n  containers:\n${containers}`);
export const container = (at: string, rest: string): string => `  - name: app${at}\n    image: app:1\n${rest}`;
export const configMap = (name: string, data: string): string => object("v1", "ConfigMap", name, `data:\n${data}`);

export const service = (name: string, selector: string): string =>
  object("v1", "Service", name, `spec:\n  ${selector}:\n    app: ${name}\n  ports:\n  - port: 80\n`);

const oldIngress = (at: string): string =>
  object("extensions/v1beta1", "Ingress", `app${at}`, "spec:\n  backend:\n    serviceName: app\n    servicePort: 80\n");

const WIDGET_CRD = object(
  "apiextensions.k8s.io/v1",
  "CustomResourceDefinition",
  "widgets.example.com",
  `spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          parts:
            type: array
            items:
              type: object
              properties:
                name: {type: string}
                colour: {type: string}
`,
);

function widget(count: number): Files {
  const parts = repeated(count, (at: string) => `- name: part${at}\n  colur: red\n`);
  return { "crd.yaml": WIDGET_CRD, "widget.yaml": object("example.com/v1", "Widget", "app", `parts:\n${parts}`) };
}

/** The CRD has as many fields as the resource has typos. */
function wideWidget(count: number): Files {
  const properties = repeated(count, (at: string) => `          field${at}: {type: string}\n`);
  const fields = repeated(count, (at: string) => `feild${at}: a\n`);
  return { "crd.yaml": WIDGET_CRD + properties, "widget.yaml": object("example.com/v1", "Widget", "app", fields) };
}

function goTypes(count: number): Files {
  const fields = repeated(count, (at: string) => `\tPart${at} Part${at} \`json:"part${at}"\`\n`);
  const types = repeated(count, (at: string) => `\ntype Part${at} struct {\n\tName strng \`json:"name"\`\n}\n`);
  const text = `// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
type Widget struct {
\tmetav1.TypeMeta \`json:",inline"\`
\tmetav1.ObjectMeta \`json:"metadata,omitempty"\`
${fields}}
${types}`;
  return { "types.go": text };
}

/** The files of `one` for each number below `count`. */
export function forEach(count: number, one: (at: string) => Files): Files {
  return Object.fromEntries(Array.from({ length: count }, (_: unknown, at) => Object.entries(one(String(at)))).flat());
}

/** Each Pod asks its ConfigMap for a key that is a typo of the one that it has. */
const references = (count: number): Files =>
  forEach(count, (at: string) => {
    const env = `    env:\n    - name: A\n      valueFrom:\n        configMapKeyRef: {name: settings${at}, key: timeuot}\n`;
    return {
      [`settings${at}.yaml`]: configMap(`settings${at}`, "  timeout: 30s\n"),
      [`pod${at}.yaml`]: pod(container("", env)).replace("name: app", `name: app${at}`),
    };
  });

const oneFile =
  (text: (count: number) => string) =>
  (count: number): Files => ({ "input.yaml": text(count) });
export const each = (code: string): NonNullable<GrowingInput["faults"]> => ({
  code,
  count: (count: number) => count,
});

export const GROWING_INPUTS: GrowingInput[] = [
  { what: "lines in many documents", count: 50_000, files: oneFile(bundle) },
  { what: "lines in one document", count: 50_000, files: oneFile(longDocument) },
  {
    what: "errors in one Deployment",
    count: 1_000,
    files: oneFile((count: number) => longDocument(2 * count + 51, "7")),
    faults: each("wrong-type"),
  },
  {
    what: "old Ingresses in a List",
    count: 100,
    files: oneFile((count: number) => list(count, oldIngress)),
    faults: each("unserved-version"),
  },
  {
    what: "objects with a typo in a List",
    count: 300,
    files: oneFile((count: number) => list(count, (at: string) => service(`app${at}`, "selectr"))),
    faults: each("unknown-field"),
  },
  { what: "misspelt fields in a custom resource", count: 300, files: widget, faults: each("unknown-field") },
  { what: "different misspelt fields in one map of it", count: 300, files: wideWidget, faults: each("unknown-field") },
  {
    what: "misspelt keys in one document",
    count: 100,
    files: oneFile((count: number) => {
      const variables = repeated(count, (at: string) => `    - name: V${at}\n      valeu: a\n`);
      return pod(container("", `    env:\n${variables}`));
    }),
    faults: each("unknown-field"),
  },
  {
    what: "unquoted numbers in a ConfigMap",
    count: 2_000,
    files: oneFile((count: number) => {
      const data = repeated(count, (at: string) => `  key${at}: ${at}\n`);
      return configMap("app", data);
    }),
    faults: each("wrong-type"),
  },
  { what: "unknown Go types", count: 200, files: goTypes, faults: each("unknown-type") },
  {
    what: "duplicate keys",
    count: 100_000,
    files: oneFile((count: number) => configMap("app", "  key: words\n".repeat(count))),
    faults: { code: "duplicate-key", count: () => 10_000 },
  },
  {
    what: "containers with a misplaced `privileged`",
    count: 10,
    files: oneFile((count: number) => pod(repeated(count, (at: string) => container(at, "    privileged: true\n")))),
    faults: each("missing-parent"),
  },
  { what: "references with a typo", count: 300, files: references, faults: each("key-miss") },
];
