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

type Timing = () => number | Promise<number>;
type Pair = [number, number];

const TURNS = 11;

/**
 * Times the two in turns, and returns the turn with the median ratio. A virtual machine's speed changes by half every few
 * seconds, so only figures that were taken one right after the other can be compared.
 */
export async function inTurns(one: Timing, other: Timing): Promise<Pair> {
  const turns: Pair[] = [];
  for (let turn = 0; turn < TURNS; turn++) turns.push([await one(), await other()]);
  turns.sort((a: Pair, b: Pair) => a[0] / a[1] - b[0] / b[1]);
  return turns[Math.floor(TURNS / 2)] ?? [NaN, NaN];
}

/** Prints one row of the table: two figures, their ratio, and what that should be. */
export function row(what: string, first: number, second: number, unit: string, target: string): void {
  const figures = `${first.toFixed(1)} / ${second.toFixed(1)} ${unit}`;
  console.log(`| ${what} | ${figures} | ${(first / second).toFixed(1)} | ${target} |`);
}
