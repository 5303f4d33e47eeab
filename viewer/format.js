// Costs as people read them, by the rules of src/render/quantity.c.

/** @typedef {import("quern/data.js").EventInfo} EventInfo */

const formats = [...Array(10).keys()].map(
  (digits) =>
    new Intl.NumberFormat("en-US", {
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
    }),
);

/** @param {number} count */
export const countText = (count) => formats[0].format(count);

/** @param {number} value */
function threeDigits(value) {
  const size = Math.abs(value);
  return formats[size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2].format(value);
}

/** @param {number} value @param {number} step @param {string[]} units */
function climb(value, step, units) {
  if (!value) return "0";
  let rung = 0;
  for (; rung + 1 < units.length && Math.round(Math.abs(value)) >= step; rung++) value /= step;
  return `${!rung && Number.isInteger(value) ? countText(value) : threeDigits(value)} ${units[rung]}`;
}

/** @param {EventInfo} event */
export const hasUnit = (event) => event.nanoseconds > 0 || event.unit === "bytes";

/** @param {EventInfo} event @param {number} cost May be a mean, and so no whole number. */
export function costText(event, cost) {
  const mean = cost / (event.runs?.divisor ?? 1);
  const value = mean / 10 ** event.scale;
  if (event.nanoseconds) return climb(value * event.nanoseconds, 1000, ["ns", "µs", "ms", "s"]);
  if (event.unit === "bytes") return climb(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
  return Number.isInteger(mean) ? formats[event.scale].format(value) : threeDigits(value);
}

/** A lower bound is rounded down. @param {number} part @param {number} whole @param {string} mark */
export function shareText(part, whole, mark = "") {
  const share = (100 * part) / Math.abs(whole);
  return whole
    ? `${mark}${formats[2].format(mark === "≥" ? Math.floor(100 * share) / 100 : share)}%`
    : "–";
}

/** @param {string} path */
export const baseName = (path) =>
  path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);

/** What goes before a figure, by what is known of it. The data's "isBound" is one of the first two. */
export const [EXACT, UPPER, LOWER, ESTIMATE] = [0, 1, 2, 3];
export const MARKS = ["", "≤", "≥", "~"];

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
