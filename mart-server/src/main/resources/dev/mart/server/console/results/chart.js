/** @file A result as a bar, line or pie chart, drawn by Chart.js. */
import { isNumber } from '../core/catalog.js';
import { compact, count } from '../core/format.js';
import { isDark } from '../core/theme.js';
import { element, html, nothing, redraw } from '../core/view.js';
import { choice, empty, note, select } from '../ui/parts.js';
import { toSeries } from './series.js';

const COLOURS = [
  '#14a394',
  '#5b7cfa',
  '#f0a030',
  '#e5607d',
  '#9b6ee8',
  '#4db5e8',
  '#86b83d',
  '#d9733f',
  '#c765c0',
  '#8793a3',
];
const MAX_LABELS = { Bar: 200, Line: 5000, Pie: COLOURS.length };

export class ResultChart {
  #frame = element('div', 'chart-frame');
  #canvas = this.#frame.appendChild(element('canvas', ''));
  #result;
  #choices;
  #library;
  #chart;
  /** The choices and theme that `#chart` was drawn for, and what it had to leave out. */
  #drawn = { key: '', omissions: [] };

  /** @param {import('../core/api.js').Result} result */
  constructor(result) {
    const { columns } = result;
    const y = columns.findLastIndex(isNumber);
    const x = y === 0 && columns.length > 1 ? 1 : 0;
    const split = columns.length === 3 ? columns.findIndex((column, i) => i !== x && i !== y && !isNumber(column)) : -1;
    this.#result = result;
    this.#choices = { kind: /^(date|timestamp)/.test(columns[x]?.type) ? 'Line' : 'Bar', x, y, split };
    this.#canvas.role = 'img';
    import('/lib/chart.js/dist/chart.umd.min.js').then(() => {
      this.#library = globalThis.Chart;
      redraw();
    });
  }

  view() {
    const choices = this.#choices;
    if (choices.y < 0) return empty('Nothing to chart', 'A chart needs a column of numbers.');
    const all = this.#result.columns.map(({ name }, i) => [String(i), name]);
    const numbers = all.filter((_, i) => isNumber(this.#result.columns[i]));
    const picker = (label, key, options) =>
      html`<label>${label} ${select(label, options, String(choices[key]), (i) => (choices[key] = Number(i)))}</label>`;
    this.#draw();
    return html` <div class="chart">
      <div class="row">
        ${choice('Kind of chart', Object.keys(MAX_LABELS), choices.kind, (kind) => (choices.kind = kind))}
        ${picker('Sum of', 'y', numbers)} ${picker('by', 'x', all)}
        ${choices.kind === 'Pie' ? nothing : picker('split by', 'split', [['-1', 'nothing'], ...all])}
      </div>
      ${this.#drawn.omissions.map((text) => note(text, 'warning'))} ${this.#frame}
    </div>`;
  }

  destroy() {
    this.#chart?.destroy();
  }

  #draw() {
    const key = JSON.stringify([this.#choices, isDark()]);
    if (!this.#library || key === this.#drawn.key) return;
    const { kind, x, y, split } = this.#choices;
    const { columns, rows, truncated } = this.#result;
    const all = toSeries(rows, { x, y, split: kind === 'Pie' ? -1 : split });
    const labels = all.labels.slice(0, MAX_LABELS[kind]);
    const series = all.series.slice(0, COLOURS.length).map((each) => ({ ...each, name: each.name || columns[y].name }));
    const omissions = [
      truncated && `Only the first ${count(rows.length)} rows are summed. Group them in the query to chart them all.`,
      labels.length < all.labels.length && `Showing the first ${labels.length} of ${count(all.labels.length)} values.`,
      series.length < all.series.length && `Showing the first ${series.length} of ${count(all.series.length)} series.`,
    ];
    this.#drawn = { key, omissions: omissions.filter(Boolean) };
    this.#canvas.ariaLabel = `${kind} chart of ${columns[y].name} by ${columns[x].name}`;
    this.#chart?.destroy();
    this.#chart = new this.#library(this.#canvas, configuration(kind, labels, series));
  }
}

function configuration(kind, labels, series) {
  const pie = kind === 'Pie';
  const [color, rule] = isDark() ? ['#98a2b3', '#272d38'] : ['#5d6879', '#e6e9ee'];
  const datasets = series.map(({ name, sums }, i) => ({
    label: name,
    data: labels.map((label) => sums.get(label) ?? null),
    backgroundColor: pie ? COLOURS : COLOURS[i],
    borderColor: pie ? rule : COLOURS[i],
    borderWidth: kind === 'Bar' ? 0 : 2,
    borderRadius: 3,
    maxBarThickness: 64,
    pointRadius: labels.length > 60 ? 0 : 3,
  }));
  const axes = {
    x: { ticks: { color }, grid: { display: false }, border: { color: rule } },
    y: { ticks: { color, callback: compact }, grid: { color: rule }, border: { display: false } },
  };
  const legend = {
    display: pie || series.length > 1,
    position: pie ? 'right' : 'bottom',
    labels: { color, boxWidth: 12 },
  };
  return {
    type: kind.toLowerCase(),
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: pie ? {} : { mode: 'index', intersect: false },
      scales: pie ? {} : axes,
      plugins: { legend },
    },
  };
}
