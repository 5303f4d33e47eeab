// The table of functions or lines, which stays in sight beside every pane.

import { offerActions } from "quern/actions.js";
import { element, fill, searchField, selector, wrap } from "quern/dom.js";
import { counted, countText } from "quern/format.js";
import { List } from "quern/list.js";
import { figureCell, functionCell, groupCell, lineCell, lineOf } from "quern/report/cells.js";
import { GROUPINGS, Ranking } from "quern/report/ranking.js";
import { numbersOf, withMember } from "quern/state.js";

/** @typedef {import("quern/report/ranking.js").Row} Row */
/** @typedef {import("quern/report/ranking.js").Measure} Measure */
/** @typedef {{key: string, title: string, hint: string, measure?: Measure}} Column */

const GROUPING_TITLES = { function: "None", file: "File", object: "Object", line: "Line" };
const ARROWS = { up: "▴", down: "▾", size: "↕" };

export class FunctionTable {
  /** @param {import("quern/report/model.js").ReportModel} model */
  constructor(model) {
    this.model = model;
    const { store } = model;
    this.groupings = GROUPINGS.filter((name) => name !== "line" || model.report.ranksLines);
    /** @type {Map<string, HTMLElement>} */
    this.headings = new Map();
    /** The row that the keyboard or a click has last moved to. @type {Row | undefined} */
    this.cursor = undefined;
    this.shown = { selected: NaN, grouping: "", order: "" };

    /** @type {List<Row>} */
    this.list = new List(
      "Functions",
      (row) => this.makeRow(row),
      (row) => (row.members ? this.open(row, !this.isOpen(row)) : this.go(row, "push")),
    );
    this.list.onMove = (row, entry) => (row.members ? (this.cursor = row) : this.go(row, entry));
    this.list.choosePinned = () => this.list.current;
    this.list.node.addEventListener("keydown", (event) => this.press(event));
    this.list.table.classList.add("functions");
    offerActions(model, this.list.node, (at) => this.list.itemAt(at));

    this.field = searchField("Find a function", (find) => store.set({ find }, "replace"));
    this.field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      this.goToFirstFound();
    });
    this.groupMenu = selector(
      "Group",
      this.groupings.map((name) => GROUPING_TITLES[name]),
      (index) => store.set({ group: this.groupings[index] }),
    );
    this.status = element("span.status", { role: "status" });
    this.notes = wrap(".notes");
    this.node = wrap(
      "section.pane.side",
      wrap(".toolbar", this.field, this.status, wrap("span.gap"), this.groupMenu.node),
      this.notes,
      this.list.table,
    );
  }

  /** @returns {import("quern/keys.js").Key[]} */
  get keys() {
    /** @template Item @param {Item[]} items @param {Item} item */
    const after = (items, item) => items[(items.indexOf(item) + 1) % items.length];
    return [
      {
        keys: ["s"],
        help: "Sort by the next column",
        act: () => this.sortBy(after(this.columns, this.sorted)),
      },
      {
        keys: ["g"],
        help: "Group by file, object or line",
        act: () => this.model.store.set({ group: after(this.groupings, this.grouping) }),
      },
    ];
  }

  get grouping() {
    return this.groupings.find((name) => name === this.model.state.group) ?? "function";
  }

  /** Other events show the kind of cost that the table is sorted by. @returns {Column[]} */
  get columns() {
    const { model, grouping } = this;
    const { shownEvents, compares, showsCalls, data } = model;
    const hasInclusive = model.hasCalls && grouping !== "line";
    const metric = hasInclusive && model.state.sort.startsWith("inclusive") ? "inclusive" : "self";
    return model.keep("columns", [shownEvents, grouping, metric, showsCalls], () => {
      const [event, ...others] = shownEvents;
      /** @param {string} key @param {string} title @param {Measure} measure */
      const column = (key, title, measure) => {
        const { name, meaning } = data.events[measure.event];
        const what =
          measure.metric === "calls"
            ? "calls"
            : `${measure.metric} ${name}${meaning && `: ${meaning}`}`;
        return { key, title: compares ? `Δ ${title}` : title, hint: `Sort by ${what}`, measure };
      };
      return [
        column("self", others.length ? data.events[event].name : "Self", { metric: "self", event }),
        hasInclusive && column("inclusive", "Inclusive", { metric: "inclusive", event }),
        ...others.map((other) => {
          const title = data.events[other].name + (metric === "self" ? "" : " incl.");
          return column(metric + other, title, { metric, event: other });
        }),
        showsCalls && grouping !== "line" && column("calls", "Calls", { metric: "calls", event }),
        { key: "name", title: grouping === "line" ? "Line" : "Function", hint: "Sort by name" },
      ].filter((one) => one !== false);
    });
  }

  get sorted() {
    const { columns } = this;
    return columns.find(({ key }) => key === this.model.state.sort) ?? columns[0];
  }

  /** A comparison opens with the largest changes of either sign. */
  get order() {
    const { state, compares } = this.model;
    return state.order === "up" || state.order === "down"
      ? state.order
      : compares
        ? "size"
        : "down";
  }

  /** @param {Column} column */
  sortBy({ key }) {
    const turns = key === this.sorted.key ? this.order === "down" : key === "name";
    this.model.store.set({ sort: key, order: turns ? "up" : "down" });
  }

  get ranking() {
    const { model, grouping, sorted } = this;
    const { costs, shownEvents, state } = model;
    const find = state.find.trim();
    return model.keep("ranking", [costs, shownEvents, grouping, find, sorted, state.order], () => {
      const ranking = new Ranking(model, grouping, find);
      ranking.sort(sorted.measure, state.order);
      return ranking;
    });
  }

  /** Each column's figures, and the largest of them. */
  get figures() {
    const { model, ranking, columns } = this;
    return model.keep("figures", [ranking, columns], () =>
      columns.flatMap(({ measure }) => {
        if (!measure) return [];
        const figure = ranking.figureOf(measure);
        /** @param {Row[]} rows */
        const largestOf = (rows) =>
          rows.reduce((most, row) => Math.max(most, Math.abs(figure(row).value)), 0);
        return {
          measure,
          figure,
          largest: largestOf(ranking.found),
          largestGroup: largestOf(ranking.groups),
        };
      }),
    );
  }

  /** For the address: the same in every event and thread. @param {Row} group */
  numberOf(group) {
    const { model } = this;
    const numbers = model.keep(
      "path numbers",
      [],
      () => new Map(model.data.paths.map((path, i) => [path, i])),
    );
    return numbers.get(this.ranking.pathOf(group)) ?? numbers.size + group.index;
  }

  /** Unless the reader has closed it, a group is open for the selection and for a search. @param {Row} group */
  isOpen(group) {
    const { state, selected } = this.model;
    const number = this.numberOf(group);
    if (numbersOf(state.closed).includes(number)) return false;
    return (
      numbersOf(state.opened).includes(number) ||
      state.find.trim() !== "" ||
      Boolean(group.members?.some(({ id }) => id === selected))
    );
  }

  /** @param {Row} group @param {boolean} isOpen */
  open(group, isOpen) {
    const { state, store } = this.model;
    const number = this.numberOf(group);
    this.cursor = group;
    store.set(
      {
        opened: withMember(state.opened, number, isOpen),
        closed: withMember(state.closed, number, !isOpen),
      },
      "replace",
    );
  }

  /** @param {number} id */
  groupOf(id) {
    return this.ranking.groups.find(({ members }) => members?.some((row) => row.id === id));
  }

  /** @param {Row} row @param {import("quern/state.js").Entry} entry */
  go(row, entry) {
    const { model } = this;
    this.cursor = row;
    if (row.kind === "line") {
      const { file, line } = lineOf(model, row);
      return model.store.set({ fn: row.id, at: `${line}:${file}`, view: "source" }, entry);
    }
    // The group that is left stays open, so that no row moves under the pointer.
    const left = this.groupOf(model.selected);
    const { opened } = model.state;
    const stays = left && this.isOpen(left);
    model.store.set(
      { fn: row.id, opened: stays ? withMember(opened, this.numberOf(left), true) : opened },
      entry,
    );
  }

  /** One whose own name is found comes before those that are found by their files. */
  goToFirstFound() {
    const rows = this.list.items.filter(({ members }) => !members);
    const first = rows.find(({ id }) => this.ranking.matches(this.model.name(id))) ?? rows[0];
    this.list.node.focus();
    if (first) this.go(first, "push");
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { list } = this;
    const row = list.items[list.current];
    const opens = event.key === "ArrowRight";
    if (
      !row ||
      !this.ranking.groups.length ||
      event.altKey ||
      !(opens || event.key === "ArrowLeft")
    )
      return;
    event.preventDefault();
    if (row.members && opens !== this.isOpen(row)) this.open(row, opens);
    else if (row.members && opens) list.moveTo(list.current + 1);
    else if (!row.members && !opens) list.moveTo(list.items.indexOf(this.groupOf(row.id) ?? row));
  }

  /** @param {Row[]} rows */
  currentOf(rows) {
    const { model, cursor } = this;
    const { selected, state } = model;
    if (cursor?.members && rows.includes(cursor)) return rows.indexOf(cursor);
    const own = rows.filter(({ id }) => id === selected);
    const chosen = own.find((row) => {
      const { file, line } = row.kind === "line" ? lineOf(model, row) : {};
      return state.at === `${line}:${file}`;
    });
    const row = chosen ?? own[0] ?? this.groupOf(selected);
    return row ? rows.indexOf(row) : -1;
  }

  showHeadings() {
    const { model, sorted, figures } = this;
    const nodes = this.columns.map(({ key, title, hint }) => {
      const click = () => this.sortBy({ key, title, hint });
      const node =
        this.headings.get(key) ?? element(key === "name" ? "button" : "button.number", { click });
      this.headings.set(key, node);
      node.title = hint;
      node.classList.toggle("sorted", key === sorted.key);
      fill(node, key === sorted.key ? `${ARROWS[this.order]} ${title}` : title);
      return node;
    });
    const columns = figures.map(({ measure, largest, largestGroup }, i) => {
      const most = Math.max(largest, largestGroup);
      const widest =
        measure.metric === "calls"
          ? [`+${countText(most)}`]
          : model.widestAmounts(most, measure.event);
      return { heading: nodes[i], widest: [`▾ ${this.columns[i].title}`, ...widest] };
    });
    this.list.setColumns(columns, nodes[figures.length]);
    this.node.style.setProperty("--figures-width", `${this.list.figuresWidth}px`);
  }

  update() {
    const { model, ranking, grouping, list, shown } = this;
    const { state, selected } = model;
    if (this.field.value !== state.find) this.field.value = state.find;
    this.groupMenu.show(this.groupings.indexOf(grouping));
    fill(this.status, counted(ranking.found.length, grouping === "line" ? "line" : "function"));
    const leftOut = grouping === "line" && model.lines?.leftOut;
    fill(
      this.notes,
      !!leftOut && wrap("span", `The ${countText(leftOut)} cheapest lines are left out.`),
      grouping === "line" &&
        Boolean(model.lines?.isBound?.some(Boolean)) &&
        wrap("span", "~ marks a line whose share of what is left of its function is an estimate."),
    );
    this.showHeadings();

    if (selected !== shown.selected) this.cursor = undefined;
    const rows = ranking.groups.length
      ? ranking.groups.flatMap((group) =>
          this.isOpen(group) ? [group, ...(group.members ?? [])] : group,
        )
      : ranking.found;
    list.show(rows, this.currentOf(rows));
    // Whoever sorts or searches wants to see the top. The selection is then pinned to the edge.
    const order = JSON.stringify([this.sorted.key, state.order, state.find, grouping === "line"]);
    if (shown.order && order !== shown.order && selected === shown.selected)
      list.node.scrollTop = 0;
    else if (grouping !== shown.grouping) list.reveal();
    this.shown = { selected, grouping, order };
  }

  /** @param {Row} row */
  makeRow(row) {
    const { model, ranking } = this;
    const cells = this.figures.map(({ measure, figure, largest, largestGroup }) =>
      figureCell(model, measure, figure(row), row.members ? largestGroup : largest, row),
    );
    if (row.members)
      return wrap(".row.section", ...cells, groupCell(ranking, row, this.isOpen(row)));
    return wrap(
      ".row",
      ...cells,
      row.kind === "line" ? lineCell(model, row) : functionCell(ranking, row),
    );
  }
}
