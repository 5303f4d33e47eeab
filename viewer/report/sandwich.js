// The selected function between two flame graphs: its callers above, and its callees below.

import { addressOf, boxAt, sandwichOf } from "quern/boxes.js";
import { element, fill, searchField, wrap } from "quern/dom.js";
import { Flame } from "quern/flame.js";
import { treeNotes } from "quern/stacks.js";

const HALVES = /** @type {const} */ ([
  { key: "callers", label: "Callers" },
  { key: "callees", label: "Callees" },
]);

export class SandwichPane {
  /** @param {import("quern/report/model.js").ReportModel} model */
  constructor(model) {
    const { store } = model;
    this.model = model;
    this.flames = HALVES.map(
      ({ key, label }) =>
        new Flame(model, label, (box) => {
          const address = addressOf(box);
          if (address && address === model.state[key] && box.id >= 0) model.select(box.id);
          else store.set({ [key]: address });
        }),
    );
    this.field = searchField("Search (regular expression)", (search) =>
      store.set({ search }, "replace"),
    );
    this.reset = element(
      "button",
      { title: "Show all (0)", click: () => this.unzoom() },
      "Reset zoom",
    );
    this.notes = wrap(".notes");
    this.halves = wrap(
      ".pane.sandwich",
      ...HALVES.map(({ label }, i) => wrap(".half", wrap("h3", label), this.flames[i].node)),
    );
    this.hint = wrap("span.status");
    this.toolbar = wrap(".toolbar", this.field, wrap("span.gap"), this.hint, this.reset);
    this.node = wrap("section.pane", this.toolbar, this.notes, this.halves);
  }

  focus() {
    this.flames[1].node.focus();
  }

  unzoom() {
    this.model.store.set({ callers: "", callees: "" });
  }

  /** The box that the keyboard or the pointer is at. */
  get current() {
    return this.flames.find(({ pointed }) => pointed)?.current;
  }

  update() {
    const { model } = this;
    const { tree, selected, state, search } = model;
    const roots = model.keep("sandwich", [tree, selected], () =>
      tree ? sandwichOf(tree, selected) : [],
    );
    const absence =
      Boolean(tree?.total.width[0]) &&
      !roots[0] &&
      wrap("span", "No stack here has this function.");
    const overlaps = roots.some(
      ({ total, nodes }) =>
        total.width >
        nodes.reduce((sum, node) => sum + (tree?.total.width[node] ?? 0), 0) * (1 + 1e-9),
    );
    const recursion =
      overlaps &&
      wrap(
        "span",
        "This function recurs. A stack counts under each of its callers and callees, so those add up to more.",
      );
    fill(this.notes, absence, recursion, ...treeNotes(model, true));
    this.halves.hidden = this.toolbar.hidden = !roots[0];
    this.reset.hidden = !state.callers && !state.callees;
    fill(this.hint, this.reset.hidden ? "A click zooms" : "One more selects");
    if (this.field.value !== state.search) this.field.value = state.search;
    roots.forEach((root, side) => {
      const isBelow = side === 1;
      this.flames[side].show({
        root,
        zoomed: boxAt(root, state[HALVES[side].key]),
        rootOnTop: isBelow,
        byWidth: true,
        showsSelf: isBelow,
        isCostly: true,
        search,
      });
    });
  }
}
