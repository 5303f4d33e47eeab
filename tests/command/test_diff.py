"""diff, and differential flame graphs."""

import json
import re

from programs import Run
from support import DATA, CommandTest
from test_flame import boxes_of
from test_merge import cachegrind_records

PROGRAM = """\
volatile long sink;
static void steady(void) { for (int i = 0; i < 50000; i++) sink += i; }
static void planted(void) { for (int i = 0; i < ROUNDS; i++) sink += i; }
int main(void) { steady(); planted(); return 0; }
"""


def profile(*functions):
    """Each is (name, file, cost)."""
    return "events: A\n" + "".join(
        f"fl={file}\nfn={name}\n1 {cost}\n" for name, file, cost in functions
    )


def pairs(report):
    def cost(side):
        return side and side["self"]["A"]

    return {(cost(row["base"]), cost(row["new"])) for row in report["rows"]}


class Diff(CommandTest):
    def sides(self, base, new):
        return self.write("base", base), self.write("new", new)

    def test_a_planted_regression_is_found(self):
        for build, rounds in ("base", 10000), ("new", 30000):
            self.write(f"{build}.d/app.c", "\n" * len(build) + PROGRAM)
            self.tool(
                "gcc",
                "-g",
                "-O0",
                f"-DROUNDS={rounds}",
                "app.c",
                "-o",
                "app",
                cwd=self.folder / f"{build}.d",
            )
            self.tool(
                "valgrind",
                "--tool=callgrind",
                "--toggle-collect=main",
                f"--callgrind-out-file={build}",
                f"{build}.d/app",
            )
        costs = [
            int(
                re.search(
                    r"([\d,]+) .*:planted", self.tool("callgrind_annotate", "--auto=no", build)
                )[1].replace(",", "")
            )
            for build in ("base", "new")
        ]
        table = self.quern("diff", "--fail-above", "2", "base", "new", status=3)
        self.assertRegex(
            table,
            f"change.*\n *{costs[0]:,} +{costs[1]:,} +\\+{costs[1] - costs[0]:,} .* planted ",
        )
        self.assertIn("Failed: the total grew by 33.3", table)
        self.quern("diff", "--fail-above=34%", "base", "new")
        self.quern("diff", "--fail-above=0", "--function=steady", "base", "new")
        self.quern("diff", "--fail-above=34", "--function=plant", "base", "new", status=3)

    def test_a_profile_against_itself(self):
        for family in "callgrind", "folded", "xray":
            for case in json.loads((DATA / f"{family}.json").read_text()):
                path = DATA / family / case["inputs"][-1]
                self.assertIn(
                    "No function changed", self.quern("diff", "-q", "--fail-above=0", path, path)
                )

    def test_figures_of_sums_and_of_other_formats(self):
        first, second = Run(1), Run(2)
        base, new = self.sides(first.callgrind().replace("Ir", "samples"), second.folded())
        for row in self.json("diff", "-q", "--base", base, "--base", base, new)["rows"]:
            for side, run, times in (row["base"], first, 2), (row["new"], second, 1):
                self.assertEqual(
                    side and side["inclusive"]["samples"],
                    times * run.inclusive_costs().get(row["name"], 0) or None,
                )

    def test_functions_match_across_builds(self):
        names = [
            ("f.isra.0", "f.constprop.1.isra.2"),
            ("g(int) [clone .part.2]", "g(int)"),
            ("h.llvm.123", "h.lto_priv.0"),
            ("a::b::h0123456789abcdef", "a::b::hfedcba9876543210"),
            ("work (s.py:15)", "work (s.py:17)"),
            ("0x00001a", "0x00002b"),
        ]
        sides = [
            profile(*((pair[i], f"/build{i}/x.c", n + 1) for n, pair in enumerate(names)))
            for i in range(2)
        ]
        self.assertEqual(
            pairs(self.json("diff", *self.sides(*sides))), {(n, n) for n in range(1, 7)}
        )
        self.assertEqual(pairs(self.json("diff", "--by=file", "base", "new")), {(21, 21)})

    def test_what_one_side_tells_apart_is_never_joined(self):
        base = profile(
            ("f", "/one/a/x.c", 1),
            ("f", "/one/b/x.c", 2),
            ("g.part.0", "y.c", 3),
            ("g.part.1", "y.c", 4),
        )
        new = profile(("f", "/two/b/x.c", 20), ("f", "/two/a/x.c", 10), ("g", "y.c", 30))
        self.assertEqual(
            pairs(self.json("diff", *self.sides(base, new))),
            {(1, 10), (2, 20), (3, None), (4, None), (None, 30)},
        )
        self.assertRegex(self.quern("diff", "base", "new"), r" new +g (.*\n)*.* vanished +g.part.1")

    def test_normalize(self):
        files = self.sides("a 10\nb 5\nc 5\n", "a 30\nb 10\n")
        self.assertEqual(
            self.quern("diff", "--normalize", "--to=folded", *files), "a 10 15\nb 5 5\nc 5 0\n"
        )
        self.refuses(
            "needs a --function", "diff", "--normalize", "--fail-above=1", *files, status=2
        )

    def test_the_gate_never_passes_silently(self):
        files = self.sides(profile(("f", "x", 0)), profile(("f", "x", 1), ("g", "x", 0)))
        self.assertIn("grew from 0 to 1", self.quern("diff", "--fail-above=1000", *files, status=3))
        self.warns("proves nothing", "diff", "--fail-above=1", "base", "base")
        self.warns(
            "g is 0 on the new side", "diff", "--fail-above=1", "--function=g", "new", "base"
        )
        self.refuses(
            "no function is named", "diff", "--fail-above=1", "--function=z", *files, status=2
        )
        self.write("other", "events: A B\nfn=f\n1 1 1\n")
        self.refuses(
            "base has no event 'B'", "diff", "--fail-above=1", "-e", "B", "base", "other", status=2
        )
        self.refuses("none in common", "diff", "base", self.write("folded", "f 1\n"))
        files = self.sides("f 100\n", "f 102\n")
        self.quern("diff", "--fail-above=2", *files)
        self.quern("diff", "--fail-above=1.999", *files, status=3)

    def test_markdown_fits_a_comment(self):
        files = self.sides(
            "m 1\n", "".join(f"a|b<img>`@c`*{'_' * 200}{i} {i + 1}\n" for i in range(300))
        )
        text = self.quern("diff", "--markdown", "--fail-above=2", *files, status=3)
        self.assertLess(len(text.encode()), 10000)
        self.assertRegex(
            text,
            r"^❌ \*\*Failed:\*\* Total .* grew by (?s:.*)<details>(?s:.*)</details>\n"
            r"\n\d+ more functions",
        )
        self.assertEqual(
            {line.count("|") for line in text.splitlines() if line.startswith("|")}, {8}
        )
        self.assertNotRegex(text, "<img|`|@")

    def test_cg_diff_agrees(self):
        files = self.sides(Run(1).cachegrind(), Run(2, functions=5).cachegrind())
        ours, theirs = self.quern("diff", "--to", "cachegrind", *files), self.tool(
            "cg_diff", *files
        )
        self.assertEqual(dict(cachegrind_records(ours)), dict(cachegrind_records(theirs)))
        self.assertEqual(
            *(
                [line.split() for line in text.splitlines() if ":" in line]
                for text in (ours, theirs)
            )
        )

    def test_a_differential_flame_graph(self):
        files = self.sides(
            "m;gone 10\nm;same 5\nm;up;f.isra.0 10\n", "m;same 5\nm;up;f.isra.1 15\n"
        )
        picture = self.quern("flame", "--base", *files)
        self.assertEqual(
            boxes_of(self.quern("flame", stdin=self.quern("diff", "--to=folded", *files))),
            boxes_of(picture),
        )
        boxes = {box.name: box for box in boxes_of(picture)}
        self.assertEqual(boxes["up"].title, "up (before 10, after 15 samples, change +5, +50.00%)")
        self.assertAlmostEqual(boxes["gone"].width, boxes["all"].width / 3, delta=0.01)
        for name, expected in ("up", 1), ("gone", -1), ("m", -1), ("same", 0):
            red, _, blue = bytes.fromhex(boxes[name].fill[1:])
            self.assertEqual((red > blue) - (red < blue), expected)

    def test_normalize_keeps_what_rounding_would_lose(self):
        sides = ("".join(f"main;f{i} 1\n" for i in range(count)) for count in (100, 300))
        rows = self.json("diff", "--normalize", *self.sides(*sides))["rows"]
        (main,) = (row for row in rows if row["name"] == "main")
        self.assertAlmostEqual(float(main["new"]["inclusive"]["samples"]), 100, delta=0.011)

    def test_a_written_difference_follows_its_name_and_tells_the_verdict(self):
        words = ["diff", "--fail-above=1", "-o", "d.folded", *self.sides("a 10\n", "a 20\n")]
        self.assertIn("the total grew by 100.00%", self.run_quern(*words, status=3)[1])
        self.assertEqual(self.read("d.folded"), "a 10 20\n")
        self.quern("merge", "-o", "d.folded", "d.folded", "d.folded")
        self.assertEqual(self.read("d.folded"), "a 20 40\n")

    def test_a_change_of_estimates_is_marked(self):
        files = self.sides(Run(1).callgrind(), Run(2).callgrind())
        text = self.quern("diff", "-q", "--markdown", "--focus", ".", *files)
        self.assertRegex(text, r"by an estimate(?s:.*)\| &#126;[-+]")
        event = self.json("diff", "-q", "--focus", "^$", *files)["events"][0]
        self.assertEqual(event["unfiltered_base"], Run(1).total())

    def test_markdown_has_no_links(self):
        text = self.quern("diff", "--markdown", *self.sides("a 1\n", "http://a www.b 1\n"))
        self.assertIn("http&#58;//a &#119;ww.b", text)

    def test_standard_input_is_one_side_at_most(self):
        self.refuses("only once", "diff", "-", "-", stdin="a 1\n", status=2)
