/** @file The loader's options for a file that leaves a doubt, each with its label and an example. */

export const READING = [
  ['delimiter', 'Delimiter', '; or tab'],
  ['encoding', 'Encoding', 'windows-1252'],
  ['decimal', 'Decimal mark', 'point or comma'],
  ['date-order', 'Date order', 'dmy or mdy'],
  ['null', 'Missing value', 'n/a'],
  ['header-line', 'Header line', '0 for none'],
  ['footer', 'Footer rows', '1'],
  ['sheet', 'Sheet', 'Sheet1'],
];
