// The embed's part in a release. web/bundle.js and npm/pack.js call it.
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { build } from "esbuild";

/** The embed's heavy part, which goes among the release's other scripts and shares their chunks. */
export const RUNTIME = "web/embed/runtime.ts";

/** Imports a style sheet as text. Its `rem` become pixels, because docs themes set the root's size as they please. */
export const styleText = {
  name: "style-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({ entryPoints: [path], bundle: true, minify: true, write: false });
      const contents = outputFiles[0].text.replace(/([\d.]+)rem\b/g, (_, rem) => `${rem * 16}px`);
      return { contents, loader: "text" };
    });
  },
};

/**
 * Writes the module `release:files` for a script that lies beside `folder`, within `root`. Each file is named in
 * full, which is what makes a host's bundler copy it. The site has no such bundler, so its script saves the bytes.
 */
export function releaseFiles(root, folder, { isSite, wanted = /^(worker|element_bg)|\.(json|bin)$/ }) {
  const names = readdirSync(join(root, folder), { recursive: true }).filter((name) => wanted.test(name));
  // Vite would make a data: URL of a small file. That cannot be a worker's script, and would load with every page.
  const suffix = (name) => (/\.(js|bin)$/.test(name) ? "?no-inline" : "");
  const entries = names.map((name) => `"${name}": new URL("./${folder}/${name}${suffix(name)}", import.meta.url)`);
  const url = isSite ? `new URL("./${folder}/" + name, import.meta.url)` : "files[name]";
  const contents = `
    const files = { ${isSite ? "" : entries.join(",")} };
    export const names = ${JSON.stringify(names.filter((name) => !name.startsWith("catalogue/")))};
    export const locate = (name) => ${url}.href;
    export const importRuntime = () => import("./${folder}/runtime.js");
    export const site = ${isSite ? 'new URL("./", import.meta.url).href' : "undefined"};`;
  return {
    name: "release-files",
    setup(bundler) {
      bundler.onResolve({ filter: /^release:files$/ }, ({ path }) => ({ path, namespace: "release" }));
      bundler.onResolve({ filter: /./, namespace: "release" }, ({ path }) => ({ path, external: true }));
      bundler.onLoad({ filter: /./, namespace: "release" }, () => ({ contents }));
    },
  };
}

/** Writes the files whose addresses stay the same from one release to the next. */
export async function bundleEmbed(root, folder, options) {
  const entryPoints = { embed: "web/embed/index.ts", "embed-frame": "web/embed/frame.ts" };
  await build({ ...options, entryPoints, outdir: root, plugins: [releaseFiles(root, folder, { isSite: true })] });
  copyFileSync("web/embed/embed.html", join(root, "embed.html"));
}
