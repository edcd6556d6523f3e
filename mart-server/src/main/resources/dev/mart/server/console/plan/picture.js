/** @file A plan as a tree of cards, with rows flowing upwards. The style sheet lays it out. */
import { bytes, counted, duration } from '../core/format.js';
import { html, nothing } from '../core/view.js';
import { badge } from '../ui/parts.js';
import { allSteps, strategyOf, strategyTone } from './parse.js';

/** @param {import('./parse.js').PlanStep} root */
export function planPicture(root) {
  const total = allSteps(root).reduce((sum, step) => sum + (step.milliseconds ?? 0), 0);
  const tree = (step) =>
    html` <li>
      ${card(step, total)}${
        step.inputs.length
          ? html`<ul>
              ${step.inputs.map(tree)}
            </ul>`
          : nothing
      }
    </li>`;
  return html`<div class="plan" tabindex="0" aria-label="Plan">
    <ul>
      ${tree(root)}
    </ul>
  </div>`;
}

function card(step, totalMilliseconds) {
  const strategy = strategyOf(step);
  const expected = `${counted(step.expectedRows, 'row')} expected`;
  const ran = step.rows !== undefined;
  const figures = [
    ran ? counted(step.rows, 'row') : expected,
    ran && duration(step.milliseconds),
    step.sentBytes && `${bytes(step.sentBytes)} sent`,
    step.spilledBytes && `${bytes(step.spilledBytes)} spilled`,
  ];
  return html` <div class="card plan-step">
    <header>
      <b title=${step.title}>${strategy ? step.title.replace(` ${strategy}`, '') : step.title}</b>
      ${strategy ? badge(strategy, strategyTone(strategy)) : nothing}
    </header>
    ${step.detail ? html`<code title=${step.detail}>${step.detail}</code>` : nothing}
    ${step.remarks.map((remark) => html`<p>${remark}</p>`)}
    <small title=${expected}>${figures.filter(Boolean).join(' · ')}</small>
    ${ran ? html`<progress title="Share of the time" max=${totalMilliseconds || 1} value=${step.milliseconds}></progress>` : nothing}
  </div>`;
}
