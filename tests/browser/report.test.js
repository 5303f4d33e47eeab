import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { click, folder, open, pointAt, quern, ROOT, rowsOf } from "./support.js";

const CALC = join(ROOT, "examples/calc.callgrind");
const HOSTILE = "</script><img src=x onerror=alert(1)>&amp\"'";
const STACKS =
  "main 10\nmain;parse 20\nmain;parse;parse;read 15\nmain;parse;read 25\nmain;print;read 30\n";
// main calls work on line 3, and work spends most on line 102.
const GRAPH = `positions: instr line
events: Ir Dr
fl=app.c
fn=main
0x10 2 10 1
cfn=work
calls=4 0x20 100
0x14 3 90 8
fn=work
0x20 100 20 7
0x24 102 70 1
jcnd=3/4 0x20 100
0x24 102
`;
const SOURCE = Array.from({ length: 200 }, (_, i) => (i === 101 ? HOSTILE : `text ${i + 1}`));
writeFileSync(join(folder, "app.c"), SOURCE.join("\r\n"));

const selected = (page) => page.textContent(".selection h2");
const chosenRow = (page, table) =>
  page.locator(`${table} [aria-selected=true] > *`).allTextContents();
const tab = (page, name) => page.getByRole("tab", { name, exact: true }).click();
const number = (text) => Number(text.replace(/[≤,]/g, "").replace("–", "0"));

async function pageOf(t, input, ...options) {
  quern(["html", "-o", "a.html", ...options], input);
  return open(t, "a.html");
}

test("from the table to a caller and a source line, back, and again from the link", async (t) => {
  const page = await pageOf(t, "", "--source-dir", join(ROOT, "examples"), CALC);
  await page.locator(".functions .row", { hasText: "next_random" }).click();
  await tab(page, "Calls");
  await page.locator(".callers .row", { hasText: "write_formula" }).click();
  assert.equal(await selected(page), "write_formula");
  await tab(page, "Source");
  const [, line] = await chosenRow(page, ".code");
  const { rows } = JSON.parse(quern(["report", "--json", "--by", "line", CALC]));
  assert.equal(Number(line), rows.find(({ name }) => name === "write_formula").line);

  await page.locator(".code .row", { hasText: "return stpcpy(at, names" }).click();
  await page.reload();
  assert.equal(await selected(page), "write_formula");
  assert.match((await chosenRow(page, ".code"))[2], /return stpcpy/);
  await page.locator(".is-call", { hasText: "stpcpy" }).first().click();
  assert.match(await selected(page), /stpcpy/);
  await page.goBack();
  assert.equal(await selected(page), "write_formula");
  assert.match((await chosenRow(page, ".code"))[2], /→ .*stpcpy/);
  for (let i = 0; i < 3; i++) await page.goBack();
  assert.equal(await selected(page), "next_random");
  await page.goForward();
  assert.equal(await selected(page), "write_formula");
});

test("the table has the figures of report --json", async (t) => {
  const page = await pageOf(t, "", CALC);
  await page.keyboard.press("p");
  for (const [event, by] of [
    ["Ir", "function"],
    ["Dw", "function"],
    ["D1mr", "file"],
    ["Dr", "object"],
  ]) {
    await page.getByLabel("Event").selectOption(event);
    await page
      .getByLabel("Group")
      .selectOption({ index: ["function", "file", "object"].indexOf(by) });
    const { rows } = JSON.parse(quern(["report", "--json", "--by", by, "-e", event, CALC]));
    const shown = await page
      .locator(by === "function" ? ".functions .list .row" : ".functions .section")
      .evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));
    assert.ok(shown.length > 0);
    shown.forEach(([self, inclusive, calls, name], i) => {
      assert.equal(number(self), rows[i].self[event]);
      const fits = (row) =>
        name.includes(row.name.split("/").at(-1)) &&
        row.self[event] === number(self) &&
        row.inclusive[event] === number(inclusive) &&
        row.calls === number(calls) &&
        row.exact !== inclusive.startsWith("≤");
      assert.ok(rows.some(fits), name);
    });
  }
});

test("keys alone sort, find and move through 100,000 functions", async (t) => {
  const lines = Array.from({ length: 100000 }, (_, i) => `main;f${i} ${i + 1}\n`);
  const page = await pageOf(t, lines.join(""));
  assert.equal(await selected(page), "f99999");
  assert.ok((await rowsOf(page, ".functions")).length < 60);
  await page.keyboard.press("ArrowDown");
  assert.equal(await selected(page), "f99998");
  await page.keyboard.press("End");
  assert.equal(await selected(page), "main");
  await page.keyboard.type("s");
  assert.equal((await rowsOf(page, ".functions"))[0][2], "main");
  await page.keyboard.type("/F123.$\n");
  assert.equal(await selected(page), "f1239");
  assert.equal(await page.textContent(".side .status"), "10 functions");
  await page.keyboard.type("4");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  assert.equal(await selected(page), "main");
  await page.keyboard.press("?");
  assert.match(await page.innerText("dialog[open]"), /Find a function/);
});

