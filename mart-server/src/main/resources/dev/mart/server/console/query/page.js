/** @file The Query page. Its state is the module's, so a query runs on while the user looks at another page. */
import { runSql } from '../core/api.js';
import { fetchRelations } from '../core/catalog.js';
import { duration } from '../core/format.js';
import { Remote } from '../core/remote.js';
import { changing, html, nothing, redraw } from '../core/view.js';
import { openSaveDialog } from '../datasets/saving.js';
import { parsePlan } from '../plan/parse.js';
import { planPicture } from '../plan/picture.js';
import { csvButton, ResultViews, rowCount } from '../results/views.js';
import { icon } from '../ui/icons.js';
import { choice, empty, loaded, note, pageHeader, problem, select, spinner } from '../ui/parts.js';
import { relationLabel, relationList } from '../ui/relation-list.js';
import { completions, typedName, typedRelation } from './completion.js';
import { readDraft, saveDraft, takeHandedQuery } from './draft.js';
import { Editor } from './editor.js';

const MAX_ROWS = 100_000;

const relations = new Remote();
/** @type {Remote<import('../core/api.js').Answer>} */
const answer = new Remote();
const plan = new Remote();
const views = new ResultViews();
const editor = new Editor({
  onChange: saveDraft,
  complete: (text, before) => completions(relations.value ?? [], text, before),
  keys: { Enter: run, 'Shift-Enter': () => explain(true) },
});
let tab = 'Rows';
let chosenResult = 0;
let cancelled = false;
/** The saved data set that the text came from. */
let dataSet;

editor.text = readDraft();

export function open() {
  const handed = takeHandedQuery();
  if (handed) {
    ({ sql: editor.text, dataSet } = handed);
    run();
  }
  relations.load(fetchRelations);
  setTimeout(() => editor.focus());
  return view;
}

async function run() {
  const script = editor.script();
  if (!script.sql.trim() || answer.loading) return;
  if (tab === 'Plan') tab = 'Rows';
  plan.clear();
  await send(answer, script, '', (sql, signal) => runSql(sql, { limit: MAX_ROWS, signal }));
  const results = answer.value?.results ?? [];
  chosenResult = results.findLastIndex((result) => result.columns);
  redraw();
  if (results.some(({ tag }) => !tag.startsWith('SELECT'))) relations.load(fetchRelations);
}

/** With `analyze` the statement runs, but cannot write. */
function explain(analyze) {
  const statement = editor.statement();
  tab = 'Plan';
  if (!statement.sql.trim()) return;
  send(plan, statement, `BEGIN READ ONLY; EXPLAIN ${analyze ? 'ANALYZE ' : ''}`, async (sql, signal) =>
    parsePlan((await runSql(`${sql}\n; COMMIT`, { signal })).results[1]),
  );
}

/** Runs a piece of the editor's text after `prefix`, and marks the place of its error. */
async function send(remote, { sql, start }, prefix, work) {
  const { text } = editor;
  cancelled = false;
  editor.clearError();
  remote.clear();
  await remote.load((signal) => work(prefix + sql, signal));
  if (remote.error?.position > prefix.length && editor.text === text) {
    // The server counts whole characters, from 1.
    const before = [...sql].slice(0, remote.error.position - 1 - prefix.length).join('');
    editor.markError(start + before.length, remote.error.message);
  }
}

function cancel() {
  cancelled = true;
  answer.cancel();
  plan.cancel();
}

function save() {
  const sql = editor.statement().sql.trim();
  if (!sql) return editor.focus();
  openSaveDialog(sql, dataSet, (saved) => {
    dataSet = saved;
    relations.load(fetchRelations);
  });
}

/** The names of the tables whose columns are shown. The others' are not drawn, as there may be thousands. */
const unfolded = new Set();

const browser = relationList((relation) => {
  const name = typedRelation(relation);
  return html` <button
      class="entry"
      aria-expanded=${unfolded.has(name)}
      @click=${changing(() => unfolded.delete(name) || unfolded.add(name))}
    >
      ${relationLabel(relation)}
    </button>
    ${unfolded.has(name) ? columnList(relation) : nothing}`;
});

const columnList = (relation) =>
  html` <div class="columns">
    <button class="entry" @click=${() => editor.insert(`SELECT * FROM ${typedRelation(relation)} LIMIT 100;\n`)}>
      <span class="name muted">SELECT * …</span>
    </button>
    ${relation.columns.map(
      ({ name, type }) =>
        html` <button class="entry" @click=${() => editor.insert(typedName(name))}>
          <span class="name">${name}</span><small>${type}</small>
        </button>`,
    )}
  </div>`;

const view = () =>
  html` ${pageHeader(
      'Query',
      html` <button @click=${save}>Save as data set</button>
        <button title="Run it, and show the plan with rows and time (Ctrl+Shift+Enter)" @click=${() => explain(true)}>
          ${icon('plan')}Profile
        </button>
        ${
          answer.loading || plan.loading
            ? html`<button class="danger" @click=${cancel}>${icon('stop')}Cancel</button>`
            : html`<button class="primary" title="Run the selection, or everything (Ctrl+Enter)" @click=${run}>
                ${icon('run')}Run
              </button>`
        }`,
    )}
    <div class="split">
      <aside class="wide-only">${loaded(relations, browser)}</aside>
      <div class="stack">
        <div class="editor-pane">${editor.element}</div>
        <section class="output">${toolbar()}${tab === 'Plan' ? planView() : answerView()}</section>
      </div>
    </div>`;

function chooseTab(name) {
  tab = name;
  if (tab === 'Plan' && !plan.value && !plan.loading) explain(false);
}

function toolbar() {
  const results = tab === 'Plan' ? [] : (answer.value?.results ?? []);
  const withRows = results.flatMap(({ columns }, i) => (columns ? [[String(i), `Statement ${i + 1}`]] : []));
  const result = results[chosenResult];
  return html` <div class="toolbar">
    ${choice('Show', ['Rows', 'Chart', 'Plan'], tab, chooseTab)}
    ${withRows.length > 1 ? select('Statement', withRows, String(chosenResult), (i) => (chosenResult = Number(i))) : nothing}
    <span class="status" role="status"
      >${result?.columns ? `${rowCount(result)} · ${duration(answer.milliseconds)}` : ''}</span
    >
    ${result?.columns ? csvButton(result) : nothing}
  </div>`;
}

/** What to show for a request that has no value. */
function pending(remote) {
  if (remote.loading) return spinner();
  if (remote.error) return problem(remote.error);
  return cancelled
    ? empty('Cancelled', 'The statement was stopped. Anything that it had already committed stays.')
    : empty('Nothing has run yet', html`Write a query and press <kbd>Ctrl</kbd> <kbd>Enter</kbd>.`);
}

const planView = () => (plan.value ? planPicture(plan.value) : pending(plan));

function answerView() {
  if (!answer.value) return pending(answer);
  const { results, notices } = answer.value;
  const result = results[chosenResult];
  const body = !result?.columns
    ? empty('Done', `${results.map(({ tag }) => tag).join(', ')} · ${duration(answer.milliseconds)}`)
    : tab === 'Chart'
      ? views.chart(result)
      : views.grid(result);
  const shown = notices.map(({ severity, message }) => note(message, severity === 'warning' ? 'warning' : 'plain'));
  return html`<div class="notices">${shown}</div>
    ${body}`;
}
