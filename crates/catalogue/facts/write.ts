// Writes the facts of the kinds that no `kcr_*` crate has, in the shapes of ../build/model.rs. `./dev catalogue-facts`
// runs it. The packages are read as text, and none of their code is run.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

interface Schema {
  type?: string;
  format?: string;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  default?: unknown;
}

interface Field {
  name: string;
  type: number;
  required?: true;
}

type Type = string | { Enum: string[] } | { List: number } | { Map: number } | Record<string, Field[]>;

interface Source {
  /** Its name under `@kubernetes-models`. */
  package: string;
  /** The month in which the package first had these CRDs. */
  release: string;
  groups: string[];
}

const SOURCES: Source[] = [
  { package: "argo-rollouts", release: "2023-06", groups: ["argoproj.io"] },
  {
    package: "knative",
    release: "2023-06",
    groups: ["eventing", "flows", "messaging", "serving", "sources"].map((name) => `${name}.knative.dev`),
  },
];

/** The packages do not tell a kind's scope. */
const CLUSTER_KINDS = ["ClusterAnalysisTemplate"];

/** The packages have lost `x-kubernetes-preserve-unknown-fields`, which Knative Eventing uses widely. */
const OPEN_GROUPS = /^(eventing|flows|messaging|sources)\./;

const SCALARS: Record<string, string> = { boolean: "Boolean", integer: "Integer", number: "Number", string: "String" };

/** The types of one group, each held once. */
class Types {
  private readonly ids = new Map<string, number>();
  readonly all: Type[] = [];

  /** If `isOpen`, every object in the schema also takes fields that it does not list. */
  add(schema: Schema, isOpen: boolean): number {
    const type = this.convert(schema, isOpen);
    const key = JSON.stringify(type);
    const id = this.ids.get(key) ?? this.all.push(type) - 1;
    this.ids.set(key, id);
    return id;
  }

  private convert(schema: Schema, isOpen: boolean): Type {
    if (schema.format === "int-or-string") return "IntOrString";
    if (schema.type === "string" && schema.enum) return { Enum: schema.enum };
    if (schema.type === "array") return { List: this.add(schema.items ?? {}, isOpen) };
    if (schema.type === "object") return this.object(schema, isOpen);
    return SCALARS[schema.type ?? ""] ?? "Any";
  }

  private object(schema: Schema, isInOpen: boolean): Type {
    const { properties = {}, additionalProperties, required = [] } = schema;
    if (typeof additionalProperties === "object") return { Map: this.add(additionalProperties, isInOpen) };
    if (Object.keys(properties).length === 0) return "Any";
    // A Pod's spec gains fields with each Kubernetes, and Knative hides some behind feature flags.
    const isOpen = isInOpen || "containers" in properties;
    const fields = Object.entries(properties).map(([name, property]): Field => {
      const field = { name, type: this.add(property, isOpen || name === "metadata") };
      return !isOpen && required.includes(name) && property.default === undefined
        ? { ...field, required: true }
        : field;
    });
    return isOpen ? { OpenObject: fields } : { Object: fields };
  }
}

function schemaIn(module: string): Schema {
  const json = /^const schema = (\{$.*?^\});$/ms.exec(readFileSync(module, "utf8"))?.[1];
  if (json === undefined) throw new Error(`${module} holds no schema`);
  return JSON.parse(json) as Schema;
}

function factsOf(folder: string, group: string, release: string): string {
  const types = new Types();
  const resources = [];
  for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    const [, version, kind] = /^(v\w+)\/([A-Z]\w*)\.mjs$/.exec(path) ?? [];
    if (version === undefined || kind === undefined) continue;
    const spec = schemaIn(join(folder, path)).properties?.spec ?? {};
    resources.push({
      kind,
      version,
      is_namespaced: !CLUSTER_KINDS.includes(kind),
      has_status_subresource: true,
      root: types.add({ type: "object", properties: { spec, status: {} } }, OPEN_GROUPS.test(group)),
    });
  }
  const lines = (items: unknown[]): string => `[\n${items.map((item) => JSON.stringify(item)).join(",\n")}\n]`;
  return `{"group":"${group}","release":"${release}","types":${lines(types.all)},"resources":${lines(resources)}}\n`;
}

const [packages, output] = process.argv.slice(2);
if (packages === undefined || output === undefined) throw new Error("usage: write PACKAGES OUTPUT");
for (const source of SOURCES) {
  for (const group of source.groups) {
    const facts = factsOf(join(packages, source.package, group), group, source.release);
    writeFileSync(join(output, `${group}.json`), facts);
  }
}
