// The data, as the current view selects it.

import { buildTree } from "quern/boxes.js";
import { costText, hasUnit, shareText } from "quern/format.js";
import { decodeName } from "quern/labels.js";
import { Store } from "quern/state.js";

export class Model {
  /** @param {(name: string) => any} part */
  constructor(part) {
    this.part = part;
    /** @type {import("quern/data.js").Main} */
    this.data = part("main");
    this.store = new Store(this.data.start);
    /** @type {Map<object, import("quern/boxes.js").Tree>} */
    this.trees = new Map();
    /** @type {Map<number, import("quern/labels.js").Name>} */
    this.names = new Map();
  }

  get state() {
    return this.store.state;
  }

  get eventIndex() {
    return this.data.events[this.state.event] ? this.state.event : this.store.start.event;
  }

  get event() {
    return this.data.events[this.eventIndex];
  }

  get view() {
    return this.data.report?.threads[this.state.thread - 1] === undefined ? 0 : this.state.thread;
  }

  /** @returns {import("quern/data.js").Costs} */
  get costs() {
    return this.part(`costs/${this.view}/${this.eventIndex}`);
  }

  get compares() {
    return Boolean(this.costs.base);
  }

  /** Undefined if the page had no room for it. @returns {import("quern/data.js").TreeData | undefined} */
  get treeData() {
    return this.part(`tree/${this.view}/${this.eventIndex}`);
  }

  get tree() {
    const source = this.treeData;
    if (source && !this.trees.has(source)) this.trees.set(source, buildTree(source));
    return source && this.trees.get(source);
  }

  /** The function that drives the panes, where there is one. */
  get selected() {
    return NaN;
  }

  /** What goes before an inclusive cost. @param {number | undefined} isBound */
  mark(isBound) {
    return this.data.functions.isEstimate ? "~" : isBound ? "≤" : "";
  }

  /** @param {number} id */
  functionMark(id) {
    return this.mark(this.data.functions.isBound[id]);
  }

  /** @param {number} id A function, or one of the ids that boxes.js gives to other boxes. */
  name(id) {
    return this.data.functions.name[id] ?? (id === -1 ? "all" : "(left out)");
  }

  /** @param {number} id */
  nameParts(id) {
    const name =
      this.names.get(id) ?? decodeName(this.name(id), this.data.functions.parts[id] ?? "");
    this.names.set(id, name);
    return name;
  }

  /** @param {number} id */
  inlinedMark(id) {
    return ["", "partly inlined", "inlined"][this.data.functions.inlined[id]] ?? "";
  }

  /** @param {number} id */
  place(id) {
    const { functions, paths } = this.data;
    return [paths[functions.file[id]], paths[functions.object[id]]].filter(Boolean);
  }

  /** @param {number} cost */
  cost(cost) {
    return costText(this.event, cost);
  }

  /** @param {number} cost */
  costWithUnit(cost) {
    const name = this.data.about.countName;
    if (name) return `${costText({ ...this.event, unit: "", nanoseconds: 0 }, cost)} ${name}`;
    return hasUnit(this.event) ? this.cost(cost) : `${this.cost(cost)} ${this.event.name}`;
  }

  /** @param {number} before @param {number} after */
  change(before, after) {
    return (after > before ? "+" : "") + this.cost(after - before);
  }

  /** @param {number} before @param {number} after */
  growth(before, after) {
    if (!before || !after) return before ? "vanished" : after ? "new" : "";
    return (after > before ? "+" : "") + shareText(after - before, before);
  }

  /** @param {number} cost */
  share(cost) {
    return shareText(cost, this.costs.total);
  }

  /** That of the stacks drawn, which lack those with a negative cost. */
  get drawnTotal() {
    return this.treeData?.cost[0] ?? 0;
  }
}
