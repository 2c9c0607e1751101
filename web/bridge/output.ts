// Stands for the output pane of web/output/, which is downloaded when it is first shown.
import type { RenderOptions } from "../../crates/protocol/src/types";
import type { OutputPane } from "../output/pane";
import type { Editor } from "./editor";

/** See `OutputRequest` in web/src/components/output.rs. */
export type OutputRequest = { Open: string } | { Add: { name: string; text: string } } | { Options: RenderOptions };

export interface OutputState {
  /** The name of the file in the editor. */
  file: string;
  options: RenderOptions;
  can_add: boolean;
  /** Whether the output is that of an earlier text, file or options. */
  is_pending: boolean;
}

export class OutputView {
  readonly #pane: Promise<OutputPane | undefined>;

  constructor(parent: Element, onRequest: (request: OutputRequest) => void) {
    this.#pane = import("../output/pane").then(
      ({ OutputPane }) => new OutputPane(parent, onRequest),
      () => {
        parent.className = "waiting";
        parent.textContent = "The output pane could not be downloaded. Check your connection, and reload the page.";
        return undefined;
      },
    );
  }

  /** `output` is the JSON of a `RenderedOutput`. */
  show(editor: Editor, state: OutputState, output?: string): void {
    void this.#pane.then((pane) => pane?.show(editor, state, output));
  }

  destroy(): void {
    void this.#pane.then((pane) => pane?.destroy());
  }
}
