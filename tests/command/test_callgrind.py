"""Reading Callgrind and Cachegrind files."""

import json
import re

from programs import EVENTS, Run
from support import DATA, ROOT, CommandTest, by_name, nonzero, totals

SAMPLES = DATA / "callgrind"


class Generated(CommandTest):
    def test_figures_are_exact_under_recursion(self):
        for seed in range(30):
            run = Run(seed)
            text = run.callgrind(levels=seed % 3 > 0, chains=seed % 3 < 2, instructions=seed % 2)
            report = self.report(stdin=text)
            with self.subTest(seed=seed):
                self.assertTrue(all(row["exact"] for row in report["rows"]))
                self.assertEqual(by_name(report["rows"], "calls"), run.call_counts())
                for event in EVENTS:
                    self.assertEqual(totals(report)[event], run.total(event))
                    self.assertEqual(by_name(report["rows"], "self", event), run.self_costs(event))
                    self.assertEqual(
                        by_name(report["rows"], "inclusive", event), run.inclusive_costs(event)
                    )

    def test_what_is_not_exact_is_a_marked_upper_bound(self):
        bounds = 0
        for seed in range(20):
            run = Run(seed, calls=15)
            for by, part in ("function", "name"), ("file", "file"), ("object", "object"):
                truth = run.inclusive_costs(part=part)
                for row in self.report("--by", by, stdin=run.callgrind(levels=False))["rows"]:
                    bounds += not row["exact"]
                    self.assertLessEqual(truth[row["name"]], row["inclusive"]["Ir"])
                    self.assertLessEqual(
                        row["inclusive"]["Ir"], truth[row["name"]] if row["exact"] else run.total()
                    )
        self.assertGreater(bounds, 0)

    def test_lines(self):
        for seed in range(6):
            run = Run(seed)
            for text in run.callgrind(instructions=seed % 2), run.cachegrind():
                rows = self.report("--by", "line", stdin=text)["rows"]
                found = {(row["name"], row["file"], row["line"]): row["self"]["Ir"] for row in rows}
                self.assertEqual(found, run.line_costs())

    def test_full_chains_give_exact_stacks(self):
        for seed in range(10):
            run = Run(seed)
            self.assertEqual(
                self.stacks("-e", "Dr", stdin=run.callgrind(chains=True)),
                run.stacks("Dr", join_repeats=True),
            )

    def test_threads_pieces_and_vectors_change_no_byte(self):
        names = [
            self.write("a", Run(1, 40, 3000).callgrind(instructions=True)),
            self.write("b", Run(2, 40, 500).callgrind(chains=True)),
        ]
        real = [SAMPLES / "shop-instr-jumps.out.zst"], [SAMPLES / "rec-parts.out"]
        for inputs in names[:1], names, *real, [SAMPLES / "xdebug-append.out"]:
            for by in "function", "line":
                words = "report", "--json", "--by", by, *inputs
                expected = self.quern(*words, "-j1", env={"QUERN_NO_VECTOR": "1"})
                for jobs, size in (1, 0), (2, 1), (3, 97), (8, 4096):
                    found = self.quern(*words, f"-j{jobs}", env={"QUERN_PIECE_SIZE": str(size)})
                    self.assertEqual(found, expected)

    def test_a_root_inside_a_cycle_is_a_way_into_it(self):
        # The stacks a 1000, a;b 5, a;b;a 1, a;b;a;b 50, c 1 and c;b 100. Z is never counted.
        def function(name, cost, callee, call):
            head = f"fl={name}.c\nfn={name}\n1 0 {cost}\n"
            return head + f"cfl={callee}.c\ncfn={callee}\ncalls=1 1\n1 0 {call}\n"

        text = "events: Z Ir\n" + function("a", 1001, "b", 106) + function("b", 155, "a", 51)
        rows = self.report(stdin=text + function("c", 1, "b", 100))["rows"]
        self.assertEqual({row["name"] for row in rows if not row["exact"]}, {"a", "b"})


