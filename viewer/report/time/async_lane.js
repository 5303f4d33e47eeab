// A trace's async spans as a lane of the flame chart. They need not nest, so each takes the first row
// in which it has room.

import { ASYNC, TYPE } from "quern/stack_tree.js";

const MOST_ROWS = 200;

export class AsyncLane {
  /** @param {NonNullable<import("quern/data.js").Moments["async"]>} spans In the order of their starts. */
  constructor({ name, from, to, names }) {
    this.names = names;
    this.spans = name.map((own, i) => ({ id: ASYNC - own, start: from[i], end: to[i], depth: 0 }));
    /** @type {number[]} */
    const ends = [];
    for (const span of this.spans) {
      const free = ends.findIndex((end) => end <= span.start);
      const row = Math.min(free < 0 ? ends.length : free, MOST_ROWS - 1);
      ends[row] = span.end;
      span.depth = row + 1;
    }
    this.height = ends.length;
  }

  /** @param {number} from @param {number} to */
  isIdle(from, to) {
    return !this.spans.some(({ start, end }) => end >= from && start < to);
  }

  /** @param {number} from @param {number} to @param {number} width */
  barsIn(from, to, width) {
    const xOf = (/** @type {number} */ time) =>
      Math.max(Math.min(((time - from) / (to - from)) * width, width), 0);
    /** @type {import("quern/report/time/lane.js").Bar[][]} */
    const rows = Array.from({ length: this.height }, () => []);
    this.spans.forEach(({ id, start, end, depth }, at) => {
      const [x, last] = [xOf(start), rows[depth - 1].at(-1)];
      if (end < from || start >= to || (last && xOf(end) <= last.x + last.width)) return;
      const box = { id, shownType: TYPE.waker, total: { cost: 0, base: 0, width: 0 } };
      rows[depth - 1].push({ box, x, width: Math.max(xOf(end) - x, 0.5), first: at, last: at });
    });
    return rows;
  }

  /** It has no costs. @param {import("quern/report/time/lane.js").Bar} bar */
  figuresOf({ first }) {
    const { start, end } = this.spans[first];
    return { start, end, total: NaN, self: NaN, pieces: 1 };
  }

  /** @param {import("quern/boxes.js").Search} search */
  find({ pattern }) {
    return this.spans.filter(({ id }) => pattern.test(this.names[ASYNC - id]));
  }
}
