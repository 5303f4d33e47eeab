"""heaptrack, Massif, DHAT, gperftools and jemalloc."""

import json
import re
import shutil
import unittest
from collections import Counter

from heaps import HeapRun
from support import DATA, CommandTest, by_name, totals
from tmux import BrowserTest

MEMORY = DATA / "memory"
MINIMAL = (MEMORY / "minimal.heaptrack").read_text()
MASSIF = (MEMORY / "timed.massif").read_text()
SHOP = """\
#include <stdlib.h>
void *volatile sink;
#define APART __attribute__((noipa))
APART void lose(void) { for (int i = 0; i < 3; i++) sink = malloc(1000); }
APART void churn(void) { for (int i = 0; i < 50; i++) free(sink = malloc(64)); }
APART void hoard(void) { void *all = sink = malloc(SIZE); churn(); free(all); }
int main(void) { lose(); hoard(); return 0; }
"""


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"needs {program}")


class Samples(CommandTest):
    def test_their_figures(self):
        self.check_samples("memory")

    def test_the_heading_answers_three_questions(self):
        self.assertRegex(
            self.quern("report", stdin=MINIMAL),
            r"Peak +1\.17 KiB in 3 blocks\nLeaked +100 B in 1 block\n"
            r"Churn +1\.17 KiB in 3 allocations, 1 of them temporary\n(?s:.*)"
            r"largest stack has 1,000 B.*\nin +parse.*\nfrom +main",
        )

    def test_a_peak_is_not_a_sum(self):
        path = MEMORY / "minimal.heaptrack"
        output, errors = self.run_quern(path, path)
        self.assertRegex(output, "Peak +at most")
        self.assertIn("a peak is not a sum", errors)
        runs = "diff", "--runs", f"--base={path}", f"--base={path}", path, path
        self.assertNotIn("not a sum", self.run_quern(*runs)[1])

    def test_a_gate_guards_the_peak(self):
        base = self.write("base", MINIMAL)
        churns = self.write("churns", MINIMAL.replace("+ 1\n- 1\n", "+ 1\n- 1\n" * 9))
        holds = self.write("holds", MINIMAL.replace("+ 1\n- 1\n", "+ 1\n+ 1\n- 1\n- 1\n"))
        self.quern("diff", "--fail-above=5", base, churns)
        self.assertIn("parse", self.quern("diff", "--fail-above=5", base, holds, status=3))


class Heaptrack(CommandTest):
    def test_any_range_of_any_run(self):
        for seed in range(8):
            run = HeapRun(seed)
            path = self.write("run", run.heaptrack())
            for span in (0, run.end + 1), (seed * 9, 200), (120 + seed, 123 + seed):
                words = "--time", f"{span[0]}ms..{span[1]}ms", path
                self.assertEqual(totals(self.report(*words)), run.totals(*span))
                for event in "peak-bytes", "leaked-count", "temporary-count":
                    self.assertEqual(self.stacks("-e", event, *words), run.figures(*span)[event])

    def test_a_range_from_the_end(self):
        run = HeapRun(1)
        answer = self.report("--time=-100ms..", stdin=run.heaptrack())
        self.assertEqual(totals(answer), run.totals(run.end - 100))
        whole = {event["name"]: event["unfiltered_total"] for event in answer["events"]}
        self.assertEqual(whole, run.totals())

    def test_each_slice_is_what_its_range_gives(self):
        runs = HeapRun(2), HeapRun(3)
        paths = [self.write(f"run{i}", run.heaptrack()) for i, run in enumerate(runs)]
        for row in self.json("timeline", *paths)["rows"]:
            span = row["from"] // 10**6, row["to"] // 10**6
            wanted, holders = Counter(), Counter()
            for run in (run for run in runs if run.end >= span[0]):
                wanted.update(run.totals(*span))
                for stack, size in run.figures(*span)["peak-bytes"].items():
                    holders[stack.split(";")[-1]] += size
            self.assertEqual(row["self"], dict(wanted))
            self.assertEqual(holders[row["hottest"]], max(holders.values(), default=0))

    def test_a_filter_takes_its_part_of_the_whole_peak(self):
        run = HeapRun(4)
        peak = run.figures()["peak-bytes"]
        self.assertEqual(
            self.stacks("--focus", "load", "-e", "peak-bytes", stdin=run.heaptrack()),
            {stack: size for stack, size in peak.items() if "load" in stack},
        )

    def test_neither_the_fast_path_nor_the_pieces_change_a_figure(self):
        path = MEMORY / "slow.heaptrack.zst"
        plain = self.quern("report", "--json", "-j1", path, env={"QUERN_NO_VECTOR": "1"})
        for size in "7", "4096":
            cut = self.quern("report", "--json", path, env={"QUERN_PIECE_SIZE": size})
            self.assertEqual(cut, plain)
        long = MINIMAL.replace("+ 1\n", "+ 00000000000000001\n").replace("- 1\n", "- 1 \r\n")
        self.assertEqual(self.report(stdin=long), self.report(stdin=MINIMAL))
        self.refuses("hexadecimal", stdin=MINIMAL.replace("+ 1\n", "+ 10000000000000001\n"))

    def test_a_run_that_died_is_told(self):
        self.warns("process died", "report", stdin=MINIMAL + "+ 0\n")

    def test_damage_has_its_line(self):
        for line in "+ 9", "- 1", "t 9 0", "a 1 9", "s 3 ab", "i 1 9", "q", "+ 0 0", "c x":
            self.refuses("input:28: ", "report", stdin=f"{MINIMAL}{line}\n")
        self.refuses("heaptrack_interpret", "report", stdin="v 10500 3\nx 4 /app\n")
        self.refuses("format 9", "report", stdin="v 10500 9\nX a\n")

    def test_what_a_heap_cannot_give(self):
        self.refuses("no calls to put", "convert", "--to=trace", stdin=MINIMAL)
        define = "--define=both = peak-bytes + alloc-bytes"
        self.refuses("--define", "timeline", define, stdin=MINIMAL, status=2)
        self.assertEqual(totals(self.report(define, stdin=MINIMAL))["both"], 2400)


