// The panes for source and for instructions.

import { offerActions } from "quern/actions.js";
import { copy } from "quern/clipboard.js";
import { element, fill, searchField, wrap } from "quern/dom.js";
import { baseName, counted } from "quern/format.js";
import { column, List } from "quern/list.js";
import { entriesOf } from "quern/report/entries.js";
import { rowsByInstruction, rowsByLine } from "quern/report/listing.js";
import { codeNotes } from "quern/report/code_notes.js";
import { matcherOf } from "quern/report/ranking.js";

/** @typedef {import("quern/report/listing.js").Row} Row */

export class CodePane {
  /** @param {import("quern/report/model.js").ReportModel} model @param {import("quern/report/entries.js").Kind} kind */
  constructor(model, kind) {
    this.model = model;
    this.kind = kind;
    /** @type {Row[]} */
    this.rows = [];
    /** By event: the largest self cost of a row. @type {number[]} */
    this.largest = [];
    /** The rows that the search has found. @type {Set<Row>} */
    this.found = new Set();
    const what = kind === "lines" ? "the source" : "the instructions";
    /** @type {List<Row>} */
    this.list = new List(
      kind === "lines" ? "Source" : "Instructions",
      (row) => this.makeRow(row),
      (row) => this.follow(row),
    );
    this.list.leastNameWidth = 0;
    this.list.onMove = () => model.store.set({ row: this.list.current }, "replace");
    this.list.choosePinned = (first) => this.titleAbove(first);
    this.list.table.classList.add("code", kind);
    offerActions(model, this.list.node, (at) => {
      const row = this.list.itemAt(at);
      return row?.kind === "call" && row.entry ? { id: row.entry.callee } : undefined;
    });

    this.field = searchField(`Find in ${what}`, () => this.search());
    this.field.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.step(event.shiftKey ? -1 : 1);
    });
    this.status = element("span.status", { role: "status" });
    const click = () => copy(this.text(), what);
    this.toolbar = wrap(
      ".toolbar",
      this.field,
      this.status,
      wrap("span.gap"),
      element("button", { title: `Copy ${what} shown here, without the costs`, click }, "Copy"),
    );
    this.notes = wrap(".notes");
    this.node = wrap("section.pane", this.toolbar, this.notes, this.list.table);
  }

  focus() {
    this.list.node.focus();
  }

  /** The row that says which file or line the one at `index` is from. @param {number} index */
  titleAbove(index) {
    const kind = this.kind === "lines" ? "title" : "origin";
    while (index >= 0 && this.rows[index]?.kind !== kind) index--;
    return index;
  }

  text() {
    return this.rows
      .filter(({ kind }) => kind === "code" || kind === "gap")
      .map(({ kind, place, text }) =>
        kind === "gap" ? "⋮" : this.kind === "lines" ? text : `${place}:\t${text}`,
      )
      .join("\n");
  }

  findRows() {
    const text = this.field.value.trim();
    const matches = matcherOf(text);
    this.found = new Set(text ? this.rows.filter((row) => matches(row.text)) : []);
    fill(this.status, text && counted(this.found.size, "row"));
  }

  search() {
    this.findRows();
    this.list.draw();
    if (!this.found.has(this.rows[this.list.current])) this.step(1);
  }

  endSearch() {
    this.field.value = "";
    this.search();
  }

  /** @param {number} direction */
  step(direction) {
    const { rows, list } = this;
    for (let i = 1; i <= rows.length; i++) {
      const index = (list.current + direction * i + rows.length) % rows.length;
      if (this.found.has(rows[index])) return list.moveTo(index);
    }
  }

  /** @param {Row} row */
  follow({ kind, entry }) {
    const { model, rows } = this;
    // So that going back returns to this row.
    model.store.set({ row: this.list.current }, kind === "code" ? "push" : "replace");
    const landing = entry?.jump ? rows.findIndex(({ place }) => place === entry.jump?.[0]) : -1;
    if (landing >= 0) model.store.set({ row: landing });
    else if (kind === "call" && entry) model.select(entry.callee);
  }

  /** @param {Row["kind"]} kind @param {number} event */
  hottest(kind, event) {
    const costs = this.rows.map((row) =>
      row.kind === kind ? Math.abs(row.entry?.costs[event] ?? 0) : 0,
    );
    const cost = costs.reduce((a, b) => Math.max(a, b), 0);
    return { cost, index: costs.indexOf(cost) };
  }

  /** The row that the address names, or the one with the most self cost, or the hottest call. */
  get startRow() {
    const { state, eventIndex } = this.model;
    if (this.rows[state.row]) return state.row;
    const named = this.rows.findIndex(
      ({ kind, entry }) => kind === "code" && entry && state.at === `${entry.line}:${entry.file}`,
    );
    if (named >= 0) return named;
    const line = this.hottest("code", eventIndex);
    return (line.cost ? line : this.hottest("call", eventIndex)).index;
  }

  showColumns() {
    const { model, rows } = this;
    const costs = model.shownEvents.map((event) => {
      const { name, meaning } = model.data.events[event];
      const most = Math.max(this.largest[event], this.hottest("call", event).cost);
      // The blanks stand for the margins of its shade.
      const made = column(name, ...model.widestAmounts(most, event).map((text) => ` ${text} `));
      made.heading.title = meaning;
      return made;
    });
    const longest = rows.reduce((most, { place }) => Math.max(most, place?.length ?? 0), 0);
    this.list.setColumns(
      [...costs, column(this.kind === "lines" ? "Line" : "Address", "0".repeat(longest))],
      wrap(
        "span",
        rows.some(({ kind }) => kind === "call") ? "→ is a call, with its inclusive cost" : "",
      ),
    );
  }

  update() {
    const { model, kind } = this;
    const key = [model.selected, model.costs, model.shownEvents];
    const entries = model.keep(`entries of ${kind}`, key, () => entriesOf(model, kind));
    const before = this.rows;
    this.rows = model.keep(`rows of ${kind}`, [entries], () =>
      (kind === "lines" ? rowsByLine : rowsByInstruction)(model, entries ?? []),
    );
    fill(this.notes, ...codeNotes(model, kind, entries).map((text) => wrap("span", text)));
    this.list.table.hidden = this.toolbar.hidden = !this.rows.length;
    this.largest = model.byShownEvent((event) => this.hottest("code", event).cost);
    this.showColumns();
    this.findRows();
    this.list.show(this.rows, this.startRow);
    if (this.rows === before) return;
    this.list.node.scrollLeft = 0;
    this.list.center();
  }

  /** @param {Row} row @param {number} event */
  costCell({ kind, entry }, event) {
    const { model } = this;
    const cost = entry?.costs[event] ?? 0;
    const cell = wrap(
      "span.number.heat",
      cost ? model.amount(cost, model.mark(entry?.bound), event) : "",
    );
    if (kind === "code" && cost)
      cell.style.setProperty(
        "--heat",
        `${Math.round((55 * Math.abs(cost)) / this.largest[event])}%`,
      );
    return cell;
  }

  /** @param {Row} row */
  makeRow(row) {
    if (row.kind === "title") {
      const { file = "", text } = row;
      const folder = file.slice(0, file.length - baseName(file).length);
      return element(
        ".row.section.title",
        { title: file },
        wrap("span", text, folder && wrap("span.place", folder)),
      );
    }
    const isIdle = row.kind === "code" && !row.entry;
    return wrap(
      `.row.is-${row.kind}.${isIdle ? "idle" : ""}`,
      ...this.model.shownEvents.map((event) => this.costCell(row, event)),
      wrap("span.number.muted", row.place ?? ""),
      wrap(this.found.has(row) ? "span.name.match" : "span.name", (row.indent ?? "") + row.text),
    );
  }
}
