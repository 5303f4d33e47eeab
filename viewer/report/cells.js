// The cells of the table beside the panes.

import { element, wrap } from "quern/dom.js";
import { baseName, countText, shareText } from "quern/format.js";
import { barCell, changeClass } from "quern/list.js";
import { nameNode } from "quern/names.js";

/** @typedef {import("quern/report/model.js").ReportModel} ReportModel */
/** @typedef {import("quern/report/ranking.js").Ranking} Ranking */
/** @typedef {import("quern/report/ranking.js").Row} Row */

/**
 * @param {ReportModel} model @param {import("quern/report/ranking.js").Measure} measure
 * @param {{value: number, bound: number}} figure @param {number} longestBar As a cost.
 * @param {Row} row
 */
export function figureCell(model, { metric, event }, { value, bound }, longestBar, row) {
  const sign = model.compares && value > 0 ? "+" : "";
  if (metric === "calls")
    return wrap("span.number.muted", value ? model.callsMark + sign + countText(value) : "–");
  const { base } = model.costsOf(event);
  const mark = model.mark(bound);
  if (!base) return barCell(value ? model.amount(value, mark, event) : "–", value / longestBar);
  const size = model.state.percent ? shareText(value, base.total) : model.cost(value, event);
  const cell = barCell(value ? `${mark && "~ "}${sign}${size}` : "–", value / longestBar);
  const isReal = model.isReal(row.kind === "function" ? row.id : -1, value, event);
  cell.classList.add(changeClass(isReal ? value : 0));
  return cell;
}

/** @param {Ranking} ranking @param {Row} row @param {boolean} isOpen */
export function groupCell(ranking, row, isOpen) {
  const path = ranking.pathOf(row);
  const arrow = !row.members?.length ? "" : isOpen ? "▾" : "▸";
  return element(
    "span",
    { title: path },
    wrap("span.arrow", arrow),
    baseName(path) || "???",
    row.isPartial && wrap("span.place", "only what is found"),
  );
}

/** @param {Ranking} ranking @param {Row} row */
export function functionCell({ model, grouping, matches }, { id }) {
  const { inclusive, base } = model.costs;
  const isOneSided = base && !base.inclusive[id] !== !inclusive[id];
  const fate = isOneSided && model.isReal(id, inclusive[id] - base.inclusive[id]);
  const places = model.place(id);
  // A row that was found by its file says so.
  const place = (matches(model.name(id)) ? undefined : places.find(matches)) ?? places.at(-1);
  return element(
    grouping === "function" ? "span.name" : "span.name.member",
    { title: [model.name(id), ...places].join("\n") },
    fate && wrap("b.badge", model.growth(base.inclusive[id], inclusive[id])),
    nameNode(model.nameParts(id)),
    wrap("span.place", [model.inlinedMark(id), baseName(place ?? "")].filter(Boolean).join(", ")),
  );
}

/** @param {ReportModel} model @param {Row} row */
export function lineOf({ lines }, { index }) {
  return { file: lines?.files[lines.file[index]] ?? "", line: lines?.line[index] ?? 0 };
}

/** @param {ReportModel} model @param {Row} row */
export function lineCell(model, row) {
  const { file, line } = lineOf(model, row);
  const text = model.sourceOf(file)?.[line]?.trim() ?? "";
  const where = (/** @type {string} */ name) => (line ? `${name || "???"}:${line}` : "(no line)");
  return element(
    "span.name",
    { title: [where(file), model.name(row.id), text].join("\n").trim() },
    wrap("span.where", where(baseName(file))),
    nameNode(model.nameParts(row.id)),
    wrap("span.place", text),
  );
}
