// Puts the report page together.

import { openActions } from "quern/actions.js";
import { copyNameByKey } from "quern/clipboard.js";
import { loadParts } from "quern/data.js";
import { element, fill, selector, switcher, wrap } from "quern/dom.js";
import { countText, ESTIMATE, LOWER } from "quern/format.js";
import { Header } from "quern/header.js";
import { FIND } from "quern/keys.js";
import { below, openMenu } from "quern/menu.js";
import { CallsPane } from "quern/report/calls.js";
import { CodePane } from "quern/report/code.js";
import { FunctionTable } from "quern/report/functions.js";
import { GraphPane } from "quern/report/graph.js";
import { ReportModel } from "quern/report/model.js";
import { SandwichPane } from "quern/report/sandwich.js";
import { Selection } from "quern/report/selection.js";
import { Tabs } from "quern/report/tabs.js";
import { ChartPane } from "quern/report/time/chart.js";
import { Strip } from "quern/report/time/strip.js";
import { StacksPane } from "quern/stacks.js";
import { numbersOf, withMember } from "quern/state.js";

const model = new ReportModel(await loadParts());
const { store, report, data, timeline } = model;
const strip = timeline && new Strip(model, timeline);
const table = new FunctionTable(model);
const stacks = new StacksPane(model);
const tabs = new Tabs(model, table.node, [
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
  timeline !== undefined &&
    !model.heap && {
      view: "chart",
      label: "Flame chart",
      pane: new ChartPane(model, timeline),
    },
]);

/** The box that the pane in use points at, or else the selection. @returns {import("quern/actions.js").Subject} */
function subjectInUse() {
  const box = tabs.isInUse ? tabs.current.pane.current : undefined;
  return box && box.id >= 0 ? { id: box.id, box } : { id: model.selected };
}

/** A button is about the selection, with its stack if the pane shows one. */
function openActionsOfSelection() {
  const box = tabs.current.pane.current;
  const id = model.selected;
  openActions(model, { id, box: box?.id === id ? box : undefined }, below(selection.actions));
}

function chooseEvents() {
  const items = data.events.map(({ name, meaning }, event) => {
    const isOn = () => numbersOf(model.state.also).includes(event);
    const act = () => store.set({ also: withMember(model.state.also, event, !isOn()) });
    return event !== model.eventIndex && { label: name, hint: meaning, isOn, act };
  });
  openMenu(
    `Show beside ${model.event.name}, in the table and the code`,
    [items],
    below(moreEvents),
  );
}

function findFunction() {
  tabs.showTable();
  table.field.select();
}

function searchStacks() {
  const own = model.state.view === "chart" && tabs.current.pane.field;
  if (own && own.offsetParent) return own.select();
  if (!stacks.field.offsetParent) store.set({ view: "flame" });
  stacks.field.select();
}

function focusTableOrPane() {
  if (table.node.hidden) tabs.current.pane.focus();
  else table.list.node.focus();
}

function endSearch() {
  store.set({ find: "", search: "" }, "replace");
  tabs.current.pane.endSearch?.();
  focusTableOrPane();
}

const selection = new Selection(model, openActionsOfSelection);
const moreEvents = element(
  "button",
  {
    title: "Show more events at once (Shift+E)",
    hidden: data.events.length < 2,
    click: chooseEvents,
  },
  wrap("span", "More", wrap("span.extra", " events"), " ▾"),
);
const threads = selector("Thread", ["All threads", ...report.threads], (thread) =>
  store.set({ thread }),
);
const units = switcher({ percent: "%", absolute: "Absolute" }, "Percent or absolute (P)", (unit) =>
  store.set({ percent: unit === "percent" }),
);

/** @type {import("quern/keys.js").Key[]} */
const keys = [
  { keys: ["/"], help: "Find a function", act: findFunction },
  {
    keys: [FIND],
    help: "Search the pane in use",
    act: () => {
      const { field } = tabs.current.pane;
      if (tabs.isInUse && field?.offsetParent) field.select();
      else findFunction();
    },
  },
  ...table.keys,
  {
    keys: ["Escape"],
    help: "End the search, and go to the table",
    act: endSearch,
  },
  { keys: ["←", "↑", "→", "↓"], help: "Move among rows or boxes" },
  { keys: ["Enter"], help: "Go to the function, or zoom" },
  { keys: ["Tab"], help: "Next list, node or control" },
  {
    keys: ["m"],
    help: "Filter by the function, or copy it",
    act: () => openActions(model, subjectInUse(), below(selection.actions)),
  },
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
  ...(data.events.length > 1 ? [{ keys: ["E"], help: "Show more events", act: chooseEvents }] : []),
  ...tabs.keys,
  {
    keys: ["f"],
    help: "Search the stacks",
    act: searchStacks,
  },
  { keys: ["n"], help: "Next match", act: () => tabs.current.pane.step?.(1) },
  { keys: ["N"], help: "Previous match", act: () => tabs.current.pane.step?.(-1) },
  { keys: ["0"], help: "Reset the zoom", act: () => tabs.current.pane.unzoom?.() },
  ...stacks.keys,
  { keys: ["+", "-"], help: "Zoom the call graph or the flame chart" },
  ...(strip?.keys ?? []),
];
const header = new Header(model, keys, [moreEvents, threads.node, units.node], strip?.node);
const footer = wrap("footer");
copyNameByKey(() => data.functions.name[subjectInUse().id]);

function legendOfMarks() {
  const { compares, isFiltered } = model;
  const { edges, function: functions, file, object } = model.part(`calls/${model.view}`);
  const lacksStacks = model.range && model.soleSums;
  const whyEstimated = lacksStacks
    ? "the page knows a range's costs by function, but not by stack"
    : isFiltered && model.filtersMissFrames
      ? "the page lacks the middle of the lightest stacks"
      : "the profile holds a call graph, not stacks";
  if (model.isEstimate || lacksStacks) return `~ marks an estimate: ${whyEstimated}.`;
  if (data.functions.bound === LOWER)
    return "≥ marks a lower bound: the profiler left out the callers of small costs.";
  if (isFiltered)
    return (
      model.tree?.isCut &&
      "≥ marks a lower bound: the page lacks the middle of the lightest stacks."
    );
  if (data.functions.bound === ESTIMATE)
    return "~ marks an estimate: the profiler did not measure what each call cost.";
  return (
    [edges, functions, file, object].some(({ isBound }) => isBound.includes(1)) &&
    `≤ marks an upper bound, where calls form a cycle${compares ? ", and ~ its change" : ""}.`
  );
}

function legend() {
  const { threadsLeftOut } = report;
  return [
    strip?.legend,
    model.event.runs && `${model.event.runs.caption}.`,
    model.compares && model.state.percent && "Δ is a share of the base's total.",
    legendOfMarks(),
    threadsLeftOut > 0 &&
      `The ${countText(threadsLeftOut)} cheapest threads count in the whole, but cannot be chosen.`,
  ].flatMap((text) => (text ? wrap("span", text) : []));
}

store.onChange = () => {
  document.body.classList.toggle("wide", model.state.wide);
  header.update([report.base && `Compared with ${report.base}`, report.command.slice(0, 100)]);
  threads.show(model.view);
  units.show(model.state.percent ? "percent" : "absolute");
  fill(footer, ...legend());
  strip?.update();
  tabs.arrange();
  table.update();
  selection.update();
  tabs.update();
};

document.body.prepend(
  header.node,
  wrap("main", table.node, wrap(".pane.detail", selection.node, tabs.node, tabs.stage)),
  footer,
);
store.onChange();
focusTableOrPane();
