/** @file A searchable list of tables and views. */
import { displayName } from '../core/catalog.js';
import { compact, count } from '../core/format.js';
import { html, nothing } from '../core/view.js';
import { icon } from './icons.js';
import { textInput } from './parts.js';

const MAX_SHOWN = 200;

/** A relation's line in such a list. */
export const relationLabel = (relation) =>
  html` ${icon(relation.kind)}<span class="name" title="${displayName(relation)} (${relation.kind})"
      >${displayName(relation)}</span
    >
    <small>${relation.rows === undefined ? '' : compact(relation.rows)}</small>`;

function chooseFirstOnEnter(event) {
  if (event.key !== 'Enter' || !event.target.matches('input')) return;
  // Else the key would go on to press whatever gets the focus when a dialog closes.
  event.preventDefault();
  event.currentTarget.querySelector('.entry')?.click();
}

/**
 * @param {(relation: import('../core/catalog.js').Relation) => unknown} item draws one entry
 * @returns a view of a list of relations, which remembers what was searched for
 */
export function relationList(item) {
  let search = '';
  return (relations) => {
    const found = relations.filter((relation) => displayName(relation).toLowerCase().includes(search.toLowerCase()));
    return html` <div class="relations" @keydown=${chooseFirstOnEnter}>
      ${textInput('Search tables', search, (text) => (search = text))}
      <div class="entries">
        ${found.slice(0, MAX_SHOWN).map(item)}
        ${found.length > MAX_SHOWN ? html`<p class="muted">Search to see the other ${count(found.length - MAX_SHOWN)}.</p>` : nothing}
        ${
          found.length > 0
            ? nothing
            : html` <p class="muted">
                ${search ? 'No name has that in it.' : html`No tables yet. <a href="#/tables/upload">Upload a file</a>`}
              </p>`
        }
      </div>
    </div>`;
  };
}
