/**
 * @file Drawing. A view is a function from state to a lit-html template, which puts every value in as text. Whoever
 * changes state calls `redraw`.
 */
import { render } from '/lib/lit-html/lit-html.js';

export { html, nothing, render, svg } from '/lib/lit-html/lit-html.js';
export { keyed } from '/lib/lit-html/directives/keyed.js';
export { live } from '/lib/lit-html/directives/live.js';

/** @type {Map<HTMLElement, () => unknown>} */
const views = new Map();
let scheduled = false;

/** Keeps `view` drawn in `element` for as long as that is in the document. */
export function mount(element, view) {
  views.set(element, view);
  render(view(), element);
}

export function redraw() {
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    for (const [element, view] of views) {
      if (element.isConnected) render(view(), element);
      else views.delete(element);
    }
  });
}

/** Wraps an event handler that changes state. */
export const changing = (handler) => (event) => {
  handler(event);
  redraw();
};

/** @returns {HTMLElement} an element for a widget that draws itself; a template can hold it as a value */
export const element = (tag, className) => Object.assign(document.createElement(tag), { className });
