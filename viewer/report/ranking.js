// The rows of the table beside the panes: which there are, their figures, and their order.

import { ESTIMATE, EXACT, LOWER, UPPER } from "quern/format.js";
import { selfByNode } from "quern/stack_tree.js";
import { sumByKey } from "quern/sums.js";

/** @typedef {import("quern/report/model.js").ReportModel} ReportModel */
/** @typedef {import("quern/data.js").Table | "line"} Grouping */
/** @typedef {"self" | "inclusive" | "calls"} Metric */
/** @typedef {{metric: Metric, event: number}} Measure */

/**
 * @typedef {object} Row
 * @property {Grouping} kind
 * @property {number} index Among those of its kind.
 * @property {number} id Of its function, or -1 for a file or an object.
 * @property {Row[]} [members]
 * @property {boolean} [isPartial] The search has left out some of its functions.
 */

/** In a comparison a value is a change. @typedef {(row: Row) => {value: number, bound: number}} Figure */

/** @type {Grouping[]} */
export const GROUPINGS = ["function", "file", "object", "line"];

/** Ignores case. Text that is no regular expression means itself. @param {string} text */
export function matcherOf(text) {
  /** @param {string} name */
  const hasText = (name) => name.toLowerCase().includes(text.toLowerCase());
  try {
    const pattern = new RegExp(text, "i");
    return /[\\^$.*+?()[\]{}|]/.test(text)
      ? (/** @type {string} */ name) => pattern.test(name) || hasText(name)
      : (/** @type {string} */ name) => pattern.test(name);
  } catch {
    return hasText;
  }
}

export class Ranking {
  /** @param {ReportModel} model @param {Grouping} grouping @param {string} find */
  constructor(model, grouping, find) {
    this.model = model;
    this.grouping = grouping;
    this.matches = find ? matcherOf(find) : () => true;
    const { functions, paths } = model.data;
    const foundPaths = paths.map((path) => path !== "" && this.matches(path));
    this.isFound = (/** @type {number} */ id) =>
      foundPaths[functions.file[id]] ||
      foundPaths[functions.object[id]] ||
      this.matches(functions.name[id]);
    const presences = model.shownEvents.map((event) => model.presenceIn(event));
    this.present = [...functions.name.keys()].filter((id) => presences.some((has) => has(id)));
    /** Functions or lines. @type {Row[]} */
    this.found = grouping === "line" ? this.findLines() : this.findFunctions();
    /** @type {Row[]} */
    this.groups = grouping === "file" || grouping === "object" ? this.group(grouping, !find) : [];
  }

  /** @returns {Row[]} */
  findFunctions() {
    return this.present.filter(this.isFound).map((id) => ({ kind: "function", index: id, id }));
  }

  /** @returns {Row[]} */
  findLines() {
    const { lines, shownEvents } = this.model;
    if (!lines) return [];
    const foundFiles = lines.files.map((path) => path !== "" && this.matches(path));
    const columns = shownEvents.flatMap((event) => [lines.costs[event], lines.base?.[event] ?? []]);
    return lines.function.flatMap((id, index) =>
      columns.some((costs) => costs[index]) && (foundFiles[lines.file[index]] || this.isFound(id))
        ? { kind: "line", index, id }
        : [],
    );
  }

  /** @param {"file" | "object"} kind @param {boolean} keepsEmpty @returns {Row[]} */
  group(kind, keepsEmpty) {
    const { calls, costs, data } = this.model;
    const groups = calls[kind].path.map((_, index) => ({
      ...{ kind, index, id: -1, isPartial: false },
      members: /** @type {Row[]} */ ([]),
    }));
    const byPath = new Map();
    for (const side of [calls.base, calls])
      side?.[kind].path.forEach((path, index) => byPath.set(path, groups[index]));
    const groupOf = (/** @type {number} */ id) => byPath.get(data.paths[data.functions[kind][id]]);
    for (const row of this.found) groupOf(row.id)?.members.push(row);
    for (const id of keepsEmpty ? [] : this.present)
      if (groupOf(id) && !this.isFound(id)) groupOf(id).isPartial = true;
    return groups.filter(
      ({ members, index }) => members.length || (keepsEmpty && costs[kind].inclusive[index]),
    );
  }

  /** Of a file or an object. @param {Row} row */
  pathOf({ kind, index }) {
    const { calls } = this.model;
    return kind === "line" ? "" : (calls[kind].path[index] ?? calls.base?.[kind].path[index] ?? "");
  }

  /** @param {Measure} measure @returns {Figure} */
  figureOf(measure) {
    const plain = this.plainFigureOf(measure);
    /** @type {Figure | undefined} */
    let partial;
    return (row) =>
      row.isPartial ? (partial ??= this.partialFigureOf(measure, plain))(row) : plain(row);
  }

