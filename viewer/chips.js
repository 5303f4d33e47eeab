// The filters in force, each as a chip that removes it.

import { copy } from "quern/clipboard.js";
import { element, fill, wrap } from "quern/dom.js";
import { listOf, optionsOf } from "quern/filters.js";
import { baseName, shareText } from "quern/format.js";
import { fitLabels } from "quern/labels.js";

const LONGEST_LABEL = 30;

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
    return element(
      "button.chip",
      { title: `Remove this filter: ${optionsOf([filter])}`, click },
      title,
      label && wrap("b", label),
      wrap("span.muted", "×"),
    );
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
    return `The filters keep ${kept} of ${model.costWithUnit(total)}.${cause}`;
  }

  update() {
    const { filters, store, stacks } = this.model;
    this.node.hidden = !filters.length;
    if (!filters.length) return;
    this.model.keep("chips", [filters, stacks, this.model.eventIndex], () =>
      fill(
        this.node,
        ...filters.map((filter) => this.chip(filter)),
        wrap("span.status", this.effectText()),
        element(
          "button.quiet",
          { title: optionsOf(filters), click: () => copy(optionsOf(filters), "the options") },
          "Copy as options",
        ),
        filters.length > 1 &&
          element("button.quiet", { click: () => store.set({ filters: "" }) }, "Remove all"),
      ),
    );
  }
}
