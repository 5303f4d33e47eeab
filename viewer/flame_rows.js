// Where the boxes of a flame graph lie, row by row.

import { childrenOf, matchedIn } from "quern/boxes.js";
import { countText, shareText } from "quern/format.js";

/** @typedef {import("quern/boxes.js").Box} Box */
/** @typedef {{box: Box, x: number, width: number, label?: string}} Placed */

/**
 * @typedef {object} Scene
 * @property {Box} root
 * @property {Box} zoomed
 * @property {boolean} rootOnTop
 * @property {boolean} byWidth
 * @property {boolean} showsSelf
 * @property {boolean} [isCostly] To lay out. The rows out of sight then wait until the rest is drawn.
 * @property {import("quern/boxes.js").Search} [search]
 * @property {number} [leastWidth] Of a box that is drawn, as a cost.
 */

const NARROWEST = 0.3;

/**
 * @param {Placed[]} row @param {Scene} scene
 * @param {(box: Box, x: number, width: number, isDrawn: boolean) => void} visit
 */
function eachChild(row, { byWidth, leastWidth = 0 }, visit) {
  for (const { box, x, width: room } of row) {
    const scale = room / (box.total.width || 1);
    let end = x + (byWidth ? 0 : box.self.width * scale);
    for (const child of childrenOf(box, byWidth)) {
      const width = child.total.width * scale;
      visit(child, end, width, width >= NARROWEST && child.total.width >= leastWidth);
      end += width;
    }
  }
}

/**
 * Returns whether the deepest row was reached.
 * @param {Placed[][]} rows @param {Scene} scene @param {() => boolean} goesOn
 */
export function addRows(rows, scene, goesOn) {
  do {
    /** @type {Placed[]} */
    const row = [];
    eachChild(rows[rows.length - 1], scene, (box, x, width, isDrawn) => {
      if (isDrawn) row.push({ box, x, width });
    });
    if (!row.length) return true;
    rows.push(row);
  } while (goesOn());
  return false;
}

/**
 * The pixels at which the row after this one has a match too thin to see, or leads to one.
 * @param {Placed[]} row @param {Scene} scene @param {import("quern/boxes.js").Search} search
 */
export function thinMatches(row, scene, search) {
  /** @type {Set<number>} */
  const places = new Set();
  eachChild(row, scene, (box, x, width, isDrawn) => {
    const place = Math.floor(x);
    if (places.has(place)) return;
    if (isDrawn ? width < 2 && search.matches[box.id] : hasMatch(box, search)) places.add(place);
  });
  return [...places];
}

/** In it or beyond it. @param {Box} box @param {import("quern/boxes.js").Search} search */
const hasMatch = (box, search) => matchedIn(box, search).width > 0;

/**
 * Says how much of a box is children that are too narrow to draw, if that is most of it.
 * @param {Placed} placed
 */
export function narrowText({ box, width }) {
  const least = (NARROWEST * box.total.width) / width;
  const narrow = childrenOf(box, false).filter((child) => child.total.width < least);
  const sum = narrow.reduce((total, child) => total + child.total.width, 0);
  return sum * 2 > box.total.width
    ? `${countText(narrow.length)} boxes are too narrow to draw, with ${shareText(sum, box.total.width)} of the width. The tree view lists them.`
    : "";
}