class Samples(CommandTest):
    def test_samples_of_every_producer(self):
        for case in json.loads((DATA / "callgrind.json").read_text()):
            with self.subTest(case["inputs"][0]):
                paths = [SAMPLES / name for name in case["inputs"]]
                report = self.report("-q", *paths)
                for event, total in case["totals"].items():
                    self.assertEqual(totals(report)[event], total)
                for kind in "self", "inclusive":
                    for event, expected in case.get(kind, {}).items():
                        found = by_name(report["rows"], kind, event)
                        self.assertEqual({name: found.get(name, 0) for name in expected}, expected)
                for event, expected in case.get("stacks", {}).items():
                    found = self.stacks("-q", "-e", event, *paths)
                    self.assertEqual({stack: found.get(stack, 0) for stack in expected}, expected)

    def test_self_costs_agree_with_callgrind_annotate(self):
        example = ROOT / "examples/calc.callgrind"
        table = self.tool(
            "callgrind_annotate", "--auto=no", "--threshold=100", "--show=Ir", example
        )
        expected = {}
        for cost, name in re.findall(
            r"^ *([\d,]+) \( *[\d.]+%\)  \S*?:(.*?)(?: \[.*)?$", table, re.M
        ):
            expected[name] = expected.get(name, 0) + int(cost.replace(",", ""))
        self.assertEqual(
            by_name(self.report("--raw-names", example)["rows"], "self", "Ir"), expected
        )

    def test_raw_names_keep_suffixes(self):
        for options, expected in ([], {"fib"}), (["--raw-names"], {"fib", "fib'2"}):
            rows = self.report(*options, SAMPLES / "rec.out")["rows"]
            self.assertEqual({row["name"] for row in rows if "fib" in row["name"]}, expected)

    def test_each_thread_has_its_files_total(self):
        paths = sorted(SAMPLES.glob("threads-sep.out-*"))
        expected = {
            f"[tid={i}]": int(re.search(r"^totals: (\d+)", path.read_text(), re.M)[1])
            for i, path in enumerate(paths, 1)
        }
        self.assertEqual(
            by_name(self.report("--by", "thread", *paths)["rows"], "self", "Ir"), expected
        )


