"""The steps that every command shares: choosing the event, selecting and comparing."""

import re

from support import ROOT, CommandTest

CALC = ROOT / "examples/calc.callgrind"
TWO_EVENTS = "events: Ir Dr\nfn=main\n1 100 7\n"


class QueryTest(CommandTest):
    def test_sides_are_compared_by_the_event_that_they_share(self):
        self.write("both.out", TWO_EVENTS)
        self.write("dr.out", "events: Dr\nfn=main\n1 9\n")
        for base, new, costs in (("both.out", "dr.out", "7 9"), ("dr.out", "both.out", "9 7")):
            self.assertEqual(self.quern("diff", "--to", "folded", base, new), f"main {costs}\n")
            tooltip = "before {}, after {} Dr".format(*costs.split())
            for options in ([], ["--focus", "main"]):
                self.assertIn(tooltip, self.quern("flame", *options, "--base", base, new))
                self.assertRegex(self.quern("diff", *options, base, new), r"\d Dr\b")
            self.assertIn(tooltip, self.quern("flame", "--base", "-", new, stdin=self.read(base)))

    def test_a_profile_does_not_differ_from_one_of_its_own_events(self):
        self.quern("convert", "-e", "Dr", "--to", "callgrind", "-o", "dr.out", CALC)
        for sides in ((CALC, "dr.out"), ("dr.out", CALC)):
            self.assertIn("Dr", self.quern("diff", "--fail-above", "0", *sides))
            picture = self.run_quern("flame", "--base", *sides)[0]
            self.assertRegex(picture, r"<title>all \(before ([\d,]+), after \1 Dr")

    def test_an_event_may_be_called_baseline(self):
        self.write("a.out", "events: baseline\nfn=main\n1 5\n")
        self.write("b.out", "events: baseline\nfn=main\n1 8\n")
        self.assertIn("before 5, after 8 baseline", self.quern("flame", "--base", "a.out", "b.out"))

    def test_a_filtered_base_keeps_its_own_names(self):
        self.write("a.folded", "skip 1\nmain;old 2\nmain;work.part.0 3\n")
        self.write("b.folded", "main;work 5\nskip 1\n")
        self.assertEqual(
            self.quern("diff", "--to", "folded", "--ignore", "skip", "a.folded", "b.folded"),
            "main;old 2 0\nmain;work 3 5\n",
        )

    def test_a_threshold_is_not_rounded_down(self):
        self.write("a.folded", "most 9\nrest 1\n")
        for threshold, names in (("19", ["most"]), ("10", ["most", "rest"])):
            tree = self.quern("tree", "--threshold", threshold, "a.folded")
            self.assertEqual(re.findall("(?:most|rest)$", tree, re.M), names)

    def test_options_may_precede_the_command(self):
        self.write("a.out", TWO_EVENTS)
        expected = self.quern("calls", "-e", "Dr", "main", "a.out")
        self.assertIn("7 Dr", expected)
        for options in (["-e", "Dr"], ["-eDr"], ["-qe", "Dr"], ["--event", "Dr"], ["--event=Dr"]):
            self.assertEqual(self.quern(*options, "calls", "main", "a.out"), expected)

    def test_after_an_option_a_file_wins_over_a_command(self):
        self.write("tree", TWO_EVENTS)
        self.assertEqual(self.quern("-e", "Dr", "tree"), self.quern("report", "-e", "Dr", "tree"))
        self.quern("-o", "calls", "tree")
        self.assertIn("100 Ir", self.read("calls"))

    def test_a_slip_after_an_option_is_named(self):
        self.refuses("did you mean 'quern calls'", "-e", "Dr", "cals", "main", status=2)
