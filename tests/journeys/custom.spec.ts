import { expect, test } from "./fixtures";
import { OPENING_MENDED, example } from "./playground";

const [CRD, RESOURCE] = [example("crd"), example("custom-resource")];

test.beforeEach(async ({ playground }) => {
  await playground.open();
});

test("a visitor with a plain Deployment downloads nothing for CRDs, Go or descriptions", async ({
  page,
  playground,
}) => {
  await playground.paste(example("misplaced-field"));
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  await playground.typeWithCompletion("      hostN");
  await expect(page.getByRole("listbox", { name: "Completions" })).toContainText("hostNetwork");
  expect(await playground.fetched()).toContain("worker_bg.wasm");
  expect((await playground.fetched()).join(" ")).not.toMatch(/full|\bgo-|zip|descriptions|catalogue/);
});

const ISSUER = `apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: public
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef:
      name: acme-account
  solvers:
  - http01:
      ingress: {}
`;

test("a pasted Issuer with a misplaced field is mended in one click, by its group alone", async ({ playground }) => {
  await playground.paste(ISSUER);
  await expect(playground.problems).toContainText(["solvers belongs inside acme"]);
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  const fetched = (await playground.fetched()).filter((name: string) => /full|catalogue/.test(name));
  expect(fetched).toEqual(["catalogue/index.bin", "catalogue/cert-manager.io.bin"]);
});

test("an Issuer has hover and completion without the full engine", async ({ page, playground }) => {
  await playground.paste(ISSUER.slice(0, ISSUER.indexOf("  solvers")));
  await playground.typeWithCompletion("    preferredC");
  await expect(page.getByRole("listbox", { name: "Completions" })).toContainText("preferredChain");
  await page.keyboard.press("Escape");
  await playground.editor.getByText("server", { exact: true }).hover();
  await expect(page.locator(".field-card")).toContainText("ACME server");
  expect((await playground.fetched()).join(" ")).not.toMatch(/full/);
});

test("if a group's file is damaged, an Issuer is said to be not checked", async ({ context, playground }) => {
  await context.route("**/cert-manager.io.bin", (route) => route.fulfill({ body: "<html>" }));
  await playground.paste(ISSUER);
  await expect(playground.status).toContainText("1 part not checked");
});

for (const file of ["catalogue/index.bin", "catalogue/cert-manager.io.bin"]) {
  test(`if ${file} does not arrive, an Issuer is said to be not checked`, async ({ context, playground }) => {
    await context.route(`**/${file}`, (route) => route.abort());
    await playground.paste(ISSUER);
    await expect(playground.status).toContainText("1 part not checked");
  });
}

test("if the full engine does not arrive, CEL is said to be not checked", async ({ context, playground }) => {
  await context.route("**/worker-full_bg.wasm", (route) => route.abort());
  const policy = "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingAdmissionPolicy\nmetadata:\n  name: a\n";
  const rule = "{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}";
  const spec = `spec:\n  matchConstraints:\n    resourceRules:\n    - ${rule}\n  validations:\n  - expression: "true"\n`;
  await playground.paste(policy + spec);
  await expect(playground.status).toContainText("1 part not checked");
});

test("a CRD in the same text is used, once its tools have loaded in plain sight", async ({
  context,
  page,
  playground,
}) => {
  await context.route("**/worker-full_bg.wasm", async (route) => {
    await expect(playground.status).toContainText("Loading the tools for charts, CRDs and Go");
    await route.continue();
  });
  await playground.paste(`${RESOURCE.replace("maxReplicas: 3", "maxReplica: 7")}---\n${CRD}`);
  await playground.button("Fix all").click();
  await playground.expectAllClear();
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a CRD in another tab is used, as it is now and for as long as it is open", async ({ playground }) => {
  await playground.examples.selectOption({ label: "A custom resource and its CRD" });
  await expect(playground.problems).toContainText(["minReplicas may not exceed maxReplicas"]);
  await playground.tab("crd.yaml").click();
  await playground.paste(CRD.replace("<=", ">="));
  await playground.tab("cache.yaml").click();
  await playground.expectAllClear();
  await playground.tab("crd.yaml").getByTitle("Close").click();
  await expect(playground.status).toContainText("1 part not checked");
});

test("if the tools do not arrive, plain manifests are still checked", async ({ context, playground }) => {
  await context.route("**/worker-full_bg.wasm", (route) => route.abort());
  await playground.paste(CRD);
  await expect(playground.status).toContainText("tools for charts, CRDs and Go could not be downloaded");
  await playground.paste(OPENING_MENDED);
  await playground.expectAllClear();
});

test("markup in a CRD's descriptions, and in keys and values, shows as text", async ({ page, playground }) => {
  const markup = "<img src=x><b>bold</b>";
  await playground.openFiles({
    "cache.yaml": `${RESOURCE.replace("5", markup)}  ${markup}: 1\n`,
    "crd.yaml": CRD.replace("The most servers.", `"${markup}"`),
  });
  await expect(playground.problems.filter({ hasText: markup })).toHaveCount(2);
  await playground.editor.getByText("maxReplicas").hover();
  await expect(page.locator(".field-card")).toContainText(markup);
  await expect(page.locator("img, b")).toHaveCount(0);
  await playground.editor.getByText("maxReplicas").click();
  await page.keyboard.press("F1");
  await expect(page.locator(".explanation")).toContainText(markup);
  await expect(page.locator("img, b")).toHaveCount(0);
});
