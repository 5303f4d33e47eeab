// The system's own browsers, since the drivers would download theirs.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const firstOnPath = (...names) =>
  names
    .flatMap((name) => process.env.PATH.split(delimiter).map((place) => join(place, name)))
    .find(existsSync);

export const CHROMIUM = firstOnPath("chromium", "chromium-browser", "google-chrome");
export const FIREFOX = firstOnPath("firefox-esr", "firefox");
