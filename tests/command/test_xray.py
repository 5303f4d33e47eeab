"""XRay's logs and profiles, and latency."""

import csv
import json
import struct
from pathlib import Path

from support import DATA, QUERN, ROOT, CommandTest, by_name, totals

SAMPLES = DATA / "xray"
ENTER, EXIT, TAIL = 0, 1, 2


def basic_log(*records, frequency=1000):
    """Each record is (kind, id, stamp) or (kind, id, stamp, thread)."""
    header = struct.pack("<HHIQ16x", 3, 0, 3, frequency)
    return header + b"".join(
        struct.pack("<HBBiQII8x", 0, 0, *(*record, 1)[:4], 9) for record in records
    )


TWO_THREADS = basic_log(
    (ENTER, 1, 0, 7),
    (ENTER, 1, 0, 8),
    (ENTER, 2, 1, 7),
    (EXIT, 2, 3, 7),
    (EXIT, 1, 7, 7),
    (EXIT, 1, 16, 8),
)


class Recorded(CommandTest):
    def test_all_three_modes_give_the_known_calls(self):
        flags = [
            "-fxray-instrument",
            "-fxray-instruction-threshold=1",
            "-pthread",
            "-fxray-modes=xray-basic,xray-fdr,xray-profiling",
        ]
        self.tool("clang", *flags, ROOT / "tests/programs/traced.c", "-o", "app")
        for mode, settings in (
            ("xray-basic", "func_duration_threshold_us=0"),
            ("xray-fdr", "func_duration_threshold_us=0:buffer_max=64"),
            ("xray-profiling", ""),
        ):
            with self.subTest(mode):
                self.tool("./app", mode, settings)
                (log,) = self.folder.glob("xray-log.*")
                rows = self.report("-q", "--binary", "app", log)["rows"]
                self.assertEqual(by_name(rows, "calls"), {"work": 2, "leaf": 350, "fib": 30})
                threads = self.report("-q", "--by", "thread", log)["rows"]
                self.assertEqual(sorted(row["calls"] for row in threads), [116, 266])
                self.refuses(
                    "byte .* id 4?.*traced", "--instr-map", self.write("map", "- { id: 9 }\n"), log
                )
                log.unlink()
        self.refuses("no section xray_instr_map", "--binary", QUERN, stdin=TWO_THREADS)

    def test_a_binary_that_cannot_serve_is_refused_whatever_the_input(self):
        self.write("text", "no program\n")
        self.refuses("text: .*no little-endian ELF.*--binary", "--binary", "text", stdin="a 1\n")
        self.refuses("missing", "--binary", "missing", stdin=TWO_THREADS)
        self.refuses("choose one", "--binary=text", "--instr-map=text", stdin="a 1\n", status=2)

    def test_samples_of_every_layout(self):
        for case in json.loads((DATA / "xray.json").read_text()):
            with self.subTest(case["inputs"][0]):
                paths = [SAMPLES / name for name in case["inputs"]]
                report = self.report("-q", *paths)
                self.assertEqual(totals(report), case["totals"])
                for options in [], ["--to", "callgrind"]:
                    self.quern("merge", "-q", "-o", "merged", *options, *paths)
                    self.assertEqual(self.report("-q", "merged")["rows"], report["rows"])

    def test_latency_equals_llvm_xray_account(self):
        report = self.json(
            "latency", "--sort=id", "--instr-map", DATA / "mill.yaml", SAMPLES / "fdr-plain.xray"
        )
        with open(DATA / "fdr-plain.account.csv") as table:
            expected = [row[:8] + row[9:] for row in list(csv.reader(table))[1:]]
        frequency = report["events"][0]["frequency"]
        found = [
            [str(row["id"]), str(row["count"])]
            + [f"{row[key] / frequency:e}" for key in ("min", "median", "p90", "p99", "max", "sum")]
            + [row["name"]]
            for row in report["rows"]
        ]
        self.assertEqual(found, expected)


