// The call graph around the selected function.

import { offerActions } from "quern/actions.js";
import { element, fill, wrap } from "quern/dom.js";
import { baseName } from "quern/format.js";
import { fitLabels } from "quern/labels.js";
import { edgeNotes } from "quern/report/calls.js";
import { neighbourhood } from "quern/report/neighbours.js";
import { Viewport } from "quern/report/viewport.js";
import { Graph, layout } from "quern/vendor/dagre.js";

/** @typedef {{x: number, y: number}} Point */

const GLYPH_WIDTH = 7.3;
const LONGEST_LINE = 26;
const LINE_HEIGHT = 15;
const ARROW_LENGTH = 8;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** A smooth line along the points, and an arrowhead at its end. @param {Point[]} points @param {number} width */
function arrow(points, width) {
  const [before, tip] = points.slice(-2);
  const length = Math.hypot(tip.x - before.x, tip.y - before.y) || 1;
  const [dx, dy] = [(tip.x - before.x) / length, (tip.y - before.y) / length];
  const neck = { x: tip.x - dx * ARROW_LENGTH, y: tip.y - dy * ARROW_LENGTH };
  const bends = points.slice(1, -1).map(({ x, y }, i, inner) => {
    const next = inner[i + 1];
    const end = next ? { x: (x + next.x) / 2, y: (y + next.y) / 2 } : neck;
    return `Q${x},${y} ${end.x},${end.y}`;
  });
  const [wingX, wingY] = [dy * (3 + width / 2), dx * (3 + width / 2)];
  return [
    shape("path", { d: `M${points[0].x},${points[0].y}${bends.join("")}`, "stroke-width": width }),
    shape("polygon", {
      points: `${tip.x},${tip.y} ${neck.x + wingX},${neck.y - wingY} ${neck.x - wingX},${neck.y + wingY}`,
    }),
  ];
}

