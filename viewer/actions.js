// What a reader can do with a function, wherever it is shown.

import { copy } from "quern/clipboard.js";
import { isPosition } from "quern/colors.js";
import { hasMarkedText } from "quern/dom.js";
import { listOf, makeFilter, withFilter } from "quern/filters.js";
import { baseName } from "quern/format.js";
import { openMenu } from "quern/menu.js";
import { ALL } from "quern/stack_tree.js";
import { hideTooltip } from "quern/tooltip.js";

/** @typedef {import("quern/model.js").Model} Model */
/** @typedef {import("quern/boxes.js").Box} Box */
/** A function, and the box that shows it, if any. @typedef {{id: number, box?: Box}} Subject */

/** A frame on each line, the outermost first, whichever way the boxes run. @param {Model} model @param {Box} last */
function stackText(model, last) {
  /** @type {Box[]} */
  const path = [];
  for (let /** @type {Box | undefined} */ box = last; box && box.id !== ALL; box = box.parent)
    path.push(box);
  const inward = path.filter(({ origins }) => !origins).reverse();
  const outward = path.filter(({ origins }) => origins);
  return [...inward, ...outward].map(({ id }) => `${model.name(id)}\n`).join("");
}

/** @param {Model} model @param {number} id */
function filterItems(model, id) {
  const { data, store, selected } = model;
  /** @param {import("quern/filters.js").Kind} kind @param {string} label @param {string} [hint] */
  const item = (kind, label, hint, index = id) => {
    const filter = makeFilter(kind, index, data);
    const removes = filter.hides || kind === "drop";
    const fn = !removes ? id : filter.matches(selected, data) ? -1 : model.state.fn;
    const filters = listOf(withFilter(model.filters, filter));
    return { label, hint, act: () => store.set(data.report ? { filters, fn } : { filters }) };
  };
  const object = data.functions.object[id];
  return [
    item("focus", "Focus on it", "keep only its stacks"),
    item("from", "Start stacks from it", "and drop its callers"),
    item("hide", "Hide it", "its callers get its cost"),
    data.paths[object] !== "" &&
      !isPosition(data.paths[object]) &&
      item("object", "Hide its object", baseName(data.paths[object]), object),
    item("drop", "Drop its stacks", "with their cost"),
    item("fold", "Fold its recursion"),
    item("folds", "Fold all recursion", undefined, 0),
  ];
}

/** @param {Model} model @param {Subject} subject @param {import("quern/menu.js").Point} at */
export function openActions(model, { id, box }, at) {
  if (!(id >= 0)) return;
  const name = model.name(id);
  const isOther = Boolean(model.data.report) && id !== model.selected;
  hideTooltip();
  openMenu(
    name,
    [
      [isOther && { label: "Select it", act: () => model.store.set({ fn: id }) }],
      model.stacks ? filterItems(model, id) : [],
      [
        { label: "Copy its name", act: () => copy(name, "the name") },
        box && { label: "Copy this stack", act: () => copy(stackText(model, box), "the stack") },
      ],
    ],
    at,
  );
}

/**
 * Opens the menu on a right click, a long touch or the menu key. Marked text keeps the browser's own.
 * @param {Model} model @param {Element} node
 * @param {(at?: import("quern/menu.js").Point) => Subject | undefined} subjectAt The key gives no point.
 */
export function offerActions(model, node, subjectAt) {
  node.addEventListener("contextmenu", (plain) => {
    const event = /** @type {PointerEvent} */ (plain);
    // Chromium gives the key no button, and Firefox no kind of pointer.
    const isByKey = event.button < 0 || event.pointerType === "";
    const subject = subjectAt(isByKey ? undefined : event);
    if (!subject || !(subject.id >= 0) || hasMarkedText(node)) return;
    event.preventDefault();
    openActions(model, subject, event);
  });
}
