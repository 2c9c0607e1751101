// Puts the functions of a wasm file in an order that compresses well. gzip sees only the last 32 kB, so each function
// should follow those that it has the most code in common with.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

import { functionBodies, withFunctionNames } from "./wasm-binary.js";

/** Functions are compared by their runs of this many bytes. */
const RUN_BYTES = 6;
/** How much of the code that was placed last is compared. A nearer match is cheaper, so it is less than gzip sees. */
const WINDOW_BYTES = 16_000;
/** A run that more functions have is in every window anyway, and is passed over to save time. */
const MAX_SHARERS = 300;

/** For each function: the runs that it shares with others, their whole weight, and how much of it is in the window. */
function describe(bodies) {
  const functions = bodies.map((body, index) => ({ index, size: body.length, runs: [], weight: 1, matched: 0 }));
  const sharersByRun = new Map();
  for (const [index, body] of bodies.entries()) {
    for (let start = 0; start + RUN_BYTES <= body.length; start += 1) {
      const key = body.readUIntLE(start, RUN_BYTES);
      if (!sharersByRun.has(key)) sharersByRun.set(key, []);
      const sharers = sharersByRun.get(key);
      if (sharers.at(-1) !== functions[index]) sharers.push(functions[index]);
    }
  }
  for (const sharers of sharersByRun.values()) {
    if (sharers.length < 2 || sharers.length > MAX_SHARERS) continue;
    // A rare run counts for more, because it has fewer other chances of a match.
    const run = { sharers, weight: 1 / Math.sqrt(sharers.length), timesInWindow: 0 };
    for (const sharer of sharers) {
      sharer.runs.push(run);
      sharer.weight += run.weight;
    }
  }
  return functions;
}

/** Counts a function's runs into the window, or with a `change` of -1 out of it. */
function updateWindow({ runs }, change) {
  for (const run of runs) {
    const wasInWindow = run.timesInWindow > 0;
    run.timesInWindow += change;
    const isInWindow = run.timesInWindow > 0;
    if (isInWindow === wasInWindow) continue;
    for (const sharer of run.sharers) sharer.matched += change * run.weight;
  }
}

function bestMatch(functions) {
  let best;
  for (const candidate of functions) {
    if (!best || candidate.matched / candidate.weight > best.matched / best.weight) best = candidate;
  }
  return best;
}

/** Returns the place of each function. The next is always the one with the greatest share of its runs in the window. */
function places(bodies) {
  const unplaced = new Set(describe(bodies));
  const placeOf = [];
  const window = [];
  let windowBytes = 0;
  for (let place = 0; place < bodies.length; place += 1) {
    const next = bestMatch(unplaced);
    unplaced.delete(next);
    placeOf[next.index] = place;
    window.push(next);
    windowBytes += next.size;
    updateWindow(next, 1);
    while (windowBytes - window[0].size >= WINDOW_BYTES) {
      const oldest = window.shift();
      windowBytes -= oldest.size;
      updateWindow(oldest, -1);
    }
  }
  return placeOf;
}

/** Rewrites `file`. wasm-opt does the moving, since every call has to be renumbered. */
export function orderFunctions(file) {
  const wasm = readFileSync(file);
  const names = places(functionBodies(wasm)).map((place) => `f${String(place).padStart(6, "0")}`);
  writeFileSync(file, withFunctionNames(wasm, names));
  // Without the levels, wasm-opt writes the code back less tightly than it found it.
  const levels = ["--optimize-level=2", "--shrink-level=2"];
  execFileSync("wasm-opt", [file, ...levels, "--reorder-functions-by-name", "--output", file]);
}
