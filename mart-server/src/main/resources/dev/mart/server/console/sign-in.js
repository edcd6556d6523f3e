/** @file The form that stands in for every page until the user has signed in. */
import { signIn } from './core/api.js';
import { Remote } from './core/remote.js';
import { html } from './core/view.js';
import { field, problem } from './ui/parts.js';

/** @param {() => void} onSignedIn */
export function signInForm(onSignedIn) {
  const attempt = new Remote();
  const submit = (event) => {
    event.preventDefault();
    const { user, password } = Object.fromEntries(new FormData(event.target));
    attempt.load(() => signIn(user, password).then(onSignedIn));
  };
  return () =>
    html` <form class="sign-in card" @submit=${submit}>
      <h1 class="brand"><img src="/console/icon.svg" alt="" />Sign in to Mart</h1>
      ${field('User', html`<input name="user" value="admin" autocomplete="username" required />`)}
      ${field('Password', html`<input name="password" type="password" autocomplete="current-password" required autofocus />`)}
      ${problem(attempt.error?.status === 401 ? new Error('The user or the password is wrong.') : attempt.error)}
      <button class="primary" ?disabled=${attempt.loading}>Sign in</button>
      <p class="muted">
        On its first start Mart takes admin's password from <code>MART_ADMIN_PASSWORD</code>, or makes one and says
        which file holds it.
      </p>
    </form>`;
}
