/** @file Uploads a file into a new table or one that exists, after a preview of how it will be read. */
import { address } from '../core/address.js';
import { call } from '../core/api.js';
import { bytes, counted } from '../core/format.js';
import { Remote } from '../core/remote.js';
import { quoteRelation } from '../core/sql.js';
import { changing, html, nothing } from '../core/view.js';
import { openInEditor } from '../query/draft.js';
import { ResultViews } from '../results/views.js';
import { icon } from '../ui/icons.js';
import { checkbox, choice, empty, field, loaded, note, pageHeader, problem, select, table } from '../ui/parts.js';
import { READING } from './reading.js';

const TYPES = [
  'text',
  'integer',
  'bigint',
  'numeric',
  'double precision',
  'boolean',
  'date',
  'timestamp',
  'timestamptz',
];

const KINDS = {
  Fact: 'Spread over the workers. For events and measurements, which keep growing.',
  Dimension: 'Copied whole to every node, so that joins to it move nothing. For customers, products, places.',
};

export function open({ left }) {
  let upload;
  const choose = (file) => (upload = file && new Upload(file, left));
  return () =>
    html` ${pageHeader(html`<a href="#/tables">Tables</a> / Upload`, upload?.actions())}
    ${upload ? upload.view(changing(() => choose(undefined))) : dropZone(choose)}`;
}

function dropZone(choose) {
  const drop = (event) => {
    event.preventDefault();
    choose(event.dataTransfer.files[0]);
  };
  return html` <label class="drop-zone empty" @dragover=${(event) => event.preventDefault()} @drop=${changing(drop)}>
    ${icon('upload')}
    <h2>Drop a file here, or click to choose one</h2>
    <p>CSV, JSON lines, Excel or Parquet. You see how it will be read before anything is loaded.</p>
    <input type="file" @change=${changing((event) => choose(event.target.files[0]))} />
  </label>`;
}

class Upload {
  #file;
  #table;
  #kind = 'Fact';
  #fragmentBy = new Set();
  /** The types that the user has chosen, by column. */
  #types = new Map();
  #reading = {};
  #skipBadRows = false;
  #preview;
  #load;
  #views = new ResultViews();

