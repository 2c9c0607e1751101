import { readFileSync } from "node:fs";

import type { Locator } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";

import { expect, test } from "./fixtures";
import { type Playground, example, pasteInto } from "./playground";

function goExample(name: string): string {
  return readFileSync(new URL(`../../web/examples/go/${name}.go`, import.meta.url), "utf8");
}

function generated({ page }: Playground): Locator {
  return page.getByRole("region", { name: "Generated" });
}

/** The whole of it, which the view does not draw. */
async function output(playground: Playground, what: "CRD" | "RBAC" = "CRD"): Promise<string> {
  await expect(generated(playground)).toHaveAttribute("aria-busy", "false");
  return (await playground.download(`Download ${what}`))[1].toString();
}

async function openWith(playground: Playground, title: string): Promise<Playground> {
  await playground.open();
  await playground.examples.selectOption({ label: title });
  const source = playground.at("Go source");
  await source.settled();
  return source;
}

/** The files of the project's zip, by their paths within its folder. */
async function project(playground: Playground): Promise<Map<string, string>> {
  await playground.tab("Project").click();
  const [, zip] = await playground.download("Download zip");
  const entries = Object.entries(unzipSync(zip));
  return new Map(entries.map(([path, bytes]) => [path.slice(path.indexOf("/") + 1), strFromU8(bytes)]));
}

/** Downloads the CRD, the role and the zip, and expects the zip to hold the other two. */
async function expectZipAsShown(playground: Playground): Promise<Map<string, string>> {
  await playground.tab("CRD").click();
  const crd = await output(playground);
  await playground.tab("RBAC").click();
  const role = await output(playground, "RBAC");
  const files = await project(playground);
  const crds = [...files].filter(([path]) => path.startsWith("config/crd/bases/")).map(([, text]) => text);
  expect(crds.join("")).toBe(crd);
  expect(files.get("config/rbac/role.yaml")).toBe(role);
  return files;
}

const APP_SPEC = 'type AppSpec struct {\n\tImage string `json:"image"`\n}\n';

test("the CRD follows the Go types, and is copied and downloaded", async ({ page, playground }) => {
  await playground.open();
  await playground.tab("Build a CRD").click();
  const source = playground.at("Go source");
  await source.expectAllClear();
  await expect(page.locator(".token-marker").first()).toContainText("+groupName");
  await expect(generated(playground)).toContainText(/[\d,]+ of 262,144 bytes/);

  await source.paste(goExample("kind").replace("Maximum=9", "Maximum=77"));
  expect(await output(playground)).toContain("maximum: 77");
  await playground.button("Copy CRD").click();
  const [name, content] = await playground.download("Download CRD");
  expect([name, content.toString()]).toEqual(["shop.example.com_caches.yaml", await playground.clipboard()]);
});

test("what is assumed of a fragment is shown, can be changed, and is kept", async ({ page, playground }) => {
  const source = await openWith(playground, "From a Spec struct alone");
  await expect(page.getByRole("group", { name: /^Assumed/ })).toContainText("k8s.io/api/core/v1");
  await expect(page.getByRole("textbox", { name: "Kind" })).toHaveAttribute("placeholder", "Website");
  await page.getByRole("textbox", { name: "Group" }).pressSequentially("web.example.org");
  await page.getByRole("textbox", { name: "Version" }).fill("v2beta1");
  await source.reload();
  expect(await output(playground)).toMatch(/name: websites\.web\.example\.org.*name: v2beta1.*secretKeyRef/s);
});

test("a CRD past the limit is flagged, and one click drops its descriptions", async ({ playground }) => {
  const source = await openWith(playground, "A CRD too large to apply");
  await expect(source.problems).toContainText(["crd-too-large"]);
  await expect(generated(playground).getByRole("alert")).toContainText("--server-side");
  await playground.button("Drop descriptions").click();
  await source.expectAllClear();
  await expect(generated(playground).getByRole("alert")).toHaveCount(0);
  expect(await output(playground)).not.toContain("description:");
});

test("a resource is checked against the CRD as either is typed", async ({ playground }) => {
  const [source, resource] = [await openWith(playground, "From Go types"), playground.at("Custom resource")];
  await playground.tab("Try a resource").click();
  await expect(resource.editor).toContainText("kind: Cache");
  await resource.expectAllClear();
  await resource.paste("apiVersion: shop.example.com/v1\nkind: Cache\nmetadata: {name: a}\nspec:\n  replicas: 12\n");
  await expect(resource.underlines).toHaveText(["12"]);
  await source.paste(goExample("kind").replace("Maximum=9", "Maximum=12"));
  await resource.expectAllClear();
});

