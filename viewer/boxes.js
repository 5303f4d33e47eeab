// The boxes of a flame graph. A box is a group of places in the stacks, and its children are found
// when they are first asked for, by moving each place one frame on.

import { ALL, CUT, TYPE } from "quern/stack_tree.js";

/** @typedef {import("quern/stack_tree.js").StackTree} StackTree */
/** @typedef {import("quern/stack_tree.js").Weight} Weight */
/** @typedef {import("quern/stack_tree.js").Weights} Weights */
/** @typedef {ReturnType<StackTree["search"]>} Search */

/**
 * How the boxes of one picture follow from each other.
 * @typedef {object} Course
 * @property {StackTree} tree
 * @property {boolean} isMerged A box may hold frames from anywhere, and so miss some that were cut.
 * @property {Weights} [carried] Going outward, a place weighs what the node that it set out from does.
 */

/** The types that share a box with compiled frames. */
const TIERS = [TYPE.inlined, TYPE.c1, TYPE.interpreted];

/** @returns {Weight} */
const nothing = () => ({ cost: 0, base: 0, width: 0 });

/** @param {Weight} sum @param {Weights} weights @param {number} node */
function add(sum, weights, node) {
  sum.cost += weights.cost[node];
  sum.base += weights.base[node];
  sum.width += weights.width[node];
}

export class Box {
  /** @param {Course} course @param {Box | undefined} parent @param {number} id @param {number} type */
  constructor(course, parent, id, type) {
    this.course = course;
    this.parent = parent;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    this.id = id;
    this.type = type;
    this.total = nothing();
    this.self = nothing();
    /** The cost of each of TIERS. @type {number[] | undefined} */
    this.tiers = undefined;
    /** Stacks that were cut may belong here too. */
    this.isBound = false;
    /** @type {number[]} */
    this.nodes = [];
    /** Going outward: where each of `nodes` set out from. @type {number[] | undefined} */
    this.origins = undefined;
    /** @type {Box[] | undefined} */
    this.children = undefined;
  }

  /** @param {number} node @param {number} [origin] */
  take(node, origin) {
    const { tree, carried } = this.course;
    const before = this.total.cost;
    this.nodes.push(node);
    if (origin === undefined || !carried) {
      add(this.total, tree.total, node);
      add(this.self, tree.self, node);
    } else {
      (this.origins ??= []).push(origin);
      add(this.total, carried, origin);
      if (tree.isOutside(tree.shape.parent[node])) add(this.self, carried, origin);
    }
    const tier = this.type === TYPE.jit ? TIERS.indexOf(tree.shape.type[node]) : -1;
    if (tier >= 0) (this.tiers ??= [0, 0, 0])[tier] += this.total.cost - before;
  }

  /** By async-profiler's rule where it holds several tiers, as in src/analysis/views/call_tree.c. */
  get shownType() {
    const [inlined, c1, interpreted] = this.tiers ?? [];
    const { cost } = this.total;
    if (!this.tiers || cost <= 0) return this.type;
    if (inlined * 3 >= cost) return TYPE.inlined;
    return c1 * 2 >= cost ? TYPE.c1 : interpreted * 2 >= cost ? TYPE.interpreted : this.type;
  }
}

/** Gathers the children of one box. */
class Family {
  /** @param {Box} parent */
  constructor(parent) {
    this.parent = parent;
    /** @type {Map<number, Box>} */
    this.byFrame = new Map();
    /** @type {Box | undefined} */
    this.last = undefined;
  }

  /** @param {number} node @param {number} [origin] */
  take(node, origin) {
    const { course } = this.parent;
    const id = course.tree.shape.id[node];
    const own = course.tree.shape.type[node];
    const type =
      own === TYPE.inlined || own === TYPE.c1 || own === TYPE.interpreted ? TYPE.jit : own;
    if (this.last?.id !== id || this.last.type !== type) {
      this.last = this.byFrame.get(16 * id + type);
      if (!this.last)
        this.byFrame.set(16 * id + type, (this.last = new Box(course, this.parent, id, type)));
    }
    this.last.take(node, origin);
  }

  /** Functions are numbered in the order of their names, so ids sort as names do. */
  finish() {
    const { parent } = this;
    const children = [...this.byFrame.values()].sort((a, b) => a.id - b.id || a.type - b.type);
    const hasCut = children[0]?.id === CUT;
    for (const box of children)
      box.isBound = parent.isBound || (hasCut && (parent.course.isMerged || box.type === TYPE.jit));
    return children;
  }
}

