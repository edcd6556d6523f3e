/** @file A result as a grid. Only the rows in sight are in the document, so its size makes no difference. */
import { isNumber } from '../core/catalog.js';
import { element, html, render } from '../core/view.js';

const ROW_PIXELS = 28;
const CHARACTER_PIXELS = 7.6;
const PADDING_PIXELS = 26;
const MAX_COLUMN_CHARACTERS = 60;
const MEASURED_ROWS = 200;
const SPARE_ROWS = 8;
const MAX_CELL_CHARACTERS = 2000;

export class Grid {
  element = element('div', 'grid');
  #result;
  #rows;
  #widths;
  /** @type {{column: number, direction: 1 | -1} | undefined} */
  #order;

  /** @param {import('../core/api.js').Result} result */
  constructor(result) {
    this.#result = result;
    this.#rows = result.rows;
    const sample = result.rows.slice(0, MEASURED_ROWS);
    const lengths = result.columns.map(({ name, type }, i) =>
      Math.max(name.length + 2, type.length * 0.8, ...sample.map((row) => (row[i] ?? 'NULL').length)),
    );
    this.#widths = [String(result.rows.length).length, ...lengths]
      .map((length) => `${Math.ceil(Math.min(length, MAX_COLUMN_CHARACTERS) * CHARACTER_PIXELS) + PADDING_PIXELS}px`)
      .join(' ');
    Object.assign(this.element, {
      tabIndex: 0,
      role: 'table',
      ariaLabel: 'Rows',
      ariaRowCount: result.rows.length + 1,
    });
    this.element.addEventListener('scroll', () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** Goes from ascending to descending to the query's own order. NULLs come last. */
  #sortBy(column) {
    const direction = this.#order?.column === column ? this.#order.direction : 0;
    this.#order = direction === -1 ? undefined : { column, direction: direction ? -1 : 1 };
    const compare = isNumber(this.#result.columns[column]) ? compareNumbers : compareTexts;
    this.#rows = !this.#order
      ? this.#result.rows
      : this.#result.rows.toSorted(({ [column]: a }, { [column]: b }) =>
          a === null || b === null ? (a === null) - (b === null) : compare(a, b) * this.#order.direction,
        );
    this.#draw();
  }

  #draw() {
    const { columns } = this.#result;
    const styles = columns.map((column) => (isNumber(column) ? 'number' : ''));
    const first = Math.max(0, Math.floor(this.element.scrollTop / ROW_PIXELS) - SPARE_ROWS);
    const shown = this.#rows.slice(first, first + Math.ceil(this.element.clientHeight / ROW_PIXELS) + 2 * SPARE_ROWS);
    const sorted = (i) => (this.#order?.column !== i ? 'none' : this.#order.direction > 0 ? 'ascending' : 'descending');
    this.element.style.setProperty('--columns', this.#widths);
    render(
      html` <div class="headings" role="row">
          <span role="columnheader" aria-label="Row"></span>
          ${columns.map(
            ({ name, type }, i) =>
              html` <span role="columnheader" class=${styles[i]} aria-sort=${sorted(i)}>
                <button title="Sort by ${name}" @click=${() => this.#sortBy(i)}>
                  <b>${name}</b><small>${type}</small>
                </button>
              </span>`,
          )}
        </div>
        <div
          role="rowgroup"
          .style=${`height: ${this.#rows.length * ROW_PIXELS}px; padding-top: ${first * ROW_PIXELS}px`}
        >
          ${shown.map(
            (row, r) =>
              html` <div role="row" aria-rowindex=${first + r + 2}>
                <span role="rowheader">${first + r + 1}</span>${row.map((value, i) => cell(value, styles[i]))}
              </div>`,
          )}
        </div>`,
      this.element,
    );
  }
}

function cell(value, style) {
  const text = value?.length > MAX_CELL_CHARACTERS ? `${value.slice(0, MAX_CELL_CHARACTERS)}…` : (value ?? 'NULL');
  return html`<span role="cell" class="${style} ${value === null ? 'null' : ''}" title=${text}>${text}</span>`;
}

const compareTexts = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

/** Numbers too close for a double to tell apart are told apart by their digits. */
const compareNumbers = (a, b) => Number(a) - Number(b) || compareTexts(a, b) * (a.startsWith('-') ? -1 : 1);
