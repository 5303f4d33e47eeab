// The costs of functions, files and objects, added up from stacks as src/analysis/views/ does it.

import { selfByNode, totalByNode } from "quern/stack_tree.js";

/** @typedef {import("quern/stack_tree.js").Shape} Shape */
/** @typedef {import("quern/stack_tree.js").Stacks} Stacks */
/** @typedef {import("quern/data.js").Main} Main */

/** @template Value @param {() => Value} make @returns {() => Value} Calls it when first asked. */
function once(make) {
  /** @type {Value | undefined} */
  let value;
  return () => (value ??= make());
}

/**
 * A stack counts once in the inclusive cost of each key that it has.
 * @param {Shape} shape @param {Float64Array} own By node.
 * @param {number} count Of keys. @param {(node: number) => number} keyOf Negative for none.
 */
export function sumByKey(shape, own, count, keyOf) {
  const total = totalByNode(shape, own);
  const [self, inclusive] = [new Float64Array(count), new Float64Array(count)];
  const countedUpTo = new Int32Array(count);
  for (let node = 1; node < shape.count; node++) {
    const key = keyOf(node);
    if (key < 0) continue;
    self[key] += own[node];
    if (node < countedUpTo[key]) continue;
    inclusive[key] += total[node];
    countedUpTo[key] = shape.end[node];
  }
  return { self, inclusive };
}

/**
 * Files and objects are numbered as their paths are.
 * @param {Shape} shape @param {Float64Array} own @param {Main} data
 * @param {import("quern/data.js").Table} table
 */
export function sumByTable(shape, own, { functions, paths }, table) {
  const { id } = shape;
  return table === "function"
    ? sumByKey(shape, own, functions.name.length, (node) => id[node])
    : sumByKey(shape, own, paths.length, (node) =>
        id[node] < 0 ? -1 : functions[table][id[node]],
      );
}

/** @param {Stacks} stacks @param {Main} data @param {number} event @returns {import("quern/data.js").Costs} */
export function costsOfStacks(stacks, data, event) {
  /** @param {import("quern/data.js").Figures} column */
  const sumsOf = (column) => {
    const own = selfByNode(stacks, column);
    /** @param {import("quern/data.js").Table} table */
    const by = (table) => {
      const sums = sumByTable(stacks.shape, own, data, table);
      return data.events[event].has_inclusive === false ? { ...sums, inclusive: sums.self } : sums;
    };
    const total = own.reduce((sum, cost) => sum + cost, 0);
    const [file, object] = [once(() => by("file")), once(() => by("object"))];
    return {
      ...by("function"),
      total,
      get file() {
        return file();
      },
      get object() {
        return object();
      },
    };
  };
  return Object.assign(sumsOf(stacks.costs), {
    base: stacks.baseCosts && sumsOf(stacks.baseCosts),
  });
}
