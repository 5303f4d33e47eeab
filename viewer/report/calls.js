// Who calls the selected function, and what it calls.

import { offerActions } from "quern/actions.js";
import { element, fill, wrap } from "quern/dom.js";
import { baseName, countText } from "quern/format.js";
import { barCell, column, List } from "quern/list.js";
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
      (edge) => model.select(model.edges[far][edge]),
    );
    // So that the keyboard's place is never unseen.
    this.list.node.addEventListener("keyup", () => this.showFocus());
    offerActions(model, this.list.node, (at) => {
      const edge = this.list.itemAt(at);
      return edge === undefined ? undefined : { id: model.edges[far][edge] };
    });
    this.node = this.list.table;
    this.node.classList.add("edges", `${far}s`);
  }

  showFocus() {
    if (this.list.current < 0) this.list.moveTo(0);
  }

  update() {
    const { model, list } = this;
    const edges = model.edgesWith(model.selected, this.far === "caller" ? "callee" : "caller");
    const { costs, calls } = model.edges;
    // Both tables have the same columns.
    const all = [
      ...model.edgesWith(model.selected, "caller"),
      ...model.edgesWith(model.selected, "callee"),
    ];
    /** @param {(edge: number) => number} valueOf */
    const largest = (valueOf) =>
      all.reduce((most, edge) => Math.max(most, Math.abs(valueOf(edge))), 0);
    const perCall = Math.round(largest((edge) => calls[edge] && costs[edge] / calls[edge]));
    const counts = [
      column("Calls", model.callsText(largest((edge) => calls[edge]))),
      column("Per call", ...model.widestCosts(perCall), "≤0.00"),
    ];
    list.setColumns(
      [
        column("Cost", ...model.widestAmounts(largest((edge) => costs[edge]))),
        ...(model.countsCalls ? counts : []),
      ],
      wrap("span", wrap("b", this.title), `  ${edges.length ? countText(edges.length) : "none"}`),
    );
    if (String(edges) === String(list.items)) return list.draw();
    list.node.scrollTop = 0;
    list.show(edges, -1);
  }

  /** @param {number} edge */
  makeRow(edge) {
    const { model } = this;
    const { edges, countsCalls } = model;
    const id = edges[this.far][edge];
    const cost = edges.costs[edge];
    const calls = edges.calls[edge];
    const mark = model.mark(edges.isBound[edge]);
    return wrap(
      ".row.link",
      barCell(model.amount(cost, mark), cost / model.costs.inclusive[model.selected]),
      countsCalls && wrap("span.number", model.callsText(calls, edges.isBound[edge])),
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
export function edgeNotes({ edges: { leftOut }, compares }) {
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
    const table = this.tables.find(({ list }) => list.items.length) ?? this.tables[0];
    table.list.node.focus();
    table.showFocus();
  }

  update() {
    fill(this.notes, ...edgeNotes(this.model));
    for (const table of this.tables) table.update();
  }
}
