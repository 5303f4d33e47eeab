// The selected function's name and costs, above the panes.

import { element, fill, wrap } from "quern/dom.js";
import { baseName } from "quern/format.js";
import { fitNames, nameNode } from "quern/names.js";

/** @param {string} label @param {string} value @param {string} [more] */
const fact = (label, value, more) =>
  wrap("span", wrap("span.muted", `${label} `), value, more && wrap("span.muted", ` ${more}`));

export class Selection {
  /** @param {import("quern/report/model.js").ReportModel} model */
  constructor(model) {
    this.model = model;
    this.node = element(".selection", { "aria-live": "polite" });
    new ResizeObserver(() => fitNames(this.node)).observe(this.node);
  }

  /** @param {string} label @param {"self" | "inclusive"} key @param {string} mark */
  costFact(label, key, mark) {
    const { model } = this;
    const { costs, selected, calls } = model;
    const cost = costs[key][selected];
    if (!costs.base) return fact(label, mark + model.cost(cost), model.share(cost));
    const before = costs.base[key][selected];
    const baseMark = key === "self" ? mark : model.mark(calls.base?.function.isBound[selected]);
    const both = `${baseMark}${model.cost(before)} → ${mark}${model.cost(cost)}`;
    return fact(label, both, model.growth(before, cost));
  }

  update() {
    const { model } = this;
    const { selected, calls } = model;
    if (Number.isNaN(selected)) return fill(this.node, wrap("h2", "The profile is empty"));
    const mark = model.mark(calls.function.isBound[selected]);
    const counts = [calls.base, calls].flatMap((side) => side?.function.calls[selected] ?? []);
    const places = model.place(selected);
    fill(
      this.node,
      wrap(
        ".line",
        element("h2", { title: model.name(selected) }, nameNode(model.nameParts(selected))),
        element("span.muted", { title: places.join("\n") }, places.map(baseName).join("  ·  ")),
      ),
      wrap(
        ".facts",
        this.costFact("Self", "self", model.mark(0)),
        model.hasCalls && this.costFact("Inclusive", "inclusive", mark),
        model.showsCalls && fact("Calls", counts.map((n) => model.callsText(n)).join(" → ")),
      ),
    );
    fitNames(this.node);
  }
}
