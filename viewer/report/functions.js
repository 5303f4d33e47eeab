// The table of functions, which stays in sight beside every pane.

import { element, fill, searchField, selector, wrap } from "quern/dom.js";
import { baseName, countText, shareText } from "quern/format.js";
import { barCell, List } from "quern/list.js";
import { nameNode } from "quern/names.js";

/** @typedef {import("quern/data.js").Table} Table */
/** A function's id, or for a file or an object its index with all bits flipped. @typedef {number} Row */

/** @type {Table[]} */
const GROUPINGS = ["function", "file", "object"];

/** @param {number} row */
const indexOf = (row) => (row < 0 ? ~row : row);

/** Ignores case. Text that is no regular expression means itself. @param {string} text */
function matcherOf(text) {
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

export class FunctionTable {
  /** @param {import("quern/report/model.js").ReportModel} model */
  constructor(model) {
    this.model = model;
    const { store } = model;
    /** The rows by group, before any is closed. @type {Map<Row, Row[]>} */
    this.groups = new Map();
    /** @type {Set<Row>} */
    this.opened = new Set();
    this.madeFor = "";
    this.shownSelection = NaN;
    this.largest = { self: 0, inclusive: 0 };

    /** @type {List<Row>} */
    this.list = new List(
      "Functions",
      (row) => this.makeRow(row),
      (row) => (row < 0 ? this.toggle(row) : model.select(row)),
    );
    this.list.onMove = (row) => model.select(row, "replace");
    this.field = searchField("Find a function", (find) => store.set({ find }, "replace"));
    this.field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      this.list.node.focus();
      model.select(this.list.items.find((row) => row >= 0) ?? -1);
    });
    this.grouping = selector("Group", ["None", "File", "Object"], (index) =>
      store.set({ group: GROUPINGS[index] }),
    );
    this.status = element("span.status", { role: "status" });
    this.heading = wrap(".row.heading");
    this.columns = this.listColumns().map(([key, title]) => {
      const click = () => this.sortBy(key);
      const node = element(key === "name" ? "button" : "button.number", { click }, title);
      return { key, title, node };
    });
    fill(this.heading, ...this.columns.map(({ node }) => node));
    this.table = wrap(".table.functions", this.heading, this.list.node);
    this.node = wrap(
      "section.pane.side",
      wrap(".toolbar", this.field, this.status, wrap("span.gap"), this.grouping.node),
      this.table,
    );
  }

  listColumns() {
    const { compares, showsCalls, hasCalls } = this.model;
    const columns = [
      ["self", compares ? "Δ Self" : "Self"],
      ["inclusive", compares ? "Δ Inclusive" : "Inclusive"],
      ["calls", compares ? "Δ Calls" : "Calls"],
      ["name", "Function"],
    ];
    return columns.filter(
      ([key]) => (key !== "calls" || showsCalls) && (key !== "inclusive" || hasCalls),
    );
  }

  /** @returns {import("quern/keys.js").Key[]} */
  get keys() {
    const { store } = this.model;
    const nextGroup = () => GROUPINGS[(GROUPINGS.indexOf(this.group) + 1) % GROUPINGS.length];
    const nextColumn = () => {
      const at = this.columns.findIndex(({ key }) => key === store.state.sort);
      return this.columns[(at + 1) % this.columns.length].key;
    };
    return [
      { keys: ["/"], help: "Find a function", act: () => this.field.select() },
      { keys: ["s"], help: "Sort by the next column", act: () => this.sortBy(nextColumn()) },
      {
        keys: ["g"],
        help: "Group by file or object",
        act: () => store.set({ group: nextGroup() }),
      },
    ];
  }

  get group() {
    return GROUPINGS.find((name) => name === this.model.state.group) ?? "function";
  }

  /** @param {string} sort */
  sortBy(sort) {
    const { state, store } = this.model;
    store.set({ sort, ascending: sort === state.sort ? !state.ascending : sort === "name" });
  }

  /** A column's values, which in a comparison are changes. @param {Table} table @param {string} key */
  column(table, key) {
    const { costs, calls } = this.model;
    /** @param {import("quern/data.js").Sums} [sums] @param {import("quern/data.js").CallCounts} [counts] */
    const pick = (sums, counts) => {
      const rows = table === "function" ? sums : sums?.[table];
      return key === "calls" ? counts?.[table].calls : rows?.[key === "inclusive" ? key : "self"];
    };
    const [now = [], base] = [pick(costs, calls), pick(costs.base, calls.base)];
    return (/** @type {number} */ index) => now[index] - (base?.[index] ?? 0);
  }

  /** @param {Row} row */
  pathOf(row) {
    const { calls } = this.model;
    return calls[this.group].path[~row] ?? calls.base?.[this.group].path[~row] ?? "";
  }

  /** @param {Row[]} rows Either all functions or all groups. */
  sort(rows) {
    const { sort, ascending } = this.model.state;
    const sign = ascending ? 1 : -1;
    if (sort === "name" && rows[0] >= 0) return rows.sort((a, b) => sign * (a - b));
    if (sort === "name")
      return rows.sort((a, b) => sign * this.pathOf(a).localeCompare(this.pathOf(b), "en"));
    const [first, second] = [sort, "inclusive"].map((key) => {
      const value = this.column(rows[0] < 0 ? this.group : "function", key);
      return (/** @type {Row} */ row) => Math.abs(value(indexOf(row)));
    });
    return rows.sort((a, b) => sign * (first(a) - first(b) || second(a) - second(b)));
  }

  matchingFunctions() {
    const { data, state, costs, calls } = this.model;
    const matches = matcherOf(state.find);
    const ids = [];
    for (let id = 0; id < data.functions.name.length; id++) {
      const isPresent =
        costs.self[id] ||
        costs.inclusive[id] ||
        costs.base?.inclusive[id] ||
        calls.function.calls[id];
      if (isPresent && (!state.find || matches(data.functions.name[id]))) ids.push(id);
    }
    return ids;
  }

  /** @param {number[]} ids */
  groupFunctions(ids) {
    const { calls, data, state } = this.model;
    const { group } = this;
    if (group === "function") return new Map([[0, ids]]);
    const rows = this.sort(calls[group].path.map((_, index) => ~index));
    /** @type {Map<Row, Row[]>} */
    const groups = new Map(rows.map((row) => [row, []]));
    const byPath = new Map();
    for (const side of [calls.base, calls])
      side?.[group].path.forEach((path, index) => byPath.set(path, groups.get(~index)));
    for (const id of ids) byPath.get(data.paths[data.functions[group][id]])?.push(id);
    return new Map([...groups].filter(([, members]) => members.length || !state.find));
  }

  rebuild() {
    const ids = this.sort(this.matchingFunctions());
    this.groups = this.groupFunctions(ids);
    this.opened = new Set(this.model.state.find ? this.groups.keys() : []);
    for (const key of /** @type {const} */ (["self", "inclusive"])) {
      const value = this.column("function", key);
      this.largest[key] = this.model.costs.self.reduce(
        (most, _, id) => Math.max(most, Math.abs(value(id))),
        0,
      );
    }
    fill(this.status, `${countText(ids.length)} function${ids.length === 1 ? "" : "s"}`);
  }

  get rows() {
    return this.group === "function"
      ? (this.groups.get(0) ?? [])
      : [...this.groups].flatMap(([row, ids]) => (this.opened.has(row) ? [row, ...ids] : row));
  }

  /** @param {Row} row */
  toggle(row) {
    if (!this.opened.delete(row)) this.opened.add(row);
    const { rows } = this;
    this.list.show(rows, rows.indexOf(row));
  }

  update() {
    const { state, selected, eventIndex, view } = this.model;
    const { find, sort, ascending } = state;
    const wanted = JSON.stringify([eventIndex, view, find, sort, ascending, this.group]);
    const isNew = wanted !== this.madeFor;
    if (isNew) this.rebuild();
    if (selected !== this.shownSelection) {
      for (const [row, ids] of this.groups) if (ids.includes(selected)) this.opened.add(row);
    }
    if (isNew || selected !== this.shownSelection) {
      const { rows } = this;
      this.list.show(rows, rows.indexOf(selected));
    }
    // Whoever sorts or searches wants to see the top.
    if (isNew && this.madeFor && selected === this.shownSelection) this.list.node.scrollTop = 0;
    this.madeFor = wanted;
    this.shownSelection = selected;

    if (this.field.value !== find) this.field.value = find;
    this.grouping.show(GROUPINGS.indexOf(this.group));
    const width = state.percent ? 76 : 104;
    const inclusive = this.model.hasCalls ? `${width}px` : "";
    const calls = this.model.showsCalls ? "76px" : "";
    this.table.style.setProperty("--columns", `${width - 8}px ${inclusive} ${calls} 1fr`);
    for (const { key, title, node } of this.columns) {
      node.classList.toggle("sorted", key === sort);
      fill(node, key === sort ? `${ascending ? "▴" : "▾"} ${title}` : title);
    }
    this.list.draw();
  }

  /** @param {Table} table @param {number} index @param {"self" | "inclusive"} key */
  costCell(table, index, key) {
    const { model } = this;
    const { costs, calls } = model;
    const isUnknown = key === "inclusive" && model.event.has_inclusive === false;
    const value = isUnknown ? 0 : this.column(table, key)(index);
    const isBound = calls[table].isBound[index] || calls.base?.[table].isBound[index];
    const mark = model.mark(key === "inclusive" ? isBound : 0);
    const share = value / (table === "function" ? this.largest[key] : costs.total);
    if (!costs.base) return barCell(value ? mark + model.amount(value) : "–", share);
    const size = model.state.percent ? shareText(value, costs.base.total) : model.cost(value);
    const cell = barCell(value ? `${mark && "~ "}${value > 0 ? "+" : ""}${size}` : "–", share);
    cell.classList.add(value > 0 ? "grew" : value < 0 ? "fell" : "muted");
    return cell;
  }

  /** @param {Row} row */
  nameCell(row) {
    const { model } = this;
    if (row < 0) {
      const path = this.pathOf(row);
      const arrow = !this.groups.get(row)?.length ? "" : this.opened.has(row) ? "▾" : "▸";
      return element("span", { title: path }, wrap("span.arrow", arrow), baseName(path) || "???");
    }
    const { inclusive, base } = model.costs;
    const fate = base && !base.inclusive[row] !== !inclusive[row];
    return element(
      `span.name.${this.group === "function" ? "" : "member"}`,
      { title: [model.name(row), ...model.place(row)].join("\n") },
      fate && wrap("b.badge", model.growth(base.inclusive[row], inclusive[row])),
      nameNode(model.nameParts(row)),
      wrap(
        "span.place",
        [model.inlinedMark(row), baseName(model.place(row).at(-1) ?? "")]
          .filter(Boolean)
          .join(", "),
      ),
    );
  }

  /** @param {Row} row */
  makeRow(row) {
    const { compares, showsCalls } = this.model;
    const table = row < 0 ? this.group : "function";
    const calls = this.column(table, "calls")(indexOf(row));
    return wrap(
      row < 0 ? ".row.section" : ".row",
      this.costCell(table, indexOf(row), "self"),
      this.model.hasCalls && this.costCell(table, indexOf(row), "inclusive"),
      showsCalls &&
        wrap(
          "span.number.muted",
          !calls ? "–" : (compares && calls > 0 ? "+" : "") + countText(calls),
        ),
      this.nameCell(row),
    );
  }
}
