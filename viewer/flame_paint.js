// Paints the rows of a flame graph that are in sight.

import { clearCanvas } from "quern/dom.js";
import { thinMatches } from "quern/flame_rows.js";
import { fitLabels } from "quern/labels.js";
import { ASYNC } from "quern/stack_tree.js";

/** @typedef {import("quern/flame_rows.js").Placed} Placed */
/** @typedef {import("quern/flame_rows.js").Scene} Scene */
/** @typedef {Omit<Placed, "box"> & {box: import("quern/colors.js").Box}} Painted */

/**
 * What the window of a graph shows. Lengths are in pixels.
 * @typedef {object} Sight
 * @property {Scene} scene
 * @property {Placed[][]} rows All of them.
 * @property {number} first The depth of the first row in sight.
 * @property {number} end The depth after the last.
 * @property {(depth: number) => number} yOf The top of a row.
 * @property {number} width
 * @property {number} height
 * @property {Placed | undefined} pointed
 * @property {string} note It follows the last row.
 */

export const MATCH_COLOR = "#ee00ee";
/** Boxes are light in either theme. */
const BOX_INK = "#14161a";
const LABEL_MARGINS = 7;
const FEWEST_GLYPHS = 3;
const DOT_RADIUS = 3;

export class FlamePainter {
  /** @param {import("quern/model.js").Model} model @param {HTMLCanvasElement} canvas @param {number} rowHeight */
  constructor(model, canvas, rowHeight) {
    this.model = model;
    this.canvas = canvas;
    this.rowHeight = rowHeight;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    /** The colour of the page's text. */
    this.pageInk = "";
    /** The rows that were in sight when the labels were made. @type {Painted[][]} */
    this.labelled = [];
    /** By the row before them. @type {WeakMap<Placed[], {search: Scene["search"], places: number[]}>} */
    this.thinMatches = new WeakMap();
  }

  /** @param {Sight} sight */
  paint(sight) {
    const { scene, rows, first, end, yOf } = sight;
    const { pen } = this;
    this.clear(sight.width, sight.height);
    this.label(rows.slice(first, end));
    pen.fillStyle = this.pageInk;
    pen.fillText(sight.note, 4, yOf(rows.length) + this.rowHeight / 2, sight.width - 8);
    for (let depth = first; depth < end; depth++)
      this.paintRow(rows[depth], yOf(depth), {
        ...scene,
        pointed: sight.pointed,
        isFaded: depth < scene.zoomed.depth,
      });
    for (let depth = Math.max(first - 1, scene.zoomed.depth); depth < end; depth++)
      this.paintThinMatches(rows[depth], yOf(depth + 1), scene);
  }

  /** @param {number} width @param {number} height */
  clear(width, height) {
    clearCanvas(this.canvas, width, height, Math.min(11.5, this.rowHeight - 4));
    this.pageInk = getComputedStyle(this.canvas).color;
  }

  /** @param {Painted[][]} rows */
  label(rows) {
    if (rows.every((row, i) => row === this.labelled[i])) return;
    this.labelled = rows;
    const glyphWidth = this.pen.measureText("m").width;
    const roomOf = (/** @type {Painted} */ { width }) =>
      Math.floor((width - LABEL_MARGINS) / glyphWidth);
    const wide = rows.flatMap((row) => row.filter((placed) => roomOf(placed) >= FEWEST_GLYPHS));
    const labels = fitLabels(
      wide.map((placed) => ({ name: this.model.nameParts(placed.box.id), room: roomOf(placed) })),
    );
    wide.forEach((placed, i) => (placed.label = labels[i].text));
  }

  /**
   * @param {Painted[]} row @param {number} y
   * @param {{search?: Scene["search"], pointed?: Painted, isFaded?: boolean}} look
   */
  paintRow(row, y, { search, pointed, isFaded }) {
    const { pen, rowHeight } = this;
    const { palette, selected } = this.model;
    for (const placed of row) {
      const { box, x, label } = placed;
      const width = placed.width > 3 ? placed.width - 1 : placed.width;
      const isMatch =
        box.id <= ASYNC ? search?.pattern.test(this.model.name(box.id)) : search?.matches[box.id];
      pen.fillStyle = isMatch ? MATCH_COLOR : palette.colorOf(box);
      pen.globalAlpha = isFaded ? 0.3 : 1;
      pen.fillRect(x, y, width, rowHeight - 1);
      pen.globalAlpha = 1;
      // An outline, since every colour has a meaning.
      if (box.id === selected || placed === pointed) this.outline(x, y, width, box.id === selected);
      if (!label) continue;
      pen.fillStyle = isFaded ? this.pageInk : BOX_INK;
      pen.fillText(label, x + 4, y + rowHeight / 2, width - 6);
    }
  }

  /**
   * In the dark the page's ink is as pale as some boxes, so a bold outline has both inks.
   * @param {number} x @param {number} y @param {number} width @param {boolean} isBold
   */
  outline(x, y, width, isBold) {
    const { pen } = this;
    const inks = isBold && width >= 4 ? [this.pageInk, BOX_INK] : [this.pageInk];
    const edge = (pen.lineWidth = Math.min(1, width / 2));
    inks.forEach((ink, ring) => {
      const inset = ring + edge / 2;
      pen.strokeStyle = ink;
      pen.strokeRect(x + inset, y + inset, width - 2 * inset, this.rowHeight - 1 - 2 * inset);
    });
  }

  /** @param {Placed[]} parents @param {number} top Of the row after them. @param {Scene} scene */
  paintThinMatches(parents, top, scene) {
    const { search } = scene;
    if (!search) return;
    let kept = this.thinMatches.get(parents);
    if (kept?.search !== search) kept = { search, places: thinMatches(parents, scene, search) };
    this.thinMatches.set(parents, kept);
    this.paintDots(kept.places, top + this.rowHeight / 2);
  }

  /** @param {Iterable<number>} places @param {number} y */
  paintDots(places, y) {
    const { pen } = this;
    pen.fillStyle = MATCH_COLOR;
    pen.beginPath();
    for (const x of places) {
      pen.moveTo(x + DOT_RADIUS, y);
      pen.arc(x, y, DOT_RADIUS, 0, 2 * Math.PI);
    }
    pen.fill();
  }
}
