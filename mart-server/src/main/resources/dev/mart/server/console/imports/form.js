/** @file The dialog that creates or changes an import. Its fields are named after the import's options. */
import { call } from '../core/api.js';
import { displayName } from '../core/catalog.js';
import { quoteRelation } from '../core/sql.js';
import { html, keyed, nothing } from '../core/view.js';
import { READING } from '../tables/reading.js';
import { openDialog } from '../ui/dialog.js';
import { choice, field } from '../ui/parts.js';

const MODES = [
  ['append', 'Add the new rows'],
  ['upsert', 'Add new rows, and update those with the same key'],
  ['replace', 'Replace all rows'],
];

export const pathOf = (name) => `/imports/${encodeURIComponent(name)}`;

/** @param {import('../core/catalog.js').Relation[]} tables */
export function openNewImport(tables, onCreated) {
  const form = new Form({ time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone }, 'Database');
  const create = ({ name, into, ...fields }) => {
    const options = Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
    return call('POST', '/imports', { body: { name, into, options } }).then(onCreated);
  };
  const target = html`<div class="fields">
    ${field('Name', html`<input name="name" maxlength="63" autocomplete="off" required />`)}
    ${field(
      'Into table',
      html`<select name="into" required>
        ${tables.map((each) => html`<option value=${quoteRelation(each)}>${displayName(each)}</option>`)}
      </select>`,
      tables.length ? undefined : 'There is none yet. Upload a file or create a table first.',
    )}
  </div>`;
  openDialog({
    title: 'New import',
    confirm: 'Create',
    action: create,
    body: () => html`${target}${form.sourceChoice()}${form.fields()}`,
  });
}

/** Options that the form has no field for stay as they are, and so do the kind of source and the watermark. */
export function openImportEditor({ name, into, options, hasPassword }, onChanged) {
  const form = new Form(options, options.url ? 'Database' : options.files ? 'Files' : 'Mart', hasPassword);
  const change = (fields) => {
    const changes = Object.entries(fields)
      .filter(([option, value]) => value !== (options[option] ?? ''))
      .map(([option, value]) => [option, value || null]);
    return call('PATCH', pathOf(name), { body: { options: Object.fromEntries(changes) } }).then(onChanged);
  };
  openDialog({ title: `${name}, into ${into}`, confirm: 'Save', action: change, body: () => form.fields() });
}

class Form {
  #options;
  #source;
  #hasPassword;

  /** @param {'Database' | 'Files' | 'Mart'} source */
  constructor(options, source, hasPassword = false) {
    this.#options = options;
    this.#source = source;
    this.#hasPassword = hasPassword;
  }

  sourceChoice() {
    return choice('Source', ['Database', 'Files', 'Mart'], this.#source, (chosen) => (this.#source = chosen));
  }

  fields() {
    return html`${keyed(this.#source, this.#sourceFields())}
      <div class="fields">
        ${field(
          'Each run',
          html`<select name="mode">
            ${MODES.map(([mode, text]) => html`<option value=${mode} ?selected=${mode === this.#options.mode}>${text}</option>`)}
          </select>`,
        )}
        ${field('Key', this.#input('key', 'id'), 'If not the primary key.')}
      </div>
      ${
        this.#source === 'Files'
          ? nothing
          : html`<div class="fields">
              ${field('Watermark column', this.#input('watermark', 'updated_at'), 'To read only what is new.')}
              ${field('Rows may be late by', this.#input('late', '10 minutes'), 'So much is read again.')}
            </div>`
      }
      <div class="fields">
        ${field('Schedule', this.#input('schedule', '30 2 * * *'), 'As in cron. Empty to run by hand.')}
        ${field('Time zone', this.#input('time_zone', 'UTC'))}
      </div>`;
  }

  #sourceFields() {
    switch (this.#source) {
      case 'Database':
        return html`${field('JDBC URL', this.#input('url', 'jdbc:postgresql://host:5432/shop', true))}
          <div class="fields">
            ${field('User', this.#input('user', ''))}
            ${field(
              'Password',
              html`<input name="password" type="password" autocomplete="new-password" />`,
              this.#hasPassword ? 'Leave it empty to keep it.' : undefined,
            )}
          </div>
          ${this.#tableOrQuery("In that database's own SQL.")}`;
      case 'Files':
        return html`${field('Files', this.#input('files', 'sales/*.csv', true), "A pattern within the server's import folder.")}
          <details>
            <summary>How to read the files</summary>
            <div class="fields">
              ${READING.map(([flag, label, example]) => field(label, this.#input(flag.replace('-', '_'), example)))}
            </div>
          </details>`;
      default:
        return this.#tableOrQuery('Runs in Mart itself, for instance to keep a summary table fresh.');
    }
  }

  /** Only SQL and the API make an import that names a table. */
  #tableOrQuery(help) {
    const { table, query = '' } = this.#options;
    return table
      ? field('Table', this.#input('table', '', true))
      : field(
          'Query',
          html`<textarea
            name="query"
            rows="3"
            placeholder="SELECT …"
            spellcheck="false"
            required
            .value=${query}
          ></textarea>`,
          help,
        );
  }

  #input(option, placeholder, required = false) {
    return html`<input
      name=${option}
      placeholder=${placeholder}
      autocomplete="off"
      spellcheck="false"
      ?required=${required}
      .value=${this.#options[option] ?? ''}
    />`;
  }
}
