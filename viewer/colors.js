// The colours of boxes, and the legends that explain them. All palettes but "origin" follow
// src/render/flame/palette.c, so that a function looks as it does in the SVG.

import { baseName } from "quern/format.js";
import { decodeName, scopesOf } from "quern/labels.js";
import { CUT, TYPE } from "quern/stack_tree.js";

/** @typedef {Pick<import("quern/boxes.js").Box, "id" | "shownType" | "total">} Box */
/** @typedef {import("quern/model.js").Model} Model */
/** The two ends of a range of shades. @typedef {[low: number, high: number]} Hue */
/** @typedef {{colorOf: (box: Box) => string, legend: [title: string, color: string][]}} Palette */

/** @type {Record<string, Hue>} */
const HUES = {
  hot: [0xe65a14, 0xffdc37],
  mem: [0x00be00, 0x00f0b4],
  io: [0x6e6ed2, 0xa0a0f5],
  red: [0xe05a5a, 0xff8c8c],
  green: [0x46c846, 0x78f078],
  blue: [0x7878dc, 0xa5a5ff],
  aqua: [0x46b9b9, 0x73e1e1],
  yellow: [0xbebe37, 0xe6e64b],
  purple: [0xcd69cd, 0xff96ff],
  orange: [0xdc7800, 0xffa01e],
};

/** @type {Record<number, [title: string, hue: Hue]>} */
const TYPES = {
  [TYPE.jit]: ["JIT-compiled", [0x50e150, 0x6eff6e]],
  [TYPE.inlined]: ["inlined", [0x50cccc, 0x6eeaea]],
  [TYPE.kernel]: ["kernel", [0xe17d00, 0xff9b00]],
  [TYPE.interpreted]: ["interpreted", [0xb2e1b2, 0xc6f5c6]],
  [TYPE.c1]: ["C1-compiled", [0xcce880, 0xe0fc94]],
  [TYPE.waker]: ["waker", [0x82a0f0, 0xa0beff]],
  [TYPE.native]: ["native", [0xe15a5a, 0xff8282]],
  [TYPE.cpp]: ["C++ or Rust", [0xc8c83c, 0xe6e646]],
  [TYPE.leading]: ["thread or CPU", [0xb4bccd, 0xc8d0e1]],
  [TYPE.class]: ["class", [0xc88ce6, 0xe1aaff]],
};

/** One's own code is warm and libraries are cool. The last of each is for all the rest. @type {Hue[][]} */
const [OWN_HUES, LIBRARY_HUES] = [
  [0xf79a3e, 0xf2cf4a, 0xf58a84, 0xe9c09a],
  [0x8fb8e8, 0x8ed0bd, 0xbcaee8, 0xb4d394, 0xbdc6d1],
].map((colors) => colors.map((color) => /** @type {Hue} */ ([color - 0x0c0c0c, color + 0x080808])));

