// Puts the report page together.

import { loadParts } from "quern/data.js";
import { element, fill, selector, switcher, wrap } from "quern/dom.js";
import { countText } from "quern/format.js";
import { Header } from "quern/header.js";
import { CallsPane } from "quern/report/calls.js";
import { CodePane } from "quern/report/code.js";
import { FunctionTable } from "quern/report/functions.js";
import { GraphPane } from "quern/report/graph.js";
import { ReportModel } from "quern/report/model.js";
import { SandwichPane } from "quern/report/sandwich.js";
import { Selection } from "quern/report/selection.js";
import { StacksPane } from "quern/stacks.js";

const model = new ReportModel(await loadParts());
const { store, report } = model;
const table = new FunctionTable(model);
const selection = new Selection(model);
const stacks = new StacksPane(model);

const tabs = [
  { view: "flame", label: "Flame graph", pane: stacks },
  { view: "tree", label: "Tree", pane: stacks },
  model.hasCalls && { view: "sandwich", label: "Sandwich", pane: new SandwichPane(model) },
  model.hasCalls && { view: "calls", label: "Calls", pane: new CallsPane(model) },
  model.hasCalls && { view: "graph", label: "Call graph", pane: new GraphPane(model) },
  report.hasLines && { view: "source", label: "Source", pane: new CodePane(model, "lines") },
  report.hasInstructions && {
    view: "instructions",
    label: "Instructions",
    pane: new CodePane(model, "instructions"),
  },
]
  .filter((tab) => tab !== false)
  .map((tab, index) => {
    const click = () => store.set({ view: tab.view });
    const key = String(index + 1);
    return {
      ...tab,
      key,
      node: element("button", { role: "tab", title: `Key ${key}`, click }, tab.label),
    };
  });
const currentTab = () => tabs.find(({ view }) => view === model.state.view) ?? tabs[0];

const threads = selector("Thread", ["All", ...report.threads], (thread) => store.set({ thread }));
const units = switcher({ percent: "%", absolute: "Absolute" }, "Percent or absolute (P)", (unit) =>
  store.set({ percent: unit === "percent" }),
);

/** @type {import("quern/keys.js").Key[]} */
const keys = [
  ...table.keys,
  {
    keys: ["Escape"],
    help: "End the search, and go to the table",
    act: () => (store.set({ find: "", search: "" }, "replace"), table.list.node.focus()),
  },
  { keys: ["←", "↑", "→", "↓"], help: "Move among rows or boxes" },
  { keys: ["Enter"], help: "Go to the function, or zoom" },
  { keys: ["Tab"], help: "Next list, node or control" },
  { keys: ["Backspace"], help: "Back", act: () => location.hash && history.back() },
  {
    keys: ["p"],
    help: "Percent or absolute",
    act: () => store.set({ percent: !model.state.percent }),
  },
  {
    keys: ["t"],
    help: "Next thread",
    act: () => store.set({ thread: (model.view + 1) % (report.threads.length + 1) }),
  },
  ...tabs.map(({ key, label, view, pane }) => ({
    keys: [key],
    help: label,
    act: () => (store.set({ view }), pane.focus()),
  })),
  {
    keys: ["f"],
    help: "Search the stacks",
    act: () => (
      currentTab().pane === stacks || store.set({ view: "flame" }),
      stacks.field.select()
    ),
  },
  ...stacks.keys,
  { keys: ["+", "-"], help: "Zoom the call graph" },
];
const header = new Header(model, keys, [threads.node, units.node]);
const stage = wrap(".pane");
const footer = wrap("footer");

function legend() {
  const { calls, data, compares } = model;
  const { threadsLeftOut } = report;
  const hasBound = [calls.edges, calls.function, calls.file, calls.object].some(({ isBound }) =>
    isBound.includes(1),
  );
  return [
    compares && model.state.percent && "Δ is a share of the base's total.",
    data.functions.isEstimate
      ? "~ marks an estimate: the profile holds a call graph, not stacks."
      : hasBound &&
        `≤ marks an upper bound, where calls form a cycle${compares ? ", and ~ its change" : ""}.`,
    threadsLeftOut > 0 &&
      `The ${countText(threadsLeftOut)} cheapest threads count in All, but cannot be chosen.`,
  ].flatMap((text) => (text ? wrap("span", text) : []));
}

store.onChange = () => {
  const tab = currentTab();
  header.update([report.base && `Compared with ${report.base}`, report.command.slice(0, 100)]);
  threads.show(model.view);
  units.show(model.state.percent ? "percent" : "absolute");
  fill(footer, ...legend());
  table.update();
  selection.update();
  for (const { node } of tabs) node.setAttribute("aria-selected", String(node === tab.node));
  if (stage.firstChild !== tab.pane.node) fill(stage, tab.pane.node);
  tab.pane.update();
};

const tabList = element("nav", { role: "tablist" }, ...tabs.map(({ node }) => node));
document.body.prepend(
  header.node,
  wrap("main", table.node, wrap(".pane", selection.node, tabList, stage)),
  footer,
);
store.onChange();
table.list.node.focus();
