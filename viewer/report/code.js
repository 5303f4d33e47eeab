// The panes for source and for instructions.

import { element, fill, wrap } from "quern/dom.js";
import { baseName } from "quern/format.js";
import { List } from "quern/list.js";
import { rowsByInstruction, rowsByLine } from "quern/report/listing.js";

/** @typedef {import("quern/report/listing.js").Row} Row */

export class CodePane {
  /** @param {import("quern/report/model.js").ReportModel} model @param {"lines" | "instructions"} kind */
  constructor(model, kind) {
    this.model = model;
    this.kind = kind;
    /** @type {import("quern/data.js").Listing | undefined} */
    this.listing = undefined;
    /** @type {Row[]} */
    this.rows = [];
    this.largest = 0;
    /** @type {List<Row>} */
    this.list = new List(
      kind === "lines" ? "Source" : "Instructions",
      (row) => this.makeRow(row),
      (row) => this.follow(row),
    );
    this.list.onMove = () => model.store.set({ row: this.list.current }, "replace");
    this.notes = wrap(".notes");
    this.table = wrap(
      `.table.code.${kind}`,
      wrap(
        ".row.heading",
        wrap("span.number", "Cost"),
        wrap("span.number", kind === "lines" ? "Line" : "Address"),
        wrap("span", "A row with → has the inclusive cost of a call"),
      ),
      this.list.node,
    );
    this.node = wrap("section.pane", this.notes, this.table);
  }

  focus() {
    this.list.node.focus();
  }

  /** @param {Row} row */
  costOf({ entry }) {
    return entry === undefined ? 0 : (this.listing?.costs[this.model.eventIndex][entry] ?? 0);
  }

  /** @param {Row} row */
  follow({ kind, entry, target }) {
    const { model, listing, rows } = this;
    // So that going back returns to this row.
    model.store.set({ row: this.list.current }, kind === "code" ? "push" : "replace");
    const landing = target ? rows.findIndex(({ place }) => place === target) : -1;
    if (landing >= 0) model.store.set({ row: landing });
    else if (kind === "call" && listing && entry !== undefined) model.select(listing.callee[entry]);
  }

  explanation() {
    const { model, listing, kind } = this;
    const command = `quern annotate ${kind === "lines" ? "" : "--instructions "}--function NAME`;
    if (!listing)
      return `The page has ${kind} only for the functions that cost most. For others: ${command}`;
    if (!listing.line.length) return "This function has no cost here.";
    const file = model.listings?.files[listing.file[0]];
    if (kind === "lines" && !model.code) return "The page was written without source.";
    if (kind === "lines")
      return !file || model.code?.sources.some(([name]) => name === file)
        ? ""
        : `${baseName(file)} was not found or may be private, so there are costs by line alone. Try --source-dir.`;
    if (model.code?.disassembly[model.selected]?.length) return "";
    return model.code
      ? "Its object was not found, may be private or does not fit the profile, so there are addresses alone."
      : "The page was written without source, so it has addresses alone.";
  }

  /** The row with the most self cost, or else with the hottest call. */
  hottestRow() {
    /** @param {Row["kind"]} kind */
    const hottest = (kind) => {
      const costs = this.rows.map((row) => (row.kind === kind ? Math.abs(this.costOf(row)) : 0));
      const cost = costs.reduce((a, b) => Math.max(a, b), 0);
      return { cost, index: costs.indexOf(cost) };
    };
    const line = hottest("code");
    this.largest = line.cost;
    return (line.cost ? line : hottest("call")).index;
  }

  update() {
    const { model } = this;
    const listing = model.listings?.[this.kind][model.selected];
    const isNew = listing !== this.listing;
    this.listing = listing;
    if (isNew)
      this.rows = listing
        ? (this.kind === "lines" ? rowsByLine : rowsByInstruction)(model, listing)
        : [];
    const explanation = this.explanation();
    fill(
      this.notes,
      explanation ? wrap("span", explanation) : undefined,
      model.compares && wrap("span", "These are the costs of the new side."),
    );
    this.table.hidden = !this.rows.length;
    const longest = this.rows.reduce((most, { place }) => Math.max(most, place?.length ?? 0), 0);
    const placeWidth = Math.max(longest * 7.5, this.kind === "lines" ? 32 : 56);
    this.table.style.setProperty(
      "--columns",
      `${model.state.percent ? 64 : 104}px ${placeWidth}px 1fr`,
    );
    const hottest = this.hottestRow();
    this.list.show(this.rows, this.rows[model.state.row] ? model.state.row : hottest);
    if (isNew) this.list.center();
  }

  /** @param {Row} row */
  makeRow(row) {
    const { model } = this;
    if (row.kind === "title")
      return element(".row.section.title", { title: row.text }, wrap("span", row.text));
    const cost = this.costOf(row);
    const mark = model.mark(this.listing?.isBound[row.entry ?? -1]);
    const amount = wrap("span.number.heat", cost ? mark + model.amount(cost) : "");
    if (row.kind === "code" && cost)
      amount.style.setProperty("--heat", `${Math.round((55 * Math.abs(cost)) / this.largest)}%`);
    const isIdle = row.kind === "code" && row.entry === undefined;
    return wrap(
      `.row.is-${row.kind}.${isIdle ? "idle" : ""}`,
      amount,
      wrap("span.number.name.muted", row.place ?? ""),
      element("span.name", { title: row.text.trim() }, " ".repeat(row.indent ?? 0) + row.text),
    );
  }
}
