/** @file What the editor offers: the columns of the tables that the text names, then tables, then keywords. */
import { displayName } from '../core/catalog.js';
import { quoteName } from '../core/sql.js';

const KEYWORDS = `SELECT, DISTINCT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, DESC, LIMIT, OFFSET, JOIN, LEFT JOIN,
  RIGHT JOIN, FULL JOIN, USING, UNION ALL, WITH, CASE, WHEN, THEN, ELSE, BETWEEN, EXISTS, IS NULL,
  IS NOT NULL, LIKE, ILIKE, FILTER, OVER, PARTITION BY, INSERT INTO, VALUES, CREATE TABLE,
  CREATE DIMENSION TABLE, CREATE VIEW, PRIMARY KEY, FRAGMENT BY, SORT BY, DROP TABLE, EXPLAIN`.split(/,\s+/);

const FUNCTIONS = `count sum avg min max round coalesce nullif lower upper length substring string_agg extract
  date_trunc to_char generate_series row_number rank percentile_cont`.split(/\s+/);

const RESERVED = new Set(
  `all analyse analyze and any array as asc asymmetric authorization binary both case cast check
  collate collation column concurrently constraint create cross current_catalog current_date
  current_role current_schema current_time current_timestamp current_user default deferrable desc
  distinct do else end except false fetch for foreign freeze from full grant group having ilike in
  initially inner intersect into is isnull join lateral leading left like limit localtime
  localtimestamp natural not notnull null offset on only or order outer overlaps placing primary
  references returning right select session_user similar some symmetric table tablesample then to
  trailing true union unique user using variadic verbose when where window with`.split(/\s+/),
);

/** A name as a person would type it: quoted only if it has to be. */
export const typedName = (name) => (/^[a-z_][a-z\d_]*$/.test(name) && !RESERVED.has(name) ? name : quoteName(name));

export const typedRelation = ({ schema, name }) =>
  (schema === 'public' ? [name] : [schema, name]).map(typedName).join('.');

/**
 * @param {import('../core/catalog.js').Relation[]} relations
 * @param {string} text the whole script
 * @param {string} before the line up to the cursor
 */
export function completions(relations, text, before) {
  const words = (text.match(/"(?:[^"]|"")+"|[\p{L}\d_]+/gu) ?? [])
    .map((word) => (word.startsWith('"') ? word.slice(1, -1).replaceAll('""', '"') : word.toLowerCase()))
    .filter((word) => word !== 'as');
  const mentioned = new Set(words);
  const named = relations.filter(({ name }) => mentioned.has(name));
  const qualifier = /(\w+)\.\w*$/.exec(before)?.[1].toLowerCase();
  if (qualifier) {
    const isAliasOf = (name) => words.some((word, i) => word === qualifier && words[i - 1] === name);
    return [
      ...columnsOf(named.filter(({ name }) => name === qualifier || isAliasOf(name))),
      ...relations
        .filter(({ schema }) => schema === qualifier)
        .map(({ name, kind }) => ({ value: typedName(name), meta: kind })),
    ];
  }
  return [
    ...columnsOf(named),
    ...relations.map((each) => ({ caption: displayName(each), value: typedRelation(each), meta: each.kind, score: 2 })),
    ...KEYWORDS.map((value) => ({ value, meta: 'keyword', score: 1 })),
    ...FUNCTIONS.map((value) => ({ value, meta: 'function', score: 1 })),
  ];
}

const columnsOf = (relations) =>
  relations.flatMap(({ columns }) =>
    columns.map(({ name, type }) => ({ caption: name, value: typedName(name), meta: type, score: 3 })),
  );
