// Puts the page together.

import { loadData } from "quern/data.js";
import { element, fill, selector, toggle, wrap } from "quern/dom.js";
import { bindKeys } from "quern/keys.js";
import { Model } from "quern/model.js";
import { StacksPane } from "quern/stacks.js";

const model = new Model(await loadData());
const { store, data } = model;
const stacks = new StacksPane(model);

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  update();
}

const views = Object.entries({ flame: "Flame graph", tree: "Tree" }).map(([view, label]) => ({
  view,
  ...toggle(label, `${label} (T switches)`, () => store.set({ view })),
}));
const events = selector(
  "Event",
  data.events.map(({ name }) => name),
  (event) => store.set({ event }),
);
const title = wrap("h1");
const summary = wrap(".summary");

const showKeys = bindKeys([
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
  {
    keys: ["e"],
    help: "Next event",
    act: () => store.set({ event: (model.eventIndex + 1) % data.events.length }),
  },
  { keys: ["d"], help: "Light or dark", act: switchTheme },
]);

function update() {
  const { event, figures } = model;
  fill(title, (document.title = event.title));
  const facts = [
    data.about.subtitle,
    data.about.profile,
    figures.base
      ? `${model.cost(figures.base.total)} → ${model.costWithUnit(figures.total)} (${model.growth(figures.base.total, figures.total)})`
      : model.costWithUnit(figures.total),
    event.filter,
  ];
  fill(summary, facts.filter(Boolean).join("  ·  "));
  events.show(model.eventIndex);
  for (const { view, show } of views) show((view === "tree") === stacks.showsTree);
  stacks.update();
}

document.body.prepend(
  wrap(
    "header",
    wrap(".titles", title, summary),
    events.node,
    wrap("span.group", ...views.map(({ node }) => node)),
    element("button.plain", { title: "Light or dark (D)", click: switchTheme }, "◐"),
    element("button.plain", { title: "Keys (?)", click: showKeys }, "?"),
  ),
  wrap("main", stacks.node),
);
store.onChange = update;
update();
stacks.focus();
