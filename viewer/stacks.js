// The pane that shows the stacks, as a flame graph or as a tree, and searches them.

import { openActions } from "quern/actions.js";
import { addressOf, boxAt, childrenOf, findMatches, widestBoxOf } from "quern/boxes.js";
import { element, fill, searchField, toggle, wrap } from "quern/dom.js";
import { Flame } from "quern/flame.js";
import { MATCH_COLOR } from "quern/flame_paint.js";
import { countText } from "quern/format.js";
import { matchedText } from "quern/matches.js";
import { below } from "quern/menu.js";
import { paletteMenu } from "quern/palette_menu.js";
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
    this.colors = paletteMenu(model);
    /** A report has such a button beside its selection. */
    this.actions = element(
      "button",
      {
        title: "Filter by the box that is zoomed to, or copy it (M)",
        click: () => this.openActions(),
      },
      "Actions ▾",
    );
    this.notes = wrap(".notes");
    const options = wrap("span.group", ...Object.values(this.toggles).map(({ node }) => node));
    this.toolbar = wrap(
      ".toolbar",
      this.field,
      this.steps,
      this.status,
      wrap("span.gap"),
      !model.data.report && this.actions,
      this.reset,
      options,
      this.colors.node,
    );
    this.node = wrap("section.pane", this.toolbar, this.notes, this.flame.node, this.tree.node);
  }

  /** @returns {Key[]} */
  get keys() {
    return [
      { keys: ["r"], help: "Reverse the stacks", act: () => this.flip("reverse") },
      { keys: ["i"], help: "Flip the flame graph", act: () => this.flip("inverted") },
      { keys: ["l"], help: "Left-heavy order", act: () => this.flip("heavy") },
    ];
  }

  get showsTree() {
    return this.model.state.view === "tree";
  }

  /** The box that the keyboard or the pointer is at. */
  get current() {
    return this.showsTree ? this.tree.current : this.flame.current;
  }

  openActions() {
    const box = this.current;
    if (box) openActions(this.model, { id: box.id, box }, below(this.actions));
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

  showStatus() {
    const { scene } = this.flame;
    if (!scene) return;
    const { root, zoomed } = scene;
    const search = this.model.search;
    this.reset.hidden = zoomed === root;
    this.actions.toggleAttribute("disabled", !this.showsTree && zoomed === root);
    this.steps.hidden = !this.found.length;
    if (!search)
      return fill(this.status, this.model.state.search.trim() && "That is no regular expression");
    const isStepping = this.foundIndex >= 0;
    const place = isStepping ? `, ${this.foundIndex + 1} of ${countText(this.found.length)}` : "";
    fill(this.status, matchedText(this.model, search, root, isStepping ? root : zoomed) + place);
  }

  update() {
    const { model } = this;
    const { state, tree, search } = model;
    fill(this.notes, ...treeNotes(model, !this.showsTree));
    this.flame.node.hidden = !tree || this.showsTree;
    this.tree.node.hidden = !tree || !this.showsTree;
    this.toolbar.hidden = !tree;
    if (!tree) return;
    const root = model.rootOf(tree);
    const scene = {
      root,
      zoomed: boxAt(root, state.zoom),
      rootOnTop: state.reverse !== state.inverted,
      byWidth: state.heavy,
      showsSelf: !state.reverse,
      isCostly: state.reverse,
      leastWidth: (root.total.width * model.data.about.minShare) / 100,
      search,
    };
    if (this.field.value !== state.search) this.field.value = state.search;
    const current = this.found[this.foundIndex];
    this.found = model.keep("found", [root, search], () =>
      search ? findMatches(root, search) : [],
    );
    this.foundIndex = this.found.indexOf(current);

    this.colors.show();
    this.toggles.reverse.show(state.reverse);
    this.toggles.inverted.show(state.inverted);
    this.toggles.heavy.show(state.heavy);
    this.toggles.inverted.node.hidden = this.toggles.heavy.node.hidden = this.showsTree;
    this.flame.show(scene);
    if (this.showsTree) this.tree.show({ ...scene, root: search ? root : scene.zoomed });
    this.showStatus();
    this.revealSelection(root);
  }

  /** @param {import("quern/boxes.js").Box} root */
  revealSelection(root) {
    const { selected, state } = this.model;
    const before = this.revealed;
    this.revealed = `${state.view} ${state.fn}`;
    // Until the reader chooses a function, the root matters more than that function's boxes.
    if (before === this.revealed || state.fn !== selected) return;
    if (!this.showsTree) return this.flame.reveal(selected);
    if (this.tree.current?.id === selected || state.zoom) return;
    const box = state.reverse
      ? childrenOf(root, false).find(({ id }) => id === selected)
      : widestBoxOf(root, selected);
    if (box) this.tree.reveal(box);
  }
}

/** @param {[title: string, color: string]} entry */
function legendEntry([title, color]) {
  const swatch = wrap("span.swatch");
  swatch.style.background = color;
  return wrap("span", swatch, title);
}

function thinMatchNote() {
  const entry = legendEntry(["a match too thin to draw", MATCH_COLOR]);
  entry.className = "legend dot";
  return entry;
}

/** @param {import("quern/model.js").Model} model @param {boolean} isFlame */
export function treeNotes(model, isFlame) {
  const { tree, event, data, store, compares, palette } = model;
  if (!tree) {
    const first = data.events[store.start.event].name;
    return [
      wrap(
        "span",
        `This call graph is large, so the page has stacks for ${first} alone. For others, write it with --event ${event.name}.`,
      ),
    ];
  }
  if (!tree.total.width[0] && !tree.negatives) return [wrap("span", model.emptyText)];
  return [
    tree.isEstimate &&
      wrap(
        "span",
        wrap("b.badge", "Estimate"),
        model.whyEstimated,
        !event.filter && !model.isFiltered && " The total and all self costs are exact.",
      ),
    palette.legend.length > 0 &&
      wrap(compares ? "span.legend" : "span.legend.extra", ...palette.legend.map(legendEntry)),
    isFlame && model.search && thinMatchNote(),
    compares && wrap("span", "A stack is as wide as the larger of its two costs."),
    event.runs && !data.report && wrap("span", `${event.runs.caption}.`),
    tree.isCut &&
      wrap(
        "span",
        "The lightest stacks have lost their middle, and ≥ marks what may be too low for it.",
      ),
    data.about.minShare > 0 && wrap("span", `Boxes below ${data.about.minShare}% are not drawn.`),
    tree.negatives > 0 && wrap("span", "Stacks with a negative cost are left out."),
  ];
}
