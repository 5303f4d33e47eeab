// What a report adds to the data of a flame graph: a selection, calls and listings.

import { countText } from "quern/format.js";
import { Model } from "quern/model.js";

/** @typedef {"caller" | "callee"} End */

export class ReportModel extends Model {
  /** @param {(name: string) => any} part */
  constructor(part) {
    super(part);
    this.report = /** @type {import("quern/data.js").Report} */ (this.data.report);
    /** @type {Map<number[], number[][]>} */
    this.edgeLists = new Map();
    /** @type {Map<object, number>} */
    this.hottest = new Map();
  }

  /** Until the reader chooses one, it is the function that costs most, or changed most. */
  get selected() {
    const { costs, state } = this;
    if (state.fn in this.data.functions.name) return state.fn;
    let best = this.hottest.get(costs);
    if (best !== undefined) return best;
    const { self, base } = costs;
    const size = (/** @type {number} */ id) => Math.abs(self[id] - (base?.self[id] ?? 0));
    best = self.length ? 0 : NaN;
    for (let id = 1; id < self.length; id++) if (size(id) > size(best)) best = id;
    this.hottest.set(costs, best);
    return best;
  }

  /** @param {number} fn @param {"push" | "replace"} [entry] */
  select(fn, entry) {
    if (fn >= 0) this.store.set({ fn }, entry);
  }

  /** @returns {import("quern/data.js").Calls} */
  get calls() {
    return this.part(`calls/${this.view}`);
  }

  /** @returns {import("quern/data.js").Listings | undefined} */
  get listings() {
    return this.part(`listings/${this.view}`);
  }

  /** @returns {import("quern/data.js").Code | undefined} */
  get code() {
    return this.part("code");
  }

  /** Whether any function calls another. Without that, inclusive costs only repeat self costs. */
  get hasCalls() {
    return this.part("calls/0").edges.caller.length > 0;
  }

  /** @param {number} id */
  functionMark(id) {
    const { calls } = this;
    return this.mark(calls.function.isBound[id] || calls.base?.function.isBound[id]);
  }

  /** The edges that have a function at one end, hottest first. @param {number} id @param {End} end */
  edgesWith(id, end) {
    const ends = this.calls.edges[end];
    let lists = this.edgeLists.get(ends);
    if (!lists) {
      this.edgeLists.set(ends, (lists = Array.from(this.data.functions.name, () => [])));
      for (let edge = 0; edge < ends.length; edge++) lists[ends[edge]].push(edge);
    }
    const costs = this.costs.edges;
    return (lists[id] ?? [])
      .filter((edge) => costs[edge] || this.calls.edges.calls[edge])
      .sort((a, b) => Math.abs(costs[b]) - Math.abs(costs[a]));
  }

  /** A cost, as the switch between percent and absolute has it. @param {number} cost */
  amount(cost) {
    return this.state.percent ? this.share(cost) : this.cost(cost);
  }

  /** Whether there is a count, or a change in it, to show for a function. */
  get showsCalls() {
    return this.compares ? this.report.comparesCalls : this.report.countsCalls;
  }

  /** @param {number} calls */
  callsText(calls) {
    return this.report.countsCalls ? countText(calls) : "";
  }
}
