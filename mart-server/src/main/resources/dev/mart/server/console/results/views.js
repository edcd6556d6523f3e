/** @file The ways to look at one result, which keep their scrolling and choices until the next result comes. */
import { counted } from '../core/format.js';
import { html } from '../core/view.js';
import { icon } from '../ui/icons.js';
import { ResultChart } from './chart.js';
import { downloadCsv } from './csv.js';
import { Grid } from './grid.js';

export class ResultViews {
  #result;
  #grid;
  #chart;

  grid(result) {
    this.#show(result);
    this.#grid ??= new Grid(result);
    return result.rows.length
      ? this.#grid.element
      : html`${this.#grid.element}
          <p class="nothing">No rows.</p>`;
  }

  chart(result) {
    this.#show(result);
    this.#chart ??= new ResultChart(result);
    return this.#chart.view();
  }

  #show(result) {
    if (result === this.#result) return;
    this.#chart?.destroy();
    this.#result = result;
    this.#grid = this.#chart = undefined;
  }
}

export const rowCount = ({ rows, truncated }) => `${truncated ? 'First ' : ''}${counted(rows.length, 'row')}`;

export const csvButton = (result) =>
  html` <button title="Download: ${rowCount(result)}" @click=${() => downloadCsv(result, 'result.csv')}>
    ${icon('download')}CSV
  </button>`;
