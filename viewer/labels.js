// Names shortened to fit. This takes the steps of src/symbols/name_labels.c, which explains them,
// on the parts that src/symbols/name.c found. Here each character counts as one column.

// The kinds of part, as in src/symbols/name.h.
const [BASE, CLOSURE, OWNER, ARGUMENTS, OWNER_ARGUMENTS, SCOPE] = [0, 1, 2, 3, 4, 5];
const [PARAMETERS, QUALIFIER, ASIDE, RETURN_TYPE, KINDS] = [6, 7, 9, 10, 11];

const HIDDEN = -1;
const SHORTEST_HEAD = 6;
const MOST_PINS = 4;
const LOOSE_PINS = 2;
const LONGEST_PIN = 32;

/** @typedef {{start: number, end: number}} Range */
/** @typedef {Range & {kind: number, isPunctuation: boolean}} Part */
/** @typedef {{text: string, characters: string[], parts: Part[]}} Name */
/** @typedef {{budgets: number[], from: number, reach: number}} Form */
/** @typedef {{name: Name, room: number}} Request */
/** The pieces are ranges of the name, and the marks between them. @typedef {{text: string, pieces: (Range | string)[]}} Label */

/** @param {string} text @param {string} code From name_encode(). @returns {Name} */
export function decodeName(text, code) {
  const characters = [...text];
  let end = 0;
  const parts = [...(code || `a${characters.length}`).matchAll(/(\D)(\d*)/g)].map(
    ([, letter, length]) => ({
      start: end,
      end: (end += Number(length || 1)),
      kind: letter.toLowerCase().charCodeAt(0) - "a".charCodeAt(0),
      isPunctuation: letter < "a",
    }),
  );
  return { text, characters, parts };
}

/** KINDS stands for the whole name. @param {Name} name @param {number} kind @returns {Range} */
function sectionOf({ parts }, kind) {
  const own = parts.filter((part) => kind === KINDS || (part.kind === kind && !part.isPunctuation));
  return { start: own[0]?.start ?? 0, end: own.at(-1)?.end ?? 0 };
}

/** Where the return type and the outer scopes end. @param {Name} name */
export const coreStart = ({ parts }) =>
  parts.find(({ kind }) => kind === OWNER || kind === BASE)?.start ?? 0;

/** From the outermost scope to the owner, as "java.util.Map". @param {Name} name */
export function scopesOf(name) {
  const [scope, owner] = [SCOPE, OWNER].map((kind) => sectionOf(name, kind));
  return name.characters.slice(scope.end ? scope.start : owner.start, owner.end).join("");
}

/** @param {Name} name @param {number} at */
const partAt = ({ parts }, at) => parts.find(({ end }) => end > at) ?? parts[0];

/** @param {string} character */
const isInWord = (character) => character > "\x7f" || /[\w$]/.test(character);

/** @param {Form} form @param {number} kind @param {number} budget @returns {Form} */
const withBudget = (form, kind, budget) => ({
  ...form,
  budgets: form.budgets.map((old, i) => (i === kind ? budget : old)),
});

class Fitter {
  /** @param {Name} name @param {number} room @param {number[]} pins */
  constructor(name, room, pins) {
    this.name = name;
    this.room = room;
    this.pins = pins;
    const budgets = Array.from({ length: KINDS }, (_, kind) => (kind === BASE ? Infinity : HIDDEN));
    /** @type {Form} */
    this.form = { budgets, from: sectionOf(name, BASE).start, reach: 0 };
    /** @type {Label["pieces"]} */
    this.pieces = [];
    this.width = 0;
    this.hasGap = false;
  }

  /** @param {Part} part @param {number} at @param {number} reach */
  pinnedWord(part, at, reach) {
    const text = this.name.characters;
    let [start, end] = [at, at + 1];
    while (start > part.start && at - start < reach && isInWord(text[start - 1])) start--;
    while (end < part.end && end - at < reach && isInWord(text[end])) end++;
    if (end - start > reach) {
      let capital = at;
      while (capital > start && text[capital] >= "a" && text[capital - 1] !== "_") capital--;
      start = at - capital < reach >> 1 ? capital : at;
      end = Math.min(end, start + reach);
    }
    return { start, end };
  }