/** Two lines where one would be too long, parted between words if that fits. @param {string} label */
function linesOf(label) {
  const signs = [...label];
  if (signs.length <= LONGEST_LINE) return [label];
  const middle = signs.length / 2;
  /** @param {number} at */
  const penalty = (at) => {
    const [before, after] = [signs[at - 1], signs[at]];
    const endsScope = /[:./ ,]/.test(before) && after !== ":";
    const quality =
      endsScope || /[(<]/.test(after)
        ? 0
        : before === "_" || /[a-z][A-Z]/.test(before + after)
          ? 8
          : 20;
    return (
      quality +
      Math.abs(at - middle) +
      10 * Math.max(at - LONGEST_LINE, signs.length - at - LONGEST_LINE, 0)
    );
  };
  const at = [...signs.keys()]
    .slice(1)
    .reduce((best, next) => (penalty(next) < penalty(best) ? next : best));
  return [signs.slice(0, at).join(""), signs.slice(at).join("")];
}

export class GraphPane {
  /** @param {import("quern/report/model.js").ReportModel} model */
  constructor(model) {
    this.model = model;
    this.picture = shape("svg", {});
    this.viewport = new Viewport("Call graph", this.picture);
    this.notes = wrap(".notes");
    const { viewport } = this;
    const zoom = wrap(
      "span.group",
      element("button", { title: "Zoom out (-)", click: () => viewport.zoom(0.8) }, "−"),
      element("button", { title: "Zoom in (+)", click: () => viewport.zoom(1.25) }, "+"),
      element("button", { title: "Show all", click: () => viewport.fit() }, "Fit"),
    );
    this.node = wrap("section.pane", wrap(".toolbar", this.notes, zoom), viewport.node);
  }

  focus() {
    this.viewport.node.focus();
  }

  /** @param {number} id @param {string} label */
  planNode(id, label) {
    const { model } = this;
    const { self, inclusive } = model.costs;
    const recurs = model.edgesWith(id, "caller").some((edge) => model.edges.callee[edge] === id);
    const lines = linesOf(label + (recurs ? " ↻" : ""));
    const caption = `${model.amount(inclusive[id], model.functionMark(id))}  ·  self ${model.amount(self[id], model.mark(model.selfBound))}`;
    const longest = Math.max(...lines.map(({ length }) => length));
    const width = Math.max(longest * GLYPH_WIDTH, caption.length * 6.2) + 20;
    return { id, lines, caption, width, height: 29 + lines.length * LINE_HEIGHT, x: 0, y: 0 };
  }

  /** @param {number} edge */
  planEdge(edge) {
    const { model } = this;
    const { edges } = model;
    const lines = [model.amount(edges.costs[edge], model.mark(edges.isBound[edge]))];
    if (model.countsCalls)
      lines.push(`${model.callsText(edges.calls[edge], edges.isBound[edge])}×`);
    const width = Math.max(...lines.map(({ length }) => length)) * 6.6;
    const points = /** @type {Point[]} */ ([]);
    return { edge, lines, width, height: lines.length * 12, labeloffset: 6, x: 0, y: 0, points };
  }

  /** @param {ReturnType<GraphPane["planNode"]>} plan */
  drawNode({ id, lines, caption, width, height, x, y }) {
    const { model } = this;
    const heat = Math.sqrt(
      Math.min(Math.abs(model.costs.inclusive[id] / model.costs.total) || 0, 1),
    );
    const box = shape("rect", { x: -width / 2, y: -height / 2, width, height, rx: 6 });
    box.style.setProperty("--heat", `${Math.round(heat * 55)}%`);
    const node = shape(
      "g",
      {
        class: id === model.selected ? "node selected" : "node",
        transform: `translate(${x} ${y})`,
        tabindex: 0,
        role: "button",
      },
      shape("title", {}, [model.name(id), ...model.place(id)].join("\n")),
      box,
      ...lines.map((line, i) =>
        shape("text", { class: "name", y: 19 - height / 2 + i * LINE_HEIGHT }, line),
      ),
      shape("text", { y: height / 2 - 9 }, caption),
    );
    const go = () => (this.focus(), model.select(id));
    // By the second click of two, another node lies under the pointer.
    node.addEventListener("click", ({ detail }) => this.viewport.wasDragged || detail > 1 || go());
    node.addEventListener("keydown", (event) => event.key === "Enter" && go());
    offerActions(model, node, () => ({ id }));
    return node;
  }

  /** @param {ReturnType<GraphPane["planEdge"]>} plan */
  drawEdge({ edge, lines, points, x, y }) {
    const { costs, selected, edges } = this.model;
    const share = Math.min(Math.abs(edges.costs[edge] / costs.inclusive[selected]) || 0, 1);
    const top = y + 10 - 6 * lines.length;
    return shape(
      "g",
      { class: "edge" },
      ...arrow(points, 1 + 2.5 * share),
      ...lines.map((line, i) => shape("text", { x, y: top + 12 * i }, line)),
    );
  }

  update() {
    const { model } = this;
    model.keep("graph", [model.selected, model.edges, model.state.percent], () => this.draw());
  }

  draw() {
    const { model } = this;
    if (Number.isNaN(model.selected))
      return [this.picture, this.notes].forEach((node) => fill(node));
    const chosen = neighbourhood(model);
    const ids = [...chosen.functions.keys()];
    const labels = fitLabels(
      ids.map((id) => ({ name: model.nameParts(id), room: 2 * LONGEST_LINE - 4 })),
    );
    const nodes = ids.map((id, i) => {
      const hasNamesake = ids.some((other) => other !== id && model.name(other) === model.name(id));
      const [place] = hasNamesake ? model.place(id) : [];
      return this.planNode(id, labels[i].text + (place ? ` (${baseName(place)})` : ""));
    });
    const edges = [...chosen.edges].map((edge) => this.planEdge(edge));
    const { caller, callee } = model.edges;
    const graph = new Graph({ multigraph: true });
    graph.setGraph({ nodesep: 14, edgesep: 12, ranksep: 36, marginx: 16, marginy: 16 });
    for (const node of nodes) graph.setNode(`f${node.id}`, node);
    // Left to itself, dagre would break a cycle anywhere, and might put callers below.
    const level = (/** @type {number} */ id) => chosen.functions.get(id) ?? 0;
    const leadsUp = (/** @type {number} */ edge) => level(caller[edge]) > level(callee[edge]);
    for (const plan of edges) {
      const ends = [`f${caller[plan.edge]}`, `f${callee[plan.edge]}`];
      const [from, to] = leadsUp(plan.edge) ? ends.reverse() : ends;
      graph.setEdge(from, to, plan, `e${plan.edge}`);
    }
    layout(graph);
    for (const { edge, points } of edges) if (leadsUp(edge)) points.reverse();
    fill(
      this.picture,
      ...edges.map((plan) => this.drawEdge(plan)),
      ...nodes.map((plan) => this.drawNode(plan)),
    );
    fill(
      this.notes,
      wrap(
        "span",
        "The hottest callers and callees, two calls deep; Calls lists all. ↻ calls itself.",
      ),
      ...edgeNotes(model),
    );
    this.viewport.show(graph.graph(), nodes[0]);
  }
}
