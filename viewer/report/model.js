// What a report adds to the data of a flame graph: a selection, calls and listings.

import { countText, ESTIMATE, EXACT, LOWER, shareText } from "quern/format.js";
import { Model } from "quern/model.js";
import { filteredCalls, filteredEdges, filteredLines } from "quern/report/filtered.js";
import { FunctionSums } from "quern/report/time/function_sums.js";
import { HeapTimeline } from "quern/report/time/heap.js";
import { Timeline } from "quern/report/time/timeline.js";
import { ASYNC } from "quern/stack_tree.js";
import { numbersOf } from "quern/state.js";

/** @typedef {"caller" | "callee"} End */

/** The first whose size is the largest, or NaN if all are 0. @param {number} count @param {(id: number) => number} valueOf */
function largestOf(count, valueOf) {
  let [best, record] = [NaN, 0];
  for (let id = 0; id < count; id++) {
    const size = Math.abs(valueOf(id));
    if (size > record) [best, record] = [id, size];
  }
  return best;
}

export class ReportModel extends Model {
  /** @param {(name: string) => any} part */
  constructor(part) {
    super(part);
    this.report = /** @type {import("quern/data.js").Report} */ (this.data.report);
    const [moments, sums] = [part("timeline"), part("sums")];
    this.functionSums = sums ? new FunctionSums(sums, sums.rows, part("stacks")) : undefined;
    this.heap = moments?.heap ? new HeapTimeline(moments, moments.heap, part("stacks")) : undefined;
    /** @type {Timeline | undefined} */
    this.timeline =
      this.heap ?? (moments ? new Timeline(moments, part("stacks")) : this.functionSums);
    if (this.timeline && sums) this.timeline.step = Math.max(this.timeline.step, sums.slice);
  }

  /** The sums by function, where they are all that the page knows of time. */
  get soleSums() {
    return this.timeline === this.functionSums ? this.functionSums : undefined;
  }

  get range() {
    return this.keep("range", [this.state.time], () => this.timeline?.rangeOf(this.state.time));
  }

  /** @param {boolean} wantsPositions */
  sharedTable(wantsPositions) {
    const { timeline, soleSums: sums, range } = this;
    if (!timeline || !range) return super.sharedTable(wantsPositions);
    const isDetailed = wantsPositions && Boolean(timeline.detailedRows);
    return this.keep(`table in range ${isDetailed}`, [range], () => {
      if (!sums) return timeline.tableIn(range, isDetailed ? this.part("positions") : undefined);
      const rows = this.keep("leaf rows", [], () => sums.leafRows(this.wholeShapeOf(sums.stacks)));
      return sums.estimateIn(range, rows);
    });
  }

  /** Where the stacks of the range are cut or an estimate, but its functions' costs are known. @param {number} event */
  knownSums(event) {
    const { functionSums, range, filters, view, data } = this;
    if (!functionSums || !range || filters.length) return undefined;
    return this.keep(`known sums ${event}`, [range, view], () =>
      functionSums.functionsIn(range, event, view, data.functions.name.length),
    );
  }

  get isEstimate() {
    return super.isEstimate && !this.knownSums(this.eventIndex);
  }

  /** @param {number} event */
  costsOf(event) {
    const [costs, known] = [super.costsOf(event), this.knownSums(event)];
    return known ? Object.assign(costs, known) : costs;
  }

  /** That of the figures which only the filtered stacks give. */
  get stackBound() {
    const table = this.filteredStacks?.table;
    const lacksFrames = table?.cutOut.length || this.data.functions.bound === LOWER;
    return table?.isEstimate ? ESTIMATE : lacksFrames ? LOWER : EXACT;
  }

  /** @param {number} id */
  name(id) {
    return this.timeline?.async?.names[ASYNC - id] ?? super.name(id);
  }

  /** Until the reader chooses one, it is the function that changed most, or costs most. */
  get selected() {
    const { costs, state } = this;
    if (state.fn in this.data.functions.name) return state.fn;
    return this.keep("hottest", [costs], () => {
      const { self, base } = costs;
      const change = (/** @type {number} */ id) => self[id] - (base?.self[id] ?? 0);
      const changed = base
        ? largestOf(self.length, (id) => (this.isReal(id, change(id)) ? change(id) : 0))
        : NaN;
      return Number.isNaN(changed) ? largestOf(self.length, (id) => self[id]) : changed;
    });
  }

  /** @param {number} fn @param {import("quern/state.js").Entry} [entry] */
  select(fn, entry) {
    if (fn >= 0) this.store.set({ fn }, entry);
  }

  /** The chosen event, and then those that have columns beside it. */
  get shownEvents() {
    const { eventIndex, isFiltered, state, data } = this;
    return this.keep("shown events", [eventIndex, isFiltered, state.also], () => {
      const others = numbersOf(state.also).filter(
        (event) => event in data.events && (!isFiltered || this.stacksOf(event)),
      );
      return [...new Set([eventIndex, ...others])];
    });
  }

