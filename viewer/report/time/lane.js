// One thread's moments from left to right, and the boxes that a flame chart makes of them.

import { durationsOf, nodesUnder, shapeOfMoments } from "quern/report/time/activity.js";

/** A box of the chart, from its first moment to its last. @typedef {import("quern/flame_paint.js").Painted & {first: number, last: number}} Bar */

/** With more in sight, only the moment in the middle of each half pixel is drawn. */
const MOST_MOMENTS_PER_PIXEL = 2;
/** In lengths of a sample. */
const LONGEST_GAP = 20;
/** In pixels. A thread on a busy machine pauses all the time, and its boxes would be too thin for names. */
const BRIDGED_PAUSE = 6;
const NO_WEIGHT = { cost: 0, base: 0, width: 0 };

export class Lane {
  /**
   * @param {import("quern/report/model.js").ReportModel} model
   * @param {import("quern/report/time/timeline.js").Timeline} timeline @param {number} thread
   * @param {number} input
   */
  constructor(model, timeline, thread, input) {
    const shape = shapeOfMoments(model, timeline);
    const { eventIndex } = model;
    /** @type {number[]} */
    const moments = [];
    for (let i = 0; i < timeline.count; i++) {
      const counts = timeline.costOf(i, eventIndex) > 0 || (timeline.calls[i] && !timeline.slice);
      const isOwn = timeline.threadOf(i) === thread && timeline.inputOf(i) === input;
      if (counts && isOwn && shape.nodeOfRow[timeline.rows[i]]) moments.push(i);
    }
    this.shape = shape;
    this.count = moments.length;
    this.nodes = Int32Array.from(moments, (i) => shape.nodeOfRow[timeline.rows[i]]);
    this.costs = Float64Array.from(moments, (i) => timeline.costOf(i, eventIndex));
    this.starts = Float64Array.from(moments, (i) => timeline.timeOf(i));
    const durations = durationsOf(model, timeline);
    this.ends = Float64Array.from(moments, (i, at) => this.starts[at] + durations[i]);
    /** Its boxes are calls, which stay apart however thin they are. */
    this.hasSpans = moments.some((i) => timeline.lengths[i] > 0);
    this.bridgedPause = this.hasSpans || timeline.slice ? 0 : BRIDGED_PAUSE;
    if (timeline.slice) this.fillSlices(timeline.slice);
    else this.closeGaps();

    this.depths = new Int32Array(shape.count);
    for (let node = 1; node < shape.count; node++)
      this.depths[node] = this.depths[shape.parent[node]] + 1;
    this.height = this.nodes.reduce((most, node) => Math.max(most, this.depths[node]), 0);
    /** So many of its frames, from the outermost, go on from the moment before. */
    this.shared = Int32Array.from(moments, (i, at) => {
      if (this.ends[at - 1] !== this.starts[at]) return 0;
      const begins = !timeline.slice && timeline.calls[i] > 0 && shape.keepsCalls(timeline.rows[i]);
      const node = this.nodes[at];
      return Math.min(
        this.commonDepth(this.nodes[at - 1], node),
        this.depths[node] - Number(begins),
      );
    });
  }

  /** Two nodes may differ and yet have the same functions, at other lines. @param {number} a @param {number} b */
  commonDepth(a, b) {
    const { parent, id } = this.shape;
    const { depths } = this;
    while (depths[a] > depths[b]) a = parent[a];
    while (depths[b] > depths[a]) b = parent[b];
    let common = depths[a];
    for (; a !== b; a = parent[a], b = parent[b]) if (id[a] !== id[b]) common = depths[a] - 1;
    return common;
  }

  /** Samples come at uneven times, so one that the next follows about as soon as usual lasts until then. */
  closeGaps() {
    const { starts, ends, hasSpans } = this;
    const distances = hasSpans
      ? []
      : starts
          .slice(1)
          .map((start, at) => start - starts[at])
          .sort();
    const usual = distances[distances.length >> 1];
    for (let at = 0; at + 1 < this.count; at++) {
      const length = ends[at] - starts[at];
      const slack = hasSpans ? 1e-3 : Math.max(length, Math.min(2 * usual, LONGEST_GAP * length));
      if (starts[at + 1] - ends[at] <= slack) ends[at] = starts[at + 1];
    }
  }

  /** A slice knows no order, so its stacks share it by their costs. @param {number} slice */
  fillSlices(slice) {
    const { starts, ends, costs } = this;
    const sums = new Map();
    starts.forEach((start, at) => sums.set(start, (sums.get(start) ?? 0) + costs[at]));
    const scale = slice / [...sums.values()].reduce((a, b) => Math.max(a, b), 0);
    for (let at = 0, own = NaN; at < this.count; at++) {
      if (starts[at] === own) starts[at] = ends[at - 1];
      else own = starts[at];
      ends[at] = starts[at] + costs[at] * scale;
    }
  }

