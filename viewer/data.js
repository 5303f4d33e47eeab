// The data that src/render/page/ writes, in parts. The tables' costs are computed there. Those
// of boxes, and all costs under a filter, are computed here from the stacks.
// View 0 is the whole profile, and view i + 1 its thread i.

/**
 * @typedef {object} EventInfo
 * @property {string} name
 * @property {string} meaning Its long name, or "".
 * @property {string} unit
 * @property {boolean} [isLevel] It tells what is live at one time, as a peak does.
 * @property {number} scale A cost stands for cost / 10^scale.
 * @property {number} nanoseconds The length of one unit, or 0 if it is no time.
 * @property {string} title Of its flame graph.
 * @property {string} filter What the filters keep, and whether it has no inclusive cost.
 * @property {false} [has_inclusive] If so, its inclusive costs only repeat the self costs.
 * @property {Runs} [runs] If the sides are means of runs.
 */

/**
 * @typedef {object} Runs
 * @property {number} divisor A cost also has to be divided by it.
 * @property {string} caption
 * @property {number[]} signs By function: 1 or -1 if its self cost really changed, and else 0.
 */

/**
 * The part "stacks", with a column of costs for each event. A call graph or a comparison has instead
 * a part "stacks/VIEW/EVENT" for each pair, whose second column, if any, is the base's. The part
 * "positions" is like "stacks" for any profile, and is there if it adds detail and fits.
 * @typedef {object} StackTable
 * @property {boolean} isEstimate
 * @property {boolean} hasTypes Else the types are guesses.
 * @property {boolean} countsCalls In the last column of its costs.
 * @property {{function: number[], type: number[]}} frames
 * @property {{file: number[], line: number[], address: string[], files: string[]}} [positions] By frame.
 * @property {number[]} frame For each node of the call tree but the root, in preorder.
 * @property {number[]} rise Likewise: its parent is so many levels above the node before it.
 * @property {number[]} step For each row: its node is so many after that of the row before it.
 * @property {number[]} thread For each row: its view.
 * @property {Figures[]} costs Self costs, by column and then by row.
 * @property {number[]} cutOut The functions that the middle of some stack has lost.
 */

/** @typedef {number[] | Float64Array} Figures */

/**
 * Costs by function, and in a report by file and by object too.
 * @typedef {{self: Figures, inclusive: Figures}} RowCosts
 * @typedef {RowCosts & {total: number, file: RowCosts, object: RowCosts}} Sums
 */

/**
 * The part "costs/VIEW/EVENT". Only a comparison has a base. That of a report also has "edges".
 * @typedef {Sums & {base?: Sums}} Costs
 */

/**
 * The part "calls/VIEW" of a report. A file or an object that one side lacks has the path null.
 * @typedef {"function" | "file" | "object"} Table
 * @typedef {Record<Table, {calls: Figures, isBound: number[], path: (string | null)[]}>} CallCounts
 * @typedef {{caller: number[], callee: number[], calls: Figures, isBound: number[], leftOut: number}} Edges
 * @typedef {CallCounts & {base?: CallCounts}} Calls With Edges as "edges".
 */

/**
 * The part "lines/VIEW" of a report: the hottest lines, in the order of their functions' names.
 * @typedef {object} Lines
 * @property {number[]} function
 * @property {number[]} file
 * @property {number[]} line
 * @property {string[]} files
 * @property {Figures[]} costs By event.
 * @property {Figures[]} [base]
 * @property {number} leftOut
 * @property {number[]} [isBound] Only under a filter.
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
 * The part "timeline" of a report, where the profile has time. Its moments are in the order of their
 * threads and then of their times. A moment is a sample, a stretch of time in which a span was the
 * innermost, or the sum of a row in a slice. Times count from the start of the recording.
 * @typedef {object} Moments
 * @property {number[]} [stackRows] If so, they refer to the rows of "positions", and this has the row
 *   of "stacks" for each of those. Else they refer to the rows of "stacks".
 * @property {{function: number[], thread: number[]}} [rows] The part "sums" has moments that refer to
 *   these instead, and its inclusive costs follow the self costs in `excess`.
 * @property {{name: number[], from: number[], to: number[], names: string[], leftOut: number}} [async]
 *   The longest async spans of a trace, in nanoseconds.
 * @property {Heap} [heap] If so, a moment is how a row changes on the way to a state of the heap.
 * @property {number} frequency Ticks per second.
 * @property {number} from In nanoseconds, like the next three. The page covers from here
 * @property {number} to to here.
 * @property {number} end Of the recording.
 * @property {string} ranges Those of the --time that the page was written with, between commas.
 * @property {number} slice The length of each, or 0 for single moments.
 * @property {number[]} gap In ticks, since the end of the moment before.
 * @property {number[]} length In ticks. Only a stretch has any.
 * @property {number[]} rowStep Its row or, with slices, how far that is from the one before.
 * @property {number[]} calls So many spans begin with it.
 * @property {number[]} input Which one it is of, from 0. Empty if there is only one.
 * @property {number[][]} excess By event: its cost less its length.
 */

/**
 * The states of a heap, as src/model/heap_history.h describes them. Most arrays have an item for each.
 * @typedef {object} Heap
 * @property {string} unit Of its times. Only "nanoseconds" have ranges.
 * @property {number[]} kind By event: 0 for a sum, 1 for a peak, 2 for a snapshot.
 * @property {number[]} stateStep By moment: how far its state is from that of the one before.
 * @property {number[]} time In ticks, like the next.
 * @property {number[]} length
 * @property {number[]} size In bytes, without any filter.
 * @property {number[]} startsInput
 * @property {number[]} isSnapshot
 * @property {number[]} lacksStacks
 * @property {number[]} isMarked
 * @property {boolean} isFiltered The page was written with filters.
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
 * @property {boolean} ranksLines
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
 * @property {number} bound What "isBound" stands for in every part: UPPER, LOWER or ESTIMATE.
 * @property {number[]} inlined 0 for never, 1 for partly, 2 for always.
 * @property {number[]} shade Within its palette, a byte for each channel.
 * @property {boolean} isEstimate Of all costs.
 */

/**
 * The part "main".
 * @typedef {object} Main
 * @property {{profile: string, subtitle: string, countName: string, minShare: number, rowHeight: number}} about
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
