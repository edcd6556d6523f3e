/** @file The page on which a composite data set is built: the canvas, the joins and steps, and the preview. */
import { addressOf } from '../core/address.js';
import { displayName, fetchRelations, findNamed } from '../core/catalog.js';
import { count, duration } from '../core/format.js';
import { changing, html, nothing } from '../core/view.js';
import { planPicture } from '../plan/picture.js';
import { openInEditor } from '../query/draft.js';
import { csvButton, ResultViews, rowCount } from '../results/views.js';
import { openDialog } from '../ui/dialog.js';
import { icon } from '../ui/icons.js';
import { badge, choice, empty, loaded, note, pageHeader } from '../ui/parts.js';
import { relationLabel, relationList } from '../ui/relation-list.js';
import { matchJoins } from './advice.js';
import { Canvas } from './canvas.js';
import { columnsByStep } from './generate.js';
import { joinForm } from './joins.js';
import { addSource } from './model.js';
import { Preview } from './preview.js';
import { canvasOf, openSaveDialog, withCanvas } from './saving.js';
import { stepForms } from './steps.js';
import { firstLinks, suggestLinks } from './suggest.js';

/** @param {import('../main.js').Visit} visit names the saved data set, unless it is a new one */
export async function open({ params, left }) {
  const relations = await fetchRelations(left);
  const saved = findNamed(relations, params);
  if (params.name && !(saved && canvasOf(saved))) {
    return () => empty('There is no such data set', 'It may have been dropped, or replaced by a view written in SQL.');
  }
  const builder = new Builder(
    relations.filter((relation) => relation !== saved),
    saved,
    left,
  );
  return () => builder.view();
}

/** Unsaved work is kept in the tab, so that neither a look at another page nor a reload loses it. */
const draftKey = (saved) => `mart.canvas ${saved ? addressOf('', saved) : 'new'}`;

class Builder {
  #relations;
  /** The view, with its `sql`, once there is one. */
  #saved;
  /** @type {import('./model.js').DataSet} */
  #dataSet;
  #canvas;
  #preview;
  #views = new ResultViews();
  #tab = 'Preview';

  constructor(relations, saved, left) {
    this.#relations = relations;
    this.#saved = saved;
    this.#dataSet = JSON.parse(sessionStorage.getItem(draftKey(saved))) ?? this.#savedCanvas();
    this.#canvas = new Canvas(this.#dataSet, relations);
    this.#preview = new Preview(this.#dataSet, relations, left);
  }

