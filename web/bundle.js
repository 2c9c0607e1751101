// Turns what Trunk has staged into a release: bundles the scripts, and moves every file but the entry points into a
// folder that is named after their content.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { argv, env } from "node:process";
import { pathToFileURL } from "node:url";

import { build } from "esbuild";

import { RUNTIME, bundleEmbed, styleText } from "./embed/bundle.js";
import { writeBrotliFiles } from "./release/brotli.js";
import { shrinkScripts, shrinkWasm, withMinifiedStyles } from "./release/shrink.js";

const staged = (...path) => join(resolve(argv[2]), ...path);
// `./dev serve` does without the steps that only make the download smaller.
const isRelease = env.TRUNK_PROFILE === "release";
const common = { bundle: true, minify: true, format: "esm", target: "es2022", logLevel: "warning" };

/** Resolves the two imports that cross between TypeScript and what wasm-bindgen has written. */
const wasmBindgenImports = {
  name: "wasm-bindgen-imports",
  setup(bundler) {
    bundler.onResolve({ filter: /^trunk:/ }, ({ path }) => ({ path: staged(path.slice("trunk:".length)) }));
    bundler.onResolve({ filter: /^\/generated\/bridge\.js$/ }, () => ({ path: resolve("web/bridge/index.ts") }));
  },
};

/** Returns the scripts that the site loads at once. */
async function bundleScripts(outdir) {
  const entryPoints = ["web/boot/site.ts", RUNTIME];
  const { metafile } = await build({
    ...common,
    entryPoints,
    outdir,
    entryNames: "[name]",
    splitting: true,
    // With every part importing the bridge, all that they share makes one chunk, which compresses better than four.
    inject: ["web/bridge/index.ts"],
    metafile: true,
    plugins: [wasmBindgenImports, styleText],
    // wasm-bindgen lists a module once for each function that is imported from it directly.
    logOverride: { "duplicate-object-key": "silent" },
  });
  const workers = readdirSync(staged()).filter((name) => /^worker.*\.js$/.test(name));
  const workerScripts = ["web/boot/worker-loader.ts", ...workers.map((name) => staged(name))];
  await build({ ...common, entryPoints: workerScripts, outdir, entryNames: "[name]" });
  for (const name of ["page.js", "folder.js", "element.js", ...workers]) rmSync(staged(name));

  const site = Object.values(metafile.outputs).find(({ entryPoint }) => entryPoint === entryPoints[0]);
  const shared = site.imports.filter(({ kind }) => kind === "import-statement");
  return ["site.js", ...shared.map(({ path }) => path.split("/").at(-1))];
}

/** Only the full engine holds the rules' documentation, so this runs it to get rules.json. */
async function ruleTexts() {
  const engine = await import(pathToFileURL(staged("worker-full.js")));
  engine.initSync({ module: readFileSync(staged("worker-full_bg.wasm")) });
  return engine.ruleTexts();
}

function hashOf(folder, html) {
  const hash = createHash("sha256").update(html);
  for (const name of readdirSync(folder, { recursive: true }).sort()) {
    if (statSync(join(folder, name)).isFile()) hash.update(name).update(readFileSync(join(folder, name)));
  }
  return hash.digest("hex").slice(0, 12);
}

const assets = staged("assets");
mkdirSync(assets, { recursive: true });
writeFileSync(join(assets, "rules.json"), await ruleTexts());
if (isRelease) shrinkWasm(staged());
const scripts = await bundleScripts(assets);
if (isRelease) shrinkScripts(assets);
for (const name of readdirSync(staged())) {
  if (name !== "assets" && name !== "index.html") renameSync(staged(name), join(assets, name));
}

const newestPack = readdirSync(join(assets, "packs")).sort().at(-1);
// The checker's files are asked for with the page's, but give way to them, so that the editor comes first.
const preloads = [
  ...scripts.map((name) => `<link rel="modulepreload" href="assets/${name}">`),
  ...["worker_bg.wasm", `packs/${newestPack}`].map(
    (name) => `<link rel="preload" href="assets/${name}" as="fetch" crossorigin fetchpriority="low">`,
  ),
];
const html = readFileSync(staged("index.html"), "utf8").replace("</head>", `${preloads.join("")}</head>`);
const folder = `assets-${hashOf(assets, html)}`;
renameSync(assets, staged(folder));
// Minifying comes last, because it takes the quotes off a style sheet's URLs.
writeFileSync(staged("index.html"), withMinifiedStyles(html.replaceAll('"assets/', `"${folder}/`)));
await bundleEmbed(staged(), folder, common);

const essentials = [
  ...scripts,
  ...["logo.svg", "page_bg.wasm", "worker-loader.js", "worker.js", "worker_bg.wasm", `packs/${newestPack}`],
];
await build({
  ...common,
  format: "iife",
  entryPoints: ["web/offline/service-worker.ts"],
  outdir: staged(),
  define: { RELEASE: JSON.stringify({ folder, essentials }) },
});
if (isRelease) await writeBrotliFiles(staged(folder), essentials);
