"""A sum that is written and read again is the same sum, however its inputs were grouped."""

import gzip
import json
import random

from support import DATA, CommandTest, by_name, totals

SAMPLES = """
    callgrind/rec.out callgrind/cg-rec.out callgrind/xdebug.out.gz callgrind/derived-events.out
    callgrind/rec-callers100.out folded/suffixes.folded folded/ap-threads-annotated.folded
    folded/exponent.folded perf/source-lines.txt perf/inlined-recursion.txt perf/group.data
    pprof/cpu-a.pb.gz pprof/labels.pb pprof/drop-frames.pb pprof/no-lines.pb jfr/minimal.jfr
    json/escapes.speedscope.json json/fractional.trace.json json/negative-deltas.cpuprofile
    xray/fdr-plain.xray memory/odd.massif memory/odd.heaptrack memory/rust.dhat.json
    gprof/loom.txt pstats/region-3.13.pstats stack-dumps/stackprof-raw.json
""".split()
CACHEGRIND = (
    "desc: x\ncmd: app\nevents: Ir\nfl=a.c\nfn=main\n1 10\nfl=b.h\nfn=main\n2 3\nsummary: 13\n"
)


class Lossless(CommandTest):
    def output(self, *words):
        """The bytes of a view, or None if the inputs are refused."""
        target = self.folder / "view"
        target.unlink(missing_ok=True)
        try:
            self.run_quern(*words, "-q", "-o", target)
        except AssertionError:
            self.run_quern(*words, "-q", "-o", target, status=1)
            return None
        return target.read_bytes()

    def merge(self, name, *inputs):
        info = None if None in inputs else self.output("info", "--json", *inputs)
        if info is None:
            return None
        form = "callgrind" if json.loads(info)["shape"] == "graph" else "pprof"
        return self.write(name, self.output("merge", "--to", form, *inputs))

    def test_every_view_of_a_converted_file_is_the_same(self):
        views = [["report", "--json", "--by", by] for by in ("function", "line", "file", "object")]
        views += [["convert", "--to", form] for form in ("callgrind", "cachegrind")]
        of_stacks = [["report", "--json", "--by", "thread"], ["tree", "--json"]]
        of_stacks += [["convert", "--to", "folded", "--frame-types"], ["convert", "--to", "pprof"]]
        for name in SAMPLES:
            copy = self.merge("copy", DATA / name)
            is_graph = (self.folder / copy).read_bytes().startswith(b"# callgrind")
            for view in views + ([] if is_graph else of_stacks):
                with self.subTest(name, view=view):
                    wanted = self.output(*view, DATA / name)
                    self.assertTrue(wanted)
                    self.assertEqual(self.output(*view, copy), wanted)

    def test_any_grouping_gives_the_same_file(self):
        chance, merged = random.Random(22), 0
        for _ in range(25):
            paths = [DATA / name for name in chance.choices(SAMPLES, k=4)]
            cut = chance.randint(1, 3)
            with self.subTest([path.name for path in paths], cut=cut):
                whole = self.merge("whole", *paths)
                parts = self.merge("a", *paths[:cut]), self.merge("b", *paths[cut:])
                grouped = self.merge("grouped", *parts)
                self.assertEqual(whole is None, grouped is None)
                if whole:
                    merged += 1
                    self.assertEqual(*((self.folder / n).read_bytes() for n in (grouped, whole)))
        self.assertGreater(merged, 15)

    def test_a_folded_and_a_cachegrind_file_share_their_main(self):
        inputs = self.write("stacks", "main;f 5\n"), self.write("lines", CACHEGRIND)
        for forms in ("pprof", "callgrind"), ("callgrind", "callgrind"), ("pprof", "pprof"):
            for form, name in zip(forms, inputs):
                self.quern("convert", "-q", "--to", form, "-o", name + ".copy", name)
            rows = self.report("-q", "stacks.copy", "lines.copy")["rows"]
            self.assertEqual(
                {(row["name"], row["file"]): row["inclusive"] for row in rows},
                {("main", "a.c"): {"samples": 5, "Ir": 13}, ("f", None): {"samples": 5, "Ir": 0}},
            )

    def test_a_sum_of_both_shapes_keeps_its_lines_and_takes_more_inputs(self):
        both = self.merge("both", self.write("stacks", "f 5\n"), self.write("lines", CACHEGRIND))
        report = self.report("-q", "--by", "line", "-e", "Ir", both, "lines")
        lines = {(row["file"], row["line"]): row["self"]["Ir"] for row in report["rows"]}
        self.assertEqual(lines, {("a.c", 1): 20, ("b.h", 2): 6, (None, 0): 0})

    def test_calls_and_function_ids_survive_pprof(self):
        trace = DATA / "xray/fdr-plain.xray"
        copy = self.merge("copy", trace)
        self.assertTrue(by_name(self.report(copy)["rows"], "calls"))
        self.assertEqual(
            *(self.output("convert", "--to", "xray-profile", f) for f in (copy, trace))
        )

    def test_names_that_do_not_fit_a_line_survive_callgrind(self):
        frames = [{"name": " a\nb ", "file": "50% c\r"}]
        profile = {"type": "sampled", "unit": "none", "samples": [[0]], "weights": [7]}
        self.write("in", json.dumps({"shared": {"frames": frames}, "profiles": [profile]}))
        self.quern("convert", "-q", "--to", "callgrind", "-o", "copy", "in")
        (row,) = self.report("copy")["rows"]
        self.assertEqual({"name": row["name"], "file": row["file"]}, frames[0])

        plain = gzip.decompress(self.output("convert", "--to", "pprof", self.write("in", "f 3\n")))
        self.write("in", plain.replace(b"samples", b"my cost"))
        self.quern("convert", "-q", "-o", "copy.callgrind", "in")
        self.assertIn("events: my_cost\n", self.read("copy.callgrind"))
        self.assertEqual(totals(self.report("copy.callgrind")), {"my cost": 3})

    def test_estimated_stacks_stay_marked(self):
        self.quern("convert", "-q", "-o", "copy.pb", DATA / "callgrind/rec.out")
        self.assertEqual({row["bound"] for row in self.report("copy.pb")["rows"]}, {"estimate"})

    def test_a_remark_is_checked_unless_it_is_unknown(self):
        text = self.quern("convert", "--to", "callgrind", "-q", stdin="f 3\n")
        self.assertIn("# quern: optional 1\n", text)
        later = text.replace("optional 1", "of-a-later-release 7")
        self.assertEqual(totals(self.report(stdin=later)), {"samples": 3})
        self.refuses("remark 'optional'", stdin=text.replace("optional 1", "optional 2"))

    def test_dropped_frames_leave_no_rows_behind(self):
        rows = self.report(DATA / "pprof/drop-frames.pb")["rows"]
        self.assertEqual([row["name"] for row in rows if not row["inclusive"]["samples"]], [])
