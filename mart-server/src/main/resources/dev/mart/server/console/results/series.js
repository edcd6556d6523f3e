/** @file Turns a result's rows into the series of a chart. */

/**
 * Sums the column `y` for each value of `x` and of `split`, both in the order of their first rows.
 * @param {(string | null)[][]} rows
 * @param {{x: number, y: number, split: number}} columns `split` is -1 for a single series
 * @returns {{labels: string[], series: {name: string, sums: Map<string, number>}[]}}
 */
export function toSeries(rows, { x, y, split }) {
  const labels = new Set();
  const series = new Map();
  for (const row of rows) {
    const label = row[x] ?? 'NULL';
    const name = split < 0 ? '' : (row[split] ?? 'NULL');
    labels.add(label);
    if (!series.has(name)) series.set(name, new Map());
    const sums = series.get(name);
    if (row[y] !== null) sums.set(label, (sums.get(label) ?? 0) + Number(row[y]));
  }
  return { labels: [...labels], series: [...series].map(([name, sums]) => ({ name, sums })) };
}
