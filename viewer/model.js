// The data, as the current view selects it.

import { rootOf } from "quern/boxes.js";
import { CHANGES, originsOf, paletteOf } from "quern/colors.js";
import { costText, hasUnit, shareText } from "quern/format.js";
import { decodeName } from "quern/labels.js";
import { ALL, shapeOf, StackTree } from "quern/stack_tree.js";
import { Store } from "quern/state.js";

export class Model {
  /** @param {(name: string) => any} part */
  constructor(part) {
    this.part = part;
    /** @type {import("quern/data.js").Main} */
    this.data = part("main");
    this.store = new Store(this.data.start);
    /** @type {Map<string, {key: unknown[], value: any}>} */
    this.kept = new Map();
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

  /**
   * What `make` gave the last time, unless the key has changed since.
   * @template Value @param {string} name @param {unknown[]} key @param {() => Value} make @returns {Value}
   */
  keep(name, key, make) {
    let kept = this.kept.get(name);
    if (!kept?.key.every((part, i) => part === key[i]))
      this.kept.set(name, (kept = { key, value: make() }));
    return kept.value;
  }

  /** Undefined if the page had no room for it. */
  get tree() {
    const { view, eventIndex } = this;
    return this.keep("tree", [view, eventIndex], () => {
      /** @type {(import("quern/data.js").StackTable | undefined)[]} */
      const [shared, own] = [this.part("stacks"), this.part(`stacks/${view}/${eventIndex}`)];
      const table = shared ?? own;
      if (!table) return undefined;
      const shape = this.keep("shape", [table], () => shapeOf(table));
      return shared
        ? new StackTree(table, shape, table.costs[eventIndex], undefined, view)
        : new StackTree(table, shape, table.costs[0], table.costs[1], 0);
    });
  }

  /** @param {StackTree} tree */
  rootOf(tree) {
    const { reverse } = this.state;
    return this.keep(`root ${reverse}`, [tree], () => rootOf(tree, reverse));
  }

  get origins() {
    return this.keep("origins", [], () => originsOf(this));
  }

  /** The names of those that can be chosen, the default first. */
  get palettes() {
    const given = this.store.start.colors;
    const byOrigin = this.origins ? ["origin"] : [];
    const usual = this.tree?.hasTypes
      ? ["types", ...byOrigin, "hot"]
      : [...byOrigin, "hot", "types"];
    return [...new Set(given === "auto" ? usual : [given, ...usual])];
  }

  get paletteName() {
    const { palettes } = this;
    return palettes.find((name) => name === this.state.colors) ?? palettes[0];
  }

  get palette() {
    const { tree } = this;
    return this.keep("palette", [tree, this.state.colors], () =>
      this.compares || !tree ? CHANGES : paletteOf(this, this.paletteName, tree),
    );
  }

  /** What goes before a box's cost. @param {import("quern/boxes.js").Box} box */
  boxMark(box) {
    return box.id === ALL ? "" : box.course.tree.isEstimate ? "~" : box.isBound ? "≥" : "";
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

  /** @param {number} id A function, or one of the ids that stack_tree.js gives to other frames. */
  name(id) {
    return this.data.functions.name[id] ?? (id === ALL ? "all" : "(frames left out)");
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
    const name = this.eventIndex === this.store.start.event && this.data.about.countName;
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
    return this.tree?.total.cost[0] ?? 0;
  }
}
