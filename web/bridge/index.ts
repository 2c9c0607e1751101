// Everything that web/src/editor/bindings.rs imports.
export { DiffView } from "./diff-view";
export { Editor } from "./editor";