test("a mistake in Go is underlined in place, and the output says so", async ({ playground }) => {
  const source = await openWith(playground, "From Go types");
  await source.paste(`// 你好 🚀\n${goExample("kind").replace("Evict string", "Evict Policy")}`);
  await expect(source.underlines).toHaveText(["Policy"]);
  await expect(generated(playground)).toContainText("incomplete until the errors in types.go are mended");
  await source.paste("type Broken struct {");
  await expect(generated(playground)).toContainText("not up to date until the errors in types.go are mended");
  expect(await output(playground)).toContain("kind: Cache");
});

test("Go files in several tabs are one package", async ({ playground }) => {
  await playground.open();
  await playground.openFiles({
    "types.go": goExample("kind").replace("Evict string", "Evict Policy"),
    "policy.go": "package v1\n\n// +kubebuilder:validation:MaxLength=31\ntype Policy string\n",
  });
  await playground.at("Go source").expectAllClear();
  expect(await output(playground)).toContain("maxLength: 31");
});

test("a sample pasted in place of Go gives a CRD", async ({ playground }) => {
  const source = await openWith(playground, "From Go types");
  await pasteInto(source.editor, example("sample"));
  await expect(playground.tabs).toHaveText(["sample.yaml"]);
  await playground.at("Sample").expectAllClear();
  expect(await output(playground)).toMatch(/name: backups\.shop\.example\.com.*encrypt:\s+type: boolean/s);
});

test("Go pasted among the manifests is offered the other mode", async ({ playground }) => {
  await playground.open();
  await playground.paste(goExample("fragment"));
  await playground.button("Build a CRD from it").click();
  expect(await output(playground)).toContain("kind: Website");
});

test("a draft of the first release keeps its Go, its options and its resource", async ({ playground }) => {
  await playground.openWithDraft("state-1.json");
  await playground.tab("Build a CRD").click();
  expect(await output(playground)).not.toContain("How many fit");
  await playground.tab("Try a resource").click();
  await expect(playground.at("Custom resource").editor).toContainText("kind: Cart");
  await playground.at("Custom resource").expectAllClear();
});

test("a lint's fix applies in a Go tab, and the role follows", async ({ playground }) => {
  const source = await openWith(playground, "A misspelt resource in RBAC");
  await expect(playground.tab("RBAC")).toHaveAttribute("aria-selected", "true");
  await source.problems.getByRole("button", { name: /^Fix/ }).click();
  await expect(source.editor).toContainText("resources=configmaps,");
  await source.expectAllClear();
  expect(await output(playground, "RBAC")).toContain("- configmaps");
});

test("the project is browsed, given a kind to own, and downloaded as a zip", async ({ page, playground }) => {
  await openWith(playground, "From Go types");
  await playground.tab("Project").click();
  await page.getByText("It creates and owns").click();
  await page.getByRole("checkbox", { name: "Service", exact: true }).check();
  await page.getByRole("combobox", { name: "File" }).selectOption({ label: "config/rbac/role.yaml" });
  await expect(page.getByRole("textbox", { name: "config/rbac/role.yaml" })).toContainText("- services");

  const [name, zip] = await playground.download("Download zip");
  const files = new Map(Object.entries(unzipSync(zip)).map(([path, bytes]) => [path, strFromU8(bytes)]));
  expect(name).toBe("cache-operator.zip");
  expect(files.get("cache-operator/go.mod")).toContain("controller-runtime");
  expect(files.get("cache-operator/api/v1/cache_types.go")).toContain("Maximum=9");
});

test("a marker that gives a CRD which the server would refuse is underlined", async ({ playground }) => {
  const source = await openWith(playground, "From Go types");
  await source.paste(goExample("kind").replace("default=Oldest", "default=Nope"));
  await expect(source.problems).toContainText(["invalid-default"]);
  await expect(source.underlines).toHaveText(["Nope"]);
});

test("the zip of a lone spec has the CRD that is shown, with its markers", async ({ playground }) => {
  const source = await openWith(playground, "From a Spec struct alone");
  const column = "// +kubebuilder:printcolumn:name=Image,type=string,JSONPath=`.spec.image`\n";
  await source.paste(`// +kubebuilder:resource:scope=Cluster\n${column}${APP_SPEC}`);
  const files = await expectZipAsShown(playground);
  expect(files.get("config/crd/bases/example.com_apps.yaml")).toMatch(/scope: Cluster.*jsonPath: \.spec\.image/s);
});

test("the zip follows the options, which are named while they are on", async ({ page, playground }) => {
  const source = await openWith(playground, "A CRD too large to apply");
  await playground.button("Drop descriptions").click();
  await source.paste(goExample("too-large").replace("\n}", '\n\tRatio float64 `json:"ratio"`\n}'));
  await page.getByText("Options: no descriptions").click();
  await page.getByRole("checkbox", { name: "Allow floats" }).check();
  await source.expectAllClear();
  const files = await expectZipAsShown(playground);
  expect(files.get("Makefile")).toContain("crd:maxDescLen=0,allowDangerousTypes=true");
});

