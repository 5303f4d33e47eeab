// Faults of a page that a reader would notice at a glance, and those that axe-core knows.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Runs in the page. Behind a menu or the list of keys nothing can be used, so nothing counts. */
function findLayoutFaults() {
  const LEAST_NAME_WIDTH = 130;
  const LEAST_PICTURE = { width: 300, height: 70 };
  const faults = [];
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const shown = (selector, within = scope) =>
    [...within.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const report = (node, fault) =>
    faults.push(`"${node.getAttribute("aria-label") ?? node.textContent}" ${fault}`);
  const boxOf = (node) => node.getBoundingClientRect();
  const inkOf = (node) => {
    const range = new Range();
    range.selectNodeContents(node);
    return range.getBoundingClientRect();
  };
  const spills = (inner, outer) => inner.left < outer.left - 1 || inner.right > outer.right + 1;
  const overlap = (a, b) =>
    Math.min(a.right, b.right) > Math.max(a.left, b.left) &&
    Math.min(a.bottom, b.bottom) > Math.max(a.top, b.top) + 2;
  const isOutside = (box) =>
    spills(box, { left: 0, right: innerWidth }) || box.top < -1 || box.bottom > innerHeight + 1;

  if (isOutside(boxOf(scope))) report(scope, "is larger than the window");
  for (const node of shown("button, select, input")) {
    const box = boxOf(node);
    const isReached = (x) => node.contains(document.elementFromPoint(x, box.y + box.height / 2));
    if (isOutside(box)) report(node, "is outside the window");
    else if (![box.left + 3, box.right - 3].every(isReached)) report(node, "is covered");
    if (node.matches("button") && spills(inkOf(node), box)) report(node, "is cut");
    if (node.matches("select, input") && box.width < 60) report(node, "is too narrow");
  }
  for (const node of shown(".flame, .viewport, .list")) {
    const box = boxOf(node);
    if (isOutside(box)) report(node, "is outside the window");
    if (box.width < LEAST_PICTURE.width || box.height < LEAST_PICTURE.height)
      report(node, `has only ${box.width} by ${box.height} px`);
  }
  for (const row of shown(".row")) {
    const cells = [...row.children].filter((cell) => cell.textContent);
    const inks = cells.map((cell) => (cell.matches(".number") ? inkOf(cell) : boxOf(cell)));
    cells.forEach((cell, i) => {
      if (!cell.matches(".number")) return;
      const frame = getComputedStyle(cell).overflow === "visible" ? row.closest(".table") : cell;
      if (spills(inks[i], boxOf(frame))) report(cell, "is cut");
      if (inks.some((ink, j) => j !== i && overlap(ink, inks[i]))) report(cell, "overlaps");
    });
  }
  for (const label of shown(".label")) {
    const cell = boxOf(label.parentElement);
    const room = cell.right - boxOf(label).left;
    if (room < LEAST_NAME_WIDTH) report(label, `has only ${room} px`);
    if (spills(boxOf(label), cell)) report(label, "is cut");
  }
  for (const node of shown(".facts > *, .notes > *, footer > *, .status, dd"))
    if (spills(inkOf(node), boxOf(scope))) report(node, "is cut");
  return faults;
}

export const layoutFaults = (page) => page.evaluate(findLayoutFaults);

/** The theme changes nothing but colours, so a second look needs only the rule for contrast. */
export async function accessibilityFaults(page, { contrastAlone = false } = {}) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  return page.evaluate(
    async (runOnly) => {
      const { violations } = await window.axe.run({ runOnly, resultTypes: ["violations"] });
      return violations.flatMap(({ id, nodes }) =>
        nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
      );
    },
    contrastAlone ? ["color-contrast"] : undefined,
  );
}
