/** What wasm-bindgen makes of crates/wasm. npm/pack.js resolves the name. */
declare module "trunk:worker.js" {
  export default function start(options: { module_or_path: Uint8Array }): Promise<unknown>;
  export class Engine {
    constructor(pack: Uint8Array);
    check(text: string): import("../crates/wasm/src/types").CheckResult;
    fix(
      text: string,
      options: import("../crates/wasm/src/types").FixOptions,
    ): import("../crates/wasm/src/types").FixResult;
    free(): void;
  }
}