/** @param {Box} box */
function findChildren(box) {
  const { tree, carried } = box.course;
  const { parent, end } = tree.shape;
  const family = new Family(box);
  box.nodes.forEach((node, i) => {
    if (box.origins) {
      if (!tree.isOutside(parent[node])) family.take(parent[node], box.origins[i]);
      return;
    }
    for (let child = node + 1; child < end[node]; child = end[child]) {
      if (!tree.total.width[child]) continue;
      if (!carried || tree.isOutside(child)) family.take(child);
      else
        for (let leaf = child; leaf < end[child]; leaf++)
          if (carried.width[leaf]) family.take(leaf, leaf);
    }
  });
  return family.finish();
}

/** @param {Box} box @param {boolean} byWidth */
export function childrenOf(box, byWidth) {
  box.children ??= findChildren(box);
  return byWidth && box.children.length > 1
    ? [...box.children].sort((a, b) => b.total.width - a.total.width)
    : box.children;
}

/**
 * Reversed, boxes go from the innermost frames outward. Leading frames, such as threads, stay first.
 * @param {StackTree} tree @param {boolean} isReversed
 */
export function rootOf(tree, isReversed) {
  const isMerged = isReversed || tree.shape.isFiltered;
  const course = { tree, isMerged, carried: isReversed ? tree.self : undefined };
  const root = new Box(course, undefined, ALL, TYPE.leading);
  root.take(0);
  return root;
}

/** Of a function. @param {Box} root Not reversed. @param {number} id @returns {Box | undefined} */
export function widestBoxOf(root, id) {
  const { shape, total } = root.course.tree;
  let widest = 0;
  for (let node = 1; node < shape.count; node++)
    if (shape.id[node] === id && total.width[node] > (widest && total.width[widest])) widest = node;
  const path = [];
  for (let node = widest; node; node = shape.parent[node]) path.push(node);
  /** @type {Box | undefined} */
  let box = widest ? root : undefined;
  for (const node of path.reverse())
    box = box && childrenOf(box, false).find(({ nodes }) => nodes.includes(node));
  return box;
}

/**
 * Keeps of some nodes, in preorder, those that lie under no other with the same key.
 * @param {StackTree} tree @param {number[]} nodes @param {(node: number) => number} keyOf
 */
function outermost({ shape }, nodes, keyOf) {
  const ends = new Map();
  return nodes.filter((node) => {
    if (node < ends.get(keyOf(node))) return false;
    ends.set(keyOf(node), shape.end[node]);
    return true;
  });
}

/**
 * Two trees with a function at the root: of what leads to it, and of what it calls. A stack counts
 * once for each of its callers and callees, as in `quern calls`. Under recursion those are then
 * wider together than the function.
 * @param {StackTree} tree @param {number} id @returns {Box[]} None if no stack has it.
 */
export function sandwichOf(tree, id) {
  const { shape, total } = tree;
  const [own, called] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (let node = 1; node < shape.count; node++) {
    if (!total.width[node]) continue;
    if (shape.id[node] === id) own.push(node);
    if (shape.id[shape.parent[node]] === id) called.push(node);
  }
  return (own.length ? [total, undefined] : []).map((carried) => {
    const type = TIERS.includes(shape.type[own[0]]) ? TYPE.jit : shape.type[own[0]];
    const root = new Box({ tree, isMerged: true, carried }, undefined, id, type);
    for (const node of outermost(tree, own, () => 0)) root.take(node, node);
    root.isBound = tree.cutOut.has(id);
    const family = new Family(root);
    if (carried) {
      for (const node of outermost(tree, own, (node) => shape.id[shape.parent[node]]))
        if (!tree.isOutside(shape.parent[node])) family.take(shape.parent[node], node);
    } else {
      root.self = nothing();
      for (const node of own) add(root.self, tree.self, node);
      for (const node of outermost(tree, called, (node) => shape.id[node])) family.take(node);
    }
    root.children = family.finish();
    root.total.width = root.children.reduce((sum, box) => sum + box.total.width, root.self.width);
    return root;
  });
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

/** The weight of a box's stacks that have a match in it or beyond it. @param {Box} box @param {Search} search */
export function matchedIn({ nodes, origins, course: { carried } }, { below, isAtOrAbove }) {
  const sum = nothing();
  nodes.forEach((node, i) => {
    if (!origins || !carried) add(sum, below, node);
    else if (isAtOrAbove[node]) add(sum, carried, origins[i]);
  });
  return sum;
}

/** The outermost boxes under `root` that match, the widest first. @param {Box} root @param {Search} search */
export function findMatches(root, search) {
  const found = [];
  for (const waiting = [root]; waiting.length;) {
    const box = /** @type {Box} */ (waiting.pop());
    // Unfolding all of a reversed tree would take too long.
    const isSliver = box.origins && box.total.width < root.total.width / 1000;
    if (search.matches[box.id]) found.push(box);
    else if (!isSliver && matchedIn(box, search).width)
      for (const child of childrenOf(box, false)) waiting.push(child);
  }
  return found.reverse().sort((a, b) => b.total.width - a.total.width);
}
