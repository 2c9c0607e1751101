// The inputs of the growth benchmark that are charts, each of any size.
import { configMap, container, each, forEach, type GrowingInput, pod, repeated, service } from "./growing.js";
import type { Files } from "./processes.js";

const chart = (values: string, templates: Files): Files => ({
  "Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
  "values.yaml": values,
  ...templates,
});

const templates = (count: number, text: (at: string) => string): Files =>
  forEach(count, (at: string) => ({ [`templates/${at}.yaml`]: text(at) }));

const misspeltService = (at: string): string => service(`{{ .Values.prefix }}${at}`, "selectr");

function podWithWrongWidth(at: string): string {
  const probe = "    livenessProbe:\n      {{- toYaml .Values.probe | nindent 4 }}\n";
  return pod(container("", probe)).replace("name: app", `name: app${at}`);
}

function misspeltValues(count: number): Files {
  const variables = repeated(count, (at: string) => `- name: V${at}\n  valeu: a\n`);
  const template = pod(container("", "    env:\n      {{- toYaml .Values.env | nindent 6 }}\n"));
  return chart(`env:\n${variables}`, { "templates/pod.yaml": template });
}

function unquotedActions(count: number): Files {
  const values = repeated(count, (at: string) => `port${at}: ${at}\n`);
  const data = repeated(count, (at: string) => `  key${at}: {{ .Values.port${at} }}\n`);
  return chart(values, { "templates/settings.yaml": configMap("app", data) });
}

function oneLongTemplate(count: number): Files {
  const documents = repeated(count, (at: string) => `---\n${misspeltService(at)}`);
  return chart("prefix: app\n", { "templates/services.yaml": documents });
}

function misplacedFields(count: number): Files {
  const misplaced = (at: string): string =>
    `---\nhostname: {{ .Values.host }}\n${pod(container("", "")).replace("name: app", `name: app${at}`)}`;
  return chart("host: app\n", { "templates/pods.yaml": repeated(count, misplaced) });
}

export const GROWING_CHARTS: GrowingInput[] = [
  {
    what: "templates with a typo in a chart",
    count: 50,
    files: (count: number) => chart("prefix: app\n", templates(count, misspeltService)),
    faults: each("unknown-field"),
  },
  {
    what: "templates with a wrong `nindent`",
    count: 50,
    files: (count: number) => chart("probe:\n  exec:\n    command: [ls]\n", templates(count, podWithWrongWidth)),
    faults: each("under-indented"),
  },
  { what: "documents with a typo in one template", count: 50, files: oneLongTemplate, faults: each("unknown-field") },
  {
    what: "documents with a misplaced field in one template",
    count: 50,
    files: misplacedFields,
    faults: each("misplaced-field"),
  },
  { what: "typos in a chart's values", count: 100, files: misspeltValues, faults: each("unknown-field") },
  { what: "actions without `quote`", count: 100, files: unquotedActions, faults: each("wrong-type") },
];
