// Puts the flame graph page together.

import { loadParts } from "quern/data.js";
import { switcher, wrap } from "quern/dom.js";
import { Header } from "quern/header.js";
import { Model } from "quern/model.js";
import { StacksPane } from "quern/stacks.js";

const model = new Model(await loadParts());
const { store, data } = model;
const stacks = new StacksPane(model);
const views = switcher({ flame: "Flame graph", tree: "Tree" }, "T switches", (view) =>
  store.set({ view }),
);

/** @type {import("quern/keys.js").Key[]} */
const keys = [
  { keys: ["/"], help: "Search", act: () => stacks.field.select() },
  {
    keys: ["Escape"],
    help: "End the search",
    act: () => (store.set({ search: "" }, "replace"), stacks.focus()),
  },
  ...stacks.keys,
  { keys: ["←", "↑", "→", "↓"], help: "Move among boxes or rows" },
  { keys: ["Enter"], help: "Zoom to the box, or open the row" },
  {
    keys: ["t"],
    help: "Flame graph or tree",
    act: () => (store.set({ view: stacks.showsTree ? "flame" : "tree" }), stacks.focus()),
  },
];
const header = new Header(model, keys, [views.node]);

store.onChange = () => {
  header.update([data.about.subtitle, data.about.profile]);
  views.show(stacks.showsTree ? "tree" : "flame");
  stacks.update();
};
document.body.prepend(header.node, wrap("main", stacks.node));
store.onChange();
stacks.focus();
