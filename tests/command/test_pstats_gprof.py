"""The call graphs of Python's cProfile and of gprof."""

import marshal
import pstats
import re
import sys
from collections import Counter
from decimal import Decimal

from support import DATA, CommandTest, by_name, totals

SCRIPT = """\
import json
class A:
    def __init__(self): self.text = json.dumps(list(range(500)))
class B:
    def __init__(self): self.a = A()
def walk(n): return walk(n - 1) + walk(n - 2) if n > 1 else len(B().a.text)
walk(9)
"""
MILL = """\
volatile long sink;
void grind(int rounds) { while (rounds--) sink += rounds; }
void sift(int depth) { grind(3000000); if (depth) sift(depth - 1); }
int main(void) { for (int i = 0; i < 10; i++) { sift(2); grind(1000000); } return 0; }
"""
KEY = "a.py", 1, "f"


class Pstats(CommandTest):
    def test_the_samples(self):
        self.check_samples("pstats")

    def test_a_new_recording_agrees_with_pstats(self):
        self.tool(sys.executable, "-m", "cProfile", "-o", "out", self.write("a.py", SCRIPT))
        wanted = Counter()
        for (_, _, name), entry in pstats.Stats(str(self.folder / "out")).stats.items():
            wanted["calls", name] += entry[1]
            wanted["self", name] += entry[2] * 1e9
            wanted["inclusive", name] += entry[3] * 1e9
        rows = self.report("out")["rows"]
        for (kind, name), figure in wanted.items():
            found = by_name(rows, kind, None if kind == "calls" else "time").get(name, 0)
            self.assertAlmostEqual(found, figure, delta=0 if kind == "calls" else 1000, msg=name)
        own = [row for row in rows if row["name"] == "__init__" and row["file"] == "a.py"]
        self.assertEqual({row["object"] for row in own}, {"3", "5"})
        self.assertEqual(sum(self.stacks("-q", "out").values()), totals(self.report("out"))["time"])

    def test_a_bare_count_gives_an_estimate(self):
        stats = {KEY: (4, 4, 8, 8, {("a.py", 5, "g"): 1, ("a.py", 9, "h"): 3})}
        callers = self.json("calls", "f", stdin=marshal.dumps(stats))["rows"][0]["callers"]
        self.assertEqual(
            by_name(callers, "inclusive", "time"), {"g": 2 * 10**9, "h": 6 * 10**9}
        )
        self.assertEqual({caller["bound"] for caller in callers}, {"estimate"})

    def test_damage(self):
        sound = marshal.dumps({KEY: (1, 1, 1.0, 1.0, {})})
        self.refuses(f"byte {len(sound)}: bytes follow", "report", stdin=sound + b"x")
        for entry in (1, 1, float("nan"), 1, {}), (1, 1, 1.0, {}), (1, 1, "x", 1, {}), [1]:
            self.refuses(r"byte \d+: ", "report", stdin=marshal.dumps({KEY: entry}))
        two = marshal.dumps({KEY: (1, 1, 1.0, 1.0, {}), ("a.py", 2, "g"): (1, 1, 2.0, 2.0, {})})
        salvaged = self.warns("damage", "convert", "--to=folded", "--salvage", stdin=two[:-5])
        self.assertEqual(salvaged, "f 1000000000\n")


class Gprof(CommandTest):
    def test_the_samples(self):
        self.check_samples("gprof")

    def test_a_new_recording_agrees_with_its_flat_table(self):
        self.tool("gcc", "-pg", "-o", "mill", self.write("mill.c", MILL))
        self.tool("./mill")
        text = self.tool("gprof", "mill")
        answer = self.report(stdin=text)
        self.assertEqual(by_name(answer["rows"], "calls"), {"grind": 40, "sift": 30})
        rows = re.findall(r"(?m)^ *[\d.]+ +([\d.]+) +[\d.]+ .*\w$", text.split("Call graph")[0])
        self.assertEqual(totals(answer)["time"], Decimal(rows[-1]) * 10**9)

    def test_inclusive_costs_are_marked_as_estimates(self):
        path = DATA / "gprof/mill-bsd.txt"
        self.quern("convert", "--to=callgrind", "-o", "written", path)
        for rows in self.report(path)["rows"], self.report("written")["rows"]:
            bounds = {row["name"]: row.get("bound") for row in rows}
            self.assertEqual((bounds["grind"], bounds["sift"]), (None, "estimate"))
            self.assertEqual(by_name(rows, "inclusive", "time")["pong"], 720000000)
        self.assertRegex(self.quern(path), r"~720 ms.* pong(?s:.*)~ marks an estimate")

    def test_a_cycle_hangs_below_its_entry(self):
        stacks = self.stacks("-q", DATA / "gprof/mill-bsd.txt")
        self.assertEqual(stacks["main;ping;pong;grind"], 360000000)

    def test_damage(self):
        text = (DATA / "gprof/loom.txt").read_text()
        self.refuses(":7: .*flat", "report", stdin=text.replace(" 19.08", "?"))
        self.refuses("second report", "report", stdin=text + text)
        self.refuses(
            "in misses", "report", stdin=text.replace("seconds   seconds", "misses misses")
        )
