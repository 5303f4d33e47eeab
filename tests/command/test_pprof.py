"""pprof, and conversions between all formats."""

import gzip
import json
import random

from oversized import field, pprof
from pprof_files import Line, Location, encode
from programs import Run
from support import DATA, CommandTest, by_name, totals

SAMPLES = DATA / "pprof"


class Pprof(CommandTest):
    def test_samples(self):
        for case in json.loads((DATA / "pprof.json").read_text()):
            report = self.report("-q", *(SAMPLES / name for name in case["inputs"]))
            self.assertEqual(totals(report), case["totals"])
            for kind in "self", "inclusive":
                for event, expected in case.get(kind, {}).items():
                    found = by_name(report["rows"], kind, event)
                    self.assertEqual({name: found.get(name, 0) for name in expected}, expected)

    def test_a_merge_keeps_labels(self):
        self.quern("merge", "-o", "sum", SAMPLES / "labels.pb", SAMPLES / "labels.pb")
        self.assertEqual(gzip.decompress((self.folder / "sum").read_bytes())[:1], b"\n")
        self.assertEqual(
            self.stacks("--label", "route=pay", "sum"), {"main;a;c": 4, "main;b;a;b;d": 8}
        )
        self.assertEqual(self.stacks("--label", "bytes=^64$", "sum"), {"main;a;b;c": 2})

    def test_the_order_of_inputs_does_not_matter(self):
        names = [self.write(f"in{seed}", Run(seed).folded()) for seed in range(3)]
        self.quern("merge", "-o", "a.pprof", *names)
        self.quern("merge", "-o", "b.pb.gz", *reversed(names))
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("a.pprof", "b.pb.gz")))

    def test_damage_names_its_byte(self):
        whole = (SAMPLES / "labels.pb").read_bytes()
        self.refuses(f"byte {len(whole)}: .*--salvage", stdin=whole + b"\x12\x7f")
        self.assertEqual(
            sum(totals(self.report("-q", "--salvage", stdin=whole + b"\x12\x7f")).values()), 31
        )
        self.refuses("one by one", stdin=whole + whole)

    def test_damage_names_its_byte_after_long_stacks(self):
        stack = tuple(Location((Line(f"f{i}"),)) for i in range(300))
        whole = encode({stack[i:]: 1 for i in range(200)})
        self.refuses(f"byte {len(whole)}: ", stdin=whole + b"\x12\x7f")

    def test_long_stacks_that_share_their_roots(self):
        chance = random.Random(1)
        names, expected = [], {}
        for value in range(1, 150):
            kept = chance.choice([0, len(names), chance.randint(0, len(names))])
            added = [f"f{chance.randrange(200)}" for _ in range(chance.randint(1, 300))]
            names = names[:kept] + added
            expected[";".join(names)] = value
        samples = {
            tuple(Location((Line(name),)) for name in reversed(stack.split(";"))): value
            for stack, value in expected.items()
        }
        self.assertEqual(self.stacks(stdin=encode(samples)), expected)

    def test_it_reads_the_deep_stacks_that_it_wrote(self):
        depth = 12000
        text = "".join(
            f"fn=f{i}\n1 1\ncfn=f{i + 1}\ncalls=1 1\n1 {depth - 1 - i}\n" for i in range(depth - 1)
        )
        text = f"events: A\n{text}fn=f{depth - 1}\n1 1\n"
        self.quern("convert", "-q", "-o", "deep.pb", stdin=text)
        found = by_name(self.report("deep.pb")["rows"], "inclusive", "A")
        self.assertEqual(found, {f"f{i}": depth - i for i in range(depth)})

    def test_one_stack_has_no_limit(self):
        self.assertEqual(totals(self.report(stdin=pprof(field(1, b"\x01" * 5_000_000)))), {"n": 1})

    def test_the_unit_may_precede_the_type(self):
        file = encode({(Location((Line("f"),)),): 9})
        swapped = file.replace(b"\x08\x01\x10\x02", b"\x10\x02\x08\x01", 1)
        self.assertEqual(swapped[2], 0x10)
        self.assertEqual(totals(self.report(stdin=swapped)), {"samples": 9})

    def test_mangled_names(self):
        lines = [
            Line("_ZN4kiln4heatEi"),
            Line("", system_name="_ZN4kiln4cool17h0123456789abcdefE"),
            Line("f(int)", system_name="f(int)"),
            Line("_Zebra"),
        ]
        file = encode({tuple(Location((line,)) for line in lines): 1})
        self.assertEqual(self.stacks(stdin=file), {"_Zebra;f(int);kiln::cool;kiln::heat": 1})
        raw = f"_Zebra;f(int);{lines[1].system_name};{lines[0].name}"
        self.assertEqual(self.stacks("--raw-names", stdin=file), {raw: 1})

    def test_sample_types_may_share_a_name(self):
        file = encode({(Location((Line("f"),)),): 9}, types=["n", "n"])
        self.warns("called 'n_2'", "report", stdin=file)
        self.assertEqual(totals(self.report("-q", stdin=file)), {"n": 9, "n_2": 9})

    def test_a_weight_keeps_its_count(self):
        def sample(event):
            return f"app 1 1.000000: 9 {event}:\n\t1 in_{event} (/a)\n\n"

        a, b = self.write("a", sample("cycles")), self.write("b", sample("faults"))
        self.quern("convert", "-q", "-o", "a.pb", a)
        self.assertIn("(1 samples", self.quern("flame", "--samples", "a.pb"))
        self.quern("convert", "-q", "-o", "both.pb", a, b)
        for inputs in [a, b], ["both.pb"]:
            picture = self.quern("flame", "-q", "-e", "cycles", "--samples", *inputs)
            self.assertNotIn("in_faults", picture)


