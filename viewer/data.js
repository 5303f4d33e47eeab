// The data that src/render/page_data.c writes. All figures are computed there.

/**
 * @typedef {object} EventInfo
 * @property {string} name
 * @property {string} unit
 * @property {string} [long_name]
 * @property {number} scale A cost stands for cost / 10^scale.
 * @property {number} nanoseconds The length of one unit, or 0 if it is no time.
 * @property {string} title Of its flame graph.
 * @property {string} filter What the filters keep, if there are any.
 */

/**
 * A call tree, depth first from the root. Each array has an item per box.
 * @typedef {object} TreeData
 * @property {boolean} isEstimate
 * @property {number} minShare Boxes below this percentage were left out.
 * @property {number[]} depth
 * @property {number[]} frame
 * @property {number[]} cost
 * @property {number[]} self
 * @property {{cost: number[], self: number[], width: number[], selfWidth: number[]}} [base]
 * @property {number[][]} tiers For some boxes: the index, and the inlined, C1 and interpreted cost.
 */

/**
 * One event's figures. Arrays have an item per function.
 * @typedef {object} Figures
 * @property {number} total
 * @property {number[]} self
 * @property {number[]} inclusive
 * @property {{total: number, self: number[], inclusive: number[]}} [base] In a comparison.
 * @property {TreeData} tree
 */

/**
 * @typedef {object} Data
 * @property {{profile: string, subtitle: string, countName: string, rowHeight: number}} about
 * @property {Record<string, string>} start The view that the page opens with.
 * @property {EventInfo[]} events
 * @property {{name: string[], file: number[], object: number[], mark: string[]}} functions
 * @property {string[]} paths Of files and objects.
 * @property {Figures[]} figures By event.
 * @property {{function: number[], color: number[], isLeading: number[]}} frames
 */

/** @returns {Promise<Data>} */
export async function loadData() {
  const text = atob(String(document.getElementById("data")?.textContent));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}
