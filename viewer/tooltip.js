import { element, fill, wrap } from "quern/dom.js";
import { shareText } from "quern/format.js";
import { ALL } from "quern/stack_tree.js";

const TIER_NAMES = ["Inlined", "C1-compiled", "Interpreted"];
// It is all that a screen reader learns of a box.
const node = element(".tooltip", { role: "tooltip", "aria-live": "polite", hidden: true });
document.body.append(node);
// A finger does not leave, as a mouse does.
addEventListener("touchstart", hideTooltip, { passive: true });

export function hideTooltip() {
  node.hidden = true;
}

/**
 * @param {import("quern/model.js").Model} model
 * @param {import("quern/boxes.js").Box} box
 * @param {boolean} showsSelf
 * @returns {string[][]}
 */
function rowsOf(model, box, showsSelf) {
  const { costs } = model;
  const mark = model.boxMark(box);
  if (costs.base) {
    /** @param {string} label @param {number} before @param {number} after @param {string} own */
    const change = (label, before, after, own) => [
      label,
      own + model.cost(before),
      own + model.cost(after),
      (own && "~") + model.change(before, after),
      model.growth(before, after),
    ];
    const rows = [
      ["", "Before", "After", "Change", ""],
      change("Total", box.total.base, box.total.cost, mark),
    ];
    if (showsSelf && box.id !== ALL) rows.push(change("Self", box.self.base, box.self.cost, mark));
    if (box.id >= 0)
      rows.push(
        change(
          "All its boxes",
          costs.base.inclusive[box.id],
          costs.inclusive[box.id],
          model.functionMark(box.id),
        ),
      );
    return rows;
  }
  /** @param {string} label @param {number} cost @param {string} before */
  const row = (label, cost, before, whole = model.drawnTotal) => [
    label,
    before + model.costWithUnit(cost),
    shareText(cost, whole, before === "≥" ? before : ""),
  ];
  const rows = [row("Total", box.total.cost, mark)];
  if (showsSelf && box.id !== ALL) rows.push(row("Self", box.self.cost, mark));
  box.tiers?.forEach((cost, tier) => {
    if (cost) rows.push([TIER_NAMES[tier], "", `${shareText(cost, box.total.cost)} of it`]);
  });
  if (box.id >= 0) {
    rows.push(
      row("All its boxes", costs.inclusive[box.id], model.functionMark(box.id), costs.total),
    );
    rows.push(row("Their self", costs.self[box.id], model.mark(model.selfBound), costs.total));
  }
  return rows;
}

/**
 * @param {import("quern/model.js").Model} model
 * @param {import("quern/boxes.js").Box} box
 * @param {boolean} showsSelf
 * @param {number} x @param {number} y In the window.
 */
export function showTooltip(model, box, showsSelf, x, y) {
  showFigures([model.name(box.id), ...model.place(box.id)], rowsOf(model, box, showsSelf), x, y);
}

/** @param {string[]} titles @param {string[][]} rows @param {number} x @param {number} y In the window. */
export function showFigures([name, ...places], rows, x, y) {
  fill(
    node,
    wrap(".name", name),
    ...places.map((path) => wrap(".muted", path)),
    wrap("table", ...rows.map((cells) => wrap("tr", ...cells.map((text) => wrap("td", text))))),
  );
  node.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = node;
  const top = y + 20 + height < innerHeight ? y + 20 : Math.min(y - 14, innerHeight - 4) - height;
  node.style.translate = `${Math.max(4, Math.min(x + 12, innerWidth - width - 4))}px ${Math.max(4, top)}px`;
}
