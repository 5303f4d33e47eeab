// The strip of time and the flame chart, held to the command's --time.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { testInBoth, testInChromium, write } from "./browsers.js";
import { folder, quern, ROOT } from "./command.js";
import { accessibilityFaults, layoutFaults } from "./layout.js";

const TALL = { width: 1280, height: 1000 };
const dice = (seed) => (count) => (seed = (seed * 48271) % 0x7fffffff) % count;
const number = (text) => Number(text.replace(/,/g, "").replace("–", "0"));

/** Four seconds in three phases, with a second thread that works once in each second. */
function writePhases() {
  const roll = dice(7);
  const sample = (time, thread, frames) =>
    `app ${thread} ${(50 + time / 1000).toFixed(6)}: ${1 + roll(99)} cycles: \n` +
    frames.reduce((text, name) => `\t1 ${name} (/app)\n  a.c:${1 + roll(3)}\n${text}`, "\n");
  const samples = Array.from({ length: 401 }, (_, i) => {
    const phase = i < 100 ? "load" : i < 300 ? "solve" : "store";
    const own = sample(10 * i, 1, ["main", phase, `step${roll(3)}`]);
    return i % 100 < 10 ? own + sample(10 * i, 2, ["janitor"]) : own;
  });
  writeFileSync(join(folder, "phases.txt"), samples.join(""));
}

/** XRay's basic mode, at 2.5 ticks per nanosecond. `call` gives the functions of one stack. */
function writeTrace(name, count, call) {
  const roll = dice(3);
  const stacks = Array.from({ length: count }, () => call(roll));
  const log = Buffer.alloc(32 + 64 * stacks.flat().length);
  log.writeUInt16LE(3, 0);
  log.writeBigUInt64LE(2500000000n, 8);
  let [at, stamp] = [32, 1000];
  const record = (id, kind) => {
    log.writeUInt8(kind, at + 3);
    log.writeInt32LE(id, at + 4);
    log.writeBigUInt64LE(BigInt((stamp += 1 + roll(200))), at + 8);
    log.writeUInt32LE(1, at + 16);
    at += 32;
  };
  for (const stack of stacks) {
    for (const id of stack) record(id, 0);
    for (const id of stack.reverse()) record(id, 1);
  }
  writeFileSync(join(folder, name), log);
}

writePhases();
const PHASES = `${write(["html", "phases.txt"])}#percent=false`;
const span = (name, ts, dur) => ({ name, ph: "X", pid: 1, tid: 1, ts, dur });
const mark = (ph, name, ts) => ({ name, ph, cat: "c", id: 0, pid: 1, tid: 1, ts });
const SPANS = write(
  ["html"],
  JSON.stringify([
    ...[
      span("main", 0, 1000),
      span("work", 100, 200),
      span("work", 300, 400),
      span("blip", 800, 0.5),
    ],
    ...[
      mark("b", "fetch", 200),
      mark("e", "fetch", 600),
      mark("b", "fetch", 100),
      mark("e", "fetch", 900),
    ],
  ]),
);

const cellsOf = (visitor, selector) =>
  visitor.page.$$eval(`${selector} .list .row`, (rows) =>
    rows.map(({ children }) =>
      [...children].map((cell) => cell.title.split("\n")[0] || cell.textContent),
    ),
  );

async function dragStrip(visitor, from, to) {
  const { left, right, y } = await visitor.find(".tracks");
  const at = (share) => ({ x: left + share * (right - left), y });
  await visitor.drag(at(from), at(to));
  return rangeOf(visitor);
}

async function rangeOf(visitor) {
  return (await visitor.find(".chip b")).text;
}

