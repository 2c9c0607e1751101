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
