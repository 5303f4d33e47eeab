// A flame graph on a canvas that is only as large as its window, however deep the stacks are.

import { childrenOf } from "quern/boxes.js";
import { element, wrap } from "quern/dom.js";
import { countText, shareText } from "quern/format.js";
import { fitLabels } from "quern/labels.js";
import { hideTooltip, showTooltip } from "quern/tooltip.js";

/** @typedef {import("quern/boxes.js").Box} Box */
/** @typedef {{box: Box, x: number, width: number, label?: string}} Placed */

/**
 * @typedef {object} Scene
 * @property {Box} root
 * @property {Box} zoomed
 * @property {boolean} rootOnTop
 * @property {boolean} byWidth
 * @property {boolean} showsSelf
 * @property {boolean} [isCostly] To lay out. The rows out of sight then wait until the rest is drawn.
 * @property {Uint8Array} [matches] By function.
 * @property {number} [leastWidth] Of a box that is drawn, as a cost.
 */

// In milliseconds. Deep rows are laid out in short spells, so that a click never waits for them.
const DEEP_ROWS_DELAY = 250;
const SPELL = 8;
const NARROWEST = 0.3;
const LABEL_MARGINS = 7;
const FEWEST_GLYPHS = 3;
const MATCH_COLOR = "#ee00ee";

/**
 * Returns whether the deepest row was reached.
 * @param {Placed[][]} rows @param {Scene} scene @param {() => boolean} goesOn
 */
function addRows(rows, { zoomed, byWidth, leastWidth = 0 }, goesOn) {
  const scale = rows[0][0].width / (zoomed.total.width || 1);
  do {
    const row = [];
    for (const { box, x } of rows[rows.length - 1]) {
      let end = x + (byWidth ? 0 : box.self.width * scale);
      for (const child of childrenOf(box, byWidth)) {
        const width = child.total.width * scale;
        if (width >= NARROWEST && child.total.width >= leastWidth)
          row.push({ box: child, x: end, width });
        end += width;
      }
    }
    if (!row.length) return true;
    rows.push(row);
  } while (goesOn());
  return false;
}

/**
 * Says how much of a box is children that are too narrow to draw, if that is most of it.
 * @param {Placed} placed
 */
