/** @file Writing and splitting SQL. Every name and value in a statement that the console builds passes through here. */

export const quoteName = (name) => `"${name.replaceAll('"', '""')}"`;

/** An untyped literal, which takes the type of whatever it is compared with. */
export const quoteValue = (value) => `'${value.replaceAll("'", "''")}'`;

export const quoteRelation = ({ schema, name }) => `${quoteName(schema)}.${quoteName(name)}`;

const STRETCH = /--.*|\/\*[^]*?\*\/|\be'(?:[^'\\]|\\[^]|'')*'|'[^']*'|"[^"]*"|(\$\w*\$)[^]*?\1|;/gi;

/** @returns {{sql: string, start: number}} the statement that the offset `at` is in, or else the last before it */
export function statementAt(script, at) {
  const ends = [...script.matchAll(STRETCH)].filter((match) => match[0] === ';').map((match) => match.index);
  const statements = [...ends, script.length]
    .map((end, i) => {
      const start = i === 0 ? 0 : ends[i - 1] + 1;
      return { sql: script.slice(start, end), start };
    })
    .filter(({ sql }) => sql.replace(/--.*|\/\*[^]*?\*\//g, '').trim());
  const begun = statements.findLast(({ sql, start }) => start + sql.search(/\S/) <= at);
  return begun ?? statements[0] ?? { sql: '', start: 0 };
}
