/** @file Runs in the console's page before its own scripts, and notes when things appear there, in milliseconds. */

/** Resolves to the time at which what is in the document now has been painted. */
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));

const changed = new EventTarget();
new MutationObserver(() => changed.dispatchEvent(new Event('change'))).observe(document, {
  subtree: true,
  childList: true,
  attributes: true,
});

/** Resolves once `selectors` all match. An error on the page ends the wait. */
const appearance = (selectors) =>
  new Promise((done, fail) => {
    const look = () => {
      const problem = document.querySelector(':not(.stale) > .problem');
      if (problem) fail(new Error(problem.innerText));
      else if (selectors.every((selector) => document.querySelector(selector))) done(painted());
      else changed.addEventListener('change', look, { once: true });
    };
    look();
  });

/** What a page shows before the benchmark can ask is timed from the start. */
const PAGES = {
  '#/query': ['.ace_editor', 'aside .entry'],
  '#/tables': ['aside .entry', '.fragments, .holders'],
  '#/datasets/build': ['.empty .primary'],
};
const usable = appearance(PAGES[location.hash] ?? ['.menu']);

let preview;
for (const type of ['click', 'input']) {
  addEventListener(
    type,
    ({ timeStamp }) => {
      // The page reacts to the event first.
      preview = new Promise((done) => setTimeout(done)).then(async () => {
        const some = await appearance(['.output:not(.stale) [role=cell]']);
        const exact = await appearance(['.output:not(.stale, .partial) [role=cell]']);
        return [some - timeStamp, exact - timeStamp];
      });
    },
    true,
  );
}

globalThis.stopwatch = {
  /** The time from asking for the page until it could be used. */
  usable: () => usable,
  /** The times from the last click or key until the preview had rows, and until those were exact. */
  preview: () => preview,
};