  /** @param {number} start @param {number} end */
  add(start, end) {
    if (this.hasGap) this.pieces.push("…");
    this.width += Number(this.hasGap) + end - start;
    this.hasGap = false;
    if (end > start) this.pieces.push({ start, end });
  }

  /** @param {Part} part @param {number} head @param {boolean} isMarked @param {number} reach */
  drawPart(part, head, isMarked, reach) {
    let drawn = part.start + head;
    if (head) this.add(part.start, drawn);
    for (const at of this.pins) {
      if (at < part.start || at >= part.end) continue;
      const word = this.pinnedWord(part, at, reach);
      isMarked = true;
      this.hasGap ||= word.start > drawn;
      if (word.end > drawn) this.add(Math.max(word.start, drawn), word.end);
      drawn = Math.max(drawn, word.end);
    }
    this.hasGap ||= isMarked && drawn < part.end;
  }

  /** Returns whether the form fits. @param {Form} form */
  draw(form) {
    const budgets = [...form.budgets];
    this.pieces = [];
    this.width = 0;
    for (const part of this.name.parts) {
      const isWanted = budgets[part.kind] !== HIDDEN;
      const isShown = isWanted && part.start >= form.from;
      let head = isShown ? part.end - part.start : 0;
      if (isShown && !part.isPunctuation) {
        head = Math.min(head, budgets[part.kind]);
        budgets[part.kind] -= head;
      }
      const followsPin = part.start < form.from && this.width > 0;
      const isMarked = isShown || followsPin || (isWanted && part.kind === SCOPE);
      this.drawPart(part, head, isMarked, form.reach);
    }
    this.add(0, 0);
    return this.width <= this.room;
  }

  /** @param {Form} form */
  tryForm(form) {
    const fits = this.draw(form);
    if (fits) this.form = form;
    return fits;
  }

  /** @param {number} kind */
  has(kind) {
    return this.name.parts.some((part) => part.kind === kind);
  }

  /** @param {number} kind @param {number} budget */
  tryBudget(kind, budget) {
    const { form } = this;
    return (
      !this.has(kind) || this.tryForm(withBudget(form, kind, Math.max(form.budgets[kind], budget)))
    );
  }

  /** @param {Form} form @param {number} kind @param {number} fewest */
  tryHead(form, kind, fewest) {
    return (
      this.draw(withBudget(form, kind, 0)) &&
      this.width + fewest <= this.room &&
      this.tryForm(withBudget(form, kind, this.room - this.width))
    );
  }

  fitBase() {
    const bare = this.form;
    if (this.pins.length) {
      let form = bare;
      for (const { kind } of this.pins.map((at) => partAt(this.name, at)))
        form = withBudget(form, kind, Math.max(form.budgets[kind], 0));
      for (let reach = LONGEST_PIN; reach > 2; reach >>= 1)
        if (this.tryForm({ ...form, reach })) return true;
      for (let reach = LONGEST_PIN / 2; reach; reach >>= 1) {
        form = { ...form, reach };
        if (reach <= 2 && this.tryForm(form)) return false;
        if (this.tryHead(form, BASE, Math.max(reach >> 1, SHORTEST_HEAD))) return false;
      }
      this.pins = [];
    }
    if (this.tryForm(bare)) return true;
    this.form = withBudget(bare, BASE, this.room - 1);
    return false;
  }

  fitClosure() {
    if (this.tryBudget(CLOSURE, Infinity)) return true;
    this.tryHead(this.form, CLOSURE, 0);
    return false;
  }

  fitOwner() {
    if (!this.has(OWNER)) return true;
    const form = { ...this.form, from: sectionOf(this.name, OWNER).start };
    if (this.tryForm(withBudget(form, OWNER, Infinity))) return true;
    this.tryHead(form, OWNER, 2 * SHORTEST_HEAD);
    return false;
  }

  fitScopes() {
    return this.name.parts
      .filter((part) => part.kind === SCOPE && !part.isPunctuation)
      .reverse()
      .every(({ start }) =>
        this.tryForm(withBudget({ ...this.form, from: start }, SCOPE, Infinity)),
      );
  }