function narrowText({ box, width }) {
  const least = (NARROWEST * box.total.width) / width;
  const narrow = childrenOf(box, false).filter((child) => child.total.width < least);
  const sum = narrow.reduce((total, child) => total + child.total.width, 0);
  return sum * 2 > box.total.width
    ? `${countText(narrow.length)} boxes are too narrow to draw, with ${shareText(sum, box.total.width)} of the width. The tree view lists them.`
    : "";
}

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
    /** @type {Placed[][]} */
    this.rows = [];
    this.deepRowsTimer = 0;
    /** Drawn after the last row. */
    this.narrowNote = "";
    /** The rows that were in sight when the labels were made. @type {Placed[][]} */
    this.labelled = [];

    this.canvas = /** @type {HTMLCanvasElement} */ (wrap("canvas"));
    this.spacer = wrap(".spacer", this.canvas);
    this.node = element(
      ".flame",
      {
        tabindex: "0",
        role: "img",
        "aria-label": label,
        scroll: () => this.draw(),
        mousemove: (event) => this.point(this.placedAt(event), event),
        mouseleave: () => this.point(undefined),
        blur: () => this.point(undefined),
        click: (event) => this.pick(this.placedAt(event)),
        keydown: (event) => this.press(event),
      },
      this.spacer,
    );
    new ResizeObserver(() => this.resize()).observe(this.node);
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

  /** Scrolls to a function's widest box, unless that is in sight. @param {number} id */
  reveal(id) {
    const { node } = this;
    const boxes = this.rows.flatMap((row) => row.filter(({ box }) => box.id === id));
    const widest = boxes.sort((a, b) => b.width - a.width)[0];
    const y = widest ? this.topOf(widest.box.depth) : node.scrollTop;
    if (y < node.scrollTop || y + this.rowHeight > node.scrollTop + node.clientHeight)
      node.scrollTop = y - node.clientHeight / 2;
  }

  /** @param {Placed | undefined} placed */
  pick(placed) {
    if (placed) this.onPick(placed.box);
  }

  resize() {
    const isSame =
      this.rows[0]?.[0].width === this.node.clientWidth &&
      this.canvas.clientHeight === this.node.clientHeight;
    if (!isSame) this.layOut();
  }

  layOut() {
    const { scene, node } = this;
    const width = node.clientWidth;
    this.rows = [];
    clearTimeout(this.deepRowsTimer);
    if (!scene || !width) return;
    /** @type {Box | undefined} */
    let box = scene.zoomed;
    for (; box; box = box.parent) this.rows.push([{ box, x: 0, width }]);
    this.rows.reverse();
    this.narrowNote = narrowText(this.rows[scene.zoomed.depth][0]);
    node.setAttribute("aria-description", this.narrowNote);
    const mostRows = scene.isCostly ? node.clientHeight / this.rowHeight + 1 : Infinity;
    if (!addRows(this.rows, scene, () => this.rows.length < mostRows))
      this.deepRowsTimer = setTimeout(
        () => this.addDeepRows([...this.rows], scene),
        DEEP_ROWS_DELAY,
      );
    this.spacer.style.height = `${this.height}px`;
    const top = this.topOf(Math.max(scene.zoomed.depth - 3, 0));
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
    return Math.max(this.rows.length * this.rowHeight, this.node.clientHeight);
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

  /** @param {MouseEvent} event */
  placedAt(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const x = event.clientX - left;
    return this.rows[this.depthAt(event.clientY - top)]?.find(
      (placed) => placed.x <= x && x < placed.x + placed.width,
    );
  }

  /** @param {Placed | undefined} placed @param {{clientX: number, clientY: number}} [at] */
  point(placed, at) {
    const hasMoved = placed !== this.pointed;
    this.pointed = placed;
    this.node.style.cursor = placed ? "pointer" : "";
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
    if (event.key === "Enter") this.pick(this.pointed);
    if (!event.key.startsWith("Arrow") || event.altKey || !this.scene) return;
    event.preventDefault();
    const from = this.pointed ?? this.rows[this.scene.zoomed.depth][0];
    const placed = this.neighbour(from, event.key) ?? from;
    const { node } = this;
    const y = this.topOf(placed.box.depth);
    node.scrollTop = Math.max(Math.min(node.scrollTop, y), y + this.rowHeight - node.clientHeight);
    const { left, top } = node.getBoundingClientRect();
    this.point(placed, {
      clientX: left + placed.x + Math.min(placed.width / 2, 200),
      clientY: top + y - node.scrollTop + 6,
    });
  }

  draw() {
    const { canvas, node, rowHeight } = this;
    const pen = canvas.getContext("2d");
    if (!pen || !this.scene || !node.clientWidth) return;
    canvas.width = Math.round(node.clientWidth * devicePixelRatio);
    canvas.height = Math.round(node.clientHeight * devicePixelRatio);
    canvas.style.height = `${node.clientHeight}px`;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    pen.font = `${Math.min(11.5, rowHeight - 4)}px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    pen.strokeStyle = style.color;
    const ends = [this.depthAt(0), this.depthAt(node.clientHeight)];
    const first = Math.max(Math.min(...ends), 0);
    const inSight = this.rows.slice(first, Math.max(...ends, -1) + 1);
    this.label(inSight, pen.measureText("m").width);
    pen.fillStyle = style.color;
    const noteY = this.topOf(this.rows.length) - node.scrollTop + rowHeight / 2;
    pen.fillText(this.narrowNote, 4, noteY, node.clientWidth - 8);
    const look = { palette: this.model.palette, selected: this.model.selected };
    for (const [i, row] of inSight.entries()) {
      pen.globalAlpha = first + i < this.scene.zoomed.depth ? 0.55 : 1;
      const y = this.topOf(first + i) - node.scrollTop;
      for (const placed of row) this.drawBox(pen, placed, y, look);
    }
  }

  /** @param {Placed[][]} rows @param {number} glyphWidth */
  label(rows, glyphWidth) {
    if (rows.every((row, i) => row === this.labelled[i])) return;
    this.labelled = rows;
    const roomOf = (/** @type {Placed} */ { width }) =>
      Math.floor((width - LABEL_MARGINS) / glyphWidth);
    const wide = rows.flatMap((row) => row.filter((placed) => roomOf(placed) >= FEWEST_GLYPHS));
    const labels = fitLabels(
      wide.map((placed) => ({ name: this.model.nameParts(placed.box.id), room: roomOf(placed) })),
    );
    wide.forEach((placed, i) => (placed.label = labels[i].text));
  }

  /** @param {CanvasRenderingContext2D} pen @param {Placed} placed @param {number} y @param {Pick<Flame["model"], "palette" | "selected">} look */
  drawBox(pen, placed, y, { palette, selected }) {
    const { box, x, label } = placed;
    const width = placed.width > 3 ? placed.width - 1 : placed.width;
    pen.fillStyle = this.scene?.matches?.[box.id] ? MATCH_COLOR : palette.colorOf(box);
    pen.fillRect(x, y, width, this.rowHeight - 1);
    // An outline, since every colour has a meaning.
    const edge = box.id === selected ? Math.min(2, width / 2) : Number(placed === this.pointed);
    pen.lineWidth = edge;
    if (edge) pen.strokeRect(x + edge / 2, y + edge / 2, width - edge, this.rowHeight - 1 - edge);
    if (!label) return;
    pen.fillStyle = "#14161a";
    pen.fillText(label, x + 4, y + this.rowHeight / 2, width - 6);
  }
}
