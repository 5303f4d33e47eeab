// One thread's moments from left to right, and the boxes that a flame chart makes of them.

import { durationsOf, nodesUnder, shapeOfMoments } from "quern/report/time/activity.js";

/** With more in sight, only the moment in the middle of each half pixel is drawn. */
const MOST_MOMENTS_PER_PIXEL = 2;
const NO_WEIGHT = { cost: 0, base: 0, width: 0 };

export class Lane {
  /**
   * @param {import("quern/report/model.js").ReportModel} model
   * @param {import("quern/report/time/timeline.js").Timeline} timeline @param {number} thread
   */
  constructor(model, timeline, thread) {
    const shape = shapeOfMoments(model, timeline);
    const { eventIndex } = model;
    /** @type {number[]} */
    const moments = [];
    for (let i = 0; i < timeline.count; i++) {
      const counts = timeline.costOf(i, eventIndex) > 0 || (timeline.calls[i] && !timeline.slice);
      if (counts && timeline.threadOf(i) === thread && shape.nodeOfRow[timeline.rows[i]])
        moments.push(i);
    }
    this.shape = shape;
    this.count = moments.length;
    this.nodes = Int32Array.from(moments, (i) => shape.nodeOfRow[timeline.rows[i]]);
    this.costs = Float64Array.from(moments, (i) => timeline.costOf(i, eventIndex));
    this.starts = Float64Array.from(moments, (i) => timeline.timeOf(i));
    const durations = durationsOf(model, timeline);
    this.ends = Float64Array.from(moments, (i, at) => this.starts[at] + durations[i]);
    if (timeline.slice) this.fillSlices(timeline.slice);
    else this.closeGaps((at) => timeline.lengths[moments[at]] > 0);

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

  /** Samples come at uneven times, so one that the next follows soon lasts until then. @param {(at: number) => boolean} isExact */
  closeGaps(isExact) {
    const { starts, ends } = this;
    for (let at = 0; at + 1 < this.count; at++) {
      const slack = isExact(at) ? 1e-3 : ends[at] - starts[at];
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
    })).filter(({ at, start, end }) => starts[at] <= (start + end) / 2);
  }

  /**
   * The boxes of the rows down to `deepest`.
   * @param {number} from @param {number} to @param {number} width @param {number} deepest
   */
  barsIn(from, to, width, deepest) {
    const { id, type, parent } = this.shape;
    const xOf = (/** @type {number} */ time) =>
      Math.max(Math.min(((time - from) / (to - from)) * width, width), 0);
    /** @type {import("quern/flame_paint.js").Painted[][]} */
    const rows = Array.from({ length: Math.min(deepest, this.height) }, () => []);
    const path = new Int32Array(rows.length);
    let before = { at: NaN, end: NaN };
    for (const { at, start, end } of this.momentsIn(from, to, width)) {
      for (let node = this.nodes[at]; node; node = parent[node])
        if (this.depths[node] <= rows.length) path[this.depths[node] - 1] = node;
      const depth = Math.min(this.depths[this.nodes[at]], rows.length);
      let shared = start === before.end ? depth : 0;
      for (let i = at; i > before.at && shared; i--) shared = Math.min(shared, this.shared[i]);
      for (let level = 0; level < depth; level++) {
        const last = rows[level].at(-1);
        if (last && level < shared) {
          last.width = xOf(end) - last.x;
          continue;
        }
        const box = { id: id[path[level]], shownType: type[path[level]], total: NO_WEIGHT };
        rows[level].push({ box, x: xOf(start), width: xOf(end) - xOf(start) });
      }
      before = { at, end };
    }
    return rows.map((row) => row.filter((bar) => bar.width > 0));
  }

  /** The whole of the box that a moment has at a depth, with its exact figures. @param {number} at @param {number} depth */
  spanOf(at, depth) {
    const { nodes, depths, starts, ends, shared } = this;
    let [node, first, last] = [nodes[at], at, at];
    while (depths[node] > depth) node = this.shape.parent[node];
    while (shared[first] >= depth) first--;
    while (shared[last + 1] >= depth) last++;
    let [total, self] = [0, 0];
    for (let i = first; i <= last; i++) {
      total += this.costs[i];
      self += depths[nodes[i]] === depth ? this.costs[i] : 0;
    }
    return {
      id: this.shape.id[node],
      depth,
      first,
      last,
      start: starts[first],
      end: ends[last],
      total,
      self,
    };
  }

  /**
   * The outermost boxes that match, in the order of their times.
   * @param {Uint8Array} matches By function. @returns {{start: number, end: number, depth: number}[]}
   */
  find(matches) {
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
