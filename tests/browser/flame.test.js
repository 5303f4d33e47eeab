import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { click, open, pointAt, quern, ROOT, rowsOf } from "./support.js";

// From the left: main's own 10, parse 60 (of which 20 its own), and print 30.
const STACKS =
  "main 10\nmain;parse 20\nmain;parse;parse;read 15\nmain;parse;read 25\nmain;print;read 30\n";
const HOSTILE = "</script><img src=x onerror=alert(1)>]]>&amp\"'";

test("the SVG zooms, searches and shows details", async (t) => {
  quern(["flame", "-o", "a.svg"], STACKS);
  const page = await open(t, "a.svg");
  const box = (name) => page.locator("#boxes g", { hasText: `${name} (` }).first();
  await box("print").hover();
  assert.equal(await page.textContent("#details"), "print (30 samples, 30.00%)");

  page.on("dialog", (dialog) => dialog.accept("^(parse|read)$"));
  await page.click("#search");
  assert.equal(await page.textContent("#matched"), "Matched: 90.00%");
  assert.equal(await page.locator(".match").count(), 5);

  await box("parse").click();
  assert.equal(await box("parse").locator("rect").getAttribute("width"), "1180");
  assert.equal(await box("print").isVisible(), false);
  assert.equal(await page.textContent("#matched"), "Matched: 90.00% of all; 100.00% of the zoom");
  await page.click("#reset");
  assert.equal(Math.round(await box("print").locator("rect").getAttribute("width")), 354);
});

test("the page shows figures, and zooms", async (t) => {
  quern(["flame", "-o", "a.html"], STACKS);
  const page = await open(t, "a.html");
  assert.equal(
    await pointAt(page, 0.8, 3),
    "read Total 30 samples 30.00% Self 30 samples 30.00% All its boxes 70 samples 70.00% Their self 70 samples 70.00%",
  );
  assert.equal(await pointAt(page, 0.05, 2), "");
  assert.match(
    await pointAt(page, 0.4, 2),
    /^parse Total 60 samples 60.00% Self 20 .* All its boxes 60 /,
  );
  await click(page);
  assert.match(await pointAt(page, 0.95, 2), /^parse Total 60/);
  await page.keyboard.press("0");
  assert.match(await pointAt(page, 0.94, 2), /^print/);
  await page.keyboard.press("l");
  assert.match(await pointAt(page, 0.05, 2), /^parse/);
  await page.getByRole("button", { name: "Flip" }).click();
  assert.match(await pointAt(page, 0.5, 1, { rootOnTop: true }), /^main/);
});

test("the page searches, and steps through matches", async (t) => {
  quern(["flame", "-o", "a.html"], STACKS);
  const page = await open(t, "a.html");
  await page.keyboard.type("/par|pri");
  assert.equal(await page.textContent(".status"), "Matched 90.00%");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  assert.equal(await page.textContent(".status"), "Matched 90.00%, 2 of 2");
  assert.match(await pointAt(page, 0.1, 2), /^print/);
  await page.keyboard.press("Shift+Enter");
  assert.match(await pointAt(page, 0.9, 2), /^parse/);
  await page.getByRole("button", { name: "Reverse" }).click();
  assert.equal(await page.textContent(".status"), "Matched 90.00%");
  await page.fill(".search", "(");
  assert.match(await page.textContent(".status"), /no regular expression/);
});

test("reversed, threads stay first", async (t) => {
  quern(["flame", "--reverse", "-o", "a.html"], STACKS.replace(/^main/gm, "[w tid=1];main"));
  const page = await open(t, "a.html");
  const at = (share, depth) => pointAt(page, share, depth, { rootOnTop: true });
  assert.match(await at(0.5, 1), /^\[w tid=1\] Total 100 /);
  assert.match(await at(0.5, 2), /^read Total 70 /);
  assert.match(await at(0.5, 3), /^parse Total 40 /);
});

