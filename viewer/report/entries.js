// The self costs, calls and jumps of the selected function, in the order of its listing.

import { filteredEntries } from "quern/report/filtered.js";

/** @typedef {import("quern/report/model.js").ReportModel} ReportModel */
/** @typedef {"lines" | "instructions"} Kind */
/** By line, the address is "0". @typedef {{file: string, line: number, address: string}} Position */

/**
 * @typedef {object} Cost
 * @property {number} callee Or -1 for a self cost.
 * @property {number} calls
 * @property {number} bound
 * @property {number[]} costs By event, for those that are shown.
 * @property {boolean} [isInlined] From another file than the function's own.
 * @property {[target: string, taken: number, executed: number]} [jump]
 */

/** @typedef {Position & Cost} Entry */

const LONGEST_INSTRUCTION = 16n;

/** @param {string} a @param {string} b */
const compareAddresses = (a, b) => a.length - b.length || compareText(a, b);

/** @param {string} a @param {string} b */
const compareText = (a, b) => Number(a > b) - Number(a < b);

/** A sampled call has an address within its instruction. @param {string} address @param {[string, string][]} code */
function instructionAt(address, code) {
  let [low, high] = [0, code.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compareAddresses(code[middle][0], address) <= 0) low = middle + 1;
    else high = middle;
  }
  const [start] = code[low - 1] ?? [address];
  return BigInt(`0x${address}`) - BigInt(`0x${start}`) < LONGEST_INSTRUCTION ? start : address;
}

/** Undefined if the page has no listing of it. @param {ReportModel} model @param {Kind} kind @returns {Entry[] | undefined} */
export function entriesOf(model, kind) {
  const { listings, selected, detailedStacks: stacks } = model;
  const listing = listings?.[kind][selected];
  if (!listing) return undefined;
  const whole = listing.line.map((line, i) => ({
    file: listings.files[listing.file[i]],
    line,
    address: listing.address?.[i] ?? "0",
    callee: listing.callee[i],
    calls: listing.calls[i],
    bound: listing.isBound[i],
    costs: model.byShownEvent((event) => listing.costs[event][i]),
    isInlined: Boolean(listing.isInlined[i]),
    jump: listing.jumps?.[i],
  }));
  if (!stacks) return whole;

  const code = model.code?.disassembly[selected] ?? [];
  const entries = filteredEntries(model, stacks, whole, ({ file, line, address }) => ({
    file,
    line,
    address: kind === "lines" ? "0" : instructionAt(address, code),
  }));
  const ownFile = model.data.paths[model.data.functions.file[selected]];
  for (const entry of entries) entry.isInlined = ownFile !== "" && entry.file !== ownFile;
  return entries.sort(
    (a, b) =>
      compareAddresses(a.address, b.address) ||
      Number(a.isInlined) - Number(b.isInlined) ||
      compareText(a.file, b.file) ||
      a.line - b.line ||
      a.callee - b.callee,
  );
}
