/**
 * @file Writes a data set's SQL: one query for the joins, and one for each step, which reads the one before.
 *
 * A saved data set may be another user's work, and its preview runs with the rights of whoever opens it. So nothing in
 * it reaches the SQL unquoted, except a formula that is known to stay within its parentheses.
 */
import { findNamed } from '../core/catalog.js';
import { quoteName, quoteRelation, quoteValue } from '../core/sql.js';
import { joinedColumns, JOINS } from './model.js';

/** Says what the user has still to fill in or mend. */
export class Unfinished extends Error {}

const comparison = (operator) => (column, value) => `${column} ${operator} ${quoteValue(value)}`;
const lowered = (column) => `lower(CAST(${column} AS text))`;

/** The tests of a filter. Those that take a value have a second parameter. */
export const TESTS = new Map([
  ['is', comparison('=')],
  ['is not', comparison('IS DISTINCT FROM')],
  ['is more than', comparison('>')],
  ['is at least', comparison('>=')],
  ['is less than', comparison('<')],
  ['is at most', comparison('<=')],
  [
    'is one of',
    (column, list) =>
      `${column} IN (${list
        .split(',')
        .map((value) => quoteValue(value.trim()))
        .join(', ')})`,
  ],
  ['contains', (column, value) => `strpos(${lowered(column)}, lower(${quoteValue(value)})) > 0`],
  ['starts with', (column, value) => `starts_with(${lowered(column)}, lower(${quoteValue(value)}))`],
  ['is missing', (column) => `${column} IS NULL`],
  ['is present', (column) => `${column} IS NOT NULL`],
]);

/** The totals of a group. Those that read a column have a parameter. */
export const TOTALS = new Map([
  ['rows', () => 'count(*)'],
  ['sum', (column) => `sum(${column})`],
  ['average', (column) => `avg(${column})`],
  ['minimum', (column) => `min(${column})`],
  ['maximum', (column) => `max(${column})`],
  ['count', (column) => `count(${column})`],
  ['distinct', (column) => `count(DISTINCT ${column})`],
]);

export const takesValue = (test) => TESTS.get(test)?.length > 1;

export const takesColumn = (total) => TOTALS.get(total)?.length > 0;

export const totalName = ({ total, column, as }) => as || (takesColumn(total) ? `${total}_${column}` : total);

/** @returns {string[]} the names of the columns that a step makes of those in `input` */
export function columnsAfter(input, step) {
  switch (step.type) {
    case 'columns':
      return step.keep.map(({ column, as }) => as || column);
    case 'calculate':
      return step.name ? [...input, step.name] : input;
    case 'group':
      return [...step.keys, ...step.totals.map(totalName)];
    default:
      return input;
  }
}

/** @returns {string[][]} the columns that each step is given, and then those of the whole data set */
export const columnsByStep = (dataSet, relations) =>
  dataSet.steps.reduce(
    (lists, step) => [...lists, columnsAfter(lists.at(-1), step)],
    [joinedColumns(dataSet, relations).map(({ as }) => as)],
  );

/**
 * @param {import('./model.js').DataSet} dataSet
 * @param {{alias: string, rows: number}} [sample] a table of which only so many rows are read
 * @throws {Unfinished}
 */
export function generateSql(dataSet, relations, sample) {
  const columns = columnsByStep(dataSet, relations);
  const nameOf = (i) => (i === 0 ? 'joined' : `step_${i}`);
  const queries = [
    joinQuery(dataSet, relations, sample),
    ...dataSet.steps.map((step, i) => {
      const demand = (condition, advice) => need(condition, `Step ${i + 1}: ${advice}`);
      const output = columns[i + 1];
      const twice = output.find((name, at) => output.indexOf(name) !== at);
      demand(output.length > 0, 'choose at least one column.');
      demand(twice === undefined, `two columns are named ${twice}.`);
      return stepQuery(step, columns[i], nameOf(i), demand);
    }),
  ];
  const last = queries.pop();
  const earlier = queries.map((query, i) => `${nameOf(i)} AS (\n${query.map((line) => `  ${line}\n`).join('')})`);
  return (earlier.length ? `WITH ${earlier.join(', ')}\n` : '') + last.join('\n');
}

function need(condition, advice) {
  if (!condition) throw new Unfinished(advice);
}

const named = (sql, from, as) => (from === as ? sql : `${sql} AS ${quoteName(as)}`);
const qualified = (alias, column) => `${quoteName(alias)}.${quoteName(column)}`;
const selectList = (items) => ['SELECT', ...items.map((item, i) => `  ${item}${i < items.length - 1 ? ',' : ''}`)];

function joinQuery(dataSet, relations, sample) {
  need(dataSet.sources.length > 0, 'Add a table to begin.');
  const from = dataSet.sources.map((source, i) => {
    need(findNamed(relations, source), `The table ${source.name} is gone, or you may not read it.`);
    const table =
      source.alias === sample?.alias
        ? `(SELECT * FROM ${quoteRelation(source)} LIMIT ${sample.rows}) AS ${quoteName(source.alias)}`
        : named(quoteRelation(source), source.name, source.alias);
    if (i === 0) return `FROM ${table}`;
    need(source.links.length > 0, `Connect a column of ${source.alias} to a column of a table before it.`);
    const equalities = source.links.map(
      ({ alias, from, to }) => `${qualified(alias, from)} = ${qualified(source.alias, to)}`,
    );
    return `${JOINS.get(source.join).sql} ${table} ON ${equalities.join(' AND ')}`;
  });
  const items = joinedColumns(dataSet, relations).map(({ alias, column, as }) =>
    named(qualified(alias, column), column, as),
  );
  return [...selectList(items), ...from];
}

function stepQuery(step, input, previous, demand) {
  const read = (column) => {
    demand(input.includes(column), column ? `there is no longer a column ${column}.` : 'choose a column.');
    return quoteName(column);
  };
  const from = `FROM ${previous}`;
  switch (step.type) {
    case 'columns':
      return [...selectList(step.keep.map(({ column, as }) => named(read(column), column, as || column))), from];
    case 'filter': {
      const column = read(step.column);
      demand(step.value || !takesValue(step.test), 'give a value to compare with.');
      return [`SELECT * ${from}`, `WHERE ${TESTS.get(step.test)(column, step.value)}`];
    }
    case 'calculate':
      demand(step.name && step.formula.trim(), 'give the new column a name and a formula.');
      demand(isSelfContained(step.formula), 'close every quote and parenthesis, and use no comment, $, \\ or ;.');
      return [`SELECT *, (${step.formula}) AS ${quoteName(step.name)}`, from];
    case 'group': {
      const keys = step.keys.map(read);
      const totals = step.totals.map(
        (each) =>
          `${TOTALS.get(each.total)(takesColumn(each.total) && read(each.column))} AS ${quoteName(totalName(each))}`,
      );
      return [...selectList([...keys, ...totals]), from, ...(keys.length ? [`GROUP BY ${keys.join(', ')}`] : [])];
    }
    default:
      return demand(false, 'this version of Mart does not know it.');
  }
}

/** Without a backslash, a string ends at the same quote whatever letter stands before it. */
function isSelfContained(formula) {
  const bare = formula.replace(/'[^']*'|"[^"]*"/g, ' ');
  let depth = 0;
  for (const character of bare) {
    depth += (character === '(') - (character === ')');
    if (depth < 0) return false;
  }
  return depth === 0 && !/\\/.test(formula) && !/['"`;$]|--|\/\*|\/\//.test(bare);
}
