// A function's listing, laid out as rows beside its source or its instructions.

import { baseName, countText } from "quern/format.js";

/** @typedef {import("quern/report/model.js").ReportModel} ReportModel */
/** @typedef {import("quern/report/entries.js").Entry} Entry */

/**
 * @typedef {object} Row
 * @property {"code" | "call" | "jump" | "title" | "origin" | "gap"} kind
 * @property {string} text
 * @property {string} [place] A line's number or an instruction's address.
 * @property {Entry} [entry] That has its cost.
 * @property {string} [file] Of a title.
 * @property {string} [indent]
 */

const IDLE_INSTRUCTIONS = 6;

/** @param {ReportModel} model @param {Entry} entry @param {string} indent @returns {Row} */
function callRow(model, entry, indent) {
  const times = model.countsCalls ? `${model.callsText(entry.calls, entry.bound)}× ` : "";
  return { kind: "call", text: `→ ${times}${model.name(entry.callee)}`, entry, indent };
}

/** @param {ReportModel} model @param {Entry[]} entries Of one file. */
function rowsOfFile(model, entries) {
  const [{ file, isInlined }] = entries;
  const lines = model.sourceOf(file);
  const { context = 0, widestGap = 0 } = model.code ?? {};
  const lack = !file || lines || !model.code ? "" : "  (not embedded)";
  const title = file ? `${isInlined ? "Inlined from " : ""}${baseName(file)}${lack}` : "No file";
  /** @type {Row[]} */
  const rows = [{ kind: "title", text: title, file }];
  /** @param {number} from @param {number} to */
  const addContext = (from, to) => {
    for (let line = Math.max(from, 1); line <= to && lines?.[line] !== undefined; line++)
      rows.push({ kind: "code", place: String(line), text: lines[line] ?? "" });
  };
  let last = 0;
  for (const entry of entries) {
    const { line } = entry;
    const text = line ? (lines?.[line] ?? "") : "(no line)";
    const isCall = entry.callee >= 0;
    if (entry === entries[0] || line !== last) {
      const isFar = line - last > widestGap;
      if (last) addContext(last + 1, isFar ? last + context : line - 1);
      if (last && isFar && lines) rows.push({ kind: "gap", place: "⋮", text: "" });
      if (!last || isFar) addContext(line - context, line - 1);
      rows.push({
        kind: "code",
        place: line ? String(line) : "",
        text,
        entry: isCall ? undefined : entry,
      });
    }
    if (isCall) rows.push(callRow(model, entry, /^\s*/.exec(text)?.[0] ?? ""));
    last = line;
  }
  if (last) addContext(last + 1, last + context);
  return rows;
}

/** @param {ReportModel} model @param {Entry[]} entries */
export function rowsByLine(model, entries) {
  const starts = [...entries.keys()].filter((i) => entries[i].file !== entries[i - 1]?.file);
  return starts.flatMap((first, i) => rowsOfFile(model, entries.slice(first, starts[i + 1])));
}

/** @param {[string, string][]} instructions Those that never ran. @returns {Row[]} */
function idleRows(instructions) {
  /** @type {Row[]} */
  const rows = instructions.map(([place, text]) => ({ kind: "code", place, text }));
  if (rows.length > 2 * IDLE_INSTRUCTIONS + 1)
    rows.splice(IDLE_INSTRUCTIONS, rows.length - 2 * IDLE_INSTRUCTIONS, {
      kind: "gap",
      place: "⋮",
      text: "",
    });
  return rows;
}

/** @param {ReportModel} model @param {Entry[]} entries */
export function rowsByInstruction(model, entries) {
  const code = model.code?.disassembly[model.selected] ?? [];
  const indexOf = new Map(code.map(([address], index) => [address, index]));
  /** @type {Row[]} */
  const rows = [];
  let next = 0;
  let origin = "";
  entries.forEach((entry, i) => {
    const { address: place, file, line, jump } = entry;
    const isSelf = entry.callee < 0;
    if (isSelf || place !== entries[i - 1]?.address) {
      const index = indexOf.get(place) ?? -1;
      if (index > next) rows.push(...idleRows(code.slice(next, index)));
      next = Math.max(next, index + 1);
      const text = `${baseName(file)}:${line}  ${model.sourceOf(file)?.[line]?.trim() ?? ""}`;
      if (line && text !== origin) rows.push({ kind: "origin", text: (origin = text) });
      rows.push({
        kind: "code",
        place,
        text: code[index]?.[1] ?? "",
        entry: isSelf ? entry : undefined,
      });
    }
    if (jump) {
      const [target, taken, executed] = jump;
      const text = `↳ ${target}: taken ${countText(taken)} of ${countText(executed)}`;
      rows.push({ kind: "jump", text, entry, indent: "  " });
    } else if (!isSelf) {
      rows.push(callRow(model, entry, "  "));
    }
  });
  return entries.length ? [...rows, ...idleRows(code.slice(next))] : [];
}
