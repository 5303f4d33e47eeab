// The pane that shows the stacks, as a flame graph or as a tree, and searches them.

import { findMatches, reversedRoot } from "quern/boxes.js";
import { element, fill, searchField, toggle, wrap } from "quern/dom.js";
import { Flame } from "quern/flame.js";
import { countText, shareText } from "quern/format.js";
import { TreeView } from "quern/tree.js";

/** @typedef {import("quern/keys.js").Key} Key */

export class StacksPane {
  /** @param {import("quern/model.js").Model} model */
  constructor(model) {
    this.model = model;
    this.flame = new Flame(model, "Flame graph");
    this.tree = new TreeView(model);
    /** @type {import("quern/boxes.js").Box[]} */
    this.found = [];
    this.foundIndex = -1;
    this.flame.onZoom = () => this.showStatus();

    this.field = searchField("Search (regular expression)", (search) =>
      model.store.set({ search }, "replace"),
    );
    this.field.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.step(event.shiftKey ? -1 : 1);
    });
    this.status = element("span.status", { role: "status" });
    this.steps = wrap(
      "span.group",
      element("button", { title: "Previous match (Shift+N)", click: () => this.step(-1) }, "‹"),
      element("button", { title: "Next match (N)", click: () => this.step(1) }, "›"),
    );
    this.reset = element(
      "button",
      { title: "Show all (0)", click: () => this.unzoom() },
      "Reset zoom",
    );
    this.toggles = {
      reverse: toggle("Reverse", "Start from the innermost frames (R)", () => this.flip("reverse")),
      inverted: toggle("Flip", "Turn upside down (I)", () => this.flip("inverted")),
      heavy: toggle("Left-heavy", "Order by width (L)", () => this.flip("heavy")),
    };
    this.notes = wrap(".notes");
    const options = wrap("span.group", ...Object.values(this.toggles).map(({ node }) => node));
    this.node = wrap(
      "section.pane",
      wrap(".toolbar", this.field, this.steps, this.status, wrap("span.gap"), this.reset, options),
      this.notes,
      this.flame.node,
      this.tree.node,
    );
  }

  /** @returns {Key[]} */
  get keys() {
    return [
      { keys: ["n"], help: "Next match", act: () => this.step(1) },
      { keys: ["N"], help: "Previous match", act: () => this.step(-1) },
      { keys: ["0"], help: "Reset the zoom", act: () => this.unzoom() },
      { keys: ["r"], help: "Reverse the stacks", act: () => this.flip("reverse") },
      { keys: ["i"], help: "Flip the flame graph", act: () => this.flip("inverted") },
      { keys: ["l"], help: "Left-heavy order", act: () => this.flip("heavy") },
    ];
  }

  get showsTree() {
    return this.model.state.view === "tree";
  }

  /** @param {"reverse" | "inverted" | "heavy"} option */
  flip(option) {
    this.model.store.set({ [option]: !this.model.state[option] });
  }

  focus() {
    (this.showsTree ? this.tree.list : this.flame).node.focus();
  }

  unzoom() {
    this.foundIndex = -1;
    if (this.flame.scene) this.flame.zoom(this.flame.scene.root);
    this.update();
  }

  /** @param {number} direction */
  step(direction) {
    const count = this.found.length;
    if (!count) return;
    this.foundIndex =
      (Math.max(this.foundIndex, direction < 0 ? 0 : -1) + direction + count) % count;
    if (this.showsTree) this.tree.reveal(this.found[this.foundIndex]);
    else this.flame.zoom(this.found[this.foundIndex]);
    this.showStatus();
  }

  /** By function; undefined without a valid search. */
  matchNames() {
    const { search } = this.model.state;
    try {
      const pattern = new RegExp(search);
      return search
        ? Uint8Array.from(this.model.data.functions.name, (name) => Number(pattern.test(name)))
        : undefined;
    } catch {
      return undefined;
    }
  }

  showStatus() {
    const { scene, zoomed } = this.flame;
    if (!scene || !zoomed) return;
    this.reset.hidden = zoomed === scene.root;
    this.steps.hidden = !this.found.length;
    if (!scene.matches)
      return fill(this.status, this.model.state.search && "That is no regular expression");
    const within = this.foundIndex < 0 ? zoomed : scene.root;
    const share = shareText(findMatches(within, scene.matches, false).width, within.total.width);
    const place =
      this.foundIndex < 0 ? "" : `, ${this.foundIndex + 1} of ${countText(this.found.length)}`;
    fill(this.status, `Matched ${share}${within === scene.root ? "" : " of the zoom"}${place}`);
  }

  update() {
    const { state, tree, figures } = this.model;
    const root = state.reverse ? reversedRoot(tree) : tree.root;
    const matches = this.matchNames();
    const scene = {
      root,
      rootOnTop: state.reverse !== state.inverted,
      byWidth: state.heavy,
      showsSelf: !state.reverse,
      matches,
    };
    if (this.field.value !== state.search) this.field.value = state.search;
    const current = this.found[this.foundIndex];
    this.found = matches ? findMatches(root, matches, state.heavy || this.showsTree).found : [];
    this.foundIndex = this.found.indexOf(current);

    this.toggles.reverse.show(state.reverse);
    this.toggles.inverted.show(state.inverted);
    this.toggles.heavy.show(state.heavy);
    this.toggles.inverted.node.hidden = this.toggles.heavy.node.hidden = this.showsTree;
    fill(this.notes, ...treeNotes(figures.tree));
    this.flame.node.hidden = this.showsTree;
    this.tree.node.hidden = !this.showsTree;
    this.flame.show(scene);
    if (this.showsTree) this.tree.show({ ...scene, root: (!matches && this.flame.zoomed) || root });
    this.showStatus();
  }
}

/** @param {import("quern/data.js").TreeData} tree */
export function treeNotes(tree) {
  return [
    tree.isEstimate &&
      wrap(
        "span",
        wrap("b.badge", "Estimate"),
        "The profile holds a call graph, not stacks. The total and all self costs are exact.",
      ),
    tree.base &&
      wrap("span", "Red grew and blue shrank. A stack is as wide as the larger of its two costs."),
    tree.minShare > 0 && wrap("span", `Boxes below ${tree.minShare}% are left out.`),
  ];
}
