// The package's API, for browsers and Node.
import type { CheckResult, FixOptions, FixResult } from "../crates/wasm/src/types.js";
import { engineFor } from "./engines.js";

export type * from "../crates/wasm/src/types.js";

export interface CheckOptions {
  /** The version of Kubernetes to judge by, such as `"1.34"`. By default, the newest. */
  k8s?: string;
  /** Texts that hold the CustomResourceDefinitions to judge custom resources by. */
  crds?: readonly string[];
}

/** Finds what the API server would refuse in `text`. */
export async function check(text: string, options: CheckOptions = {}): Promise<CheckResult> {
  return (await engineFor(text, options))().check(text);
}

/** Applies the sure fixes for the errors in `text`, and more if `options` say so. */
export async function fix(text: string, options: CheckOptions & FixOptions = {}): Promise<FixResult> {
  const { guess, warnings } = options;
  return (await engineFor(text, options))().fix(text, { guess, warnings });
}