  /** With holes for the other events. @template Value @param {(event: number) => Value} make */
  byShownEvent(make) {
    /** @type {Value[]} */
    const values = [];
    for (const event of this.shownEvents) values[event] = make(event);
    return values;
  }

  /** Undefined unless filters or a range of time are in force. */
  get filteredStacks() {
    return this.isFiltered ? this.stacks : undefined;
  }

  /** Likewise, with the positions of their frames if the page has those. */
  get detailedStacks() {
    return this.isFiltered ? this.stacksOf(this.eventIndex, true) : undefined;
  }

  /** @returns {import("quern/data.js").Calls} */
  get calls() {
    const stacks = this.filteredStacks;
    return stacks
      ? this.keep("calls", [stacks], () => filteredCalls(this, stacks))
      : this.part(`calls/${this.view}`);
  }

  /** @returns {import("quern/data.js").Edges & {costs: import("quern/data.js").Figures}} */
  get edges() {
    const { view, eventIndex, filteredStacks: stacks } = this;
    return this.keep("edges", [view, eventIndex, stacks], () =>
      stacks
        ? filteredEdges(this, stacks)
        : {
            ...this.part(`calls/${view}`).edges,
            costs: this.part(`costs/${view}/${eventIndex}`).edges,
          },
    );
  }

  /** @returns {import("quern/data.js").Lines | undefined} */
  get lines() {
    const [whole, stacks] = [this.part(`lines/${this.view}`), this.detailedStacks];
    return whole && stacks
      ? this.keep("lines", [stacks, this.shownEvents], () => filteredLines(this, stacks, whole))
      : whole;
  }

  /** Without any filter. @returns {import("quern/data.js").Listings | undefined} */
  get listings() {
    return this.part(`listings/${this.view}`);
  }

  /** @returns {import("quern/data.js").Code | undefined} */
  get code() {
    return this.part("code");
  }

  /** Those of its lines that the page holds, by number. @param {string} file */
  sourceOf(file) {
    return this.keep("sources", [], () => new Map(this.code?.sources)).get(file);
  }

  /** Whether any function calls another. Without that, inclusive costs only repeat self costs. */
  get hasCalls() {
    return this.part("calls/0").edges.caller.length > 0;
  }

  /** @returns {(id: number) => number} */
  get functionBound() {
    if (this.isFiltered) return this.knownSums(this.eventIndex) ? () => EXACT : super.functionBound;
    const { calls } = this;
    return (id) => calls.function.isBound[id] || (calls.base?.function.isBound[id] ?? 0);
  }

  /** Whether it has a cost or a call in this view, on either side. @param {number} event */
  presenceIn(event) {
    const { self, inclusive, base } = this.costsOf(event);
    const { calls } = this.calls.function;
    return (/** @type {number} */ id) =>
      Boolean(self[id] || inclusive[id] || base?.inclusive[id] || calls[id]);
  }

  /** The edges that have a function at one end, hottest first. @param {number} id @param {End} end */
  edgesWith(id, end) {
    const { costs, calls, [end]: ends } = this.edges;
    const lists = this.keep(`edges by ${end}`, [ends], () => {
      /** @type {number[][]} */
      const made = Array.from(this.data.functions.name, () => []);
      ends.forEach((own, edge) => made[own].push(edge));
      return made;
    });
    return (lists[id] ?? [])
      .filter((edge) => costs[edge] || calls[edge])
      .sort((a, b) => Math.abs(costs[b]) - Math.abs(costs[a]));
  }

  /** A cost, as the switch between percent and absolute has it. @param {number} cost @param {string} mark */
  amount(cost, mark, event = this.eventIndex) {
    return this.state.percent
      ? shareText(cost, this.costsOf(event).total, mark)
      : mark + this.cost(cost, event);
  }

  /** Texts as wide as any amount up to `largest`. @param {number} largest */
  widestAmounts(largest, event = this.eventIndex) {
    const { total, base } = this.costsOf(event);
    return this.state.percent
      ? [shareText(largest, base?.total ?? total, base ? "~ +" : "≤")]
      : this.widestCosts(largest, event);
  }

  /** Estimated stacks know no calls. */
  get countsCalls() {
    return this.filteredStacks?.table.countsCalls ?? this.report.countsCalls;
  }

  /** Whether there is a count, or a change in it, to show for a function. */
  get showsCalls() {
    return this.countsCalls && (!this.compares || this.report.comparesCalls);
  }

  /** @param {number} calls @param {number} [bound] Of the cost of these calls. */
  callsText(calls, bound) {
    return this.countsCalls ? (bound === ESTIMATE ? "~" : this.callsMark) + countText(calls) : "";
  }

  /** A frame that was cut out of a stack keeps its calls, so a count is exact or an estimate. */
  get callsMark() {
    return this.isFiltered && this.isEstimate ? "~" : "";
  }
}
