/** @file The form for one join: its kind, its columns, and what is known of how it will run. */
import { count } from '../core/format.js';
import { changing, html, nothing } from '../core/view.js';
import { strategyOf, strategyTone } from '../plan/parse.js';
import { badge, choice, iconButton, note } from '../ui/parts.js';
import { isSameLink, JOINS } from './model.js';

const STRATEGIES = {
  'map-side': 'Every worker has one side whole, so the other does not move.',
  'co-located': 'Both tables are fragmented on these columns, so no row moves.',
  'reduce-side': 'Rows are sent between workers to meet their matches.',
};

const text = (link) => `${link.alias}.${link.from} = ${link.to}`;

/** A guess for a column that is already joined takes the place of its link. */
function suggestion(source, link) {
  const { links } = source;
  if (links.some((made) => isSameLink(made, link))) return nothing;
  const others = links.filter((made) => made.to !== link.to);
  const verb = links.length === 0 ? 'Use' : others.length < links.length ? 'Instead' : 'Also';
  return html` <button class="suggestion" @click=${changing(() => (source.links = [...others, link]))}>
    ${verb}<code>${text(link)}</code>
  </button>`;
}

/**
 * @param {import('./model.js').Source} source
 * @param {object} known
 * @param {import('./model.js').Link[]} known.suggestions
 * @param {import('../plan/parse.js').PlanStep} [known.step] the join in the plan
 * @param {boolean} known.planned whether there is a plan to look in
 * @param {number} [known.repeats] the most rows of `source` that share a key
 */
export function joinForm(source, { suggestions, step, planned, repeats }) {
  const { alias, links } = source;
  const partners = [...new Set(links.map((link) => link.alias))].join(' and ');
  const strategy = step && strategyOf(step);
  return html` <section class="card form" aria-label="Join ${alias}">
    <header>
      <b>${alias}</b
      >${strategy ? html`<span title=${STRATEGIES[strategy]}>${badge(strategy, strategyTone(strategy))}</span>` : nothing}
    </header>
    ${links.map(
      (link, i) =>
        html` <div class="line">
          <code>${text(link)}</code>${iconButton('close', 'Disconnect', () => links.splice(i, 1))}
        </div>`,
    )}
    ${suggestions.map((link) => suggestion(source, link))}
    ${
      links.length === 0
        ? note('Connect one of its columns to another table on the canvas.', 'warning')
        : html` ${choice('Kind of join', [...JOINS.keys()], source.join, (kind) => (source.join = kind))}
            <small>${JOINS.get(source.join)?.keeps(partners, alias)}</small>`
    }
    ${planned && !step ? html`<small>Mart skips this join, since it does not change the answer.</small>` : nothing}
    ${
      strategy === 'reduce-side'
        ? note(
            [STRATEGIES[strategy], ...step.remarks].map((line) => html`<span>${line}</span>`),
            'warning',
          )
        : nothing
    }
    ${
      repeats > 1
        ? note(
            `This join multiplies rows: ${count(repeats)} rows of ${alias} share one key. A row of ${partners} is ` +
              'repeated for each match, so its values count more than once in a total.',
            'warning',
          )
        : nothing
    }
  </section>`;
}
