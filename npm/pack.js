// Lays out the npm package in a folder, from the release in dist/.
import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { argv } from "node:process";

import { build } from "esbuild";

import { releaseFiles } from "../web/embed/bundle.js";

const [root, version] = argv.slice(2);
const assets = join(
  "dist",
  readdirSync("dist").find((name) => name.startsWith("assets-")),
);
cpSync(assets, join(root, "assets"), {
  recursive: true,
  filter: (path) => !/\/(site\.js|(page|folder)_bg\.wasm|folder-view-\w+\.js|logo\.svg|.*\.br)$/.test(path),
});

/** The engine's own scripts stay files, so that only the one that is needed is loaded. */
const engines = {
  name: "engines",
  setup(bundler) {
    bundler.onResolve({ filter: /^trunk:/ }, ({ path }) => ({
      path: path.replace("trunk:", "./assets/"),
      external: true,
    }));
  },
};
for (const [name, entry, wanted] of [
  ["index.js", "npm/index.ts", /^(worker.*\.wasm|descriptions\.json|(packs|catalogue)\/.*)$/],
  ["element.js", "web/embed/index.ts", undefined],
]) {
  const plugins = [engines, releaseFiles(root, "assets", { isSite: false, wanted })];
  await build({
    entryPoints: [entry],
    outfile: resolve(root, name),
    bundle: true,
    format: "esm",
    target: "es2022",
    plugins,
  });
}

cpSync("crates/wasm/src/types.d.ts", join(root, "types/crates/wasm/src/types.d.ts"));
cpSync("docs/javascript.md", join(root, "README.md"));
cpSync("LICENSE", join(root, "LICENSE"));
const manifest = JSON.parse(readFileSync("npm/package.json", "utf8"));
writeFileSync(join(root, "package.json"), JSON.stringify({ ...manifest, version }, null, 2));
