// The steps that change nothing but the size of the download.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { transformSync } from "esbuild";
import { minifySync } from "vite";

import { orderFunctions } from "./function-order.js";
import { numberImports } from "./import-names.js";

/** The wasm files that come before a first diagnostic, on the site or in the embed. */
const FIRST_PROGRAMS = ["page", "element", "worker"];

/** Takes the folder where wasm-bindgen's scripts still lie beside their wasm. */
export function shrinkWasm(folder) {
  for (const name of FIRST_PROGRAMS) {
    const wasmFile = join(folder, `${name}_bg.wasm`);
    orderFunctions(wasmFile);
    numberImports(wasmFile, join(folder, `${name}.js`));
  }
}

/** Vite's minifier takes another 3% off what esbuild has left. */
export function shrinkScripts(folder) {
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".js"))) {
    const file = join(folder, name);
    const { code, errors } = minifySync(name, readFileSync(file, "utf8"), {
      module: true,
      compress: { target: "es2022" },
    });
    if (errors.length > 0) throw new Error(`${name} could not be minified: ${errors[0].message}`);
    writeFileSync(file, code);
  }
}

export function withMinifiedStyles(html) {
  const minify = (css) => transformSync(css, { loader: "css", minify: true }).code;
  return html.replace(/(?<=<style>).*?(?=<\/style>)/gs, minify);
}
