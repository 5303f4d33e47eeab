"""Inclusive costs that a profile does not hold must not pass for exact."""

from collections import Counter

from programs import Run
from support import CommandTest, by_name

CACHE_USE = """event: Mixed = Ir + AcCost1
events: Ir AcCost1
fn=main
1 10 900
cfn=work
calls=1 1
1 30 4
fn=work
1 30 100
"""


class SelfOnlyEvents(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("use.out", CACHE_USE)

    def test_inclusive_repeats_self_and_says_so(self):
        self.quern("merge", "-o", "merged.out", "use.out")
        for name in "use.out", "merged.out":
            report = self.report(name)
            marks = {event["name"]: event.get("has_inclusive") for event in report["events"]}
            self.assertEqual(marks, {"Ir": None, "AcCost1": False, "Mixed": False})
            costs = {event: by_name(report["rows"], "inclusive", event)["main"] for event in marks}
            self.assertEqual(costs, {"Ir": 40, "AcCost1": 900, "Mixed": 910})
        (row,) = self.json("calls", "main", "use.out")["rows"]
        self.assertEqual(row["callees"][0]["inclusive"], {"Ir": 30, "AcCost1": 0, "Mixed": 0})

    def test_every_view_says_so(self):
        views = "report", "calls main", "annotate", "tree", "flame", "graph", "diff use.out"
        for view in (*views, "diff --markdown use.out"):
            output = self.run_quern(*view.split(), "-e", "AcCost1", "use.out")[0]
            self.assertIn("AcCost1 has no inclusive cost", output, view)
        for view in "report --csv", "convert --to folded":
            notes = self.run_quern(*view.split(), "-e", "AcCost1", "use.out")[1]
            self.assertIn("'AcCost1' has no inclusive cost", notes)
        table = self.quern("report", "--show", "Ir,AcCost1", "use.out")
        self.assertIn("Inclusive Ir", table)
        self.assertNotIn("Inclusive AcCost1", table)
        self.assertEqual(self.stacks("-q", "-e", "AcCost1", "use.out"), {"main": 900, "work": 100})


class JoinedFunctions(CommandTest):
    def test_arcs_are_exact_or_marked_bounds(self):
        def joined(frame):
            return frame.name.replace("f1", "f0")

        kinds = Counter()
        rename = "--mod-funcname", "s/f1/f0/", "--mod-filename", "s/.*/one/"
        for seed in range(120):
            run = Run(seed, functions=2 + seed % 3, calls=4 + seed % 9)
            truth = run.sum_by(
                lambda stack, _: set(zip(map(joined, stack), map(joined, stack[1:])))
            )
            if not any(callee == "f0" for _, callee in truth):
                continue
            self.write("run", run.callgrind())
            self.quern("merge", *rename, "-o", "merged", "run")
            for words in [*rename, "run"], ["merged"]:
                (row,) = self.json("calls", "f0", *words)["rows"]
                found = [((other["name"], "f0"), other) for other in row["callers"]]
                found += [(("f0", other["name"]), other) for other in row["callees"]]
                for ends, edge in found:
                    kinds[edge["exact"]] += 1
                    check = self.assertEqual if edge["exact"] else self.assertLessEqual
                    check(truth[ends], edge["inclusive"]["Ir"], f"seed {seed}, {ends}")
        self.assertEqual(set(kinds), {True, False})
