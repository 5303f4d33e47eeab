// The pane that shows the stacks, as a flame graph or as a tree, and searches them.

import { addressOf, boxAt, findMatches, reversedRoot, widestBoxOf } from "quern/boxes.js";
import { element, fill, searchField, toggle, wrap } from "quern/dom.js";
import { Flame } from "quern/flame.js";
import { countText, shareText } from "quern/format.js";
import { TreeView } from "quern/tree.js";

/** @typedef {import("quern/keys.js").Key} Key */

export class StacksPane {
  /** @param {import("quern/model.js").Model} model */
  constructor(model) {
    this.model = model;
    this.flame = new Flame(model, "Flame graph", (box) =>
      model.store.set({ zoom: addressOf(box), ...this.selecting(box) }),
    );
    this.tree = new TreeView(model, (box, entry) => model.store.set(this.selecting(box), entry));
    /** The selection that was last brought into sight. */
    this.revealed = "";
    /** @type {import("quern/boxes.js").Box[]} */
    this.found = [];
    this.foundIndex = -1;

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
    this.toolbar = wrap(
      ".toolbar",
      this.field,
      this.steps,
      this.status,
      wrap("span.gap"),
      this.reset,
      options,
    );
    this.node = wrap("section.pane", this.toolbar, this.notes, this.flame.node, this.tree.node);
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

  /** The change that selects a box's function. @param {import("quern/boxes.js").Box} box */
  selecting(box) {
    return this.model.data.report && box.id >= 0 ? { fn: box.id } : {};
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
    this.model.store.set({ zoom: "" });
  }

  /** @param {number} direction */
  step(direction) {
    const count = this.found.length;
    if (!count) return;
    this.foundIndex =
      (Math.max(this.foundIndex, direction < 0 ? 0 : -1) + direction + count) % count;
    if (this.showsTree) this.tree.reveal(this.found[this.foundIndex]);
    else this.model.store.set({ zoom: addressOf(this.found[this.foundIndex]) }, "replace");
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
    const { scene } = this.flame;
    if (!scene) return;
    const { zoomed } = scene;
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
    const { state, tree } = this.model;
    fill(this.notes, ...treeNotes(this.model));
    this.flame.node.hidden = !tree || this.showsTree;
    this.tree.node.hidden = !tree || !this.showsTree;
    this.toolbar.hidden = !tree;
    if (!tree) return;
    const root = state.reverse ? reversedRoot(tree) : tree.root;
    const matches = this.matchNames();
    const scene = {
      root,
      zoomed: boxAt(root, state.zoom),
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
    this.flame.show(scene);
    if (this.showsTree) this.tree.show({ ...scene, root: matches ? root : scene.zoomed });
    this.showStatus();
    this.revealSelection(tree);
  }

  /** @param {import("quern/boxes.js").Tree} tree */
  revealSelection(tree) {
    const { selected, state } = this.model;
    const before = this.revealed;
    this.revealed = `${state.view} ${selected}`;
    if (before === this.revealed || Number.isNaN(selected)) return;
    if (!this.showsTree) return this.flame.reveal(selected);
    if (this.tree.current?.id === selected || state.zoom) return;
    const box = state.reverse
      ? tree.reversed?.known.find(({ id }) => id === selected)
      : widestBoxOf(tree, selected);
    if (box) this.tree.reveal(box);
  }
}

/** @param {import("quern/model.js").Model} model */
export function treeNotes({ treeData: tree, event, data, store }) {
  if (!tree) {
    const first = data.events[store.start.event].name;
    return [
      `This call graph is large, so the page has stacks for ${first} alone. For others, write it with --event ${event.name}.`,
    ];
  }
  return [
    tree.isEstimate &&
      wrap(
        "span",
        wrap("b.badge", "Estimate"),
        "The profile holds a call graph, not stacks.",
        !event.filter && " The total and all self costs are exact.",
      ),
    tree.base &&
      wrap("span", "Red grew and blue shrank. A stack is as wide as the larger of its two costs."),
    tree.minShare > 0 && wrap("span", `Boxes below ${tree.minShare}% are left out.`),
    tree.negatives > 0 && wrap("span", "Stacks with a negative cost are left out."),
  ];
}
