/** @file Starts the console: the sign-in form, or the navigation around the page that the address names. */
import { currentUser, signOut } from './core/api.js';
import { readAddress } from './core/address.js';
import { isDark, toggleTheme } from './core/theme.js';
import { html, mount, redraw } from './core/view.js';
import { signInForm } from './sign-in.js';
import { icon } from './ui/icons.js';
import { empty, problem, spinner } from './ui/parts.js';

/**
 * @typedef {object} Visit One stay on a page.
 * @property {Record<string, string>} params those of the address
 * @property {AbortSignal} left aborted when the user leaves
 * @typedef {{open: (visit: Visit) => Promise<() => unknown> | (() => unknown)}} Page `open` gives the page's view.
 */

const SECTIONS = [
  { path: 'query', title: 'Query' },
  { path: 'datasets', title: 'Data sets' },
  { path: 'tables', title: 'Tables' },
  { path: 'imports', title: 'Imports' },
  { path: 'cluster', title: 'Cluster' },
  { path: 'users', title: 'Users' },
  { path: 'settings', title: 'Settings' },
];

/** @type {Map<string, () => Promise<Page>>} */
const PAGES = new Map([
  ['query', async () => (await Promise.all([import('./query/ace.js'), import('./query/page.js')]))[1]],
  ['datasets', () => import('./datasets/page.js')],
  ['datasets/build', () => import('./datasets/builder.js')],
  ['tables', () => import('./tables/page.js')],
  ['tables/upload', () => import('./tables/upload.js')],
  ['imports', () => import('./imports/page.js')],
  ['cluster', () => import('./admin/cluster.js')],
  ['users', () => import('./admin/users.js')],
  ['settings', () => import('./admin/settings.js')],
]);

let visit = new AbortController();
let section;
let page = spinner;

async function openPage() {
  visit.abort();
  visit = new AbortController();
  const left = visit.signal;
  const { path, params } = readAddress();
  section = SECTIONS.find((each) => each.path === path.split('/')[0]);
  document.title = section ? `${section.title} · Mart` : 'Mart';
  page = spinner;
  redraw();
  if (currentUser()) {
    const view = await viewOf(path, { params, left }).catch((error) => () => problem(error));
    if (!left.aborted) page = view;
    redraw();
  }
}

async function viewOf(path, visit) {
  const load = PAGES.get(path);
  return load ? (await load()).open(visit) : () => empty('There is no such page', 'Choose one from the menu.');
}

/** A page that cannot be drawn, such as that of a damaged data set, still leaves the menu working. */
function drawPage() {
  try {
    return page();
  } catch (error) {
    reportError(error);
    return problem(error);
  }
}

const shell = () =>
  html` <nav class="menu" aria-label="Pages">
      <span class="brand"><img src="/console/icon.svg" alt="" />Mart</span>
      ${SECTIONS.map(
        (each) =>
          html` <a href="#/${each.path}" title=${each.title} aria-current=${each === section ? 'page' : 'false'}>
            ${icon(each.path)}<span>${each.title}</span>
          </a>`,
      )}
      <footer>
        <span class="user">${currentUser()}</span>
        <button class="quiet" title="Switch theme" @click=${toggleTheme}>${icon(isDark() ? 'sun' : 'moon')}</button>
        <button class="quiet" title="Sign out" @click=${signOut}>${icon('leave')}</button>
      </footer>
    </nav>
    <main>${drawPage()}</main>`;

addEventListener('hashchange', openPage);

const signIn = signInForm(openPage);
mount(document.getElementById('app'), () => (currentUser() ? shell() : signIn()));
openPage();
