// The selected function's name and costs, above the panes.

import { element, fill, wrap } from "quern/dom.js";
import { baseName, shareText } from "quern/format.js";
import { fitNames, nameNode } from "quern/names.js";

/** @param {string} label @param {string} value @param {string} [more] */
const fact = (label, value, more) =>
  wrap("span", wrap("span.muted", `${label} `), value, more && wrap("span.muted", ` ${more}`));

export class Selection {
  /** @param {import("quern/report/model.js").ReportModel} model @param {() => void} openActions */
  constructor(model, openActions) {
    this.model = model;
    this.text = element("", { "aria-live": "polite" });
    this.actions = element(
      "button",
      {
        title: "Focus on it, hide it, or copy its name (M)",
        "aria-haspopup": "menu",
        click: openActions,
      },
      "Actions ▾",
    );
    this.node = wrap(".selection", this.text, this.actions);
    new ResizeObserver(() => fitNames(this.node)).observe(this.node);
  }

  /** @param {string} label @param {"self" | "inclusive"} key @param {string} mark */
  costFact(label, key, mark) {
    const { model } = this;
    const { costs, selected, calls } = model;
    const cost = costs[key][selected];
    if (!costs.base)
      return fact(
        label,
        mark + model.cost(cost),
        shareText(cost, costs.total, mark === "≥" ? mark : ""),
      );
    const before = costs.base[key][selected];
    const baseMark =
      key === "self" || !calls.base ? mark : model.mark(calls.base.function.isBound[selected]);
    const both = `${baseMark}${model.cost(before)} → ${mark}${model.cost(cost)}`;
    return fact(label, both, model.growth(before, cost));
  }

  absenceText() {
    const { model } = this;
    if (model.isFiltered && model.wholeCostsOf(model.eventIndex).inclusive[model.selected])
      return model.filters.length
        ? "The filters leave nothing of it"
        : "It has no cost in this range";
    return `It has no cost for ${model.event.name}${model.view ? " in this thread" : ""}`;
  }

  update() {
    const { selected, costs } = this.model;
    this.actions.hidden = Number.isNaN(selected);
    // New nodes would end a selection of text.
    this.model.keep("selection", [selected, costs], () => this.fill());
  }

  fill() {
    const { model } = this;
    const { selected, calls } = model;
    if (Number.isNaN(selected)) return fill(this.text, wrap("h2.empty", model.emptyText));
    const mark = model.mark(
      calls.base ? calls.function.isBound[selected] : model.functionBound(selected),
    );
    const counts = [calls.base, calls].flatMap((side) => side?.function.calls[selected] ?? []);
    const places = model.place(selected);
    fill(
      this.text,
      wrap(
        ".line",
        element("h2", { title: model.name(selected) }, nameNode(model.nameParts(selected))),
        element("span.muted", { title: places.join("\n") }, places.map(baseName).join("  ·  ")),
      ),
      wrap(
        ".facts",
        this.costFact("Self", "self", model.mark(model.selfBound)),
        model.hasCalls && this.costFact("Inclusive", "inclusive", mark),
        model.showsCalls && fact("Calls", counts.map((n) => model.callsText(n)).join(" → ")),
        !model.presenceIn(model.eventIndex)(selected) && wrap("span.badge", this.absenceText()),
      ),
    );
    fitNames(this.node);
  }
}
