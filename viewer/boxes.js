// The boxes of a flame graph: the call tree as it came, and trees merged from its parts.

export const ALL = -1;
const LEFT_OUT = -2;

/** @typedef {{cost: number, base: number, width: number}} Weight */

/**
 * A place in the call tree. Going outward, it carries the weight that it set out with.
 * @typedef {{box: Box, carried?: Weight}} Cursor
 */

/** @returns {Weight} */
const nothing = () => ({ cost: 0, base: 0, width: 0 });

/** @param {Weight} sum @param {Weight} part @param {number} sign */
function add(sum, part, sign = 1) {
  sum.cost += sign * part.cost;
  sum.base += sign * part.base;
  sum.width += sign * part.width;
}

/**
 * In a comparison, by the rule of src/render/flame/palette.c.
 * @param {Box} box @param {boolean} compares
 */
export function colorOf({ color, total: { cost, base } }, compares) {
  if (!compares) return `#${color.toString(16).padStart(6, "0")}`;
  const level =
    cost === base ? 0 : (30 + (225 * Math.abs(cost - base)) / Math.max(cost, base)) / 255;
  const strongest = cost > base ? [0xff, 0x5a, 0x48] : [0x5a, 0x96, 0xff];
  return `rgb(${strongest.map((channel) => 0xe4 + (channel - 0xe4) * level)})`;
}

export class Box {
  /** @param {Box | undefined} parent @param {number} id @param {number} color */
  constructor(parent, id, color) {
    this.parent = parent;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    this.id = id;
    this.color = color;
    this.isLeading = false;
    this.total = nothing();
    this.self = nothing();
    /** @type {number[] | undefined} */
    this.tiers = undefined;
    /** @type {Box[]} */
    this.known = [];
    /** What the children are still to be made from. @type {Cursor[] | undefined} */
    this.cursors = undefined;
  }
}

/** @typedef {{root: Box, boxes: Box[], reversed?: Box}} Tree */

/** @param {import("quern/data.js").TreeData} data @returns {Tree} */
export function buildTree(data) {
  const { frames } = data;
  /** @type {Box[]} */
  const path = [];
  const boxes = data.depth.map((depth, i) => {
    const frame = data.frame[i];
    const box = new Box(path[depth - 1], frames.function[frame], frames.color[frame]);
    box.isLeading = frames.isLeading[frame] > 0;
    const { cost, self, base } = data;
    box.total = { cost: cost[i], base: base?.cost[i] ?? 0, width: (base?.width ?? cost)[i] };
    box.self = { cost: self[i], base: base?.self[i] ?? 0, width: (base?.selfWidth ?? self)[i] };
    box.parent?.known.push(box);
    return (path[depth] = box);
  });
  for (const [index, ...tiers] of data.tiers) boxes[index].tiers = tiers;
  return { root: boxes[0], boxes };
}

/** @param {Box | undefined} box */
const isOutside = (box) => !box?.parent || box.isLeading;

/** @param {Box | undefined} parent @param {Cursor[]} cursors */
function group(parent, cursors) {
  /** @type {Map<number, Box>} */
  const byId = new Map();
  for (const cursor of cursors) {
    const { box, carried } = cursor;
    let merged = byId.get(box.id);
    if (!merged) {
      byId.set(box.id, (merged = new Box(parent, box.id, box.color)));
      merged.isLeading = box.isLeading;
    }
    (merged.cursors ??= []).push(cursor);
    add(merged.total, carried ?? box.total);
    if (!carried) add(merged.self, box.self);
    else if (isOutside(box.parent)) add(merged.self, carried);
  }
  return [...byId.values()];
}

/**
 * Functions are numbered in the order of their names, so ids sort as names do.
 * @param {Box} box @param {boolean} byWidth
 */
export function childrenOf(box, byWidth) {
  if (box.cursors) {
    /** @type {Cursor[]} */
    const moved = [];
    for (const { box: source, carried } of box.cursors) {
      if (!carried) for (const child of source.known) moved.push({ box: child });
      else if (source.parent && !isOutside(source.parent))
        moved.push({ box: source.parent, carried });
    }
    box.known = group(box, moved).sort((a, b) => a.id - b.id);
    box.cursors = undefined;
  }
  return byWidth && box.known.length > 1
    ? [...box.known].sort((a, b) => b.total.width - a.total.width)
    : box.known;
}

