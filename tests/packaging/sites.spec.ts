import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { BROKEN, Embed, expect, test } from "../journeys/embed-fixtures";
import { inRepository, serve } from "../journeys/server";

test("each rule's example is live in the manual, an mdBook", async ({ page, site }) => {
  const address = `${site}manual/docs/rules.html#under-indented`;
  await page.goto(address);
  const examples = readFileSync(inRepository("docs/rules.md"), "utf8").match(/^`{3,}(yaml|go)$/gm) ?? [];
  await expect(page.locator("manifix-playground")).toHaveCount(examples.length);

  const embed = new Embed(page.locator("#under-indented ~ manifix-playground").first());
  await expect(embed.status).toContainText("1 error");
  await expect(page.locator("#under-indented")).toBeInViewport();
  await embed.button("Fix all").click();
  await embed.expectStatus("No problems found");
  // To mdBook these mean "next chapter" and "search".
  await embed.editor.press("ArrowRight");
  await embed.editor.press("s");
  await expect(embed.editor).toBeFocused();
  expect(page.url()).toBe(address);
});

test("no link of the manual is dead", () => {
  const manual = inRepository("dist/manual");
  const pages = readdirSync(manual, { recursive: true, encoding: "utf8" }).filter((name) =>
    /(?<!404)\.html$/.test(name),
  );
  const dead = pages.flatMap((name: string) => {
    const links = readFileSync(join(manual, name), "utf8").matchAll(/<(?:a href|img src)="([^":#]+)["#]/g);
    const targets = [...links].map(([, target]) => join(dirname(name), String(target)));
    return targets.filter((target) => !existsSync(join(manual, target))).map((target) => `${name}: ${target}`);
  });
  expect([pages.length > 3, dead]).toEqual([true, []]);
});

test("one line upgrades a MkDocs Material site on another origin", async ({ page, site }, info) => {
  const host = await serve(info.outputPath("site"));
  const fence = (language: string, code: string): string => `\`\`\`${language}\n${code}\`\`\`\n\n`;
  const config = {
    site_name: "Docs",
    site_url: host.url,
    theme: { name: "material", font: false, features: ["navigation.instant", "content.code.copy"] },
    markdown_extensions: ["pymdownx.highlight", "pymdownx.superfences"],
    extra_javascript: [{ path: `${site}embed.js?upgrade`, type: "module" }],
  };
  mkdirSync(info.outputPath("docs"), { recursive: true });
  writeFileSync(info.outputPath("mkdocs.yml"), JSON.stringify(config));
  writeFileSync(
    info.outputPath("docs/index.md"),
    `${fence("yaml", BROKEN)}${fence("yaml", "a: b\n")}[Onward](next.md)`,
  );
  writeFileSync(info.outputPath("docs/next.md"), fence('yaml linenums="1" title="pod.yaml"', BROKEN));
  execFileSync("mkdocs", ["build", "--quiet"], { cwd: info.outputDir });

  await page.goto(host.url);
  await expect(page.locator("manifix-playground")).toHaveCount(1);
  await Embed.on(page).expectToMend();
  // To Material these mean "next page" and "search".
  await Embed.on(page).editor.pressSequentially("n/");
  expect(await Embed.on(page).value()).toContain("n/");

  await page.getByRole("link", { name: "Onward" }).click();
  await expect(page).toHaveTitle(/Next/);
  await Embed.on(page).expectToMend();
  await expect(page.getByText("pod.yaml")).toBeVisible();
  host.close();
});
