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
  await expect(generated(playground)).toContainText("not up to date until the errors in types.go are mended");
  await source.paste("type Broken struct {");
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
