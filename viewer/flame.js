// A flame graph on a canvas that is only as large as its window, however deep the stacks are:
// its scrolling, and pointing at its boxes.

import { offerActions } from "quern/actions.js";
import { element, wrap } from "quern/dom.js";
import { FlamePainter } from "quern/flame_paint.js";
import { addRows, narrowText } from "quern/flame_rows.js";
import { hideTooltip, showTooltip } from "quern/tooltip.js";

/** @typedef {import("quern/boxes.js").Box} Box */
/** @typedef {import("quern/flame_rows.js").Placed} Placed */
/** @typedef {import("quern/flame_rows.js").Scene} Scene */
/** @typedef {import("quern/menu.js").Point} Point */

// In milliseconds. Deep rows are laid out in short spells, so that a click never waits for them.
const DEEP_ROWS_DELAY = 250;
const SPELL = 8;
const CALLERS_IN_SIGHT = 3;

export class Flame {
  /**
   * @param {import("quern/model.js").Model} model
   * @param {string} label
   * @param {(box: Box) => void} onPick On a click, or on Enter.
   */
  constructor(model, label, onPick) {
    this.model = model;
    this.onPick = onPick;
    this.rowHeight = model.data.about.rowHeight || 18;
    /** @type {Scene | undefined} */
    this.scene = undefined;
    /** @type {Placed | undefined} */
    this.pointed = undefined;
    /** Undefined while keys or a finger do the pointing. @type {Point | undefined} */
    this.mouse = undefined;
    /** @type {Placed[][]} */
    this.rows = [];
    this.deepRowsTimer = 0;
    /** Drawn after the last row. */
    this.narrowNote = "";

    this.canvas = /** @type {HTMLCanvasElement} */ (wrap("canvas"));
    this.painter = new FlamePainter(model, this.canvas, this.rowHeight);
    this.spacer = wrap(".spacer", this.canvas);
    this.node = element(
      ".flame",
      {
        tabindex: "0",
        role: "img",
        "aria-label": label,
        scroll: () => this.scroll(),
        pointerdown: (event) => this.track(event),
        pointermove: (event) => this.track(event),
        pointerleave: (event) => event.pointerType === "touch" || this.leave(),
        blur: () => this.leave(),
        click: (event) => this.click(event),
        keydown: (event) => this.press(event),
      },
      this.spacer,
    );
    new ResizeObserver(() => this.resize()).observe(this.node);
    offerActions(model, this.node, (at) => {
      const box = at ? this.placedAt(at)?.box : this.current;
      return box && { id: box.id, box };
    });
  }

  /** The box that is pointed at, or else the one that is zoomed to. */
  get current() {
    return this.pointed?.box ?? this.scene?.zoomed;
  }

  /** @param {Scene} scene */
  show(scene) {
    const old = this.scene;
    this.scene = scene;
    const keepsLayout =
      old?.zoomed === scene.zoomed &&
      old.rootOnTop === scene.rootOnTop &&
      old.byWidth === scene.byWidth &&
      this.rows.length > 0;
    if (keepsLayout) this.draw();
    else this.layOut();
  }

  /** Scrolls to a function's widest box within the zoom, unless that is in sight. @param {number} id */
  reveal(id) {
    const rows = this.rows.slice(this.scene?.zoomed.depth);
    const boxes = rows.flatMap((row) => row.filter(({ box }) => box.id === id));
    const widest = boxes.sort((a, b) => b.width - a.width)[0];
    if (widest && !this.isInSight(widest))
      this.node.scrollTop = this.topOf(widest.box.depth) - this.node.clientHeight / 2;
  }

  /** @param {Placed} placed */
  isInSight({ box }) {
    const y = this.topOf(box.depth) - this.node.scrollTop;
    return y > -1 && y + this.rowHeight < this.node.clientHeight + 1;
  }

  /** @param {PointerEvent} event */
  track(event) {
    this.mouse = event.pointerType === "touch" ? undefined : event;
    this.point(this.mouse && this.placedAt(event));
  }

  leave() {
    this.mouse = undefined;
    this.point(undefined);
  }

  scroll() {
    this.point(this.mouse ? this.placedAt(this.mouse) : this.pointed);
    this.draw();
  }

  /** @param {MouseEvent} event */
  click(event) {
    const box = this.placedAt(event)?.box;
    // By the second click of two, another box lies under the pointer.
    if (!box || event.detail > 1) return;
    this.onPick(box);
    if (!this.mouse) this.pointAtZoom();
  }

  pointAtZoom() {
    if (this.scene) this.point(this.rows[this.scene.zoomed.depth]?.[0]);
  }

  resize() {
    const isSame =
      this.rows[0]?.[0].width === this.node.clientWidth &&
      this.canvas.clientHeight === this.node.clientHeight;
    if (isSame) return;
    const wasPointed = this.pointed?.box === this.scene?.zoomed;
    this.layOut();
    if (wasPointed && !this.mouse) this.pointAtZoom();
  }

