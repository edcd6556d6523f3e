/** @file Work in progress, as state that a view can show. */
import { redraw } from './view.js';

/**
 * The outcome of the newest of a series of requests. The last value stays while the next is loading.
 * @template T
 */
export class Remote {
  /** @type {T | undefined} */
  value;
  /** @type {Error | undefined} */
  error;
  loading = false;
  milliseconds = 0;
  #request = new AbortController();

  /** @param {AbortSignal} [left] cancels whatever is loading then */
  constructor(left) {
    left?.addEventListener('abort', () => this.cancel());
  }

  /**
   * @param {(signal: AbortSignal) => Promise<T>} work
   * @returns {Promise<boolean>} false if it was cancelled, or overtaken by the next
   */
  async load(work) {
    this.cancel();
    const { signal } = (this.#request = new AbortController());
    const start = performance.now();
    this.loading = true;
    let outcome;
    try {
      outcome = { value: await work(signal), error: undefined };
    } catch (error) {
      outcome = { value: undefined, error };
    }
    if (signal.aborted) return false;
    Object.assign(this, outcome, { loading: false, milliseconds: performance.now() - start });
    redraw();
    return true;
  }

  cancel() {
    this.#request.abort();
    this.loading = false;
    redraw();
  }

  clear() {
    this.cancel();
    this.value = this.error = undefined;
  }
}

const POLL_MILLISECONDS = 2000;

/**
 * A value that is fetched now and on `refresh()`.
 * @template T
 * @param {AbortSignal} left
 * @param {(signal: AbortSignal) => Promise<T>} work
 * @returns {Remote<T> & {refresh: () => Promise<boolean>}}
 */
export function fetched(left, work) {
  const remote = Object.assign(new Remote(left), { refresh: () => remote.load(work) });
  remote.refresh();
  return remote;
}

/** As `fetched`, and refreshed for as long as the page is looked at. */
export function polled(left, work) {
  const remote = fetched(left, work);
  const timer = setInterval(() => {
    if (left.aborted) clearInterval(timer);
    else if (!remote.loading && !document.hidden) remote.refresh();
  }, POLL_MILLISECONDS);
  return remote;
}