class Syntax(CommandTest):
    def test_derived_events_follow_the_stored_ones(self):
        text = "event: C = A + 10 * B : Cycles\nevents: A B\nfn=f\n1 5 2\n"
        self.assertEqual(totals(self.report(stdin=text)), {"A": 5, "B": 2, "C": 25})

    def test_spellings_of_costs(self):
        text = "events: A B C D\nfn=f\n1 0x10 . -3 18446744073709551615\n+1\t1\n"
        self.assertEqual(nonzero(totals(self.report(stdin=text))), {"A": 17, "C": -3, "D": -1})

    def test_ids_may_be_huge_and_defined_again(self):
        text = (
            "events: A\nfn=(99999999999) f\n1 1\nfn=(99999999999) g\n1 2\nfn=(99999999999)\n1 4\n"
        )
        self.assertEqual(by_name(self.report(stdin=text)["rows"], "self", "A"), {"f": 1, "g": 6})

    def test_an_object_may_never_get_a_name(self):
        text = "events: A\nob=(1) lib\nfn=f\ncob=(2)\ncfn=g\ncalls=1 1\n1 7\nob=(2)\nfn=g\n1 7\n"
        self.assertEqual(self.report(stdin=text), self.report(stdin=text.replace("(2)", "???")))
        self.assertEqual(self.stacks("-q", stdin=text), {"f;g": 7})

    def test_any_number_of_headers_may_come_first(self):
        text = "desc: x\n" * 5000 + "events: A\nfn=f\n1 5\n"
        self.assertEqual(totals(self.report(stdin=text)), {"A": 5})

    def test_fibers_earn_a_warning(self):
        text = "creator: xdebug 3.2.0\nevents: Time\nfn=(1) php::Fiber->%s\n1 5\nsummary: 5\n"
        self.warns("total is too high.*Fiber", "report", stdin=text % "start")
        self.assertEqual(totals(self.report(stdin=text % "__construct")), {"Time": 5})

    def test_names_and_their_callers_are_demangled(self):
        text = "creator: callgrind-3.19.0\nevents: A\nfn=_Z1fv\n1 1\ncfn=_Z1gi'_Z1fv\n"
        text += "calls=1 1\n1 2\nfn=_Z1gi'_Z1fv\n1 2\ntotals: 3\n"
        exact = self.run_quern("convert", "--to=folded", stdin=text)
        self.assertEqual(exact, ("f() 1\nf();g(int) 2\n", ""))
        self.assertIn("_Z1fv", by_name(self.report("--raw-names", stdin=text)["rows"], "self", "A"))

    def test_names_that_demangle_alike_count_a_cost_once(self):
        # The stack is main, one constructor, g, the other constructor; r'2 gives the file levels.
        text = "creator: callgrind-3.19.0\nevents: A\n"
        for caller, cost, callee, inclusive in [
            ("main", 100, "g", 8),
            ("main", 0, "_ZN1AC1Ev", 7),
            ("_ZN1AC1Ev", 1, "g", 6),
            ("g", 10, "_ZN1AC2Ev", 4),
            ("r", 1, "r'2", 1),
        ]:
            text += f"fn={caller}\n1 {cost}\ncfn={callee}\ncalls=1 1\n1 {inclusive}\n"
        text += "fn=_ZN1AC2Ev\n1 4\nfn=r'2\n1 1\ntotals: 117\n"
        rows = {row["name"]: row for row in self.report(stdin=text)["rows"]}
        joined = rows["A::A()"]
        self.assertEqual((joined["self"]["A"], joined["calls"], joined["exact"]), (5, 2, False))
        self.assertGreaterEqual(joined["inclusive"]["A"], 7)
        self.assertEqual((rows["g"]["inclusive"]["A"], rows["g"]["exact"]), (14, True))

    def test_salvage_is_not_offered_before_the_first_cost(self):
        self.refuses(":3: .*Callgrind format$", stdin="events: A\nfn=f\nwhat=1\n")

    def test_damage_is_refused_with_its_line_and_can_be_salvaged(self):
        head = "creator: callgrind-3.19.0\nevents: A\nfn=f\n1 5\n"
        for rest in (
            "2 x\n",
            "2 1 1\n",
            "fn=(9)\n",
            "what=1\n",
            "calls=-1 1\n",
            "totals: 6\n",
            "2 1",
        ):
            with self.subTest(rest):
                name = self.write("bad.out", head + rest)
                self.refuses("bad.out:5: .*--salvage", name)
                kept = self.warns("bad.out:5: ", "--salvage", "--json", name)
                self.assertEqual(totals(json.loads(kept)), {"A": 5})

    def test_a_valgrind_file_cut_anywhere_is_refused(self):
        text = Run(3, calls=4).callgrind()
        for size in range(text.index("events"), len(text) - 1, 7):
            self.refuses("", stdin=text[:size])

    def test_a_sum_that_overflows_is_refused(self):
        self.refuses("64 bits", stdin="events: A\nfn=f\n" + f"1 {2**62}\n" * 2)

    def test_inputs_must_measure_the_same_events(self):
        names = [
            self.write(name, f"events: {events}\nfn=f\n1 1 2\n")
            for name, events in (("a", "A B"), ("b", "B A"), ("c", "A C"))
        ]
        self.assertEqual(totals(self.report(*names[:2])), {"A": 3, "B": 3})
        self.refuses(r"c: .*\(A, C\).* a \(A, B\)", *names)

    def test_stacks_and_a_graph_add_up_to_a_graph(self):
        text = self.write("graph", "events: Time_(10ns) Memory_(bytes)\nfl=x\nfn=other\n1 7\n")
        alone = self.report(SAMPLES / "xdebug.out.gz")["rows"]
        both = json.loads(self.warns("stacks", "--json", SAMPLES / "xdebug.out.gz", text))["rows"]
        self.assertEqual([row for row in both if row["name"] != "other"], alone)
