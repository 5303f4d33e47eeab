// The call tree as rows that open and close.

import { childrenOf } from "quern/boxes.js";
import { element, wrap } from "quern/dom.js";
import { shareText } from "quern/format.js";
import { barCell, changeCell, List } from "quern/list.js";
import { nameNode } from "quern/names.js";

/** @typedef {import("quern/boxes.js").Box} Box */
/** @typedef {{box: Box, level: number}} Row */

const PLAIN_LEVELS = 12;

/**
 * Deep in a tree, levels count from the shallowest row in sight and leave room for the names.
 * @param {number} level @param {Row[]} inSight
 */
function indentOf(level, inSight) {
  const levels = inSight.map((row) => row.level);
  const deepest = Math.max(...levels);
  const first = Math.min(...levels, Math.max(deepest - PLAIN_LEVELS, 0));
  return `calc(${level - first} * min(14px, 35% / ${deepest - first || 1}))`;
}

export class TreeView {
  /** @param {import("quern/model.js").Model} model @param {(box: Box, entry: "push" | "replace") => void} select */
  constructor(model, select) {
    this.model = model;
    /** @type {import("quern/flame.js").Scene | undefined} */
    this.scene = undefined;
    /** @type {Set<Box>} */
    this.opened = new Set();
    /** @type {List<Row>} */
    this.list = new List(
      "Call tree",
      (row, inSight) => this.makeRow(row, inSight),
      ({ box }) => (this.toggle(box), select(box, "push")),
    );
    this.list.onMove = ({ box }) => select(box, "replace");
    this.list.node.addEventListener("keydown", (event) => this.press(event));
    this.heading = wrap(
      ".row.heading",
      ...["Total", "", model.compares ? "Change" : "Self"].map((title) =>
        wrap("span.number", title),
      ),
      wrap("span", "Function"),
    );
    this.node = wrap(".table.tree", this.heading, this.list.node);
  }

  /** @param {import("quern/flame.js").Scene} scene */
  show(scene) {
    const isNew = scene.root !== this.scene?.root;
    this.scene = scene;
    this.node.classList.toggle("without-self", !scene.showsSelf && !this.model.compares);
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
    for (const waiting = this.scene ? [{ box: this.scene.root, level: 0 }] : []; waiting.length;) {
      const row = /** @type {Row} */ (waiting.pop());
      rows.push(row);
      const children = this.opened.has(row.box) ? childrenOf(row.box, true) : [];
      // An only child is not indented, so that a chain of calls takes no width.
      const level = row.level + (children.length > 1 ? 1 : 0);
      for (let i = children.length; i--;) waiting.push({ box: children[i], level });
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
    else if (box.parent && box !== this.scene?.root) this.refresh(box.parent);
  }

  /** @param {Row} row @param {Row[]} inSight */
  makeRow({ box, level }, inSight) {
    const { model } = this;
    const mark = model.boxMark(box);
    const arrow = !childrenOf(box, false).length ? "" : this.opened.has(box) ? "▾" : "▸";
    const swatch = wrap("span.swatch");
    swatch.style.background = model.palette.colorOf(box);
    const name = element(
      `span.name.${this.scene?.matches?.[box.id] ? "match" : ""}`,
      { title: model.name(box.id) },
      wrap("span.arrow", arrow),
      swatch,
      nameNode(model.nameParts(box.id)),
    );
    name.style.paddingLeft = indentOf(level, inSight);
    return wrap(
      box.id === model.selected ? ".row.marked" : ".row",
      barCell(
        shareText(box.total.cost, model.drawnTotal, mark === "≥" ? mark : ""),
        box.total.cost / model.drawnTotal,
      ),
      wrap("span.number", mark + model.cost(box.total.cost)),
      model.compares
        ? changeCell(model, box.total.base, box.total.cost, mark && "~")
        : wrap("span.number.muted", box.self.cost ? mark + model.cost(box.self.cost) : ""),
      name,
    );
  }
}
