// Opens what the user has chosen or dropped: files as tabs, and a folder or an archive in the folder view.
import { type Limits, type OpenedFile, type Selection, read } from "../bridge/files";
import type { FolderView } from "../folder/folder-view";

function isLooseFile(item: Selection[number]): item is File {
  return item instanceof File && !item.webkitRelativePath;
}

/** One archive by itself is taken for a chart. */
function isArchive(selection: Selection): boolean {
  return selection.length === 1 && /\.(tgz|tar\.gz)$/i.test(selection[0]?.name ?? "");
}

/** See `Opener` in web/src/site/files.rs. */
export class Opener {
  readonly #assets: string;
  #view?: FolderView;
  /** Gets the files that the user takes from the folder view into tabs. */
  onProject?: (files: OpenedFile[]) => void;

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
    const [archive] = isArchive(selection) ? selection.filter(isLooseFile) : [];
    if (!archive && selection.every(isLooseFile)) {
      return Promise.all(selection.slice(0, limits.files).map((file: File) => read(file.name, file, limits)));
    }
    const { FolderView, readAsTabs } = await import("../folder/folder-view");
    if (wantsTabs && !archive) return readAsTabs(selection, limits);
    // Another folder may have been dropped during the download.
    if (this.#view?.isShown) return undefined;
    this.#view = new FolderView(this.#assets, version, limits, (files) => this.onProject?.(files));
    return this.#view.open(archive ?? selection);
  }
}
