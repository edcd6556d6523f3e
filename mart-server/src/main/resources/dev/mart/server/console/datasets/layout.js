/** @file Where the cards go on the canvas, in pixels. The sizes are also the style sheet's. */

export const CARD_WIDTH = 190;
export const HEADER_HEIGHT = 36;
export const ROW_HEIGHT = 23;
export const MARGIN = 20;
const COLUMN_GAP = 96;
const ROW_GAP = 16;

/**
 * Lays out a star: the first table in the middle, those joined to it on alternate sides, and those joined to them
 * further out. A card that the user has moved stays where it was put.
 * @param {{source: import('./model.js').Source, height: number}[]} cards
 * @returns {{x: number, y: number}[]}
 */
export function layOut(cards) {
  const lanes = [];
  let side = -1;
  for (const { source } of cards) {
    const parent = lanes[cards.findIndex((card) => card.source.alias === source.links[0]?.alias)];
    lanes.push(lanes.length === 0 ? 0 : parent ? parent + Math.sign(parent) : (side = -side));
  }
  const heightOf = (lane, end = cards.length) =>
    cards.slice(0, end).reduce((sum, { height }, i) => sum + (lanes[i] === lane ? height + ROW_GAP : 0), 0);
  const tallest = Math.max(...lanes.map((lane) => heightOf(lane)));
  return cards.map(
    ({ source }, i) =>
      source.at ?? {
        x: MARGIN + (lanes[i] - Math.min(...lanes)) * (CARD_WIDTH + COLUMN_GAP),
        y: MARGIN + (tallest - heightOf(lanes[i])) / 2 + heightOf(lanes[i], i),
      },
  );
}
