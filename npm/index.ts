// The package's API, for browsers and Node.
import type {
  ChartOptions,
  CheckFilesResult,
  CheckResult,
  FixFilesResult,
  FixOptions,
  FixResult,
  GenerateOptions,
  GenerateResult,
  RenderResult,
  SampleResult,
  SourceFile,
} from "../crates/wasm/src/types.js";
import { generator } from "./downloads.js";
import { checkedText, checkedTexts, mayHoldCrd, versionOf, withWorkspace } from "./workspaces.js";

export type * from "../crates/wasm/src/types.js";

export interface CheckOptions {
  /** The version of Kubernetes to judge by, such as `"1.34"`. By default, the newest. */
  k8s?: string;
  /** Texts that hold the CustomResourceDefinitions to judge custom resources by. */
  crds?: readonly string[];
}

/** Finds what the API server would refuse in `text`. */
export async function check(text: string, options: CheckOptions = {}): Promise<CheckResult> {
  return withWorkspace(checkedText(text), options, (workspace) => workspace.check());
}

/** Applies the sure fixes for the errors in `text`, and more if `options` say so. */
export async function fix(text: string, options: CheckOptions & FixOptions = {}): Promise<FixResult> {
  const { guess, warnings } = options;
  return withWorkspace(checkedText(text), options, (workspace) => workspace.fix(text, { guess, warnings }));
}

/** Texts by their paths, such as `{ "app/service.yaml": "…" }`. */
export type Texts = Readonly<Record<string, string>>;

export interface FilesOptions extends CheckOptions, ChartOptions {
  /**
   * The files as they were last applied, or the output of `kubectl get -o yaml`, by their paths. Each object is then
   * checked as an update too. A label in one of them has the `file` `previous:PATH`.
   */
  previous?: Texts;
}

/** Checks files together, as `manifix check` does a folder. */
export async function checkFiles(files: Texts, options: FilesOptions = {}): Promise<CheckFilesResult> {
  return withWorkspace(allTexts(files, options), options, (workspace) =>
    workspace.checkFiles(files, options.previous, chartOptions(options)),
  );
}

/** Mends files together, as `manifix fix` does a folder. */
export async function fixFiles(files: Texts, options: FilesOptions & FixOptions = {}): Promise<FixFilesResult> {
  const { guess, warnings } = options;
  return withWorkspace(allTexts(files, options), options, (workspace) =>
    workspace.fixFiles(files, options.previous, chartOptions(options), { guess, warnings }),
  );
}

function allTexts(files: Texts, { previous = {} }: FilesOptions): string[] {
  return [...checkedTexts(files), ...checkedTexts(previous, "previous")];
}

export interface RenderOptions extends ChartOptions {
  /** The version of Kubernetes that a chart sees. By default, the newest. */
  k8s?: string;
  /** The folder of the chart or the overlay. It may be left out where the files hold only one. */
  folder?: string;
}

/** Renders a chart as `helm template` would, or an overlay as `kustomize build` would. */
export async function render(files: Texts, options: RenderOptions = {}): Promise<RenderResult> {
  return withWorkspace(checkedTexts(files), options, (workspace) =>
    workspace.render(files, chartOptions(options), options.folder),
  );
}

function chartOptions({ values, set, release, namespace }: ChartOptions): ChartOptions {
  return { values, set, release, namespace };
}

/** Makes the CRDs of Go types as controller-gen would, or infers them from sample resources. */
export async function generateCrd(
  source: string | readonly SourceFile[],
  options: GenerateOptions = {},
): Promise<GenerateResult> {
  const files = typeof source === "string" ? [{ name: "", text: source }] : source;
  if (!Array.isArray(files)) throw new TypeError("source must be a string, or an array of files");
  return (await generator(versionOf())).generateCrd(files, options);
}

/** Makes a commented resource for each CRD in `text`. */
export async function generateSample(text: string): Promise<SampleResult> {
  return withWorkspace(checkedText(text), {}, (workspace) =>
    mayHoldCrd(text) ? workspace.generateSample(text) : { text: "", diagnostics: [] },
  );
}
