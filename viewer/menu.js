// A menu that opens at a point of the window.

import { element, fill, wrap } from "quern/dom.js";

/**
 * @typedef {object} Item
 * @property {string} label
 * @property {string} [hint]
 * @property {() => void} act
 * @property {() => boolean} [isOn] Such an item leaves the menu open.
 */
/** @typedef {{clientX: number, clientY: number}} Point */

const MARGIN = 4;

const dialog = /** @type {HTMLDialogElement} */ (
  element("dialog.menu", {
    click: closeIfOutside,
    contextmenu: (event) => (event.preventDefault(), closeIfOutside(event)),
    keydown: moveFocus,
  })
);
document.body.append(dialog);

/** An event on the backdrop has the dialog as its target. @param {Event} event */
function closeIfOutside(event) {
  if (event.target === dialog) dialog.close();
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...dialog.querySelectorAll("button")];
  const at = buttons.findIndex((button) => button === document.activeElement);
  buttons.at((at + step) % buttons.length)?.focus();
}

/** @param {Item} item */
function itemNode({ label, hint, act, isOn }) {
  const showState = () => isOn && node.setAttribute("aria-checked", String(isOn()));
  const click = () => (isOn || dialog.close(), act(), showState());
  const node = element(
    "button",
    { role: isOn ? "menuitemcheckbox" : "menuitem", click },
    label,
    hint && wrap("span.muted", hint),
  );
  showState();
  return node;
}

/** @param {Element} node @returns {Point} */
export function below(node) {
  const { left, bottom } = node.getBoundingClientRect();
  return { clientX: left, clientY: bottom + 2 };
}

/** @param {string} title @param {(Item | false | undefined)[][]} sections @param {Point} at */
export function openMenu(title, sections, at) {
  const groups = sections
    .map((items) => items.flatMap((item) => (item ? itemNode(item) : [])))
    .filter(({ length }) => length)
    .map((nodes) => element("", { role: "group" }, ...nodes));
  dialog.setAttribute("aria-label", title);
  fill(
    dialog,
    wrap(".caption", title),
    element("", { role: "menu", "aria-label": title }, ...groups),
  );
  dialog.style.translate = "";
  dialog.showModal();
  /** @param {number} wanted @param {number} room */
  const within = (wanted, room) => `${Math.max(MARGIN, Math.min(wanted, room - MARGIN))}px`;
  const x = within(at.clientX, innerWidth - dialog.offsetWidth);
  dialog.style.translate = `${x} ${within(at.clientY, innerHeight - dialog.offsetHeight)}`;
}
