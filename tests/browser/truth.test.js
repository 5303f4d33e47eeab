// Every figure in a picture equals the command's, or is marked as a bound that holds.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, open, pointAt, quern, ROOT, rowsOf } from "./support.js";

const EVENTS = ["samples", "cycles", "faults"];
const ON_TOP = { rootOnTop: true };

function dice(seed) {
  return (count) => (seed = (seed * 48271) % 0x7fffffff) % count;
}

/** The text of perf script. A few stacks are heavy, and the rest are all different. */
function writeProfile(name, roll, { samples, depth, functions }) {
  const stack = (most) => Array.from({ length: 1 + roll(most) }, () => roll(1 + roll(functions)));
  const heavy = Array.from({ length: 12 }, () => stack(5));
  const lines = Array.from({ length: samples }, (_, i) => {
    const frames = i % 3 ? [...heavy[roll(12)].slice(0, 2), ...stack(depth)] : heavy[roll(12)];
    const thread = i < 3 ? i : roll(3);
    const head = `t${thread} ${thread + 1} 1.000000: ${1 + roll(9)} ${EVENTS[1 + (i % 2)]}: \n`;
    return head + frames.reduce((text, id) => `\t1 f${id} (/app)\n${text}`, "\n");
  });
  writeFileSync(join(folder, name), lines.join(""));
}

function stacksOf(words) {
  return quern(["convert", "--to", "folded", ...words])
    .split("\n")
    .filter(Boolean)
    .map((line) => ({ frames: line.split(" ")[0].split(";"), cost: Number(line.split(" ")[1]) }));
}

const sumOf = (stacks, keeps) =>
  stacks.reduce((sum, { frames, cost }) => sum + (keeps(frames) ? cost : 0), 0);

/** Returns whether the figure is a bound. */
function check(text, truth, what, slack = 0) {
  const value = Number(text.replace(/[≥,%]/g, ""));
  const isBound = text.startsWith("≥");
  assert.ok(
    isBound ? value <= truth + 1e-9 : Math.abs(value - truth) <= slack,
    `${what}: ${text}, not ${truth}`,
  );
  return isBound;
}

const checkShare = (text, truth, what) => check(text, 100 * truth, what, 0.00501);

async function checkColumnOfBoxes(page, stacks, place, reverse, seen) {
  const path = [];
  for (let depth = 1; depth < 7; depth++) {
    const [, name, total] =
      /^(.*?) (?:\/app )?Total (\S+)/.exec(
        await pointAt(page, place, depth, { rootOnTop: !reverse }),
      ) ?? [];
    if (!name || name === "(frames left out)") return;
    path.push(name);
    const truth = sumOf(stacks, (frames) =>
      path.every((one, i) => frames.at(reverse ? -1 - i : i) === one),
    );
    const isBound = check(total, truth, path.join(";"));
    assert.ok(!isBound || (reverse && depth > 1), "a leaf's cost, and a whole stack's, are exact");
    seen[isBound ? "bounds" : "exact"]++;
  }
}

async function checkSandwich(page, words, name, roll, seen) {
  const [row] = JSON.parse(quern(["calls", "--json", name, ...words])).rows;
  for (const [label, list] of [
    ["Callers", row.callers],
    ["Callees", row.callees],
  ]) {
    const text = await pointAt(page, roll(900) / 1000, 1, {
      label,
      rootOnTop: label === "Callees",
    });
    const [, other, total] = /^(f\d+) \/app Total (\S+)/.exec(text) ?? [];
    if (!other) continue;
    const truth = list.find((edge) => edge.name === other).inclusive[words[1]];
    seen[check(total, truth, `${label} of ${name}: ${other}`) ? "bounds" : "exact"]++;
  }
}