  chooseForm() {
    if (!this.fitBase() || !this.fitClosure() || !this.fitOwner()) return;
    if (![ARGUMENTS, OWNER_ARGUMENTS, PARAMETERS].every((kind) => this.tryBudget(kind, 0))) return;
    this.tryBudget(SCOPE, Infinity);
    const fit = [ARGUMENTS, PARAMETERS, OWNER_ARGUMENTS].map((kind) =>
      this.tryBudget(kind, Infinity),
    );
    fit.push(this.fitScopes());
    if (this.has(PARAMETERS) && this.form.budgets[PARAMETERS] !== Infinity)
      this.tryHead(this.form, PARAMETERS, 2 * SHORTEST_HEAD);
    if (fit.includes(false) || !this.tryForm({ ...this.form, from: 0 })) return;
    [QUALIFIER, ASIDE, RETURN_TYPE].every((kind) => this.tryBudget(kind, Infinity));
  }
}

/** @param {Request} request */
const fitsWhole = ({ name, room }) => name.characters.length <= room;

/** @param {Request} request @param {number[]} pins @param {string} number @returns {Label} */
function shorten(request, pins, number = "") {
  const { name, room } = request;
  if (fitsWhole(request)) return { text: name.text, pieces: [sectionOf(name, KINDS)] };
  const fitter = new Fitter(name, room - number.length, pins);
  fitter.chooseForm();
  fitter.draw(fitter.form);
  const pieces = number ? [...fitter.pieces, number] : fitter.pieces;
  return { text: pieces.map((piece) => pieceText(name, piece)).join(""), pieces };
}

/** @param {Name} name @param {Range | string} piece */
export const pieceText = (name, piece) =>
  typeof piece === "string" ? piece : name.characters.slice(piece.start, piece.end).join("");

/** The groups of labels that have one text but not one name. @param {Request[]} requests @param {Label[]} labels */
function findClashes(requests, labels) {
  /** @type {Map<string, number[]>} */
  const groups = new Map();
  labels.forEach(({ text }, i) => {
    if (requests[i].room < SHORTEST_HEAD && !fitsWhole(requests[i])) return;
    if (!groups.get(text)?.push(i)) groups.set(text, [i]);
  });
  return [...groups.values()].filter((group) =>
    group.some((i) => requests[i].name.text !== requests[group[0]].name.text),
  );
}

/** The first kind of section in which names differ, and how much of it they share. @param {Name[]} names */
function findDifference(names) {
  for (let kind = 0; ; kind++) {
    const [first, ...others] = names.map((name) => {
      const { start, end } = sectionOf(name, kind);
      return name.characters.slice(start, end);
    });
    let shared = Infinity;
    for (const other of others) {
      let at = 0;
      while (at < first.length && first[at] === other[at]) at++;
      if (at < Math.max(first.length, other.length)) shared = Math.min(shared, at);
    }
    if (shared < Infinity || kind === KINDS) return { kind, shared };
  }
}

/** @param {Name} name @param {{kind: number, shared: number}} difference @param {boolean} isLoose */
function pinsAt(name, { kind, shared }, isLoose) {
  const { start, end } = sectionOf(name, kind);
  let at = Math.min(start + shared, end - 1);
  if (name.characters[at] === " " && at + 1 < end) at++;
  const part = partAt(name, at);
  return start === end ? [] : [isLoose && part.kind === QUALIFIER ? part.end : at];
}

/** The labels of one view. @param {Request[]} requests */
export function fitLabels(requests) {
  const labels = requests.map((request) => shorten(request, []));
  /** @type {number[][]} */
  const pins = requests.map(() => []);
  let clashes = findClashes(requests, labels);
  for (let round = 0; round < MOST_PINS && clashes.length; round++) {
    for (const group of clashes) {
      const difference = findDifference(group.map((i) => requests[i].name));
      for (const i of group) {
        pins[i].push(...pinsAt(requests[i].name, difference, round < LOOSE_PINS));
        pins[i].sort((a, b) => a - b);
        labels[i] = shorten(requests[i], pins[i]);
      }
    }
    clashes = findClashes(requests, labels);
  }
  const numbers = new Map();
  for (const i of clashes.flat().sort((a, b) => a - b)) {
    const { name, room } = requests[i];
    if (fitsWhole(requests[i]) || room < 2 * SHORTEST_HEAD) continue;
    if (!numbers.has(name.text)) numbers.set(name.text, numbers.size + 1);
    labels[i] = shorten(requests[i], pins[i], `#${numbers.get(name.text)}`);
  }
  return labels;
}