  /** @param {Measure} measure @returns {Figure} */
  plainFigureOf({ metric, event }) {
    const { model } = this;
    const { calls, selfBound, functionBound } = model;
    const costs = model.costsOf(event);
    const lines = this.grouping === "line" ? model.lines : undefined;
    const isUnknown = metric === "inclusive" && model.data.events[event].has_inclusive === false;
    return ({ kind, index }) => {
      if (isUnknown) return { value: 0, bound: EXACT };
      if (kind === "line") {
        const value = (lines?.costs[event][index] ?? 0) - (lines?.base?.[event][index] ?? 0);
        return { value, bound: lines?.isBound?.[index] ?? EXACT };
      }
      if (metric === "calls") {
        const value = (calls[kind].calls[index] ?? 0) - (calls.base?.[kind].calls[index] ?? 0);
        return { value, bound: EXACT };
      }
      const [now, base] =
        kind === "function" ? [costs, costs.base] : [costs[kind], costs.base?.[kind]];
      const value = now[metric][index] - (base?.[metric][index] ?? 0);
      if (metric === "self") return { value, bound: selfBound };
      if (kind === "function") return { value, bound: functionBound(index) };
      return {
        value,
        bound: calls[kind].isBound[index] || (calls.base?.[kind].isBound[index] ?? EXACT),
      };
    };
  }

  /** Of the functions that the search has found in a group. @param {Measure} measure @param {Figure} plain @returns {Figure} */
  partialFigureOf({ metric, event }, plain) {
    const { has_inclusive: hasInclusive } = this.model.data.events[event];
    const overlaps = metric === "inclusive" && hasInclusive !== false;
    const stacks = overlaps ? this.model.stacksOf(event) : undefined;
    const sums = stacks && this.inclusiveOfGroups(stacks);
    return (row) => {
      const parts = (row.members ?? []).map(plain);
      const sum = parts.reduce((total, { value }) => total + value, 0);
      if (!overlaps || parts.length === 1) return { value: sum, bound: parts[0].bound };
      if (!sums)
        return { value: this.model.compares ? sum : Math.min(sum, plain(row).value), bound: UPPER };
      const { isEstimate, cutOut } = stacks.table;
      return {
        value: sums[row.index],
        bound: isEstimate ? ESTIMATE : cutOut.length ? LOWER : EXACT,
      };
    };
  }

  /** A stack counts once, however many of a group's functions it has. @param {import("quern/stack_tree.js").Stacks} stacks */
  inclusiveOfGroups(stacks) {
    const groupOf = new Int32Array(this.model.data.functions.name.length).fill(-1);
    for (const { members, index } of this.groups)
      for (const { id } of members ?? []) groupOf[id] = index;
    const count = this.groups.reduce((most, { index }) => Math.max(most, index + 1), 0);
    const [now, base] = [stacks.costs, stacks.baseCosts].map(
      (costs) =>
        sumByKey(
          stacks.shape,
          selfByNode(stacks, costs),
          count,
          (node) => groupOf[stacks.shape.id[node]] ?? -1,
        ).inclusive,
    );
    return now.map((cost, index) => cost - base[index]);
  }

  /** @param {Row} a @param {Row} b */
  compareNames(a, b) {
    const { lines } = this.grouping === "line" ? this.model : { lines: undefined };
    if (a.members) return this.pathOf(a).localeCompare(this.pathOf(b), "en");
    if (!lines) return a.id - b.id;
    const [first, second] = [a, b].map(({ index }) => lines.files[lines.file[index]]);
    return (
      Number(first > second) - Number(first < second) || lines.line[a.index] - lines.line[b.index]
    );
  }

  /**
   * @param {Measure | undefined} measure None sorts by name.
   * @param {string} order "up", "down", or "" for the largest first whatever their sign.
   */
  sort(measure, order) {
    const sign = order === "up" ? 1 : -1;
    const figures = (
      measure ? [measure, { ...measure, metric: /** @type {Metric} */ ("inclusive") }] : []
    ).map((one) => this.figureOf(one));
    /** @param {Row[]} rows */
    const sorted = (rows) => {
      if (!measure) return rows.sort((a, b) => sign * this.compareNames(a, b));
      const [first, second] = figures.map((figure) =>
        Float64Array.from(rows, (row) => (order ? figure(row).value : Math.abs(figure(row).value))),
      );
      const { runs } = this.model.data.events[measure.event];
      const isReal = (/** @type {number} */ at) =>
        Number(!order && measure.metric === "self" && Boolean(runs?.signs[rows[at].id]));
      return [...rows.keys()]
        .sort(
          (a, b) =>
            isReal(b) - isReal(a) ||
            sign * (first[a] - first[b] || second[a] - second[b]) ||
            rows[a].id - rows[b].id ||
            rows[a].index - rows[b].index,
        )
        .map((at) => rows[at]);
    };
    this.groups = sorted(this.groups);
    for (const group of this.groups) group.members = sorted(group.members ?? []);
    if (!this.groups.length) this.found = sorted(this.found);
  }
}
