/**
 * @file Data sets are views. A composite one carries its canvas as JSON in a comment after the view's first word, so
 * the two are created, dropped, granted and backed up as one.
 */
import { runSql } from '../core/api.js';
import { findNamed } from '../core/catalog.js';
import { quoteRelation } from '../core/sql.js';
import { html, nothing } from '../core/view.js';
import { openDialog } from '../ui/dialog.js';
import { field } from '../ui/parts.js';

const CANVAS = /^(\w+) \/\* mart:dataset:1 (\{[^*]*\}) \*\//;
const INVALID_TABLE_DEFINITION = '42P16';

/** An asterisk is escaped, so that no name or value can end the comment. */
export const withCanvas = (sql, dataSet) =>
  sql.replace(/^\w+/, (word) => `${word} /* mart:dataset:1 ${JSON.stringify(dataSet).replaceAll('*', '\\u002a')} */`);

/** @returns {import('./model.js').DataSet | undefined} nothing for a view that was written in SQL */
export function canvasOf({ sql }) {
  try {
    const { sources, steps } = JSON.parse(CANVAS.exec(sql)[2]);
    return { sources: [...sources], steps: [...steps] };
  } catch {
    return undefined;
  }
}

/**
 * Asks for a name, and saves `sql` as a view. Only the view that was opened is ever replaced.
 * @param {{schema: string, name: string} | undefined} opened
 * @param {(saved: {schema: string, name: string}) => void} onSaved
 */
export function openSaveDialog(sql, opened, onSaved) {
  let columnsChanged = false;
  const save = async ({ schema, name, recreate }) => {
    const saved = { schema, name };
    const view = quoteRelation(saved);
    const replaces = opened && findNamed([opened], saved);
    const create = !replaces ? 'CREATE' : recreate ? `DROP VIEW ${view}; CREATE` : 'CREATE OR REPLACE';
    await runSql(`${create} VIEW ${view} AS\n${sql}`).catch((error) => {
      columnsChanged ||= error.sqlState === INVALID_TABLE_DEFINITION;
      throw error;
    });
    onSaved(saved);
  };
  openDialog({
    title: 'Save data set',
    confirm: 'Save',
    action: save,
    body: () =>
      html` ${field(
        'Name',
        html`<input name="name" .value=${opened?.name ?? ''} maxlength="63" required />`,
        opened
          ? 'Keep the name to replace it, or give another to save a copy.'
          : 'It becomes a view, which any SQL client can query.',
      )}
      ${field('Schema', html`<input name="schema" .value=${opened?.schema ?? 'public'} required />`)}
      ${
        columnsChanged
          ? html` <label class="check">
              <input type="checkbox" name="recreate" />Its columns have changed. Make the view anew, which drops its
              grants.
            </label>`
          : nothing
      }`,
  });
}
