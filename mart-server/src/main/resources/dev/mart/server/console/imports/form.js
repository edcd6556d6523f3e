/** @file The dialog that creates an import. */
import { call } from '../core/api.js';
import { displayName } from '../core/catalog.js';
import { quoteRelation } from '../core/sql.js';
import { html, keyed, nothing } from '../core/view.js';
import { openDialog } from '../ui/dialog.js';
import { choice, field } from '../ui/parts.js';

const MODES = [
  ['append', 'Add the new rows'],
  ['upsert', 'Add new rows, and update those with the same key'],
  ['replace', 'Replace all rows'],
];

const input = (name, placeholder, required = false) =>
  html`<input name=${name} placeholder=${placeholder} autocomplete="off" spellcheck="false" ?required=${required} />`;

const query = (help) =>
  field(
    'Query',
    html`<textarea name="query" rows="3" placeholder="SELECT …" spellcheck="false" required></textarea>`,
    help,
  );

/** The fields for each kind of source, named after the import's options. */
const SOURCES = {
  Database: () =>
    html` ${field('JDBC URL', input('url', 'jdbc:postgresql://host:5432/shop', true))}
      <div class="fields">
        ${field('User', input('user', ''))}
        ${field('Password', html`<input name="password" type="password" autocomplete="new-password" />`)}
      </div>
      ${query("In that database's own SQL.")}`,
  Files: () => field('Files', input('files', 'sales/*.csv', true), "A pattern within the server's import folder."),
  Mart: () => query('Runs in Mart itself, for instance to keep a summary table fresh.'),
};

/** @param {import('../core/catalog.js').Relation[]} tables */
export function openImportForm(tables, onCreated) {
  let source = 'Database';
  const create = ({ name, into, ...fields }) => {
    const options = Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
    return call('POST', '/imports', { body: { name, into, options } }).then(onCreated);
  };
  openDialog({
    title: 'New import',
    confirm: 'Create',
    action: create,
    body: () =>
      html` <div class="fields">
          ${field('Name', input('name', '', true))}
          ${field(
            'Into table',
            html` <select name="into" required>
              ${tables.map((each) => html`<option value=${quoteRelation(each)}>${displayName(each)}</option>`)}
            </select>`,
          )}
        </div>
        ${choice('Source', Object.keys(SOURCES), source, (chosen) => (source = chosen))}
        ${keyed(source, SOURCES[source]())}
        ${field(
          'Each run',
          html`<select name="mode">
            ${MODES.map(([mode, text]) => html`<option value=${mode}>${text}</option>`)}
          </select>`,
        )}
        <div class="fields">
          ${source === 'Files' ? nothing : field('Watermark column', input('watermark', 'updated_at'), 'To read only what is new.')}
          ${field('Key', input('key', 'id'), 'If not the primary key.')}
        </div>
        <div class="fields">
          ${field('Schedule', input('schedule', '30 2 * * *'), 'As in cron. Empty to run by hand.')}
          ${field('Time zone', html`<input name="time_zone" .value=${Intl.DateTimeFormat().resolvedOptions().timeZone} />`)}
        </div>`,
  });
}
