/** @file The Cluster page: health, workers, running statements and recent warnings. */
import { call, get } from '../core/api.js';
import { bytes, count, duration, moment } from '../core/format.js';
import { polled } from '../core/remote.js';
import { html, nothing } from '../core/view.js';
import { confirmDanger, openDialog } from '../ui/dialog.js';
import { icon } from '../ui/icons.js';
import { badge, field, loaded, pageHeader, stats, table } from '../ui/parts.js';

const MAX_WARNINGS = 20;

/** The classes of SQLSTATE that tell of the cluster or its limits, and not of a slip in the SQL. */
const WARNING_STATES = /^(08|40|53|54|58|XX)/;

/** A client that leaves is no fault: a data set's preview does so at each change. */
const isWarning = ({ sqlState, error }) => WARNING_STATES.test(sqlState) && error !== 'connection to client lost';

export function open({ left }) {
  const health = polled(left, async (signal) => (await (await fetch('/health', { signal })).json()).status);
  const nodes = polled(left, (signal) => get('/nodes', signal));
  const queries = polled(left, (signal) => get('/queries', signal));
  const moves = new Map();

  const add = (address = '') =>
    openDialog({
      title: 'Add a worker',
      confirm: 'Add',
      action: (body) => call('POST', '/nodes', { body }).then(nodes.refresh),
      body: () =>
        field(
          'Address',
          html`<input name="address" placeholder="host:port" .value=${address} required />`,
          html`Start it first with <code>mart worker</code>. Its share of the data moves to it while queries go on.`,
        ),
    });

  const drain = ({ id, address }) =>
    confirmDanger(
      `Drain ${address}?`,
      'Its data moves to the other workers, and then it leaves the cluster. Stop it only once it is waiting.',
      'Drain',
      () => call('DELETE', `/nodes/${id}`).then(nodes.refresh),
    );

  const cancel = ({ id, sql }) =>
    confirmDanger('Cancel this statement?', html`<code class="clipped">${sql}</code>`, 'Cancel statement', () =>
      call('DELETE', `/queries/${id}`).then(queries.refresh),
    );

  const action = (node) =>
    ['waiting', 'draining'].includes(node.state)
      ? html`<button @click=${() => add(node.address)}>${node.state === 'waiting' ? 'Add' : 'Keep'}</button>`
      : html`<button aria-label="Drain ${node.address}" @click=${() => drain(node)}>Drain</button>`;

  const workers = (all) =>
    html` ${summary(health.value, all)}
      <h2>Workers</h2>
      ${table(
        all,
        [
          [
            'Address',
            ({ address, problem }) =>
              html`<code>${address}</code>${problem ? html`<small>${problem}</small>` : nothing}`,
          ],
          ['State', state],
          ['Fragments', (node) => fragments(node, moves)],
          ['Stored', ({ status }) => status && bytes(status.storedBytes), 'number'],
          ['Free disk', ({ status }) => status && bytes(status.freeDiskBytes), 'number'],
          ['Query memory', ({ status }) => status && bytes(status.queryMemoryBytes), 'number'],
          ['Queries run', ({ status }) => status && count(status.queriesRun), 'number'],
          ['', action, 'actions'],
        ],
        'No worker has started yet.',
      )}`;

  const activity = (all) =>
    html` <h2>Running statements</h2>
      ${table(
        all.filter((query) => query.state === 'running'),
        [
          ['Statement', ({ sql }) => html`<code class="clipped" title=${sql}>${sql}</code>`],
          ['User', ({ user, application }) => html`${user}<small>${application}</small>`],
          ['Running for', ({ milliseconds }) => duration(milliseconds), 'number'],
          ['', (query) => html`<button @click=${() => cancel(query)}>Cancel</button>`, 'actions'],
        ],
        'Nothing is running.',
      )}
      <h2>Recent warnings</h2>
      ${table(
        all.filter(isWarning).slice(0, MAX_WARNINGS),
        [
          ['What happened', ({ error, sql }) => html`${error}<code class="clipped muted" title=${sql}>${sql}</code>`],
          ['State', ({ sqlState }) => badge(sqlState, 'warning')],
          ['User', ({ user }) => user],
          ['When', ({ start }) => moment(start), 'number'],
        ],
        'No recent statement was stopped by a limit, a conflict or a fault.',
      )}`;

  return () =>
    html` ${pageHeader('Cluster', html`<button class="primary" @click=${() => add()}>${icon('plus')}Add worker</button>`)}
      <div class="content">${loaded(nodes, workers)}${loaded(queries, activity)}</div>`;
}

function summary(health, nodes) {
  const members = nodes.filter((node) => node.state !== 'waiting');
  const total = (key) => members.reduce((sum, { status }) => sum + (status?.[key] ?? 0), 0);
  return stats([
    ['Health', html`<span class="light ${health === 'ready' ? 'good' : 'bad'}">${health ?? 'unknown'}</span>`],
    ['Live workers', `${members.filter(({ live }) => live).length} of ${members.length}`],
    ['Stored, with replicas', bytes(total('storedBytes'))],
    ['Sent between nodes', bytes(total('sentBytes'))],
  ]);
}

function state(node) {
  if (node.state === 'waiting') return badge('waiting');
  return html`${badge(node.state, node.state === 'active' && node.live ? 'good' : 'warning')}
  ${node.live ? nothing : badge('down', 'bad')}`;
}

/** @param {Map<string, number>} moves by worker, the most fragments that its present move has been seen to have left */
function fragments({ id, fragments: owned, targetFragments: target }, moves) {
  const left = Math.abs(owned - target);
  moves.set(id, left && Math.max(left, moves.get(id) ?? 0));
  if (left === 0) return owned;
  return html`${owned} → ${target} <progress max=${moves.get(id)} value=${moves.get(id) - left}></progress>`;
}
