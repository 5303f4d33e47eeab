// Zoom and search for the flame graph that stands alone as SVG. src/render/flame/svg.c joins it and
// what it imports into one script, for which each import has to be a line of its own.

import { decodeName, fitLabels } from "quern/labels.js";
import { matchedText, readCosts } from "quern/svg/search.js";

{
  const MARGIN = 10;
  const LABEL_INSET = 3;
  const GLYPH_WIDTH = 6.65;

  /** @param {string} id */
  const byId = (id) => /** @type {Element} */ (document.getElementById(id));

  /** Only the first box of a function has the parts of its name. @type {Map<string, string>} */
  const partsOf = new Map();
  const boxes = [...byId("boxes").children].map((group) => {
    const fields = String(group.getAttribute("data-box")).split(" ");
    const [depth, start, , openings] = fields.map(Number);
    const [width, cost = width, base = 0] = fields[2].split(",").map(Number);
    const tooltip = String(group.children[0].textContent);
    const name = tooltip.split(" (", openings + 1).join(" (");
    if (fields[4]) partsOf.set(name, fields[4]);
    return { group, rect: group.children[1], depth, start, width, cost, base, tooltip, name };
  });
  /** @typedef {(typeof boxes)[number]} Box */

  const boxOf = new Map(boxes.map((box) => [box.group, box]));
  const room = Number(document.documentElement.getAttribute("width")) - 2 * MARGIN;
  let zoomed = boxes[0];
  let searched = "";
  /** @type {Box[]} */
  let matches = [];
  /** Read at the first search. @type {ReturnType<typeof readCosts> | undefined} */
  let costs;

  /** @param {Box} box @param {number} x @param {number} width */
  const place = (box, x, width) => {
    box.rect.setAttribute("x", String(x));
    box.rect.setAttribute("width", String(width));
    box.group.children[2]?.remove();
  };

  /** Labels the boxes in sight, which have been placed. @param {Box[]} shown */
  const label = (shown) => {
    const rowHeight = Number(boxes[0].rect.getAttribute("height")) + 1;
    if (rowHeight < 11) return;
    const requests = shown.flatMap(({ group, rect, name }) => {
      const room = Math.floor((Number(rect.getAttribute("width")) - 2 * LABEL_INSET) / GLYPH_WIDTH);
      return room < 3 ? [] : { group, rect, room, name: decodeName(name, partsOf.get(name) ?? "") };
    });
    fitLabels(requests).forEach(({ text }, i) => {
      const { group, rect } = requests[i];
      const node = document.createElementNS(rect.namespaceURI, "text");
      node.textContent = text;
      node.setAttribute("x", String(Number(rect.getAttribute("x")) + LABEL_INSET));
      node.setAttribute("y", String(Number(rect.getAttribute("y")) + (rowHeight >> 1) + 3));
      group.append(node);
    });
  };

  /** @typedef {import("quern/svg/search.js").Drawn} Drawn */

  /** @param {Drawn} outer @param {Drawn} inner */
  const contains = (outer, inner) =>
    outer.depth <= inner.depth &&
    outer.start <= inner.start &&
    inner.start + inner.width <= outer.start + outer.width;

  const showMatched = () => {
    if (searched) costs ??= readCosts(byId("costs"), boxes);
    byId("matched").textContent =
      searched && costs
        ? matchedText(costs, new RegExp(searched), matches, boxes[0], zoomed, (box) =>
            contains(zoomed, box),
          )
        : "";
    byId("search").textContent = searched ? "Clear search" : "Search";
  };

  /** @param {Box} target */
  const zoom = (target) => {
    zoomed = target;
    const scale = room / (target.width || 1);
    for (const box of boxes) {
      const isAbove = box !== target && contains(box, target);
      const isBelow = contains(target, box);
      box.group.classList.toggle("above", isAbove);
      box.group.classList.toggle("hidden", !isAbove && !isBelow);
      if (isAbove || box === target) place(box, MARGIN, room);
      else if (isBelow) place(box, MARGIN + (box.start - target.start) * scale, box.width * scale);
    }
    label(boxes.filter((box) => contains(box, target) || contains(target, box)));
    byId("reset").textContent = target.depth ? "Reset zoom" : "";
    showMatched();
  };

  /** @param {string} expression */
  const search = (expression) => {
    let pattern;
    try {
      pattern = new RegExp(expression);
    } catch {
      byId("matched").textContent = "That is no regular expression";
      return;
    }
    searched = expression;
    for (const box of matches) box.group.classList.remove("match");
    matches = boxes.filter((box) => searched && box.depth && pattern.test(box.name));
    for (const box of matches) box.group.classList.add("match");
    showMatched();
  };

  const ask = () => search(prompt("Search for a regular expression:", searched) ?? searched);

  /** @param {Event} event */
  const boxAt = (event) => {
    const group = /** @type {Element} */ (event.target).closest("g");
    return group ? boxOf.get(group) : undefined;
  };

  /** The name gives way to the figures. @param {Box | undefined} box */
  const showDetails = (box) => {
    const figures = box?.tooltip.slice(box.name.length) ?? "";
    const left = Math.max(Math.floor(room / GLYPH_WIDTH) - figures.length, 8);
    const [label] = box
      ? fitLabels([{ name: decodeName(box.name, partsOf.get(box.name) ?? ""), room: left }])
      : [];
    byId("details").textContent = (label?.text ?? "") + figures;
  };

  const keepBarInSight = () => {
    const picture = document.documentElement.getBoundingClientRect();
    const scale = picture.width / (room + 2 * MARGIN);
    const top = Number(byId("bar").children[0].getAttribute("y"));
    const [x, y] = [-picture.left / scale, -picture.top / scale - top].map((by) => Math.max(by, 0));
    byId("bar").setAttribute("transform", `translate(${x} ${y})`);
  };

  byId("boxes").addEventListener("click", (event) => zoom(boxAt(event) ?? zoomed));
  byId("reset").addEventListener("click", () => zoom(boxes[0]));
  byId("search").addEventListener("click", () => (searched ? search("") : ask()));
  document.addEventListener("mouseover", (event) => showDetails(boxAt(event)));
  addEventListener("scroll", keepBarInSight);
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" || (event.key === "f" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      ask();
    } else if (event.key === "Escape" || event.key === "0") {
      search("");
      if (event.key === "0") zoom(boxes[0]);
    }
  });
  showMatched();
}