test("a name that is too long for its column keeps its class and method in sight", async (t) => {
  const scope = "some_very::long_path::".repeat(4);
  const names = [
    ["java.util.List com.sun.tools.javac.code.", "Types$Subst.visit", "(java.util.List, int)"],
    [scope, "Map<K,V>::insert", ""],
    [`void ${scope}Handle<${scope}Node>::`, "split", `<${scope}Leaf>(${scope}Key) const`],
    [`${scope}(anonymous namespace)::`, "Lexer::next", "(char const*) [clone .isra.0]"],
    ["example.org/some/very/long/path/to/a/server.", "(*Pool).Serve", ""],
    ["", "load settings.json", ` (${"folder/".repeat(9)}main.py:12)`],
  ];
  const page = await pageOf(t, names.map((parts, i) => `${parts.join("")} ${9 - i}\n`).join(""));
  for (const [i, parts] of names.entries()) {
    const cell = page.locator(".functions .list .name").nth(i);
    assert.equal(await cell.textContent(), parts.join(""));
    const isInSight = await cell.evaluate((node, core) => {
      const { childNodes } = node.querySelector(".label");
      const text = [...childNodes].find(({ data }) => data?.includes(core));
      const range = new Range();
      range.setStart(text, 0);
      range.setEnd(text, text.data.indexOf(core) + core.length);
      return range.getBoundingClientRect().right <= node.getBoundingClientRect().right;
    }, parts[1]);
    assert.ok(isInSight, parts[1]);
  }
});

test("names stay in sight deep in the tree, and children stand to the right", async (t) => {
  const path = (depth) => Array.from({ length: depth }, (_, i) => `f${i}`).join(";");
  const forks = Array.from({ length: 60 }, (_, i) => `${path(i + 1)};other 1\n`);
  const page = await pageOf(t, `${forks.join("")}${path(61)} 1000\n`);
  await page.keyboard.press("Enter");
  await tab(page, "Tree");
  const boxOf = (name) => page.locator(`.tree .name[title=${name}] .swatch`).boundingBox();
  const [parent, child] = [await boxOf("f59"), await boxOf("f60")];
  assert.ok(parent.x < child.x && child.x < 1280 - 200, `${parent.x}, ${child.x}`);
});

test("stacks follow the selection, and select", async (t) => {
  const page = await pageOf(t, STACKS);
  const at = (label, share, depth) =>
    pointAt(page, share, depth, { label, rootOnTop: label !== "Callers" });
  assert.match(await at("Flame graph", 0.3, 2), /^parse/);
  await click(page);
  assert.equal(await selected(page), "parse");
  await page.reload();
  assert.match(await at("Flame graph", 0.95, 2), /^parse Total 60 /);
  await tab(page, "Sandwich");
  assert.match(await at("Callers", 0.7, 1), /^main Total 60 /);
  assert.match(await at("Callers", 0.9, 1), /^parse Total 15 /);
  assert.match(await at("Callees", 0.6, 1), /^parse Total 15 /);
  assert.match(await at("Callees", 0.1, 1), /^read Total 40 /);
  await click(page);
  assert.match(await at("Callees", 0.9, 1), /^read Total 40 /);
  await page.keyboard.press("Enter");
  assert.match(await at("Callers", 0.5, 1), /^parse Total 40 /);
  await page.keyboard.type("102");
  assert.deepEqual(await chosenRow(page, ".tree"), ["30.00%", "30", "30", "read"]);
});

test("calls, source and instructions of a call graph", async (t) => {
  const page = await pageOf(t, GRAPH);
  assert.match(await page.innerText(".stage .notes"), /Estimate/);
  await page.keyboard.type("p4");
  assert.deepEqual(await rowsOf(page, ".callers"), [["90", "4", "22.5", "mainapp.c"]]);
  await page.keyboard.type("6");
  assert.deepEqual(await chosenRow(page, ".code"), ["70", "102", HOSTILE]);
  await page.keyboard.type("e");
  assert.deepEqual(await chosenRow(page, ".code"), ["7", "100", "text 100"]);
  await page.keyboard.type("7");
  await page.locator(".is-jump", { hasText: "20: taken 3 of 4" }).click();
  assert.deepEqual(await chosenRow(page, ".code"), ["7", "20", ""]);
  assert.equal(await page.locator("img").count(), 0);
});