class Massif(CommandTest):
    def test_a_range_chooses_among_its_trees(self):
        for span, peak, last in ("..15ms", 500, 500), ("15ms..", 1000, 40), ("25ms..", 40, 40):
            self.assertEqual(
                totals(self.report("--time", span, stdin=MASSIF)),
                {"peak-bytes": peak, "inuse-bytes": last},
            )
        self.refuses("--time-unit=ms", "report", "--time=..50%", MEMORY / "odd.massif")

    def test_the_timeline_has_every_snapshot_in_any_unit(self):
        answer = self.json("timeline", MEMORY / "odd.massif")
        self.assertEqual(answer["time_unit"], "instructions")
        self.assertEqual(
            [(row["from"], row["self"]["peak-bytes"], row["overhead"]) for row in answer["rows"]],
            [(0, 0, 8), (10, 500, 8), (20, 1000, 8), (30, 40, 8)],
        )
        self.assertEqual([row["hottest"] for row in answer["rows"]][:2], [None, "old"])

    def test_bytes_below_the_threshold_make_lower_bounds(self):
        text = MASSIF.replace("0x50: f(void (*)(int))", "in 2 places, all below the threshold")
        self.write("cut", text)
        for form in "pprof", "callgrind":
            self.run_quern("convert", "--to", form, "-o", form, "cut")
        for path in "cut", "pprof", "callgrind":
            self.assertEqual({row["bound"] for row in self.report(path)["rows"]}, {"lower"})
        self.assertRegex(self.quern("cut"), "≥550 B.* main (?s:.*)≥ marks a lower bound")

    def test_a_higher_snapshot_without_a_tree_is_told(self):
        text = MASSIF.replace("mem_heap_B=0", "mem_heap_B=1011")
        self.assertIn("1,011 bytes", self.run_quern("report", stdin=text)[1])
        self.refuses("--detailed-freq=1", "report", stdin=text.split("snapshot=1")[0])

    def test_damage_has_its_line(self):
        self.refuses(":22: .*more bytes", "report", stdin=MASSIF.replace("n0: 500", "n0: 501"))
        self.refuses(":8: ", "report", stdin=MASSIF.replace("time=0", "tim=0"))


class Dhat(CommandTest):
    def test_damage(self):
        text = (MEMORY / "shop.dhat.json").read_text()
        for old, new in (
            ('Version":2', 'Version":3'),
            ('"heap"', '"other"'),
            ('"gbk"', '"x"'),
            ('"tb":', '"tb":-'),
            ('"fs":[', '"fs":[999,'),
        ):
            self.refuses(r":\d+: byte \d+: ", "report", stdin=text.replace(old, new, 1))
        self.refuses("no time", "timeline", stdin=text)


