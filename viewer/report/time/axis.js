// The scale of time under the strip and over the flame chart, and the inks of both.

import { clearCanvas } from "quern/dom.js";
import { edgeText, roundLength } from "quern/report/time/times.js";

const HEIGHT = 16;
const ROOM_PER_LABEL = 80;

/** As report/style.css gives them. @param {HTMLCanvasElement} canvas */
export function inksOf(canvas) {
  const style = getComputedStyle(canvas);
  return {
    text: style.color,
    muted: style.borderTopColor,
    accent: style.borderRightColor,
    page: style.borderBottomColor,
    warm: style.borderLeftColor,
  };
}

/**
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} from @param {number} to
 * @param {number} [leastStep] @param {(time: number) => string} [textOf]
 */
export function paintAxis(canvas, width, from, to, leastStep = 1, textOf = edgeText) {
  const pen = clearCanvas(canvas, width, HEIGHT, 11);
  canvas.style.width = `${width}px`;
  pen.fillStyle = inksOf(canvas).muted;
  const scale = width / (to - from);
  const longest = pen.measureText(
    textOf(Math.ceil(to / roundLength(20 / scale)) * roundLength(20 / scale)),
  ).width;
  const step = roundLength(Math.max(Math.max(ROOM_PER_LABEL, longest + 24) / scale, leastStep));
  for (let time = Math.ceil(from / step) * step; time < to; time += step) {
    const [x, text] = [Math.round((time - from) * scale), textOf(time)];
    pen.fillRect(x, 0, 1, HEIGHT - 3);
    if (x + 4 + pen.measureText(text).width <= width) pen.fillText(text, x + 4, HEIGHT / 2);
  }
}
