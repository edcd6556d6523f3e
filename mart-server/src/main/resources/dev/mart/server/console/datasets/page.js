/** @file The list of data sets, which is that of the views. */
import { address, addressOf } from '../core/address.js';
import { runSql } from '../core/api.js';
import { displayName, fetchRelations } from '../core/catalog.js';
import { fetched } from '../core/remote.js';
import { quoteRelation } from '../core/sql.js';
import { html } from '../core/view.js';
import { openInEditor } from '../query/draft.js';
import { confirmDanger } from '../ui/dialog.js';
import { icon } from '../ui/icons.js';
import { badge, empty, loaded, pageHeader, table } from '../ui/parts.js';
import { canvasOf } from './saving.js';

export function open({ left }) {
  const views = fetched(left, async (signal) =>
    (await fetchRelations(signal))
      .filter(({ kind }) => kind === 'view')
      .map((view) => ({ ...view, canvas: canvasOf(view) })),
  );
  const create = html`<a class="button primary" href=${address('datasets/build')}>${icon('plus')}New data set</a>`;

  const drop = (view) =>
    confirmDanger(`Delete ${displayName(view)}?`, 'Its view is dropped. The tables that it reads stay.', 'Delete', () =>
      runSql(`DROP VIEW ${quoteRelation(view)}`).then(views.refresh),
    );

  const name = (view) =>
    view.canvas
      ? html`<a href=${addressOf('datasets/build', view)}>${displayName(view)}</a>`
      : html`<button class="link" @click=${() => openInEditor(view.sql, view)}>${displayName(view)}</button>`;

  const list = (all) =>
    html` <div class="content">
      ${table(all, [
        ['Name', name],
        ['Made', ({ canvas }) => (canvas ? badge('on the canvas', 'good') : badge('in SQL'))],
        ['Tables', ({ canvas }) => canvas?.sources.map((source) => source?.name).join(', ')],
        ['Columns', ({ columns }) => columns.length, 'number'],
        [
          '',
          (view) =>
            html` <button @click=${() => openInEditor(`SELECT * FROM ${quoteRelation(view)}`)}>Query</button>
              <button @click=${() => drop(view)}>Delete</button>`,
          'actions',
        ],
      ])}
    </div>`;

  return () =>
    html` ${pageHeader('Data sets', create)}
    ${loaded(views, (all) =>
      all.length
        ? list(all)
        : empty(
            'No data sets yet',
            'Join tables in a picture, then filter, calculate and total, without writing SQL. Any SQL client can query the result.',
            create,
          ),
    )}`;
}
