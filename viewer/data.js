// The data that src/render/page/ writes, in parts. All costs are computed there.
// View 0 is the whole profile, and view i + 1 its thread i.

/**
 * @typedef {object} EventInfo
 * @property {string} name
 * @property {string} unit
 * @property {number} scale A cost stands for cost / 10^scale.
 * @property {number} nanoseconds The length of one unit, or 0 if it is no time.
 * @property {string} title Of its flame graph.
 * @property {string} filter What the filters keep, and whether it has no inclusive cost.
 * @property {false} [has_inclusive] If so, its inclusive costs only repeat the self costs.
 */

/**
 * The part "tree/VIEW/EVENT": a call tree, depth first from the root. Each array has an item per box.
 * @typedef {object} TreeData
 * @property {boolean} isEstimate
 * @property {number} minShare Boxes below this percentage were left out.
 * @property {number} negatives So many stacks were left out for their negative cost.
 * @property {number[]} depth
 * @property {number[]} frame
 * @property {number[]} cost
 * @property {number[]} self
 * @property {{cost: number[], self: number[], width: number[], selfWidth: number[]}} [base]
 * @property {{function: number[], color: number[], isLeading: number[]}} frames
 * @property {number[][]} tiers For some boxes: the index, and the inlined, C1 and interpreted cost.
 */

/**
 * Costs by function, and in a report by file and by object too.
 * @typedef {{self: number[], inclusive: number[]}} RowCosts
 * @typedef {RowCosts & {total: number, file: RowCosts, object: RowCosts}} Sums
 */

/**
 * The part "costs/VIEW/EVENT". Only a comparison has a base, and only a report has edges.
 * @typedef {Sums & {base?: Sums, edges: number[]}} Costs
 */

/**
 * The part "calls/VIEW" of a report. A file or an object that one side lacks has the path null.
 * @typedef {"function" | "file" | "object"} Table
 * @typedef {Record<Table, {calls: number[], isBound: number[], path: (string | null)[]}>} CallCounts
 * @typedef {{caller: number[], callee: number[], calls: number[], isBound: number[]}} Edges
 * @typedef {CallCounts & {base?: CallCounts, edges: Edges & {leftOut: number}}} Calls
 */

/**
 * One function's self costs, calls and jumps. Each array has an item per entry.
 * @typedef {object} Listing
 * @property {number[]} file
 * @property {number[]} line
 * @property {number[]} callee Or -1 for a self cost.
 * @property {number[]} calls
 * @property {number[]} isBound
 * @property {number[]} isInlined From another file than the function's own.
 * @property {number[][]} costs By event.
 * @property {string[]} [address] In hexadecimal.
 * @property {Record<number, [target: string, taken: number, executed: number]>} [jumps]
 */

/**
 * The part "listings/VIEW" of a report, for the functions that matter.
 * @typedef {Record<number, Listing | undefined>} ByFunction
 * @typedef {{lines: ByFunction, instructions: ByFunction, files: string[]}} Listings
 */

/**
 * The part "code" of a report, unless sources were left out.
 * @typedef {object} Code
 * @property {[name: string, lines: Record<number, string | undefined>][]} sources
 * @property {number} context So many lines around one with a cost are there.
 * @property {number} widestGap And all between two that are no further apart.
 * @property {Record<number, [address: string, text: string][] | undefined>} disassembly
 */

/**
 * @typedef {object} Report
 * @property {string} command
 * @property {string} base What the profile is compared with, or "".
 * @property {boolean} countsCalls
 * @property {boolean} comparesCalls Both sides count them.
 * @property {boolean} hasLines
 * @property {boolean} hasInstructions
 * @property {string[]} threads
 * @property {number} threadsLeftOut
 */

/**
 * @typedef {object} Functions Numbered in the order of their names.
 * @property {string[]} name
 * @property {string[]} parts Of each name, for decodeName().
 * @property {number[]} file
 * @property {number[]} object
 * @property {number[]} isBound
 * @property {number[]} inlined 0 for never, 1 for partly, 2 for always.
 * @property {boolean} isEstimate Of all costs.
 */

/**
 * The part "main".
 * @typedef {object} Main
 * @property {{profile: string, subtitle: string, countName: string, rowHeight: number}} about
 * @property {Record<string, string>} start The view that the page opens with.
 * @property {EventInfo[]} events
 * @property {Functions} functions
 * @property {string[]} paths Of files and objects.
 * @property {Report} [report]
 */

/** @param {Element} script */
function unpack(script) {
  const text = atob(String(script.textContent));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  // Not through a Blob, which would make a round trip to another process.
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

/** @returns {Promise<(name: string) => any>} Parses a part when it is first asked for. */
export async function loadParts() {
  const scripts = [...document.querySelectorAll("script[id]")];
  const buffers = await Promise.all(scripts.map(unpack));
  /** @type {Map<string, unknown>} */
  const parts = new Map(scripts.map(({ id }, i) => [id, buffers[i]]));
  return (name) => {
    const part = parts.get(name);
    if (part instanceof ArrayBuffer) parts.set(name, JSON.parse(new TextDecoder().decode(part)));
    return parts.get(name);
  };
}
