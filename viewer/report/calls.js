// Who calls the selected function, and what it calls.

import { element, fill, wrap } from "quern/dom.js";
import { baseName, countText } from "quern/format.js";
import { barCell, List } from "quern/list.js";
import { nameNode } from "quern/names.js";

/** @typedef {import("quern/report/model.js").ReportModel} ReportModel */

class EdgeTable {
  /** @param {ReportModel} model @param {import("quern/report/model.js").End} far @param {string} title */
  constructor(model, far, title) {
    this.model = model;
    this.far = far;
    this.title = title;
    /** @type {List<number>} */
    this.list = new List(
      title,
      (edge) => this.makeRow(edge),
      (edge) => model.select(model.calls.edges[far][edge]),
    );
    this.count = wrap("span");
    const titles = model.report.countsCalls ? ["Cost", "Calls", "Per call"] : ["Cost"];
    this.node = wrap(
      `.table.edges.${far}s.${model.report.countsCalls ? "" : "without-calls"}`,
      wrap(".row.heading", ...titles.map((text) => wrap("span.number", text)), this.count),
      this.list.node,
    );
  }

  update() {
    const edges = this.model.edgesWith(
      this.model.selected,
      this.far === "caller" ? "callee" : "caller",
    );
    fill(this.count, wrap("b", this.title), `  ${edges.length ? countText(edges.length) : "none"}`);
    if (String(edges) === String(this.list.items)) return this.list.draw();
    this.list.node.scrollTop = 0;
    this.list.show(edges, -1);
  }

  /** @param {number} edge */
  makeRow(edge) {
    const { model } = this;
    const { edges } = model.calls;
    const id = edges[this.far][edge];
    const cost = model.costs.edges[edge];
    const calls = edges.calls[edge];
    const mark = model.mark(edges.isBound[edge]);
    const { countsCalls } = model.report;
    return wrap(
      ".row.link",
      barCell(mark + model.amount(cost), cost / model.costs.inclusive[model.selected]),
      countsCalls && wrap("span.number", model.callsText(calls)),
      countsCalls && wrap("span.number.muted", calls ? mark + model.cost(cost / calls) : "–"),
      element(
        "span.name",
        { title: model.name(id) },
        nameNode(model.nameParts(id)),
        wrap(
          "span.place",
          id === model.selected ? "itself" : baseName(model.place(id).at(-1) ?? ""),
        ),
      ),
    );
  }
}

/** What holds for every pane that shows edges. @param {ReportModel} model */
export function edgeNotes({ calls, compares }) {
  const { leftOut } = calls.edges;
  return [
    compares && wrap("span", "These are the costs of the new side."),
    leftOut > 0 &&
      wrap("span", `The ${countText(leftOut)} cheapest caller-callee pairs are left out.`),
  ];
}

export class CallsPane {
  /** @param {ReportModel} model */
  constructor(model) {
    this.model = model;
    this.tables = [
      new EdgeTable(model, "caller", "Callers"),
      new EdgeTable(model, "callee", "Callees"),
    ];
    this.notes = wrap(".notes");
    this.node = wrap("section.pane", this.notes, ...this.tables.map(({ node }) => node));
  }

  focus() {
    this.tables[0].list.node.focus();
  }

  update() {
    fill(this.notes, ...edgeNotes(this.model));
    for (const table of this.tables) table.update();
  }
}
