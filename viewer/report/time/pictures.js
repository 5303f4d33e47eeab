// The two ways in which the strip shows time: as tracks that run along it, and as a heat map.

import { activityOf } from "quern/report/time/activity.js";
import { roundLength } from "quern/report/time/times.js";

/** @typedef {import("quern/report/model.js").ReportModel} ReportModel */
/** @typedef {import("quern/report/time/timeline.js").Timeline} Timeline */
/** @typedef {ReturnType<typeof import("quern/report/time/axis.js").inksOf>} Inks */

/**
 * Lengths are in pixels, and times in nanoseconds.
 * @typedef {object} Picture
 * @property {number} height
 * @property {number} from The ends of its axis.
 * @property {number} to
 * @property {number} step Of the ranges that the pointer chooses.
 * @property {number} [period] That of a column, in a heat map.
 * @property {(x: number, y: number) => number} timeAt
 * @property {(x: number, y: number) => {thread: string, cost: number, share: number}} ownAt The share is the selected function's.
 * @property {(from: number, to: number) => number[][]} areasOf The rectangles of a range.
 * @property {(pen: CanvasRenderingContext2D, inks: Inks) => void} paint
 * @property {(pen: CanvasRenderingContext2D, inks: Inks) => void} [label] Over all else.
 */

const BIN_WIDTH = 2;
const [WHOLE_HEIGHT, THREAD_HEIGHT, HEAP_HEIGHT] = [40, 17, 64];
const [CELLS_PER_COLUMN, HEAT_HEIGHT, NARROWEST_COLUMN] = [50, 100, 3];
const SECOND = 1e9;

/** @param {Float64Array[]} columns */
const largestOf = (columns) =>
  Math.max(...columns.map((all) => all.reduce((a, b) => Math.max(a, b), 0)));

/** @param {ReportModel} model @returns {(thread: number) => number} */
const chosenTrack =
  ({ view }) =>
  (thread) =>
    view && thread !== view ? -1 : 0;

/** @param {ReportModel} model @param {Timeline} timeline @param {number} width @param {boolean} byThread @returns {Picture} */
export function tracksOf(model, timeline, width, byThread) {
  const { from, to } = timeline;
  const names = byThread ? model.report.threads : [""];
  const count = Math.max(Math.floor(width / BIN_WIDTH), 1);
  const bins = { from, length: (to - from) / count, count };
  const tracks = activityOf(
    model,
    timeline,
    bins,
    names.length,
    byThread ? (thread) => thread - 1 : chosenTrack(model),
  );
  const largest = largestOf(tracks.map(({ all }) => all));
  const isLevel = model.heap?.isLevel(model.eventIndex);
  const rowHeight = model.heap ? HEAP_HEIGHT : Math.max(THREAD_HEIGHT, WHOLE_HEIGHT / names.length);
  const height = names.length * rowHeight;
  const xOf = (/** @type {number} */ time) => ((time - from) / (to - from)) * width;

  /** @param {CanvasRenderingContext2D} pen @param {Float64Array} costs @param {number} bottom */
  const paintBars = (pen, costs, bottom) => {
    pen.beginPath();
    costs.forEach((cost, bin) => {
      const size = Math.max((cost / largest) * (rowHeight - 2), 1);
      if (cost > 0) pen.rect((bin * width) / count, bottom - size, width / count, size);
    });
    pen.fill();
  };
  return {
    ...{ height, from, to },
    step: timeline.step || roundLength((to - from) / width),
    timeAt: (x) => from + (x / width) * (to - from),
    ownAt(x, y) {
      const [track, bin] = [Math.floor(y / rowHeight), Math.floor((x / width) * count)];
      return {
        thread: names[track] ?? "",
        cost: tracks[track]?.all[bin],
        share: tracks[track]?.own[bin] / tracks[track]?.all[bin],
      };
    },
    areasOf: (first, last) => [[xOf(first), 0, xOf(last) - xOf(first), height]],
    paint(pen, inks) {
      tracks.forEach(({ all, own }, track) => {
        const bottom = (track + 1) * rowHeight;
        const strength = byThread && model.view && model.view !== track + 1 ? 0.35 : 1;
        [pen.fillStyle, pen.globalAlpha] = [inks.muted, 0.35 * strength];
        paintBars(pen, all, bottom);
        [pen.fillStyle, pen.globalAlpha] = [inks.warm, strength];
        paintBars(pen, own, bottom);
      });
      pen.globalAlpha = 1;
    },
    label(pen, inks) {
      Object.assign(pen, {
        fillStyle: inks.text,
        strokeStyle: inks.page,
        lineWidth: 3,
        lineJoin: "round",
      });
      (isLevel ? [`Live, up to ${model.cost(largest)}`] : names).forEach((name, track) => {
        const y = isLevel ? THREAD_HEIGHT / 2 : (track + 0.5) * rowHeight;
        pen.strokeText(name, 4, y);
        pen.fillText(name, 4, y);
      });
    },
  };
}

