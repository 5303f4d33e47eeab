// Names of functions in rows and headings. What a label leaves out stays in the text, unseen, so
// that copying it gives the whole name.

import { element, fill, textWidth, wrap } from "quern/dom.js";
import { coreStart, fitLabels, pieceText } from "quern/labels.js";

/** @typedef {import("quern/labels.js").Name} Name */

const FEWEST_COLUMNS = 3;
const FEWEST_COLUMNS_OF_PLACE = 7;

/** @type {WeakMap<Element, Name>} */
const nameOfNode = new WeakMap();
/** @type {WeakMap<Element, string>} */
const labelOfNode = new WeakMap();

/** It is empty until fitNames() fills it. @param {Name} name */
export function nameNode(name) {
  const node = wrap("span.label");
  nameOfNode.set(node, name);
  return node;
}

/** @param {Name} name @param {import("quern/labels.js").Label} label */
function labelNodes(name, { pieces }) {
  const core = coreStart(name);
  /** @type {(Node | string)[]} */
  const nodes = [];
  let done = 0;
  /** @param {number} end @param {string} [selector] */
  const addUpTo = (end, selector) => {
    if (end <= done) return;
    const text = pieceText(name, { start: done, end });
    nodes.push(selector ? wrap(selector, text) : text);
    done = end;
  };
  for (const piece of pieces) {
    if (typeof piece === "string") {
      nodes.push(element("span.mark", { "data-mark": piece }));
    } else {
      addUpTo(piece.start, "span.omitted");
      addUpTo(Math.min(piece.end, core), "span.scope");
      addUpTo(piece.end);
    }
  }
  addUpTo(name.characters.length, "span.omitted");
  return nodes;
}

/** The columns from a name's start to the end of its cell. @param {Element} node @param {number} glyphWidth */
function roomOf(node, glyphWidth) {
  const cell = /** @type {Element} */ (node.parentElement).getBoundingClientRect();
  if (!cell.width) return Infinity;
  const columns = (cell.right - node.getBoundingClientRect().left) / glyphWidth;
  return Math.max(Math.floor(columns), FEWEST_COLUMNS);
}

/** Fills all names in `view` with labels that fit their cells. @param {Element} view */
export function fitNames(view) {
  const nodes = [...view.querySelectorAll(".label")];
  if (!nodes.length) return;
  const { fontSize, fontFamily } = getComputedStyle(nodes[0]);
  const glyphWidth = textWidth("m", `${fontSize} ${fontFamily}`);
  const requests = nodes.map((node) => ({
    name: /** @type {Name} */ (nameOfNode.get(node)),
    room: roomOf(node, glyphWidth),
  }));
  fitLabels(requests).forEach((label, i) => {
    // New nodes would end a selection of text.
    if (labelOfNode.get(nodes[i]) !== label.text)
      fill(nodes[i], ...labelNodes(requests[i].name, label));
    labelOfNode.set(nodes[i], label.text);
    nodes[i].normalize();
    const isCrowded = requests[i].room - label.text.length < FEWEST_COLUMNS_OF_PLACE;
    nodes[i].nextElementSibling?.classList.toggle("omitted", isCrowded);
  });
}
