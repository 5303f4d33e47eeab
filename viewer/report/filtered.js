// Calls and lines under a filter. They come from the filtered stacks, or where those have no
// positions, from the whole profile's lines in proportion to what is left of each function.

import { ESTIMATE, EXACT } from "quern/format.js";
import { selfByNode, totalByNode } from "quern/stack_tree.js";
import { sumByKey, sumByTable } from "quern/sums.js";

/** @typedef {import("quern/report/model.js").ReportModel} ReportModel */
/** @typedef {import("quern/stack_tree.js").Stacks} Stacks */
/** @typedef {import("quern/report/entries.js").Position} Position */
/** @typedef {import("quern/report/entries.js").Entry} Entry */

/** @type {Position} */
const NOWHERE = { file: "", line: 0, address: "0" };

/** @param {Stacks} stacks */
function callsByNode(stacks) {
  const { countsCalls, costs } = stacks.table;
  const { keepsCalls, isFiltered } = stacks.shape;
  const column = countsCalls ? costs.at(-1) : undefined;
  return selfByNode(
    stacks,
    isFiltered ? column?.map((calls, row) => (keepsCalls(row) ? calls : 0)) : column,
  );
}

/** @param {ReportModel} model @param {Stacks} stacks @returns {import("quern/data.js").Calls} */
export function filteredCalls(model, stacks) {
  const { data } = model;
  const own = stacks.table.countsCalls && callsByNode(stacks);
  const bound = model.stackBound;
  /** @param {import("quern/data.js").Table} table */
  const countsOf = (table) => ({
    calls: own ? sumByTable(stacks.shape, own, data, table).self : [],
    isBound: table === "function" ? [] : data.paths.map(() => bound),
    path: data.paths,
  });
  const known = model.knownSums(model.eventIndex);
  return {
    function: known ? { calls: known.calls, isBound: [], path: [] } : countsOf("function"),
    file: countsOf("file"),
    object: countsOf("object"),
  };
}

/** @param {ReportModel} model @param {Stacks} stacks */
export function filteredEdges(model, stacks) {
  const { shape } = stacks;
  const functionCount = model.data.functions.name.length;
  const [caller, callee] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  const edgeOf = new Int32Array(shape.count).fill(-1);
  const known = new Map();
  for (let node = 1; node < shape.count; node++) {
    const [from, to] = [shape.id[shape.parent[node]], shape.id[node]];
    if (from < 0 || to < 0) continue;
    const ends = from * functionCount + to;
    if (!known.has(ends)) known.set(ends, (caller.push(from), callee.push(to)) - 1);
    edgeOf[node] = known.get(ends);
  }
  /** @param {Float64Array} own */
  const sum = (own) => sumByKey(shape, own, caller.length, (node) => edgeOf[node]);
  const bound = model.stackBound;
  const costs = model.event.has_inclusive === false ? undefined : stacks.costs;
  return {
    ...{ caller, callee, leftOut: 0, isBound: caller.map(() => bound) },
    calls: sum(callsByNode(stacks)).self,
    costs: sum(selfByNode(stacks, costs)).inclusive,
  };
}

/** @param {Stacks} stacks @param {number} node Of the table. @returns {Position} */
function positionOf({ table: { positions, frame } }, node) {
  const at = frame[node - 1];
  return positions
    ? {
        file: positions.files[positions.file[at]],
        line: positions.line[at],
        address: positions.address[at],
      }
    : NOWHERE;
}

/** @param {Stacks} stacks @param {(row: number, id: number, position: () => Position) => void} visit */
function eachRow(stacks, visit) {
  const { table, thread } = stacks;
  const { nodeOfRow, id, payerOf } = stacks.shape;
  nodeOfRow.forEach((node, row) => {
    if (node && (!thread || table.thread[row] === thread))
      visit(row, id[node], () => positionOf(stacks, payerOf(row)));
  });
}

/**
 * How much of a function's own cost the filters leave, and what it has gained from hidden callees.
 * @param {ReportModel} model @param {number} event @param {boolean} isBase
 */
function remainderOf(model, event, isBase = false) {
  const [whole, left] = [model.wholeCostsOf(event), model.costsOf(event)].map(
    (costs) => (isBase ? (costs.base ?? costs) : costs).self,
  );
  return {
    /** @param {number} id @param {number} cost */
    scale: (id, cost) => (left[id] < whole[id] ? Math.round((cost * left[id]) / whole[id]) : cost),
    gain: (/** @type {number} */ id) => Math.max(left[id] - whole[id], 0),
    hasChanged: (/** @type {number} */ id) => left[id] !== whole[id],
  };
}

/** @param {ReportModel} model @param {import("quern/data.js").Lines} whole @returns {import("quern/data.js").Lines} */
function scaledLines(model, whole) {
  const sides = (whole.base ? [false, true] : [false]).map((isBase) => ({
    columns: (isBase && whole.base) || whole.costs,
    remainders: model.byShownEvent((event) => remainderOf(model, event, isBase)),
  }));
  const all = sides.flatMap(({ remainders }) => Object.values(remainders));
  const gainers = [...model.data.functions.name.keys()].filter((id) =>
    all.some(({ gain }) => gain(id)),
  );
  const [costs, base] = sides.map(({ columns, remainders }) =>
    remainders.map(({ scale, gain }, event) => [
      ...whole.function.map((id, i) => scale(id, columns[event][i])),
      ...gainers.map(gain),
    ]),
  );
  const ids = [...whole.function, ...gainers];
  return {
    ...{ ...whole, function: ids, costs, base },
    // The first file is the one without a name.
    file: [...whole.file, ...gainers.map(() => 0)],
    line: [...whole.line, ...gainers.map(() => 0)],
    isBound: ids.map((id) => (all.some(({ hasChanged }) => hasChanged(id)) ? ESTIMATE : EXACT)),
  };
}

