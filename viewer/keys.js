// The keys that work anywhere on the page, and the dialog that lists them.

import { element, wrap } from "quern/dom.js";

/** @typedef {{keys: string[], help: string, act?: () => void}} Key */

/** @param {Key[]} bindings @returns {() => void} Opens the list. */
export function bindKeys(bindings) {
  const dialog = /** @type {HTMLDialogElement} */ (
    element("dialog", { "aria-label": "Keys", click: () => dialog.close() })
  );
  const open = () => (dialog.open ? dialog.close() : dialog.showModal());
  const all = [...bindings, { keys: ["?"], help: "This list", act: open }];
  dialog.append(
    wrap("h2", "Keys"),
    wrap(
      "dl",
      ...all.map(({ keys, help }) =>
        wrap("div", wrap("dt", ...keys.map((key) => wrap("kbd", key))), wrap("dd", help)),
      ),
    ),
  );
  document.body.append(dialog);

  addEventListener("keydown", (event) => {
    const isFind = event.key === "f" && (event.ctrlKey || event.metaKey);
    const isTyping = event.target instanceof HTMLInputElement && event.key !== "Escape";
    if (!isFind && (isTyping || event.ctrlKey || event.metaKey || event.altKey)) return;
    if (dialog.open && event.key !== "?") return;
    const act = all.find(({ keys }) => keys.includes(isFind ? "/" : event.key))?.act;
    if (!act) return;
    event.preventDefault();
    act();
  });
  return open;
}
