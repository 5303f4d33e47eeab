// A list that makes elements only for the rows in sight, and is worked by mouse or keys.

import { element, fill, wrap } from "quern/dom.js";
import { fitNames } from "quern/names.js";

const ROW_HEIGHT = 24;

/** @template Item */
export class List {
  /**
   * @param {string} label
   * @param {(item: Item, inSight: Item[]) => HTMLElement} makeRow
   * @param {(item: Item) => void} activate On a click, or on Enter.
   */
  constructor(label, makeRow, activate) {
    this.makeRow = makeRow;
    this.activate = activate;
    /** @type {Item[]} */
    this.items = [];
    this.current = -1;
    this.isStale = false;
    /** @type {(item: Item) => void} */
    this.onMove = () => {};
    this.window = wrap(".window");
    this.spacer = wrap(".spacer", this.window);
    this.node = element(
      ".list",
      {
        tabindex: "0",
        role: "listbox",
        "aria-label": label,
        scroll: () => this.draw(),
        click: (event) => this.click(event),
        keydown: (event) => this.press(event),
      },
      this.spacer,
    );
    new ResizeObserver(() => this.reveal()).observe(this.node);
  }

  /** @param {Item[]} items @param {number} current */
  show(items, current) {
    const hasMoved = current !== this.current;
    this.items = items;
    this.current = current;
    this.spacer.style.height = `${items.length * ROW_HEIGHT}px`;
    if (hasMoved) this.reveal();
    else this.draw();
  }

  /** Brings the current row into sight: to the middle if it is far away. */
  reveal() {
    const { node } = this;
    const top = Math.max(this.current, 0) * ROW_HEIGHT;
    const nearest = Math.max(Math.min(node.scrollTop, top), top + ROW_HEIGHT - node.clientHeight);
    node.scrollTop =
      Math.abs(nearest - node.scrollTop) > ROW_HEIGHT ? top - node.clientHeight / 2 : nearest;
    this.draw();
  }

  center() {
    this.node.scrollTop = this.current * ROW_HEIGHT - this.node.clientHeight / 2;
    this.draw();
  }

  /** Waits for the other changes of this turn, since each drawing makes the browser lay out anew. */
  draw() {
    if (!this.isStale) queueMicrotask(() => this.drawNow());
    this.isStale = true;
  }

  drawNow() {
    this.isStale = false;
    const first = Math.max(Math.floor(this.node.scrollTop / ROW_HEIGHT) - 4, 0);
    const count = Math.ceil(this.node.clientHeight / ROW_HEIGHT) + 8;
    const rows = this.items.slice(first, first + count).map((item, i, inSight) => {
      const row = this.makeRow(item, inSight);
      row.setAttribute("role", "option");
      row.setAttribute("aria-selected", String(first + i === this.current));
      return row;
    });
    this.window.style.translate = `0 ${first * ROW_HEIGHT}px`;
    fill(this.window, ...rows);
    fitNames(this.window);
  }

  /** @param {MouseEvent} event */
  click(event) {
    const index = Math.floor(
      (event.clientY - this.spacer.getBoundingClientRect().top) / ROW_HEIGHT,
    );
    if (index < 0 || index >= this.items.length) return;
    this.show(this.items, index);
    this.activate(this.items[index]);
  }

  /** @param {number} index */
  moveTo(index) {
    if (!this.items.length) return;
    this.show(this.items, Math.max(Math.min(index, this.items.length - 1), 0));
    this.onMove(this.items[this.current]);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const page = Math.floor(this.node.clientHeight / ROW_HEIGHT);
    /** @type {Record<string, number | undefined>} */
    const steps = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key];
    if (step) {
      event.preventDefault();
      this.moveTo(this.current + step);
    } else if (event.key === "Enter" && this.current >= 0) {
      this.activate(this.items[this.current]);
    }
  }
}

/** A figure over a small bar. @param {string} text @param {number} share From 0 to 1. */
export function barCell(text, share) {
  const cell = wrap("span.number.bar", text);
  cell.style.setProperty("--share", `${Math.min(Math.abs(share) || 0, 1) * 100}%`);
  return cell;
}

/** @param {import("quern/model.js").Model} model @param {number} before @param {number} after @param {string} mark */
export function changeCell(model, before, after, mark) {
  return wrap(
    `span.number.${after > before ? "grew" : after < before ? "fell" : "muted"}`,
    mark + model.change(before, after),
  );
}
