// A function's listing, laid out as rows beside its source or its instructions.

import { baseName, countText } from "quern/format.js";

/** @typedef {import("quern/report/model.js").ReportModel} ReportModel */
/** @typedef {import("quern/data.js").Listing} Listing */

/**
 * @typedef {object} Row
 * @property {"code" | "call" | "jump" | "title" | "origin" | "gap"} kind
 * @property {string} text
 * @property {string} [place] A line's number or an instruction's address.
 * @property {number} [entry] Of the listing, which has its cost.
 * @property {string} [target] The place that a jump leads to.
 * @property {number} [indent]
 */

const IDLE_INSTRUCTIONS = 6;

/** @param {ReportModel} model @param {Listing} listing @param {number} entry */
function fileOf({ listings, code }, listing, entry) {
  const name = listings?.files[listing.file[entry]] ?? "";
  return { name, lines: code?.sources.find(([known]) => known === name)?.[1] };
}

/** @param {ReportModel} model @param {Listing} listing @param {number} entry @param {number} indent @returns {Row} */
function callRow(model, listing, entry, indent) {
  const times = model.report.countsCalls ? `${countText(listing.calls[entry])}× ` : "";
  return { kind: "call", text: `→ ${times}${model.name(listing.callee[entry])}`, entry, indent };
}

/** @param {ReportModel} model @param {Listing} listing @param {number} first @param {number} end */
function rowsOfFile(model, listing, first, end) {
  const { name, lines } = fileOf(model, listing, first);
  const { context = 0, widestGap = 0 } = model.code ?? {};
  const isInlined = name && listing.isInlined[first];
  const lack = !name || lines || !model.code ? "" : "  (not embedded)";
  /** @type {Row[]} */
  const rows = [
    { kind: "title", text: `${isInlined ? "Inlined from " : ""}${name || "No file"}${lack}` },
  ];
  /** @param {number} from @param {number} to */
  const addContext = (from, to) => {
    for (let line = Math.max(from, 1); line <= to && lines?.[line] !== undefined; line++)
      rows.push({ kind: "code", place: String(line), text: lines[line] ?? "" });
  };
  let last = 0;
  for (let entry = first; entry < end; entry++) {
    const line = listing.line[entry];
    const text = line ? (lines?.[line] ?? "") : "(no line)";
    const isCall = listing.callee[entry] >= 0;
    if (entry === first || line !== last) {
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
    if (isCall) rows.push(callRow(model, listing, entry, Math.max(text.search(/\S/), 0)));
    last = line;
  }
  if (last) addContext(last + 1, last + context);
  return rows;
}

/** @param {ReportModel} model @param {Listing} listing */
export function rowsByLine(model, listing) {
  const starts = [...listing.file.keys()].filter((i) => listing.file[i] !== listing.file[i - 1]);
  return starts.flatMap((first, i) =>
    rowsOfFile(model, listing, first, starts[i + 1] ?? listing.file.length),
  );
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

/** @param {ReportModel} model @param {Listing} listing */
export function rowsByInstruction(model, listing) {
  const code = model.code?.disassembly[model.selected] ?? [];
  const indexOf = new Map(code.map(([address], index) => [address, index]));
  /** @type {Row[]} */
  const rows = [];
  let next = 0;
  let origin = "";
  listing.address?.forEach((place, entry, addresses) => {
    const isSelf = listing.callee[entry] < 0;
    if (isSelf || place !== addresses[entry - 1]) {
      const index = indexOf.get(place) ?? -1;
      if (index > next) rows.push(...idleRows(code.slice(next, index)));
      next = Math.max(next, index + 1);
      const { name, lines } = fileOf(model, listing, entry);
      const line = listing.line[entry];
      const text = `${baseName(name)}:${line}  ${lines?.[line]?.trim() ?? ""}`;
      if (line && text !== origin) rows.push({ kind: "origin", text: (origin = text) });
      rows.push({
        kind: "code",
        place,
        text: code[index]?.[1] ?? "",
        entry: isSelf ? entry : undefined,
      });
    }
    const jump = listing.jumps?.[entry];
    if (jump) {
      const [target, taken, executed] = jump;
      const text = `↳ ${target}: taken ${countText(taken)} of ${countText(executed)}`;
      rows.push({ kind: "jump", text, target, indent: 2 });
    } else if (!isSelf) {
      rows.push(callRow(model, listing, entry, 2));
    }
  });
  return rows;
}
