// The stacks of one event and thread, as arrays. Node 0 is the root, and the others are in preorder.

/** The functions of the root, and of a frame that stands for those that were cut out. */
export const ALL = -1;
export const CUT = -2;
/** The names of async spans count down from here. */
export const ASYNC = -3;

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

/** @typedef {import("quern/data.js").Figures} Figures */
/** In a comparison a stack is as wide as its larger side. @typedef {{cost: number, base: number, width: number}} Weight */
/** @typedef {Record<keyof Weight, Float64Array>} Weights */

/**
 * What all events and threads of a table share.
 * @typedef {ReturnType<typeof shapeOf>} Shape
 */

/**
 * One event and thread of a table.
 * @typedef {object} Stacks
 * @property {import("quern/data.js").StackTable} table
 * @property {Shape} shape
 * @property {Figures} costs A column of the table.
 * @property {Figures | undefined} baseCosts
 * @property {number} thread 0 for all.
 */

/** @param {import("quern/data.js").StackTable} table */
export function shapeOf({ rise, frame, frames, step }) {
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
  /** 0 for a row that a filter drops. */
  const nodeOfRow = new Int32Array(step.length);
  for (let row = 0, node = 0; row < step.length; row++) nodeOfRow[row] = node += step[row];
  return {
    ...{ count, parent, end, id, type, nodeOfRow, isFiltered: false },
    /** A row's calls go with its last frame, which a filter may take. @type {(row: number) => boolean} */
    keepsCalls: () => true,
    /** The table's node that has the line of a row's cost. @param {number} row */
    payerOf: (row) => nodeOfRow[row],
    /** The table's node that has the line of the call to a node. @param {number} node */
    siteOf: (node) => parent[node],
  };
}

/** @param {Stacks} stacks @param {Figures | undefined} column */
export function selfByNode({ table, shape, thread }, column) {
  const sums = new Float64Array(shape.count);
  for (let row = 0; column && row < column.length; row++)
    if (!thread || table.thread[row] === thread) sums[shape.nodeOfRow[row]] += column[row];
  sums[0] = 0;
  return sums;
}

/** Adds to each node what lies below it. @param {Shape} shape @param {Float64Array} self */
export function totalByNode({ count, parent }, self) {
  const sums = self.slice();
  for (let node = count - 1; node > 0; node--) sums[parent[node]] += sums[node];
  return sums;
}

export class StackTree {
  /** @param {Stacks} stacks */
  constructor(stacks) {
    const { table, shape, costs, baseCosts } = stacks;
    this.shape = shape;
    this.isEstimate = table.isEstimate;
    this.hasTypes = table.hasTypes;
    /** The functions that some stack has lost. */
    this.cutOut = new Set(table.cutOut);
    this.isCut = table.frames.function.includes(CUT);
    /** So many stacks are left out for a negative cost. */
    this.negatives = 0;

    /** @param {Figures | undefined} column */
    const selfOf = (column) => {
      const sums = selfByNode(stacks, column);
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
    const total = totalByNode(shape, cost);
    /** @type {Weights} */
    this.total = baseCosts
      ? { cost: total, base: totalByNode(shape, base), width: totalByNode(shape, this.self.width) }
      : { cost: total, base, width: total };
  }

  /** The root, a thread or a CPU. @param {number} node */
  isOutside(node) {
    return this.shape.type[node] === TYPE.leading;
  }

  /**
   * For each node, the weight of the stacks that have a match in it or below it, and whether it or
   * a caller of it is one.
   * @param {RegExp} pattern @param {string[]} names Of the functions.
   */
  search(pattern, names) {
    const matches = Uint8Array.from(names, (name) => Number(pattern.test(name)));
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
    return { pattern, matches, isAtOrAbove, below: { cost, base, width } };
  }
}