  /** The first moment that ends after a time. @param {number} time */
  indexAt(time) {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.ends[middle] <= time) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @param {number} from @param {number} to */
  isIdle(from, to) {
    return !(this.starts[this.indexAt(from)] < to);
  }

  /** @param {number} from @param {number} to @param {number} width @returns {{at: number, start: number, end: number}[]} */
  momentsIn(from, to, width) {
    const { starts, ends } = this;
    const [first, end] = [this.indexAt(from), Math.min(this.indexAt(to) + 1, this.count)];
    const count = Math.ceil(MOST_MOMENTS_PER_PIXEL * width);
    if (end - first <= count)
      return Array.from({ length: end - first }, (_, i) => ({
        at: first + i,
        start: starts[first + i],
        end: ends[first + i],
      }));
    const timeOf = (/** @type {number} */ piece) => from + ((to - from) * piece) / count;
    return Array.from({ length: count }, (_, i) => ({
      at: this.indexAt(timeOf(i + 0.5)),
      start: timeOf(i),
      end: timeOf(i + 1),
    })).filter(({ at, start, end }) => starts[at] <= (this.hasSpans ? (start + end) / 2 : end));
  }

  /** The frames that a box may keep from one moment to a later one. Samples between them are too thin to part it. @param {number} first @param {number} last */
  sharedBetween(first, last) {
    if (!this.hasSpans) return this.commonDepth(this.nodes[first], this.nodes[last]);
    return this.shared.subarray(first + 1, last + 1).reduce((a, b) => Math.min(a, b));
  }

  /**
   * The boxes of the rows down to `deepest`.
   * @param {number} from @param {number} to @param {number} width @param {number} deepest
   */
  barsIn(from, to, width, deepest) {
    const { id, type, parent } = this.shape;
    const xOf = (/** @type {number} */ time) =>
      Math.max(Math.min(((time - from) / (to - from)) * width, width), 0);
    /** @type {Bar[][]} */
    const rows = Array.from({ length: Math.min(deepest, this.height) }, () => []);
    const path = new Int32Array(rows.length);
    const longestPause = ((to - from) * this.bridgedPause) / width;
    let before = { at: NaN, end: NaN };
    for (const { at, start, end } of this.momentsIn(from, to, width)) {
      for (let node = this.nodes[at]; node; node = parent[node])
        if (this.depths[node] <= rows.length) path[this.depths[node] - 1] = node;
      const depth = Math.min(this.depths[this.nodes[at]], rows.length);
      let shared = Math.abs(start - before.end) <= longestPause ? depth : 0;
      if (shared && at !== before.at) shared = Math.min(shared, this.sharedBetween(before.at, at));
      for (let level = 0; level < depth; level++) {
        const last = rows[level].at(-1);
        if (last && level < shared) {
          [last.width, last.last] = [xOf(end) - last.x, at];
          continue;
        }
        const box = { id: id[path[level]], shownType: type[path[level]], total: NO_WEIGHT };
        rows[level].push({ box, x: xOf(start), width: xOf(end) - xOf(start), first: at, last: at });
      }
      before = { at, end };
    }
    return rows.map((row) => row.filter((bar) => bar.width > 0));
  }

  /** The exact figures of a box, also beyond what is in sight. @param {Bar} bar @param {number} depth */
  figuresOf(bar, depth) {
    const { nodes, depths, shared, costs } = this;
    let { first, last } = bar;
    while (shared[first] >= depth) first--;
    while (shared[last + 1] >= depth) last++;
    const figures = {
      start: this.starts[first],
      end: this.ends[last],
      total: 0,
      self: 0,
      pieces: 0,
    };
    for (let at = first, isInside = false; at <= last; at++) {
      if (shared[at] < depth) {
        isInside = this.commonDepth(nodes[first], nodes[at]) >= depth;
        figures.pieces += Number(isInside);
      }
      figures.total += isInside ? costs[at] : 0;
      figures.self += isInside && depths[nodes[at]] === depth ? costs[at] : 0;
    }
    return figures;
  }

  /**
   * The outermost boxes that match, in the order of their times.
   * @param {import("quern/boxes.js").Search} search @returns {{start: number, end: number, depth: number}[]}
   */
  find({ matches }) {
    const { parent } = this.shape;
    const isUnder = nodesUnder(this.shape, (id) => matches[id] === 1);
    /** @type {{start: number, end: number, depth: number}[]} */
    const found = [];
    for (let at = 0; at < this.count; at++) {
      let node = this.nodes[at];
      if (!isUnder[node]) continue;
      while (isUnder[parent[node]]) node = parent[node];
      const depth = this.depths[node];
      if (this.shared[at] >= depth) found[found.length - 1].end = this.ends[at];
      else found.push({ start: this.starts[at], end: this.ends[at], depth });
    }
    return found;
  }
}
