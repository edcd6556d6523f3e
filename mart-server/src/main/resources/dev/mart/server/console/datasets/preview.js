/** @file Keeps a data set's first rows, plan and checks up to date as it is changed. */
import { runSql } from '../core/api.js';
import { Remote } from '../core/remote.js';
import { quoteName } from '../core/sql.js';
import { changing, redraw } from '../core/view.js';
import { parsePlan } from '../plan/parse.js';
import { countRepeats, repeatsQuery } from './advice.js';
import { generateSql, Unfinished } from './generate.js';
import { relationOf } from './model.js';

const PREVIEW_ROWS = 1000;
const TYPING_PAUSE_MILLISECONDS = 200;

/** A total over a larger table is first worked out for a sample of it, which takes the same time at any size. */
const SAMPLED_FROM_ROWS = 1_000_000;
const SAMPLE_ROWS = 100_000;

/** The sample is shown only if the exact rows have not come by then. */
const PATIENCE_MILLISECONDS = 400;

const isTyping = () => document.activeElement.matches('input:not([type])');

const firstResult = async (sql, options) => (await runSql(sql, options)).results[0];

/** The preview is in the order of the last group's keys, under the names that later steps have given them. */
function groupKeysAfter(keys, step) {
  if (step.type === 'group') return step.keys;
  if (step.type !== 'columns') return keys;
  return keys.flatMap((key) => step.keep.filter(({ column }) => column === key).map(({ as }) => as || key));
}

/** Nothing if it would not help: the first rows of a plain star come without reading the others. */
function sampleOf({ sources, steps }, relations) {
  const tables = sources.map((source) => ({ rows: 0, ...relationOf(source, relations), alias: source.alias }));
  const readsAll =
    steps.some(({ type }) => type === 'group') || tables.filter(({ kind }) => kind !== 'dimension').length > 1;
  const { alias, rows } = tables.reduce((most, table) => (table.rows > most.rows ? table : most));
  return readsAll && rows > SAMPLED_FROM_ROWS ? { alias, rows: SAMPLE_ROWS } : undefined;
}

export class Preview {
  /** @type {string | undefined} absent while the data set is `unfinished` */
  sql;
  /** @type {string | undefined} what is still to do */
  unfinished;
  /** The last rows stay while the next are loading, but are `stale`. */
  rows;
  stale = false;
  plan;
  #sample;
  #overdue = false;
  #repeats;
  #dataSet;
  #relations;
  #timer;

  constructor(dataSet, relations, left) {
    this.#dataSet = dataSet;
    this.#relations = relations;
    [this.rows, this.plan, this.#sample, this.#repeats] = Array.from({ length: 4 }, () => new Remote(left));
    left.addEventListener('abort', () => clearTimeout(this.#timer));
  }

  /** Cheap if the SQL has not changed. If it has, asks the server, though not at each key of a word. */
  update() {
    const before = this.sql;
    try {
      [this.sql, this.unfinished] = [generateSql(this.#dataSet, this.#relations), undefined];
    } catch (error) {
      if (!(error instanceof Unfinished)) throw error;
      [this.sql, this.unfinished] = [undefined, error.message];
    }
    if (this.sql === before) return;
    clearTimeout(this.#timer);
    this.stale = true;
    this.#overdue = false;
    this.rows.cancel();
    this.#sample.clear();
    this.plan.clear();
    if (this.sql) this.#timer = setTimeout(() => this.#fetch(), isTyping() ? TYPING_PAUSE_MILLISECONDS : 0);
  }

  /** @returns {import('../core/api.js').Result & {sample: {alias: string, rows: number}} | undefined} */
  get standIn() {
    return this.stale && this.#overdue && this.#sample.value?.rows.length ? this.#sample.value : undefined;
  }

  /** The most rows of `source` that share a key, if that is known and may be more than 1. */
  repeatsOf(source) {
    return this.#repeats.value?.get(this.#repeatsQuery(source));
  }

  #repeatsQuery(source) {
    return repeatsQuery(source, relationOf(source, this.#relations));
  }

  async #fetch() {
    const { sql } = this;
    this.plan.load(async (signal) => parsePlan(await firstResult(`EXPLAIN ${sql}`, { signal })));
    const sample = sampleOf(this.#dataSet, this.#relations);
    if (sample && !(await this.#fetchSample(sample))) return;
    if (!(await this.rows.load((signal) => this.#firstRows(sql, signal)))) return;
    this.stale = false;
    redraw();
    if (this.rows.error) return;
    const queries = this.#dataSet.sources.map((source) => this.#repeatsQuery(source)).filter(Boolean);
    this.#repeats.load((signal) => countRepeats(queries, this.#repeats.value ?? new Map(), signal));
  }

  #fetchSample(sample) {
    const sql = generateSql(this.#dataSet, this.#relations, sample);
    this.#timer = setTimeout(
      changing(() => (this.#overdue = true)),
      PATIENCE_MILLISECONDS,
    );
    return this.#sample.load(async (signal) => ({ ...(await this.#firstRows(sql, signal)), sample }));
  }

  #firstRows(sql, signal) {
    const keys = this.#dataSet.steps.reduce(groupKeysAfter, []);
    const order = keys.length ? `ORDER BY ${keys.map(quoteName).join(', ')}` : '';
    return firstResult(`${sql}\n${order} LIMIT ${PREVIEW_ROWS + 1}`, { limit: PREVIEW_ROWS, signal });
  }
}