  layOut() {
    const { scene, node } = this;
    const width = node.clientWidth;
    this.rows = [];
    clearTimeout(this.deepRowsTimer);
    // No pointer leaves a graph that is taken from under it.
    if (!width && this.pointed) this.leave();
    if (!scene || !width) return;
    /** @type {Box | undefined} */
    let box = scene.zoomed;
    for (; box; box = box.parent) this.rows.push([{ box, x: 0, width }]);
    this.rows.reverse();
    this.narrowNote = narrowText(this.rows[scene.zoomed.depth][0]);
    node.setAttribute("aria-description", this.narrowNote);
    const rowsInSight = node.clientHeight / this.rowHeight;
    const mostRows = scene.isCostly ? scene.zoomed.depth + rowsInSight + 1 : Infinity;
    if (!addRows(this.rows, scene, () => this.rows.length < mostRows))
      this.deepRowsTimer = setTimeout(
        () => this.addDeepRows([...this.rows], scene),
        DEEP_ROWS_DELAY,
      );
    this.spacer.style.height = `${this.height}px`;
    const callers = Math.min(CALLERS_IN_SIGHT, Math.floor(rowsInSight / 3));
    const top = this.topOf(Math.max(scene.zoomed.depth - callers, 0));
    node.scrollTop = scene.rootOnTop ? top : top + this.rowHeight - node.clientHeight;
    this.point(undefined);
    this.draw();
  }

  /** What is in sight stays where it is. @param {Placed[][]} rows @param {Scene} scene */
  addDeepRows(rows, scene) {
    const end = performance.now() + SPELL;
    if (!addRows(rows, scene, () => performance.now() < end)) {
      this.deepRowsTimer = setTimeout(() => this.addDeepRows(rows, scene));
      return;
    }
    const rootInWindow = this.topOf(0) - this.node.scrollTop;
    this.rows = rows;
    this.spacer.style.height = `${this.height}px`;
    this.node.scrollTop = this.topOf(0) - rootInWindow;
    this.draw();
  }

  get height() {
    // The last row is for what lies beyond the boxes: a note, or thin matches.
    return Math.max((this.rows.length + 1) * this.rowHeight, this.node.clientHeight);
  }

  /** @param {number} depth */
  topOf(depth) {
    const { rowHeight } = this;
    return this.scene?.rootOnTop ? depth * rowHeight : this.height - (depth + 1) * rowHeight;
  }

  /** @param {number} y In the window of the graph. */
  depthAt(y) {
    const offset = Math.floor((y + this.node.scrollTop - this.topOf(0)) / this.rowHeight);
    return this.scene?.rootOnTop ? offset : -offset;
  }

  /** @param {Point} event */
  placedAt(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const x = event.clientX - left;
    return this.rows[this.depthAt(event.clientY - top)]?.find(
      (placed) => placed.x <= x && x < placed.x + placed.width,
    );
  }

  /** @param {Placed} placed @returns {Point} */
  middleOf({ box, x, width }) {
    const { left, top } = this.node.getBoundingClientRect();
    return {
      clientX: left + x + Math.min(width / 2, 200),
      clientY: top + this.topOf(box.depth) - this.node.scrollTop + 6,
    };
  }

  /** @param {Placed | undefined} placed */
  point(placed) {
    const hasMoved = placed !== this.pointed;
    this.pointed = placed;
    this.node.style.cursor = placed ? "pointer" : "";
    const at = placed && (this.mouse ?? (this.isInSight(placed) && this.middleOf(placed)));
    if (placed && at)
      showTooltip(this.model, placed.box, Boolean(this.scene?.showsSelf), at.clientX, at.clientY);
    else hideTooltip();
    if (hasMoved) this.draw();
  }

  /** @param {Placed} from @param {string} key */
  neighbour(from, key) {
    const row = this.rows[from.box.depth];
    if (key === "ArrowLeft" || key === "ArrowRight")
      return row[row.indexOf(from) + (key === "ArrowLeft" ? -1 : 1)];
    if ((key === "ArrowUp") === this.scene?.rootOnTop) {
      return this.rows[from.box.depth - 1]?.find((placed) => placed.box === from.box.parent);
    }
    const children = this.rows[from.box.depth + 1]?.filter(
      (placed) => placed.box.parent === from.box,
    );
    return children?.sort((a, b) => b.width - a.width)[0];
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.key === "Enter" && this.pointed) this.onPick(this.pointed.box);
    if (!event.key.startsWith("Arrow") || event.altKey || !this.scene) return;
    event.preventDefault();
    const from = this.pointed ?? this.rows[this.scene.zoomed.depth][0];
    const placed = this.neighbour(from, event.key) ?? from;
    const { node } = this;
    const y = this.topOf(placed.box.depth);
    node.scrollTop = Math.max(Math.min(node.scrollTop, y), y + this.rowHeight - node.clientHeight);
    this.mouse = undefined;
    this.point(placed);
  }

  draw() {
    const { scene, rows, pointed } = this;
    const { clientWidth: width, clientHeight: height, scrollTop } = this.node;
    if (!scene || !width) return;
    const ends = [this.depthAt(0), this.depthAt(height)];
    const first = Math.max(Math.min(...ends), 0);
    const end = Math.min(Math.max(...ends, -1) + 1, rows.length);
    const rootY = this.topOf(0) - scrollTop;
    const step = scene.rootOnTop ? this.rowHeight : -this.rowHeight;
    const yOf = (/** @type {number} */ depth) => rootY + depth * step;
    const note = this.narrowNote;
    this.painter.paint({ scene, rows, first, end, yOf, width, height, pointed, note });
  }
}
