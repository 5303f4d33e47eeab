// The strip of time above the panes, in which the reader chooses a range.

import { clearCanvas, element, selector, wrap } from "quern/dom.js";
import { inksOf, paintAxis } from "quern/report/time/axis.js";
import { heatMapOf, suitsHeatMap, tracksOf } from "quern/report/time/pictures.js";
import { edgeText, parseRange, roundLength } from "quern/report/time/times.js";
import { hideTooltip, showFigures } from "quern/tooltip.js";

// In pixels.
const GRIP = 6;
const LEAST_DRAG = 3;
const LOW_WINDOW = 480;
const KEY_STEPS = 40;

export class Strip {
  /** @param {import("quern/report/model.js").ReportModel} model @param {import("quern/report/time/timeline.js").Timeline} timeline */
  constructor(model, timeline) {
    const { store } = model;
    this.model = model;
    this.timeline = timeline;
    /** @type {{anchor: number, start: PointerEvent, hasMoved: boolean} | undefined} */
    this.drag = undefined;
    this.isInLowWindow = innerHeight < LOW_WINDOW;
    this.kinds = [
      { key: "all", title: model.heap ? "Heap" : "Activity" },
      model.report.threads.length > 1 && { key: "threads", title: "By thread" },
      !model.heap && suitsHeatMap(timeline) && { key: "heat", title: "Heat map" },
      { key: "hidden", title: "No strip" },
    ].filter((kind) => kind !== false);
    this.menu = selector(
      "Strip",
      this.kinds.map(({ title }) => title),
      (index) => store.set({ strip: this.kinds[index].key }),
    );
    this.field = /** @type {HTMLInputElement} */ (
      element("input", {
        placeholder: "All the time",
        "aria-label": "Range of time",
        title: "A range as for --time, such as 2s.., ..-500ms or 25%..75%",
        spellcheck: "false",
        hidden: !timeline.hasRanges,
        input: () => this.field.setCustomValidity(""),
        change: () => this.takeTyped(),
      })
    );
    this.canvas = /** @type {HTMLCanvasElement} */ (wrap("canvas"));
    this.axis = /** @type {HTMLCanvasElement} */ (wrap("canvas.axis"));
    this.tracks = element(
      ".tracks",
      {
        tabindex: "0",
        role: "img",
        "aria-label": "Activity over time. Drag, or press the arrow keys, to choose a range",
        pointerdown: (event) => this.press(event),
        pointermove: (event) => this.move(event),
        pointerup: (event) => this.release(event),
        pointercancel: () => void (this.drag = undefined),
        pointerleave: hideTooltip,
        keydown: (event) => this.type(event),
      },
      this.canvas,
    );
    this.node = wrap(
      ".strip",
      wrap(".strip-controls", this.field, this.menu.node),
      wrap(".strip-picture", this.tracks, this.axis),
    );
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  /** @returns {import("quern/keys.js").Key[]} */
  get keys() {
    return [
      {
        keys: ["T"],
        help: "Go to the strip of time",
        act: () => (this.kind.key === "hidden" ? this.field : this.tracks).focus(),
      },
      { keys: ["←", "→"], help: "There: move the range, or with Shift its end" },
      { keys: ["↑", "↓"], help: "There: move its start" },
      { keys: ["Delete"], help: "There: all the time again" },
    ];
  }

  get kind() {
    const wanted = this.model.state.strip || (this.isInLowWindow && "hidden");
    return this.kinds.find(({ key }) => key === wanted) ?? this.kinds[0];
  }

  get legend() {
    const { step: slice } = this.timeline;
    const { period } = this.picture;
    return [
      period && `Each column of the heat map is ${edgeText(period)}, from the top down.`,
      this.model.soleSums &&
        this.model.filters.length > 0 &&
        "The strip cannot follow the filters.",
      this.kind.key !== "hidden" &&
        `Orange in the strip is the selected function${this.model.heap?.heap.lacksStacks.includes(1) ? ", where a snapshot has a tree" : ""}.`,
      !this.timeline.hasRanges &&
        `The strip counts ${this.timeline.unit}; to choose a range, record with --time-unit=ms.`,
      this.timeline.holes.length > 0 &&
        `The page was written without ${this.timeline.holes.map((hole) => hole.map(edgeText).join("..")).join(" and ")}.`,
      slice &&
        `The page holds sums for slices of ${edgeText(slice)}, so a range ends on their borders.`,
    ]
      .filter(Boolean)
      .join(" ");
  }

  get picture() {
    const { model, timeline, kind } = this;
    const width = Math.max(this.tracks.clientWidth, 1);
    const key = [kind, width, model.eventIndex, model.view, model.filters, model.selected];
    return model.keep("strip", key, () =>
      kind.key === "heat"
        ? heatMapOf(model, timeline, width)
        : tracksOf(model, timeline, width, kind.key === "threads"),
    );
  }

  /** Without an open end. */
  get edges() {
    const { range } = this.model;
    return range && [range.from, Math.min(range.to, this.timeline.to)];
  }

  /** @param {number} a @param {number} b @param {import("quern/state.js").Entry} entry */
  choose(a, b, entry) {
    const { timeline, model } = this;
    const [from, to] = [
      Math.max(Math.min(a, b), timeline.from),
      Math.min(Math.max(a, b), timeline.to),
    ];
    const time = from < to && timeline.hasRanges ? timeline.textOf(from, to) : "";
    if (time !== model.state.time || entry !== "later") model.store.set({ time }, entry);
  }

  takeTyped() {
    const text = this.field.value.trim().replace(/^--time[ =]*/, "");
    const edges = text ? parseRange(text, this.timeline.end) : [0, Infinity];
    if (edges && edges[0] < this.timeline.to && edges[1] > this.timeline.from)
      return this.choose(edges[0], edges[1], "push");
    const { from, to } = this.timeline;
    this.field.setCustomValidity(
      `Type FROM..TO, such as 25%..75%, within ${edgeText(from)}..${edgeText(to)}`,
    );
    this.field.reportValidity();
  }

  /** @param {PointerEvent} event @returns {[x: number, y: number]} */
  placeOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {PointerEvent} event */
  timeAt(event) {
    const { timeAt, step } = this.picture;
    const time = timeAt(...this.placeOf(event));
    return time >= this.timeline.to - step / 2 ? this.timeline.to : Math.round(time / step) * step;
  }

  /** A drag that starts at an end of the range moves that end. @param {PointerEvent} event */
  press(event) {
    if (event.button || event.target !== this.canvas) return;
    const { edges, picture } = this;
    const [x] = this.placeOf(event);
    const [left, , width] = edges && !picture.period ? picture.areasOf(edges[0], edges[1])[0] : [];
    const gripped = [left, left + width].findIndex((edge) => Math.abs(edge - x) <= GRIP);
    const anchor = edges && gripped >= 0 ? edges[1 - gripped] : this.timeAt(event);
    this.drag = { anchor, start: event, hasMoved: false };
    this.tracks.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  move(event) {
    const { drag } = this;
    if (!drag) return this.point(event);
    const distance = Math.hypot(
      event.clientX - drag.start.clientX,
      event.clientY - drag.start.clientY,
    );
    const time = this.timeAt(event);
    if (!drag.hasMoved && (distance < LEAST_DRAG || time === drag.anchor)) return;
    hideTooltip();
    this.choose(drag.anchor, time, drag.hasMoved ? "later" : "push");
    drag.hasMoved = true;
  }

  /** A click without a drag gives all the time back. @param {PointerEvent} event */
  release(event) {
    const { drag } = this;
    this.drag = undefined;
    if (drag?.hasMoved) this.choose(drag.anchor, this.timeAt(event), "replace");
    else if (drag) this.model.store.set({ time: "" });
  }

  /** @param {PointerEvent} event */
  point(event) {
    const { model } = this;
    const { thread, cost, share } = this.picture.ownAt(...this.placeOf(event));
    const time = this.timeline.timeText(Math.max(this.timeAt(event), 0));
    const titles = [time, ...(thread ? [thread] : [])];
    const rows = [
      ...(model.heap?.isLevel(model.eventIndex) && cost >= 0 ? [["Live", model.cost(cost)]] : []),
      ...(share >= 0 && model.selected >= 0
        ? [["The selected function", `about ${Math.round(100 * share)}%`]]
        : []),
    ];
    showFigures(titles, rows, event.clientX, event.clientY);
  }

  /** @param {KeyboardEvent} event */
  type(event) {
    const { timeline, edges } = this;
    if (event.key === "Delete") return this.model.store.set({ time: "" });
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!direction || event.altKey) return;
    event.preventDefault();
    const wanted = roundLength((timeline.to - timeline.from) / KEY_STEPS);
    const step = Math.ceil(wanted / (timeline.step || 1)) * (timeline.step || 1);
    const entry = event.repeat ? "later" : "push";
    if (!edges) {
      const start = direction > 0 ? timeline.from : (Math.ceil(timeline.to / step) - 1) * step;
      return this.choose(start, start + step, entry);
    }
    const [from, to] = edges;
    /** To the next round time. @param {number} time */
    const moved = (time) =>
      (direction > 0 ? Math.floor(time / step) + 1 : Math.ceil(time / step) - 1) * step;
    const isUpOrDown = event.key === "ArrowUp" || event.key === "ArrowDown";
    const [first, last] = [event.shiftKey ? from : moved(from), isUpOrDown ? to : moved(to)];
    const slidesOff =
      !event.shiftKey &&
      !isUpOrDown &&
      (direction > 0 ? to === timeline.to : from === timeline.from);
    if (first < last && !slidesOff) this.choose(first, last, entry);
  }

  draw() {
    const { canvas, edges } = this;
    const width = this.tracks.clientWidth;
    if (!width) return;
    const { picture } = this;
    const pen = clearCanvas(canvas, width, picture.height, 11);
    const inks = inksOf(canvas);
    picture.paint(pen, inks);
    paintAxis(this.axis, width, picture.from, picture.to, picture.period, (time) =>
      this.timeline.timeText(time),
    );
    if (edges) this.paintRange(pen, inks, edges);
    picture.label?.(pen, inks);
  }

  /** @param {CanvasRenderingContext2D} pen @param {ReturnType<typeof inksOf>} inks @param {number[]} edges */
  paintRange(pen, inks, edges) {
    const { picture } = this;
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth, pen.globalAlpha] = [
      inks.page,
      inks.accent,
      2,
      0.65,
    ];
    for (const [x, y, w, h] of [
      ...picture.areasOf(picture.from, edges[0]),
      ...picture.areasOf(edges[1], picture.to),
    ])
      pen.fillRect(x, y, w, h);
    pen.globalAlpha = 1;
    const areas = picture.areasOf(edges[0], edges[1]);
    const [[left, top, firstWidth], [x, y, w, h]] = [areas[0], areas[areas.length - 1]];
    if (!picture.period) return pen.strokeRect(left, 1, w, h - 2);
    pen.fillStyle = inks.accent;
    pen.fillRect(left, top, firstWidth, 2);
    pen.fillRect(x, y + h - 2, w, 2);
  }

  update() {
    const { range } = this.model;
    this.node.classList.toggle("folded", this.kind.key === "hidden");
    this.menu.show(this.kinds.indexOf(this.kind));
    this.model.keep("range field", [range], () => {
      this.field.value = range?.text ?? "";
      this.field.setCustomValidity("");
    });
    this.draw();
  }
}
