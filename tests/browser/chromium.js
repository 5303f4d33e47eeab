import { chromium } from "playwright-core";
import { CHROMIUM } from "./installed.js";

export const launchChromium = () => chromium.launch({ executablePath: CHROMIUM });
