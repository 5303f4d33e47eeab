// Under filters the page adds up its own figures, which must be the command's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, open, pointAt, quern, ROOT, rowsOf } from "./support.js";

const TALL = { viewport: { width: 1600, height: 1500 } };
const ACTIONS = ["Focus on it", "Start stacks from it", "Hide it", "Hide its object"];
const MORE_ACTIONS = ["Drop its stacks", "Fold its recursion", "Fold all recursion"];
const STACKS =
  "main 10\nmain;parse 20\nmain;parse;parse;read 15\nmain;parse;read 25\nmain;print;read 30\n";

const dice = (seed) => (count) => (seed = (seed * 48271) % 0x7fffffff) % count;
const number = (text) => Number(text.replace(/[~≥≤,+ ]/g, "").replace("–", "0"));
const tab = (page, name) => page.getByRole("tab", { name, exact: true }).click();
const sorted = (rows) => rows.map((row) => row.join(" ")).sort();

/** The text of perf script, with lines, two threads, two objects and much recursion. */
function writeSamples(name, roll, { samples, depth, functions }) {
  const frame = (id) =>
    `\t${1 + roll(3)}${id} f${id} (/lib${id % 3 ? "a" : "b"})\n  s${id % 2}.c:${10 * id + 1 + roll(3)}\n`;
  const text = Array.from({ length: samples }, (_, i) => {
    let id = roll(functions);
    const frames = Array.from({ length: 1 + roll(depth) }, () =>
      frame(roll(3) ? (id = roll(functions)) : id),
    );
    const thread = 1 + (i % 2);
    return `t ${thread} 1.000000: ${1 + roll(9)} ${i % 3 ? "cycles" : "faults"}: \n${frames.join("")}\n`;
  });
  writeFileSync(join(folder, name), text.join(""));
}

async function select(page, name) {
  await page.getByLabel("Find a function").fill(name);
  await page.getByLabel("Find a function").press("Enter");
  await page.getByLabel("Find a function").fill("");
}

async function act(page, label) {
  await page.getByRole("button", { name: "Actions" }).click();
  await page.getByRole("menuitem", { name: new RegExp(`^${label}(?!s)`) }).click();
}

/** As a shell splits what the page offers to copy. */
async function optionsOf(page) {
  const text = await page.getByRole("button", { name: "Copy as options" }).getAttribute("title");
  return execFileSync("sh", ["-c", `printf '%s\\0' ${text}`], { encoding: "utf8" })
    .split("\0")
    .slice(0, -1);
}

/** Each row's figures, and the first line of its name's title. */
const tableOf = (page, selector) =>
  page
    .locator(selector)
    .evaluateAll((rows) =>
      rows.map(({ children }) =>
        [...children].map((cell) => cell.title.split("\n")[0] || cell.textContent),
      ),
    );

async function checkTable(page, words, event, by) {
  await page.getByLabel("Group").selectOption(by === "function" ? "None" : by);
  const { rows } = JSON.parse(quern(["report", "--json", "--by", by.toLowerCase(), ...words]));
  const isGroup = by === "Object";
  const shown = await tableOf(page, `.functions .list ${isGroup ? ".section" : ".row"}`);
  const expected = rows
    .filter((row) => row.self[event] || row.inclusive?.[event])
    .map((row) =>
      by === "Line"
        ? [row.self[event], `${row.file}:${row.line}`]
        : [row.self[event], row.inclusive[event], row.name],
    );
  const figures = shown.map((cells) => [...cells.slice(0, -1).map(number), cells.at(-1)]);
  assert.deepEqual(sorted(figures), sorted(expected), `${by}: ${words.join(" ")}`);
  return expected;
}

async function checkCalls(page, words, event, name) {
  await tab(page, "Calls");
  const [row] = JSON.parse(quern(["calls", "--json", name, ...words])).rows;
  for (const side of ["callers", "callees"]) {
    const shown = await tableOf(page, `.${side} .list .row`);
    assert.deepEqual(
      sorted(shown.map((cells) => [number(cells[0]), cells.at(-1)])),
      sorted(
        row[side]
          .filter((edge) => edge.inclusive[event])
          .map((edge) => [edge.inclusive[event], edge.name]),
      ),
      `${side} of ${name}: ${words.join(" ")}`,
    );
  }
}

