// Keys, clicks, touches and the clipboard, in which browsers differ.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { testInBoth, testInChromium, write } from "./browsers.js";
import { folder } from "./command.js";

const PHONE = { width: 400, height: 700, hasTouch: true };
const LONG = `void shop::${"detail::".repeat(12)}sort(int*, int*)`;
const STACKS = `main;parse;scan;read 50\nmain;print;${LONG} 30\nmain;print 20\n`;
const REPORT = write(["html"], STACKS);
const FLAME = write(["flame"], STACKS);

writeFileSync(join(folder, "app.c"), "int first;\nint second;\nint third;\n");
const CODE = write(
  ["html"],
  "events: Ir Dr D1mr\nfl=app.c\nfn=work\n1 10 5 1\n2 20 5 1\n3 10 5 1\nfn=rest\n1 1 1 1\n",
);

const SELECTED = ".selection h2";

testInBoth("the menu copies a name and a stack", async (open) => {
  const visitor = await open(FLAME);
  await visitor.clickAt(await visitor.findBox("scan"), { button: "right" });
  await visitor.click(".menu button", "Copy this stack");
  await visitor.hasCopied("main\nparse\nscan\n");
  await visitor.clickAt(await visitor.findBox(/sort/), { button: "right" });
  await visitor.click(".menu button", "Copy its name");
  await visitor.hasCopied(LONG);
});

testInBoth("Ctrl+C copies the name in use, and a marked name is copied whole", async (open) => {
  const visitor = await open(REPORT);
  await visitor.press("Control+c");
  await visitor.hasCopied("read");
  await visitor.press("1", "ArrowDown", "Control+c");
  await visitor.hasCopied("main");

  const { left, right, y } = await visitor.find(".functions .label", LONG);
  await visitor.drag({ x: left + 1, y }, { x: right - 1, y });
  await visitor.press("Control+c");
  await visitor.hasCopied(LONG);
});

testInBoth("marked source is copied without its figures, as is all of it", async (open) => {
  const visitor = await open(`${CODE}#view=source`);
  const from = await visitor.find(".code .name", "int first;");
  const to = await visitor.find(".code .name", "int second;");
  await visitor.drag({ x: from.left + 1, y: from.y }, { x: to.right - 1, y: to.y });
  await visitor.press("Control+c");
  await visitor.hasCopied("int first;\nint second;");
  await visitor.click("button", "Copy");
  await visitor.hasCopied("int first;\nint second;\nint third;");
});

testInBoth("typing in the event menu chooses the event, and is no shortcut", async (open) => {
  const visitor = await open(CODE);
  // A menu forgets what was typed after a pause, which a busy machine may make.
  await visitor.until(async () => {
    await visitor.go(CODE);
    await visitor.page.focus("select[aria-label=Event]");
    await visitor.type("D1mr");
    assert.match(String(await visitor.texts(".summary")), /^4 D1mr/);
  });
  await visitor.find("button[aria-pressed=false]", "Reverse");
});

testInBoth("Backspace returns to the previous selection, and never leaves", async (open) => {
  const visitor = await open(REPORT);
  for (let round = 0; round < 2; round++) {
    await visitor.press("ArrowDown");
    await visitor.sees(SELECTED, LONG);
    await visitor.press("Backspace");
    await visitor.sees(SELECTED, "read");
    await visitor.press("Backspace");
  }
});

testInBoth("a double click on a caller goes up once", async (open) => {
  const visitor = await open(REPORT);
  await visitor.showTab("Calls");
  await visitor.click(".callers .label", "scan", { count: 2 });
  await visitor.sees(SELECTED, "scan");
});

const chain = (count) => Array.from({ length: count }, (_, i) => `f${i}`).join(";");
const CHAIN = write(["html"], `${chain(9)} 1\n`);

testInBoth("a double click on a caller in the call graph goes up once", async (open) => {
  const visitor = await open(`${CHAIN}#view=graph&fn=5`);
  await visitor.click(".node .name", "f4", { count: 2 });
  await visitor.sees(SELECTED, "f4");
});

testInBoth("a right click offers the actions of the function under it", async (open) => {
  const visitor = await open(REPORT);
  const targets = [
    ["Flame graph", ".functions .label", "print"],
    ["Tree", ".tree .label", "parse"],
    ["Calls", ".callers .label", "scan"],
    ["Call graph", ".node .name", "parse"],
  ];
  for (const [pane, selector, name] of targets) {
    await visitor.showTab(pane);
    await visitor.click(selector, name, { button: "right" });
    await visitor.sees(".menu .caption", name);
    await visitor.press("Escape");
    await visitor.sees("dialog[open]");
  }
  await visitor.sees(SELECTED, "read");
  await visitor.click(".functions .label", "scan", { button: "right" });
  await visitor.clickAt({ x: 1, y: 1 }, { button: "right" });
  await visitor.sees("dialog[open]");
});

testInChromium("the menu key offers the actions of the current row", async (open) => {
  const visitor = await open(REPORT);
  await visitor.press("ArrowDown", "ArrowDown", "ContextMenu");
  await visitor.sees(".menu .caption", "print");
});

testInBoth("the theme survives a reload", async (open) => {
  const visitor = await open(FLAME);
  const background = () => visitor.page.$eval("body", (body) => getComputedStyle(body).background);
  const before = await background();
  await visitor.click("button", "◐");
  const after = await background();
  assert.notEqual(after, before);
  await visitor.reload();
  assert.equal(await background(), after);
});

testInBoth("Ctrl+F goes to the pane in use, and Escape ends its search", async (open) => {
  const visitor = await open(CODE);
  const focused = () => visitor.page.evaluate(() => document.activeElement.ariaLabel);
  await visitor.press("Control+f");
  assert.match(await focused(), /^Find a function/);
  await visitor.press("Escape", "1", "Control+f");
  assert.match(await focused(), /^Search/);
  await visitor.press("Escape", "3", "Control+f");
  await visitor.type("third");
  await visitor.sees(".code [aria-selected=true] .match", "int third;");
  await visitor.press("Escape");
  await visitor.sees(".code .match");
});

testInChromium("where the table is folded away, the keys go to the pane", async (open) => {
  const visitor = await open(REPORT, { width: 400 });
  await visitor.press("ArrowDown");
  await visitor.seesTooltip(/^main /);
  await visitor.press("Control+f", "Escape", "ArrowDown", "ArrowDown");
  await visitor.seesTooltip(/^parse /);
});

testInBoth("the first touch shows a tooltip, and a touch elsewhere hides it", async (open) => {
  const visitor = await open(FLAME, PHONE);
  await visitor.clickAt(await visitor.findBox("scan"));
  await visitor.seesBoxes(["all", "main", "parse", "scan", "read"]);
  await visitor.seesTooltip(/^scan Total 50 /);
  await visitor.click("h1");
  await visitor.seesTooltip(/^$/);
});

testInBoth("a finger selects in the call graph, and pans it", async (open) => {
  const visitor = await open(`${REPORT}#view=graph`, PHONE);
  await visitor.click(".node .name", "parse");
  await visitor.sees(SELECTED, "parse");
  const before = await visitor.find(".node .name", "scan");
  await visitor.drag(before, { x: before.x + 60, y: before.y });
  await visitor.until(async () =>
    assert.equal(Math.round((await visitor.find(".node .name", "scan")).x - before.x), 60),
  );
  await visitor.sees(SELECTED, "parse");
});