/** @param {ReportModel} model @param {Stacks} stacks @param {import("quern/data.js").Lines} whole */
export function filteredLines(model, stacks, whole) {
  const { positions } = stacks.table;
  if (!positions) return scaledLines(model, whole);
  const { files } = positions;
  const fileIndexes = new Map(files.map((name, index) => [name, index]));
  /** @type {import("quern/data.js").Lines & {costs: number[][]}} */
  const lines = {
    function: [],
    file: [],
    line: [],
    files,
    leftOut: 0,
    costs: model.byShownEvent(() => []),
  };
  const known = new Map();
  eachRow(stacks, (row, id, position) => {
    const { file, line } = position();
    const key = `${id} ${line} ${file}`;
    if (!known.has(key)) {
      known.set(key, lines.function.push(id) - 1);
      lines.file.push(fileIndexes.get(file) ?? 0);
      lines.line.push(line);
    }
    const at = known.get(key);
    lines.costs.forEach(
      (sums, event) => (sums[at] = (sums[at] ?? 0) + stacks.table.costs[event][row]),
    );
  });
  return lines;
}

/** @param {ReportModel} model @param {Stacks} stacks @param {number} own @param {Entry[]} whole @returns {Entry[]} */
function selfEntries(model, stacks, own, whole) {
  const blank = { callee: -1, calls: 0, bound: EXACT };
  if (stacks.table.positions) {
    /** @type {Entry[]} */
    const entries = [];
    eachRow(stacks, (row, id, position) => {
      if (id !== own) return;
      const costs = model.byShownEvent((event) => stacks.table.costs[event][row]);
      entries.push({ ...position(), ...blank, costs });
    });
    return entries;
  }
  const remainders = model.byShownEvent((event) => remainderOf(model, event));
  const bound = remainders.some(({ hasChanged }) => hasChanged(own)) ? ESTIMATE : EXACT;
  const scaled = whole
    .filter(({ callee }) => callee < 0)
    .map((entry) => ({
      ...{ ...entry, bound },
      costs: remainders.map(({ scale }, event) => scale(own, entry.costs[event])),
    }));
  return [
    ...scaled,
    { ...NOWHERE, ...blank, bound, costs: remainders.map(({ gain }) => gain(own)) },
  ];
}

/**
 * Of one event, since an estimate has other stacks for each.
 * @param {ReportModel} model @param {number} event @param {number} own
 * @param {(position: Position, callee: number) => Position} place
 */
function callEntries(model, event, own, place) {
  const stacks = model.stacksOf(event, true);
  if (!stacks || model.data.events[event].has_inclusive === false) return [];
  const { shape } = stacks;
  const totals = totalByNode(shape, selfByNode(stacks, stacks.costs));
  const calls = event === model.eventIndex ? callsByNode(stacks) : [];
  const bound = model.stackBound;
  /** @type {Entry[]} */
  const entries = [];
  const countedUpTo = new Map();
  for (let node = 1; node < shape.count; node++) {
    const callee = shape.id[node];
    if (shape.id[shape.parent[node]] !== own || callee < 0) continue;
    const site = place(positionOf(stacks, shape.siteOf(node)), callee);
    const key = keyOf({ ...site, callee });
    const isNested = node < countedUpTo.get(key);
    if (!isNested) countedUpTo.set(key, shape.end[node]);
    const costs = model.byShownEvent((shown) => (shown === event && !isNested ? totals[node] : 0));
    entries.push({ ...site, callee, bound, costs, calls: calls[node] ?? 0 });
  }
  return entries;
}

/** @param {Position & {callee: number}} entry */
const keyOf = ({ file, line, address, callee }) => `${address} ${line} ${callee} ${file}`;

/**
 * The entries of the selected function, in no order.
 * @param {ReportModel} model @param {Stacks} stacks @param {Entry[]} whole Without the filters.
 * @param {(position: Position) => Position} round To a line, or to an instruction.
 */
export function filteredEntries(model, stacks, whole, round) {
  const own = model.selected;
  // Estimated stacks do not say where a call stands, but the whole profile may leave no choice.
  /** @type {Map<number, Position | undefined>} */
  const soleSites = new Map();
  for (const { file, line, address, callee } of whole.filter(({ jump }) => !jump))
    soleSites.set(callee, soleSites.has(callee) ? undefined : { file, line, address });
  /** @param {Position} position @param {number} callee */
  const place = (position, callee) =>
    position.line || position.address !== "0"
      ? round(position)
      : (soleSites.get(callee) ?? position);

  /** @type {Map<string, Entry>} */
  const sums = new Map();
  for (const entry of [
    ...selfEntries(model, stacks, own, whole).map((one) => ({ ...one, ...round(one) })),
    ...model.shownEvents.flatMap((event) => callEntries(model, event, own, place)),
  ]) {
    const sum = sums.get(keyOf(entry));
    if (!sum) {
      sums.set(keyOf(entry), entry);
      continue;
    }
    sum.calls += entry.calls;
    entry.costs.forEach((cost, event) => (sum.costs[event] += cost));
  }
  return [...sums.values()].filter(({ calls, costs }) => calls || costs.some(Boolean));
}
