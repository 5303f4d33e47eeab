// The part of the call graph that is drawn around a function.

/** @typedef {import("quern/report/model.js").ReportModel} ReportModel */

/** Each function has its level: callers below 0, and callees above. @typedef {{functions: Map<number, number>, edges: Set<number>}} Picture */

/** So many fit side by side at a size that can be read. */
const MOST_PER_LEVEL = 3;
const MOST_CROSS_EDGES = 3;
const DEPTH = 2;
/** Of the middle function's inclusive cost. */
const LEAST_SHARE = 0.01;

/** @param {ReportModel} model @param {number[]} edges */
function hottestFirst({ costs, selected, edges: all }, edges, hasFloor = true) {
  const size = (/** @type {number} */ edge) => Math.abs(all.costs[edge]);
  const least = hasFloor ? Math.abs(costs.inclusive[selected]) * LEAST_SHARE : 0;
  return edges.filter((edge) => size(edge) >= least).sort((a, b) => size(b) - size(a));
}

/** Adds the next level outward. @param {ReportModel} model @param {Picture} picture @param {number} level */
function addLevel(model, { functions, edges }, level) {
  const far = model.edges[level < 0 ? "caller" : "callee"];
  const candidates = [...functions]
    .filter(([, own]) => own === level - Math.sign(level))
    .flatMap(([id]) => model.edgesWith(id, level < 0 ? "callee" : "caller"));
  let room = MOST_PER_LEVEL;
  for (const edge of hottestFirst(model, candidates, Math.abs(level) > 1)) {
    if (functions.has(far[edge]) || room-- <= 0) continue;
    functions.set(far[edge], level);
    edges.add(edge);
  }
}

/** @param {ReportModel} model */
export function neighbourhood(model) {
  /** @type {Picture} */
  const picture = { functions: new Map([[model.selected, 0]]), edges: new Set() };
  for (let depth = 1; depth <= DEPTH; depth++) {
    addLevel(model, picture, -depth);
    addLevel(model, picture, depth);
  }
  const { caller, callee } = model.edges;
  const others = [...picture.functions.keys()]
    .flatMap((id) => model.edgesWith(id, "caller"))
    .filter((edge) => picture.functions.has(callee[edge]) && caller[edge] !== callee[edge])
    .filter((edge) => !picture.edges.has(edge));
  const isOwn = (/** @type {number} */ edge) =>
    [caller[edge], callee[edge]].includes(model.selected);
  const crossing = hottestFirst(
    model,
    others.filter((edge) => !isOwn(edge)),
  );
  for (const edge of [...others.filter(isOwn), ...crossing.slice(0, MOST_CROSS_EDGES)])
    picture.edges.add(edge);
  return picture;
}
