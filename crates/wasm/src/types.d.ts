/** A stretch of text, its end excluded. Lines and columns count from 1, columns in Unicode code points. */
export interface TextRange {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  /** An index into the JavaScript string. */
  utf16_start: number;
  utf16_end: number;
}

export interface Diagnostic extends TextRange {
  /** `error`: the cluster refuses it. `warning`: it is accepted, but probably not meant. `info`: it was not checked. */
  severity: "error" | "warning" | "info";
  code: string;
  /** Plain text, with names between backticks. */
  message: string;
  /** Other places that have a part in the fault. */
  labels: Label[];
  /** Best first. */
  fixes: Fix[];
}

export interface Label extends TextRange {
  message: string;
}

export interface Fix {
  title: string;
  /** Whether it may be applied without review. */
  sure: boolean;
  /** Why the best fix is not sure, where that is known. */
  caution?: string;
  /** Sorted and disjoint, all placed in the text as it was before the fix. */
  edits: Edit[];
}

export interface Edit extends TextRange {
  text: string;
}

export interface CheckResult {
  diagnostics: Diagnostic[];
}

export interface FixOptions {
  /** Apply the best of the uncertain fixes too. */
  guess?: boolean;
  /** Mend warnings as well as errors. */
  warnings?: boolean;
}

export interface FixResult {
  text: string;
  /** The titles of the fixes that were applied. */
  applied: string[];
  /** What is left, placed in the new text. */
  diagnostics: Diagnostic[];
}

export interface SourceFile {
  /** Its path. Go files of one folder make a package. */
  name: string;
  text: string;
}

export interface GenerateOptions {
  /** This and the next two stand in for what the source leaves out. */
  group?: string;
  version?: string;
  kind?: string;
  /** Cuts descriptions to this many bytes. 0 drops them. */
  maxDescLen?: number;
  /** Spells out the fields of each embedded `ObjectMeta`. */
  embeddedObjectMeta?: boolean;
  /** Takes `float32` and `float64` fields, which controller-gen calls dangerous. */
  allowFloats?: boolean;
}

export interface GenerateResult {
  /** The CRDs as YAML. Where there are errors, they are the best that could be made. */
  text: string;
  /** What the source leaves out, and what was taken for it. */
  assumptions: string[];
  diagnostics: (Diagnostic & { file: string })[];
}

export interface SampleResult {
  /** A commented resource for each CRD, as YAML. Empty if there is no CRD, or one has errors. */
  text: string;
  /** The errors of the CRDs, and a note for each constraint that a sample does not meet. */
  diagnostics: Diagnostic[];
}
