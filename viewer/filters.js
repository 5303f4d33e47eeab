// The filters of the page, which do what the command's do in src/analysis/transform/filter.c. Each
// stands for a regular expression that matches one whole name or path.

import { TYPE } from "quern/stack_tree.js";

/** @typedef {import("quern/data.js").Main} Main */
/** @typedef {import("quern/stack_tree.js").Shape} Shape */
/** @typedef {keyof typeof KINDS} Kind */
/** @typedef {ReturnType<typeof makeFilter>} Filter */

const [FOCUS, IGNORE, HIDE, SHOW_FROM, FOLD] = [1, 2, 4, 8, 16];

const KINDS = {
  focus: { effect: FOCUS, title: "Focus on", option: "--focus" },
  from: { effect: SHOW_FROM, title: "Start from", option: "--show-from" },
  drop: { effect: IGNORE, title: "Drop stacks with", option: "--ignore" },
  hide: { effect: HIDE, title: "Hide", option: "--hide" },
  object: { effect: HIDE, title: "Hide object", option: "--hide" },
  fold: { effect: FOLD, title: "Fold", option: "--fold" },
  folds: { effect: FOLD, title: "Fold all recursion", option: "--fold-recursion" },
};

/** @param {Kind} kind @param {number} index Of a function, or of an object's path. @param {Main} data */
export function makeFilter(kind, index, data) {
  const { effect, title, option } = KINDS[kind];
  const text =
    kind === "folds" ? "" : (kind === "object" ? data.paths : data.functions.name)[index];
  return {
    kind,
    index,
    effect,
    title,
    option,
    text,
    code: `${kind}${index}`,
    hides: effect === HIDE,
    choosesStacks: Boolean(effect & (FOCUS | IGNORE | SHOW_FROM)),
    /** @param {number} id @param {Main} data */
    matches: (id, { functions: { name, file, object }, paths }) =>
      kind === "folds" ||
      name[id] === text ||
      paths[file[id]] === text ||
      paths[object[id]] === text,
  };
}

/** Skips what makes no sense. @param {string} list As the address has it. @param {Main} data */
export function parseFilters(list, data) {
  return [...list.matchAll(/([a-z]+)(\d+)/g)]
    .filter(([, kind]) => Object.hasOwn(KINDS, kind))
    .map(([, kind, index]) => makeFilter(/** @type {Kind} */ (kind), Number(index), data))
    .filter(({ kind, text }) => text || kind === "folds");
}

/** @param {Filter[]} filters */
export const listOf = (filters) => filters.map(({ code }) => code).join("_");

/**
 * A second focus or start takes the place of the first. With both, the command would keep the stacks
 * of either, and a reader who asked for less would get more.
 * @param {Filter[]} filters @param {Filter} added
 */
export function withFilter(filters, added) {
  const isSole = added.effect & (FOCUS | SHOW_FROM);
  const stays = (/** @type {Filter} */ { kind, text }) =>
    kind !== added.kind || (!isSole && text !== added.text);
  return [...filters.filter(stays), added];
}

/** It matches only this text, and can stand between a shell's single quotes. @param {string} text */
export const exactPattern = (text) =>
  `^${text
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/[\p{Cc}']/gu, (sign) => `\\x{${sign.charCodeAt(0).toString(16)}}`)}$`;

/** For a shell. @param {Filter[]} filters */
export const optionsOf = (filters) =>
  filters
    .map(({ option, text }) => (text ? `${option} '${exactPattern(text)}'` : option))
    .join(" ");

/** @param {Filter[]} filters @param {Main} data */
function effectsByFunction(filters, data) {
  const effects = new Uint8Array(data.functions.name.length);
  for (const { effect, matches } of filters)
    for (let id = 0; id < effects.length; id++) if (matches(id, data)) effects[id] |= effect;
  return effects;
}

/**
 * Takes nodes out of a tree, and gives their rows and children to the callers. Siblings may then have
 * the same function, which boxes and sums put together anyway.
 * @param {Shape} whole @param {Filter[]} filters @param {Main} data @returns {Shape}
 */
export function filterShape(whole, filters, data) {
  const effects = effectsByFunction(filters, data);
  const wanted = filters.reduce((all, { effect }) => all | effect, 0) & (FOCUS | SHOW_FROM);
  // By old node: the effects of all its frames, its new node, and the old node whose line pays.
  const seen = new Uint8Array(whole.count);
  const [nodeOf, payer] = [0, 0].map(() => new Int32Array(whole.count));
  // By new node. Its origin is the old node that made it.
  const [parent, id, origin] = [whole.parent, whole.id, payer].map((column) => column.slice());
  const type = whole.type.slice();
  let count = 1;
  for (let old = 1; old < whole.count; old++) {
    const above = whole.parent[old];
    const own = effects[whole.id[old]] ?? 0;
    seen[old] = seen[above] | (own & HIDE ? own & ~SHOW_FROM : own);
    const isEarly = wanted & ~seen[old] & SHOW_FROM && whole.type[old] !== TYPE.leading;
    const goes = own & HIDE || isEarly;
    nodeOf[old] = nodeOf[above];
    payer[old] = goes ? payer[above] : old;
    if (goes || (own & FOLD && id[nodeOf[above]] === whole.id[old])) continue;
    parent[count] = nodeOf[above];
    id[count] = whole.id[old];
    type[count] = whole.type[old];
    origin[count] = old;
    nodeOf[old] = count++;
  }
  const end = new Int32Array(count);
  for (let node = count - 1; node >= 0; node--) {
    end[node] ||= node + 1;
    if (node) end[parent[node]] ||= end[node];
  }
  const nodeOfRow = whole.nodeOfRow.map((old) =>
    (seen[old] & (wanted | IGNORE)) === wanted ? nodeOf[old] : 0,
  );
  return {
    ...{ count, parent, end, id, type, nodeOfRow, isFiltered: true },
    keepsCalls: (row) => origin[nodeOfRow[row]] === whole.nodeOfRow[row],
    payerOf: (row) => payer[whole.nodeOfRow[row]],
    siteOf: (node) => payer[whole.parent[origin[node]]],
  };
}
