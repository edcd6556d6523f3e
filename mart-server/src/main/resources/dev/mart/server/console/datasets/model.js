/** @file What a composite data set is, and the changes to its tables that must keep it whole. */
import { findNamed } from '../core/catalog.js';

/**
 * @typedef {object} Link An equality between a column of an earlier table and one of the table that has the link.
 * @property {string} alias the earlier table's
 * @property {string} from its column
 * @property {string} to
 *
 * @typedef {object} Source A table on the canvas, and how it is joined to those before it.
 * @property {string} alias unique in the data set
 * @property {string} schema
 * @property {string} name
 * @property {'inner' | 'left' | 'right' | 'full'} join
 * @property {Link[]} links none for the first table
 * @property {{x: number, y: number}} [at] where the user has put it
 *
 * @typedef {{type: 'columns', keep: {column: string, as: string}[]}
 *   | {type: 'filter', column: string, test: string, value: string}
 *   | {type: 'calculate', name: string, formula: string}
 *   | {type: 'group', keys: string[], totals: {total: string, column: string, as: string}[]}} Step
 *
 * @typedef {{sources: Source[], steps: Step[]}} DataSet
 */

/** The SQL of each kind of join, and the rows that it keeps. */
export const JOINS = new Map([
  ['inner', { sql: 'JOIN', keeps: () => 'Keeps only the rows that match.' }],
  ['left', { sql: 'LEFT JOIN', keeps: (left) => `Keeps every row of ${left}, matched or not.` }],
  ['right', { sql: 'RIGHT JOIN', keeps: (left, right) => `Keeps every row of ${right}, matched or not.` }],
  ['full', { sql: 'FULL JOIN', keeps: () => 'Keeps every row of both sides, matched or not.' }],
]);

/** @returns {string} `name`, with a number after it if it is taken */
export function unusedName(name, taken) {
  let unused = name;
  for (let n = 2; taken.includes(unused); n++) unused = `${name}_${n}`;
  return unused;
}

/** A table that has been dropped has no columns. */
export const relationOf = (source, relations) =>
  findNamed(relations, source) ?? { ...source, kind: 'fact', columns: [], primaryKey: [], foreignKeys: [] };

/** @returns {Source} */
export function addSource({ sources }, { schema, name }) {
  const source = {
    alias: unusedName(
      name,
      sources.map(({ alias }) => alias),
    ),
    schema,
    name,
    join: 'inner',
    links: [],
  };
  sources.push(source);
  return source;
}

export function removeSource(dataSet, removed) {
  dataSet.sources = dataSet.sources.filter((source) => source !== removed);
  for (const source of dataSet.sources) source.links = source.links.filter(({ alias }) => alias !== removed.alias);
}

/** Links two columns, each given as `{alias, column}`. The later of their tables holds the link. */
export function connect({ sources }, ...ends) {
  const position = (end) => sources.findIndex(({ alias }) => alias === end.alias);
  const [earlier, later] = ends.toSorted((a, b) => position(a) - position(b));
  const link = { alias: earlier.alias, from: earlier.column, to: later.column };
  const { links } = sources[position(later)];
  if (earlier.alias !== later.alias && !links.some((other) => isSameLink(other, link))) links.push(link);
}

export const isSameLink = (a, b) => a.alias === b.alias && a.from === b.from && a.to === b.to;

/** The columns of the joined tables. One whose name an earlier table has is named after its own table too. */
export function joinedColumns({ sources }, relations) {
  const names = [];
  return sources.flatMap((source) =>
    relationOf(source, relations).columns.map(({ name: column }) => {
      const as = unusedName(names.includes(column) ? `${source.alias}_${column}` : column, names);
      names.push(as);
      return { alias: source.alias, column, as };
    }),
  );
}
