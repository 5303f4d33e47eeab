// The canvas of the flame chart: its scrolling, zooming and panning, and pointing at its boxes.

import { offerActions } from "quern/actions.js";
import { element, wrap } from "quern/dom.js";
import { FlamePainter } from "quern/flame_paint.js";
import { costText, countText } from "quern/format.js";
import { paintAxis } from "quern/report/time/axis.js";
import { barAfterKey } from "quern/report/time/chart_keys.js";
import { edgeText } from "quern/report/time/times.js";
import { hideTooltip, showFigures } from "quern/tooltip.js";

/** @typedef {import("quern/report/time/lane.js").Lane | import("quern/report/time/async_lane.js").AsyncLane} Lane */
/** @typedef {import("quern/menu.js").Point} Point */
/** @typedef {{start: number, end: number}} Stretch */
/** @typedef {{lane: Lane, from: number, to: number, found: Stretch[], isSummed: boolean}} ChartScene */

const ROW_HEIGHT = 18;
const [LEAST_DRAG, LEAST_PINCH] = [4, 20];
const NANOSECONDS = {
  name: "",
  meaning: "",
  unit: "",
  scale: 0,
  nanoseconds: 1,
  title: "",
  filter: "",
};

export class ChartView {
  /**
   * @param {import("quern/report/model.js").ReportModel} model
   * @param {(from: number, to: number, entry: import("quern/state.js").Entry) => void} look Asks for another sight.
   */
  constructor(model, look) {
    this.model = model;
    this.look = look;
    /** @type {ChartScene | undefined} */
    this.scene = undefined;
    /** @type {{x: number, from: number, to: number, hasMoved: boolean} | undefined} */
    this.drag = undefined;
    /** Where each finger is, by its id. @type {Map<number, number>} */
    this.fingers = new Map();
    /** The place of the box that the keys are at. @type {{level: number, time: number} | undefined} */
    this.cursor = undefined;
    /** As they were last drawn. @type {import("quern/report/time/lane.js").Bar[][]} */
    this.rows = [];
    this.canvas = /** @type {HTMLCanvasElement} */ (wrap("canvas"));
    this.axis = /** @type {HTMLCanvasElement} */ (wrap("canvas.axis.chart-axis"));
    this.painter = new FlamePainter(model, this.canvas, ROW_HEIGHT);
    this.spacer = wrap(".spacer", this.canvas);
    this.node = element(
      ".flame.chart",
      {
        tabindex: "0",
        role: "img",
        "aria-label": "Flame chart",
        scroll: () => (hideTooltip(), this.draw()),
        pointerdown: (event) => this.press(event),
        pointermove: (event) => this.move(event),
        pointerup: (event) => void this.fingers.delete(event.pointerId),
        pointercancel: (event) => void this.fingers.delete(event.pointerId),
        pointerleave: (event) => event.pointerType === "touch" || hideTooltip(),
        blur: hideTooltip,
        click: (event) => this.click(event),
        keydown: (event) => this.type(event),
      },
      this.spacer,
    );
    this.node.addEventListener("wheel", (event) => this.turn(event), { passive: false });
    new ResizeObserver(() => (hideTooltip(), this.draw())).observe(this.node);
    offerActions(model, this.node, (at) => (at ? this.spanAt(at) : { id: model.selected }));
  }

  /** @param {ChartScene} scene */
  show(scene) {
    const { lane, from, to } = this.scene ?? {};
    if (lane !== scene.lane || from !== scene.from || to !== scene.to) hideTooltip();
    this.scene = scene;
    this.spacer.style.height = `${(scene.lane.height + 1) * ROW_HEIGHT}px`;
    this.draw();
  }

  /** @param {number} depth */
  reveal(depth) {
    const { node } = this;
    const top = (depth - 1) * ROW_HEIGHT;
    if (top < node.scrollTop || top + ROW_HEIGHT > node.scrollTop + node.clientHeight)
      node.scrollTop = top - node.clientHeight / 2;
  }

  /** How far across the chart it is, from 0 to 1. @param {Point} point */
  shareAt({ clientX }) {
    return (clientX - this.canvas.getBoundingClientRect().left) / this.node.clientWidth;
  }

  /** @param {Point} point */
  spanAt(point) {
    if (!this.scene) return undefined;
    const { lane } = this.scene;
    const { left, top } = this.canvas.getBoundingClientRect();
    const [x, y] = [point.clientX - left, point.clientY - top + this.node.scrollTop];
    const level = Math.floor(y / ROW_HEIGHT);
    const bar = this.rows[level]?.find((one) => one.x <= x && x < one.x + one.width);
    return (
      bar &&
      this.model.keep("pointed bar", [bar], () => ({
        id: bar.box.id,
        ...lane.figuresOf(bar, level + 1),
      }))
    );
  }

  /** @param {Point} at */
  point(at) {
    const { model } = this;
    const span = this.spanAt(at);
    if (!span) return hideTooltip();
    const mark = model.isEstimate ? "~" : model.tree?.isCut && model.filters.length ? "≥" : "";
    const times = [
      ["Starts at", edgeText(span.start)],
      ["Lasts", costText(NANOSECONDS, span.end - span.start)],
      ...(span.pieces > 1 ? [["Pieces, too close to draw", countText(span.pieces)]] : []),
    ];
    const costs = [
      ["Total", mark + model.costWithUnit(span.total)],
      ["Self", mark + model.costWithUnit(span.self)],
    ];
    const [from, to] = [model.range?.from ?? 0, model.range?.to ?? Infinity];
    if (span.start < from || span.end > to) costs.push(["These count", "beyond the range too"]);
    const rows = [
      ...(this.scene?.isSummed ? [] : times),
      ...(Number.isNaN(span.total) ? [] : costs),
    ];
    showFigures([model.name(span.id), ...model.place(span.id)], rows, at.clientX, at.clientY);
  }

