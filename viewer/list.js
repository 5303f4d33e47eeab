// A table that makes elements only for the rows in sight, and is worked by mouse or keys. Its
// columns are some figures and then a name.

import { element, fill, hasMarkedText, textWidth, wrap } from "quern/dom.js";
import { fitNames } from "quern/names.js";

/** @typedef {{heading: HTMLElement, widest: string[]}} Column */

// In pixels. Where the figures leave a name too little room, it gets a line of its own.
const ROW_HEIGHT = 24;
const TWO_LINE_HEIGHT = 40;
const GAP = 10;
const PADDING = 24;
const SPARE_ROWS = 4;

/** @template Item */
export class List {
  /**
   * @param {string} label
   * @param {(item: Item, inSight: Item[]) => HTMLElement} makeRow
   * @param {(item: Item) => void} activate On a click, or on Enter.
   */
  constructor(label, makeRow, activate) {
    this.label = label;
    this.makeRow = makeRow;
    this.activate = activate;
    /** @type {Item[]} */
    this.items = [];
    this.current = -1;
    this.isStale = false;
    this.rowHeight = ROW_HEIGHT;
    this.figuresWidth = 0;
    this.nameWidth = 0;
    /** What a name needs beside the figures. 0 lets it run on, and the list scroll. */
    this.leastNameWidth = 170;
    /** The rows in the document, by their places and contents. @type {Map<string, HTMLElement>} */
    this.drawn = new Map();
    /** @type {(item: Item, entry: import("quern/state.js").Entry) => void} */
    this.onMove = () => {};
    /** A row to show at the edge while it is out of sight, or -1. @type {(firstInSight: number) => number} */
    this.choosePinned = () => -1;
    this.pinnedIndex = -1;

    this.heading = wrap(".row.heading");
    this.top = wrap(".follows", this.heading);
    this.pinned = element(".follows.pinned", { click: () => this.center(this.pinnedIndex) });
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
    this.table = wrap(".table", this.top, wrap(".body", this.node, this.pinned));
    /** Whether to scroll to the current row as soon as the list has a size. */
    this.isUnseen = true;
    new ResizeObserver(() => this.resize()).observe(this.node);
  }

  /** @param {Column[]} figures @param {HTMLElement} nameHeading */
  setColumns(figures, nameHeading) {
    const font = `600 12px ${getComputedStyle(document.body).fontFamily}`;
    const widths = figures.map(({ widest }) =>
      Math.ceil(Math.max(...widest.map((text) => textWidth(text.replace(/\d/g, "0"), font)))),
    );
    this.figuresWidth = widths.reduce((sum, width) => sum + width + GAP, PADDING);
    this.table.style.setProperty("--figures", widths.map((width) => `${width}px`).join(" "));
    this.table.style.setProperty("--least-width", `${this.figuresWidth}px`);
    const headings = [...figures.map(({ heading }) => heading), nameHeading];
    const { children } = this.heading;
    if (headings.length !== children.length || headings.some((node, i) => node !== children[i]))
      fill(this.heading, ...headings);
    this.fit();
  }

  fit() {
    const { node, figuresWidth, leastNameWidth } = this;
    if (!node.clientWidth) return;
    const hasTwoLines = leastNameWidth > 0 && figuresWidth + leastNameWidth > node.clientWidth;
    const rowsAbove = node.scrollTop / this.rowHeight;
    const height = hasTwoLines ? TWO_LINE_HEIGHT : ROW_HEIGHT;
    this.nameWidth = node.clientWidth - (hasTwoLines ? PADDING : figuresWidth);
    this.table.style.setProperty("--name-width", `${this.nameWidth}px`);
    if (height === this.rowHeight) return;
    this.table.classList.toggle("two-lines", hasTwoLines);
    this.rowHeight = height;
    this.spacer.style.height = `${this.items.length * height}px`;
    node.scrollTop = rowsAbove * height;
  }

  resize() {
    this.fit();
    if (this.isUnseen) this.reveal();
    else this.draw();
    this.isUnseen = !this.node.clientHeight;
  }

  /** @param {Item[]} items @param {number} current */
  show(items, current) {
    const hasMoved = current !== this.current;
    this.items = items;
    this.current = current;
    this.spacer.style.height = `${items.length * this.rowHeight}px`;
    if (hasMoved) this.reveal();
    else this.draw();
  }

