// The panes, of which one is shown. In a small window the table is one of them.

import { element, fill, toggle, wrap } from "quern/dom.js";

/**
 * @typedef {object} Pane
 * @property {HTMLElement} node
 * @property {() => void} update
 * @property {() => void} focus
 * @property {HTMLInputElement} [field] For its search.
 * @property {() => void} [endSearch] If that is not in the address.
 * @property {(direction: number) => void} [step] To another match.
 * @property {() => void} [unzoom]
 * @property {import("quern/boxes.js").Box} [current]
 */

/** @typedef {{view: string, label: string, pane: Pane}} Tab */

/** As in report/style.css. */
const isSmall = matchMedia("(max-width: 600px), (max-width: 1000px) and (max-height: 640px)");
const TABLE = "table";

export class Tabs {
  /** @param {import("quern/model.js").Model} model @param {HTMLElement} table @param {(Tab | false)[]} tabs */
  constructor(model, table, tabs) {
    const { store } = model;
    this.model = model;
    this.table = table;
    this.tabs = tabs.filter((tab) => tab !== false);
    this.buttons = [{ view: TABLE, label: "Functions" }, ...this.tabs].map(
      ({ view, label }, key) => {
        const click = () => store.set({ view });
        return {
          view,
          node: element(
            "button",
            { role: "tab", id: `tab-${view}`, title: key ? `Key ${key}` : "Key /", click },
            label,
          ),
        };
      },
    );
    this.widen = toggle("⤢", "Give this pane the whole window (W)", () => this.switchWidth());
    this.widen.node.setAttribute("aria-label", "Whole window");
    this.widen.node.classList.add("plain");
    const list = element("", { role: "tablist" }, ...this.buttons.map(({ node }) => node));
    this.node = wrap(".tabs", list, this.widen.node);
    this.stage = element(".pane.stage", { role: "tabpanel" });
    isSmall.addEventListener("change", () => store.onChange());
  }

  /** @returns {import("quern/keys.js").Key[]} */
  get keys() {
    return [
      ...this.tabs.map(({ label, view, pane }, index) => ({
        keys: [String(index + 1)],
        help: label,
        act: () => (this.model.store.set({ view }), pane.focus()),
      })),
      { keys: ["w"], help: "Give the pane the whole window", act: () => this.switchWidth() },
    ];
  }

  get current() {
    return this.tabs.find(({ view }) => view === this.model.state.view) ?? this.tabs[0];
  }

  get showsTableAlone() {
    return isSmall.matches && this.model.state.view === TABLE;
  }

  /** Whether the reader is working in the pane, and not in the table. */
  get isInUse() {
    const hasFocus = [this.node, this.stage].some((node) => node.contains(document.activeElement));
    return !this.showsTableAlone && (hasFocus || Boolean(this.table.hidden));
  }

  switchWidth() {
    this.model.store.set({ wide: !this.model.state.wide });
  }

  showTable() {
    if (this.table.hidden)
      this.model.store.set(isSmall.matches ? { view: TABLE } : { wide: false });
  }

  /** Comes before the table and the pane are filled, since they measure their room. */
  arrange() {
    const { showsTableAlone, current } = this;
    const { wide } = this.model.state;
    const shown = showsTableAlone ? TABLE : current.view;
    for (const { view, node } of this.buttons)
      node.setAttribute("aria-selected", String(view === shown));
    this.buttons[0].node.hidden = !isSmall.matches;
    this.widen.show(wide);
    this.table.hidden = !showsTableAlone && (wide || isSmall.matches);
    this.stage.hidden = showsTableAlone;
    this.stage.setAttribute("aria-labelledby", `tab-${current.view}`);
    if (this.stage.firstChild !== current.pane.node) fill(this.stage, current.pane.node);
  }

  update() {
    if (!this.showsTableAlone) this.current.pane.update();
  }
}