class Replay(CommandTest):
    def replay(self, warning, *records):
        text = self.warns(warning, "convert", "--to", "folded", stdin=basic_log(*records))
        return text.splitlines()

    def test_a_tail_call_is_a_sibling(self):
        log = basic_log(
            (ENTER, 1, 0), (ENTER, 2, 1), (TAIL, 2, 3), (ENTER, 3, 7), (EXIT, 3, 15), (EXIT, 1, 31)
        )
        self.assertEqual(self.stacks(stdin=log), {"#1": 21, "#1;#2": 2, "#1;#3": 8})
        self.assertIn("31.0 ms of ticks", self.quern(stdin=log))
        self.assertIn("--binary", self.run_quern(stdin=log)[1])

    def test_what_goes_wrong_in_real_traces(self):
        self.assertEqual(
            self.replay("longjmp", (ENTER, 1, 0), (ENTER, 2, 1), (EXIT, 1, 3)), ["#1 1", "#1;#2 2"]
        )
        self.assertEqual(
            self.replay("without an entry", (ENTER, 1, 0), (EXIT, 2, 1), (EXIT, 1, 3)), ["#1 3"]
        )
        self.assertEqual(self.replay("never returns", (ENTER, 1, 0), (ENTER, 2, 5)), ["#1 5"])
        self.assertEqual(
            self.replay("steps back", (ENTER, 1, 9), (ENTER, 1, 2), (EXIT, 1, 3), (EXIT, 1, 5)),
            ["#1 2", "#1;#1 1"],
        )
        self.assertEqual(self.replay("holds no calls"), [])

    def test_damage_names_its_byte(self):
        for log in TWO_THREADS[:-5], TWO_THREADS[:-32] + bytes(32):
            self.refuses("byte 192: .*--salvage", stdin=log)
            self.assertEqual(totals(self.report("-q", "--salvage", stdin=log)), {"ticks": 7})
        fdr = bytearray((SAMPLES / "fdr-plain.xray").read_bytes())
        fdr[33:41] = b"\xff" * 8
        self.refuses(f"byte {len(fdr)}: ", stdin=bytes(fdr))

    def test_ids_with_one_name_are_one_frame(self):
        self.write("map", "".join(f"- {{ id: {i}, function-name: f }}\n" for i in (1, 2)))
        log = basic_log((ENTER, 1, 0), (EXIT, 1, 3), (ENTER, 2, 3), (EXIT, 2, 7))
        facts = json.loads(self.quern("report", "--json", "--instr-map", "map", stdin=log))
        self.assertEqual(by_name(facts["rows"], "calls"), {"f": 2})
        self.assertEqual(self.stacks("--instr-map", "map", stdin=log), {"f": 7})

    def test_yaml_may_have_spare_marks_and_comments(self):
        records = "".join(
            f"  - {{ func-id: 4, kind: function-{kind}, tsc: {stamp} }}\n"
            for kind, stamp in [("enter", 100), ("exit", 135)]
        )
        trace = "--- # a run\nheader: \n  version: 1\nrecords:\n" + records
        for text in trace, trace + "---\n", "---\n" + trace + "...\n---\n# end\n...\n":
            self.assertEqual(self.stacks(stdin=text), {"#4": 35})
        self.refuses(":8: a second YAML document.*--salvage", stdin=trace * 2)
        self.refuses(":3: 'x' is no kind of record$", stdin="header:\n  a: 1\nrecords: [{kind: x}]")
        names = self.write("map", "---\n- { id: 4, function-name: f }\n---\n")
        self.assertEqual(self.stacks("--instr-map", names, stdin=trace), {"f": 35})

    def test_names_are_demangled_and_a_wrong_map_is_set_aside_for_all(self):
        names = self.write(
            "map", "- { id: 1, function-name: _ZN2ns1fEi }\n- { id: 2, function-name: _RNvC1a1g }\n"
        )
        good, other = self.write("good", TWO_THREADS), self.write(
            "other", basic_log((ENTER, 3, 0), (EXIT, 3, 1))
        )
        self.assertEqual(
            list(self.stacks("--instr-map", names, good)), ["ns::f(int)", "ns::f(int);a::g"]
        )
        self.assertIn("_ZN2ns1fEi", self.stacks("--raw-names", "--instr-map", names, good))
        kept = self.warns(
            "names are not used",
            "convert",
            "--to=folded",
            "--salvage",
            "--instr-map",
            names,
            good,
            other,
        )
        self.assertEqual(kept, "#1 21\n#1;#2 2\n#3 1\n")

    def test_merging_by_stack_and_by_thread(self):
        log = self.write("log", TWO_THREADS)
        for options, expected in ([], {"[tid=0]": 46}), (
            ["--threads"],
            {"[tid=7]": 14, "[tid=8]": 32},
        ):
            self.warns("times are lost", "merge", "-o", "sum", *options, log, log)
            self.assertEqual(
                by_name(self.report("--by=thread", "sum")["rows"], "self", "ticks"), expected
            )
            self.assertEqual(by_name(self.report("sum")["rows"], "calls"), {"#1": 4, "#2": 2})
        self.refuses("XRay's function ids", "convert", "--to", "xray-profile", stdin="a;b 1\n")
        self.warns("clocks .* differ", log, "sum")

    def test_every_command_works(self):
        for command, part in (
            ("calls #2", "Callers"),
            ("tree", "  2  #1"),
            ("graph", "2×"),
            ("flame", "(23.0 ms, "),
            ("latency", "16.0 ms"),
        ):
            self.assertIn(part, self.quern(*command.split(), stdin=TWO_THREADS))
        self.assertEqual(
            self.quern(
                "latency", "--csv", "--label=tid=7", "--sort=id", stdin=TWO_THREADS
            ).splitlines()[1],
            "#1,1,7,7,7,7,7,7,1",
        )
        self.refuses("XRay trace", "latency", SAMPLES / "prof-plain.xray")
        self.refuses("XRay trace", "latency", stdin="a 1\n")

    def test_the_example_of_a_tracer(self):
        self.assertEqual(
            self.tool(Path(QUERN).parent / "tests/example_tracer"),
            "[tid=1];serve 500\n[tid=1];serve;parse 120\n"
            "[tid=2];serve 500\n[tid=2];serve;parse 280\n"
            "serve 1000\nserve;parse 400\n",
        )
