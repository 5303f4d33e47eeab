// The data, as the current view selects it.

import { rootOf } from "quern/boxes.js";
import { changesOf, isPosition, originsOf, paletteOf } from "quern/colors.js";
import { filterShape, parseFilters } from "quern/filters.js";
import {
  costText,
  ESTIMATE,
  EXACT,
  hasUnit,
  LOWER,
  MARKS,
  shareText,
  UPPER,
} from "quern/format.js";
import { decodeName } from "quern/labels.js";
import { ALL, shapeOf, StackTree } from "quern/stack_tree.js";
import { Store } from "quern/state.js";
import { costsOfStacks } from "quern/sums.js";

export class Model {
  /** @param {(name: string) => any} part */
  constructor(part) {
    this.part = part;
    /** @type {import("quern/data.js").Main} */
    this.data = part("main");
    this.store = new Store(this.data.start);
    /** @type {Map<string, {key: unknown[], value: any}>} */
    this.kept = new Map();
    /** By a column that a table shares with its ranges of time. @type {Map<number[], import("quern/stack_tree.js").Shape>} */
    this.shapes = new Map();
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

  get costs() {
    return this.costsOf(this.eventIndex);
  }

  /** @param {number} event @returns {import("quern/data.js").Costs} */
  wholeCostsOf(event) {
    return this.part(`costs/${this.view}/${event}`);
  }

  /** @param {number} event @returns {import("quern/data.js").Costs} */
  costsOf(event) {
    const stacks = this.isFiltered && this.stacksOf(event);
    return stacks
      ? this.keep(`costs ${event}`, [stacks], () => costsOfStacks(stacks, this.data, event))
      : this.wholeCostsOf(event);
  }

  get compares() {
    return Boolean(this.wholeCostsOf(this.eventIndex).base);
  }

  /**
   * Whether a change of a function's cost is more than the noise of runs, as any is without them.
   * @param {number} id @param {number} change
   */
  isReal(id, change, event = this.eventIndex) {
    const { runs } = this.data.events[event];
    return !runs || runs.signs[id] === Math.sign(change);
  }

  get filters() {
    return this.keep("filters", [this.state.filters], () =>
      parseFilters(this.state.filters, this.data),
    );
  }

  /** Only a report can have one. @returns {import("quern/chips.js").Range | undefined} */
  get range() {
    return undefined;
  }

  /** By filters or by a range of time. Both need stacks, which the page may lack for this event. */
  get isFiltered() {
    return (this.filters.length > 0 || this.range !== undefined) && Boolean(this.stacks);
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

  /** Undefined if the page had no room for them. */
  get stacks() {
    return this.stacksOf(this.eventIndex);
  }

  /**
   * The table that has every event and thread, if any. A call graph has one only with positions.
   * @param {boolean} wantsPositions @returns {import("quern/data.js").StackTable | undefined}
   */
  sharedTable(wantsPositions) {
    const plain = this.part("stacks");
    return ((wantsPositions || !plain) && this.filters.length && this.part("positions")) || plain;
  }

  /** Without the filters. @param {import("quern/data.js").StackTable} table */
  wholeShapeOf(table) {
    const whole = this.shapes.get(table.rise) ?? shapeOf(table);
    this.shapes.set(table.rise, whole);
    return whole;
  }

  /** @param {import("quern/data.js").StackTable} table @param {number | string} user Each keeps its last. */
  shapeOf(table, user) {
    const { filters, data } = this;
    const whole = this.wholeShapeOf(table);
    return filters.length
      ? this.keep(`shape for ${user}`, [whole, filters], () => filterShape(whole, filters, data))
      : whole;
  }

  /** @param {number} event @returns {import("quern/stack_tree.js").Stacks | undefined} */
  stacksOf(event, wantsPositions = false) {
    const { view, filters, range } = this;
    return this.keep(`stacks ${event} ${wantsPositions}`, [view, filters, range], () => {
      const shared = this.sharedTable(wantsPositions);
      const table = shared ?? this.part(`stacks/${view}/${event}`);
      if (!table) return undefined;
      const shape = this.shapeOf(table, shared ? `all events ${Boolean(table.positions)}` : event);
      return shared
        ? { table, shape, costs: table.costs[event], baseCosts: undefined, thread: view }
        : { table, shape, costs: table.costs[0], baseCosts: table.costs[1], thread: 0 };
    });
  }

  get tree() {
    const { stacks } = this;
    return this.keep("tree", [stacks], () => stacks && new StackTree(stacks));
  }

  /** Undefined without a valid search. */
  get search() {
    const { tree, data } = this;
    const text = this.state.search.trim();
    return this.keep("search", [tree, text], () => {
      try {
        return text ? tree?.search(new RegExp(text), data.functions.name) : undefined;
      } catch {
        return undefined;
      }
    });
  }

  /** Why no function has a cost. */
  get emptyText() {
    const { data, event, view } = this;
    if (!data.functions.name.length) return "The profile is empty";
    if (this.isFiltered && this.wholeCostsOf(this.eventIndex).total)
      return this.filters.length ? "The filters leave nothing" : "This range of time has no cost";
    const owner = view ? `The thread ${data.report?.threads[view - 1]}` : "The profile";
    return `${owner} has no cost for ${event.name}`;
  }

  /** Whether the filters would have to see frames that the page has left out. */
  get filtersMissFrames() {
    const { tree, filters, data } = this;
    return this.keep("misses", [tree], () =>
      filters.some(
        ({ choosesStacks, matches }) =>
          choosesStacks && [...(tree?.cutOut ?? [])].some((id) => matches(id, data)),
      ),
    );
  }

  /** Of its stacks. */
  get whyEstimated() {
    return this.range
      ? "The page has too many stacks to follow a range of time with them, so each function's self cost in the range is shared among its stacks as in the whole recording."
      : "The profile holds a call graph, not stacks.";
  }

  /** Of all costs. */
  get isEstimate() {
    return (
      this.data.functions.isEstimate ||
      (this.isFiltered && (Boolean(this.stacks?.table.isEstimate) || this.filtersMissFrames))
    );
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
      this.compares || !tree ? changesOf(this) : paletteOf(this, this.paletteName, tree),
    );
  }

  /** What goes before a box's cost. @param {import("quern/boxes.js").Box} box */
  boxMark(box) {
    if (this.isFiltered && this.isEstimate) return MARKS[ESTIMATE];
    return box.id === ALL ? "" : box.course.tree.isEstimate ? "~" : box.isBound ? "≥" : "";
  }

  /** The function that drives the panes, where there is one. */
  get selected() {
    return NaN;
  }

  /** What goes before a cost. @param {number | undefined} bound */
  mark(bound) {
    if (this.isEstimate) return MARKS[ESTIMATE];
    return MARKS[bound === UPPER ? this.data.functions.bound : (bound ?? EXACT)];
  }

  /** A hidden frame's cost cannot reach a caller that was cut out. */
  get selfBound() {
    return this.filters.some(({ hides }) => hides) && this.tree?.isCut ? LOWER : EXACT;
  }

  /** Of a function's inclusive cost. @returns {(id: number) => number} */
  get functionBound() {
    const cutOut = this.isFiltered ? this.tree?.cutOut : undefined;
    const { isBound, bound } = this.data.functions;
    return (id) => (!cutOut ? isBound[id] : cutOut.has(id) || bound === LOWER ? LOWER : EXACT);
  }

  /** @param {number} id */
  functionMark(id) {
    return this.mark(this.functionBound(id));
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
    const [file, object] = [paths[functions.file[id]], paths[functions.object[id]]];
    return isPosition(object) ? [`${file}:${object}`] : [file, object].filter(Boolean);
  }

  /** @param {number} cost */
  cost(cost, event = this.eventIndex) {
    return costText(this.data.events[event], cost);
  }

  /** Texts as wide as that of any cost up to `largest`, with a mark and a sign. @param {number} largest */
  widestCosts(largest, event = this.eventIndex) {
    const before = this.compares ? "~ +" : "≤";
    const { unit, nanoseconds } = this.data.events[event];
    const usual = nanoseconds ? "0.00 ms" : unit === "bytes" ? "0,000 MiB" : "0";
    return [before + this.cost(largest, event), before + usual];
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

  /** That of the stacks drawn, which lack those with a negative cost. */
  get drawnTotal() {
    return this.tree?.total.cost[0] ?? 0;
  }
}
