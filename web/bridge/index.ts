// Everything that the `extern` blocks of web/src/ import.
export { compileWasm } from "./compile";
export { listDrafts, readDraft, removeDraft, writeDraft } from "./drafts";
export { Editor } from "./editor";
export { chooseFiles, onFilesDropped } from "./files";
export { inflate } from "./inflate";
export { pack, unpack } from "./link";
export { OutputView } from "./output";
export { save, saveZip } from "./save";
export { Viewer } from "./viewer";
