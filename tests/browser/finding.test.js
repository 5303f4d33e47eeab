// Sorting, grouping and searching the table, and what the page says when there is nothing to show.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { testInChromium, write } from "./browsers.js";
import { folder } from "./command.js";

const NAMES = ".functions .list .label";
const CURRENT = ".functions [aria-selected=true] .label";

const GROUPED = write(
  ["html"],
  `events: Ir
ob=/bin/app
fl=parser.c
fn=parse
1 40
fn=scan_word
1 25
fn=scan_number
1 5
ob=/lib/libz.so
fl=inflate.c
fn=unpack
1 20
fn=check
1 10
`,
);

testInChromium("a comparison sorts by growth, and then by shrinkage", async (open) => {
  const page = write(["html"], "up 10 30\ndown 50 20\nsame 9 9\nrise 5 6\nfall 7 5\n");
  const visitor = await open(page);
  await visitor.sees(NAMES, "down", "up", "fall", "rise", "same");
  await visitor.click(".heading button", /Self/);
  await visitor.sees(NAMES, "up", "rise", "same", "fall", "down");
  await visitor.click(".heading button", /Self/);
  await visitor.sees(NAMES, "down", "fall", "same", "rise", "up");
});

testInChromium("arrows open groups, which a sort and a link keep", async (open) => {
  const visitor = await open(GROUPED);
  await visitor.press("g");
  await visitor.sees(NAMES, "parse", "scan_word", "scan_number");
  await visitor.sees(CURRENT, "parse");
  await visitor.press("End", "ArrowRight");
  await visitor.sees(NAMES, "parse", "scan_word", "scan_number", "unpack", "check");
  await visitor.click(".heading button", /Function/);
  await visitor.sees(NAMES, "check", "unpack", "parse", "scan_number", "scan_word");
  await visitor.reload();
  await visitor.sees(NAMES, "check", "unpack", "parse", "scan_number", "scan_word");
  await visitor.press("ArrowLeft", "ArrowLeft");
  await visitor.sees(NAMES, "check", "unpack");
});

testInChromium("the selection stays in sight when a long table is sorted", async (open) => {
  const lines = Array.from({ length: 200 }, (_, i) => `f${100 + i} ${i + 1}\n`);
  const visitor = await open(write(["html"], lines.join("")));
  await visitor.click(".heading button", /Function/);
  await visitor.find(NAMES, "f100");
  await visitor.click(".functions .label", "f299");
  await visitor.sees(CURRENT, "f299");
});

testInChromium("find goes by file and object too, and ignores blanks at the ends", async (open) => {
  const visitor = await open(GROUPED);
  const searches = [
    [" scan ", "scan_word", "scan_number"],
    ["parser.c", "parse", "scan_word", "scan_number"],
    ["libz", "unpack", "check"],
  ];
  for (const [text, ...names] of searches) {
    await visitor.press("/");
    await visitor.type(text);
    await visitor.sees(NAMES, ...names);
    await visitor.press("Escape");
  }
});

testInChromium("a group's row sums what the search shows", async (open) => {
  const visitor = await open(`${GROUPED}#group=file&percent=false&find=scan`);
  await visitor.sees(".functions .list .row > :first-child", "30", "25", "5");
});

testInChromium("Source says that a function has vanished", async (open) => {
  const kept = "events: Ir\nfl=a.c\nfn=kept\n1 10\n";
  writeFileSync(join(folder, "base"), `${kept}fn=gone\n5 90\n`);
  const visitor = await open(`${write(["html", "--base", "base"], kept)}#view=source`);
  await visitor.sees(".selection h2", "gone");
  await visitor.find(".stage .notes", /has vanished/);
});

testInChromium("a thread with no cost for the event says so", async (open) => {
  const part = (id, name, costs) =>
    `part: ${id}\nthread: ${id}\nevents: Ir Dw\nfn=${name}\n0 ${costs}\n`;
  const visitor = await open(write(["html"], part(1, "writer", "9 4") + part(2, "reader", "5 0")));
  await visitor.press("e");
  await visitor.choose("Thread", "2");
  await visitor.find(".selection h2", /^The thread .*2.* has no cost for Dw$/);
  assert.deepEqual(await visitor.texts(NAMES), []);
});
