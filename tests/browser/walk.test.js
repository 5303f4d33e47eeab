// Walks every pane, menu and list of both pages, in both browsers, at each size and in each theme.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { testInBoth, testInChromium, write } from "./browsers.js";
import { folder } from "./command.js";
import { accessibilityFaults, layoutFaults } from "./layout.js";

const WINDOWS = [
  { width: 1280, height: 720 },
  { width: 800, height: 900, hasTouch: true },
  { width: 400, height: 700, hasTouch: true },
];
const SHORT_WINDOWS = [
  { width: 800, height: 500 },
  { width: 400, height: 600 },
];
const COMPARISON_PANES = {
  "Flame graph": ".flame",
  Tree: ".tree .list .row",
  Sandwich: ".sandwich .flame",
  Calls: ".callers .list .row",
  "Call graph": ".node.selected",
  Source: ".lines .list .row",
};
const PANES = { ...COMPARISON_PANES, Instructions: ".instructions .list .row" };

// It fills the page as far as a profile can: threads, events, long names and counts, and recursion.
const SORT = "void shop::orders::Book<std::pair<int, long> >::sort_by_price(Order*, Order*, long)";
const thread = (id, scale) => `part: ${id}
thread: ${id}
positions: instr line
events: Ir Dr D1mr
ob=/opt/shop/libshop.so
fl=shop.cpp
fn=main
0x10 2 1000 100 10
cfn=${SORT}
calls=1234567 0x20 10
0x14 3 ${150000000 * scale} 40000000 3000
fn=${SORT}
0x20 10 ${100000000 * scale} 30000000 2000
jcnd=3/4 0x20 10
0x20 10
cfn=${SORT}
calls=7654321 0x20 10
0x24 11 ${70000000 * scale} 20000000 1000
cob=/lib/libc.so.6
cfn=__memcmp_avx2_movbe
calls=123456789 0x40 0
0x28 12 ${50000000 * scale} 10000000 1000
ob=/lib/libc.so.6
fl=???
fn=__memcmp_avx2_movbe
0x40 0 ${50000000 * scale} 10000000 1000
`;
const LINE = "  total += compare(first, last, pivot); // and a remark that is longer than a phone";
writeFileSync(join(folder, "shop.cpp"), `${LINE}\n`.repeat(20));
writeFileSync(join(folder, "new.callgrind"), thread(1, 1) + thread(2, 2));
writeFileSync(join(folder, "old.callgrind"), thread(1, 3) + thread(2, 4));
const REPORT = write(["html", "new.callgrind"]);
const COMPARISON = write(["html", "--base", "old.callgrind", "new.callgrind"]);
const FLAME = write(["flame", "new.callgrind"]);

async function checkLayout(visitor, where) {
  await visitor.until(async () =>
    assert.deepEqual({ [where]: await layoutFaults(visitor.page) }, { [where]: [] }),
  );
}

async function checkAll(visitor, where) {
  const { page } = visitor;
  await checkLayout(visitor, where);
  const faults = await accessibilityFaults(page);
  await page.evaluate(() => (document.documentElement.style.colorScheme = "dark"));
  faults.push(...(await accessibilityFaults(page, { contrastAlone: true })));
  await page.evaluate(() => (document.documentElement.style.colorScheme = "light"));
  assert.deepEqual({ [where]: faults }, { [where]: [] });
}

async function walkPanes(visitor, check, others = PANES) {
  const hasTableTab = (await visitor.texts("[role=tab]")).includes("Functions");
  const panes = { ...(hasTableTab && { Functions: ".functions .list .row" }), ...others };
  for (const [label, content] of Object.entries(panes)) {
    await visitor.showTab(label);
    await visitor.find(content);
    await check(visitor, label);
  }
}

async function visitDialog(visitor, button, check) {
  await visitor.click("button", button);
  await visitor.find("dialog[open]");
  await check(visitor, String(button));
  await visitor.clickAt({ x: 1, y: 1 });
  await visitor.sees("dialog[open]");
}

async function walkDialogs(visitor, check) {
  for (const button of [/^More/, /^Actions/, "?"]) await visitDialog(visitor, button, check);
}

for (const window of WINDOWS) {
  testInBoth(`the report at ${window.width} px`, async (open) => {
    const visitor = await open(REPORT, window);
    await visitor.click("button", "Absolute");
    await walkPanes(visitor, checkAll);
    await walkDialogs(visitor, checkAll);
  });

  testInBoth(`the flame page at ${window.width} px`, async (open) => {
    const visitor = await open(`${FLAME}#search=memcmp`, window);
    await visitor.clickAt(await visitor.findBox(/sort_by_price/));
    await visitor.find("button", "Reset zoom");
    await checkAll(visitor, "Flame graph");
    await visitDialog(visitor, /^Actions/, checkAll);
    await visitDialog(visitor, "?", checkAll);
    await visitor.click("button", /^Actions/);
    await visitor.click(".menu button", /^Focus on it/);
    await visitor.click("button", "Tree");
    await visitor.find(".chip");
    await checkAll(visitor, "Tree");
  });
}

testInChromium("a comparison at each width", async (open) => {
  const visitor = await open(`${COMPARISON}#percent=false`);
  await checkAll(visitor, "Flame graph");
  for (const { width, height } of WINDOWS) {
    const check = (_, where) => checkLayout(visitor, `${where} at ${width} px`);
    await visitor.resize(width, height);
    await walkPanes(visitor, check, COMPARISON_PANES);
  }
});

testInBoth("short windows", async (open) => {
  const visitor = await open(REPORT);
  for (const { width, height } of SHORT_WINDOWS) {
    const check = (_, where) => checkLayout(visitor, `${where} at ${width} px`);
    await visitor.resize(width, height);
    await walkPanes(visitor, check);
    await walkDialogs(visitor, check);
  }
});
