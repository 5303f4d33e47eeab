// What a reader does with a page, and what they then see.

import assert from "node:assert/strict";

// In milliseconds. Only a failing test waits so long.
const PATIENCE = 20000;

/** Runs in the page. Each canvas keeps the texts that it has drawn since it was last cleared. */
export function recordCanvasText() {
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y, ...rest) {
    if (text) this.canvas.texts?.push({ text, x, y, ink: this.fillStyle });
    fillText.call(this, text, x, y, ...rest);
  };
  const width = Object.getOwnPropertyDescriptor(HTMLCanvasElement.prototype, "width");
  Object.defineProperty(HTMLCanvasElement.prototype, "width", {
    ...width,
    set(value) {
      this.texts = [];
      width.set.call(this, value);
    },
  });
}

/** Runs in the page. The matches whose middles are neither scrolled away nor covered. */
function inSight(selector) {
  return [...document.querySelectorAll(selector)].flatMap((node) => {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
    const y = (top + bottom) / 2;
    const isSeen = node.contains(document.elementFromPoint(x, y));
    return isSeen ? { text: node.textContent, x, y, left, right, top, bottom } : [];
  });
}

const hasText = (wanted) => (found) =>
  typeof wanted === "string" ? found.text === wanted : wanted.test(found.text);

export class Visitor {
  constructor(page) {
    this.page = page;
  }

  /** Scrolling, resizing and what they set off are done after two frames. */
  settle() {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  /** Repeats `check` until it no longer throws. */
  async until(check) {
    for (const end = Date.now() + PATIENCE; ; await this.settle()) {
      try {
        return await check();
      } catch (error) {
        if (Date.now() > end) throw error;
      }
    }
  }

  async go(address) {
    await this.page.goto(address);
    await this.waitForStart();
  }

  async reload() {
    await this.page.reload();
    await this.waitForStart();
  }

  async waitForStart() {
    await this.page.waitForSelector("main");
    await this.settle();
  }

  async resize(width, height) {
    await this.page.setViewport({ ...this.page.viewport(), width, height });
    await this.page.waitForFunction(
      (w, h) => innerWidth === w && innerHeight === h,
      {},
      width,
      height,
    );
    await this.settle();
  }

  /** Each of `keys` is a name such as "ArrowDown", or a chord such as "Control+c". */
  async press(...keys) {
    const { keyboard } = this.page;
    for (const chord of keys) {
      const held = chord.split("+");
      for (const key of held) await keyboard.down(key);
      for (const key of held.reverse()) await keyboard.up(key);
    }
    await this.settle();
  }

  async type(text) {
    await this.page.keyboard.type(text);
    await this.settle();
  }

  all(selector) {
    return this.page.evaluate(inSight, selector);
  }

  async texts(selector) {
    return (await this.all(selector)).map(({ text }) => text);
  }

  /** Waits until the texts in sight are the expected ones. */
  sees(selector, ...expected) {
    return this.until(async () => assert.deepEqual(await this.texts(selector), expected));
  }

  /** Waits for a match in sight that has the text, a string or a pattern, and returns its place. */
  find(selector, text = /(?:)/) {
    return this.findAmong(() => this.all(selector), text, selector);
  }

  findAmong(list, text, what) {
    return this.until(async () => {
      const all = await list();
      const found = all.find(hasText(text));
      assert.ok(
        found,
        `no ${what} in sight has ${text}: ${all.map((one) => one.text).join(" | ")}`,
      );
      return found;
    });
  }

  /** The labels in sight of a flame graph, with their places in the window and their colours. */
  boxes(graph = "Flame graph") {
    return this.page.$eval(`[aria-label="${graph}"] canvas`, (canvas) => {
      const { left, top, height } = canvas.getBoundingClientRect();
      return canvas.texts
        .filter(({ y }) => y > 0 && y < height)
        .map(({ text, x, y, ink }) => ({ text, x: left + x + 2, y: top + y, ink }));
    });
  }

  findBox(text, graph) {
    return this.findAmong(() => this.boxes(graph), text, "box");
  }

  seesBoxes(expected, graph) {
    return this.until(async () => {
      const texts = (await this.boxes(graph)).map(({ text }) => text);
      assert.deepEqual(texts, expected);
    });
  }

  /** With a finger where the window has touch. */
  async clickAt({ x, y }, options) {
    if (this.page.viewport().hasTouch) await this.page.touchscreen.tap(x, y);
    else await this.page.mouse.click(x, y, options);
    await this.settle();
  }

  async click(selector, text, options) {
    await this.clickAt(await this.find(selector, text), options);
  }

  async drag(from, to) {
    const { mouse, touchscreen } = this.page;
    if (this.page.viewport().hasTouch) {
      const finger = await touchscreen.touchStart(from.x, from.y);
      await finger.move((from.x + to.x) / 2, (from.y + to.y) / 2);
      await finger.move(to.x, to.y);
      await finger.end();
    } else {
      await mouse.move(from.x, from.y);
      await mouse.down();
      await mouse.move(to.x, to.y, { steps: 2 });
      await mouse.up();
    }
    await this.settle();
  }

  async scroll({ x, y }, deltas) {
    await this.page.mouse.move(x, y);
    await this.page.mouse.wheel(deltas);
    await this.settle();
  }

  async showTab(label) {
    await this.click("[role=tab]", label);
    await this.find("[role=tab][aria-selected=true]", label);
  }

  async choose(menu, option) {
    const selector = `select[aria-label="${menu}"]`;
    const value = await this.page.$eval(
      selector,
      ({ options }, text) => [...options].find((one) => one.text.includes(text)).value,
      option,
    );
    await this.page.select(selector, value);
    await this.settle();
  }

  /** The text of the tooltip, or "". */
  tooltip() {
    return this.page.$eval(".tooltip", (node) =>
      node.hidden ? "" : node.innerText.replace(/\s+/g, " "),
    );
  }

  seesTooltip(pattern) {
    return this.until(async () => assert.match(await this.tooltip(), pattern));
  }

  /** Pastes, as the reader would elsewhere, and compares. */
  async hasCopied(expected) {
    const field = await this.page.evaluateHandle(() => {
      const node = document.body.appendChild(document.createElement("textarea"));
      node.style.position = "fixed";
      return node;
    });
    await this.until(async () => {
      await field.evaluate((node) => (node.focus(), node.select()));
      await this.press("Control+v");
      assert.equal(await field.evaluate((node) => node.value), expected);
    });
    await field.evaluate((node) => node.remove());
  }
}
