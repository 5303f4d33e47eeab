// The filters in force, each as a chip that removes it.

import { copy } from "quern/clipboard.js";
import { element, fill, wrap } from "quern/dom.js";
import { exactPattern, listOf, optionsOf } from "quern/filters.js";
import { baseName, shareText } from "quern/format.js";
import { fitLabels } from "quern/labels.js";

/**
 * In nanoseconds. `to` is Infinity where it keeps what lies on the end. The text is for the address,
 * and the options are for the command.
 * @typedef {{from: number, to: number, text: string, options: string}} Range
 */

const LONGEST_LABEL = 30;

/** @param {string} title @param {string} label @param {string} option @param {() => void} click */
const chipOf = (title, label, option, click) =>
  element(
    "button.chip",
    { title: `Remove this filter: ${option}`, click },
    title,
    label && wrap("b", label),
    wrap("span.muted", "×"),
  );

export class Chips {
  /** @param {import("quern/model.js").Model} model */
  constructor(model) {
    this.model = model;
    this.node = element(".chips", { role: "group", "aria-label": "Filters" });
  }

  /** @param {import("quern/filters.js").Filter} filter */
  chip(filter) {
    const { model } = this;
    const { kind, index, title, text } = filter;
    const label =
      kind === "object" || !text
        ? baseName(text)
        : fitLabels([{ name: model.nameParts(index), room: LONGEST_LABEL }])[0].text;
    const click = () =>
      model.store.set({ filters: listOf(model.filters.filter((other) => other !== filter)) });
    return chipOf(title, label, optionsOf([filter]), click);
  }

  effectText() {
    const { model } = this;
    if (!model.isFiltered)
      return `The filters do not apply, since the page has no stacks for ${model.event.name}.`;
    const { total } = model.wholeCostsOf(model.eventIndex);
    const kept = shareText(model.costs.total, total, model.isEstimate ? "~" : "");
    const cause = model.filtersMissFrames
      ? " Some light stacks are missing, since the page lacks their middle; the command has them."
      : "";
    // What is live in a range is no part of what is live at another time.
    if (model.range && model.event.isLevel)
      return `Over all the time it is ${model.costWithUnit(total)}.${cause}`;
    const subject = !model.range
      ? "filters keep"
      : model.filters.length
        ? "time range and the filters keep"
        : "time range keeps";
    return `The ${subject} ${kept} of ${model.costWithUnit(total)}.${cause}`;
  }

  /** Those for the event and the thread, unless the page opens with them. */
  get viewOptions() {
    const { eventIndex, event, view, data, store } = this.model;
    const thread = /^\[(.*?)(?: ?tid=(.*))?\]$/s.exec(data.report?.threads[view - 1] ?? "");
    return [
      eventIndex === store.start.event ? "" : `--event '${event.name.replaceAll("'", "'\\''")}'`,
      thread?.[1] ? `--label 'thread=${exactPattern(thread[1])}'` : "",
      thread?.[2] ? `--label 'tid=${exactPattern(thread[2])}'` : "",
    ];
  }

  update() {
    const { filters, range, store, stacks } = this.model;
    this.node.hidden = !filters.length && !range;
    if (this.node.hidden) return;
    const time = range?.options ?? "";
    const options = [...this.viewOptions, time, optionsOf(filters)].filter(Boolean).join(" ");
    this.model.keep("chips", [filters, stacks, this.model.eventIndex], () =>
      fill(
        this.node,
        range && chipOf("Time", range.text, time, () => store.set({ time: "" })),
        ...filters.map((filter) => this.chip(filter)),
        wrap("span.status", this.effectText()),
        element(
          "button.quiet",
          { title: options, click: () => copy(options, "the options") },
          "Copy as options",
        ),
        filters.length > (range ? 0 : 1) &&
          element(
            "button.quiet",
            { click: () => store.set({ filters: "", time: "" }) },
            "Remove all",
          ),
      ),
    );
  }
}
