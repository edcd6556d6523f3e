/** @file Line icons, each one path on a 24-unit square. */
import { html } from '../core/view.js';

const FRAME = 'M5 4h14a1 1 0 0 1 1 1v14a1 1 0 0 1-1 1H5a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1z';
const PATHS = {
  query: 'M5 7l5 5-5 5M13 17h6',
  datasets: 'M3 4h7v7H3zM14 13h7v7h-7zM10 7.5h7.5V13',
  tables: `${FRAME}M4 10h16M10 10v10`,
  imports: 'M20 12a8 8 0 1 1-2.5-5.8M20 3v4h-4M12 8v4l3 2',
  cluster: 'M4 4h16v6H4zM4 14h16v6H4zM7.5 7h.01M7.5 17h.01',
  users: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20c1-3.5 4-5 7.5-5s6.5 1.5 7.5 5',
  settings: 'M4 7h16M4 17h16M9 4v6M15 14v6',
  fact: `${FRAME}M4 9.5h16M4 14.5h16`,
  dimension: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  view: 'M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4z',
  key: 'M7 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM11 12h10M18 12v4',
  run: 'M7 5l12 7-12 7z',
  stop: 'M6 6h12v12H6z',
  plan: 'M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4',
  plus: 'M12 5v14M5 12h14',
  close: 'M6 6l12 12M18 6L6 18',
  up: 'M6 14l6-6 6 6',
  download: 'M12 4v11M7 10l5 5 5-5M5 20h14',
  upload: 'M12 15V4M7 9l5-5 5 5M5 20h14',
  sun: 'M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1 1M18 18l1 1M5 19l1-1M18 6l1-1',
  moon: 'M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z',
  leave: 'M10 4H5v16h5M10 12h10M16 8l4 4-4 4',
};

/** @param {keyof PATHS} name */
export const icon = (name) =>
  html`<svg class="icon ${name}-icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
