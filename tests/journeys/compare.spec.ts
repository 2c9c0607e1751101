import { expect, test } from "./fixtures";

const CLAIM = `apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  resources:
    requests:
      storage: 1Gi
`;
const GO = 'package v1\n\ntype ShopSpec struct {\n\tSize int32 `json:"size"`\n}\n';

test("a change is checked against what is running, which is not stored", async ({ page, playground }) => {
  await playground.open();
  await playground.paste(CLAIM);
  await playground.tab("Compare").click();
  const earlier = page.getByRole("textbox", { name: /^Compare with what is running/ });
  await earlier.fill(CLAIM.replace("data", "other"));
  await expect(playground.status).toContainText("Nothing was compared");
  await earlier.fill(CLAIM.replace("fast", "sluggish"));
  await expect(playground.status).toContainText(/1 error.*Checked as an update/);

  await playground.tab("Problems").click();
  await playground.problems.getByRole("button", { name: /^\(earlier\):7/ }).click();
  await expect(earlier).toBeVisible();
  await playground.saved();
  expect(await playground.storage()).not.toContain("sluggish");
});

test("a change that breaks the earlier CRD is shown on its Go field", async ({ page, playground }) => {
  await playground.open();
  await playground.tab("Build a CRD").click();
  const go = playground.at("Go source");
  await go.paste(GO);
  await expect(page.getByRole("textbox", { name: "CRD", exact: true })).toContainText("shops.example.com");
  const [, crd] = await playground.download("Download CRD");
  await playground.tab("Compare").click();
  await page.getByRole("textbox", { name: /^Compare with the earlier CRD/ }).fill(crd.toString());
  await expect(go.status).toContainText(/No problems found.*Compared with the earlier CRD/);

  await playground.tab("Problems").click();
  await go.paste(GO.replace("int32", "string"));
  await expect(go.problems).toContainText([/Line 4.*breaking-crd-change/]);
});
