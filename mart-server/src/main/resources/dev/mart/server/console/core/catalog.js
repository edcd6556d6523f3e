/** @file Tables and views, as the API describes them. */
import { get } from './api.js';

/**
 * @typedef {object} Relation
 * @property {string} schema
 * @property {string} name
 * @property {'fact' | 'dimension' | 'view'} kind
 * @property {{name: string, type: string, notNull: boolean}[]} columns
 * @property {number} [rows]
 * @property {string[]} primaryKey
 * @property {{columns: string[], schema: string, name: string}[]} foreignKeys each refers to a primary key
 * @property {string[]} fragmentBy
 * @property {string[]} sortBy
 * @property {string} [sql]
 */

/** @returns {Promise<Relation[]>} */
export const fetchRelations = (signal) => get('/relations', signal);

export const findNamed = (list, { schema, name }) => list.find((each) => each.schema === schema && each.name === name);

export const displayName = ({ schema, name }) => (schema === 'public' ? name : `${schema}.${name}`);

export const isNumber = ({ type }) => /^(smallint|integer|bigint|numeric|real|double precision)\b/.test(type);

/** Columns of one family can be compared with each other. */
export function typeFamily(column) {
  if (isNumber(column)) return 'number';
  if (/^(date|timestamp)/.test(column.type)) return 'time';
  return /^(text|character)/.test(column.type) ? 'text' : column.type;
}
