/** @file The Settings page, which does what ALTER SYSTEM does. */
import { call, get } from '../core/api.js';
import { fetched } from '../core/remote.js';
import { html, nothing } from '../core/view.js';
import { openDialog } from '../ui/dialog.js';
import { badge, field, loaded, pageHeader, table, textInput } from '../ui/parts.js';

/** The settings that an operator comes for; the others are mostly there for clients' sake. */
const LIMITS = /^join\.|^max_\w+_queries$|_limit$|_timeout$/;

export function open({ left }) {
  const settings = fetched(left, (signal) => get('/settings', signal));
  let search = '';

  const send = (method, name, body) =>
    call(method, `/settings/${encodeURIComponent(name)}`, { body }).then(settings.refresh);

  const change = ({ name, value, description }) =>
    openDialog({
      title: name,
      confirm: 'Apply',
      action: (body) => send('PUT', name, body),
      body: () =>
        field(
          'Value',
          html`<input name="value" .value=${value} @focus=${({ target }) => target.select()} />`,
          description,
        ),
    });

  const reset = ({ name }) =>
    openDialog({
      title: `Reset ${name}?`,
      confirm: 'Reset',
      action: () => send('DELETE', name),
      body: () => html`<p>It goes back to its default.</p>`,
    });

  const section = (title, shown) =>
    html` <h2>${title}</h2>
      ${table(
        shown,
        [
          ['Setting', ({ name, description }) => html`<code>${name}</code><small>${description}</small>`, 'main'],
          [
            'Value',
            ({ value, source }) =>
              html`<code>${value}</code> ${source === 'cluster' ? badge('changed', 'good') : nothing}`,
          ],
          [
            '',
            (setting) =>
              html` ${setting.source === 'cluster' ? html`<button @click=${() => reset(setting)}>Reset</button>` : nothing}
                <button aria-label="Change ${setting.name}" @click=${() => change(setting)}>Change</button>`,
            'actions',
          ],
        ],
        'No setting here matches.',
      )}`;

  function sections(all) {
    const found = all.filter(({ name, description }) =>
      `${name} ${description}`.toLowerCase().includes(search.toLowerCase()),
    );
    return html` <p class="muted">
        A change applies at once to the whole cluster, except to sessions that have set their own value.
      </p>
      ${section(
        'Limits',
        found.filter(({ name }) => LIMITS.test(name)),
      )}
      ${section(
        'Sessions',
        found.filter(({ name }) => !LIMITS.test(name)),
      )}`;
  }

  return () =>
    html` ${pageHeader(
        'Settings',
        textInput('Search settings', search, (text) => (search = text)),
      )}
      <div class="content">${loaded(settings, sections)}</div>`;
}
