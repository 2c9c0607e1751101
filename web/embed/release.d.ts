/** The files of this release. web/embed/bundle.js writes the module, in a form that a host's bundler can follow. */
declare module "release:files" {
  /** The URL of a file, such as `packs/1.34.json`. */
  export function locate(name: string): string;
  export const names: string[];
  export function importRuntime(): Promise<typeof import("./runtime")>;
  /** The full playground, unless this is the npm package, which comes without one. */
  export const site: string | undefined;
}

declare module "*.css" {
  const text: string;
  export default text;
}
