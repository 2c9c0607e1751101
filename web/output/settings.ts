// The controls that say what is rendered: the chart or the overlay, and what Helm is told on its command line.
import type { ListedProject, RenderOptions, RenderedOutput } from "../../crates/protocol/src/types";
import type { OutputRequest, OutputState } from "../bridge/output";
import { Slot, button, element } from "./dom";

const NEW_VALUES = "# These go over the chart's own values, as with --values.\n";

/** What is given to one chart, and means nothing to the next. */
type ChartValues = Pick<RenderOptions, "values" | "set">;

/** With its last slash, unless it is empty. */
function folderOf({ file }: ListedProject): string {
  return file.slice(0, file.lastIndexOf("/") + 1);
}

function nameOf(project: ListedProject): string {
  return folderOf(project).slice(0, -1) || ".";
}

export class Settings {
  readonly #title = new Slot(element("div", { className: "command" }));
  readonly #values = new Slot(element("div", { className: "values", role: "group", ariaLabel: "Values files" }));
  readonly #inputs = {
    release: this.#input("release", "release-name"),
    namespace: this.#input("namespace", "default"),
    set: this.#input("set", "image.tag=2.0,replicas=3"),
  };
  readonly #more = element("details");
  readonly #onRequest: (request: OutputRequest) => void;
  /** By the file of each chart that was shown before, so that a look at another one loses nothing. */
  readonly #earlierValues = new Map<string, ChartValues>();
  /** The `--set` that the output on the screen was rendered with. */
  #renderedSet = "";
  #options?: RenderOptions;

  readonly title = this.#title.root;
  readonly forCharts = element("div", { className: "about" }, this.#values.root, this.#more);

  constructor(onRequest: (request: OutputRequest) => void) {
    this.#onRequest = onRequest;
    const field = (label: string, input: HTMLInputElement): HTMLElement =>
      element("label", { className: "field" }, element("span", {}, label), input);
    const { release, namespace, set } = this.#inputs;
    this.#more.append(
      element("summary", {}, "Release, namespace and --set"),
      element("div", { className: "row" }, field("Release", release), field("Namespace", namespace)),
      field("--set", set),
    );
  }

  show(output: RenderedOutput, { options, can_add, is_pending }: OutputState): void {
    const isFirst = !this.#options;
    this.#options = options;
    const { project, projects, values_files } = output;
    // The output follows the open file. Noting that keeps it on this overlay when a file of its base is opened.
    if (!is_pending && projects.length > 1 && options.project !== project.file) this.#choose(project);
    else if (!is_pending) this.#renderedSet = options.set;

    this.#title.show([project.is_chart, projects], () => this.#command(project, projects));
    const select = this.title.querySelector("select");
    if (select && !is_pending) select.value = project.file;

    this.forCharts.hidden = !project.is_chart;
    this.#values.show([project.file, values_files, can_add], () => this.#valuesFiles(output, can_add));
    for (const box of this.#values.root.querySelectorAll("input")) {
      const position = options.values.indexOf(box.value);
      box.checked = position >= 0;
      // A later file wins, so the order is shown once there is one.
      if (box.parentElement) box.parentElement.dataset.order = options.values.length > 1 ? String(position + 1) : "0";
    }
    for (const name of ["release", "namespace", "set"] as const) {
      const input = this.#inputs[name];
      if (!input.matches(":focus")) input.value = options[name];
      if (isFirst && options[name]) this.#more.open = true;
    }
  }

  #change(change: Partial<RenderOptions>): void {
    if (!this.#options) return;
    this.#options = { ...this.#options, ...change };
    this.#onRequest({ Options: this.#options });
  }

  #choose({ file }: ListedProject): void {
    const options = this.#options;
    if (!options?.project) {
      this.#change({ project: file });
      return;
    }
    // The next chart may come late, when the user is already typing for it.
    const isTyping = this.#inputs.set.matches(":focus");
    const leftSet = isTyping ? this.#renderedSet : options.set;
    this.#earlierValues.set(options.project, { values: options.values, set: leftSet });
    const { values, set } = this.#earlierValues.get(file) ?? { values: [], set: "" };
    this.#change({ project: file, values, set: isTyping ? options.set : set });
  }

  #input(name: "release" | "namespace" | "set", placeholder: string): HTMLInputElement {
    const input = element("input", { placeholder, autocomplete: "off", spellcheck: false, autocapitalize: "off" });
    input.addEventListener("input", () => {
      this.#change({ [name]: input.value.trim() });
    });
    return input;
  }

  #command(shown: ListedProject, projects: ListedProject[]): HTMLElement[] {
    const command = element("h2", {}, shown.is_chart ? "helm template" : "kustomize build");
    if (projects.length === 1) return [command];
    const select = element("select", { ariaLabel: "Chart or overlay", autocomplete: "off" });
    for (const project of projects) select.add(new Option(nameOf(project), project.file));
    select.value = shown.file;
    select.addEventListener("change", () => {
      const chosen = projects[select.selectedIndex];
      if (!chosen) return;
      this.#choose(chosen);
      if (!chosen.has_open_file) this.#onRequest({ Open: chosen.file });
    });
    return [command, select];
  }

  #valuesFiles({ project, values_files }: RenderedOutput, canAdd: boolean): HTMLElement[] {
    const folder = folderOf(project);
    const choice = (name: string): HTMLElement => {
      const box = element("input", { type: "checkbox", value: name, autocomplete: "off" });
      box.addEventListener("change", () => {
        this.#give(name, box.checked);
      });
      return element("label", { className: "check" }, box, name.startsWith(folder) ? name.slice(folder.length) : name);
    };
    const add = (): void => {
      let name = `${folder}values-mine.yaml`;
      for (let number = 2; values_files.includes(name); number++) name = `${folder}values-mine-${String(number)}.yaml`;
      this.#onRequest({ Add: { name, text: NEW_VALUES } });
      this.#give(name, true);
    };
    const controls = values_files.map(choice);
    if (canAdd) controls.push(button("link", add, "New values file"));
    return controls.length > 0 ? [element("span", { className: "muted" }, "--values"), ...controls] : [];
  }

  #give(name: string, isGiven: boolean): void {
    const others = this.#options?.values.filter((other: string) => other !== name) ?? [];
    this.#change({ values: isGiven ? [...others, name] : others });
  }
}
