// The stacks of one event and thread, as arrays. Node 0 is the root, and the others are in preorder.

/** The functions of the root, and of a frame that stands for those that were cut out. */
export const ALL = -1;
export const CUT = -2;

/** As in src/model/profile.h. */
export const TYPE = {
  jit: 1,
  inlined: 2,
  kernel: 3,
  interpreted: 4,
  c1: 5,
  waker: 6,
  native: 7,
  cpp: 8,
  leading: 9,
  class: 10,
};

/** In a comparison a stack is as wide as its larger side. @typedef {{cost: number, base: number, width: number}} Weight */
/** @typedef {Record<keyof Weight, Float64Array>} Weights */

/** What all events and threads of a table share. @param {import("quern/data.js").StackTable} table */
export function shapeOf({ rise, frame, frames }) {
  const count = rise.length + 1;
  const parent = new Int32Array(count).fill(-1);
  /** The first node after a node's subtree. */
  const end = new Int32Array(count).fill(count);
  const id = new Int32Array(count).fill(ALL);
  const type = new Uint8Array(count).fill(TYPE.leading);
  for (let node = 1; node < count; node++) {
    let above = node - 1;
    for (let left = rise[node - 1]; left > 0; left--, above = parent[above]) end[above] = node;
    parent[node] = above;
    id[node] = frames.function[frame[node - 1]];
    type[node] = frames.type[frame[node - 1]];
  }
  return { count, parent, end, id, type };
}

export class StackTree {
  /**
   * @param {import("quern/data.js").StackTable} table @param {ReturnType<typeof shapeOf>} shape
   * @param {number[]} costs @param {number[] | undefined} baseCosts Columns of the table.
   * @param {number} thread 0 for all.
   */
  constructor(table, shape, costs, baseCosts, thread) {
    this.shape = shape;
    this.isEstimate = table.isEstimate;
    this.hasTypes = table.hasTypes;
    /** The functions that some stack has lost. */
    this.cutOut = new Set(table.cutOut);
    this.isCut = table.frames.function.includes(CUT);
    /** So many stacks are left out for a negative cost. */
    this.negatives = 0;

    /** @param {number[] | undefined} column */
    const selfOf = (column) => {
      const sums = new Float64Array(shape.count);
      for (let row = 0, node = 0; column && row < column.length; row++) {
        node += table.step[row];
        if (!thread || table.thread[row] === thread) sums[node] += column[row];
      }
      for (let node = 0; column && node < shape.count; node++) {
        if (sums[node] < 0) [sums[node], this.negatives] = [0, this.negatives + 1];
      }
      return sums;
    };
    const [cost, base] = [selfOf(costs), selfOf(baseCosts)];
    /** @type {Weights} */
    this.self = {
      cost,
      base,
      width: baseCosts ? cost.map((own, i) => Math.max(own, base[i])) : cost,
    };
    this.total = this.sumUp(this.self);
  }

  /** Adds to each node what lies below it. @param {Weights} own @returns {Weights} */
  sumUp(own) {
    const { count, parent } = this.shape;
    /** @param {Float64Array} column */
    const sum = (column) => {
      const sums = column.slice();
      for (let node = count - 1; node > 0; node--) sums[parent[node]] += sums[node];
      return sums;
    };
    const cost = sum(own.cost);
    return this.self.width === this.self.cost
      ? { cost, base: own.base, width: cost }
      : { cost, base: sum(own.base), width: sum(own.width) };
  }

  /** The root, a thread or a CPU. @param {number} node */
  isOutside(node) {
    return this.shape.type[node] === TYPE.leading;
  }

  /**
   * For each node, the weight of the stacks that have a match in it or below it, and whether it or
   * a caller of it is one.
   * @param {Uint8Array} matches By function.
   */
  search(matches) {
    const { count, parent, id } = this.shape;
    const isAtOrAbove = new Uint8Array(count);
    /** @param {keyof Weight} side */
    const sumBelow = (side) => {
      const sums = new Float64Array(count);
      for (let node = count - 1; node > 0; node--) {
        if (id[node] >= 0 && matches[id[node]]) sums[node] = this.total[side][node];
        sums[parent[node]] += sums[node];
      }
      return sums;
    };
    for (let node = 1; node < count; node++) {
      if (!this.isOutside(node) && id[node] >= 0) isAtOrAbove[node] = matches[id[node]];
      isAtOrAbove[node] |= isAtOrAbove[parent[node]];
    }
    const cost = sumBelow("cost");
    const compares = this.self.width !== this.self.cost;
    const [base, width] = compares ? [sumBelow("base"), sumBelow("width")] : [this.self.base, cost];
    return { matches, isAtOrAbove, below: { cost, base, width } };
  }
}