/** Ticks show as rounded times, so those are compared as shares, beside the calls. */
async function checkTable(visitor, words, event, by = "function") {
  const { rows, events } = JSON.parse(quern(["report", "--json", "--by", by, ...words]));
  const { total } = events.find(({ name }) => name === event);
  const share = (cost) => (cost ? `${((100 * cost) / total).toFixed(2)}%` : "–");
  const expected = rows.map(({ self, inclusive, calls, name, file, line }) => {
    if (event === "ticks") return [share(self.ticks), share(inclusive.ticks), calls, name];
    return by === "line" ? [self[event], `${file}:${line}`] : [self[event], inclusive[event], name];
  });
  await visitor.until(async () => {
    const shown = (await cellsOf(visitor, ".functions")).map((cells) =>
      cells.map((text, i) =>
        i === cells.length - 1 || /%|~/.test(text) || (event === "ticks" && i < 2)
          ? text
          : number(text),
      ),
    );
    assert.deepEqual(shown.map(String).sort(), expected.map(String).sort(), words.join(" "));
  });
}

testInBoth("a dragged range gives the figures of report --time", async (open) => {
  for (const window of [TALL, { ...TALL, hasTouch: true }]) {
    const visitor = await open(PHASES, window);
    const range = await dragStrip(visitor, 0.6, 0.2);
    assert.match(range, /^(79\d|80\d)ms\.\.2\.(39|4)\d*s$/);
    await checkTable(visitor, ["--time", range, "phases.txt"], "cycles");
    await visitor.reload();
    assert.equal(await rangeOf(visitor), range);
    // An end of the range is a grip, and the end of the strip keeps the last sample.
    const longer = await dragStrip(visitor, 0.6, 1.01);
    assert.equal(longer, range.replace(/\.\..*/, ".."));
    await checkTable(visitor, ["--time", longer, "phases.txt"], "cycles");
    await visitor.press("Backspace");
    await visitor.sees(".chip b", range);
    await visitor.click("button", "Copy as options");
    await visitor.hasCopied(`--time ${range}`);
    await visitor.click(".tracks");
    await visitor.sees(".chip b");
  }
});

testInChromium("a range goes with threads, filters, lines and the stacks", async (open) => {
  const visitor = await open(`${PHASES}&time=0.5s..-1.5s`, TALL);
  const words = ["--time", "500ms..2.5s", "phases.txt"];
  assert.equal(await rangeOf(visitor), words[1]);
  await visitor.findBox("solve");
  assert.ok(!(await visitor.boxes()).some(({ text }) => text === "store"));
  await visitor.choose("Thread", "tid=1");
  await visitor.click(".functions .name", /^step1/, { button: "right" });
  await visitor.click(".menu button", /^Hide it(?!s)/);
  words.push("--label", "tid=1", "--hide", "step1");
  await checkTable(visitor, words, "cycles");
  await visitor.choose("Group", "Line");
  await checkTable(visitor, words, "cycles", "line");
});

testInChromium("keys and typing choose a range", async (open) => {
  const visitor = await open(PHASES);
  for (const [keys, range] of [
    [["Shift+T", "ArrowRight"], "0s..100ms"],
    [["ArrowRight", "Shift+ArrowRight"], "100ms..300ms"],
    [["ArrowDown"], "200ms..300ms"],
  ]) {
    await visitor.press(...keys);
    await visitor.sees(".chip b", range);
  }
  await visitor.press("Delete");
  await visitor.sees(".chip b");
  await visitor.click(".strip input");
  await visitor.type("25%..-1s\n");
  await visitor.sees(".chip b", "1s..3s");
});

/** For each of some places in the strip, whether it is orange. */
const orangeAt = (visitor, places) =>
  visitor.page.$eval(
    ".tracks canvas",
    (canvas, all) => {
      const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", {
        willReadFrequently: true,
      });
      pen.drawImage(canvas, 0, 0);
      return all.map(([x, y]) => {
        const [red, , blue] = pen.getImageData(
          x * canvas.width,
          y * (canvas.height - 1),
          1,
          1,
        ).data;
        return red > blue + 80;
      });
    },
    places,
  );

