// The share that a search matches in the flame graph that stands alone as SVG. Narrow boxes are not
// drawn, so the picture also lists each name's inclusive cost, a line each: "~" if that is an
// estimate, the cost, the base's cost, and then either "#" and the number of a box with that name,
// or how many characters it shares with the name before and the rest of it.

/** @typedef {{cost: number, base: number}} Sides */
/** @typedef {Sides & {name: string, depth: number, start: number, width: number}} Drawn */

/** @param {Element} element @param {Drawn[]} boxes */
export function readCosts(element, boxes) {
  let last = "";
  const lines = String(element.textContent).split("\n").slice(1);
  const names = lines.map((line) => {
    const [head, mark, cost, base, box, shared] =
      /^(~?)(\S+) (\S+) (?:#(\d+)|(\d+) )/.exec(line) ?? [];
    if (!box) last = last.slice(0, Number(shared)) + line.slice(head?.length);
    return { name: box ? boxes[Number(box)].name : last, mark, cost: +cost, base: +base };
  });
  const flag = (/** @type {string} */ name) => Boolean(element.getAttribute(`data-${name}`));
  return { names, compares: flag("compares"), isEstimate: flag("estimate") };
}

/** A match inside a match counts once. @param {Drawn[]} boxes Depth first. @returns {Sides} */
function sumOf(boxes) {
  const sum = { cost: 0, base: 0 };
  let end = 0;
  for (const { start, width, cost, base } of boxes) {
    if (start < end) continue;
    sum.cost += cost;
    sum.base += base;
    end = start + width;
  }
  return sum;
}

/**
 * @param {ReturnType<typeof readCosts>} costs @param {RegExp} pattern
 * @param {Drawn[]} matches The boxes that match.
 * @param {Drawn} root @param {Drawn} zoomed @param {(box: Drawn) => boolean} isInZoom
 */
export function matchedText(
  { names, compares, isEstimate },
  pattern,
  matches,
  root,
  zoomed,
  isInZoom,
) {
  const matched = names.filter(({ name }) => pattern.test(name));
  /** @type {Map<string, Drawn[]>} */
  const byName = new Map(matched.map(({ name }) => [name, []]));
  for (const box of matches) byName.get(box.name)?.push(box);
  const isAllDrawn = matched.every(({ name, cost, base }) => {
    const drawn = sumOf(byName.get(name) ?? []);
    return drawn.cost >= cost && drawn.base >= base;
  });
  const drawnMark = isEstimate && matched.length ? "~" : isAllDrawn ? "" : "≥";

  /** A bound is rounded down. @param {Sides} part @param {Sides} whole @param {string} mark */
  const shares = (part, whole, mark) => {
    const [before, after] = /** @type {const} */ (["base", "cost"]).map((side) => {
      const hundredths = (1e4 * part[side]) / (whole[side] || 1);
      return `${mark}${((mark === "≥" ? Math.floor : Math.round)(hundredths) / 100).toFixed(2)}%`;
    });
    return compares ? `${before} before, ${after} after` : after;
  };
  const sum = sumOf(matches);
  for (const { cost, base } of matched) {
    sum.cost = Math.max(sum.cost, cost);
    sum.base = Math.max(sum.base, base);
  }
  const ofAll =
    matched.length === 1 ? shares(matched[0], root, matched[0].mark) : shares(sum, root, drawnMark);
  if (zoomed === root) return `Matched: ${ofAll}`;
  return `Matched: ${ofAll} of all; ${shares(sumOf(matches.filter(isInZoom)), zoomed, drawnMark)} of the zoom`;
}