for (const [title, seed, size, rounds] of [
  ["a small profile", 1, { samples: 200, depth: 6, functions: 7 }, 8],
  ["another", 2, { samples: 900, depth: 12, functions: 30 }, 6],
  ["one that has to be cut", 3, { samples: 60000, depth: 44, functions: 300 }, 4],
]) {
  test(`the page of ${title} agrees with the command`, async (t) => {
    const roll = dice(seed * 7919);
    writeProfile(`${seed}.txt`, roll, size);
    quern(["convert", `${seed}.txt`, "-o", `${seed}.pb`]);
    quern(["html", `${seed}.txt`, "-o", `${seed}.html`]);
    const page = await open(t, `${seed}.html`);
    const seen = { exact: 0, bounds: 0 };
    for (let round = 0; round < rounds; round++) {
      const [event, thread, reverse] = [EVENTS[roll(3)], roll(4), round % 2 === 1];
      const words = ["-e", event, ...(thread ? ["--label", `tid=^${thread}$`] : []), `${seed}.pb`];
      const stacks = stacksOf(words);
      await page.getByLabel("Event").selectOption(event);
      await page
        .getByLabel("Thread")
        .selectOption(thread ? `[t${thread - 1} tid=${thread}]` : "All threads");
      await page.getByRole("tab", { name: "Flame graph" }).click();
      if (round) await page.getByRole("button", { name: "Reverse" }).click();
      for (let i = 0; i < 3; i++)
        await checkColumnOfBoxes(page, stacks, roll(1000) / 1000, reverse, seen);

      const { frames } = stacks[roll(stacks.length)];
      const name = frames[roll(frames.length)];
      for (const search of [`^${name}$`, `[${roll(10)}${roll(10)}]$`]) {
        await page.getByLabel("Search (regular").fill(search);
        const [, share] = /^Matched (\S+)$/.exec(
          await page.locator(".pane .pane .status").innerText(),
        );
        const pattern = new RegExp(search);
        const truth =
          sumOf(stacks, (all) => all.some((one) => pattern.test(one))) / sumOf(stacks, () => true);
        assert.ok(!checkShare(share, truth, search) || search[0] !== "^", "one function is exact");
      }
      await page.getByLabel("Search (regular").fill("");

      await page.getByLabel("Find a function").fill(`^${name}$`);
      await page.getByLabel("Find a function").press("Enter");
      const [[self, inclusive]] = await rowsOf(page, ".functions");
      const total = sumOf(stacks, () => true);
      checkShare(self.replace("–", "0"), sumOf(stacks, (all) => all.at(-1) === name) / total, name);
      checkShare(inclusive, sumOf(stacks, (all) => all.includes(name)) / total, name);
      await page.getByRole("tab", { name: "Sandwich" }).click();
      await checkSandwich(page, words, name, roll, seen);
    }
    assert.ok(seen.exact > 2 * rounds, JSON.stringify(seen));
    assert.equal(seen.bounds > 0, size.samples > 1000);
  });

  test(`a search in the SVG of ${title} agrees with the command`, async (t) => {
    const roll = dice(seed);
    const stacks = stacksOf([`${seed}.pb`]);
    quern([
      "flame",
      `${seed}.pb`,
      "--minwidth",
      "0.5",
      ...(seed % 2 ? [] : ["--reverse"]),
      "-o",
      `${seed}.svg`,
    ]);
    const page = await open(t, `${seed}.svg`);
    for (let round = 0; round < 12; round++) {
      const search = round % 2 ? `^f${roll(size.functions)}$` : `[${roll(10)}${roll(10)}]$`;
      page.once("dialog", (dialog) => dialog.accept(search));
      await page.keyboard.press("/");
      const [, share] = /^Matched: (\S+)$/.exec(await page.textContent("#matched"));
      const pattern = new RegExp(search);
      const truth =
        sumOf(stacks, (all) => all.some((one) => pattern.test(one))) / sumOf(stacks, () => true);
      assert.ok(!checkShare(share, truth, search) || search[0] !== "^", "one function is exact");
    }
  });
}

