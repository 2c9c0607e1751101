import { deepEqual, equal, match, rejects } from "node:assert/strict";
import { test } from "node:test";

import { check, checkFiles, fix, fixFiles, generateCrd, generateSample, render } from "manifix";

const CRON_JOB = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\n";
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

test("calls for several versions may overlap", async () => {
  const results = await Promise.all(["1.21", "v1.34.3", "1.21"].map((k8s) => check(CRON_JOB, { k8s })));
  deepEqual(
    results.map((result) => codes(result).includes("deprecated-version")),
    [true, false, true],
  );
});

test("a fix keeps comments and line ends", async () => {
  const text = "apiVersion: v1\r\nkind: Namespace\r\nmetadata:\r\n  nmae: a # 值\r\n";
  const fixed = await fix(text);
  equal(fixed.text, text.replace("nmae", "name"));
  deepEqual(codes(fixed), []);
});

test("a generated CRD judges resources, in the call that is given it and in no other", async () => {
  const source = 'type WidgetSpec struct {\n\t// +kubebuilder:validation:Minimum=1\n\tSize int32 `json:"size"`\n}\n';
  const generated = await generateCrd(source, { group: "shop.example", version: "v1" });
  match(generated.text, /name: widgets\.shop\.example/);
  const widget = "apiVersion: shop.example/v1\nkind: Widget\nmetadata: {name: a}\nspec: {size: 0}\n";
  deepEqual(codes(await check(widget, { crds: [generated.text] })), ["schema-constraint"]);
  deepEqual(codes(await check(widget)), ["not-checked"]);
});

test("a sample passes its CRD", async () => {
  const crd = await generateCrd(
    'type CartSpec struct {\n\t// +kubebuilder:validation:Minimum=7\n\tSize int `json:"size"`\n}',
  );
  const { text } = await generateSample(crd.text);
  match(text, /size: 7/);
  deepEqual(codes(await check(text, { crds: [crd.text] })), []);
  equal((await generateSample(CRON_JOB)).text, "");
});

test("a CRD that the server would refuse is an error", async () => {
  const source = 'type CartSpec struct {\n\t// +kubebuilder:default=many\n\tSize int `json:"size"`\n}';
  deepEqual(codes(await generateCrd(source)), ["invalid-default"]);
});

test("a text without an object is an error", async () => {
  deepEqual(codes(await check("# nothing was rendered\n")), ["no-object"]);
});

test("a fault in Go names its file", async () => {
  const { diagnostics } = await generateCrd([{ name: "api/v1/types.go", text: "package v1\ntype {" }]);
  deepEqual([diagnostics[0].file, diagnostics[0].severity], ["api/v1/types.go", "error"]);
});

test("files are checked and mended together", async () => {
  const crd = await generateCrd('type CartSpec struct {\n\tSize int `json:"size"`\n}', { group: "shop.example" });
  const sample = (await generateSample(crd.text)).text.replace(/^spec:[^]*/m, "");
  const files = {
    "crds/cart.yaml": crd.text,
    "app/cart.yaml": `${sample}spec:\n  szie: 1\n`,
    "app/values.yaml": "replicaCount: 1\n",
    "logo.svg": "<svg/>",
  };
  const checked = (await checkFiles(files)).files;
  deepEqual(Object.keys(checked), ["app/cart.yaml", "app/values.yaml", "crds/cart.yaml"]);
  deepEqual([codes(checked["app/cart.yaml"]), checked["app/values.yaml"].skipped], [["unknown-field"], "other-tool"]);
  equal((await fixFiles(files)).files["app/cart.yaml"].text, `${sample}spec:\n  size: 1\n`);
  // Each call is judged by its own texts, whatever the one before had or mended.
  deepEqual(codes((await checkFiles(files)).files["app/cart.yaml"]), ["unknown-field"]);
  deepEqual(
    codes((await checkFiles({ ...files, "app/cart.yaml": `${sample}spec:\n  size: 1\n` })).files["app/cart.yaml"]),
    [],
  );
  await rejects(checkFiles(["a: 1"]), /files must be an object/);
});

test("a chart is rendered, checked and mended with its values", async () => {
  const template = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ include "name" . }}\n';
  const files = {
    "shop/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}",
    "shop/templates/_helpers.tpl": '{{ define "name" }}{{ .Release.Name }}-{{ .Values.tier }}{{ end }}',
    "shop/templates/map.yaml": template,
    "prod.yaml": "tier: prod\n",
  };
  const options = { values: ["prod.yaml"], release: "web" };
  equal((await render(files, options)).text.endsWith("  name: web-prod\n"), true);
  await rejects(render(files, { values: ["test.yaml"] }), /test.yaml is not among the files/);

  const misspelt = { ...files, "shop/templates/map.yaml": template.replace("  name:", "  nmae:") };
  equal((await fixFiles(misspelt, options)).files["shop/templates/map.yaml"].text, template);
  const failed = await render({ ...files, "shop/templates/map.yaml": "{{ if }}" });
  deepEqual([failed.text, failed.diagnostics[0].file], ["", "shop/templates/map.yaml"]);
});

test("files are checked as updates of their earlier versions", async () => {
  const secret = (type) => ({ "a.yaml": `apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ntype: ${type}\n` });
  const { files } = await checkFiles(secret("example.com/token"), { previous: secret("Opaque") });
  const [error] = files["a.yaml"].diagnostics;
  deepEqual([error.code, error.labels[0].file], ["immutable-field", "previous:a.yaml"]);
  await rejects(checkFiles({}, { previous: "a: 1" }), /previous must be an object/);
});

test("a well-known custom resource needs no CRD, even while other calls run", async () => {
  const issuer = "apiVersion: cert-manager.io/v1\nkind: Issuer\nmetadata: {name: a}\nspec:\n  selfSigned: {}\n";
  const misspelt = issuer.replace("spec", "spce");
  const [checked, fixed] = await Promise.all([check(misspelt), fix(misspelt, { k8s: "1.30" })]);
  deepEqual([codes(checked), fixed.text], [["unknown-field"], issuer]);
});

test("bad arguments are named", async () => {
  await rejects(check("", { k8s: "1.2" }), /choose one from 1\.21 to/);
  await rejects(check("", { k8s: 1.3 }), /k8s must be a string/);
  await rejects(check("", { crds: ["kind: CustomResourceDefinition\n\tx"] }), /crds\[0\], line 2/);
  await rejects(generateCrd(7), /source must be/);
  await rejects(fix(undefined), /text must be a string/);
});