test("without source, lines keep their costs", async (t) => {
  const page = await pageOf(t, GRAPH, "--no-source");
  await page.keyboard.type("6");
  assert.deepEqual(await rowsOf(page, ".code"), [
    ["app.c"],
    ["20.00%", "100", ""],
    ["70.00%", "102", ""],
  ]);
});

test("the call graph pans, zooms and selects", async (t) => {
  const page = await pageOf(t, STACKS.replaceAll("print", HOSTILE));
  await tab(page, "Call graph");
  const node = (text) => page.locator(".node", { hasText: text });
  const [caller, callee] = [await node("parse").boundingBox(), await node("read").boundingBox()];
  assert.ok(caller.y < callee.y);
  const edges = await page.locator(".edge").allTextContents();
  assert.deepEqual(edges.sort(), ["30.00%", "30.00%", "40.00%", "60.00%"]);
  await page.mouse.move(caller.x + 20, caller.y + 20);
  await page.mouse.down();
  await page.mouse.move(caller.x + 70, caller.y + 20, { steps: 2 });
  await page.mouse.up();
  assert.equal(Math.round((await node("read").boundingBox()).x - callee.x), 50);
  assert.equal(await selected(page), "read");
  await page.keyboard.press("+");
  assert.ok((await node("read").boundingBox()).width > callee.width * 1.2);
  await node("<img").click();
  assert.equal(await selected(page), HOSTILE);
  assert.equal(await page.locator("img").count(), 0);
});

test("a thread has its own figures, in either shape", async (t) => {
  const sample = (tid, leaf) => `app ${tid} 1.0: 1 cycles:\n\t1 ${leaf} (/a)\n\t2 main (/a)\n\n`;
  const part = (tid, leaf) =>
    `part: 1\nthread: ${tid}\nevents: Ir\nob=/a\nfn=main\ncfn=${leaf}\ncalls=0 0\n0 1\nfn=${leaf}\n0 1\n`;
  for (const make of [sample, part]) {
    const page = await pageOf(t, make(1, "x") + make(2, "y") + make(2, "y") + make(2, "x"));
    await page.getByLabel("Thread").selectOption({ index: 1 });
    await page.getByRole("button", { name: "Absolute" }).click();
    const rows = (await rowsOf(page, ".functions")).map((row) => [row[0], row[1], row.at(-1)]);
    assert.deepEqual(rows, [
      ["2", "2", "ya"],
      ["1", "1", "xa"],
      ["–", "3", "maina"],
    ]);
    assert.match(await pointAt(page, 0.1, 2, { rootOnTop: true }), /^y .*Total ~?2 .*66.67%/);
  }
});

test("a comparison shows changes, and what vanished", async (t) => {
  writeFileSync(join(folder, "base"), "m;gone 10\nm;up.isra.0 20\n");
  for (const input of [["m;up 50\n", "--base", "base"], ["m;gone 10 0\nm;up 20 50\n"]]) {
    const page = await pageOf(t, ...input);
    await page.keyboard.press("p");
    assert.deepEqual(await rowsOf(page, ".functions"), [
      ["+30", "+30", "up"],
      ["-10", "-10", "vanishedgone"],
      ["–", "+20", "m"],
    ]);
    assert.match(await pointAt(page, 0.95, 2, { rootOnTop: true }), /^gone .* 10 0 -10 vanished/);
    await click(page);
    assert.equal(await selected(page), "gone");
    await page.keyboard.type("2345");
  }
});

test("an empty profile, and a link that makes no sense", async (t) => {
  const page = await pageOf(t, STACKS, "--focus", "nothing");
  await page.keyboard.type("12345gsp");
  assert.match(await selected(page), /empty/);
  const other = await pageOf(t, GRAPH);
  await other.goto(`${other.url()}#fn=9&event=7&thread=3&view=x&zoom=9_x&row=99&group=y&sort=z`);
  await other.reload();
  assert.equal(await selected(other), "work");
});

test("the deep rows of a sandwich arrive without disturbing the view", async (t) => {
  const chain = (prefix) => Array.from({ length: 80 }, (_, i) => prefix + i).join(";");
  const page = await pageOf(t, `${chain("a")};mid 9\n${chain("a")};mid;${chain("b")} 1\n`);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60000);
  await tab(page, "Sandwich");
  assert.match(await pointAt(page, 0.5, 1, { label: "Callers" }), /^a79 /);
  await page.clock.runFor(1000);
  assert.ok(await page.locator(".tooltip").isVisible());
  assert.match(await pointAt(page, 0.4, 2, { label: "Callers" }), /^a78 /);
  await page.getByLabel("Callers").evaluate((node) => node.scrollTo(0, 0));
  assert.match(await pointAt(page, 0.5, 1, { label: "Callers", rootOnTop: true }), /^a0 /);
});
