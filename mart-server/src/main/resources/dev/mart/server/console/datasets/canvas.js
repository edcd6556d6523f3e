/** @file The picture of a data set: a card for each table, and a curve for each pair of joined columns. */
import { changing, html, nothing, redraw, svg } from '../core/view.js';
import { icon } from '../ui/icons.js';
import { iconButton } from '../ui/parts.js';
import { CARD_WIDTH, HEADER_HEIGHT, layOut, MARGIN, ROW_HEIGHT } from './layout.js';
import { connect, relationOf, removeSource } from './model.js';

const FOLDED_COLUMNS = 5;
const CURVE_PIXELS = 50;

export class Canvas {
  #dataSet;
  #relations;
  /** The aliases of the cards that show every column. */
  #unfolded = new Set();
  /** @type {{alias: string, column: string} | undefined} the first end of a link that is being made */
  #picked;

  constructor(dataSet, relations) {
    this.#dataSet = dataSet;
    this.#relations = relations;
  }

  view() {
    const cards = this.#dataSet.sources.map((source) => this.#measure(source));
    layOut(cards).forEach(({ x, y }, i) => Object.assign(cards[i], { x: Number(x), y: Number(y) }));
    const width = Math.max(...cards.map(({ x }) => x)) + CARD_WIDTH + MARGIN;
    const height = Math.max(...cards.map((card) => card.y + card.height)) + MARGIN;
    const curves = cards.flatMap((card) =>
      card.source.links.map((link) =>
        curve(
          cards.find(({ source }) => source.alias === link.alias),
          card,
          link,
        ),
      ),
    );
    return html` <div class="canvas" @keydown=${changing(({ key }) => key === 'Escape' && (this.#picked = undefined))}>
        <div class="sheet" .style=${`width: ${width}px; height: ${height}px`}>
          <svg aria-hidden="true">${curves}</svg>
          ${cards.map((card) => this.#card(card))}
        </div>
      </div>
      <p class="canvas-help" role="status">
        ${
          this.#picked
            ? `Now choose the column of another table that matches ${this.#picked.column}.`
            : 'To join two columns, drag one onto the other, or click one and then the other.'
        }
      </p>`;
  }

  /** A folded card shows its joined columns, and then its first. */
  #measure(source) {
    const relation = relationOf(source, this.#relations);
    const linked = new Set([
      ...source.links.map(({ to }) => to),
      ...this.#dataSet.sources
        .flatMap(({ links }) => links)
        .filter(({ alias }) => alias === source.alias)
        .map(({ from }) => from),
    ]);
    const foldable = relation.columns.length > FOLDED_COLUMNS + 1;
    let room = foldable && !this.#unfolded.has(source.alias) ? FOLDED_COLUMNS - linked.size : Infinity;
    const columns = relation.columns.filter(({ name }) => linked.has(name) || room-- > 0);
    return {
      source,
      relation,
      linked,
      columns,
      foldable,
      height: HEADER_HEIGHT + (columns.length + foldable) * ROW_HEIGHT,
    };
  }

  #card({ source, relation, linked, columns, foldable, x, y }) {
    const { alias } = source;
    const fold = () => this.#unfolded.delete(alias) || this.#unfolded.add(alias);
    return html` <section class="card source" aria-label=${alias} .style=${`left: ${x}px; top: ${y}px`}>
      <header @pointerdown=${(event) => drag(event, source, x, y)}>
        ${icon(relation.kind)}<b title="${alias} (${relation.kind})">${alias}</b>
        ${iconButton('close', `Remove ${alias}`, () => this.#remove(source))}
      </header>
      ${columns.map(
        ({ name: column, type }) =>
          html` <button
            class="entry ${linked.has(column) ? 'linked' : ''}"
            draggable="true"
            title="${column} (${type})"
            aria-pressed=${this.#picked?.alias === alias && this.#picked.column === column}
            @click=${changing(() => this.#pick({ alias, column }))}
            @dragstart=${changing(() => (this.#picked = { alias, column }))}
            @dragend=${changing(() => (this.#picked = undefined))}
            @dragover=${(event) => this.#picked && this.#picked.alias !== alias && event.preventDefault()}
            @drop=${changing(() => this.#pick({ alias, column }))}
          >
            <span class="name">${column}</span>${relation.primaryKey.includes(column) ? icon('key') : nothing}
          </button>`,
      )}
      ${
        foldable
          ? html` <button class="entry muted" @click=${changing(fold)}>
              ${this.#unfolded.has(alias) ? 'Show fewer' : `${relation.columns.length - columns.length} more…`}
            </button>`
          : nothing
      }
    </section>`;
  }

  #remove(source) {
    this.#picked = undefined;
    removeSource(this.#dataSet, source);
  }

  #pick(end) {
    const first = this.#picked;
    const completes = first && first.alias !== end.alias;
    if (completes) connect(this.#dataSet, first, end);
    this.#picked = completes || first?.column === end.column ? undefined : end;
  }
}

function drag(down, source, x, y) {
  if (down.target.closest('button')) return;
  const handle = down.currentTarget;
  handle.setPointerCapture(down.pointerId);
  handle.onlostpointercapture = () => (handle.onpointermove = null);
  handle.onpointermove = ({ clientX, clientY }) => {
    const moved = (from, by) => Math.max(0, Math.round(from + by));
    source.at = { x: moved(x, clientX - down.clientX), y: moved(y, clientY - down.clientY) };
    redraw();
  };
}

/** Runs between the sides of the two cards that face each other. */
function curve(earlier, later, { from, to }) {
  const direction = later.x >= earlier.x ? 1 : -1;
  const end = (card, column, side) => [
    card.x + (side > 0 ? CARD_WIDTH : 0),
    card.y + HEADER_HEIGHT + (card.columns.findIndex(({ name }) => name === column) + 0.5) * ROW_HEIGHT,
  ];
  const [x1, y1] = end(earlier, from, direction);
  const [x2, y2] = end(later, to, -direction);
  const bend = CURVE_PIXELS * direction;
  return svg`
    <path d="M${x1} ${y1} C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}"/>
    <circle cx=${x1} cy=${y1} r="4"/><circle cx=${x2} cy=${y2} r="4"/>
    <g transform="translate(${(x1 + x2) / 2} ${(y1 + y2) / 2})">
      <rect x="-21" y="-10" width="42" height="20" rx="10"/><text y="4">${later.source.join}</text>
    </g>`;
}
