// Which box of the flame chart a key leads to.

/** @typedef {import("quern/report/time/lane.js").Bar} Bar */

/** @param {Bar[]} bars @returns {Bar | undefined} */
const widestOf = (bars) =>
  bars.reduce((best, bar) => (bar.width > best.width ? bar : best), bars[0]);

/** @param {Bar[] | undefined} row @param {number} x */
const barAt = (row, x) => row?.find((bar) => bar.x <= x && x < bar.x + bar.width);

/**
 * From no box, any key leads to the widest of the first row. Enter stays where it is.
 * @param {Bar[][]} rows @param {{level: number, x: number} | undefined} place @param {string} key
 * @returns {{bar: Bar, level: number} | undefined}
 */
export function barAfterKey(rows, place, key) {
  /** @param {Bar | undefined} bar @param {number} level */
  const found = (bar, level) => bar && { bar, level };
  const own = place && barAt(rows[place.level], place.x);
  if (!own) return found(widestOf(rows[0] ?? []), 0);
  const { level, x } = place;
  if (key === "Enter") return found(own, level);
  if (key === "ArrowUp") return found(barAt(rows[level - 1], x), level - 1);
  if (key === "ArrowDown") {
    const callees = rows[level + 1]?.filter((bar) => barAt([own], bar.x + bar.width / 2));
    return found(widestOf(callees ?? []), level + 1);
  }
  return found(rows[level][rows[level].indexOf(own) + (key === "ArrowLeft" ? -1 : 1)], level);
}