class Recorded(CommandTest):
    def build(self, name="shop", size=100000, *flags):
        source = self.write("shop.c", SHOP)
        self.tool("gcc", "-O1", "-g", f"-DSIZE={size}", *flags, "-o", name, source)
        return "./" + name

    def check(self, answer):
        costs = by_name(answer["rows"], "self", "peak-bytes")
        self.assertEqual((costs["hoard"], costs["lose"]), (100000, 3000))

    @needs("heaptrack")
    def test_heaptrack(self):
        answer = json.loads(self.quern("record", "--tool=heaptrack", "--json", self.build()))
        self.check(answer)
        self.assertEqual(by_name(answer["rows"], "self", "temporary-count"), {"churn": 50})
        words = "-f", "shop.1.heaptrack.gz", "--flamegraph-cost-type=peak", "-F", "peak"
        said = self.tool("heaptrack_print", *words)
        self.assertIn(f"allocation functions: {totals(answer)['alloc-count']} ", said)
        peak = sum(int(line.split()[-1]) for line in self.read("peak").splitlines())
        self.assertEqual(totals(answer)["peak-bytes"], peak)

    @needs("heaptrack")
    def test_a_gate_on_the_peak_of_two_builds(self):
        gate = "record", "-e", "peak-bytes", "--fail-above=2", "--base", self.build("old")
        self.assertIn("Held", self.quern(*gate, self.build("new")))
        self.assertIn("hoard", self.quern(*gate, self.build("new", 150000), status=3))

    @needs("heaptrack")
    def test_a_static_program_cannot_be_recorded(self):
        program = self.build("shop", 8, "-static")
        self.refuses("linked dynamically", "record", "--tool=heaptrack", program)
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"shop", "shop.c"})

    @needs("valgrind")
    def test_massif(self):
        words = "--tool=massif", "--massif-out-file=out", "--peak-inaccuracy=0", "--threshold=0"
        self.tool("valgrind", *words, self.build())
        self.check(answer := self.report("out"))
        trees = re.findall(r"\(([\d,]+)B\) \(heap allocation", self.tool("ms_print", "out"))
        largest = max(int(size.replace(",", "")) for size in trees)
        self.assertEqual(totals(answer)["peak-bytes"], largest)

    @needs("valgrind")
    def test_dhat(self):
        self.tool("valgrind", "--tool=dhat", "--dhat-out-file=out", "--log-file=log", self.build())
        self.check(answer := self.report("out"))
        log, figures = self.read("log").replace(",", ""), totals(answer)
        for title, noun in ("Total", "alloc"), ("At t-gmax", "peak"), ("At t-end", "leaked"):
            size, count = figures[f"{noun}-bytes"], figures[f"{noun}-count"]
            self.assertRegex(log, f"{title}: +{size} bytes in {count} blocks")

    def test_addresses_get_the_names_and_lines_of_their_calls(self):
        self.build("shop", 8, "-fPIE", "-pie")
        code = self.tool("objdump", "-d", "shop")
        inner, outer = (
            0x7000000 + int(re.search(rf"call .*<{name}>\n *(\w+):", code)[1], 16)
            for name in ("churn", "hoard")
        )
        dump = (
            f"heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ {inner:#x} {outer:#x}\n"
            "MAPPED_LIBRARIES:\n07001000-07002000 r-xp 00001000 08:01 7 /shop\n"
        )
        self.assertEqual(
            self.stacks("-e", "inuse-bytes", "--symfs=.", stdin=dump), {"main;hoard": 8}
        )
        (row,) = self.report("--by=line", "--symfs=.", stdin=dump)["rows"]
        self.assertEqual(row["line"], 6)
        self.refuses("kind 'growth'", "report", stdin=dump.replace("heapprofile", "growth"))


class InTerminal(BrowserTest):
    def test_a_range_gives_what_was_live_then(self):
        run = HeapRun(5)
        self.browse(self.write("run", run.heaptrack()), "-e", "peak-count")
        screen = self.press("T", "Right", "NPage", "NPage", "NPage")
        start, end = map(float, re.search(r"([\d.]+)ms\.\.([\d.]+)ms", screen).groups())
        holders = Counter()
        for stack, count in run.figures(start, end)["peak-count"].items():
            holders[stack.split(";")[-1]] += count
        for name, count in holders.items():
            self.assertRegex(screen, rf"\b{count} .*% .*{name}")
