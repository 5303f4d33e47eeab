"""--runs: means, intervals and verdicts. The figures come from the method's worked examples."""

import re
from decimal import Decimal

from support import DATA, CommandTest
from test_flame import boxes_of

STEADY = {"a": 300, "b": 200, "c": 100}


class RunsTest(CommandTest):
    def sides(self, base, new):
        """Each run is a total, or the samples of each function."""
        words = ["--runs"]
        for side, runs in ("base", base), ("new", new):
            for number, run in enumerate(runs):
                costs = run if isinstance(run, dict) else {"work": run}
                text = "".join(f"main;{name} {cost}\n" for name, cost in costs.items())
                words += ["--base"] * (side == "base") + [self.write(f"{side}{number}", text)]
        return words

    def assert_interval(self, item, *expected):
        for key, value in zip(("change", "low", "high"), expected):
            self.assertAlmostEqual(float(item[key]), value, delta=0.005)


class Intervals(RunsTest):
    def test_worked_examples(self):
        answer = self.json("diff", *self.sides([1180, 1200, 1250], [1390, 1420, 1460]))
        self.assert_interval(answer["events"][0], 17.63, 10.58, 25.13)
        self.assertEqual(answer["events"][0]["base"], 1210)
        self.assertEqual(answer["events"][0]["new"], Decimal("1423.333333"))
        self.assertEqual(answer["events"][0]["samples"], {"base": 3630, "new": 4270})
        self.assertEqual((answer["verdict"], answer["failed"]), ("regressed", False))
        answer = self.json("diff", *self.sides([1200], [1300]))
        self.assert_interval(answer["events"][0], 8.33, -46.10, 117.67)

    def test_the_limit_against_the_interval(self):
        words = "diff", *self.sides([1180, 1200, 1250], [1390, 1420, 1460]), "--fail-above"
        self.assertIn("Regressed: ", self.quern(*words, 10.5, status=3))
        self.assertRegex(self.quern(*words, 10.6), r"Inconclusive: .*\nAbout \d+ runs a side")
        self.assertIn("Inconclusive: ", self.quern(*words, 25.1))
        self.assertIn("Held: ", self.quern(*words, 25.2))

    def test_a_weight_has_the_noise_of_its_samples(self):
        sample = "app 1 1.0: 250000 cpu-clock:\n\t1 work (/app)\n\n"
        words = self.sides([1180, 1200, 1250], [1390, 1420, 1460])
        for name in set(words) - {"--runs", "--base"}:
            self.write(name, sample * int(self.read(name).split()[1]))
        for event in self.json("diff", *words)["events"]:
            self.assert_interval(event, 17.63, 10.58, 25.13)
        self.assertIn("+10.58% to +25.13%", self.quern("diff", *words))

    def test_the_pace_takes_out_the_drift_of_the_machine(self):
        def runs(work):
            costs = {**STEADY, "work": work}
            return [{name: cost * pace for name, cost in costs.items()} for pace in (8, 10, 12)]

        answer = self.json("diff", *self.sides(runs(100), runs(240)), "--fail-above=2", status=3)
        event = answer["events"][0]
        self.assertLess(event["low"], 0)
        self.assertAlmostEqual(float(event["paced"]["change"]), 20, delta=0.001)

    def test_exact_profiles_keep_their_verdicts(self):
        for name, cost in ("a", 1000), ("b", 1020), ("c", 1021):
            self.write(name, f"events: Ir\nfn=main\n1 {cost}\n")
        gate = "diff", "--runs", "--fail-above=2", "--base=a", "--base=a", "--base=a"
        self.assertIn("Held: ", self.quern(*gate, "b", "b"))
        self.assertIn("Regressed: ", self.quern(*gate, "c", status=3))

    def test_a_plain_gate_on_samples_names_the_option(self):
        self.write("a", "main 100\n")
        self.write("b", "events: Ir\nfn=main\n1 100\n")
        self.assertIn("--runs", self.run_quern("diff", "--fail-above=2", "a", "a")[1])
        self.assertEqual(self.run_quern("diff", "a", "a")[1], "")
        self.assertEqual(self.run_quern("diff", "--fail-above=2", "b", "b")[1], "")

    def test_refusals(self):
        words = self.sides([100], [100])
        self.refuses("--normalize", "diff", *words, "--normalize", status=2)
        self.refuses("--runs", "diff", *words, "--to", "folded", status=2)
        self.refuses("--runs needs a --base", "flame", "--runs", "new0", status=2)
        self.write("minus", "events: Ir\nfn=main\n1 -5\n")
        self.refuses("negative", "diff", "--runs", "minus", "minus")


class Rows(RunsTest):
    def setUp(self):
        super().setUp()
        base = [{"slow": 100 + i, "shaky": 200 + 100 * (i % 2), "rare": 1} for i in range(4)]
        new = [{"slow": 200 + i, "shaky": 250 + 100 * (i % 2), "odd": 1} for i in range(3)]
        self.words = self.sides(base, new)

    def test_only_real_changes_are_listed(self):
        for form in [], ["--markdown"]:
            text = self.quern("diff", *self.words, *form)
            self.assertRegex(text, r"slow.*%.* to .*%|% to .*%.*slow")
            self.assertNotRegex(text, "shaky|rare|odd")
            self.assertIn("4 runs with 1,410 samples", text)
        rows = self.json("diff", *self.words)["rows"]
        self.assertEqual([row["name"] for row in rows if row["significant"]], ["slow"])
        self.assertEqual(len(rows), 5)
        self.assertIsNone(next(row for row in rows if row["name"] == "odd")["change"])

    def test_a_function_can_be_guarded(self):
        gate = "diff", *self.words, "--fail-above=10", "--function"
        self.assertIn("Regressed: the inclusive cost of slow", self.quern(*gate, "slow", status=3))
        self.assertIn("Inconclusive", self.quern(*gate, "shaky"))

    def test_a_flame_graph_colours_only_real_changes(self):
        svg = self.quern("flame", *self.words)
        fills = dict(re.findall(r"<title>(\w+) .*?fill=\"#(\w+)\"", svg))
        self.assertEqual({name for name, fill in fills.items() if fill != fills["main"]}, {"slow"})
        self.assertEqual(len(boxes_of(svg)), 6)
        self.assertRegex(svg, r"<title>slow \(before 102, after 201 ")

    def test_filters_apply_to_each_run(self):
        answer = self.json("diff", *self.words, "--focus", "slow")
        self.assertEqual(answer["events"][0]["base"], Decimal("101.5"))
        self.assertEqual(answer["events"][0]["samples"], {"base": 406, "new": 603})


class Recorded(CommandTest):
    """In the runs named slower, checksum_block was given about a third of the total more to do."""

    def compare(self, kind, status):
        words = [f"--base={path}" for path in DATA.glob("runs/base-*")]
        words += DATA.glob(f"runs/{kind}-*")
        rows = self.json("diff", "--runs", "--fail-above=2", *words, status=status)["rows"]
        return [row["name"] for row in rows if row["significant"]]

    def test_an_unchanged_program_does_not_regress(self):
        self.assertEqual(self.compare("same", 0), [])

    def test_a_slower_function_is_named(self):
        self.assertEqual(self.compare("slower", 3), ["checksum_block"])
