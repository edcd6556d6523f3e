/** @file The Imports page: what is loaded on a schedule, and how each run went. */
import { call, get } from '../core/api.js';
import { fetchRelations } from '../core/catalog.js';
import { count, duration, moment } from '../core/format.js';
import { polled, Remote } from '../core/remote.js';
import { html, nothing } from '../core/view.js';
import { confirmDanger, openDialog } from '../ui/dialog.js';
import { icon } from '../ui/icons.js';
import { badge, empty, loaded, pageHeader, problem, table } from '../ui/parts.js';
import { openImportEditor, openNewImport, pathOf } from './form.js';

const TONES = { succeeded: 'good', failed: 'bad', interrupted: 'warning', cancelled: 'warning' };

const runState = ({ state }) => badge(state, TONES[state]);

const outcome = (run) =>
  html`${runState(run)}${[run.error, run.explanation, run.hint].filter(Boolean).map((line) => html`<small>${line}</small>`)}`;

export function open({ left }) {
  /** The name of the import whose history is shown. */
  let chosen;
  const state = polled(left, async (signal) => {
    const imports = await get('/imports', signal);
    const shown = imports.find(({ name }) => name === chosen) ?? imports[0];
    return { imports, shown, runs: shown ? await get(`${pathOf(shown.name)}/runs`, signal) : [] };
  });
  const command = new Remote();

  function show(name) {
    chosen = name;
    return state.refresh();
  }

  const send = (name, method, suffix, body) =>
    command.load(() => call(method, pathOf(name) + suffix, { body }).then(() => show(name)));

  const create = () =>
    command.load(async (signal) =>
      openNewImport(
        (await fetchRelations(signal)).filter(({ kind }) => kind !== 'view'),
        ({ name }) => show(name),
      ),
    );

  const drop = ({ name }) =>
    confirmDanger(`Delete ${name}?`, 'Its history goes with it. The rows that it loaded stay.', 'Delete', () =>
      call('DELETE', pathOf(name)).then(state.refresh),
    );

  const restart = ({ name }) =>
    openDialog({
      title: `Read all of ${name} again?`,
      confirm: 'Forget the watermark',
      action: () => call('POST', `${pathOf(name)}/restart`).then(state.refresh),
      body: () => html`<p>The next run reads the whole source, and writes what the table lacks.</p>`,
    });

  function actions(each) {
    const { name, paused, lastRun } = each;
    return html` ${
        ['queued', 'running'].includes(lastRun?.state)
          ? html`<button @click=${() => send(name, 'POST', '/cancel')}>Stop</button>`
          : html`<button @click=${() => send(name, 'POST', '/runs')}>Run now</button>`
      }
      <button @click=${() => send(name, 'PATCH', '', { paused: !paused })}>${paused ? 'Resume' : 'Pause'}</button>
      <button aria-label="Edit ${name}" @click=${() => openImportEditor(each, () => show(name))}>Edit</button>
      <button @click=${() => drop(each)}>Delete</button>`;
  }

  const list = ({ imports, shown, runs }) =>
    html` <div class="content">
      ${table(imports, [
        [
          'Name',
          ({ name }) => html`<button class="link" title="Show its history" @click=${() => show(name)}>${name}</button>`,
        ],
        [
          'From',
          ({ options }) =>
            html`<code class="clipped">${options.url ?? options.files ?? options.query ?? options.table}</code>`,
        ],
        ['Into', ({ into, options }) => html`${into}<small>${options.mode ?? 'append'}</small>`],
        ['Schedule', schedule],
        ['Last run', ({ lastRun }) => lastRun && runState(lastRun)],
        ['', actions, 'actions'],
      ])}
      <h2>History of ${shown.name}</h2>
      ${shown.watermark ? html`<p class="muted">It has read up to <code>${shown.watermark}</code>. <button class="link" @click=${() => restart(shown)}>Start over</button></p>` : nothing}
      ${table(
        runs,
        [
          ['Started', ({ started, queued }) => moment(started ?? queued)],
          ['Cause', ({ cause }) => cause],
          ['Outcome', outcome],
          ['Watermark', ({ watermark }) => watermark],
          ['Rows', ({ rows }) => count(rows), 'number'],
          ['Took', ({ started, ended }) => started && ended && duration(new Date(ended) - new Date(started)), 'number'],
        ],
        'It has not run yet.',
      )}
    </div>`;

  const createButton = html`<button class="primary" @click=${create}>${icon('plus')}New import</button>`;
  return () =>
    html` ${pageHeader('Imports', createButton)} ${problem(command.error)}
    ${loaded(state, (value) =>
      value.shown
        ? list(value)
        : empty(
            'No imports yet',
            'An import keeps a table up to date from another database, a folder of files or a query, on a schedule.',
            createButton,
          ),
    )}`;
}

function schedule({ paused, options, nextRun }) {
  if (paused) return badge('paused', 'warning');
  return options.schedule ? html`<code>${options.schedule}</code><small>Next: ${moment(nextRun)}</small>` : 'By hand';
}
