// What a search of the stacks has matched, in words.

import { matchedIn } from "quern/boxes.js";
import { shareText } from "quern/format.js";

/** @typedef {import("quern/boxes.js").Box} Box */
/** @typedef {{cost: number, base: number}} Sides */

/**
 * The share is exact, or marked. That of a single function is the table's.
 * @param {import("quern/model.js").Model} model @param {import("quern/boxes.js").Search} search
 * @param {Box} root @param {Box} zoomed
 */
export function matchedText(model, search, root, zoomed) {
  const { tree } = root.course;
  const { inclusive, base } = model.costs;
  const matched = [];
  for (let id = 0; id < inclusive.length; id++)
    if (search.matches[id] && (inclusive[id] || base?.inclusive[id])) matched.push(id);

  /** @param {Sides} part @param {Sides} whole @param {string} mark */
  const shares = (part, whole, mark) => {
    const after = shareText(part.cost, whole.cost, mark);
    return base ? `${shareText(part.base, whole.base, mark)} before, ${after} after` : after;
  };
  const isBound = matched.some((id) => tree.cutOut.has(id));
  const mark = (tree.isEstimate || model.isEstimate) && matched.length ? "~" : isBound ? "≥" : "";
  const sum = matchedIn(root, search);
  let ofAll = shares(sum, root.total, mark);
  if (matched.length === 1 && !tree.negatives) {
    const [id] = matched;
    const own = { cost: inclusive[id], base: base?.inclusive[id] ?? 0 };
    ofAll = shares(own, root.total, model.functionMark(id));
  } else if (mark === "≥" && !tree.negatives) {
    for (const id of matched) {
      sum.cost = Math.max(sum.cost, inclusive[id]);
      sum.base = Math.max(sum.base, base?.inclusive[id] ?? 0);
    }
    ofAll = shares(sum, root.total, mark);
  }
  if (zoomed === root) return `Matched ${ofAll}`;
  // A share of a bound is no bound.
  const zoomMark = zoomed.isBound ? "~" : mark;
  return `Matched ${ofAll} of all; ${shares(matchedIn(zoomed, search), zoomed.total, zoomMark)} of the zoom`;
}