testInChromium("the strip shows where the selected function ran", async (open) => {
  const visitor = await open(PHASES);
  await visitor.click(".functions .name", /^solve/);
  assert.deepEqual(
    await orangeAt(visitor, [
      [0.2, 1],
      [0.4, 1],
      [0.9, 1],
    ]),
    [false, true, false],
  );
  await visitor.click(".functions .name", /^janitor/);
  await visitor.choose("Strip", "By thread");
  assert.deepEqual(
    await orangeAt(visitor, [
      [0.51, 0.49],
      [0.51, 1],
      [0.6, 1],
    ]),
    [false, true, false],
  );
  await visitor.choose("Thread", "tid=2");
  await visitor.choose("Strip", "Heat map");
  const places = [0.1, 0.4, 0.6, 0.9].flatMap((x) => [
    [x, 0.05],
    [x, 0.5],
  ]);
  assert.deepEqual(
    await orangeAt(visitor, places),
    places.map(([, y]) => y < 0.1),
  );
  const { left, right, top, bottom } = await visitor.find(".tracks");
  const at = (x, y) => ({ x: left + x * (right - left), y: top + y * (bottom - top) });
  await visitor.drag(at(0.3, 0.2), at(0.6, 0.6));
  assert.equal(await rangeOf(visitor), "1.2s..2.6s");
});

testInBoth(
  "the flame chart has the spans themselves, and zooms, pans and searches",
  async (open) => {
    const visitor = await open(`${SPANS}#view=chart`);
    await visitor.seesBoxes(["main", "work", "work"], "Flame chart");
    const second = (await visitor.boxes("Flame chart"))[2];
    await visitor.clickAt(second);
    await visitor.seesTooltip(/^work Starts at 300us Lasts 400 µs Total 400 µs/);
    await visitor.sees(".selection h2", "work");
    await visitor.clickAt(second, { count: 2 });
    await visitor.seesBoxes(["main", "work"], "Flame chart");
    await visitor.drag(second, { ...second, x: second.x + 200 });
    await visitor.seesBoxes(["main", "work", "work"], "Flame chart");
    await visitor.press("Control+f");
    await visitor.type("blip\n");
    await visitor.sees(".stage .status", "1 of 1 match");
    await visitor.findBox("blip", "Flame chart");
    await visitor.click("button", "Use as range");
    assert.equal(await rangeOf(visitor), "799.875us..800.625us");
  },
);

testInChromium("keys move among the boxes of the flame chart", async (open) => {
  const visitor = await open(`${SPANS}#view=chart`);
  await visitor.page.focus(".chart");
  await visitor.press("ArrowDown", "ArrowDown");
  await visitor.seesTooltip(/^work Starts at 300us/);
  await visitor.press("ArrowLeft");
  await visitor.seesTooltip(/^work Starts at 100us/);
  await visitor.sees(".selection h2", "work");
  await visitor.press("Enter");
  await visitor.seesBoxes(["main", "work"], "Flame chart");
  assert.ok(!(await visitor.tooltip()));
  await visitor.press("f");
  await visitor.type("blip\n");
  await visitor.findBox("blip", "Flame chart");
});

testInChromium("two fingers zoom the flame chart", async (open) => {
  const visitor = await open(`${SPANS}#view=chart`, { ...TALL, hasTouch: true });
  const { x, y } = await visitor.find(".chart");
  const { touchscreen } = visitor.page;
  await touchscreen.touchStart(x, y);
  await (await touchscreen.touchStart(x + 40, y)).move(x + 240, y);
  await visitor.seesBoxes(["main", "work"], "Flame chart");
});

testInChromium("the flame chart shows one input at a time", async (open) => {
  writeFileSync(join(folder, "a.json"), JSON.stringify([span("a", 0, 10), span("b", 2, 5)]));
  writeFileSync(join(folder, "b.json"), JSON.stringify([span("c", 0, 8), span("d", 4, 3)]));
  const visitor = await open(`${write(["html", "a.json", "b.json"])}#view=chart`);
  await visitor.seesBoxes(["a", "b"], "Flame chart");
  await visitor.choose("In", "File 2");
  await visitor.seesBoxes(["c", "d"], "Flame chart");
});

