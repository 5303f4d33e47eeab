// A window onto a picture, which pans and zooms by mouse, touch or keys.

import { element } from "quern/dom.js";

const SMALLEST_LEGIBLE = 0.7;
const KEY_STEP = 60;

export class Viewport {
  /** @param {string} label @param {SVGElement} picture */
  constructor(label, picture) {
    this.picture = picture;
    this.size = { width: 1, height: 1 };
    this.place = { x: 0, y: 0, scale: 1 };
    this.middle = { x: 0, y: 0 };
    this.dragged = 0;
    /** The last event of the pointer that drags. @type {PointerEvent | undefined} */
    this.grip = undefined;
    this.node = element(
      ".viewport",
      {
        tabindex: "0",
        role: "group",
        "aria-label": label,
        pointerdown: (event) => this.grab(event),
        pointermove: (event) => this.drag(event),
        keydown: (event) => this.press(event),
      },
      picture,
    );
    this.node.addEventListener("wheel", (event) => this.turn(event), { passive: false });
    new ResizeObserver(() => this.show(this.size, this.middle)).observe(this.node);
  }

  get wasDragged() {
    return this.dragged > 4;
  }

  get fittingScale() {
    const { node, size } = this;
    return Math.min(node.clientWidth / size.width, node.clientHeight / size.height, 1.1);
  }

  /**
   * Shows all of a new picture, or if that were too small to read, the part around `middle`.
   * @param {{width: number, height: number}} size @param {{x: number, y: number}} middle
   */
  show(size, middle) {
    this.size = size;
    this.middle = middle;
    const scale = Math.max(this.fittingScale, SMALLEST_LEGIBLE);
    /** @param {number} room @param {number} length @param {number} at */
    const offset = (room, length, at) =>
      length <= room ? (room - length) / 2 : Math.max(Math.min(room / 2 - at, 0), room - length);
    const x = offset(this.node.clientWidth, size.width * scale, middle.x * scale);
    const y = offset(this.node.clientHeight, size.height * scale, middle.y * scale);
    this.moveTo(x, y, scale);
  }

  fit() {
    const { node, size, fittingScale: scale } = this;
    this.moveTo(
      (node.clientWidth - size.width * scale) / 2,
      (node.clientHeight - size.height * scale) / 2,
      scale,
    );
  }

  /** @param {number} x @param {number} y @param {number} scale */
  moveTo(x, y, scale = this.place.scale) {
    this.place = { x, y, scale };
    this.picture.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  }

  /** @param {number} factor @param {number} x @param {number} y The point that stays. */
  zoom(factor, x = this.node.clientWidth / 2, y = this.node.clientHeight / 2) {
    const { place } = this;
    const scale = Math.max(Math.min(place.scale * factor, 4), 0.15);
    const grown = scale / place.scale;
    this.moveTo(x - (x - place.x) * grown, y - (y - place.y) * grown, scale);
  }

  /** @param {WheelEvent} event */
  turn(event) {
    event.preventDefault();
    const { left, top } = this.node.getBoundingClientRect();
    this.zoom(Math.exp(-event.deltaY / 500), event.clientX - left, event.clientY - top);
  }

  /** @param {PointerEvent} event */
  grab(event) {
    this.dragged = 0;
    this.grip = event;
  }

  /** Not by movementX, which Firefox leaves at 0 for a finger. @param {PointerEvent} event */
  drag(event) {
    const { grip, place } = this;
    if (event.pointerId !== grip?.pointerId) return;
    this.grip = event.buttons ? event : undefined;
    if (!this.grip) return;
    const [dx, dy] = [event.clientX - grip.clientX, event.clientY - grip.clientY];
    this.dragged += Math.hypot(dx, dy);
    this.moveTo(place.x + dx, place.y + dy);
  }

  /** @param {KeyboardEvent} event */
  press({ key, altKey, ctrlKey, metaKey }) {
    if (altKey || ctrlKey || metaKey) return;
    if (key === "+" || key === "=" || key === "-") return this.zoom(key === "-" ? 0.8 : 1.25);
    /** @param {string} more @param {string} less */
    const step = (more, less) => (key === more ? KEY_STEP : key === less ? -KEY_STEP : 0);
    this.moveTo(
      this.place.x + step("ArrowLeft", "ArrowRight"),
      this.place.y + step("ArrowUp", "ArrowDown"),
    );
  }
}
