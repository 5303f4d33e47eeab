// The keys that work anywhere on the page, and the dialog that lists them.

import { element, wrap } from "quern/dom.js";

/** @typedef {{keys: string[], help: string, act?: () => void}} Key */

export const FIND = "Ctrl+F";

/** @param {Key[]} bindings @returns {() => void} Opens the list. */
export function bindKeys(bindings) {
  const dialog = /** @type {HTMLDialogElement} */ (
    element("dialog.keys", { "aria-label": "Keys", click: () => dialog.close() })
  );
  const open = () => (dialog.open ? dialog.close() : dialog.showModal());
  const all = [...bindings, { keys: ["?"], help: "This list", act: open }];
  dialog.append(
    wrap(".head", wrap("h2", "Keys"), element("button.plain", { "aria-label": "Close" }, "×")),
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
    const takesText = event.target instanceof Element && event.target.matches("input, select");
    const isTyping = takesText && event.key !== "Escape";
    if (!isFind && (isTyping || event.ctrlKey || event.metaKey || event.altKey)) return;
    if (document.querySelector("dialog[open]") && !(dialog.open && event.key === "?")) return;
    const act = all.find(({ keys }) => keys.includes(isFind ? FIND : event.key))?.act;
    if (!act) return;
    event.preventDefault();
    act();
  });
  return open;
}
