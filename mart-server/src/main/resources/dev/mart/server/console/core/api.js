/** @file The REST API, which is all that the console knows of the server, and the session that calls it. */

/**
 * @typedef {{name: string, type: string}} Column
 * @typedef {{tag: string, columns?: Column[], rows?: (string | null)[][], truncated?: boolean}} Result
 * @typedef {{results: Result[], notices: {severity: string, message: string}[]}} Answer
 */

const SESSION = 'mart.session';

/** A refusal, with the fields of the API's problem details: `status`, `sqlState`, `hint`, `position` and so on. */
export class ApiError extends Error {
  constructor(details) {
    super(details.detail);
    Object.assign(this, details);
  }
}

let session = JSON.parse(localStorage.getItem(SESSION));

/** @returns {string | undefined} */
export const currentUser = () => session?.user;

export async function signIn(user, password) {
  const basic = btoa(String.fromCharCode(...new TextEncoder().encode(`${user}:${password}`)));
  session = await send('POST', '/session', `Basic ${basic}`);
  localStorage.setItem(SESSION, JSON.stringify(session));
}

export async function signOut() {
  // The token is forgotten even if the server cannot be told.
  await call('DELETE', '/session').catch(() => {});
  sessionStorage.clear();
  endSession();
}

/** Reloads, so that nothing of one user's stays in memory for the next. */
function endSession() {
  localStorage.removeItem(SESSION);
  location.reload();
}

/**
 * @param {string} path below `/api/v1`
 * @param {{body?: object | File, signal?: AbortSignal}} [options] aborting cancels the work on the server too
 */
export async function call(method, path, options) {
  try {
    return await send(method, path, `Bearer ${session?.token}`, options);
  } catch (error) {
    if (error.status === 401) endSession();
    throw error;
  }
}

export const get = (path, signal) => call('GET', path, { signal });

/**
 * @param {{limit?: number, signal?: AbortSignal}} [options]
 * @returns {Promise<Answer>}
 */
export const runSql = (sql, { limit, signal } = {}) =>
  call('POST', limit ? `/sql?limit=${limit}` : '/sql', { body: { sql }, signal });

async function send(method, path, authorization, { body, signal } = {}) {
  const response = await fetch(`/api/v1${path}`, {
    method,
    signal,
    headers: { authorization },
    body: body instanceof File ? body : JSON.stringify(body),
    // Else a 401 would bring up the browser's own password prompt.
    credentials: 'omit',
    cache: 'no-store',
  }).catch((cause) => {
    if (signal?.aborted) throw cause;
    throw new ApiError({ detail: 'Mart did not answer.', hint: 'Check that the server is still running.' });
  });
  const json = await response.json();
  if (!response.ok) throw new ApiError(json);
  return json;
}

// Another tab has signed in or out.
addEventListener('storage', (event) => event.key === SESSION && location.reload());
