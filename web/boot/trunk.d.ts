// What wasm-bindgen makes of web/src/bin/. web/bundle.js resolves the names.

declare module "trunk:page.js" {
  export default function start(options: { module_or_path: string }): Promise<unknown>;
  export function mountPlayground(assets: string, opener: import("./opener").Opener): void;
}

declare module "trunk:folder.js" {
  export default function start(options: { module_or_path: string }): Promise<unknown>;
  export function isCheckedInFolders(path: string): boolean;
  export function isData(path: string): boolean;
  export class MountedFolder {
    constructor(root: Element, host: import("../folder/folder-view").Host);
    askToClose(reply: (mayClose: boolean) => void): void;
    close(): void;
  }
}

declare module "trunk:element.js" {
  export default function start(options: { module_or_path: string }): Promise<unknown>;
  export function readShareLink(fragment: string): Promise<string>;
  export class SharedChecker {
    constructor(locate: (name: string) => string);
    free(): void;
  }
  export class Embed {
    constructor(checker: SharedChecker, root: Element, blocks: string, onEdit: () => void);
    texts(): string[];
    restart(text: string): void;
    configure(options: string): void;
    close(): void;
  }
}
