// Times a report page in Chromium: until it is drawn, and the slowest answer to a click.
// usage: node bench/page.js PAGE

import { pathToFileURL } from "node:url";
import { launchChromium } from "../tests/browser/chromium.js";

const ROUNDS = 5;
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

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
    addEventListener("click", (event) => {
      window.answered = painted().then(() => performance.now() - event.timeStamp);
    });
  });
  await page.goto(pathToFileURL(process.argv[2]).href);
  const drawn = await page.evaluate(() => window.drawn);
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
  return { drawn, usual: median([...clicks]), slowest: Math.max(...clicks) };
}

const browser = await launchChromium();
const runs = [];
for (let round = 0; round < ROUNDS; round++) runs.push(await measure(browser));
await browser.close();
const costs = ["drawn", "usual", "slowest"].map((key) => median(runs.map((run) => run[key])));
console.log(costs.map((time) => `${Math.round(time)} ms`).join(" | "));
