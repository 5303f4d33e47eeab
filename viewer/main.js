// Puts the flame graph page together.

import { copyNameByKey } from "quern/clipboard.js";
import { loadParts } from "quern/data.js";
import { switcher, wrap } from "quern/dom.js";
import { Header } from "quern/header.js";
import { FIND } from "quern/keys.js";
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
  { keys: ["/", FIND], help: "Search", act: () => stacks.field.select() },
  {
    keys: ["Escape"],
    help: "End the search",
    act: () => (store.set({ search: "" }, "replace"), stacks.focus()),
  },
  { keys: ["n"], help: "Next match", act: () => stacks.step(1) },
  { keys: ["N"], help: "Previous match", act: () => stacks.step(-1) },
  { keys: ["0"], help: "Reset the zoom", act: () => stacks.unzoom() },
  ...stacks.keys,
  { keys: ["←", "↑", "→", "↓"], help: "Move among boxes or rows" },
  { keys: ["Enter"], help: "Zoom to the box, or open the row" },
  { keys: ["m"], help: "Filter by the box, or copy it", act: () => stacks.openActions() },
  {
    keys: ["t"],
    help: "Flame graph or tree",
    act: () => (store.set({ view: stacks.showsTree ? "flame" : "tree" }), stacks.focus()),
  },
];
const header = new Header(model, keys, [views.node]);
copyNameByKey(() => data.functions.name[stacks.current?.id ?? -1]);

store.onChange = () => {
  header.update([data.about.subtitle, data.about.profile]);
  views.show(stacks.showsTree ? "tree" : "flame");
  stacks.update();
};
document.body.prepend(header.node, wrap("main", stacks.node));
store.onChange();
stacks.focus();
