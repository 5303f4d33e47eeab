// A page of runs shows their means, and colours only the changes that the command calls real.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, open, quern, rowsOf } from "./support.js";

test("only a real change has a colour, and it comes first", async (t) => {
  const run = (name, slow, shaky) => {
    writeFileSync(join(folder, name), `main;slow ${slow}\nmain;shaky ${shaky}\n`);
    return name;
  };
  const base = [0, 1, 2, 3].flatMap((i) => ["--base", run(`a${i}`, 1000, 2000 + 4000 * (i % 2))]);
  const now = [0, 1, 2].map((i) => run(`b${i}`, 1500, 3000 + 3000 * i));
  quern(["html", "--runs", ...base, ...now, "-o", "runs.html"]);
  const page = await open(t, "runs.html");
  assert.match(await page.locator(".summary").innerText(), /5,000 → 7,500 samples/);
  assert.match(await page.locator("footer").last().innerText(), /Means of 4 and 3 runs/);
  const rows = await rowsOf(page, ".functions");
  assert.deepEqual(
    rows.map((row) => row.at(-1)),
    ["slow", "shaky", "main"],
  );
  const coloured = page.locator(".functions .row:has(.grew)");
  assert.deepEqual(await coloured.locator(".name").allInnerTexts(), ["slow"]);
});
