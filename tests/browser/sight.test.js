// What matters is in sight, and can be read.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { testInBoth, testInChromium, write } from "./browsers.js";
import { folder } from "./command.js";
import { layoutFaults } from "./layout.js";

const SELECTED = ".selection h2";
const range = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const chain = (count) => range(count, (i) => `f${i}`).join(";");

/** The red, green and blue of a flame graph at some points of the window, over the page's own. */
function colorsAt(visitor, points) {
  return visitor.page.$eval(
    "canvas",
    (canvas, points) => {
      const { left, top } = canvas.getBoundingClientRect();
      const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", {
        willReadFrequently: true,
      });
      pen.fillStyle = getComputedStyle(document.body).backgroundColor;
      pen.fillRect(0, 0, canvas.width, canvas.height);
      pen.drawImage(canvas, 0, 0);
      return points.map(({ x, y }) => [
        ...pen.getImageData(x - left, y - top, 1, 1).data.slice(0, 3),
      ]);
    },
    points,
  );
}

/** As WCAG defines it. */
function contrast(...colors) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const lights = colors.map((color) => {
    const [red, green, blue] = color.map((channel) => linear(channel / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  });
  return Math.max(...lights) / Math.min(...lights);
}

testInChromium("the file of an inlined line stays in sight with it", async (open) => {
  for (const name of ["own.c", "inline.h"])
    writeFileSync(join(folder, name), range(100, (i) => `${name} ${i + 1}\n`).join(""));
  const lines = range(100, (i) => `${i + 1} 1\n`).join("");
  const profile = `events: Ir\nfl=own.c\nfn=work\n${lines}fi=inline.h\n${lines}70 500\n`;
  const visitor = await open(`${write(["html"], profile)}#view=source`);
  await visitor.find(".code [aria-selected=true] .name", "inline.h 70");
  await visitor.find(".code .title", /^Inlined from inline\.h/);
  await visitor.scroll(await visitor.find(".code .list"), { deltaY: -2400 });
  await visitor.find(".code .name", /^own\.c/);
  await visitor.find(".code .title", /^own\.c/);
});

testInBoth("a long line scrolls to its end, and a long count is whole", async (open) => {
  writeFileSync(join(folder, "long.c"), `${"start ".repeat(30)}end\n`);
  const page = write(["html"], "events: Ir\nfl=long.c\nfn=work\n1 123456789\n");
  const visitor = await open(`${page}#view=source&percent=false`);
  await visitor.find(".code .number", "123,456,789");
  assert.deepEqual(await layoutFaults(visitor.page), []);
  const list = await visitor.find(".code .list");
  await visitor.until(async () => {
    await visitor.scroll(list, { deltaX: 2000 });
    const end = await visitor.page.$eval(".code .is-code > :last-child", (node) => {
      const text = new Range();
      text.selectNodeContents(node);
      return text.getBoundingClientRect().right;
    });
    assert.ok(end <= list.right, `the line ends at ${end}`);
  });
});

testInChromium("several events leave room for names and for source", async (open) => {
  const name = `shop::${"detail::".repeat(12)}sort(int*, int*)`;
  writeFileSync(join(folder, "wide.c"), "total += price;\n");
  const profile = `events: A B C D\nfl=wide.c\nfn=${name}\n1${" 12345678".repeat(4)}\ncfn=rest\ncalls=1 1\n1 1\nfn=rest\n1 1\n`;
  const visitor = await open(`${write(["html"], profile)}#view=source&percent=false&also=1_2_3`);
  const { left } = await visitor.find(".code .name", "total += price;");
  assert.ok(left < 1280 - 180, `the source starts at ${left}`);

  await visitor.resize(400, 700);
  await visitor.showTab("Functions");
  const list = await visitor.find(".functions .list");
  for (const deltaX of [0, 400]) {
    await visitor.scroll(list, { deltaX });
    await visitor.find(".functions .heading button", deltaX ? "Calls" : "▾ A");
    const label = await visitor.find(".functions .label", name);
    assert.ok(label.left >= 0 && label.right <= 400, `from ${label.left} to ${label.right}`);
  }
});

testInChromium("the flame graph can take the whole window", async (open) => {
  const visitor = await open(write(["html"], "main;work 1\n"));
  await visitor.click("button", "⤢");
  for (const width of [1280, 800, 400]) {
    await visitor.resize(width, 700);
    const { left, right, top, bottom } = await visitor.find(".flame");
    assert.ok(right - left > 0.9 * width && bottom - top > 450, `at ${width} px`);
  }
});

testInChromium("a page opens at the root, though the hottest function lies deep", async (open) => {
  const visitor = await open(write(["html"], `${chain(70)};hot 10\nf0;cold 9\n`));
  await visitor.sees(SELECTED, "hot");
  await visitor.findBox("all");
  await visitor.findBox("cold");
});

testInBoth("a deep box of a recursive function stays in sight, by click and link", async (open) => {
  const recursion = (depth) => range(depth, () => "walk").join(";");
  const visitor = await open(write(["html"], `${recursion(80)};leaf 5\n${recursion(2)} 6\n`));
  const graph = await visitor.find(".flame");
  await visitor.until(async () => {
    await visitor.scroll(graph, { deltaY: 2000 });
    assert.ok((await visitor.boxes()).some(({ text }) => text === "leaf"));
  });
  const { x, y } = await visitor.findBox("leaf");
  await visitor.clickAt({ x, y: y - 18 }, { count: 2 });
  await visitor.find("button", "Reset zoom");
  await visitor.sees(SELECTED, "walk");
  await visitor.findBox("leaf");
  await visitor.reload();
  await visitor.findBox("leaf");
});

testInChromium("in the reversed tree, an only child stands right of its parent", async (open) => {
  const page = write(["html"], "main;parse;read 6\nmain;print;read 4\n");
  const visitor = await open(`${page}#view=tree&reverse=true`);
  await visitor.click(".tree .label", "parse");
  await visitor.sees(".tree .label", "all", "read", "parse", "main", "print");
  const [all, read, parse, main, print] = (await visitor.all(".tree .label")).map(
    ({ left }) => left,
  );
  assert.ok(all < read && read < parse && parse < main && print === parse);
  // A line leads from parse past main to print, which is the last.
  const rowsWith = (guide) =>
    visitor.page.$$eval(`.tree .row:has(${guide}) .label`, (all) => all.map((n) => n.textContent));
  assert.deepEqual(await rowsWith(".passes"), ["parse", "main"]);
  assert.deepEqual(await rowsWith(".joins"), ["read", "parse", "main", "print"]);
});

const SLIVERS = write(
  ["flame"],
  `${range(18, (i) => `a${i};match 1\n`).join("")}b 400000\nc;match 100000\nd;match 300000\ne;f 100000\ne;g;match 1\ne;h 100000\n`,
);

testInChromium("a search steps to the largest matches first", async (open) => {
  const visitor = await open(`${SLIVERS}#search=match`);
  for (const caller of ["d", "c"]) {
    await visitor.press("n");
    await visitor.seesBoxes(["all", caller, "match"]);
  }
});

testInChromium("a match too thin to draw is marked where it lies", async (open) => {
  const visitor = await open(`${SLIVERS}#search=match`);
  const { x, y } = await visitor.findBox("h");
  // It lies between f and h.
  const colors = await colorsAt(visitor, [
    { x: x - 6, y },
    { x: x + 40, y },
  ]);
  const isMagenta = ([red, green, blue]) => red > 200 && green < 40 && blue > 200;
  assert.deepEqual(colors.map(isMagenta), [true, false]);
});

testInChromium("faded boxes can be read in either theme", async (open) => {
  const visitor = await open(write(["flame"], "main;parse;read 1\nmain;print 1\n"));
  await visitor.clickAt(await visitor.findBox("read"));
  await visitor.seesBoxes(["all", "main", "parse", "read"]);
  for (let themes = 2; themes--; await visitor.press("d")) {
    for (const { text, x, y, ink } of await visitor.boxes()) {
      const [ground] = await colorsAt(visitor, [{ x: x + 200, y }]);
      const ratio = contrast(ground, [...Buffer.from(ink.slice(1), "hex")]);
      assert.ok(ratio >= 4.5, `${text}: ${ink} on ${ground} has ${ratio}`);
    }
  }
});

testInBoth("a tooltip follows a scroll, and goes with its pane", async (open) => {
  const visitor = await open(write(["html"], `${chain(80)} 1\nf0 2\n`));
  const { x, y } = await visitor.findBox("f5");
  await visitor.page.mouse.move(x, y);
  await visitor.seesTooltip(/^f5 /);
  await visitor.page.$eval(".flame", (node) => node.scrollBy(0, 10 * 18));
  await visitor.seesTooltip(/^f15 /);
  await visitor.press("4");
  await visitor.seesTooltip(/^$/);
});

testInChromium("a tooltip stays in the window", async (open) => {
  const page = write(["flame"], `${range(40, (i) => `${"long_".repeat(60)}${i}`).join(";")} 1\n`);
  const visitor = await open(page, { width: 400, height: 400 });
  const { left, right, top, bottom } = await visitor.find("canvas");
  for (const x of [left + 2, right - 2]) {
    for (const y of [top + 2, (top + bottom) / 2, bottom - 22]) {
      await visitor.page.mouse.move(x, y);
      await visitor.seesTooltip(/^long_/);
      const box = await (await visitor.page.$(".tooltip")).boundingBox();
      const isInside =
        Math.min(box.x, box.y, 400 - box.x - box.width, 400 - box.y - box.height) >= 0;
      assert.ok(isInside, JSON.stringify(box));
    }
  }
});

const CALLS = write(["html"], "main;work;parse;scan 2\nmain;work;print 1\nmain;work 4\n");

testInChromium("the Calls pane shows the keyboard's focus", async (open) => {
  const visitor = await open(CALLS);
  await visitor.press("4");
  await visitor.sees(".edges [aria-selected=true] .label", "main");
  await visitor.press("Tab");
  await visitor.sees(".edges :focus [aria-selected=true] .label", "parse");
});

testInChromium("Sandwich zooms, and its link keeps the zoom", async (open) => {
  const visitor = await open(`${CALLS}#view=sandwich`);
  await visitor.clickAt(await visitor.findBox("parse", "Callees"));
  await visitor.reload();
  await visitor.seesBoxes(["work", "parse", "scan"], "Callees");
  await visitor.sees(SELECTED, "work");
  await visitor.click("button", "Reset zoom");
  await visitor.findBox("print", "Callees");
});

testInBoth("the call graph refits on a resize, with two lines for a long name", async (open) => {
  const page = write(["html"], "main;shop::OrderBook::sort_by_price_and_time 1\n");
  const visitor = await open(`${page}#view=graph`);
  await visitor.sees(".node.selected .name", "shop::OrderBook::", "sort_by_price_and_time");
  for (const [width, height] of [
    [1100, 380],
    [400, 500],
    [1280, 720],
  ]) {
    await visitor.resize(width, height);
    await visitor.until(async () => {
      const [frame, nodes] = [await visitor.find(".viewport"), await visitor.all(".node")];
      const middleOf = (start, end) =>
        (Math.min(...nodes.map((node) => node[start])) +
          Math.max(...nodes.map((node) => node[end]))) /
        2;
      assert.equal(nodes.length, 2);
      assert.ok(nodes.every(({ top, bottom }) => top > frame.top && bottom < frame.bottom));
      assert.ok(Math.abs(middleOf("top", "bottom") - frame.y) < 3, `not centred at ${width} px`);
    });
  }
});
