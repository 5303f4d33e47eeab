// Long names of functions. What tells them apart is near their end: the class and the method.

import { wrap } from "quern/dom.js";

const LONGEST_SEARCHED = 2000;
const LONGEST_CLASS = 28;

/** With "#" for all that is inside brackets. @param {string} name */
function masked(name) {
  let depth = 0;
  return name.slice(0, LONGEST_SEARCHED).replace(/[^]/g, (unit) => {
    if ("<([".includes(unit)) return depth++ ? "#" : unit;
    if (">)]".includes(unit) && depth) return --depth ? "#" : unit;
    return depth ? "#" : unit;
  });
}

/**
 * Where the method is, with its class unless that is long. A name without either starts at 0.
 * @param {string} name
 */
function coreOf(name) {
  const head = masked(name).split(/(?<=[^:.\s])\(|\s[([](?!#*\)::)/, 1)[0];
  const parts = head.split(/(::|[ /]|\.(?!\d))/);
  const method = parts.pop() ?? "";
  const [owner = "", separator] = parts.slice(-2);
  const start = head.length - method.length;
  const end = start + method.replace(/(?<=.)[<[].*/, "").length;
  // In plain words, such as "load config.json", a dot qualifies nothing.
  const isQualified =
    separator === "::" || (separator === "." && (!head.includes(" ") || /^[A-Z]/.test(owner)));
  if (!isQualified) return { start: 0, end };
  return {
    start: owner.length > LONGEST_CLASS ? start : start - owner.length - separator.length,
    end,
  };
}

/** The class and the method, with all that follows. @param {string} name */
export const shortName = (name) => name.slice(coreOf(name).start);

/** The whole name. Where room is short, what precedes the class gives way. @param {string} name */
export function nameNodes(name) {
  const { start, end } = coreOf(name);
  if (!start) return [name];
  const scope = wrap("span.scope", name.slice(0, start));
  // One more for the ellipsis at the end, and one for rounding.
  scope.style.setProperty("--core", `${end - start + 2}ch`);
  return [scope, name.slice(start)];
}