test("a search in a comparison gives both sides, and estimates are marked", async (t) => {
  const graph = (cost) =>
    `events: Ir\nfn=main\n1 10\ncfn=work\ncalls=1 1\n1 ${cost}\nfn=work\n1 ${cost}\n`;
  writeFileSync(join(folder, "base.out"), graph(10));
  for (const name of ["c.svg", "c.html"])
    quern(["flame", "--base", "base.out", "-o", name], graph(30));
  const picture = await open(t, "c.svg");
  picture.once("dialog", (dialog) => dialog.accept("work"));
  await picture.click("#search");
  assert.equal(await picture.textContent("#matched"), "Matched: 50.00% before, 75.00% after");
  assert.match(
    await picture.locator("title", { hasText: "work" }).textContent(),
    /before ~10, after ~30/,
  );
  assert.deepEqual(await picture.locator(".legend").allTextContents(), [
    "grew",
    "shrank",
    "new",
    "vanished",
    "unchanged",
  ]);
  const page = await open(t, "c.html");
  assert.match(await pointAt(page, 0.9, 2), /Total ~10 ~30 ~\+20/);
  await page.getByLabel("Search (regular").fill("work");
  assert.equal(await page.locator(".status").innerText(), "Matched 50.00% before, 75.00% after");
});

test("leaves stay whole where boxes are too narrow to draw", async (t) => {
  const lines = Array.from({ length: 130000 }, (_, i) => `main;g${i};malloc 1\n`).join("");
  quern(["flame", "--minwidth", "0.1", "--reverse", "-o", "m.html"], `${lines}main;work 80000\n`);
  assert.match(
    await pointAt(await open(t, "m.html"), 0.3, 1, ON_TOP),
    /^malloc Total 130,000 samples 61.90%/,
  );
});

