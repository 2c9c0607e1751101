// Times manifix on single files, beside yaml-language-server and kubeconform.
import { strict as assert } from "node:assert";

import { bundle, longDocument, withOneFault } from "./manifests.js";
import { MANIFIX, millisecondsOf, PACKAGE, saved } from "./processes.js";
import { inTurns, median, percentile, row, times } from "./timing.js";

const [SMALL, MEDIUM, LARGE] = [50, 990, 10_045];

/** Counts the problems in a text. */
type Judge = (text: string) => Promise<number>;

interface Package {
  check(text: string): Promise<{ diagnostics: unknown[] }>;
}

/** A peer that skipped its schemas would be quick, and so would we. */
async function checkThatBothJudge(ours: Judge, theirs: Judge): Promise<void> {
  for (const count of [ours, theirs]) {
    assert.equal(await count(bundle(MEDIUM)), 0);
    assert.equal(await count(bundle(MEDIUM).replace("timeoutSeconds", "patience")), 1);
  }
}

async function inNode(ours: Judge, theirs: Judge): Promise<void> {
  const compare = async (what: string, input: (run: number) => string, target: string): Promise<number> => {
    const [own, peer] = await inTurns(
      () => median(30, input, ours),
      () => median(10, input, theirs),
    );
    row(`${what}: yaml-language-server / wasm`, peer, own, "ms", target);
    return own;
  };
  const medium = await compare("Full check, 990 lines", (run: number) => bundle(MEDIUM, run), "≥ 8");
  await compare("Full check, 10,045 lines", (run: number) => bundle(LARGE, run), "≥ 15");
  const typed = (run: number): string => bundle(LARGE).replace("replicas: 2", `replicas: ${String(run)}`);
  await compare("One keystroke, 10,045 lines", typed, "≥ 50");

  const faulty = [];
  for (const text of new Set(withOneFault(longDocument(150)))) if (await ours(text)) faulty.push(text);
  const slow = percentile(await times(faulty, ours), 0.95);
  row("Fixes for one fault in 150 lines, 95th percentile / check of 990 lines", slow, medium, "ms", "≤ 10");
}

async function asCommand(kubeconform: string[]): Promise<void> {
  for (const lines of [SMALL, MEDIUM, LARGE]) {
    const file = `${saved("file", { "input.yaml": bundle(lines) })}/input.yaml`;
    const [own, peer] = await inTurns(
      () => millisecondsOf(MANIFIX, "check", file),
      () => millisecondsOf(...kubeconform, file),
    );
    row(`Whole process, ${lines.toLocaleString("en")} lines: kubeconform / manifix`, peer, own, "ms", "≥ 10");
  }
}

/** `kubeconform` is the program and its flags. */
export async function benchmarkFiles(languageServer: Judge, kubeconform: string[]): Promise<void> {
  const manifix = (await import(PACKAGE)) as Package;
  const ours = async (text: string): Promise<number> => (await manifix.check(text)).diagnostics.length;
  await checkThatBothJudge(ours, languageServer);
  await inNode(ours, languageServer);
  await asCommand(kubeconform);
}
