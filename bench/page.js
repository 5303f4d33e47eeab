// Times a report page in Chromium: until it is drawn, and its answers to clicks and to a drag.
// usage: node bench/page.js PAGE

import { pathToFileURL } from "node:url";
import { launchChromium } from "../tests/browser/chromium.js";

const ROUNDS = 5;
const DRAG_STEPS = 15;
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

/** Across the strip of time, if there is one. */
async function drag(page) {
  if (!(await page.locator(".tracks").count())) return [NaN];
  const { x, y, width } = await page.locator(".tracks").boundingBox();
  const steps = [];
  await page.mouse.move(x + 10, y + 10);
  await page.mouse.down();
  for (let step = 1; step <= DRAG_STEPS; step++) {
    await page.mouse.move(x + (step * width) / (DRAG_STEPS + 1), y + 10);
    steps.push(await page.evaluate(() => window.answered));
  }
  await page.mouse.up();
  await page.locator(".chip").click();
  return steps;
}

async function measure(browser) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.addInitScript(() => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    window.drawn = new Promise((done) => {
      const check = async () => {
        if (!document.querySelector("main")) return setTimeout(check, 1);
        await painted();
        done(performance.now());
      };
      check();
    });
    for (const kind of ["click", "pointermove"])
      addEventListener(kind, (event) => {
        window.answered = painted().then(() => performance.now() - event.timeStamp);
      });
  });
  await page.goto(pathToFileURL(process.argv[2]).href);
  const drawn = await page.evaluate(() => window.drawn);
  const steps = await drag(page);
  const clicks = [];
  const tabs = await page.getByRole("tab").all();
  for (const [index, tab] of tabs.entries()) {
    const rows = [1, 2].map((i) => page.locator(".functions .list .row").nth(2 * index + i));
    for (const target of [tab, ...rows]) {
      await target.click();
      clicks.push(await page.evaluate(() => window.answered));
    }
  }
  await page.close();
  return {
    drawn,
    usual: median([...clicks]),
    slowest: Math.max(...clicks),
    step: median([...steps]),
    slowestStep: Math.max(...steps),
  };
}

const browser = await launchChromium();
const runs = [];
for (let round = 0; round < ROUNDS; round++) runs.push(await measure(browser));
await browser.close();
const costs = Object.keys(runs[0]).map((key) => median(runs.map((run) => run[key])));
console.log(costs.map((time) => (time ? `${Math.round(time)} ms` : "")).join(" | "));
