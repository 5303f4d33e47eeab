import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** The system's own, since Playwright would download one. */
export function launchChromium() {
  const executablePath = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(delimiter).map((place) => join(place, name)))
    .find(existsSync);
  return chromium.launch({ executablePath });
}