testInChromium("the flame chart opens on the hottest thread of the range", async (open) => {
  const spans = [span("early", 0, 900), { ...span("late", 950, 50), tid: 2 }];
  const visitor = await open(`${write(["html"], JSON.stringify(spans))}#view=chart&time=940us..`);
  await visitor.seesBoxes(["late"], "Flame chart");
});

testInChromium("copied options keep to the page's own ranges, event and thread", async (open) => {
  const page = write(["html", "--time", "..1s", "--time", "50%..", "phases.txt"]);
  const visitor = await open(`${page}#percent=false&time=500ms..3s`, TALL);
  await visitor.choose("Thread", "tid=1");
  const times = ["--time", "500ms..1s", "--time", "2s..3s"];
  await visitor.click("button", "Copy as options");
  await visitor.hasCopied(`--label 'thread=^app$' --label 'tid=^1$' ${times.join(" ")}`);
  await checkTable(visitor, ["--label", "tid=^1$", ...times, "phases.txt"], "cycles");
  assert.match((await visitor.find("footer")).text, /written without 1s\.\.2s/);
  await visitor.choose("Strip", "No strip");
  assert.equal(await visitor.page.$eval(".tracks", (node) => node.clientHeight), 0);
});

testInChromium("async spans have a lane of their own", async (open) => {
  const visitor = await open(`${SPANS}#view=chart`);
  await visitor.choose("Of", "Async spans");
  await visitor.seesBoxes(["fetch", "fetch"], "Flame chart");
  await visitor.clickAt((await visitor.boxes("Flame chart"))[1]);
  await visitor.seesTooltip(/^fetch Starts at 200us Lasts 400 µs$/);
});

testInChromium("a thread that shares its processor still has boxes with names", async (open) => {
  // It runs for 4 ms out of every 8, in two phases of a second.
  const samples = Array.from({ length: 2000 }, (_, ms) => {
    const time = (50 + ms / 1000).toFixed(6);
    const sample = `app 1 ${time}: 1000000 cpu-clock: \n\t1 ${ms < 1000 ? "early" : "late"} (/app)\n\n`;
    return ms % 8 < 4 ? sample : "";
  });
  const visitor = await open(`${write(["html"], samples.join(""))}#view=chart`);
  await visitor.seesBoxes(["early", "late"], "Flame chart");
  await visitor.clickAt((await visitor.boxes("Flame chart"))[0]);
  await visitor.seesTooltip(/Pieces, too close to draw 125 Total 500 ms/);
});

testInChromium("the flame chart joins samples, in their order", async (open) => {
  const visitor = await open(`${PHASES}&view=chart`);
  const phases = (await visitor.boxes("Flame chart")).filter(
    ({ text }) => !/^(st|…)/.test(text) || text === "store",
  );
  assert.deepEqual(
    phases.map(({ text }) => text),
    ["main", "load", "solve", "store"],
  );
  await visitor.clickAt(phases[2]);
  const { rows } = JSON.parse(quern(["report", "--json", "phases.txt"]));
  const total = rows.find(({ name }) => name === "solve").inclusive.cycles.toLocaleString("en-US");
  await visitor.seesTooltip(new RegExp(`Starts at 1s Lasts 2.00 s Total ${total} cycles`));
});

for (const [title, count, call, note] of [
  ["single calls", 300, (roll) => [1, 2 + roll(3), 5 + roll(2)], /^Orange[^.]*\.$/],
  ["sums by slice", 90000, (roll) => [1, 2 + roll(3), 5 + roll(2)], /sums for slices of \d+us/],
  ["cut stacks", 24000, (roll) => Array.from({ length: 40 }, () => 1 + roll(9)), /≥ marks/],
  [
    "sums by function",
    60000,
    (roll) => [
      1 + roll(9),
      1 + roll(9),
      1 + roll(9),
      ...Array.from({ length: 14 }, () => 1 + roll(24)),
    ],
    /by function, but not by stack/,
  ],
]) {
  testInChromium(`a range of a trace is exact with ${title}`, async (open) => {
    writeTrace("t.xray", count, call);
    const visitor = await open(write(["html", "t.xray"]), TALL);
    const range = await dragStrip(visitor, 0.31, 0.67);
    await checkTable(visitor, ["--time", range, "t.xray"], "ticks");
    assert.match((await visitor.find("footer")).text, note);
  });
}