test("a plain struct, a renamed kind and two specs each give the zip that is shown", async ({ page, playground }) => {
  const source = await openWith(playground, "From a Spec struct alone");
  await source.paste(APP_SPEC.replace("AppSpec", "Config"));
  expect((await expectZipAsShown(playground)).has("internal/controller/config_controller.go")).toBe(true);

  await source.paste(goExample("fragment") + APP_SPEC);
  await playground.tab("CRD").click();
  await page.getByRole("textbox", { name: "Kind" }).fill("Zone");
  await source.settled();
  expect((await expectZipAsShown(playground)).has("internal/controller/zone_controller.go")).toBe(true);
  await expect(generated(playground).getByRole("note")).toContainText("The controller is for Zone");
});

test("the zip's role has the user's markers, and their controller is not lost", async ({ page, playground }) => {
  await playground.open();
  await playground.openFiles({ "types.go": goExample("kind"), "controller.go": goExample("error-swallowed") });
  await playground.at("Go source").settled();
  const files = await expectZipAsShown(playground);
  expect(files.get("config/rbac/role.yaml")).toMatch(/- secrets.*- caches/s);
  expect(files.get("not-built.go.txt")).toContain("password := &corev1.Secret");
  await expect(generated(playground).getByRole("note")).toContainText("does not build CacheReconciler.Reconcile");

  await playground.tab("RBAC").click();
  await page.getByRole("checkbox", { name: "Only what my markers ask for" }).check();
  expect(await output(playground, "RBAC")).not.toContain("caches");
});

test("a file of the project is copied", async ({ page, playground }) => {
  await openWith(playground, "From Go types");
  const files = await project(playground);
  await page.getByRole("combobox", { name: "File" }).selectOption({ label: "Makefile" });
  await playground.button("Copy file").click();
  await expect.poll(() => playground.clipboard()).toBe(files.get("Makefile"));
});

test("a group typed for Go types leaves a later sample's own group alone", async ({ page, playground }) => {
  const source = await openWith(playground, "From a Spec struct alone");
  await page.getByRole("textbox", { name: "Group" }).fill("web.example.org");
  await pasteInto(source.editor, example("sample"));
  await playground.at("Sample").expectAllClear();
  expect(await output(playground)).toContain("name: backups.shop.example.com");
});

test("a resource says so while it is checked against an earlier CRD", async ({ playground }) => {
  const source = await openWith(playground, "From Go types");
  await playground.tab("Try a resource").click();
  await expect(playground.at("Custom resource").editor).toContainText("kind: Cache");
  await source.paste("type Broken struct {");
  await expect(generated(playground)).toContainText("an earlier CRD until the errors in types.go are mended");
  await source.paste(goExample("kind"));
  await expect(generated(playground)).not.toContainText("an earlier CRD");
});

test("the sample follows a rename, and an edited resource is kept with a note", async ({ page, playground }) => {
  await openWith(playground, "From a Spec struct alone");
  const resource = playground.at("Custom resource");
  const rename = async (kind: string): Promise<void> => {
    await playground.tab("CRD").click();
    await page.getByRole("textbox", { name: "Kind" }).fill(kind);
    await playground.tab("Try a resource").click();
  };
  await playground.tab("Try a resource").click();
  await expect(resource.editor).toContainText("kind: Website");
  await rename("Shop");
  await expect(resource.editor).toContainText("kind: Shop");

  const mine = "apiVersion: example.com/v1\nkind: Shop\nmetadata: {name: mine}\nspec: {image: a}\n";
  await resource.paste(mine);
  await rename("Store");
  await expect(generated(playground)).toContainText("Not checked against the CRD, which is for kind: Store");
  await resource.expectText(mine);
  await expect(generated(playground)).toHaveAttribute("aria-busy", "false");
  await playground.button("New sample").click();
  await expect(resource.editor).toContainText("kind: Store");
});

test("a broken marker in another tab is named in every view", async ({ playground }) => {
  await playground.open();
  await playground.openFiles({
    "types.go": goExample("kind"),
    "rbac.go": "package v1\n\n// +kubebuilder:rbac:groups=apps,resources=deployments\n",
  });
  await playground.tabs.filter({ hasText: "types.go" }).click();
  for (const view of ["CRD", "RBAC", "Project"]) {
    await playground.tab(view).click();
    await expect(generated(playground)).toContainText("This is incomplete until the errors in rbac.go are mended");
  }
});
