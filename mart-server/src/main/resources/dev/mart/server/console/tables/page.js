/** @file The Tables page: each table's columns, layout, size and first rows. */
import { address, addressOf } from '../core/address.js';
import { get, runSql } from '../core/api.js';
import { displayName, fetchRelations, findNamed } from '../core/catalog.js';
import { bytes, count } from '../core/format.js';
import { fetched, Remote } from '../core/remote.js';
import { quoteRelation } from '../core/sql.js';
import { changing, html, nothing } from '../core/view.js';
import { openInEditor } from '../query/draft.js';
import { ResultViews } from '../results/views.js';
import { confirmDanger } from '../ui/dialog.js';
import { icon } from '../ui/icons.js';
import { badge, choice, empty, loaded, note, pageHeader, stats, table } from '../ui/parts.js';
import { relationLabel, relationList } from '../ui/relation-list.js';

const SAMPLE_ROWS = 100;

/** In a table smaller than this, uneven fragments are chance and cost nothing. */
const SKEW_MATTERS_FROM_ROWS = 100_000;
const HIGH_SKEW = 2;

export function open({ params, left }) {
  const tables = fetched(left, async (signal) => (await fetchRelations(signal)).filter(({ kind }) => kind !== 'view'));
  // Sizes come from the workers, and only to those who may see the cluster, so the page does without them.
  const storage = fetched(left, (signal) => get('/tables', signal));
  const sample = new Remote(left);
  const views = new ResultViews();
  const upload = html`<a class="button primary" href=${address('tables/upload')}>${icon('upload')}Upload a file</a>`;
  let wanted = params;
  let tab = 'Columns';

  const chosen = () => findNamed(tables.value, wanted) ?? tables.value[0];

  function show(relation, shownTab) {
    [wanted, tab] = [relation, shownTab];
    history.replaceState(null, '', addressOf('tables', relation));
    sample.clear();
    if (tab === 'Rows') {
      sample.load((signal) =>
        runSql(`SELECT * FROM ${quoteRelation(relation)} LIMIT ${SAMPLE_ROWS}`, { limit: SAMPLE_ROWS, signal }),
      );
    }
  }

  const drop = (relation) =>
    confirmDanger(
      `Drop ${displayName(relation)}?`,
      'The table and all its rows are deleted for good.',
      'Drop table',
      async () => {
        await runSql(`DROP TABLE ${quoteRelation(relation)}`);
        tab = 'Columns';
        await tables.refresh();
      },
    );

  const list = relationList(
    (relation) =>
      html` <button class="entry" aria-pressed=${relation === chosen()} @click=${changing(() => show(relation, tab))}>
        ${relationLabel(relation)}
      </button>`,
  );

  const details = (relation) =>
    html` <div class="content">
      <div class="heading">
        <h2>${displayName(relation)} ${badge(relation.kind, relation.kind === 'dimension' ? 'good' : 'plain')}</h2>
        <button @click=${() => openInEditor(`SELECT * FROM ${quoteRelation(relation)} LIMIT 1000`)}>
          ${icon('query')}Query
        </button>
        <button @click=${() => drop(relation)}>Drop</button>
      </div>
      ${layout(relation, findNamed(storage.value ?? [], relation))}
      ${choice('Show', ['Columns', 'Rows'], tab, (name) => show(relation, name))}
      ${tab === 'Columns' ? columns(relation) : html`<div class="card sample">${loaded(sample, ({ results }) => views.grid(results[0]))}</div>`}
    </div>`;

  return () =>
    html` ${pageHeader('Tables', upload)}
    ${loaded(tables, (all) =>
      all.length
        ? html`<div class="split">
            <aside>${list(all)}</aside>
            ${details(chosen())}
          </div>`
        : empty('No tables yet', 'Upload a file, and Mart works out its columns and their types.', upload),
    )}`;
}

function layout({ kind, rows, fragmentBy }, stored) {
  const figures = [['Rows', count(rows)]];
  if (!stored) return stats(figures);
  figures.push(['Size of one copy', bytes(stored.bytes)], ['Parts', count(stored.parts)]);
  if (kind === 'dimension') {
    return html` ${stats([...figures, ['Copies', stored.holders.length]])}
      <p class="row holders">
        <span class="muted">Held whole by</span>${stored.holders.map((holder) => badge(holder))}
      </p>`;
  }
  const largest = Math.max(1, ...stored.fragmentBytes);
  return html` ${stats([...figures, ['Skew', `${stored.skew.toFixed(2)}×`]])}
    ${
      stored.skew > HIGH_SKEW && rows >= SKEW_MATTERS_FROM_ROWS
        ? note(
            'One fragment is far larger than the mean, so its worker holds the others up. Fragment by a column with more values.',
            'warning',
          )
        : nothing
    }
    <figure class="card fragments">
      <figcaption class="muted">
        Size of each fragment, ${fragmentBy.length ? `by ${fragmentBy.join(', ')}` : 'spread evenly'}
      </figcaption>
      <div>
        ${stored.fragmentBytes.map((size, i) => html`<i title="Fragment ${i}: ${bytes(size)}" .style=${`height: ${(100 * size) / largest}%`}></i>`)}
      </div>
    </figure>`;
}

const columns = (relation) =>
  table(
    relation.columns,
    [
      ['Column', ({ name }) => name],
      ['Type', ({ type }) => html`<code>${type}</code>`],
      [
        '',
        ({ name, notNull }) =>
          html` ${relation.primaryKey.includes(name) ? badge('primary key', 'good') : notNull ? badge('not null') : nothing}
          ${relation.foreignKeys.filter((key) => key.columns.includes(name)).map((key) => html`${badge(`refers to ${displayName(key)}`)} `)}
          ${relation.fragmentBy.includes(name) ? badge('fragment key') : nothing}
          ${relation.sortBy.includes(name) ? badge('sort key') : nothing}`,
      ],
    ],
    'It has no columns.',
  );
