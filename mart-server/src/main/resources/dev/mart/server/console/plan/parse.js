/** @file Reads the text of EXPLAIN into a tree. */

/**
 * @typedef {object} PlanStep
 * @property {string} title as in `Join map-side, inner` or `Scan dimension shop`
 * @property {string} detail its condition or columns
 * @property {number} expectedRows
 * @property {number} [rows] with ANALYZE, as are the next three
 * @property {number} [milliseconds]
 * @property {number} [sentBytes]
 * @property {number} [spilledBytes]
 * @property {string[]} remarks why a join is reduce-side, and what would make it local
 * @property {PlanStep[]} inputs
 */

const MEASURED = / \(actual rows=(\d+) time=([\d.]+) ms(?: sent=(\d+) bytes)?(?: spilled=(\d+) bytes)?\)/;
const STEP = new RegExp(String.raw`^( *)(.*) {2}\(rows=(\d+)\)(?:${MEASURED.source})?$`, 's');
const REMARK = /^ *\| (.*)$/s;

/**
 * @param {import('../core/api.js').Result} result
 * @returns {PlanStep}
 */
export function parsePlan({ rows: lines }) {
  const path = [];
  for (const [line] of lines) {
    const match = STEP.exec(line);
    if (match) {
      const [, indent, text, ...figures] = match;
      const [expectedRows, rows, milliseconds, sentBytes, spilledBytes] = figures.map((each) => each && Number(each));
      const [title, ...detail] = text.split(': ');
      const step = {
        title,
        detail: detail.join(': '),
        expectedRows,
        rows,
        milliseconds,
        sentBytes,
        spilledBytes,
        remarks: [],
        inputs: [],
      };
      path.length = indent.length / 2;
      path.at(-1)?.inputs.push(step);
      path.push(step);
    } else if (REMARK.test(line)) {
      path.at(-1).remarks.push(REMARK.exec(line)[1]);
    }
  }
  return path[0];
}

/** @returns {PlanStep[]} the step and all below it */
export const allSteps = (step) => [step, ...step.inputs.flatMap(allSteps)];

/** @returns {'map-side' | 'co-located' | 'reduce-side' | undefined} */
export const strategyOf = (step) => /^Join ([a-z-]+),/.exec(step.title)?.[1];

export const strategyTone = (strategy) => (strategy === 'reduce-side' ? 'warning' : 'good');