  /** @param {PointerEvent} event */
  press({ clientX, button, pointerId, pointerType }) {
    if (pointerType === "touch") this.fingers.set(pointerId, clientX);
    this.drag = this.scene && !button ? { ...this.scene, x: clientX, hasMoved: false } : undefined;
  }

  /** @param {PointerEvent} event */
  move(event) {
    const { drag } = this;
    if (this.fingers.size === 2) return this.pinch(event);
    if (this.fingers.has(event.pointerId)) this.fingers.set(event.pointerId, event.clientX);
    if (!drag || !event.buttons) return this.point(event);
    drag.hasMoved ||= Math.abs(event.clientX - drag.x) >= LEAST_DRAG;
    if (!drag.hasMoved) return;
    hideTooltip();
    this.node.setPointerCapture(event.pointerId);
    const shift = ((drag.x - event.clientX) / this.node.clientWidth) * (drag.to - drag.from);
    this.look(drag.from + shift, drag.to + shift, "later");
  }

  /** The time under the other finger stays there. @param {PointerEvent} event */
  pinch({ pointerId, clientX }) {
    const before = this.fingers.get(pointerId) ?? clientX;
    const [, other] = [...this.fingers].find(([id]) => id !== pointerId) ?? [0, 0];
    const spread = (/** @type {number} */ x) => Math.max(Math.abs(x - other), LEAST_PINCH);
    this.fingers.set(pointerId, clientX);
    this.drag = undefined;
    this.zoom(spread(clientX) / spread(before), this.shareAt({ clientX: other, clientY: 0 }));
  }

  /** One click selects, and two zoom. @param {MouseEvent} event */
  click(event) {
    const span = this.drag?.hasMoved ? undefined : this.spanAt(event);
    if (!span) return;
    if (event.detail === 2) return this.look(span.start, span.end, "push");
    this.model.select(span.id);
    this.point(event);
  }

  /** @param {number} factor @param {number} share The place that stays, from 0 to 1. */
  zoom(factor, share = 0.5) {
    if (!this.scene) return;
    const { from, to } = this.scene;
    const [fixed, length] = [from + share * (to - from), (to - from) / factor];
    this.look(fixed - share * length, fixed + (1 - share) * length, "later");
  }

  /** @param {number} share Of the width. */
  pan(share) {
    if (!this.scene) return;
    const { from, to } = this.scene;
    this.look(from + share * (to - from), to + share * (to - from), "later");
  }

  /** A pinch on a touchpad comes as the wheel with Ctrl. @param {WheelEvent} event */
  turn(event) {
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey)
      this.zoom(Math.exp(-event.deltaY / 200), this.shareAt(event));
    else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY))
      this.pan(sideways / this.node.clientWidth);
    else return;
    event.preventDefault();
    hideTooltip();
  }

  /** @param {KeyboardEvent} event */
  type(event) {
    const { key } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === "+" || key === "=" || key === "-") this.zoom(key === "-" ? 0.5 : 2);
    else if (event.shiftKey && (key === "ArrowLeft" || key === "ArrowRight"))
      this.pan(key === "ArrowLeft" ? -0.2 : 0.2);
    else if (key.startsWith("Arrow") || key === "Enter") this.walk(key);
    else return;
    event.preventDefault();
  }

  /** Moves among the boxes, or zooms to the one that the keys are at. @param {string} key */
  walk(key) {
    if (!this.scene) return;
    const { lane, from, to } = this.scene;
    const { node, cursor } = this;
    const scale = node.clientWidth / (to - from);
    const place = cursor && { level: cursor.level, x: (cursor.time - from) * scale };
    const rows = lane.barsIn(from, to, node.clientWidth, (cursor?.level ?? 0) + 2);
    const found = barAfterKey(rows, place, key);
    if (!found)
      return key === "ArrowLeft" || key === "ArrowRight"
        ? this.pan(key === "ArrowLeft" ? -0.2 : 0.2)
        : undefined;
    const { bar, level } = found;
    const middle = bar.x + bar.width / 2;
    this.cursor = { level, time: from + middle / scale };
    if (key === "Enter") {
      const { start, end } = lane.figuresOf(bar, level + 1);
      return this.look(start, end, "push");
    }
    this.reveal(level + 1);
    this.model.select(bar.box.id, "replace");
    this.draw();
    const { left, top } = this.canvas.getBoundingClientRect();
    this.point({
      clientX: left + middle,
      clientY: top + (level + 0.5) * ROW_HEIGHT - node.scrollTop,
    });
  }

  draw() {
    const { scene, painter } = this;
    const { clientWidth: width, clientHeight: height, scrollTop } = this.node;
    if (!scene || !width) return;
    const { lane, from, to } = scene;
    const first = Math.floor(scrollTop / ROW_HEIGHT);
    this.rows = lane.barsIn(from, to, width, Math.ceil((scrollTop + height) / ROW_HEIGHT));
    const rows = this.rows.slice(first);
    painter.clear(width, height);
    painter.label(rows);
    const look = { search: this.model.search };
    rows.forEach((row, i) => painter.paintRow(row, (first + i) * ROW_HEIGHT - scrollTop, look));
    paintAxis(this.axis, width, from, to);
    // At the edge, since a match may be too thin to draw, or lie below what is in sight.
    const places = scene.found.filter(({ start }) => start >= from && start < to);
    painter.paintDots(
      new Set(places.map(({ start }) => Math.round(((start - from) / (to - from)) * width))),
      0,
    );
  }
}
