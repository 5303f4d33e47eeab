// The top of either page: what is shown, and the controls and keys that both have.

import { element, fill, selector, wrap } from "quern/dom.js";
import { bindKeys } from "quern/keys.js";

export class Header {
  /**
   * @param {import("quern/model.js").Model} model
   * @param {import("quern/keys.js").Key[]} keys Of the page.
   * @param {HTMLElement[]} controls Likewise.
   */
  constructor(model, keys, controls) {
    const { store, data } = model;
    this.model = model;
    this.title = wrap("h1");
    this.summary = wrap(".summary");
    this.events = selector(
      "Event",
      data.events.map(({ name }) => name),
      (event) => store.set({ event }),
    );
    const showKeys = bindKeys([
      ...keys,
      {
        keys: ["e"],
        help: "Next event",
        act: () => store.set({ event: (model.eventIndex + 1) % data.events.length }),
      },
      { keys: ["d"], help: "Light or dark", act: () => this.switchTheme() },
    ]);
    this.node = wrap(
      "header",
      wrap(".titles", this.title, this.summary),
      this.events.node,
      ...controls,
      element("button.plain", { title: "Light or dark (D)", click: () => this.switchTheme() }, "◐"),
      element("button.plain", { title: "Keys (?)", click: showKeys }, "?"),
    );
  }

  switchTheme() {
    const { style } = document.documentElement;
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    this.model.store.onChange();
  }

  /** @param {string[]} facts What stands before the total. */
  update(facts) {
    const { model } = this;
    const { event, costs } = model;
    const { base, total } = costs;
    fill(this.title, (document.title = event.title));
    const sum = base
      ? `${model.cost(base.total)} → ${model.costWithUnit(total)} (${model.growth(base.total, total)})`
      : model.costWithUnit(total);
    this.summary.title = [...facts, sum, event.filter].filter(Boolean).join("  ·  ");
    fill(this.summary, this.summary.title);
    this.events.show(model.eventIndex);
  }
}