class Conversions(CommandTest):
    def test_every_pair_of_formats_keeps_the_costs(self):
        inputs = [
            self.write("graph", Run(1).callgrind()),
            self.write("flat", Run(1).cachegrind()),
            self.write("parts", "a;b 0.25\na 2\n"),
        ]
        inputs += [
            max((DATA / family).iterdir(), key=lambda path: path.stat().st_size)
            for family in ("folded", "xray", "perf", "pprof", "jfr", "json")
        ]
        for path in inputs:
            event = self.json("info", "-q", path)["default_event"]
            before = self.report("-q", "-e", event, path)["rows"]
            for written in "callgrind", "cachegrind", "folded", "pprof", "speedscope":
                if (path, written) == ("parts", "speedscope"):
                    continue  # Its reader rounds to whole units, as the writer's warning says.
                with self.subTest(path=path, written=written):
                    self.quern("convert", "-q", "-e", event, "--to", written, "-o", "out", path)
                    after = self.report("-q", "out")
                    (name,) = totals(after)
                    times = 100 if (path, written) == ("parts", "cachegrind") else 1
                    keeps_inclusive = written == "callgrind" or (
                        path != "graph" and written != "cachegrind"
                    )
                    for kind in ["self"] + ["inclusive"] * keeps_inclusive:
                        expected = {
                            key: cost * times for key, cost in by_name(before, kind, event).items()
                        }
                        self.assertEqual(by_name(after["rows"], kind, name), expected)

    def test_what_is_lost_gets_a_warning(self):
        self.warns("all but 'Ir'", "convert", "--to=folded", stdin=Run(1).callgrind(chains=True))
        self.warns("negative", "convert", "--to=folded", SAMPLES / "negative-values.pb")
        self.warns("times 100", "convert", "-o", "out.pprof", stdin="a 0.25\n")
        self.warns("fractions", "convert", "--to=speedscope", stdin="a 0.25\n")
        self.warns("exact stacks", "convert", "--to=callgrind", stdin="a;b 1\n")
