/** @file The forms for the steps that prepare the joined rows. */
import { changing, html, nothing } from '../core/view.js';
import { icon } from '../ui/icons.js';
import { checkbox, iconButton, select, textInput } from '../ui/parts.js';
import { takesColumn, takesValue, TESTS, totalName, TOTALS } from './generate.js';

/** For each type of step: its title, its first state given the columns that it reads, and its form. */
const TYPES = new Map([
  ['columns', { title: 'Pick columns', create: (input) => ({ keep: keepAll(input) }), form: columnsForm }],
  ['filter', { title: 'Filter', create: () => ({ column: '', test: 'is', value: '' }), form: filterForm }],
  ['calculate', { title: 'Calculate', create: () => ({ name: '', formula: '' }), form: calculateForm }],
  ['group', { title: 'Group', create: () => ({ keys: [], totals: [newTotal('rows')] }), form: groupForm }],
]);

const keepAll = (columns) => columns.map((column) => ({ column, as: '' }));
const newTotal = (total) => ({ total, column: '', as: '' });

/**
 * @param {import('./model.js').Step[]} steps
 * @param {string[][]} columns those that each step is given, and then those after the last
 */
export const stepForms = (steps, columns) =>
  html` ${steps.map(
      (step, i) =>
        html` <section class="card form" aria-label="Step ${i + 1}">
          <header>
            <b>${i + 1}. ${TYPES.get(step.type)?.title}</b>
            ${i > 0 ? iconButton('up', 'Move up', () => steps.splice(i - 1, 2, step, steps[i - 1])) : nothing}
            ${iconButton('close', 'Remove step', () => steps.splice(i, 1))}
          </header>
          ${TYPES.get(step.type)?.form(step, columns[i])}
        </section>`,
    )}
    <div class="add-step">
      ${[...TYPES].map(
        ([type, { title, create }]) =>
          html` <button @click=${changing(() => steps.push({ type, ...create(columns.at(-1)) }))}>
            ${icon('plus')}${title}
          </button>`,
      )}
    </div>`;

const columnSelect = (label, input, chosen, onChoose) => select(label, [['', `${label}…`], ...input], chosen, onChoose);

function columnsForm(step, input) {
  // A kept column that has gone from the input stays listed, so that it can be let go.
  const listed = [...new Set([...input, ...step.keep.map(({ column }) => column)])];
  const kept = (name) => step.keep.find(({ column }) => column === name);
  const toggle = (toggled, keep) => {
    step.keep = listed
      .filter((name) => (name === toggled ? keep : kept(name)))
      .map((column) => kept(column) ?? { column, as: '' });
  };
  return html` ${checkbox('All', input.every(kept), (all) => (step.keep = all ? keepAll(input) : []))}
    <div class="pick">
      ${listed.map(
        (name) =>
          html` <div class="line">
            ${checkbox(name, Boolean(kept(name)), (keep) => toggle(name, keep))}
            ${kept(name) ? textInput(`Rename ${name}`, kept(name).as, (as) => (kept(name).as = as), 'rename') : nothing}
          </div>`,
      )}
    </div>`;
}

function filterForm(step, input) {
  return html` <div class="line">
      ${columnSelect('Column', input, step.column, (column) => (step.column = column))}
      ${select('Test', [...TESTS.keys()], step.test, (test) => (step.test = test))}
    </div>
    ${
      takesValue(step.test)
        ? textInput(
            'Value',
            step.value,
            (value) => (step.value = value),
            step.test === 'is one of' ? 'this, that' : 'Value',
          )
        : nothing
    }`;
}

function calculateForm(step) {
  return html` ${textInput('New column', step.name, (name) => (step.name = name))}
    ${textInput('Formula', step.formula, (formula) => (step.formula = formula), 'price * quantity')}
    <small>Any SQL expression. Put a name with capitals or spaces in "double quotes".</small>`;
}

function groupForm({ keys, totals }, input) {
  return html` ${keys.map(
      (key, i) =>
        html`<div class="line">
          <span><span class="muted">by</span> ${key}</span
          >${iconButton('close', `Do not group by ${key}`, () => keys.splice(i, 1))}
        </div>`,
    )}
    ${columnSelect(
      'Group by',
      input.filter((name) => !keys.includes(name)),
      '',
      (key) => key && keys.push(key),
    )}
    ${totals.map(
      (each, i) =>
        html` <div class="line">
          ${select('Total', [...TOTALS.keys()], each.total, (total) => (each.total = total))}
          ${takesColumn(each.total) ? columnSelect('Of', input, each.column, (column) => (each.column = column)) : nothing}
          ${textInput('Name of the total', each.as, (as) => (each.as = as), totalName(each))}
          ${iconButton('close', 'Remove total', () => totals.splice(i, 1))}
        </div>`,
    )}
    <button class="suggestion" @click=${changing(() => totals.push(newTotal('sum')))}>
      ${icon('plus')}Add a total
    </button>`;
}