/** The command gives a bound for some calls whose cost the page knows. */
async function checkSource(page, words, name) {
  await tab(page, "Source");
  const expected = new Map();
  let line;
  for (const text of quern(["annotate", "--function", name, ...words]).split("\n")) {
    const [, cost, own, callee] = /^ *(\S+) +\S+% +(?:(\d+)|→ (\S+))/.exec(text) ?? [];
    line = own ?? line;
    if (cost && number(cost)) expected.set(`${line} ${callee ?? ""}`, cost);
  }
  const shown = new Map();
  for (const [cost, own, text] of await rowsOf(page, ".code")) {
    line = own || line;
    if (text !== undefined && cost) shown.set(`${line} ${text.replace("→ ", "")}`, number(cost));
  }
  assert.deepEqual([...shown.keys()].sort(), [...expected.keys()].sort(), words.join(" "));
  for (const [key, cost] of expected)
    assert.ok(
      cost[0] === "≤" ? shown.get(key) <= number(cost) : shown.get(key) === number(cost),
      key,
    );
}

for (const seed of [1, 2]) {
  test(`filters give the command's figures in every pane, seed ${seed}`, async (t) => {
    const roll = dice(seed * 7919);
    writeSamples("s.txt", roll, { samples: 300, depth: 7, functions: 8 });
    quern(["html", "s.txt", "-o", "s.html"]);
    const page = await open(t, "s.html", TALL);
    await page.keyboard.press("p");
    const actions = [...ACTIONS, ...MORE_ACTIONS];
    let names = [];
    for (let round = 0; round < 7; round++) {
      if (round % 3 === 0 || !names.length) {
        while (await page.locator(".chip:visible").count()) await page.click(".chip");
        names = ["f1", "f3", "f6"];
      }
      const [event, thread] = [roll(2) ? "cycles" : "faults", roll(3)];
      await select(page, names[roll(names.length)]);
      await act(page, actions[(round * seed + seed) % actions.length]);
      await page.getByLabel("Event", { exact: true }).selectOption(event);
      await page.getByLabel("Thread").selectOption(thread ? `[t tid=${thread}]` : "All threads");
      const label = thread ? ["--label", `tid=^${thread}$`] : [];
      const words = [...(await optionsOf(page)), ...label, "-e", event, "s.txt"];
      await checkTable(page, words, event, "Line");
      await checkTable(page, words, event, "Object");
      const rows = await checkTable(page, words, event, "function");
      names = rows.map((row) => row[2]);
      if (!rows.length) continue;
      const [, inclusive, name] = rows[roll(rows.length)];
      await select(page, name);
      await checkCalls(page, words, event, name);
      await checkSource(page, words, name);
      await tab(page, "Sandwich");
      const text = await pointAt(page, 0.5, 0, { label: "Callees", rootOnTop: true });
      assert.equal(number(/Total (\S+)/.exec(text)[1]), inclusive);
    }
  });
}

test("on a call graph, filters give the command's estimate", async (t) => {
  const calc = join(ROOT, "examples/calc.callgrind");
  quern(["html", calc, "-o", "c.html"]);
  const page = await open(t, "c.html", TALL);
  await page.keyboard.press("p");
  for (const [name, action, event] of [
    ["^write_formula$", "Start stacks from it", "Ir"],
    ["^sprintf$", "Hide its object", "Dw"],
    ["^write_formula$", "Fold its recursion", "Dr"],
  ]) {
    await select(page, name);
    await act(page, action);
    await page.getByLabel("Event", { exact: true }).selectOption(event);
    const words = [...(await optionsOf(page)), "-e", event, calc];
    await checkTable(page, words, event, "function");
    await select(page, "^write_formula$");
    await checkCalls(page, words, event, "write_formula");
  }
  assert.match((await rowsOf(page, ".functions"))[0][0], /^~/);
});

test("filters keep the counts of calls that remain", async (t) => {
  const span = (name, ts, dur) => ({ name, ph: "X", pid: 1, tid: 1, ts, dur });
  const spans = [span("main", 0, 99), span("a", 1, 50), span("a", 2, 20), span("b", 3, 5)];
  quern(["html", "-o", "t.html"], JSON.stringify([...spans, span("a", 60, 9), span("b", 80, 1)]));
  const page = await open(t, "t.html");
  const calls = async () => sorted((await rowsOf(page, ".functions")).map((row) => row.slice(2)));
  assert.deepEqual(await calls(), ["1 main", "2 b", "3 a"]);
  await select(page, "^a$");
  await act(page, "Fold its recursion");
  assert.deepEqual(await calls(), ["1 main", "2 a", "2 b"]);
  await act(page, "Start stacks from it");
  assert.deepEqual(await calls(), ["1 b", "2 a"]);
});

