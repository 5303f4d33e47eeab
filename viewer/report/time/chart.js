// The pane that shows a thread's stacks in the order of their times.

import { element, fill, searchField, selector, wrap } from "quern/dom.js";
import { countText } from "quern/format.js";
import { paletteMenu } from "quern/palette_menu.js";
import { AsyncLane } from "quern/report/time/async_lane.js";
import { ChartView } from "quern/report/time/chart_view.js";
import { Lane } from "quern/report/time/lane.js";
import { edgeText } from "quern/report/time/times.js";
import { treeNotes } from "quern/stacks.js";
import { numbersOf } from "quern/state.js";

/** In nanoseconds. */
const SHORTEST_SIGHT = 10;

export class ChartPane {
  /** @param {import("quern/report/model.js").ReportModel} model @param {import("quern/report/time/timeline.js").Timeline} timeline */
  constructor(model, timeline) {
    const { store } = model;
    this.model = model;
    this.timeline = timeline;
    this.view = new ChartView(model, (from, to, entry) => this.look(from, to, entry));
    /** The longest first. @type {ReturnType<Lane["find"]>} */
    this.found = [];
    this.foundIndex = -1;
    this.field = searchField("Search (regular expression)", (search) =>
      store.set({ search }, "replace"),
    );
    this.field.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.step(event.shiftKey ? -1 : 1);
    });
    /** @param {string} label @param {string} title @param {() => void} click */
    const button = (label, title, click) => element("button", { title, click }, label);
    this.steps = wrap(
      "span.group",
      button("‹", "Previous match (Shift+N)", () => this.step(-1)),
      button("›", "Next match (N)", () => this.step(1)),
    );
    this.status = element("span.status", { role: "status" });
    const { threads } = model.report;
    /** By lane, less one. */
    this.titles = [
      ...(threads.length ? threads : ["The thread"]),
      ...(timeline.async ? ["Async spans"] : []),
    ];
    this.threads = selector("Of", this.titles, (index) => store.set({ lane: index + 1 }));
    const inputs = timeline.inputs.reduce((most, input) => Math.max(most, input + 1), 1);
    this.inputs = selector(
      "In",
      Array.from({ length: inputs }, (_, i) => `File ${i + 1}`),
      (index) => store.set({ input: index + 1 }),
    );
    this.zoomed = wrap(
      "span.group",
      button("Use as range", "Make what is in sight the range of every pane", () =>
        this.useAsRange(),
      ),
      button("Reset zoom", "Show all (0)", () => this.unzoom()),
    );
    this.colors = paletteMenu(model);
    this.notes = wrap(".notes");
    const zoom = wrap(
      "span.group",
      button("−", "Zoom out (-)", () => this.view.zoom(0.5)),
      button("+", "Zoom in (+), or turn the wheel with Ctrl, or click a box twice", () =>
        this.view.zoom(2),
      ),
    );
    this.node = wrap(
      "section.pane",
      wrap(
        ".toolbar",
        this.field,
        this.steps,
        this.status,
        wrap("span.gap"),
        this.threads.node,
        this.inputs.node,
        this.zoomed,
        zoom,
        this.colors.node,
      ),
      this.notes,
      this.view.axis,
      this.view.node,
    );
  }

  focus() {
    this.view.node.focus();
  }

  /** What the range leaves of the time. */
  get bounds() {
    const { range } = this.model;
    return [range?.from ?? this.timeline.from, Math.min(range?.to ?? Infinity, this.timeline.to)];
  }

  /** Moved into the bounds. @param {number} from @param {number} to */
  fitted(from, to) {
    const [first, last] = this.bounds;
    const length = Math.min(Math.max(Math.round(to - from), SHORTEST_SIGHT), last - first);
    const start = Math.max(Math.min(Math.round(from), last - length), first);
    return [start, start + length];
  }

  get sight() {
    const [from, to] = numbersOf(this.model.state.sight);
    return from < to ? this.fitted(from, to) : this.bounds;
  }

  /** @param {number} from @param {number} to @param {import("quern/state.js").Entry} entry */
  look(from, to, entry) {
    const sight = this.fitted(from, to).join("_");
    this.model.store.set({ sight: sight === this.bounds.join("_") ? "" : sight }, entry);
  }

  unzoom() {
    this.foundIndex = -1;
    this.model.store.set({ sight: "" });
  }

  useAsRange() {
    const [from, to] = this.sight;
    this.model.store.set({ time: this.timeline.textOf(from, to) });
  }

  /** @param {number} direction */
  step(direction) {
    const count = this.found.length;
    if (!count) return;
    this.foundIndex =
      (Math.max(this.foundIndex, direction < 0 ? 0 : -1) + direction + count) % count;
    const { start, end, depth } = this.found[this.foundIndex];
    const margin = (end - start) / 4;
    this.look(start - margin, end + margin, "replace");
    this.view.reveal(depth);
  }

  /** The reader's choice here, or else the thread of the whole page, or else the hottest in the range. From 1. */
  get laneNumber() {
    const { view, state, report, eventIndex } = this.model;
    if (state.lane - 1 in this.titles) return state.lane;
    if (view || !report.threads.length) return view || 1;
    const { timeline, bounds } = this;
    return this.model.keep("hottest thread", [eventIndex, this.model.range], () => {
      const totals = report.threads.map(() => 0);
      for (let i = 0; i < timeline.count; i++) {
        const [time, thread] = [timeline.timeOf(i), timeline.threadOf(i)];
        if (thread && time <= bounds[1] && timeline.endOf(i) >= bounds[0])
          totals[thread - 1] += timeline.costOf(i, eventIndex);
      }
      return totals.indexOf(Math.max(...totals)) + 1;
    });
  }

  /** Each file has a time of its own. It is the reader's choice, or the first with the thread. @param {number} thread */
  inputOf(thread) {
    const { timeline, model } = this;
    return model.keep("input", [thread, model.state.input], () =>
      timeline.inputs.includes(model.state.input - 1)
        ? model.state.input - 1
        : (timeline.inputs.find((_, i) => timeline.threadOf(i) === thread) ?? 0),
    );
  }

  /** @param {Lane | AsyncLane} lane */
  showSearch(lane) {
    const { model, bounds } = this;
    const { search, state } = model;
    const found = model.keep("found in chart", [lane, search], () =>
      (search ? lane.find(search) : [])
        .filter(({ start, end }) => end >= bounds[0] && start < bounds[1])
        .sort((a, b) => b.end - b.start - (a.end - a.start)),
    );
    if (found !== this.found) [this.found, this.foundIndex] = [found, -1];
    if (this.field.value !== state.search) this.field.value = state.search;
    this.steps.hidden = !found.length;
    const place = this.foundIndex >= 0 ? `${this.foundIndex + 1} of ` : "";
    const text = `${place}${countText(found.length)} match${found.length === 1 ? "" : "es"}`;
    fill(this.status, search ? text : state.search.trim() && "That is no regular expression");
  }

  update() {
    const { model, timeline, laneNumber } = this;
    const async = laneNumber === this.titles.length ? timeline.async : undefined;
    const thread = model.report.threads.length && laneNumber;
    const input = this.inputOf(thread);
    const lane = model.keep("lane", [laneNumber, input, model.eventIndex, model.filters], () =>
      async ? new AsyncLane(async) : new Lane(model, timeline, thread, input),
    );
    const [from, to] = this.sight;
    this.showSearch(lane);
    this.colors.show();
    this.threads.show(laneNumber - 1);
    this.inputs.show(input);
    this.zoomed.hidden = !model.state.sight;
    const isSummed = !async && timeline.slice > 0;
    fill(this.notes, ...(async ? asyncNotes(async) : this.threadNotes(lane.isIdle(from, to))));
    this.view.show({ lane, from, to, found: this.found, isSummed });
  }

  /** @param {boolean} isIdle */
  threadNotes(isIdle) {
    const { model, timeline } = this;
    const boxes = model.soleSums
      ? "the self costs of functions, without filters"
      : "sums of stacks";
    return [
      isIdle && wrap("span", `This thread has no cost for ${model.event.name} in this time.`),
      timeline.slice > 0 &&
        wrap(
          "span",
          `This pane cannot show single calls or samples. Within each slice of ${edgeText(timeline.slice)}, the boxes are ${boxes}, in no order. Write the page with --time for a shorter range.`,
        ),
      ...(model.soleSums ? [] : treeNotes(model, false)),
    ];
  }
}

/** @param {{leftOut: number}} spans */
const asyncNotes = ({ leftOut }) => [
  wrap(
    "span",
    "Async spans belong to no stack, so no other pane counts them, and filters pass them by.",
  ),
  leftOut > 0 && wrap("span", `The ${countText(leftOut)} shortest are left out.`),
];
