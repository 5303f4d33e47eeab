// The top of either page: what is shown, and the controls and keys that both have.

import { Chips } from "quern/chips.js";
import { element, fill, selector, wrap } from "quern/dom.js";
import { bindKeys } from "quern/keys.js";
import { startTheme } from "quern/theme.js";

export class Header {
  /**
   * @param {import("quern/model.js").Model} model
   * @param {import("quern/keys.js").Key[]} keys Of the page.
   * @param {import("quern/dom.js").Child[]} controls Likewise.
   * @param {HTMLElement} [strip] It stands above the chips, so that it stays in place as they come.
   */
  constructor(model, keys, controls, strip) {
    const { store, data } = model;
    this.model = model;
    this.title = wrap("h1");
    this.summary = wrap(".summary");
    this.chips = new Chips(model);
    this.events = selector(
      "Event",
      data.events.map(
        ({ name, meaning }) => new Option(meaning ? `${name}: ${meaning}` : name, name),
      ),
      (event) => store.set({ event }),
    );
    const switchTheme = startTheme(() => store.onChange());
    const showKeys = bindKeys([
      ...keys,
      { keys: ["Ctrl+C"], help: "Copy the name" },
      { keys: ["Backspace"], help: "Back", act: () => store.back() },
      {
        keys: ["e"],
        help: "Next event",
        act: () => store.set({ event: (model.eventIndex + 1) % data.events.length }),
      },
      { keys: ["d"], help: "Light or dark", act: switchTheme },
    ]);
    /** @param {string} sign @param {string} title @param {() => void} click */
    const icon = (sign, title, click) =>
      element("button.plain", { title, "aria-label": title, click }, sign);
    this.node = wrap(
      "header",
      wrap(
        ".top",
        wrap(".titles", this.title, this.summary),
        wrap(".controls", this.events.node, ...controls),
        wrap(
          ".icons",
          icon("◐", "Light or dark (D)", switchTheme),
          icon("?", "Keys (?)", showKeys),
        ),
      ),
      strip,
      this.chips.node,
    );
  }

  /** @param {string[]} facts What follows the total. */
  update(facts) {
    const { model } = this;
    const { event, costs } = model;
    const { base, total } = costs;
    fill(this.title, (document.title = event.title));
    const mark = model.isFiltered && model.isEstimate ? "~" : "";
    const sum = base
      ? `${mark}${model.cost(base.total)} → ${mark}${model.costWithUnit(total)} (${model.growth(base.total, total)})`
      : mark + model.costWithUnit(total);
    this.summary.title = [sum, event.filter, ...facts].filter(Boolean).join("  ·  ");
    fill(this.summary, this.summary.title);
    this.events.show(model.eventIndex);
    this.chips.update();
  }
}
