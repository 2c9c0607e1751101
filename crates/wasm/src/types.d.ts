// Made from the Rust types by `./dev typescript`.

/**
 * A stretch of text, its end excluded. Lines and columns count from 1, columns in Unicode code points.
 */
export type TextRange = { line: number, column: number, end_line: number, end_column: number, 
/**
 * An index into the JavaScript string.
 */
utf16_start: number, utf16_end: number, };

/**
 * One fault: what is wrong, where, and the ways to mend it.
 */
export type Diagnostic = { 
/**
 * `error`: the cluster refuses it. `warning`: it is accepted, but probably not meant. `info`: it was not checked.
 */
severity: "error" | "warning" | "info", 
/**
 * The rule that it breaks.
 */
code: string, 
/**
 * Plain text, with names between backticks.
 */
message: string, 
/**
 * Other places that have a part in the fault.
 */
labels: Array<Label>, 
/**
 * Best first.
 */
fixes: Array<Fix>, line: number, column: number, end_line: number, end_column: number, 
/**
 * An index into the JavaScript string.
 */
utf16_start: number, utf16_end: number, };

export type Label = { message: string, 
/**
 * Only if it is in another file than the fault.
 */
file?: string, line: number, column: number, end_line: number, end_column: number, 
/**
 * An index into the JavaScript string.
 */
utf16_start: number, utf16_end: number, };

export type Fix = { title: string, 
/**
 * Whether it may be applied without review.
 */
sure: boolean, 
/**
 * Why the best fix is not sure, where that is known.
 */
caution?: string, 
/**
 * Sorted and disjoint, all placed in the text as it was before the fix.
 */
edits: Array<Edit>, };

export type Edit = { text: string, 
/**
 * Only if it is in another file than the fault.
 */
file?: string, line: number, column: number, end_line: number, end_column: number, 
/**
 * An index into the JavaScript string.
 */
utf16_start: number, utf16_end: number, };

export type CheckResult = { diagnostics: Array<Diagnostic>, };

export type FixOptions = { 
/**
 * Apply the best of the uncertain fixes too.
 */
guess?: boolean, 
/**
 * Mend warnings as well as errors.
 */
warnings?: boolean, };

export type FixResult = { text: string, 
/**
 * The titles of the fixes that were applied.
 */
applied: Array<string>, 
/**
 * What is left, placed in the new text.
 */
diagnostics: Array<Diagnostic>, };

export type FileResult = { diagnostics: Array<Diagnostic>, 
/**
 * Why the file was not checked, if it is not meant for kubectl.
 */
skipped?: "other-tool" | "template" | "patch" | "no-object", };

export type CheckFilesResult = { 
/**
 * By path. A file that is not YAML, JSON, Markdown or Go by its name is left out, unless a chart or an overlay uses it.
 */
files: { [key in string]: FileResult }, };

export type FixFilesResult = { 
/**
 * By path, as for `checkFiles`. A file with nothing `applied` has the text that was given.
 */
files: { [key in string]: FixResult }, };

export type SourceFile = { 
/**
 * Its path. Go files of one folder make a package.
 */
name: string, text: string, };

export type GenerateOptions = { 
/**
 * This and the next two stand in for what the source leaves out.
 */
group?: string, version?: string, kind?: string, 
/**
 * Cuts descriptions to this many bytes. 0 drops them.
 */
maxDescLen?: number, 
/**
 * Spells out the fields of each embedded `ObjectMeta`.
 */
embeddedObjectMeta?: boolean, 
/**
 * Takes `float32` and `float64` fields, which controller-gen calls dangerous.
 */
allowFloats?: boolean, 
/**
 * Leaves out the fields whose names start in lower case.
 */
ignoreUnexportedFields?: boolean, };

export type FileDiagnostic = { 
/**
 * The name of the file that it is in.
 */
file: string, 
/**
 * `error`: the cluster refuses it. `warning`: it is accepted, but probably not meant. `info`: it was not checked.
 */
severity: "error" | "warning" | "info", 
/**
 * The rule that it breaks.
 */
code: string, 
/**
 * Plain text, with names between backticks.
 */
message: string, 
/**
 * Other places that have a part in the fault.
 */
labels: Array<Label>, 
/**
 * Best first.
 */
fixes: Array<Fix>, line: number, column: number, end_line: number, end_column: number, 
/**
 * An index into the JavaScript string.
 */
utf16_start: number, utf16_end: number, };

/**
 * What Helm is told on its command line.
 */
export type ChartOptions = { 
/**
 * The paths, among the files, of further values files. A later one wins.
 */
values?: Array<string>, 
/**
 * Each as it would follow `--set`, such as `"image.tag=v2"`.
 */
set?: Array<string>, 
/**
 * By default, `release-name`.
 */
release?: string, 
/**
 * By default, `default`.
 */
namespace?: string, };

export type RenderResult = { 
/**
 * What `helm template` or `kustomize build` would print. Empty if there is any diagnostic.
 */
text: string, 
/**
 * Why it could not be rendered whole. The output itself is not checked.
 */
diagnostics: Array<FileDiagnostic>, 
/**
 * What else to know of `text`, such as that it holds stand-ins for random values.
 */
notices: Array<string>, };

export type GenerateResult = { 
/**
 * The CRDs as YAML. Where there are errors, they are the best that could be made.
 */
text: string, 
/**
 * What the source leaves out, and what was taken for it.
 */
assumptions: Array<string>, diagnostics: Array<FileDiagnostic>, };

export type SampleResult = { 
/**
 * A commented resource for each CRD, as YAML. Empty if there is no CRD, or one has errors.
 */
text: string, 
/**
 * The errors of the CRDs, and a note for each constraint that a sample does not meet.
 */
diagnostics: Array<Diagnostic>, };
