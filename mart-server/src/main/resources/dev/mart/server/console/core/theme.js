/** @file Dark or light: the system's choice until the user makes one. */
import { redraw } from './view.js';

const THEME = 'mart.theme';
const system = matchMedia('(prefers-color-scheme: dark)');

export const isDark = () => (localStorage.getItem(THEME) ?? (system.matches ? 'dark' : 'light')) === 'dark';

export function toggleTheme() {
  localStorage.setItem(THEME, isDark() ? 'light' : 'dark');
  apply();
}

function apply() {
  document.documentElement.style.colorScheme = isDark() ? 'dark' : 'light';
  redraw();
}

system.addEventListener('change', apply);
apply();