test("a filter is a chip, is in the address, and survives any name", async (t) => {
  const name = "it's <b>(a|b)*$ `x`";
  writeFileSync(
    join(folder, "n.folded"),
    STACKS.replaceAll("parse", () => name),
  );
  quern(["html", "n.folded", "-o", "n.html"]);
  const page = await open(t, "n.html");
  await page.locator(".functions .row", { hasText: "it's" }).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Focus on it" }).click();
  await page.reload();
  assert.equal(await page.textContent(".chip b"), name);
  assert.match(await page.innerText(".chips"), /keep 60.00% of 100 samples/);
  assert.match(quern(["report", ...(await optionsOf(page)), "n.folded"]), /keep 60.00% of 100/);
  await select(page, "read");
  await act(page, "Focus on it");
  assert.deepEqual(await page.locator(".chip b").allTextContents(), ["read"]);
  await page.locator(".chip").click();
  assert.match(await page.innerText(".summary"), /^100 samples/);
  await page.goto(`${page.url()}&filters=hide99_what1_object7_constructor0`);
  assert.equal(await page.locator(".chip:visible").count(), 0);
});

test("the flame graph's own page filters too, and keeps threads first", async (t) => {
  quern(["flame", "--inverted", "-o", "f.html"], STACKS.replace(/^main/gm, "[w tid=1];main"));
  const page = await open(t, "f.html");
  const at = (share, depth) => pointAt(page, share, depth, { rootOnTop: true });
  for (const [depth, action] of [
    [3, "Start stacks from it"],
    [2, "Fold its recursion"],
  ]) {
    assert.match(await at(0.4, depth), /^parse/);
    await page.mouse.down({ button: "right" });
    await page.mouse.up({ button: "right" });
    await page.getByRole("menuitem", { name: action }).click();
  }
  assert.match(await at(0.5, 1), /^\[w tid=1\] Total 60 /);
  assert.match(await at(0.9, 3), /^read Total 40 .* All its boxes 40 /);
});

test("filters apply to both sides of a comparison", async (t) => {
  writeFileSync(join(folder, "base"), "m;a;x 10\nm;b;x 20\n");
  quern(["html", "--base", "base", "-o", "d.html"], "m;a;x 15\nm;b;x 90\n");
  const page = await open(t, "d.html");
  await page.keyboard.press("p");
  await select(page, "^a$");
  await act(page, "Focus on it");
  await select(page, "^x$");
  await act(page, "Hide it");
  assert.deepEqual(await rowsOf(page, ".functions"), [
    ["+5", "+5", "a"],
    ["–", "+5", "m"],
  ]);
});

test("where stacks were cut, filtered figures are exact or marked", async (t) => {
  writeSamples("big.txt", dice(5), { samples: 60000, depth: 44, functions: 30 });
  quern(["html", "big.txt", "-o", "big.html"]);
  const page = await open(t, "big.html", TALL);
  await page.keyboard.press("p");
  await select(page, "^f3$");
  await act(page, "Hide it");
  const words = ["--json", "-e", await page.getByLabel("Event", { exact: true }).inputValue()];
  const { rows } = JSON.parse(quern(["report", ...words, ...(await optionsOf(page)), "big.txt"]));
  const shown = await tableOf(page, ".functions .list .row");
  assert.equal(shown.length, rows.length);
  for (const [self, inclusive, name] of shown) {
    const row = rows.find((one) => one.name === name);
    assert.ok(self[0] === "≥" && number(self) <= row.self[words[2]], `${name}: ${self}`);
    assert.ok(inclusive[0] === "≥" && number(inclusive) <= row.inclusive[words[2]], name);
  }
  await select(page, "^f4$");
  await act(page, "Focus on it");
  assert.match(await page.innerText(".chips"), /keep ~.*missing/);
  await tab(page, "Source");
  assert.match(await page.innerText(".code"), /~\d/);
});
