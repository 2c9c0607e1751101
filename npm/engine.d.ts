// What wasm-bindgen makes of crates/wasm. npm/pack.js resolves the names.

declare module "trunk:worker.js" {
  export default function start(options: { module_or_path: Uint8Array }): Promise<unknown>;
  export class Engine {
    constructor(pack: Uint8Array);
    check(text: string): import("./index").CheckResult;
    fix(text: string, options: import("./index").FixOptions): import("./index").FixResult;
    /** This and the next are only in the full build. */
    addCrds(texts: readonly string[]): void;
    generateSample(text: string): import("./index").SampleResult;
    free(): void;
  }
}

declare module "trunk:worker-full.js" {
  export { Engine, default } from "trunk:worker.js";
  export class Generator {
    constructor(descriptions: Uint8Array, pack: Uint8Array);
    generateCrd(
      files: readonly import("./index").SourceFile[],
      options: import("./index").GenerateOptions,
    ): import("./index").GenerateResult;
  }
}