  constructor(file, left) {
    const name = file.name
      .replace(/\..*/, '')
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, '_');
    this.#file = file;
    this.#table = { schema: 'public', name: name || 'upload' };
    this.#preview = new Remote(left);
    // A load goes on if the user leaves the page.
    this.#load = new Remote();
    this.#refresh();
  }

  #send(action, options, signal) {
    const type = [...this.#types].map((pair) => pair.join('=')).join(';');
    const given = Object.entries({
      filename: this.#file.name,
      type,
      rejects: this.#skipBadRows,
      ...this.#reading,
      ...options,
    }).filter(([, value]) => value);
    const path = `/tables/${encodeURIComponent(quoteRelation(this.#table))}/${action}?${new URLSearchParams(given)}`;
    return call('POST', path, { body: this.#file, signal });
  }

  #refresh() {
    this.#load.clear();
    this.#preview.load(async (signal) => {
      const preview = await this.#send('preview', {}, signal);
      const names = preview.columns.map(({ name }) => name);
      this.#fragmentBy = new Set([...this.#fragmentBy].filter((name) => names.includes(name)));
      return preview;
    });
  }

  #start() {
    const layout =
      this.#kind === 'Dimension' ? { dimension: 'true' } : { 'fragment-by': [...this.#fragmentBy].join(',') };
    this.#load.load((signal) => this.#send('load', this.#preview.value.ddl ? layout : {}, signal));
  }

  actions() {
    const preview = this.#preview.value;
    if (this.#load.value) return nothing;
    if (this.#load.loading)
      return html`<span class="spinner"></span><button @click=${() => this.#load.cancel()}>Cancel</button>`;
    return html` <button class="primary" ?disabled=${!preview || this.#preview.loading} @click=${() => this.#start()}>
      Load ${preview ? counted(preview.rowCount, 'row') : ''}
    </button>`;
  }

  view(startOver) {
    if (this.#load.value) return this.#outcome(this.#load.value, startOver);
    const skipBadRows = (skip) => {
      this.#skipBadRows = skip;
      this.#refresh();
    };
    const setting = (object, key, placeholder = '') =>
      html` <input
        name=${key}
        placeholder=${placeholder}
        .value=${object[key] ?? ''}
        @change=${(event) => {
          object[key] = event.target.value;
          this.#refresh();
        }}
      />`;
    return html` <div class="content">
      <div class="heading">
        <h2>${this.#file.name} <small>${bytes(this.#file.size)}</small></h2>
        <button @click=${startOver}>Choose another file</button>
      </div>
      ${problem(this.#load.error)}
      <div class="fields">
        ${field('Table', setting(this.#table, 'name'))}${field('Schema', setting(this.#table, 'schema'))}
      </div>
      <details .open=${Boolean(this.#preview.error) || this.#skipBadRows || Object.keys(this.#reading).length > 0}>
        <summary>How to read the file</summary>
        <div class="fields">
          ${READING.map(([key, label, example]) => field(label, setting(this.#reading, key, example)))}
        </div>
        ${checkbox('Leave out the rows that cannot be loaded, and list them', this.#skipBadRows, skipBadRows)}
      </details>
      ${loaded(
        this.#preview,
        (preview) =>
          html` ${preview.notices.map((text) => note(text))}
            ${preview.ddl ? this.#design(preview) : note('This table exists, so the rows will be added to it.', 'warning')}
            <div class="card sample">${this.#views.grid(preview)}</div>`,
      )}
      ${
        this.#preview.error && this.#types.size > 0
          ? html`<button
              @click=${() => {
                this.#types.clear();
                this.#refresh();
              }}
            >
              Go back to the inferred types
            </button>`
          : nothing
      }
    </div>`;
  }

  #design({ columns }) {
    const retype = (name, type) => {
      this.#types.set(name, type);
      this.#refresh();
    };
    const fragmentBy = (name, on) => (on ? this.#fragmentBy.add(name) : this.#fragmentBy.delete(name));
    return html` <div class="row">
        ${choice('Kind of table', Object.keys(KINDS), this.#kind, (kind) => (this.#kind = kind))}<small
          >${KINDS[this.#kind]}</small
        >
      </div>
      <div class="fields">
        ${columns.map(
          ({ name, header, type }) =>
            html` <div class="card form">
              <b title="In the file: ${header}">${name}</b>
              ${select(`Type of ${name}`, [...new Set([type, ...TYPES])], type, (chosen) => retype(name, chosen))}
              ${this.#kind === 'Fact' ? checkbox('Fragment by', this.#fragmentBy.has(name), (on) => fragmentBy(name, on)) : nothing}
            </div>`,
        )}
      </div>
      ${
        this.#kind === 'Fact'
          ? html`<small
              >Two fact tables that are fragmented by the columns they join on are joined without moving a row.</small
            >`
          : nothing
      }`;
  }

  #outcome({ rows, skipped, rejects }, startOver) {
    const [title, advice] = skipped
      ? ['Nothing was loaded', `${this.#file.name} has been loaded into ${this.#table.name} before.`]
      : [`Loaded ${counted(rows, 'row')}`, `They are in the table ${this.#table.name}.`];
    const summary = empty(
      title,
      advice,
      html` <button @click=${startOver}>Upload another</button>
        <a class="button" href=${address('datasets/build')}>Build a data set</a>
        <button class="primary" @click=${() => openInEditor(`SELECT * FROM ${quoteRelation(this.#table)} LIMIT 1000`)}>
          Query it
        </button>`,
    );
    return rejects.length === 0
      ? summary
      : html` <div class="content">
          ${summary}
          <h2>${counted(rejects.length, 'row')} left out</h2>
          ${table(rejects, [
            ['Line', ({ line }) => line, 'number'],
            ['Why', ({ reason }) => reason],
            ['Values', ({ values }) => html`<code class="clipped">${values.join(', ')}</code>`],
          ])}
        </div>`;
  }
}