  #savedCanvas() {
    return this.#saved ? canvasOf(this.#saved) : { sources: [], steps: [] };
  }

  /** @returns {boolean} whether there is unsaved work */
  #keepDraft() {
    const draft = JSON.stringify(this.#dataSet);
    const changed = draft !== JSON.stringify(this.#savedCanvas());
    if (changed) sessionStorage.setItem(draftKey(this.#saved), draft);
    else sessionStorage.removeItem(draftKey(this.#saved));
    return changed;
  }

  #save() {
    const sql = withCanvas(this.#preview.sql, this.#dataSet);
    openSaveDialog(sql, this.#saved, (name) => {
      sessionStorage.removeItem(draftKey(this.#saved));
      this.#saved = { ...name, sql };
      history.replaceState(null, '', addressOf('datasets/build', name));
    });
  }

  #chooseTable() {
    let close;
    const add = (relation) => {
      const source = addSource(this.#dataSet, relation);
      source.links = firstLinks(this.#dataSet, source, this.#relations);
      close();
    };
    const list = relationList(
      (relation) =>
        html`<button type="button" class="entry" @click=${changing(() => add(relation))}>
          ${relationLabel(relation)}
        </button>`,
    );
    openDialog({
      title: 'Add a table',
      body: (closeDialog) => {
        close = closeDialog;
        return list(this.#relations);
      },
    });
  }

  view() {
    this.#preview.update();
    const { sql } = this.#preview;
    const changed = this.#keepDraft();
    const addTable = (style) =>
      html`<button class=${style} @click=${() => this.#chooseTable()}>${icon('plus')}Add table</button>`;
    const title = html` <a href="#/datasets">Data sets</a> / ${this.#saved ? displayName(this.#saved) : 'New'}
      ${changed ? badge('unsaved', 'warning') : this.#saved ? badge('saved', 'good') : nothing}`;
    return html` ${pageHeader(
      title,
      html` ${changed ? html`<button @click=${changing(() => Object.assign(this.#dataSet, this.#savedCanvas()))}>Discard changes</button>` : nothing}
        ${addTable('')}
        <button ?disabled=${!sql} @click=${() => openInEditor(sql)}>${icon('query')}Open in Query</button>
        <button class="primary" ?disabled=${!sql} @click=${() => this.#save()}>Save</button>`,
    )}
    ${
      this.#dataSet.sources.length === 0
        ? empty(
            'Start with a table',
            'Add the table whose rows you want to count or total, then those that describe them. ' +
              'Mart suggests how they join.',
            addTable('primary'),
          )
        : html` <div class="builder">
            <div class="canvas-pane">${this.#canvas.view()}</div>
            <aside>${this.#forms(changed)}</aside>
            <section class="output ${this.#freshness()}">${this.#toolbar()}${this.#output()}</section>
          </div>`
    }`;
  }

  #forms(changed) {
    const { sources, steps } = this.#dataSet;
    const { sql, plan } = this.#preview;
    const joins = plan.value && matchJoins(sources, plan.value);
    const drifted = !changed && sql && this.#saved.sql !== withCanvas(sql, this.#dataSet);
    return html` ${drifted ? note('The view or its tables have changed since it was saved. Saving makes it match this canvas.', 'warning') : nothing}
      <h2>Joins</h2>
      ${sources.length === 1 ? html`<small>Add another table to join it to this one.</small>` : nothing}
      ${sources.slice(1).map((source) =>
        joinForm(source, {
          suggestions: suggestLinks(this.#dataSet, source, this.#relations),
          step: joins?.get(source.alias),
          planned: Boolean(joins),
          repeats: this.#preview.repeatsOf(source),
        }),
      )}
      <h2>Steps</h2>
      ${stepForms(steps, columnsByStep(this.#dataSet, this.#relations))}`;
  }

  /** Whether the rows in sight are those of a sample, or those from before the last change. */
  #freshness() {
    const { stale, standIn } = this.#preview;
    if (!['Preview', 'Chart'].includes(this.#tab) || !stale) return '';
    return standIn ? 'partial' : 'stale';
  }

  #toolbar() {
    const { sql, rows, stale } = this.#preview;
    const result = !stale && rows.value;
    return html` <div class="toolbar">
      ${choice('Show', ['Preview', 'Chart', 'SQL', 'Plan'], this.#tab, (tab) => (this.#tab = tab))}
      <span class="status" role="status">
        ${result ? `${rowCount(result)} · ${duration(rows.milliseconds)}` : sql && stale ? 'Updating…' : ''}
      </span>
      ${result ? csvButton(result) : nothing}
    </div>`;
  }

  #output() {
    const { sql, unfinished, plan } = this.#preview;
    if (!sql) return empty('Not ready yet', unfinished);
    switch (this.#tab) {
      case 'SQL':
        return html`<pre tabindex="0">${sql}</pre>`;
      case 'Plan':
        return loaded(plan, planPicture);
      case 'Chart':
        return this.#rows((result) => this.#views.chart(result));
      default:
        return this.#rows((result) => this.#views.grid(result));
    }
  }

  #rows(view) {
    const { rows, standIn } = this.#preview;
    if (!standIn) return loaded(rows, view);
    const { alias, rows: sampled } = standIn.sample;
    return html`<div class="notices">
        ${note(`This is from only ${count(sampled)} rows of ${alias}. The exact answer is on its way.`, 'warning')}
      </div>
      ${view(standIn)}`;
  }
}
