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
  filters: "",
  // Only a report has the rest.
  thread: 0,
  also: "",
  percent: true,
  wide: false,
  fn: -1,
  at: "",
  row: -1,
  callers: "",
  callees: "",
  find: "",
  sort: "self",
  order: "",
  group: "function",
  opened: "",
  closed: "",
  time: "",
  strip: "",
  lane: 0,
  input: 0,
  sight: "",
};

/**
 * A place in one tree or listing means nothing in another, so each of these starts anew when one of
 * its list changes.
 * @type {Partial<Record<keyof State, (keyof State)[]>>}
 */
const DEPENDS_ON = {
  zoom: ["event", "thread", "filters", "time", "reverse"],
  callers: ["event", "thread", "filters", "time", "fn"],
  callees: ["event", "thread", "filters", "time", "fn"],
  at: ["fn"],
  row: ["fn", "at", "view", "thread", "filters", "time"],
  lane: ["thread"],
  input: ["thread", "lane"],
  sight: ["time"],
  opened: ["group"],
  closed: ["group", "find", "fn"],
};

/**
 * Whether the back button undoes a change. "later" is for the steps of a drag, of which only the
 * last has to reach the address.
 * @typedef {"push" | "replace" | "later"} Entry
 */

const LATER = 300;

/** Some members of the state are lists of numbers. @param {string} list */
export const numbersOf = (list) => (list.match(/\d+/g) ?? []).map(Number);

/** @param {string} list @param {number} number @param {boolean} isMember */
export function withMember(list, number, isMember) {
  const others = numbersOf(list).filter((other) => other !== number);
  return (isMember ? [...others, number] : others).join("_");
}

export class Store {
  /** @param {Record<string, string>} start What the page shows without a fragment. */
  constructor(start) {
    this.start = parse(DEFAULTS, new URLSearchParams(start));
    this.state = this.fromAddress();
    /** @type {() => void} */
    this.onChange = () => {};
    this.timer = 0;
    addEventListener("popstate", () => {
      clearTimeout(this.timer);
      this.state = this.fromAddress();
      this.onChange();
    });
  }

  fromAddress() {
    return parse(this.start, new URLSearchParams(location.hash.slice(1)));
  }

  /** How many entries of the history lie before this one in the page. @returns {number} */
  get depth() {
    return history.state?.depth ?? 0;
  }

  /** Never leaves the page. */
  back() {
    if (this.depth) history.back();
  }

  /** @param {Partial<State>} change @param {Entry} entry */
  set(change, entry = "push") {
    const differs = (/** @type {keyof State} */ key) =>
      key in change && change[key] !== this.state[key];
    const anew = Object.entries(DEPENDS_ON)
      .filter(([, causes]) => causes.some(differs))
      .map(([key]) => [key, DEFAULTS[/** @type {keyof State} */ (key)]]);
    this.state = { ...this.state, ...Object.fromEntries(anew), ...change };
    clearTimeout(this.timer);
    if (entry === "later") this.timer = setTimeout(() => this.record("replace"), LATER);
    else this.record(entry);
    this.onChange();
  }

  /** @param {"push" | "replace"} entry */
  record(entry) {
    const query = new URLSearchParams();
    for (const [key, value] of Object.entries(this.state)) {
      if (value !== this.start[/** @type {keyof State} */ (key)]) query.set(key, String(value));
    }
    const address = new URL(`#${query}`, location.href);
    const depth = this.depth + Number(entry === "push");
    try {
      if (address.hash !== location.hash) history[`${entry}State`]({ depth }, "", address);
    } catch {
      // Safari and Firefox refuse many changes in a row, as when a key is held.
    }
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
