// The table beside the panes: lines, several events, groups and their sums.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, open, quern, ROOT, rowsOf } from "./support.js";

const CALC = join(ROOT, "examples/calc.callgrind");
const GRAPH = `events: Ir D1mr
fl=app.c
fn=main
2 10 1
cfn=work
calls=4 100
3 90 8
fn=work
100 20 7
102 70 1
`;

const chosenRow = (page, table) =>
  page.locator(`${table} [aria-selected=true] > *`).allTextContents();
const count = (cost) => (cost ? cost.toLocaleString("en-US") : "–");

async function pageOf(t, input, ...options) {
  quern(["html", "-o", "a.html", ...options], input);
  const page = await open(t, "a.html");
  await page.keyboard.press("p");
  return page;
}

async function addEvent(page, name) {
  await page.getByRole("button", { name: "More events" }).click();
  await page.getByRole("menuitemcheckbox", { name }).click();
  await page.keyboard.press("Escape");
}

test("lines are ranked as by report --by line, and lead to their source", async (t) => {
  const page = await pageOf(t, "", "--source-dir", join(ROOT, "examples"), CALC);
  await page.getByLabel("Event", { exact: true }).selectOption("D1mr: L1 data cache read misses");
  await page.getByLabel("Group").selectOption("Line");
  const { rows } = JSON.parse(quern(["report", "--json", "--by", "line", "-e", "D1mr", CALC]));
  const shown = await rowsOf(page, ".functions");
  assert.ok(shown.length > 20);
  shown.forEach(([cost, name], i) => {
    assert.equal(cost, count(rows[i].self.D1mr));
    const fits = (row) =>
      count(row.self.D1mr) === cost && name.includes(`${row.line || "(no line)"}${row.name}`);
    assert.ok(rows.some(fits), name);
  });

  await page.getByLabel("Event", { exact: true }).selectOption("Ir");
  await page.locator(".functions .list .row", { hasText: "calc.c:27" }).click();
  await page.reload();
  assert.match((await chosenRow(page, ".functions"))[1], /^calc.c:27write_formula/);
  assert.match((await chosenRow(page, ".code")).join(" "), /^367,906 27 .*return stpcpy/);
});

test("a comparison ranks lines by their change", async (t) => {
  writeFileSync(join(folder, "base"), GRAPH.replace("100 20 7\n102 70", "100 75 7\n102 15"));
  const page = await pageOf(t, GRAPH.replace("2 10 1", "2 11 1"), "--base", "base");
  await page.getByLabel("Group").selectOption("Line");
  assert.deepEqual(await rowsOf(page, ".functions"), [
    ["-55", "app.c:100work"],
    ["+55", "app.c:102work"],
    ["+1", "app.c:2main"],
  ]);
});

test("several events stand side by side, in the table and in Source", async (t) => {
  const page = await pageOf(t, GRAPH, "--no-source");
  await addEvent(page, "D1mr L1 data cache read misses");
  await page.reload();
  assert.deepEqual(await rowsOf(page, ".functions"), [
    ["90", "90", "8", "4", "workapp.c"],
    ["10", "100", "1", "–", "mainapp.c"],
  ]);
  await page.getByRole("tab", { name: "Source" }).click();
  assert.deepEqual((await rowsOf(page, ".code")).slice(1), [
    ["20", "7", "100", ""],
    ["70", "1", "102", ""],
  ]);
  await page.getByRole("button", { name: "Inclusive" }).click();
  assert.deepEqual((await rowsOf(page, ".functions"))[0], ["10", "100", "9", "–", "mainapp.c"]);
  await page.getByLabel("Group").selectOption("Line");
  await page.getByRole("button", { name: "D1mr" }).click();
  assert.deepEqual((await rowsOf(page, ".functions"))[0], ["20", "7", "app.c:100work"]);
});

test("a group's row sums what the search shows, and a stack counts once", async (t) => {
  const sample = (period, ...names) =>
    `a 1 1.000000: ${period} cycles: \n${names.map((name) => `\t1 ${name} (/app)\n`).join("")}\n`;
  const input = sample(1, "get_a", "main") + sample(2, "get_b", "get_a", "main");
  const page = await pageOf(
    t,
    input + sample(4, "put", "get_b", "main") + sample(8, "put", "main"),
  );
  await page.getByLabel("Group").selectOption("Object");
  assert.deepEqual((await rowsOf(page, ".functions"))[0].slice(0, 2), ["15", "15"]);
  await page.getByLabel("Find a function").fill("get_");
  assert.deepEqual((await rowsOf(page, ".functions"))[0].slice(0, 2), ["3", "7"]);
});

test("every function of a small program has instructions, with names and untaken jumps", async (t) => {
  const steps = Array.from({ length: 30 }, (_, i) => i);
  const functions = steps.map((i) => `void f${i}(int n) { if (n < 99) getpid(); }\n`);
  const calls = steps.map((i) => `for (int k = 0; k <= ${i}; k++) f${i}(n);`);
  const text = `#include <unistd.h>\n${functions.join("")}int main(int n, char **v) { ${calls.join("\n")} }\n`;
  writeFileSync(join(folder, "p.c"), text);
  const run = (command) => execFileSync("sh", ["-c", command], { cwd: folder });
  run("cc -g -O0 p.c -o p");
  run(
    "valgrind -q --tool=callgrind --dump-instr=yes --collect-jumps=yes --callgrind-out-file=p.out ./p",
  );
  const page = await pageOf(t, "", "p.out");
  await page.setViewportSize({ width: 1280, height: 1200 });
  await page.getByRole("tab", { name: "Instructions" }).click();
  await page.keyboard.type("/^f2$\n");
  assert.match(await page.innerText(".code"), /(call|bl) +\w+ <getpid@plt>/);
  await page.locator(".is-jump", { hasText: "taken 0 of 3" }).click();
  assert.match((await chosenRow(page, ".code")).at(-1), /^nop/);
});
