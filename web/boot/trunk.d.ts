/** What wasm-bindgen makes of web/src/main.rs. web/bundle.js resolves the name. */
declare module "trunk:page.js" {
  export default function start(options: { module_or_path: string }): Promise<unknown>;
  export function mountPlayground(assets: string): void;
}