testInChromium("V8's lines under a range are marked as an estimate", async (open) => {
  const node = (id, functionName, more) => ({
    id,
    callFrame: { functionName, url: "a.js", lineNumber: id },
    ...more,
  });
  const positionTicks = [
    { line: 5, ticks: 1 },
    { line: 6, ticks: 3 },
  ];
  const nodes = [node(1, "(root)", { children: [2] }), node(2, "f", { positionTicks })];
  const profile = {
    nodes,
    startTime: 0,
    endTime: 8,
    samples: Array(8).fill(2),
    timeDeltas: [0, ...Array(7).fill(1)],
  };
  const address = write(["html", "-e", "samples"], JSON.stringify(profile));
  const visitor = await open(`${address}#percent=false&group=line&time=4us..`);
  assert.deepEqual(await cellsOf(visitor, ".functions"), [
    ["~3", "a.js:6"],
    ["~1", "a.js:5"],
  ]);
  await visitor.showTab("Source");
  await visitor.find(".stage .notes", /cannot follow a range of time/);
});

testInBoth("the strip and the chart fit each width", async (open) => {
  const visitor = await open(`${PHASES}&view=chart&time=1s..3s&sight=1500000000_2000000000`);
  for (const [width, strip] of [
    [1280, "By thread"],
    [800, "Heat map"],
    [400, "Activity"],
  ]) {
    await visitor.resize(width, 800);
    await visitor.choose("Strip", strip);
    await visitor.until(async () => assert.deepEqual(await layoutFaults(visitor.page), []));
    assert.deepEqual(await accessibilityFaults(visitor.page), []);
  }
});

/** A heap that grows and shrinks twice, with several calls in each tick. */
function writeHeap(name, seed) {
  const roll = dice(seed);
  const lines = ["v 10500 3", "X app", "I 1000 1", "s 4 main", "s 4 load", "s 4 keep"];
  lines.push("i 1 0 1", "i 2 0 2", "i 3 0 3", "t 1 0", "t 2 1", "t 3 1", "t 3 2");
  lines.push("a 8 1", "a 40 2", "a 100 3", "a 10 4");
  const live = [];
  for (let call = 0; call < 1000; call++) {
    if (call % 10 === 0) lines.push(`c ${call.toString(16)}`);
    const frees = live.length && roll(10) < (call % 500 < 300 ? 3 : 7);
    lines.push(
      frees ? `- ${live.splice(roll(live.length), 1)}` : `+ ${live[live.push(roll(4)) - 1]}`,
    );
  }
  writeFileSync(join(folder, name), `${lines.join("\n")}\nc 3e8\n`);
}

testInChromium("a range of a heap gives what was live then", async (open) => {
  writeHeap("heap1", 5);
  writeHeap("heap2", 6);
  for (const event of ["peak-count", "leaked-count", "alloc-count"]) {
    const visitor = await open(
      `${write(["html", "-e", event, "heap1", "heap2"])}#percent=false`,
      TALL,
    );
    for (const [from, to] of [
      [0.35, 0.6],
      [0.7, 1.01],
    ]) {
      const range = await dragStrip(visitor, from, to);
      await checkTable(visitor, ["--time", range, "heap1", "heap2"], event);
    }
  }
});

testInChromium(
  "Massif's snapshots are drawn in any unit, and cut stacks are marked",
  async (open) => {
    const text = readFileSync(join(ROOT, "tests/data/memory/odd.massif"), "utf8");
    const page = write(["html"], text.replace("0x50: f(void (*)(int))", "in 2 places"));
    const visitor = await open(page, TALL);
    await visitor.find("footer", /counts instructions.*≥ marks a lower bound/);
    await visitor.find(".functions .row", /≥55\.00%/);
  },
);
