// Runs one test in Chromium and in Firefox. Puppeteer drives both, since Playwright needs a Firefox
// of its own.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { folder, quern } from "./command.js";
import { CHROMIUM, FIREFOX } from "./installed.js";
import { recordCanvasText, Visitor } from "./visitor.js";

// Scrollbars take room in both, as on most desktops, and scrolling is not animated.
const LAUNCHES = {
  Chromium: {
    executablePath: CHROMIUM,
    args: ["--no-sandbox", "--disable-smooth-scrolling"],
    ignoreDefaultArgs: ["--hide-scrollbars"],
  },
  Firefox: {
    browser: "firefox",
    executablePath: FIREFOX,
    extraPrefsFirefox: {
      "general.smoothScroll": false,
      "widget.gtk.overlay-scrollbars.enabled": false,
    },
  },
};

const launched = new Map();
after(() => Promise.all([...launched.values()].map(async (browser) => (await browser).close())));

function launch(name) {
  if (!launched.has(name))
    launched.set(name, puppeteer.launch({ ...LAUNCHES[name], timeout: 120000 }));
  return launched.get(name);
}

let pageCount = 0;

/** Writes a page with `quern html` or `quern flame`, and returns its address. */
export function write(words, input = "") {
  const path = join(folder, `page${++pageCount}.html`);
  quern([...words, "-o", path], input);
  return pathToFileURL(path).href;
}

/** The test fails on any error or message of the page. */
async function open(context, name, address, window = {}) {
  const page = await (await launch(name)).newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  context.after(async () => {
    await page.evaluate(() => location.protocol === "file:" && localStorage.clear());
    await page.close();
    assert.deepEqual(faults, []);
  });
  const visitor = new Visitor(page);
  await page.evaluateOnNewDocument(recordCanvasText);
  await page.setViewport({ width: 1280, height: 720, ...window });
  await visitor.go(address);
  return visitor;
}

const testIn =
  (...names) =>
  (title, body) => {
    for (const name of names) {
      const skip = name === "Firefox" && !FIREFOX && "Firefox is not installed";
      test(`${title} (${name})`, { skip }, (context) =>
        body((address, window) => open(context, name, address, window)),
      );
    }
  };

/** These give a test's body a function that opens an address, and returns its Visitor. */
export const testInBoth = testIn("Chromium", "Firefox");
export const testInChromium = testIn("Chromium");
