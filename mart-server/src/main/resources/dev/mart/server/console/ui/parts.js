/** @file The small pieces that every page is made of. */
import { changing, html, live, nothing } from '../core/view.js';
import { icon } from './icons.js';

export const spinner = () =>
  html`<div class="empty"><span class="spinner" role="status" aria-label="Loading"></span></div>`;

export const empty = (title, advice, actions = nothing) =>
  html`<div class="empty">
    <h2>${title}</h2>
    <p>${advice}</p>
    <div class="row">${actions}</div>
  </div>`;

/** @param {'good' | 'warning' | 'bad' | 'plain'} [tone] */
export const badge = (text, tone = 'plain') => html`<span class="badge ${tone}">${text}</span>`;

export const note = (text, tone = 'plain') => html`<p class="note ${tone}">${text}</p>`;

/** @param {Error | undefined} error with the API's fields, if it came from there */
export const problem = (error) =>
  !error
    ? nothing
    : html` <div class="note bad problem" role="alert">
        <strong>${error.message}</strong> ${error.sqlState ? badge(error.sqlState, 'bad') : nothing}
        ${[error.explanation, error.hint].filter(Boolean).map((line) => html`<p>${line}</p>`)}
      </div>`;

/** Shows a `Remote`'s value with `view` once there is one. */
export function loaded(remote, view) {
  if (remote.error) return problem(remote.error);
  return remote.value === undefined ? spinner() : view(remote.value);
}

export const pageHeader = (title, actions = nothing) =>
  html`<header class="page-header">
    <h1>${title}</h1>
    <div class="row">${actions}</div>
  </header>`;

export const field = (label, control, help) =>
  html`<label class="field"><span>${label}</span>${control}${help ? html`<small>${help}</small>` : nothing}</label>`;

export const iconButton = (name, title, onClick) =>
  html`<button type="button" class="quiet" title=${title} @click=${changing(onClick)}>${icon(name)}</button>`;

/** @param {(string | [value: string, text: string])[]} options */
export const select = (label, options, chosen, onChoose) =>
  html` <select aria-label=${label} @change=${changing((event) => onChoose(event.target.value))}>
    ${options.map((option) => {
      const [value, text] = Array.isArray(option) ? option : [option, option];
      return html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`;
    })}
  </select>`;

export const textInput = (label, value, onInput, placeholder = label) =>
  html` <input
    aria-label=${label}
    placeholder=${placeholder}
    spellcheck="false"
    .value=${live(value)}
    @input=${changing((event) => onInput(event.target.value))}
  />`;

export const checkbox = (label, checked, onToggle) =>
  html` <label class="check">
    <input type="checkbox" .checked=${live(checked)} @change=${changing((event) => onToggle(event.target.checked))} />
    <span>${label}</span>
  </label>`;

/** A row of buttons of which one is pressed. */
export const choice = (label, names, chosen, onChoose) =>
  html` <div class="choice" role="group" aria-label=${label}>
    ${names.map(
      (name) =>
        html` <button type="button" aria-pressed=${name === chosen} @click=${changing(() => onChoose(name))}>
          ${name}
        </button>`,
    )}
  </div>`;

/** @param {[label: string, value: unknown][]} figures */
export const stats = (figures) =>
  html` <dl class="stats">
    ${figures.map(
      ([label, value]) =>
        html`<div class="card">
          <dt>${label}</dt>
          <dd>${value}</dd>
        </div>`,
    )}
  </dl>`;

/**
 * A table of a few rows; `Grid` is for many.
 * @template T
 * @param {T[]} items
 * @param {[heading: string, cell: (item: T) => unknown, className?: string][]} columns
 * @param {string} [ifEmpty]
 */
export const table = (items, columns, ifEmpty) =>
  items.length === 0
    ? html`<p class="card nothing">${ifEmpty}</p>`
    : html` <div class="card list">
        <table>
          <thead>
            <tr>
              ${columns.map(([heading, , style]) => html`<th class=${style ?? ''}>${heading}</th>`)}
            </tr>
          </thead>
          <tbody>
            ${items.map(
              (item) =>
                html`<tr>
                  ${columns.map(([heading, cell, style]) => html`<td class=${style ?? ''} data-heading=${heading}>${cell(item)}</td>`)}
                </tr>`,
            )}
          </tbody>
        </table>
      </div>`;
