// Made from the Rust types by `./dev typescript`.

/**
 * Editing help for a manifest. Each number is an offset in the text, in UTF-16 code units.
 */
export type AssistQuery = { "Hover": number } | { "Complete": { at: number, 
/**
 * Whether the user asked for completions, and did not merely type.
 */
explicit: boolean, } } | { "Breadcrumbs": number } | { "Locate": string } | { "Explain": string } | { "ExplainAt": number } | { "Search": { query: string, near: string | null, } };

/**
 * A part of the text: in bytes, until a host maps it to its own units.
 */
export type OffsetRange = { start: number, end: number, };

/**
 * What is shown of a field or a kind.
 */
export type FieldSummary = { name: string, 
/**
 * For a field, its type as `kubectl explain` writes it, such as `[]Container`. For a kind, its API version.
 */
type_name: string, description: string | null, required: boolean, 
/**
 * The only values that it takes, if it is limited to some.
 */
values: Array<string>, };

/**
 * The field or kind under the pointer.
 */
export type Hover = { range: OffsetRange, path: string, field: FieldSummary, };

/**
 * Everything that may replace the word at the cursor, best first. The editor narrows it by what has been typed.
 */
export type Completions = { range: OffsetRange, items: Array<CompletionItem>, };

/**
 * One entry of the completion list.
 */
export type CompletionItem = { label: string, kind: CompletionKind, 
/**
 * A short note beside the label, such as the type.
 */
detail: string, description: string | null, required: boolean, 
/**
 * The text that replaces the range, indented in full.
 */
insert: string, 
/**
 * The same with `${1:placeholders}`, and later lines indented relative to the first, as CodeMirror takes it.
 */
snippet: string, };

export type CompletionKind = "key" | "value" | "skeleton";

/**
 * What is rendered, and what Helm is told. It is part of drafts and share links too: only add fields.
 */
export type RenderOptions = { 
/**
 * The name of the `Chart.yaml` or the kustomization whose output is shown, where there are several.
 */
project: string | null, 
/**
 * The names of the files that are given as `--values`. A later one wins.
 */
values: Array<string>, 
/**
 * As it would follow `--set`. If this or one of the next two is empty, Helm is not told it.
 */
set: string, release: string, namespace: string, };

export type RenderedOutput = { 
/**
 * All that can be chosen, with the one that is shown.
 */
projects: Array<ListedProject>, project: ListedProject, 
/**
 * The files that could be given to a chart as `--values`.
 */
values_files: Array<string>, text: string, 
/**
 * The names of the files that `links` lead to.
 */
files: Array<string>, 
/**
 * In the order of `text`.
 */
links: Array<Link>, 
/**
 * Why `text` is not what the real tool would print.
 */
faults: Array<OutputFault>, 
/**
 * What else a user must know of `text`, with names between backticks.
 */
notices: Array<string>, };

export type ListedProject = { 
/**
 * Its `Chart.yaml` or its kustomization.
 */
file: string, is_chart: boolean, 
/**
 * Whether the open file is a part of it.
 */
has_open_file: boolean, };

/**
 * Leads from a part of a line of the output to the lines that it comes from. It ends where the next one starts.
 */
export type Link = { line: number, column: number, 
/**
 * An index into the output's files.
 */
file: number, first_line: number, last_line: number, 
/**
 * Whether an error is reported on those lines.
 */
has_error: boolean, };

export type OutputFault = { severity: "error" | "warning" | "info", message: string, file: string, line: number, };
