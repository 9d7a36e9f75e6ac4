export function percentile(values: number[], share: number) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)];
}

export const median = (values: number[]) => percentile(values, 0.5);

export const ms = (millis: number) => `${Math.round(millis)} ms`;

export const times = (ours: number, theirs: number) => `${(ours / theirs).toFixed(2)}×`;

/** Prints one row of a Markdown table. */
export const row = (what: string, measured: string, target: string) =>
  console.log(`| ${what} | ${measured} | ${target} |`);
