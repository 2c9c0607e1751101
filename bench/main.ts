// Times manifix beside its peers, in one run, and prints the ratios.
// Arguments: a file of Kubernetes' JSON schemas; the programs kubeconform, helm and kustomize; and the parts to run.
import { strict as assert } from "node:assert";

import { benchmarkCharts } from "./charts.js";
import { benchmarkFiles } from "./files.js";
import { benchmarkGrowth, countInstructions } from "./growth.js";
import { benchmarkOverlays } from "./overlays.js";
import { kubeconformArguments, languageServer, readDefinitions } from "./peers.js";
import { FOLDER } from "./processes.js";

const [schemas = "", kubeconformProgram = "", helm = "", kustomize = "", ...chosen] = process.argv.slice(2);
const definitions = readDefinitions(schemas);
const kubeconform = [kubeconformProgram, ...kubeconformArguments(definitions, `${FOLDER}/schemas`)];

const PARTS: Record<string, () => unknown> = {
  files: () => benchmarkFiles(languageServer(definitions), kubeconform),
  charts: () => benchmarkCharts(helm),
  overlays: () => benchmarkOverlays({ kustomize, kubeconform }),
  growth: benchmarkGrowth,
  instructions: countInstructions,
};

/** Counting instructions takes as long as all the rest, so it has to be asked for. */
const USUAL_PARTS = ["files", "charts", "overlays", "growth"];

console.log("| What | Measured | Ratio | Target |\n|---|---|---|---|");
for (const name of chosen.length > 0 ? chosen : USUAL_PARTS) {
  const part = PARTS[name];
  assert.ok(part, `There is no part "${name}". Choose from ${Object.keys(PARTS).join(", ")}.`);
  await part();
}
