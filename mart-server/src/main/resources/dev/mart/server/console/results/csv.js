/** @file A result as a CSV file for a spreadsheet. */
import { isNumber } from '../core/catalog.js';

/** Without it, Excel does not take the file for UTF-8. */
const BYTE_ORDER_MARK = '\uFEFF';

/** A spreadsheet would run such a text as a formula, unless an apostrophe comes first. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;

const textField = (text) => `"${FORMULA.test(text) ? "'" : ''}${text.replaceAll('"', '""')}"`;

/** @param {import('../core/api.js').Result} result */
export function downloadCsv({ columns, rows }, fileName) {
  const numeric = columns.map(isNumber);
  const field = (value, i) =>
    value === null ? '' : numeric[i] && Number.isFinite(Number(value)) ? value : textField(value);
  const lines = [columns.map(({ name }) => textField(name)), ...rows.map((row) => row.map(field))];
  const file = new Blob([BYTE_ORDER_MARK, ...lines.map((fields) => `${fields.join(',')}\r\n`)], { type: 'text/csv' });
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(file), download: fileName });
  link.click();
  URL.revokeObjectURL(link.href);
}
