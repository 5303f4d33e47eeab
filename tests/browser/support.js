// Opens what the command wrote in real Chromium, through Playwright.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.js";
import { folder } from "./command.js";

export { folder, quern, ROOT } from "./command.js";

const browser = await launchChromium();
after(() => browser.close());

/** Opens a file of the scratch folder. The test fails on any error or request of the page. */
export async function open(test, name, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
  const address = pathToFileURL(join(folder, name)).href;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => {
    if (!request.url().startsWith(address) && !request.url().startsWith("data:"))
      faults.push(request.url());
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  page.setDefaultTimeout(20000);
  await page.goto(address);
  if (name.endsWith(".html")) await page.waitForSelector("main");
  return page;
}

/** The texts of the cells of each visible row. */
export function rowsOf(page, selector) {
  return page
    .locator(`${selector} .list .row`)
    .evaluateAll((rows) =>
      rows.map((row) => [...row.children].map((cell) => cell.textContent.replace(/^[▸▾]/, ""))),
    );
}

/** Points at a flame graph, by the share of its width and the row, and returns the tooltip. */
export async function pointAt(
  page,
  share,
  depth,
  { rootOnTop = false, label = "Flame graph" } = {},
) {
  const area = await page.locator(`[aria-label="${label}"] canvas`).boundingBox();
  const offset = 18 * depth + 9;
  await page.mouse.move(
    area.x + share * area.width,
    rootOnTop ? area.y + offset : area.y + area.height - offset,
  );
  return (await page.locator(".tooltip").isVisible())
    ? (await page.locator(".tooltip").innerText()).replace(/\s+/g, " ")
    : "";
}

export async function click(page) {
  await page.mouse.down();
  await page.mouse.up();
}
