// Opens what the user has chosen or dropped: files as tabs, and a folder in the folder view.
import { type Limits, type OpenedFile, type Selection, read } from "../bridge/files";
import type { FolderView } from "../folder/folder-view";

function isLooseFile(item: Selection[number]): item is File {
  return item instanceof File && !item.webkitRelativePath;
}

/** See `Opener` in web/src/site/files.rs. */
export class Opener {
  readonly #assets: string;
  #view?: FolderView;

  constructor(assets: string) {
    this.#assets = assets;
  }

  /** Gives the files to open as tabs, or why the selection is refused, or nothing if there is no more to do. */
  async open(
    selection: Selection,
    limits: Limits,
    version: string,
    wantsTabs: boolean,
  ): Promise<OpenedFile[] | string | undefined> {
    if (this.#view && !(await this.#view.close())) return undefined;
    if (selection.every(isLooseFile)) {
      return Promise.all(selection.slice(0, limits.files).map((file: File) => read(file.name, file, limits)));
    }
    const { FolderView, readAsTabs } = await import("../folder/folder-view");
    if (wantsTabs) return readAsTabs(selection, limits);
    // Another folder may have been dropped during the download.
    if (this.#view?.isShown) return undefined;
    this.#view = new FolderView(this.#assets, version, limits);
    return this.#view.open(selection);
  }
}
