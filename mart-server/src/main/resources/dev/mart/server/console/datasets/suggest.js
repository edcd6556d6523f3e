/** @file Guesses from keys and names how a table joins those before it. */
import { findNamed, typeFamily } from '../core/catalog.js';
import { relationOf } from './model.js';

/** @typedef {import('./model.js').Link} Link */

const MAX_SUGGESTIONS = 4;
const KEY_ENDING = /_?(id|key|code|no)$/;

/** What a name is about: `lo_custkey` gives `cust`, `shop_id` gives `shop`, and `id` gives nothing. */
const stem = (name) =>
  name
    .toLowerCase()
    .replace(KEY_ENDING, '')
    .replace(/^[a-z]{1,2}_/, '');

/** How surely `column` refers to `key` of `table`; 0 if nothing says so. */
function confidence(column, key, table) {
  const tableName = table.name.toLowerCase();
  const isPrimary = table.primaryKey.length === 1 && table.primaryKey[0] === key.name;
  const looksLikeKey = isPrimary || KEY_ENDING.test(key.name.toLowerCase());
  const [about, keyAbout] = [stem(column.name), stem(key.name)];
  const namesTable = [about, `${about}s`, `${about}es`, about.replace(/y$/, 'ies')].includes(tableName);
  let score = 0;
  if (about && about === keyAbout) score = looksLikeKey ? 4 : 1;
  else if (about && namesTable && (isPrimary || (looksLikeKey && !keyAbout))) score = 4;
  else if (isPrimary && keyAbout && about.endsWith(keyAbout)) score = 2;
  return score && score + (isPrimary ? 2 : 0);
}

/** The pairs of columns in each foreign key of `table` that refers to `target`. */
const references = (table, target) =>
  table.foreignKeys
    .filter((key) => findNamed([target], key))
    .map(({ columns }) => columns.map((column, i) => [column, target.primaryKey[i]]));

/** @returns {Link[][]} the links of each foreign key between `source` and a table before it */
function declaredJoins({ sources }, source, relations) {
  const table = relationOf(source, relations);
  return sources.slice(0, sources.indexOf(source)).flatMap((earlier) => {
    const [{ alias }, other] = [earlier, relationOf(earlier, relations)];
    return [
      ...references(other, table).map((pairs) => pairs.map(([from, to]) => ({ alias, from, to }))),
      ...references(table, other).map((pairs) => pairs.map(([to, from]) => ({ alias, from, to }))),
    ];
  });
}

/** @returns {Link[]} how a table is joined when it is added: by a whole foreign key, or else by the best guess */
export const firstLinks = (dataSet, source, relations) =>
  declaredJoins(dataSet, source, relations)[0] ?? guessLinks(dataSet, source, relations).slice(0, 1);

/** @returns {Link[]} the likeliest first. Names count only where there is no foreign key. */
export function suggestLinks(dataSet, source, relations) {
  const declared = declaredJoins(dataSet, source, relations).flat();
  return declared.length ? declared : guessLinks(dataSet, source, relations);
}

/** Leaves out those that are far less likely than the best. */
function guessLinks({ sources }, source, relations) {
  const table = relationOf(source, relations);
  const candidates = sources.slice(0, sources.indexOf(source)).flatMap((earlier) => {
    const other = relationOf(earlier, relations);
    return other.columns.flatMap((from) =>
      table.columns
        .filter((to) => typeFamily(to) === typeFamily(from))
        .map((to) => ({
          link: { alias: earlier.alias, from: from.name, to: to.name },
          score: Math.max(confidence(from, to, table), confidence(to, from, other)),
        })),
    );
  });
  const best = candidates.reduce((most, { score }) => Math.max(most, score), 0);
  return candidates
    .filter(({ score }) => score > best / 2)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ link }) => link);
}
