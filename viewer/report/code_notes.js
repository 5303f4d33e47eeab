// Why a listing is missing or incomplete, and what its figures are.

import { baseName } from "quern/format.js";

/** @typedef {import("quern/report/model.js").ReportModel} ReportModel */
/** @typedef {import("quern/report/entries.js").Entry} Entry */
/** @typedef {import("quern/report/entries.js").Kind} Kind */

/** @param {ReportModel} model @param {Kind} kind @param {Entry[] | undefined} entries */
function whyNone(model, kind, entries) {
  const { selected, view, report } = model;
  if (Number.isNaN(selected)) return `${model.emptyText}.`;
  const { inclusive, base } = model.wholeCostsOf(model.eventIndex);
  if (base?.inclusive[selected] && !inclusive[selected] && !entries?.length)
    return `This function has vanished: only the base has it, and the page has the ${kind} of the new profile.`;
  if (!entries) {
    const command = `quern annotate ${kind === "lines" ? "" : "--instructions "}--function NAME`;
    return `The page has ${kind} only for the functions that cost most. For others: ${command}`;
  }
  if (model.isFiltered && inclusive[selected])
    return model.filters.length
      ? "The filters leave nothing of this function."
      : "This function has no cost in this range of time.";
  return view
    ? `The thread ${report.threads[view - 1]} has no cost in this function.`
    : "This function has no cost.";
}

/** @param {ReportModel} model @param {Kind} kind @param {Entry[]} entries */
function whyNoText(model, kind, [{ file }]) {
  if (kind === "lines") {
    if (!model.code) return "The page was written without source.";
    return file && !model.sourceOf(file)
      ? `${baseName(file)} was not found or may be private, so there are costs by line alone. Try --source-dir.`
      : "";
  }
  if (model.code?.disassembly[model.selected]?.length) return "";
  return model.code
    ? "Its object was not found, may be private or does not fit the profile, so there are addresses alone."
    : "The page was written without source, so it has addresses alone.";
}

/** @param {ReportModel} model @param {Kind} kind @param {Entry[] | undefined} entries */
export function codeNotes(model, kind, entries) {
  if (!entries?.length) return [whyNone(model, kind, entries)];
  const { selected, eventIndex, detailedStacks: stacks } = model;
  const isSplit = model.costs.self[selected] !== model.wholeCostsOf(eventIndex).self[selected];
  const knowsPlaces = stacks?.table.positions && !stacks.table.isEstimate;
  return [
    whyNoText(model, kind, entries),
    entries.some(({ costs }) => costs[eventIndex])
      ? ""
      : `This function has no cost for ${model.event.name}.`,
    model.compares ? "These are the costs of the new side." : "",
    isSplit && !knowsPlaces
      ? `This pane cannot follow ${model.range ? "a range of time" : "the filters"} exactly: how the function's self cost falls on its ${kind} is an estimate.`
      : "",
  ].filter(Boolean);
}