test("the tree opens and closes by keys", async (t) => {
  quern(["flame", "--tree", "-o", "a.html"], STACKS);
  const page = await open(t, "a.html");
  const start = [
    ["100.00%", "100", "", "all"],
    ["100.00%", "100", "10", "main"],
    ["60.00%", "60", "20", "parse"],
    ["30.00%", "30", "", "print"],
  ];
  assert.deepEqual(await rowsOf(page, ".tree"), start);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
  assert.deepEqual((await rowsOf(page, ".tree"))[3], ["25.00%", "25", "25", "read"]);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await rowsOf(page, ".tree"), start);
  await page.keyboard.press("t");
  await page.keyboard.press("ArrowUp");
  assert.match(await page.innerText(".tooltip"), /^main/);
});

test("events, the estimate's label and the dark theme", async (t) => {
  const profile = join(ROOT, "examples/calc.callgrind");
  quern(["flame", "-o", "a.html", profile]);
  const page = await open(t, "a.html");
  await page.getByLabel("Event").selectOption("Dw");
  const { total } = JSON.parse(quern(["info", "--json", "-e", "Dw", profile])).events[0];
  assert.equal(
    await pointAt(page, 0.5, 0),
    `all Total ${total.toLocaleString("en-US")} Dw 100.00%`,
  );
  assert.match(await page.innerText(".notes"), /Estimate/);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.keyboard.press("d");
  assert.notEqual(await background(), light);
});

test("a differential page has before, after and change", async (t) => {
  quern(["flame", "-o", "a.html"], "m;gone 10 0\nm;up 20 30\n");
  const page = await open(t, "a.html");
  assert.match(await pointAt(page, 0.2, 2), /^gone Before After Change Total 10 0 -10 vanished /);
  assert.match(await pointAt(page, 0.3, 2), /^up Before After Change Total 20 30 \+10 \+50.00% /);
});

test("a change that is made in the tree reaches the flame graph", async (t) => {
  quern(["flame", "-o", "a.html"], STACKS);
  const page = await open(t, "a.html");
  await page.keyboard.type("trt");
  assert.match(await pointAt(page, 0.9, 1, { rootOnTop: true }), /^read Total 70 /);
});

test("boxes have shares of what is drawn", async (t) => {
  quern(["flame", "-o", "a.html", join(ROOT, "tests/data/pprof/negative-values.pb")]);
  assert.match(await pointAt(await open(t, "a.html"), 0.5, 0), /^all .* 100.00%/);
});

test("zooming keeps the SVG's labels", async (t) => {
  quern(["flame", "--countname", "ms (cpu)", "-o", "a.svg"], "f (a.py) 1\n");
  const page = await open(t, "a.svg");
  await page.locator("#boxes g").last().click();
  assert.deepEqual(await page.locator("#boxes text").allTextContents(), ["all", "f (a.py)"]);
});

test("names stay text", async (t) => {
  for (const name of ["a.svg", "a.html"]) {
    quern(["flame", "--title", HOSTILE, "-o", name], `${HOSTILE} 1\n`);
    const page = await open(t, name);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.textContent("#title, h1"), HOSTILE);
    if (name === "a.html") assert.ok((await pointAt(page, 0.5, 1)).startsWith(HOSTILE));
  }
});

test("boxes that are too narrow to draw are counted", async (t) => {
  const threads = Array.from({ length: 15000 }, (_, id) => `[worker tid=${id}];work 1\n`);
  quern(["flame", "-o", "a.html"], threads.join(""));
  const page = await open(t, "a.html");
  await page.waitForSelector('.flame[aria-description^="15,000 boxes are too narrow"]');
});

test("a stack 300,000 deep", async (t) => {
  quern(["flame", "-o", "a.html"], `${"f;".repeat(299999)}leaf 7\n`);
  const page = await open(t, "a.html");
  await page.keyboard.type("/leaf\n");
  assert.match(await pointAt(page, 0.5, 3), /^(leaf|f) Total 7 /);
  await page.locator(".flame").evaluate((node) => node.scrollTo(0, 0));
  assert.match(await pointAt(page, 0.4, 1, { rootOnTop: true }), /^leaf Total 7 /);
  await page.getByRole("button", { name: "Reverse" }).click();
  assert.match(await pointAt(page, 0.5, 1, { rootOnTop: true }), /^leaf /);
});
