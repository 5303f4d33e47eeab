import assert from "node:assert/strict";
import { test } from "node:test";
import { open, quern } from "./support.js";

const TABLE = "std::vector<std::pair<int, int>, std::allocator<std::pair<int, int> > >";
const ALIKE = [
  `long score<${TABLE}, long>(${TABLE} const&)`,
  `float score<${TABLE}, float>(${TABLE} const&)`,
  `Parser::${"Parse".repeat(16)}Specifiers(int)`,
  `Parser::${"Parse".repeat(16)}Statement(int)`,
];
const OTHERS = [
  "java.util.List com.sun.tools.javac.code.Types$Subst.visit(java.util.List, int)",
  "java.util.List com.sun.tools.javac.code.Types$Subst.visit(com.sun.tools.Type, int)",
  "java.util.List com.sun.tools.javac.code.Types$SameTypeVisitorWithCache.visit(int)",
  "<alloc::vec::Vec<Größe> as core::ops::Drop>::drop::h0123456789abcdef",
  "<alloc::vec::Vec<Größer> as core::ops::Drop>::drop",
  "(anonymous namespace)::Lexer::next(char const*) [clone .isra.0]",
  "(anonymous namespace)::Lexer::next(char const*)",
  "main::{lambda(int)#1}::operator()(int) const",
  "main::{lambda(int)#2}::operator()(int) const",
  "net/http.(*conn).serve.func1",
  "load (/usr/lib/python3/json/decoder.py:12)",
  "load (/usr/lib/python3/yaml/decoder.py:12)",
  "evaluate_the_expression.lto_priv.0",
  ...Array.from({ length: 32 }, (_, i) => `void sort<${[...(32 + i).toString(2)].join(", ")}>()`),
];
const folded = (names) => names.map((name) => `main;${name} 10\n`).join("");

function assertToldApart(labels) {
  for (const pattern of [/score.*long/, /score.*float/, /Parse.*Spec/, /Parse.*Stat/])
    assert.equal(labels.filter((label) => pattern.test(label)).length, 1, `${pattern}: ${labels}`);
}

/** What can be seen of each name, which must end within its cell. */
const labelsInSight = (page, selector) =>
  page.locator(`${selector} .label`).evaluateAll((labels) =>
    labels.map((label) => {
      const [own, cell] = [label, label.parentElement].map((node) => node.getBoundingClientRect());
      const shown = [...label.childNodes].filter((node) => node.className !== "omitted");
      const text = shown.map((node) => node.dataset?.mark ?? node.textContent).join("");
      return own.right <= cell.right + 0.5 ? text : "cut off";
    }),
  );

test("the script gives every box the label that the command gave it", async (t) => {
  // A tower of all names for each width, from no character to a hundred.
  const towers = Array.from({ length: 105 }, (_, i) => {
    return `${1000 + i};${[...ALIKE, ...OTHERS].join(";")} ${Math.round(665 * (i + 1.4))}\n`;
  });
  const total = towers.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  quern(["flame", "-o", "a.svg", "--width", String(Math.round(total / 100) + 20)], towers.join(""));
  const page = await open(t, "a.svg");
  const labels = () => page.locator("#boxes text").allTextContents();
  const written = await labels();
  await page.evaluate(() => document.querySelectorAll("#boxes text").forEach((n) => n.remove()));
  await page.keyboard.press("0");
  const redone = await labels();
  const pairs = written.map((label, i) => [label, redone[i]]);
  assert.deepEqual(pairs.filter(([first, second]) => first !== second).slice(0, 5), []);
  assert.equal(redone.length, written.length);
  assert.ok(written.length > 100 * OTHERS.length);
});

test("the SVG tells names apart after a zoom", async (t) => {
  quern(["flame", "-o", "a.svg", "--width", "700"], `${folded(ALIKE)}other 400\n`);
  const page = await open(t, "a.svg");
  await page.locator("#boxes g", { hasText: "main (" }).click();
  assertToldApart(await page.locator("#boxes g:not(.hidden) text").allTextContents());
});

test("the page tells names apart in its tables and its flame graph", async (t) => {
  quern(["html", "-o", "a.html"], folded(ALIKE));
  const page = await open(t, "a.html");
  assertToldApart(await labelsInSight(page, ".functions"));
  await page.locator(".functions .row", { hasText: "main" }).click();

  await page.evaluate(() => {
    window.drawn = new Set();
    CanvasRenderingContext2D.prototype.fillText = (text) => window.drawn.add(text);
  });
  await page.getByRole("tab", { name: "Flame graph", exact: true }).click();
  await page.locator('[aria-label="Flame graph"]').dispatchEvent("scroll");
  assertToldApart(await page.evaluate(() => [...window.drawn]));

  await page.getByRole("tab", { name: "Calls", exact: true }).click();
  assertToldApart(await labelsInSight(page, ".callees"));
});

test("the page tells names apart in its call graph", async (t) => {
  quern(["html", "-o", "a.html"], folded([ALIKE.slice(0, 2).join(";"), ALIKE.slice(2).join(";")]));
  const page = await open(t, "a.html");
  await page.locator(".functions .row", { hasText: "main" }).click();
  await page.getByRole("tab", { name: "Call graph", exact: true }).click();
  assertToldApart(await page.locator(".node .name").allTextContents());
});

test("a shortened name has its whole text, and grows with its column", async (t) => {
  const [name] = OTHERS;
  quern(["html", "-o", "a.html"], `main;${name} 1\n`);
  const page = await open(t, "a.html");
  assert.equal(await page.textContent(".functions .label"), name);
  const [narrow] = await labelsInSight(page, ".functions");
  assert.match(narrow, /^….*Types\$Subst\.visit\(/);
  await page.setViewportSize({ width: 700, height: 720 });
  await page.waitForSelector(".selection .omitted", { state: "attached" });
  assert.match((await labelsInSight(page, ".selection"))[0], /Types\$Subst\.visit\(/);
  await page.setViewportSize({ width: 2400, height: 720 });
  await page.waitForSelector(".selection .omitted", { state: "detached" });
  assert.deepEqual(await labelsInSight(page, ".selection"), [name]);
});
