// The selected function between two flame graphs: its callers above, and its callees below.

import { sandwichOf } from "quern/boxes.js";
import { fill, wrap } from "quern/dom.js";
import { Flame } from "quern/flame.js";
import { treeNotes } from "quern/stacks.js";

export class SandwichPane {
  /** @param {import("quern/report/model.js").ReportModel} model */
  constructor(model) {
    this.model = model;
    this.flames = ["Callers", "Callees"].map(
      (label) => new Flame(model, label, (box) => model.select(box.id)),
    );
    this.notes = wrap(".notes");
    this.halves = wrap(
      ".pane.sandwich",
      wrap(".half", wrap("h3", "Callers"), this.flames[0].node),
      wrap(".half", wrap("h3", "Callees"), this.flames[1].node),
    );
    this.node = wrap("section.pane", this.notes, this.halves);
  }

  focus() {
    this.flames[1].node.focus();
  }

  update() {
    const { tree, selected } = this.model;
    const roots = this.model.keep("sandwich", [tree, selected], () =>
      tree ? sandwichOf(tree, selected) : [],
    );
    const absence = tree && !roots[0] && wrap("span", "No stack here has this function.");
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
    fill(this.notes, absence, recursion, ...treeNotes(this.model));
    this.halves.hidden = !roots[0];
    roots.forEach((root, side) => {
      const isBelow = side === 1;
      if (root)
        this.flames[side].show({
          root,
          zoomed: root,
          rootOnTop: isBelow,
          byWidth: true,
          showsSelf: isBelow,
          isCostly: true,
        });
    });
  }
}
