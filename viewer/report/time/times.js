// Times as text, as src/model/time_range.c reads and writes them. They are in nanoseconds.

/** @type {Record<string, number>} */
const UNITS = { ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9, m: 6e10 };

/** Exact: "1.25s", "300ms". @param {number} time */
export function edgeText(time) {
  const digits = String(Math.round(time));
  const thousands = time ? Math.min(Math.floor((digits.length - 1) / 3), 3) : 0;
  const point = digits.length - 3 * thousands;
  const decimals = digits.slice(point).replace(/0+$/, "");
  const unit = time ? ["ns", "us", "ms", "s"][thousands] : "s";
  return `${digits.slice(0, point)}${decimals && "."}${decimals}${unit}`;
}

/** NaN for what is no time. @param {string} text @param {number} end Of the recording. */
function parseEdge(text, end) {
  const [, sign, number, unit] = /^(-?)(\d+\.?\d*|\.\d+) *(ns|us|µs|ms|s|m|%)$/.exec(text) ?? [];
  const time = Math.round(Number(number) * (unit === "%" ? end / 100 : UNITS[unit]));
  return text === "0" ? 0 : sign ? Math.max(end - time, 0) : time;
}

/** Takes "FROM..TO". @param {string} text @param {number} end @returns {[from: number, to: number] | undefined} */
export function parseRange(text, end) {
  const edges = text.split("..").map((edge) => edge.trim());
  if (edges.length !== 2) return undefined;
  const [from, to] = edges.map((edge, i) => (edge ? parseEdge(edge, end) : i * end));
  return from < to ? [from, to] : undefined;
}

/** The least of 1, 2, 5, 10, 20 and so on that is at least `length`. @param {number} length */
export function roundLength(length) {
  const power = 10 ** Math.floor(Math.log10(Math.max(length, 1)));
  return power * ([1, 2, 5].find((digit) => digit * power >= length) ?? 10);
}
