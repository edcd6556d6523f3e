/** @file The editor's text, which outlives a reload, and the way other pages hand it a query. */
import { address } from '../core/address.js';

const DRAFT = 'mart.draft';

/** Kept in memory and never in the address, so that no link can make the console run SQL. */
let handed;

export const readDraft = () => sessionStorage.getItem(DRAFT) ?? '';

export const saveDraft = (text) => sessionStorage.setItem(DRAFT, text);

/**
 * Opens the Query page on `sql`, and runs it.
 * @param {{schema: string, name: string}} [dataSet] the data set whose text it is
 */
export function openInEditor(sql, dataSet) {
  handed = { sql, dataSet };
  location.hash = address('query');
}

export function takeHandedQuery() {
  const query = handed;
  handed = undefined;
  return query;
}
