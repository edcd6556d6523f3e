/** @file What the server can tell about a data set's joins: how each will run, and whether it multiplies rows. */
import { runSql } from '../core/api.js';
import { quoteName, quoteRelation } from '../core/sql.js';
import { allSteps, strategyOf } from '../plan/parse.js';

/** Repeated keys are looked for in so many rows, so that the check is quick on a table of any size. */
const CHECKED_ROWS = 1_000_000;

const scans = (step, { name }) =>
  allSteps(step).some(({ title }) =>
    [`Scan ${name}`, `Scan dimension ${name}`].some((scan) => title === scan || title.startsWith(`${scan} as `)),
  );

/**
 * Finds each table's join in the plan, where the joins may be in any order and either way round. One that changes
 * nothing is not there at all.
 * @param {import('./model.js').Source[]} sources
 * @param {import('../plan/parse.js').PlanStep} plan
 * @returns {Map<string, import('../plan/parse.js').PlanStep>} by alias
 */
export function matchJoins(sources, plan) {
  const unmatched = allSteps(plan).filter(strategyOf).reverse();
  const matches = new Map();
  for (const source of sources.slice(1)) {
    const partners = sources.filter(({ alias }) => source.links.some((link) => link.alias === alias));
    const parts = (one, other) => scans(one, source) && partners.some((partner) => scans(other, partner));
    const candidates = unmatched.filter(({ inputs: [left, right] }) => parts(left, right) || parts(right, left));
    const mentions = (step) =>
      source.links.every(({ from, to }) => step.detail.includes(from) && step.detail.includes(to));
    const step = candidates.find(mentions) ?? candidates[0];
    if (step) matches.set(source.alias, ...unmatched.splice(unmatched.indexOf(step), 1));
  }
  return matches;
}

/** @returns {string | undefined} the query for the most rows that share a key, unless the primary key says 1 */
export function repeatsQuery(source, relation) {
  const keys = [...new Set(source.links.map(({ to }) => to))];
  const { primaryKey } = relation;
  if (keys.length === 0 || (primaryKey.length > 0 && primaryKey.every((column) => keys.includes(column))))
    return undefined;
  const list = keys.map(quoteName).join(', ');
  const present = keys.map((key) => `${quoteName(key)} IS NOT NULL`).join(' AND ');
  const sample = `SELECT ${list} FROM ${quoteRelation(source)} WHERE ${present} LIMIT ${CHECKED_ROWS}`;
  return `SELECT count(*) FROM (${sample}) AS keys GROUP BY ${list} ORDER BY 1 DESC LIMIT 1`;
}

/**
 * @param {string[]} queries from `repeatsQuery`
 * @param {Map<string, number>} known answers that need not be asked for again
 * @returns {Promise<Map<string, number>>} each query's answer
 */
export async function countRepeats(queries, known, signal) {
  const ask = async (sql) => Number((await runSql(sql, { signal })).results[0].rows[0]?.[0] ?? 0);
  return new Map(await Promise.all(queries.map(async (sql) => [sql, known.get(sql) ?? (await ask(sql))])));
}