/** @param {Timeline} timeline */
export const suitsHeatMap = ({ from, to, step }) => to - from >= 2 * SECOND && step <= SECOND / 5;

/**
 * Time runs down each column. A column is a second, or several where there are too many to fit.
 * @param {ReportModel} model @param {Timeline} timeline @param {number} width @returns {Picture}
 */
export function heatMapOf(model, timeline, width) {
  const period = Math.max(
    SECOND,
    roundLength(((timeline.to - timeline.from) * NARROWEST_COLUMN) / width),
  );
  const step = Math.max(period / CELLS_PER_COLUMN, timeline.step);
  const from = Math.floor(timeline.from / period) * period;
  const [columns, rows] = [Math.ceil((timeline.to - from) / period), Math.round(period / step)];
  const [{ all, own }] = activityOf(
    model,
    timeline,
    { from, length: step, count: columns * rows },
    1,
    chosenTrack(model),
  );
  const largest = largestOf([all]);
  const [cellWidth, cellHeight] = [width / columns, HEAT_HEIGHT / rows];
  /** @param {number} value @param {number} count */
  const within = (value, count) => Math.max(Math.min(value, count - 1e-9), 0);
  /** @param {number} x @param {number} y */
  const cellAt = (x, y) =>
    Math.floor(within(x / cellWidth, columns)) * rows + within(y / cellHeight, rows);
  return {
    ...{ height: HEAT_HEIGHT, from, to: from + columns * period, step, period },
    timeAt: (x, y) => from + cellAt(x, y) * step,
    ownAt: (x, y) => ({
      thread: "",
      cost: all[Math.floor(cellAt(x, y))],
      share: own[Math.floor(cellAt(x, y))] / all[Math.floor(cellAt(x, y))],
    }),
    areasOf(first, last) {
      const [start, end] = [first, last].map((time) => (time - from) / period);
      return Array.from({ length: Math.ceil(end) - Math.floor(start) }, (_, i) => {
        const column = Math.floor(start) + i;
        const [top, bottom] = [Math.max(start - column, 0), Math.min(end - column, 1)];
        return [column * cellWidth, top * HEAT_HEIGHT, cellWidth, (bottom - top) * HEAT_HEIGHT];
      });
    },
    paint(pen, inks) {
      const inner = cellWidth > 6 ? cellWidth - 1 : cellWidth;
      all.forEach((cost, cell) => {
        if (cost <= 0) return;
        const [x, y] = [Math.floor(cell / rows) * cellWidth, (cell % rows) * cellHeight];
        const strength = 0.1 + (0.9 * cost) / largest;
        const share = own[cell] / cost;
        [pen.fillStyle, pen.globalAlpha] = [inks.muted, strength * (1 - share)];
        pen.fillRect(x, y, inner, cellHeight);
        [pen.fillStyle, pen.globalAlpha] = [inks.warm, strength * share];
        pen.fillRect(x, y, inner, cellHeight);
      });
      pen.globalAlpha = 1;
    },
  };
}
