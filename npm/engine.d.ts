// What wasm-bindgen makes of crates/wasm/src/api. npm/pack.js resolves the names.

declare module "trunk:worker.js" {
  export default function start(options: { module_or_path: Uint8Array }): Promise<unknown>;
  export class Workspace {
    constructor(pack: Uint8Array);
    /** Checks the text that `need` has just taken. */
    check(): import("./index").CheckResult;
    fix(text: string, options: import("./index").FixOptions): import("./index").FixResult;
    need(text: Uint8Array): "FullBuild" | { CatalogueFiles: string[] } | null;
    addCatalogueFile(name: string, bytes: Uint8Array): void;
    free(): void;
    /** This and the rest are only in the full build. */
    addCrds(texts: readonly string[]): void;
    checkFiles(
      files: import("./index").Texts,
      previous: import("./index").Texts | undefined,
      chart: import("./index").ChartOptions,
    ): import("./index").CheckFilesResult;
    fixFiles(
      files: import("./index").Texts,
      previous: import("./index").Texts | undefined,
      chart: import("./index").ChartOptions,
      options: import("./index").FixOptions,
    ): import("./index").FixFilesResult;
    render(
      files: import("./index").Texts,
      chart: import("./index").ChartOptions,
      folder: string | undefined,
    ): import("./index").RenderResult;
    setDescriptions(table: Uint8Array): void;
    generateSample(text: string): import("./index").SampleResult;
    generateCrd(
      files: readonly import("./index").SourceFile[],
      options: import("./index").GenerateOptions,
    ): import("./index").GenerateResult;
  }
}

declare module "trunk:worker-full.js" {
  export { Workspace, default } from "trunk:worker.js";
}
