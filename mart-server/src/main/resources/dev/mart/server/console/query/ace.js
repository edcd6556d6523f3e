/** @file Loads Ace. It imports nothing, so that it can begin while the rest of the page is still being fetched. */

const ACE = '/lib/ace-builds/src-min-noconflict';

/** Ace's files are classic scripts, which a module cannot import. They are fetched together, and run in order. */
const loadScript = (name) =>
  new Promise((onload, reject) => {
    const onerror = () => reject(new Error('The editor could not be loaded. Reload the page.'));
    document.head.append(
      Object.assign(document.createElement('script'), { src: `${ACE}/${name}.js`, async: false, onload, onerror }),
    );
  });

await Promise.all(['ace', 'mode-pgsql', 'ext-language_tools'].map(loadScript));

export const { ace } = globalThis;
// Its styles come from a style sheet, since the content security policy refuses those that a script adds.
ace.config.set('useStrictCSP', true);
