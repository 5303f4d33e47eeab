/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element from "tag.class.class". Strings become text, never markup.
 * @param {string} selector
 * @param {Record<string, string | boolean | ((event: any) => void)>} [attributes]
 * @param {Child[]} children
 * @returns {HTMLElement}
 */
export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  if (classes.length) node.className = classes.join(" ").trim();
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  fill(node, ...children);
  return node;
}

/** @param {Element} node @param {Child[]} children */
export function fill(node, ...children) {
  node.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** @param {string} selector @param {Child[]} children */
export const wrap = (selector, ...children) => element(selector, {}, ...children);

/**
 * A button that is on or off.
 * @param {string} label @param {string} title @param {() => void} click
 */
export function toggle(label, title, click) {
  const node = element("button", { title, click }, label);
  /** @param {boolean} isOn */
  const show = (isOn) => node.setAttribute("aria-pressed", String(isOn));
  return { node, show };
}

/** @param {string} label @param {(string | HTMLOptionElement)[]} options @param {(index: number) => void} choose */
export function selector(label, options, choose) {
  const menu = /** @type {HTMLSelectElement} */ (
    element("select", { "aria-label": label, change: () => choose(menu.selectedIndex) })
  );
  menu.append(...options.map((one) => (typeof one === "string" ? new Option(one) : one)));
  const node = element("label.choice", { hidden: options.length < 2 }, wrap("span", label), menu);
  /** @param {number} index */
  const show = (index) => {
    // Setting it would make the menu forget what has been typed.
    if (menu.selectedIndex !== index) menu.selectedIndex = index;
  };
  return { node, show };
}

/**
 * Buttons of which one is on.
 * @param {Record<string, string>} labels By value.
 * @param {string} hint @param {(value: string) => void} choose
 */
export function switcher(labels, hint, choose) {
  const buttons = Object.entries(labels).map(([value, label]) => ({
    value,
    ...toggle(label, hint, () => choose(value)),
  }));
  /** @param {string} chosen */
  const show = (chosen) => buttons.forEach((button) => button.show(button.value === chosen));
  return { node: wrap("span.group", ...buttons.map(({ node }) => node)), show };
}

/** @param {string} placeholder @param {(text: string) => void} search */
export function searchField(placeholder, search) {
  const field = /** @type {HTMLInputElement} */ (
    element("input.search", {
      type: "search",
      placeholder,
      "aria-label": placeholder,
      spellcheck: "false",
      input: () => search(field.value),
    })
  );
  return field;
}

/** Whether the reader has marked some text in a node, as if to copy it. @param {Node} node */
export function hasMarkedText(node) {
  const marked = getSelection();
  return Boolean(marked && !marked.isCollapsed && node.contains(marked.focusNode));
}

const pen = document.createElement("canvas").getContext("2d");

/** In pixels. @param {string} text @param {string} font */
export function textWidth(text, font) {
  if (!pen) return 0;
  pen.font = font;
  return pen.measureText(text).width;
}

/**
 * Gives a canvas its size in the page's pixels, and its own font.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height @param {number} fontSize
 */
export function clearCanvas(canvas, width, height, fontSize) {
  const own = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  canvas.style.height = `${height}px`;
  own.scale(devicePixelRatio, devicePixelRatio);
  own.font = `${fontSize}px ${getComputedStyle(canvas).fontFamily}`;
  own.textBaseline = "middle";
  return own;
}