/** The colour of a pixel of the flame graph. */
const colorAt = (page, x, y) =>
  page
    .locator(".flame canvas")
    .first()
    .evaluate(
      (canvas, place) => {
        const pen = new OffscreenCanvas(1, 1).getContext("2d");
        pen.drawImage(canvas, -place.x, -place.y);
        const bytes = pen.getImageData(0, 0, 1, 1).data;
        return `#${[...bytes.slice(0, 3)].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
      },
      { x, y },
    );

test("a box has the same colour in the page as in the SVG", async (t) => {
  const stacks = "main_[j];a_[j];work_[0] 1\nmain_[j];b_[j];work_[j] 99\n";
  for (const colors of ["auto", "hot", "mem", "io", "java", "js", "purple"]) {
    const words = ["flame", "--reverse", "--colors", colors];
    const [, expected] = /<title>work .*?fill="(#\w+)"/.exec(quern(words, stacks));
    quern([...words, "-o", `${colors}.html`], stacks);
    assert.equal(await colorAt(await open(t, `${colors}.html`), 300, 27), expected, colors);
  }
});

test("a selection leaves a box its colour", async (t) => {
  writeFileSync(join(folder, "base.folded"), "main 10\n");
  const [, expected] = /<title>main .*?fill="(#\w+)"/.exec(
    quern(["flame", "--base", "base.folded"], "main 30\n"),
  );
  quern(["html", "--base", "base.folded", "-o", "s.html"], "main 30\n");
  const page = await open(t, "s.html");
  assert.equal(await colorAt(page, 300, 27), expected);
  assert.notEqual(await colorAt(page, 300, 18), expected);
});

test("without frame types, one's own code is told from libraries", async (t) => {
  const frames = "\t1 malloc (/usr/lib/libc.so.6)\n\t1 main (/srv/app)\n";
  quern(["html", "-o", "o.html"], `a 1 1.000000: 1 cycles: \n${frames}\n`);
  const page = await open(t, "o.html");
  assert.deepEqual(await page.locator(".legend > span").allTextContents(), ["app", "libc.so.6"]);
  const isWarm = async (y) => {
    const color = await colorAt(page, 300, y);
    return color.slice(1, 3) > color.slice(5);
  };
  assert.deepEqual([await isWarm(27), await isWarm(45)], [true, false]);
  await page.getByLabel("Colours").selectOption("By name");
  assert.equal(await isWarm(45), true);
});

test("the line that tells namesakes apart is no origin", async (t) => {
  const node = (id, functionName, url, lineNumber, children = []) => ({
    id,
    callFrame: { functionName, url, lineNumber, columnNumber: 0 },
    children,
  });
  const nodes = [
    node(1, "(root)", "", -1, [2, 3, 4]),
    node(2, "init", "/srv/cart.js", 4),
    node(3, "init", "/srv/cart.js", 40),
    node(4, "pay", "/srv/bank.js", 9),
  ];
  const times = { startTime: 0, endTime: 40, samples: [2, 3, 4], timeDeltas: [10, 10, 10] };
  quern(["html", "-o", "n.html"], JSON.stringify({ nodes, ...times }));
  const page = await open(t, "n.html");
  assert.deepEqual(await page.locator(".legend > span").allTextContents(), ["cart.js", "bank.js"]);
  assert.match(await page.locator("body").innerText(), /cart\.js:41:1/);
});

test("a package comes from a name's scopes, and not from a compiler's suffix", async (t) => {
  const names = [
    "java.util.Map.get",
    "app.Cart.add",
    "std::sort<int>(int*)",
    "net/http.(*conn).serve",
    "sort.part.0",
    "mix.constprop.0",
  ];
  quern(["flame", "-o", "p.html"], names.map((name, i) => `${name} ${9 - i}\n`).join(""));
  assert.deepEqual(await (await open(t, "p.html")).locator(".legend > span").allTextContents(), [
    "app",
    "java.util",
    "std",
    "net/http",
    "unknown",
  ]);
});

test("a count's name is only that of the first event", async (t) => {
  const frames = "\t1 main (/a)\n\n";
  const text = `a 1 1.000000: 5000000 cpu-clock: \n${frames}`;
  quern(["flame", "-e", "samples", "--countname", "ticks", "-o", "n.html"], text);
  const page = await open(t, "n.html");
  assert.match(await pointAt(page, 0.5, 1), /Total 1 ticks/);
  await page.getByLabel("Event").selectOption("cpu-clock");
  assert.match(await pointAt(page, 0.5, 1), /Total 5.00 ms/);
});

test("without calls there are no inclusive costs and no callers", async (t) => {
  quern(["html", join(ROOT, "tests/data/callgrind/cg-rec.out"), "-o", "g.html"]);
  const text = await (await open(t, "g.html")).locator("main").innerText();
  assert.match(text, /Self/);
  assert.doesNotMatch(text, /Inclusive|Call|Sandwich/);
});

test("the controls of a tall SVG stay in sight, apart from each other", async (t) => {
  quern(["flame", "-o", "t.svg"], `${"frame;".repeat(200)}${"long".repeat(99)} 1\n`);
  const page = await open(t, "t.svg");
  page.once("dialog", (dialog) => dialog.accept("frame"));
  await page.click("#search");
  await page.locator("#boxes g").last().hover();
  const details = await page.locator("#details").boundingBox();
  assert.ok(details.x + details.width < 1200);
  await page.locator("#boxes g").nth(5).click();
  await page.waitForFunction(() => document.getElementById("bar").getAttribute("transform"));
  const areas = await Promise.all(
    ["#search", "#reset", "#matched", "#details"].map((id) =>
      page.locator(id).evaluate((node) => node.getBoundingClientRect().toJSON()),
    ),
  );
  for (const [i, area] of areas.entries()) {
    assert.ok(area.width > 0 && area.top >= 0 && area.bottom < 720);
    assert.ok(!i || area.left >= areas[i - 1].right - 1 || area.top >= areas[i - 1].bottom - 1);
  }
});
