// The output of a chart or an overlay, with each line linked to its source. The site, the folder view and the embed
// share it, and none has it in its first download. web/src/components/output.rs keeps it rendered.
import { cursorLineDown, cursorLineUp } from "@codemirror/commands";
import { EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, ViewPlugin, type ViewUpdate, keymap } from "@codemirror/view";

import type { OutputFault, RenderedOutput } from "../../crates/protocol/src/types";
import type { Editor } from "../bridge/editor";
import type { OutputRequest, OutputState } from "../bridge/output";
import { save } from "../bridge/save";
import { Viewer } from "../bridge/viewer";
import { Slot, button, element, iconButton, prose } from "./dom";
import { faulty, linked, reveal, revealing } from "./lines";
import { Links, type Place } from "./links";
import css from "./output.css";
import { Settings } from "./settings";

/** How many faults are listed above the output, which they would otherwise push out of view. The rest are counted. */
const MAX_FAULTS = 3;
const FEEDBACK_MS = 3000;
const COPY_ICON = "M7.5 7.5h9v9h-9zM12.5 7.5v-4h-9v9h4";
const DOWNLOAD_ICON = "M10 3v9.5M6 9l4 4 4-4M4 16.5h12";

// Adopted, because a strict Content-Security-Policy refuses a `style` element.
const styles = new CSSStyleSheet();
styles.replaceSync(css);

/** The editor beside the pane, while it is on the screen. */
interface Source {
  file: string;
  view: EditorView;
}

function cursorLine({ state }: EditorView): number {
  return state.doc.lineAt(state.selection.main.head).number;
}

export class OutputPane {
  readonly #onRequest: (request: OutputRequest) => void;
  readonly #settings: Settings;
  readonly #caveats = new Slot(element("div", { className: "caveats", ariaLive: "polite" }));
  readonly #footer = new Slot(element("p", { className: "sources", ariaLive: "polite" }));
  readonly #viewer: Viewer;
  #json?: string;
  #output?: RenderedOutput;
  #links = new Links();
  #editor?: Editor;
  /** The name of the editor's file. */
  #file = "";
  #askedFile?: string;
  #source?: Source;
  /** The side whose cursor moved last. The other side lights up. */
  #leader?: "source" | "output";
  /** Where the editor's cursor is to go once that file is on the screen. */
  #destination?: Place;
  /** Whether the output is still to be scrolled to what comes from a file that was just opened. */
  #seeksFile = false;

