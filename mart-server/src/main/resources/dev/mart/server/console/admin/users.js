/** @file The Users page. It reads pg_roles and changes users with SQL, so the server decides who may. */
import { currentUser, runSql } from '../core/api.js';
import { fetched } from '../core/remote.js';
import { quoteName, quoteValue } from '../core/sql.js';
import { html, nothing } from '../core/view.js';
import { confirmDanger, openDialog } from '../ui/dialog.js';
import { icon } from '../ui/icons.js';
import { badge, field, loaded, pageHeader, table } from '../ui/parts.js';

/** The built-in roles that the form offers. */
const ABILITIES = new Map([
  ['pg_read_all_data', 'Reads every table'],
  ['pg_write_all_data', 'Writes to every table'],
  ['pg_monitor', 'Sees the cluster'],
]);

/** @typedef {{name: string, administrator: boolean, roles: string[]}} User */

/** @returns {Promise<User[]>} */
async function fetchUsers(signal) {
  const {
    results: [users, memberships],
  } = await runSql(
    `
    SELECT rolname, rolsuper FROM pg_catalog.pg_roles WHERE rolcanlogin ORDER BY rolname;
    SELECT u.rolname, r.rolname FROM pg_catalog.pg_auth_members m
    JOIN pg_catalog.pg_roles u ON u.oid = m.member
    JOIN pg_catalog.pg_roles r ON r.oid = m.roleid ORDER BY 2`,
    { signal },
  );
  return users.rows.map(([name, superuser]) => ({
    name,
    administrator: superuser === 't',
    roles: memberships.rows.filter(([member]) => member === name).map(([, role]) => role),
  }));
}

/** The statements that make `user` as the form's `fields` say, and touch nothing else. */
function changes(user, fields) {
  const name = quoteName(user.name);
  const administrator = 'administrator' in fields;
  return [
    administrator !== user.administrator && `ALTER USER ${name} ${administrator ? '' : 'NO'}SUPERUSER`,
    ...[...ABILITIES.keys()]
      .filter((role) => role in fields !== user.roles.includes(role))
      .map((role) => (role in fields ? `GRANT ${role} TO ${name}` : `REVOKE ${role} FROM ${name}`)),
    fields.password && `ALTER USER ${name} PASSWORD ${quoteValue(fields.password)}`,
  ].filter(Boolean);
}

const tick = (name, label, checked) =>
  html`<label class="check"><input type="checkbox" name=${name} ?checked=${checked} />${label}</label>`;

const form = (user, isNew) =>
  html` ${isNew ? field('Name', html`<input name="name" maxlength="63" autocomplete="off" required />`) : nothing}
  ${field(
    isNew ? 'Password' : 'New password',
    html`<input name="password" type="password" autocomplete="new-password" ?required=${isNew} />`,
    isNew ? undefined : 'Leave it empty to keep the old one. A new one signs the user out of the console.',
  )}
  ${tick('administrator', 'Is an administrator, who may do anything', user.administrator)}
  ${[...ABILITIES].map(([role, label]) => tick(role, label, user.roles.includes(role)))}`;

export function open({ left }) {
  const users = fetched(left, fetchUsers);
  const run = (statements) => runSql(statements.join(';\n')).then(users.refresh);
  const blank = { administrator: false, roles: [] };

  const create = () =>
    openDialog({
      title: 'New user',
      confirm: 'Create',
      body: () => form(blank, true),
      action: (fields) =>
        run([`CREATE USER ${quoteName(fields.name)}`, ...changes({ ...blank, name: fields.name }, fields)]),
    });

  const edit = (user) =>
    openDialog({
      title: user.name,
      confirm: 'Save',
      body: () => form(user, false),
      action: (fields) => run(changes(user, fields)),
    });

  const drop = ({ name }) =>
    confirmDanger(`Delete ${name}?`, 'They can no longer sign in.', 'Delete', () =>
      run([`DROP USER ${quoteName(name)}`]),
    );

  const list = (all) =>
    html` ${table(all, [
        ['Name', ({ name }) => html`${name} ${name === currentUser() ? badge('you') : nothing}`],
        [
          'Rights',
          ({ administrator, roles }) =>
            html` ${administrator ? badge('Administrator', 'good') : nothing}
            ${roles.map((role) => html`${badge(ABILITIES.get(role) ?? role)} `)}`,
        ],
        [
          '',
          (user) =>
            html` ${user.name === currentUser() ? nothing : html`<button @click=${() => drop(user)}>Delete</button>`}
              <button aria-label="Edit ${user.name}" @click=${() => edit(user)}>Edit</button>`,
          'actions',
        ],
      ])}
      <p class="muted">
        For rights on single tables and data sets, run <code>GRANT SELECT ON sale TO ann</code> on the Query page.
      </p>`;

  return () =>
    html` ${pageHeader('Users', html`<button class="primary" @click=${create}>${icon('plus')}New user</button>`)}
      <div class="content">${loaded(users, list)}</div>`;
}
