// The moments of the profile, and the costs that a range of time has of them.

import { countText } from "quern/format.js";
import { edgeText, parseRange } from "quern/report/time/times.js";

/** @typedef {import("quern/chips.js").Range} Range */
/** @typedef {import("quern/data.js").StackTable} StackTable */

const SECOND = 1e9;

/** @param {string} ranges @param {number} end @returns {[from: number, to: number][]} */
function holesBetween(ranges, end) {
  const kept = ranges
    .split(",")
    .map((text) => parseRange(text, end))
    .filter((range) => range !== undefined)
    .sort((a, b) => a[0] - b[0]);
  return kept.flatMap(([from], i) => {
    const reached = Math.max(...kept.slice(0, i).map(([, to]) => to));
    return i && reached < from ? [[reached, from]] : [];
  });
}

export class Timeline {
  /** @param {import("quern/data.js").Moments} moments @param {StackTable} table */
  constructor(moments, table) {
    const { gap, length, rowStep, slice } = moments;
    this.table = table;
    this.count = gap.length;
    /** In nanoseconds, like all times that leave this class. */
    this.from = moments.from;
    this.to = moments.to;
    this.end = moments.end;
    this.slice = slice;
    /** The ends of a range are multiples of this, unless it is 0. */
    this.step = slice;
    /** Of its times. Only nanoseconds have ranges. */
    this.unit = "nanoseconds";
    this.frequency = moments.frequency;
    this.calls = moments.calls;
    this.inputs = moments.input;
    this.async = moments.async;
    /** What the page's own --time left out between its ranges. */
    this.holes = holesBetween(moments.ranges, moments.end);
    this.excess = moments.excess.map((column) => Float64Array.from(column));
    /** In ticks. */
    this.lengths = Float64Array.from(length);
    this.times = new Float64Array(this.count);
    this.rows = new Int32Array(this.count);
    for (let i = 0, time = 0; i < this.count; i++) {
      this.times[i] = time += gap[i];
      this.rows[i] = rowStep[i] + (slice && i ? this.rows[i - 1] : 0);
      time += length[i];
    }
    const { stackRows } = moments;
    /** Those of the table that has positions. */
    this.detailedRows = stackRows && this.rows;
    if (stackRows) this.rows = this.rows.map((row) => stackRows[row]);
  }

  get hasRanges() {
    return this.unit === "nanoseconds";
  }

  /** @param {number} time */
  timeText(time) {
    return this.hasRanges ? edgeText(time) : countText(time);
  }

  /** The first tick that is not before a time. @param {number} time */
  ticksOf(time) {
    if (time === Infinity) return time;
    const second = BigInt(SECOND);
    return Number((BigInt(time) * BigInt(this.frequency) + second - 1n) / second);
  }

  /** @param {number} moment */
  timeOf(moment) {
    return this.times[moment] * (SECOND / this.frequency);
  }

  /** @param {number} moment */
  endOf(moment) {
    return (this.times[moment] + this.lengths[moment]) * (SECOND / this.frequency);
  }

  /** @param {number} moment @param {number} event */
  costOf(moment, event) {
    return this.excess[event][moment] + this.lengths[moment];
  }

  /** Its view, which is 0 where threads are not told apart. @param {number} moment */
  threadOf(moment) {
    return this.table.thread[this.rows[moment]];
  }

  /** @param {number} moment */
  inputOf(moment) {
    return this.inputs[moment] ?? 0;
  }

  /** For the address. It is "" for all of the time. @param {number} from @param {number} to */
  textOf(from, to) {
    const [first, last] = [Math.max(from, this.from), Math.min(to, this.to)];
    if (first === this.from && last === this.to) return "";
    return `${edgeText(first)}..${last === this.end ? "" : edgeText(last)}`;
  }

  /** It grows to whole slices, whose sums are exact. @param {string} text @returns {Range | undefined} */
  rangeOf(text) {
    const edges = parseRange(text, this.end);
    if (!edges || !this.hasRanges) return undefined;
    const step = this.step || 1;
    const from = Math.max(Math.floor(edges[0] / step) * step, this.from);
    const to = Math.min(Math.ceil(edges[1] / step) * step, this.to);
    const whole = this.textOf(from, to);
    if (!(from < to && whole)) return undefined;
    const options = this.optionsOf(from, to);
    return { from, to: to === this.to ? Infinity : to, text: whole, options };
  }

  /** With these, the command keeps what the page has of a range. @param {number} from @param {number} to */
  optionsOf(from, to) {
    const edges = [from, ...this.holes.flat(), to].map((time) =>
      Math.min(Math.max(time, from), to),
    );
    const parts = edges.flatMap((time, i) =>
      i % 2 && edges[i - 1] < time ? this.textOf(edges[i - 1], time) : [],
    );
    return (parts.length ? parts : ["0..0"]).map((text) => `--time ${text}`).join(" ");
  }

  /** A table with only the costs of a range. @param {Range} range @returns {StackTable} */
  tableIn(range, table = this.table) {
    const { times, lengths, excess } = this;
    const rows = (table.positions && this.detailedRows) || this.rows;
    // The first slice may start before the page does.
    const from = range.from === this.from ? 0 : this.ticksOf(range.from);
    const to = this.ticksOf(range.to);
    const costs = table.costs.map((_, column) => {
      const sums = new Float64Array(table.step.length);
      const [extra, isCalls] = [excess[column] ?? this.calls, column === excess.length];
      for (let i = 0; i < times.length; i++) {
        const time = times[i];
        const length = isCalls ? 0 : lengths[i];
        if (time >= to || time + length < from) continue;
        const cost = extra[i] + length;
        const part = Math.min(time + length, to) - Math.max(time, from);
        sums[rows[i]] += part < length ? Math.round((cost / length) * part) : cost;
      }
      return sums;
    });
    return { ...table, costs };
  }

  /**
   * How long each moment is drawn. A sample lasts its weight if that is a time, and else the median
   * distance between the samples of its thread.
   * @param {number} event @param {import("quern/data.js").EventInfo} info
   */
  durationsOf(event, { nanoseconds, scale }) {
    const durations = new Float64Array(this.count).fill(this.slice);
    const tick = SECOND / this.frequency;
    for (let first = 0, end = 0; !this.slice && first < this.count; first = end) {
      while (end < this.count && this.threadOf(end) === this.threadOf(first)) end++;
      const usual = nanoseconds ? 0 : this.medianDistance(event, first, end);
      for (let i = first; i < end; i++) {
        const weight = (this.costOf(i, event) * nanoseconds) / 10 ** scale;
        durations[i] = this.lengths[i] * tick || weight || (this.costOf(i, event) && usual);
      }
    }
    return durations;
  }

  /** @param {number} event @param {number} first @param {number} end */
  medianDistance(event, first, end) {
    const distances = [];
    for (let i = first, last = NaN; i < end; i++) {
      if (!this.costOf(i, event)) continue;
      if (this.timeOf(i) > last) distances.push(this.timeOf(i) - last);
      last = this.timeOf(i);
    }
    return (
      Float64Array.from(distances).sort()[distances.length >> 1] ?? (this.to - this.from) / 1000
    );
  }
}