  constructor(parent: Element, onRequest: (request: OutputRequest) => void) {
    this.#onRequest = onRequest;
    this.#settings = new Settings(onRequest);
    const root = parent.getRootNode();
    if ((root instanceof Document || root instanceof ShadowRoot) && !root.adoptedStyleSheets.includes(styles)) {
      root.adoptedStyleSheets = [...root.adoptedStyleSheets, styles];
    }
    const bar = element("div", { className: "bar" }, this.#settings.title, this.#tools());
    const sheet = element("div", { className: "editor" });
    parent.append(bar, this.#settings.forCharts, this.#caveats.root, sheet, this.#footer.root);
    this.#viewer = new Viewer(sheet, "Rendered output", "yaml", "", undefined, this.#outputExtension());
  }

  show(editor: Editor, state: OutputState, json?: string): void {
    if (editor !== this.#editor || state.file !== this.#file) this.#follow(editor, state.file);
    if (json !== undefined && json !== this.#json) this.#showOutput(JSON.parse(json) as RenderedOutput);
    this.#json = json ?? this.#json;
    if (!this.#output) return;
    this.#settings.show(this.#output, state);
    if (this.#seeksFile && !state.is_pending) {
      this.#seeksFile = false;
      if (!this.#leader) this.#revealFile();
    }
  }

  /** Scrolls to the errors of the open file on both sides, or else to what it prints. */
  #revealFile(): void {
    const errors = this.#links.errorsIn(this.#file);
    reveal(this.#viewer.view, this.#links.outputOf(this.#file, errors[0]));
    const source = this.#source?.view;
    // A reader who has been in this file keeps their place.
    if (source?.state.selection.main.head === 0) reveal(source, errors);
  }

  destroy(): void {
    this.#editor?.extend([]);
    this.#viewer.destroy();
  }

  #showOutput(output: RenderedOutput): void {
    if (output.project.file !== this.#output?.project.file) this.#leader = undefined;
    this.#output = output;
    this.#links = new Links(output);
    this.#viewer.show(output.text);
    faulty.show(this.#viewer.view, this.#links.faultyLines());
    const { faults, notices, project, text } = output;
    this.#caveats.show([faults, notices, project.is_chart, text === ""], () => this.#drawCaveats(output));
    this.#light();
  }

  #follow(editor: Editor, file: string): void {
    const wasAskedFor = this.#leader === "output" && this.#viewer.view.hasFocus;
    if (!wasAskedFor) this.#leader = undefined;
    this.#seeksFile = !wasAskedFor;
    this.#editor?.extend([]);
    this.#editor = editor;
    this.#file = file;
    editor.extend(this.#sourceExtension(file));
  }

  #sourceExtension(file: string): Extension {
    // CodeMirror takes no change while it tells of one, so each reaction waits.
    const plugin = ViewPlugin.define((view: EditorView) => {
      const source = { file, view };
      this.#source = source;
      queueMicrotask(() => {
        this.#light();
        this.#arrive();
      });
      return {
        update: (update: ViewUpdate): void => {
          if (!update.selectionSet) return;
          this.#leader = "source";
          queueMicrotask(this.#light.bind(this));
        },
        destroy: (): void => {
          if (this.#source === source) this.#source = undefined;
        },
      };
    });
    return [linked.extension, revealing, plugin];
  }

  #outputExtension(): Extension {
    const goToSource = (): boolean => {
      const place = this.#sourceAtCursor();
      if (place) this.#goTo(place);
      return true;
    };
    const onUpdate = (update: ViewUpdate): void => {
      if (!update.selectionSet) return;
      this.#leader = "output";
      const place = this.#sourceAtCursor();
      if (place) this.#open(place.file);
      queueMicrotask(this.#light.bind(this));
    };
    const keys = [
      { key: "Enter", run: goToSource },
      { key: "ArrowUp", run: cursorLineUp },
      { key: "ArrowDown", run: cursorLineDown },
    ];
    return [
      linked.extension,
      faulty.extension,
      revealing,
      // The links count only LF as a line end.
      EditorState.lineSeparator.of("\n"),
      Prec.high(keymap.of(keys)),
      EditorView.updateListener.of(onUpdate),
      EditorView.contentAttributes.of({ "aria-description": "Enter goes to the source of the line at the cursor." }),
    ];
  }

  /** In the indentation, the cursor counts as being on the first word. */
  #sourceAtCursor(): Place | undefined {
    const { doc, selection } = this.#viewer.view.state;
    const line = doc.lineAt(selection.main.head);
    return this.#links.sourceAt(line.number, Math.max(selection.main.head - line.from, line.text.search(/\S/)));
  }

  /** Lights up the leader's line and its counterparts, and brings those into view. */
  #light(): void {
    const output = this.#viewer.view;
    const source = this.#source;
    let outputLines: number[] = [];
    let sourceLines: number[] = [];
    let places: Place[] = [];
    if (this.#leader === "source" && source) {
      const line = cursorLine(source.view);
      outputLines = this.#links.outputOf(source.file, line);
      if (outputLines.length > 0) sourceLines = [line];
      reveal(output, outputLines);
    } else if (this.#leader === "output") {
      outputLines = [cursorLine(output)];
      places = this.#links.sourcesOf(cursorLine(output));
      sourceLines = places.filter(({ file }: Place) => file === source?.file).map(({ line }: Place) => line);
      if (source) reveal(source.view, sourceLines);
    }
    linked.show(output, outputLines);
    if (source) linked.show(source.view, sourceLines);

    const count = new Set(outputLines).size;
    this.#footer.show([this.#leader, places, count], () => this.#drawFooter(places, count));
  }

  #open(file: string): void {
    // The file that was asked for last may still be on its way.
    if (file !== this.#file || file !== (this.#askedFile ?? file)) this.#onRequest({ Open: file });
    this.#askedFile = file;
  }

  #goTo(place: Place): void {
    this.#destination = place;
    this.#open(place.file);
    this.#arrive();
  }

  #arrive(): void {
    const place = this.#destination;
    if (!place || place.file !== this.#source?.file) return;
    this.#destination = undefined;
    const { view } = this.#source;
    const line = view.state.doc.line(Math.min(place.line, view.state.doc.lines));
    const anchor = line.from + Math.max(line.text.search(/\S/), 0);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 80 }) });
    this.#editor?.focus();
  }

  #placeButton(place: Place): HTMLElement {
    return button("link", this.#goTo.bind(this, place), `${place.file}:${String(place.line)}`);
  }

  #drawFooter(places: Place[], count: number): (Node | string)[] {
    if (places.length > 0) return ["From", ...places.flatMap((place: Place) => [" ", this.#placeButton(place)])];
    if (this.#leader === "output") return ["No source wrote this line."];
    if (!this.#leader) return ["Click a line on either side to see its counterpart."];
    if (count === 0) return ["The line at the cursor prints nothing here."];
    return [`The line at the cursor prints ${count === 1 ? "1 line" : `${String(count)} lines`}.`];
  }

  #drawCaveats({ faults, notices, project, text }: RenderedOutput): HTMLElement[] {
    const caveat = (tone: string, ...content: (Node | string)[]): HTMLElement =>
      element("div", { className: `caveat ${tone}` }, ...content);
    const caveats = notices.map((notice: string) => caveat("info", ...prose(notice)));
    if (faults.length === 0) return text === "" ? [caveat("info", "Nothing is printed."), ...caveats] : caveats;

    const fails = faults.some(({ severity }: OutputFault) => severity === "error");
    const tool = project.is_chart ? "Helm" : "Kustomize";
    const rest = text === "" ? "Nothing could be rendered." : "This is as much as could be rendered.";
    const headline = fails ? `${tool} would fail. ${rest}` : `This is not all that ${tool} would print.`;
    const line = (fault: OutputFault): HTMLElement =>
      element("p", {}, this.#placeButton(fault), " ", ...prose(fault.message));
    const lines = faults.slice(0, MAX_FAULTS).map(line);
    if (faults.length > MAX_FAULTS) lines.push(element("p", {}, `And ${String(faults.length - MAX_FAULTS)} more.`));
    return [caveat(fails ? "error" : "info", element("b", {}, headline), ...lines), ...caveats];
  }

  #tools(): HTMLElement {
    const feedback = element("span", { className: "feedback", ariaLive: "polite" });
    const copy = async (): Promise<void> => {
      try {
        await navigator.clipboard.writeText(this.#output?.text ?? "");
        feedback.textContent = "Copied";
      } catch {
        feedback.textContent = "The browser did not allow copying";
      }
      setTimeout(() => (feedback.textContent = ""), FEEDBACK_MS);
    };
    const download = (): void => {
      save("output.yaml", this.#output?.text ?? "");
    };
    const copyButton = iconButton(COPY_ICON, "Copy the output", () => void copy());
    return element(
      "div",
      { className: "tools" },
      element("span", { className: "copy" }, copyButton, feedback),
      iconButton(DOWNLOAD_ICON, "Download the output", download),
    );
  }
}