const GREY = "#b4b4b4";
const MIDDLE = 0x808080;
const LIBRARY =
  /\.(so|dylib|dll|ko)\b|^\[|^\/(usr\/(lib|include)|lib|rustc)|node_modules|site-packages|^node:|^(javax?|jdk|sun|kotlin|scala|std|core|alloc|__gnu_cxx|runtime|syscall|internal|sync|net|os|reflect|encoding)($|[./])/;

/** @param {Hue} hue @param {number} shade A byte for each channel. */
function mix([low, high], shade) {
  const channels = [16, 8, 0].map((shift) => {
    const [from, to, part] = [low, high, shade].map((color) => (color >> shift) & 255);
    return Math.floor((from * (255 - part) + to * part) / 255);
  });
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/** @param {number} shade */
const even = (shade) => (shade >> 16) * 0x010101;

/** @param {number} before @param {number} after */
function changeColor(before, after) {
  if (before === after) return "#e4e4e4";
  if (!before || !after) return after ? "#ffa81e" : "#3cc8c8";
  const level = 30 + Math.round((225 * Math.abs(after - before)) / Math.max(after, before));
  return mix([0xe4e4e4, after > before ? 0xff5a48 : 0x5a96ff], level * 0x010101);
}

/** @param {Model} model @returns {Palette} */
export const changesOf = (model) => ({
  colorOf: ({ id, total: { base, cost } }) =>
    changeColor(base, model.isReal(id, cost - base) ? cost : base),
  legend: [
    ["grew", changeColor(1, 3)],
    ["shrank", changeColor(3, 1)],
    ["new", changeColor(0, 1)],
    ["vanished", changeColor(1, 0)],
    [model.event.runs ? "no real change" : "unchanged", changeColor(1, 1)],
  ],
});

/** @param {string} palette @param {string} name @param {number} type */
function languageHue(palette, name, type) {
  if (type === TYPE.kernel) return HUES.orange;
  if (type === TYPE.inlined) return HUES.aqua;
  const isManaged = type === TYPE.jit || type === TYPE.c1 || type === TYPE.interpreted;
  if (isManaged || /^L.*\//s.test(name) || (palette === "js" && name.includes(".js")))
    return HUES.green;
  if (type === TYPE.cpp) return HUES.yellow;
  return palette === "js" && name.includes(":") ? HUES.aqua : HUES.red;
}

/**
 * The scopes before any class: "java/util" of "java/util/Map.get", "net/http" of "net/http.Get",
 * and of C++ and Rust only the outermost, such as "std".
 * @param {import("quern/labels.js").Name} name
 */
function packageOf(name) {
  const scopes = scopesOf(name).replace(/^L(?=[a-z]+\/)/, "");
  return /^[a-z_][\w-]*(?:[./][a-z][\w-]*){0,3}/.exec(scopes)?.[0] ?? "";
}

/** cProfile's and V8's namesakes in one file have "LINE" or "LINE:COLUMN" for an object. @param {string} object */
export function isPosition(object) {
  return /^\d+(:\d+)?$/.test(object);
}

/** For each function its object, or where those tell none apart its package, or else its file. @param {Model} model */
export function originsOf({ data: { functions, paths } }) {
  const objects = functions.object.map((path) => (isPosition(paths[path]) ? "" : paths[path]));
  const namesEither =
    objects.some(Boolean) && !objects.some((object, id) => object && paths[functions.file[id]]);
  const ways = [
    // Valgrind's heap tools name a function's file or else its object, but never both.
    () => objects.map((object, id) => object || (namesEither ? paths[functions.file[id]] : "")),
    () => functions.name.map((name, id) => packageOf(decodeName(name, functions.parts[id]))),
    () => functions.file.map((path) => paths[path]),
  ];
  for (const way of ways) {
    const origins = way();
    const first = origins.find(Boolean);
    if (origins.some((origin) => origin && origin !== first)) return origins;
  }
  return undefined;
}

/** @param {Model} model @param {string[]} origins */
function originHues(model, origins) {
  // The same in every event and thread, so that a colour keeps its meaning.
  const { self } = model.part(`costs/0/${model.store.start.event}`);
  /** @type {Map<string, number>} */
  const costs = new Map();
  origins.forEach((origin, id) => costs.set(origin, (costs.get(origin) ?? 0) + Math.abs(self[id])));
  /** @type {Map<string, Hue>} */
  const hues = new Map();
  /** @type {Palette["legend"]} */
  const legend = [];
  const ranked = [...costs].sort((a, b) => b[1] - a[1]).map(([origin]) => origin);
  for (const isLibrary of [false, true]) {
    const choice = isLibrary ? LIBRARY_HUES : OWN_HUES;
    const members = ranked.filter((origin) => origin && LIBRARY.test(origin) === isLibrary);
    members.forEach((origin, rank) => {
      hues.set(origin, choice[Math.min(rank, choice.length - 1)]);
      const isRest = rank === choice.length - 1 && members.length > choice.length;
      const short = origin.startsWith("/") || origin.includes(":") ? baseName(origin) : origin;
      const title = isRest ? (isLibrary ? "other libraries" : "other code") : short;
      if (rank < choice.length) legend.push([title, mix(choice[rank], MIDDLE)]);
    });
  }
  if (costs.get("")) legend.push(["unknown", mix(TYPES[TYPE.leading][1], MIDDLE)]);
  return { hues, legend };
}

/** @param {Model} model @param {string} name @param {import("quern/stack_tree.js").StackTree} tree @returns {Palette} */
export function paletteOf(model, name, tree) {
  const { origins } = model;
  /** @type {(shade: number, box: Box) => string} */
  let colorOf = (shade) => mix(HUES[name], name === "hot" || name === "mem" ? shade : even(shade));
  /** @type {Palette["legend"]} */
  let legend = [];
  if (name === "origin" && origins) {
    const made = originHues(model, origins);
    legend = made.legend;
    colorOf = (shade, { id }) =>
      mix(made.hues.get(origins[id]) ?? TYPES[TYPE.leading][1], even(shade));
  } else if (name === "types") {
    const { type, count, id } = tree.shape;
    const seen = new Set();
    for (let node = 1; node < count; node++)
      if (tree.total.width[node] && id[node] >= 0) seen.add(type[node]);
    legend = [...seen]
      .sort((a, b) => a - b)
      .map((own) => [TYPES[own][0], mix(TYPES[own][1], MIDDLE)]);
    colorOf = (shade, box) => mix(TYPES[box.shownType][1], even(shade));
  } else if (name === "java" || name === "js") {
    colorOf = (shade, box) =>
      mix(languageHue(name, model.name(box.id), box.shownType), even(shade));
  } else if (name === "io") {
    colorOf = (shade) => mix(HUES.io, (even(shade) & 0xffff00) | ((shade >> 8) & 255));
  }
  const { shade } = model.data.functions;
  return {
    legend,
    colorOf: (box) =>
      box.id === CUT || /^--?$/.test(model.name(box.id))
        ? GREY
        : colorOf(shade[box.id] ?? MIDDLE, box),
  };
}
