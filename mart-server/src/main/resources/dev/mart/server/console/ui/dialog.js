/** @file Modal dialogs. The browser's own element keeps the focus inside, and closes on Escape. */
import { Remote } from '../core/remote.js';
import { element, html, mount, nothing } from '../core/view.js';
import { problem } from './parts.js';

/**
 * @param {object} options
 * @param {string} options.title
 * @param {(close: () => void) => unknown} options.body
 * @param {string} [options.confirm] the text of the button that runs `action`
 * @param {boolean} [options.danger] whether the action destroys something
 * @param {(fields: Record<string, string>) => Promise<unknown>} [options.action] takes the body's named inputs; if it
 *   fails, the dialog stays open and says why
 */
export function openDialog({ title, body, confirm, danger, action }) {
  const dialog = element('dialog', 'card');
  const attempt = new Remote();
  const close = () => dialog.close();
  const submit = (event) => {
    event.preventDefault();
    if (action) attempt.load(() => action(Object.fromEntries(new FormData(event.target))).then(close));
  };
  dialog.ariaLabel = title;
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  mount(
    dialog,
    () =>
      html` <form @submit=${submit}>
        <h2>${title}</h2>
        ${body(close)} ${problem(attempt.error)}
        <footer class="row">
          <button type="button" @click=${close}>Cancel</button>
          ${action ? html`<button class=${danger ? 'danger' : 'primary'} ?disabled=${attempt.loading}>${confirm}</button>` : nothing}
        </footer>
      </form>`,
  );
  dialog.showModal();
}

/** Asks before doing what cannot be undone. */
export const confirmDanger = (title, consequence, confirm, action) =>
  openDialog({ title, body: () => html`<p>${consequence}</p>`, confirm, danger: true, action });
