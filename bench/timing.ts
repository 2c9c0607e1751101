/** The milliseconds that `work` takes on each of `inputs`, shortest first. */
export async function times<T>(inputs: T[], work: (input: T) => unknown): Promise<number[]> {
  const taken = [];
  for (const input of inputs) {
    const start = performance.now();
    await work(input);
    taken.push(performance.now() - start);
  }
  return taken.sort((a: number, b: number) => a - b);
}

export const percentile = (sorted: number[], share: number): number => sorted[Math.floor(sorted.length * share)] ?? NaN;

export function middle(figures: number[]): number {
  const sorted = figures.toSorted((a: number, b: number) => a - b);
  return percentile(sorted, 0.5);
}

/** The median over `runs` inputs, after as many others to warm up. */
export async function median<T>(runs: number, input: (run: number) => T, work: (input: T) => unknown): Promise<number> {
  const inputs = Array.from({ length: 2 * runs }, (_: unknown, run: number) => input(run));
  await times(inputs.slice(0, runs), work);
  return percentile(await times(inputs.slice(runs), work), 0.5);
}

/** The median of three figures of each. They take turns, so that a slow spell of the machine falls on both. */
export async function inTurns(one: () => Promise<number>, other: () => Promise<number>): Promise<[number, number]> {
  const ofOne = [];
  const ofOther = [];
  for (let turn = 0; turn < 3; turn++) {
    ofOne.push(await one());
    ofOther.push(await other());
  }
  return [middle(ofOne), middle(ofOther)];
}

/** Prints one row of the table: two figures, their ratio, and what that should be. */
export function row(what: string, first: number, second: number, unit: string, target: string): void {
  const figures = `${first.toFixed(1)} / ${second.toFixed(1)} ${unit}`;
  console.log(`| ${what} | ${figures} | ${(first / second).toFixed(1)} | ${target} |`);
}