  /** Brings the current row into sight, clear of a pinned one: to the middle if it is far away. */
  reveal() {
    const { node, rowHeight } = this;
    const top = Math.max(this.current, 0) * rowHeight;
    const highest = Math.min(node.scrollTop, top - rowHeight);
    const nearest = Math.max(highest, top + rowHeight - node.clientHeight, 0);
    node.scrollTop =
      Math.abs(nearest - node.scrollTop) > 2 * rowHeight ? top - node.clientHeight / 2 : nearest;
    this.draw();
  }

  center(index = this.current) {
    this.node.scrollTop = (index + 0.5) * this.rowHeight - this.node.clientHeight / 2;
    this.draw();
  }

  /** Waits for the other changes of this turn, since each drawing makes the browser lay out anew. */
  draw() {
    if (!this.isStale) queueMicrotask(() => this.drawNow());
    this.isStale = true;
  }

  drawNow() {
    const { node, rowHeight } = this;
    const { scrollTop, scrollLeft, clientHeight } = node;
    this.isStale = false;
    const first = Math.max(Math.floor(scrollTop / rowHeight) - SPARE_ROWS, 0);
    const count = Math.ceil(clientHeight / rowHeight) + 2 * SPARE_ROWS;
    this.placeRows(first, this.items.slice(first, first + count));
    this.window.style.translate = `0 ${first * rowHeight}px`;

    const index = (this.pinnedIndex = this.choosePinned(Math.ceil(scrollTop / rowHeight)));
    const isBelow = (index + 0.5) * rowHeight > scrollTop + clientHeight;
    const item = isBelow || index * rowHeight < scrollTop ? this.items[index] : undefined;
    fill(this.pinned, item !== undefined && this.makeRow(item, [item]));
    this.pinned.classList.toggle("below", isBelow);
    this.pinned.classList.toggle("current", index === this.current);
    this.table.style.setProperty("--scrolled", `${-scrollLeft}px`);
    fitNames(this.table);
  }

  /** A row that has not changed stays in place, and so does any text marked in it. @param {number} first @param {Item[]} inSight */
  placeRows(first, inSight) {
    const before = this.drawn;
    this.drawn = new Map();
    this.node.removeAttribute("aria-activedescendant");
    inSight.forEach((item, i) => {
      const fresh = this.makeRow(item, inSight);
      const key = first + i + fresh.outerHTML;
      const row = before.get(key) ?? fresh;
      before.delete(key);
      this.drawn.set(key, row);
      row.id = `${this.label.replace(" ", "-")}-${first + i}`;
      row.setAttribute("role", "option");
      row.setAttribute("aria-selected", String(first + i === this.current));
      if (first + i === this.current) this.node.setAttribute("aria-activedescendant", row.id);
    });
    for (const row of before.values()) row.remove();
    let next = this.window.firstChild;
    for (const row of this.drawn.values()) {
      if (row === next) next = next.nextSibling;
      else this.window.insertBefore(row, next);
    }
  }

  /** @param {import("quern/menu.js").Point} point */
  indexAt({ clientY }) {
    return Math.floor((clientY - this.spacer.getBoundingClientRect().top) / this.rowHeight);
  }

  /** Without a point, the current one. @param {import("quern/menu.js").Point} [point] @returns {Item | undefined} */
  itemAt(point) {
    return this.items[point ? this.indexAt(point) : this.current];
  }

  /** @param {MouseEvent} event */
  click(event) {
    const item = this.itemAt(event);
    // By the second click of two, another row may lie under the pointer.
    if (item === undefined || event.detail > 1 || hasMarkedText(this.node)) return;
    this.current = this.indexAt(event);
    this.draw();
    this.activate(item);
  }

  /** @param {number} index @param {import("quern/state.js").Entry} entry */
  moveTo(index, entry = "push") {
    if (!this.items.length) return;
    this.show(this.items, Math.max(Math.min(index, this.items.length - 1), 0));
    this.onMove(this.items[this.current], entry);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const page = Math.floor(this.node.clientHeight / this.rowHeight);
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
      this.moveTo(this.current + step, event.repeat ? "replace" : "push");
    } else if (event.key === "Enter" && this.current >= 0) {
      this.activate(this.items[this.current]);
    }
  }
}

/** @param {string} title @param {string[]} widest Of its cells. @returns {Column} */
export const column = (title, ...widest) => ({
  heading: wrap("span.number", title),
  widest: [title, ...widest],
});

/** A figure over a small bar. @param {string} text @param {number} share From 0 to 1. */
export function barCell(text, share) {
  const cell = wrap("span.number.bar", text);
  cell.style.setProperty("--share", `${Math.min(Math.abs(share) || 0, 1) * 100}%`);
  return cell;
}

/** @param {number} change */
export const changeClass = (change) => (change > 0 ? "grew" : change < 0 ? "fell" : "muted");
