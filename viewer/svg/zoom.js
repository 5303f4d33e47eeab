// Zoom and search for the flame graph that stands alone as SVG. It is no module, since browsers
// differ on those in SVG.
"use strict";

{
  const MARGIN = 10;
  const LABEL_INSET = 3;
  const GLYPH_WIDTH = 6.65;

  /** @param {string} id */
  const byId = (id) => /** @type {Element} */ (document.getElementById(id));

  const boxes = [...byId("boxes").children].map((group) => {
    const [depth, start, width, openings] = String(group.getAttribute("data-box"))
      .split(" ")
      .map(Number);
    const tooltip = String(group.children[0].textContent);
    const name = tooltip.split(" (", openings + 1).join(" (");
    return { group, rect: group.children[1], depth, start, width, tooltip, name, matches: false };
  });
  /** @typedef {(typeof boxes)[number]} Box */

  const boxOf = new Map(boxes.map((box) => [box.group, box]));
  const room = Number(document.documentElement.getAttribute("width")) - 2 * MARGIN;
  let zoomed = boxes[0];
  let searched = "";

  /** @param {Box} box @param {number} x @param {number} width */
  const place = (box, x, width) => {
    box.rect.setAttribute("x", String(x));
    box.rect.setAttribute("width", String(width));
    box.group.children[2]?.remove();
    const fitting = Math.floor((width - 2 * LABEL_INSET) / GLYPH_WIDTH);
    const rowHeight = Number(box.rect.getAttribute("height")) + 1;
    if (fitting < 3 || rowHeight < 11) return;
    const label = document.createElementNS(box.rect.namespaceURI, "text");
    const characters = [...box.name];
    label.textContent =
      characters.length > fitting ? characters.slice(0, fitting - 1).join("") + "…" : box.name;
    label.setAttribute("x", String(x + LABEL_INSET));
    label.setAttribute("y", String(Number(box.rect.getAttribute("y")) + (rowHeight >> 1) + 3));
    box.group.append(label);
  };

  /** @param {Box} outer @param {Box} inner */
  const contains = (outer, inner) =>
    outer.depth <= inner.depth &&
    outer.start <= inner.start &&
    inner.start + inner.width <= outer.start + outer.width;

  /** A match inside a match counts once. */
  const showMatched = () => {
    let matched = 0;
    let end = 0;
    for (const box of boxes) {
      if (box.matches && box.start >= end && contains(zoomed, box)) {
        matched += box.width;
        end = box.start + box.width;
      }
    }
    const share = ((100 * matched) / (zoomed.width || 1)).toFixed(2);
    byId("matched").textContent = searched && `Matched: ${share}%`;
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
    for (const box of boxes) {
      box.matches = searched !== "" && box.depth > 0 && pattern.test(box.name);
      box.group.classList.toggle("match", box.matches);
    }
    showMatched();
  };

  const ask = () => search(prompt("Search for a regular expression:", searched) ?? searched);

  /** @param {Event} event */
  const boxAt = (event) => {
    const group = /** @type {Element} */ (event.target).closest("g");
    return group ? boxOf.get(group) : undefined;
  };

  byId("boxes").addEventListener("click", (event) => zoom(boxAt(event) ?? zoomed));
  byId("reset").addEventListener("click", () => zoom(boxes[0]));
  byId("search").addEventListener("click", () => (searched ? search("") : ask()));
  document.addEventListener("mouseover", (event) => {
    byId("details").textContent = boxAt(event)?.tooltip ?? "";
  });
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
