// The view, which lives in the URL's fragment so that a link and the back button restore it.

/** @typedef {typeof DEFAULTS} State */
const DEFAULTS = {
  event: 0,
  view: "flame",
  search: "",
  reverse: false,
  inverted: false,
  heavy: false,
  zoom: "",
  colors: "auto",
  // Only a report has the rest.
  thread: 0,
  percent: true,
  fn: -1,
  row: -1,
  find: "",
  sort: "self",
  ascending: false,
  group: "function",
};

export class Store {
  /** @param {Record<string, string>} start What the page shows without a fragment. */
  constructor(start) {
    this.start = parse(DEFAULTS, new URLSearchParams(start));
    this.state = this.fromAddress();
    /** @type {() => void} */
    this.onChange = () => {};
    addEventListener("popstate", () => {
      this.state = this.fromAddress();
      this.onChange();
    });
  }

  fromAddress() {
    return parse(this.start, new URLSearchParams(location.hash.slice(1)));
  }

  /**
   * @param {Partial<State>} change
   * @param {"push" | "replace"} entry Whether the back button undoes it.
   */
  set(change, entry = "push") {
    // A place in one tree or listing means nothing in another.
    const differs = (/** @type {keyof State} */ key) =>
      key in change && change[key] !== this.state[key];
    const zoom = differs("event") || differs("thread") || differs("reverse") ? "" : this.state.zoom;
    const row = differs("fn") || differs("view") || differs("thread") ? -1 : this.state.row;
    this.state = { ...this.state, zoom, row, ...change };
    const query = new URLSearchParams();
    for (const [key, value] of Object.entries(this.state)) {
      if (value !== this.start[/** @type {keyof State} */ (key)]) query.set(key, String(value));
    }
    const address = new URL(`#${query}`, location.href);
    try {
      if (address.hash !== location.hash) history[`${entry}State`](null, "", address);
    } catch {
      // Safari and Firefox refuse many changes in a row, as when a key is held.
    }
    this.onChange();
  }
}

/** @param {State} base @param {URLSearchParams} query @returns {State} */
function parse(base, query) {
  /** @type {Record<string, string | number | boolean>} */
  const state = { ...base };
  for (const [key, value] of Object.entries(base)) {
    const text = query.get(key);
    if (text === null) continue;
    if (typeof value === "number") state[key] = /^-?\d+$/.test(text) ? Number(text) : value;
    else state[key] = typeof value === "boolean" ? text === "true" : text;
  }
  return /** @type {State} */ (state);
}
