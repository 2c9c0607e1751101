// Everything that the `bindings` modules of web/src/ import.
export { listDrafts, readDraft, removeDraft, writeDraft } from "./drafts";
export { Editor } from "./editor";
export { chooseFiles, onFilesDropped, save, saveZip } from "./files";
export { pack, unpack } from "./link";
export { Viewer } from "./viewer";
