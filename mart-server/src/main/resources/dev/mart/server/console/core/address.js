/** @file The part of the address after `#`, which names a page and its parameters. */

export function readAddress() {
  const [path, query] = location.hash.replace(/^#\/?/, '').split('?');
  return { path: path || 'query', params: Object.fromEntries(new URLSearchParams(query)) };
}

/** @param {Record<string, string>} [params] */
export const address = (path, params) => `#/${path}${params ? `?${new URLSearchParams(params)}` : ''}`;

/** The address of a page about one table or view. */
export const addressOf = (path, { schema, name }) => address(path, { schema, name });
