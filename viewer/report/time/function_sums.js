// A timeline that has sums for whole functions, which give a range exact costs for those. If the page
// has no other, a range's stacks are an estimate: each function's self cost is shared among them as
// in the whole recording.

import { TYPE } from "quern/stack_tree.js";
import { Timeline } from "quern/report/time/timeline.js";

/** @typedef {import("quern/data.js").StackTable} StackTable */
/** @typedef {NonNullable<import("quern/data.js").Moments["rows"]>} Sums */

/** Each row is a stack of one frame. @param {Sums} sums @param {StackTable} like @param {number} width @returns {StackTable} */
function tableOfLeaves({ function: ids, thread }, like, width) {
  const typeOf = new Map(like.frames.function.map((id, frame) => [id, like.frames.type[frame]]));
  return {
    ...{ ...like, thread, cutOut: [] },
    frames: { function: ids, type: ids.map((id) => typeOf.get(id) ?? TYPE.native) },
    frame: [...ids.keys()],
    rise: ids.map((_, row) => Math.min(row, 1)),
    step: ids.map(() => 1),
    costs: Array.from({ length: width + Number(like.countsCalls) }, () => []),
  };
}

export class FunctionSums extends Timeline {
  /** @param {import("quern/data.js").Moments} moments @param {Sums} sums @param {StackTable} stacks */
  constructor(moments, sums, stacks) {
    super(moments, tableOfLeaves(sums, stacks, moments.excess.length));
    this.sums = sums;
    this.stacks = stacks;
    this.eventCount = moments.excess.length / 2;
  }

  /** @param {number} moment @param {number} event */
  inclusiveOf(moment, event) {
    return this.costOf(moment, this.eventCount + event);
  }

  /**
   * @param {import("quern/chips.js").Range} range @param {number} event @param {number} view
   * @param {number} count Of functions.
   */
  functionsIn(range, event, view, count) {
    const { costs } = this.tableIn(range);
    const [self, inclusive, calls] = [event, this.eventCount + event, 2 * this.eventCount].map(
      (column) => {
        const byFunction = new Float64Array(count);
        this.sums.function.forEach((id, row) => {
          if (!view || this.sums.thread[row] === view) byFunction[id] += costs[column]?.[row] ?? 0;
        });
        return byFunction;
      },
    );
    return { self, inclusive, calls, total: self.reduce((sum, cost) => sum + cost, 0) };
  }

  /** For each row of the stacks, that of its innermost function and its thread. @param {import("quern/stack_tree.js").Shape} shape */
  leafRows({ id, nodeOfRow }) {
    const { sums, stacks } = this;
    const keyOf = (/** @type {number} */ own, /** @type {number} */ thread) => own * 128 + thread;
    const rows = new Map(sums.function.map((own, row) => [keyOf(own, sums.thread[row]), row]));
    return nodeOfRow.map((node, row) => rows.get(keyOf(id[node], stacks.thread[row])) ?? 0);
  }

  /** @param {import("quern/chips.js").Range} range @param {Int32Array} leafRows @returns {StackTable} */
  estimateIn(range, leafRows) {
    const parts = this.tableIn(range).costs;
    const costs = this.stacks.costs.map((whole, column) => {
      const part = parts[column < this.eventCount ? column : 2 * this.eventCount];
      const sums = new Float64Array(part.length);
      for (let row = 0; row < whole.length; row++) sums[leafRows[row]] += whole[row];
      // Rounding the running sum keeps each function's own.
      const seen = new Float64Array(part.length);
      const given = new Float64Array(part.length);
      const shares = new Float64Array(whole.length);
      for (let row = 0; row < whole.length; row++) {
        const leaf = leafRows[row];
        seen[leaf] += whole[row];
        shares[row] = (Math.round((seen[leaf] / sums[leaf]) * part[leaf]) || 0) - given[leaf];
        given[leaf] += shares[row];
      }
      return shares;
    });
    return { ...this.stacks, costs, isEstimate: true };
  }
}
