// The menu that chooses the colours of boxes.

import { element, fill } from "quern/dom.js";

/** @type {Record<string, string | undefined>} */
const TITLES = { origin: "By origin", types: "By type", hot: "By name" };

/** @param {import("quern/model.js").Model} model */
export function paletteMenu(model) {
  const node = /** @type {HTMLSelectElement} */ (
    element("select", {
      "aria-label": "Colours",
      title: "Colours",
      change: () => model.store.set({ colors: node.value }),
    })
  );
  const show = () => {
    const { palettes, paletteName, compares } = model;
    // New options would make the menu forget what has been typed.
    if (String(palettes) !== String([...node.options].map(({ value }) => value)))
      fill(node, ...palettes.map((name) => new Option(TITLES[name] ?? name, name)));
    if (node.value !== paletteName) node.value = paletteName;
    node.hidden = compares;
  };
  return { node, show };
}
