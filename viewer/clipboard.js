// Copying text, and saying so.

import { element, fill, hasMarkedText } from "quern/dom.js";

const NOTICE_TIME = 1800;

const notice = element(".notice", { role: "status" });
document.body.append(notice);
let timer = 0;

/** @param {string} text */
function announce(text) {
  fill(notice, text);
  clearTimeout(timer);
  timer = setTimeout(() => fill(notice), NOTICE_TIME);
}

/**
 * Not by navigator.clipboard, which a page from a plain http: server lacks.
 * @param {string} text @param {string} what
 */
export function copy(text, what) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const field = /** @type {HTMLTextAreaElement} */ (element("textarea.unseen", { readonly: true }));
  field.value = text;
  document.body.append(field);
  field.select();
  const isCopied = document.execCommand("copy");
  field.remove();
  focused?.focus({ preventScroll: true });
  announce(isCopied ? `Copied ${what}` : "The browser did not allow copying");
}

/** Gives Ctrl+C something to copy when no text is marked. @param {() => string | undefined} nameInUse */
export function copyNameByKey(nameInUse) {
  document.addEventListener("copy", (event) => {
    const name = nameInUse();
    if (!name || hasMarkedText(document.body) || document.activeElement?.matches("input, textarea"))
      return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", name);
    announce("Copied the name");
  });
}