/** The cursors that set out from a box's self cost, and from its children that were left out. */
function leavesOf(/** @type {Box} */ box) {
  const missing = { ...box.total };
  add(missing, box.self, -1);
  for (const child of box.known) add(missing, child.total, -1);
  const leaves = box.self.width && !isOutside(box) ? [{ box, carried: box.self }] : [];
  if (missing.width > box.total.width * 1e-12)
    leaves.push({ box: new Box(box, LEFT_OUT, 0xb4b4b4), carried: missing });
  return leaves;
}

/** From the innermost frames outward. Leading frames, such as threads, stay first. */
export function reversedRoot(/** @type {Tree} */ tree) {
  if (tree.reversed) return tree.reversed;
  /** @type {Map<Box | undefined, {copy: Box, leaves: Cursor[]}>} */
  const outside = new Map();
  /** @type {Cursor[][]} */
  const leavesAt = [];
  for (const box of tree.boxes) {
    let leaves = leavesAt[box.depth - 1];
    if (isOutside(box)) {
      const copy = new Box(outside.get(box.parent)?.copy, box.id, box.color);
      Object.assign(copy, { total: box.total, self: box.self, isLeading: box.isLeading });
      copy.parent?.known.push(copy);
      outside.set(box, { copy, leaves: (leaves = []) });
    }
    (leavesAt[box.depth] = leaves).push(...leavesOf(box));
  }
  for (const { copy, leaves } of outside.values()) {
    copy.known = copy.known.concat(group(copy, leaves)).sort((a, b) => a.id - b.id);
  }
  return (tree.reversed = /** @type {Box} */ (outside.get(tree.root)?.copy));
}

/** The outermost boxes of a function. @param {Tree} tree @param {number} id */
function boxesOf(tree, id) {
  let inside = Infinity;
  return tree.boxes.filter((box) => {
    if (box.depth > inside) return false;
    inside = box.id === id ? box.depth : Infinity;
    return box.id === id;
  });
}

/** @param {Tree} tree @param {number} id @returns {Box | undefined} */
export const widestBoxOf = (tree, id) =>
  boxesOf(tree, id).sort((a, b) => b.total.width - a.total.width)[0];

/**
 * Two trees with a function at the root: of what leads to it, and of what it calls.
 * @param {Tree} tree @param {number} id @returns {(Box | undefined)[]}
 */
export function sandwichOf(tree, id) {
  const boxes = boxesOf(tree, id);
  return [
    group(
      undefined,
      boxes.map((box) => ({ box, carried: box.total })),
    )[0],
    group(
      undefined,
      boxes.map((box) => ({ box })),
    )[0],
  ];
}

/** A short name for a box: its depth, and where its middle is. @param {Box} box */
export function addressOf(box) {
  let middle = box.total.width / 2;
  for (let step = box; step.parent; step = step.parent) {
    const siblings = childrenOf(step.parent, false);
    for (let i = 0; siblings[i] !== step; i++) middle += siblings[i].total.width;
  }
  return box.parent ? `${box.depth}_${middle}` : "";
}

/** @param {Box} root @param {string} address */
export function boxAt(root, address) {
  const [depth, middle] = address.split("_").map(Number);
  let box = root;
  for (let rest = middle; box.depth < depth;) {
    const child = childrenOf(box, false).find(({ total }) => (rest -= total.width) < 0);
    if (!child) break;
    rest += child.total.width;
    box = child;
  }
  return box;
}

/**
 * The outermost boxes under `root` that match, and their width in all.
 * @param {Box} root @param {Uint8Array} matches By function. @param {boolean} byWidth
 */
export function findMatches(root, matches, byWidth) {
  const found = [];
  let width = 0;
  for (const waiting = [root]; waiting.length;) {
    const box = /** @type {Box} */ (waiting.pop());
    if (matches[box.id]) {
      found.push(box);
      width += box.total.width;
    } else if (box.cursors && box.total.width < root.total.width / 1000) {
      // Unfolding all of a reversed tree would take too long.
      for (const { box: start, carried } of box.cursors) {
        /** @type {Box | undefined} */
        let step = start;
        while (step && !isOutside(step) && !matches[step.id]) step = step.parent;
        if (!isOutside(step)) width += carried?.width ?? 0;
      }
    } else {
      const children = childrenOf(box, byWidth);
      for (let i = children.length; i--;) waiting.push(children[i]);
    }
  }
  return { found, width };
}
