// Everything that the `bindings` modules of web/src/ import.
export { Editor } from "./editor";
export { chooseFiles, onFilesDropped, save, saveZip } from "./files";
export { pack, unpack } from "./link";
export { Viewer } from "./viewer";
