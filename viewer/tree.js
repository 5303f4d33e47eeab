// The call tree as rows that open and close.

import { offerActions } from "quern/actions.js";
import { childrenOf } from "quern/boxes.js";
import { element, wrap } from "quern/dom.js";
import { shareText } from "quern/format.js";
import { barCell, changeClass, column, List } from "quern/list.js";
import { nameNode } from "quern/names.js";

/** @typedef {import("quern/boxes.js").Box} Box */

/**
 * @typedef {object} Row
 * @property {Box} box
 * @property {boolean} isLast Of its siblings.
 * @property {Row} [fork] The nearest row above it in the tree that has a sibling still to come.
 */

const WIDEST_STEP = 14;
const NARROWEST_STEP = 4;
const MOST_INDENT = 0.4;
const LEAST_NAME_WIDTH = 260;

/**
 * The lines that join a row to its parent, and that lead past it to later rows. Only the depths that
 * are in sight take a step, so names keep their room however deep the tree is.
 * @param {Row} row @param {Row[]} inSight @param {number} room
 */
function guidesOf(row, inSight, room) {
  const depths = [...new Set(inSight.map(({ box }) => box.depth))].sort((a, b) => a - b);
  const passing = new Set();
  for (let { fork } = row; fork && fork.box.depth > depths[0]; fork = fork.fork)
    passing.add(fork.box.depth);
  const steps = depths.slice(1, depths.indexOf(row.box.depth) + 1).map((depth) => {
    if (depth < row.box.depth) return wrap(passing.has(depth) ? "i.passes" : "i");
    return wrap(row.isLast ? "i.joins" : "i.joins.passes");
  });
  const step = Math.min(WIDEST_STEP, Math.floor((room * MOST_INDENT) / depths.length));
  const guides = wrap("span.guides", ...steps);
  guides.style.setProperty("--step", `${Math.max(step, NARROWEST_STEP)}px`);
  return guides;
}

export class TreeView {
  /**
   * @param {import("quern/model.js").Model} model
   * @param {(box: Box, entry: import("quern/state.js").Entry) => void} select
   */
  constructor(model, select) {
    this.model = model;
    /** @type {import("quern/flame_rows.js").Scene | undefined} */
    this.scene = undefined;
    /** @type {Set<Box>} */
    this.opened = new Set();
    /** @type {List<Row>} */
    this.list = new List(
      "Call tree",
      (row, inSight) => this.makeRow(row, inSight),
      ({ box }) => (this.toggle(box), select(box, "push")),
    );
    this.list.onMove = ({ box }, entry) => select(box, entry);
    this.list.leastNameWidth = LEAST_NAME_WIDTH;
    this.list.node.addEventListener("keydown", (event) => this.press(event));
    offerActions(model, this.list.node, (at) => {
      const box = this.list.itemAt(at)?.box;
      return box && { id: box.id, box };
    });
    this.node = this.list.table;
    this.node.classList.add("tree");
  }

  get hasThirdColumn() {
    return this.scene?.showsSelf || this.model.compares;
  }

  /** @param {import("quern/flame_rows.js").Scene} scene */
  show(scene) {
    const { model } = this;
    const isNew = scene.root !== this.scene?.root;
    this.scene = scene;
    const widest = model.widestCosts(scene.root.total.width);
    const third = column(model.compares ? "Change" : "Self", ...widest);
    this.list.setColumns(
      [column("Total", "≥100.00%"), column("", ...widest), ...(this.hasThirdColumn ? [third] : [])],
      wrap("span", "Function"),
    );
    if (!isNew) return this.list.draw();
    this.opened.clear();
    this.open(scene.root);
    this.refresh(scene.root);
  }

  /** Runs on through children that have nearly all of the cost. @param {Box} start */
  open(start) {
    for (
      let box = start;
      box?.total.width >= start.total.width * 0.9;
      box = childrenOf(box, true)[0]
    ) {
      this.opened.add(box);
    }
  }

  /** @param {Box} box */
  toggle(box) {
    if (!this.opened.delete(box)) this.open(box);
    this.refresh(box);
  }

  get current() {
    return this.list.items[this.list.current]?.box;
  }

  /** @param {Box} target */
  reveal(target) {
    for (let box = target.parent; box; box = box.parent) this.opened.add(box);
    this.refresh(target);
  }

  /** @param {Box} current */
  refresh(current) {
    /** @type {Row[]} */
    const rows = [];
    /** @type {Row[]} */
    const waiting = this.scene ? [{ box: this.scene.root, isLast: true }] : [];
    for (let row; (row = waiting.pop());) {
      rows.push(row);
      const children = this.opened.has(row.box) ? childrenOf(row.box, true) : [];
      const fork = row.isLast ? row.fork : row;
      for (let i = children.length; i--;)
        waiting.push({ box: children[i], isLast: i === children.length - 1, fork });
    }
    this.list.show(
      rows,
      rows.findIndex((row) => row.box === current),
    );
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const box = this.current;
    if (!box || event.altKey || (event.key !== "ArrowLeft" && event.key !== "ArrowRight")) return;
    event.preventDefault();
    const opens = event.key === "ArrowRight";
    if (opens !== this.opened.has(box) && childrenOf(box, false).length) this.toggle(box);
    else if (opens) this.list.moveTo(this.list.current + 1);
    else if (box !== this.scene?.root)
      this.list.moveTo(this.list.items.findIndex((row) => row.box === box.parent));
  }

  /** @param {Row} row @param {Row[]} inSight */
  makeRow(row, inSight) {
    const { model, list } = this;
    const { box } = row;
    const mark = model.boxMark(box);
    const arrow = !childrenOf(box, false).length ? "" : this.opened.has(box) ? "▾" : "▸";
    const swatch = wrap("span.swatch");
    swatch.style.background = model.palette.colorOf(box);
    const name = element(
      `span.name.${this.scene?.search?.matches[box.id] ? "match" : ""}`,
      { title: model.name(box.id) },
      guidesOf(row, inSight, list.nameWidth),
      wrap("span.arrow", arrow),
      swatch,
      nameNode(model.nameParts(box.id)),
    );
    const { cost, base } = box.total;
    const real = model.isReal(box.id, cost - base) ? cost - base : 0;
    const third = model.compares
      ? wrap(`span.number.${changeClass(real)}`, (mark && "~") + model.change(base, cost))
      : wrap("span.number.muted", box.self.cost ? mark + model.cost(box.self.cost) : "");
    return wrap(
      box.id === model.selected ? ".row.marked" : ".row",
      barCell(
        shareText(box.total.cost, model.drawnTotal, mark === "≥" ? mark : ""),
        box.total.cost / model.drawnTotal,
      ),
      wrap("span.number", mark + model.cost(box.total.cost)),
      this.hasThirdColumn && third,
      name,
    );
  }
}
