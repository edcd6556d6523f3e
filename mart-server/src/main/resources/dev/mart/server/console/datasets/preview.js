/** @file Keeps a data set's first rows, plan and checks up to date as it is changed. */
import { runSql } from '../core/api.js';
import { Remote } from '../core/remote.js';
import { quoteName } from '../core/sql.js';
import { parsePlan } from '../plan/parse.js';
import { countRepeats, repeatsQuery } from './advice.js';
import { generateSql, Unfinished } from './generate.js';
import { relationOf } from './model.js';

const PREVIEW_ROWS = 1000;
const PAUSE_MILLISECONDS = 200;

/** The preview is in the order of the last group's keys, under the names that later steps have given them. */
function groupKeysAfter(keys, step) {
  if (step.type === 'group') return step.keys;
  if (step.type !== 'columns') return keys;
  return keys.flatMap((key) => step.keep.filter(({ column }) => column === key).map(({ as }) => as || key));
}

export class Preview {
  /** @type {string | undefined} absent while the data set is `unfinished` */
  sql;
  /** @type {string | undefined} what is still to do */
  unfinished;
  rows;
  plan;
  #repeats;
  #dataSet;
  #relations;
  #timer;

  constructor(dataSet, relations, left) {
    this.#dataSet = dataSet;
    this.#relations = relations;
    [this.rows, this.plan, this.#repeats] = [new Remote(left), new Remote(left), new Remote(left)];
    left.addEventListener('abort', () => clearTimeout(this.#timer));
  }

  /** Cheap if the SQL has not changed. If it has, asks the server once the user pauses. */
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
    this.rows.cancel();
    this.plan.clear();
    if (this.sql) this.#timer = setTimeout(() => this.#fetch(), before ? PAUSE_MILLISECONDS : 0);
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
    const { sources, steps } = this.#dataSet;
    const keys = steps.reduce(groupKeysAfter, []);
    const order = keys.length ? `ORDER BY ${keys.map(quoteName).join(', ')}` : '';
    const first = async (query, options) => (await runSql(query, options)).results[0];
    this.plan.load(async (signal) => parsePlan(await first(`EXPLAIN ${sql}`, { signal })));
    await this.rows.load((signal) =>
      first(`${sql}\n${order} LIMIT ${PREVIEW_ROWS + 1}`, { limit: PREVIEW_ROWS, signal }),
    );
    if (this.sql !== sql || !this.rows.value) return;
    const queries = sources.map((source) => this.#repeatsQuery(source)).filter(Boolean);
    this.#repeats.load((signal) => countRepeats(queries, this.#repeats.value ?? new Map(), signal));
  }
}
