"""Reading, selecting, tables and outputs."""

import copy
import errno
import html
import json
import os
import pickle
import re
import signal
import threading
import warnings
from unittest import mock

import quern
from package import DATA, STACKS, PackageTest, command, rows_of

SAMPLES = [
    DATA / name
    for name in """callgrind/rec.out callgrind/cg-rec.out callgrind/xdebug.out.gz
    callgrind/derived-events.out callgrind/threads-sep.out-02 folded/exponent.folded
    perf/source-lines.txt pprof/labels.pb pprof/negative-values.pb jfr/ap-all.jfr.zst
    json/escapes.speedscope.json json/overlap.trace.json xray/fdr-plain.xray memory/odd.massif
    memory/slow.heaptrack.zst pstats/region-3.13.pstats gprof/loom.txt""".split()
]
TIMED = ["perf/period-weights.txt", "json/overlap.trace.json", "memory/slow.heaptrack.zst"]


def costs(table, column, key="name"):
    return {row[key]: row[column] for row in table}


class Tables(PackageTest):
    def test_by_construction(self):
        profile = quern.parse(STACKS)
        self.assertEqual(profile.totals, {"samples": 20})
        self.assertEqual(
            profile.functions()[0],
            dict(
                name="f",
                file=None,
                object=None,
                calls=None,
                exact=True,
                self_samples=16,
                inclusive_samples=16,
            ),
        )
        self.assertEqual(profile.functions().column("inclusive_samples"), [16, 13, 20])
        stacks = [(";".join(row["stack"]), row["self_samples"]) for row in profile.stacks()]
        self.assertEqual(stacks[:2], [("main;g;f", 10), ("main;f;f", 4)])
        self.assertEqual(len(stacks), 5)
        callers = costs(profile.callers("f"), "inclusive_samples", "caller")
        self.assertEqual(callers, {"g": 10, "main": 6, "f": 4})
        self.assertEqual(costs(profile.callees("g"), "inclusive_samples", "callee"), {"f": 10})
        self.assertEqual((len(profile.calls()), len(profile.calls("g"))), (4, 2))

    def test_a_table_is_a_sequence_that_outlives_its_profile(self):
        table = quern.parse("".join(f"f{i} {i}\n" for i in range(1, 3001))).functions()
        self.assertEqual([row["self_samples"] for row in table], list(range(3000, 0, -1)))
        self.assertEqual(
            [row["name"] for row in (table[-1], *table[1:4:2])], ["f1", "f2999", "f2997"]
        )
        self.assertRaises(IndexError, table.__getitem__, 3000)
        self.assertRaisesRegex(KeyError, "self_samples", table.column, "self")
        self.assertRegex(repr(table), r"(?s)^name .*\nf3000 .* 3,000\n.*\n3,000 rows$")

    def test_every_grouping_is_the_commands(self):
        for path in SAMPLES:
            profile = quern.read(path)
            for by in "function", "line", "file", "object", "thread":
                with self.subTest(path.name, by=by):
                    table = getattr(profile, by + "s")()
                    self.assertEqual(list(table), rows_of("report", "--by", by, path))

    def test_callers_are_the_commands(self):
        path = DATA / "callgrind/rec.out"
        (row,) = json.loads(command("calls", "ring_a", "--json", path))["rows"]
        for end in "caller", "callee":
            table = getattr(quern.read(path), end + "s")("ring_a")
            self.assertEqual(
                {r[end]: (r["calls"], r["inclusive_Ir"], r["exact"]) for r in table},
                {r["name"]: (r["calls"], r["inclusive"]["Ir"], r["exact"]) for r in row[end + "s"]},
            )

    def test_estimates_are_marked(self):
        profile = quern.read(DATA / "callgrind/rec.out")
        self.assertEqual(set(profile.stacks().column("exact")), {False})
        self.assertEqual(sum(profile.stacks().column("self_Ir")), 19952)
        self.assertEqual(profile.select(hide="ring_a").bound, "estimate")
        self.assertEqual(quern.read(DATA / "gprof/loom.txt").bound, "estimate")

    def test_decimals_and_stray_bytes(self):
        profile = quern.parse(b"a\xffb 1.25\nc 2\n")
        self.assertEqual(costs(profile.functions(), "self_samples"), {"c": 2, "a\ufffdb": 1.25})
        self.assertEqual(profile.totals, {"samples": 3.25})

    def test_the_timeline_is_the_commands(self):
        for path in [DATA / name for name in (*TIMED, "memory/timed.massif")]:
            profile = quern.read(path)
            self.assertEqual(list(profile.timeline()), rows_of("timeline", path))
            self.assertEqual(list(profile.timeline(7)), rows_of("timeline", "--slices", 7, path))
        path = DATA / "jfr/ap-all.jfr.zst"
        self.assertEqual(
            list(quern.read(path).timeline(3, threads=True)),
            rows_of("timeline", "--slices", 3, "--threads", path),
        )
        untimed = quern.read(path, timeline=False)
        self.assertRaisesRegex(quern.UsageError, "no timeline", untimed.timeline)

    def test_a_summed_timeline_refuses_what_it_cannot_answer(self):
        count = 410000
        samples = {"samples": [[0], [1]] * (count // 2), "weights": [1] * count}
        sampled = {"type": "sampled", "unit": "milliseconds", "startValue": 0, **samples}
        text = json.dumps(
            {"shared": {"frames": [{"name": "a"}, {"name": "b"}]}, "profiles": [sampled]}
        )
        bounded, exact = quern.parse(text), quern.parse(text, timeline="exact")
        self.assertEqual(list(bounded.timeline()), list(exact.timeline()))
        self.assertRaisesRegex(quern.UsageError, "exact timeline", bounded.timeline, 7)
        self.assertRaisesRegex(quern.UsageError, "exact timeline", bounded.select, time="..3ms")
        part = exact.select(time="..3ms").functions()
        self.assertEqual(costs(part, "self_time"), {"a": 2000000, "b": 1000000})


class Selections(PackageTest):
    def test_each_is_the_commands_whether_read_or_selected(self):
        path = DATA / "pprof/labels.pb"
        whole = quern.read(path)
        before = list(whole.functions())
        for name, value in (
            ("focus", "^b$"),
            ("ignore", "^b$"),
            ("hide", "^c$"),
            ("show_from", "^b$"),
            ("include", "d*"),
            ("exclude", "d*"),
            ("label", "route=pay"),
            ("mod_funcname", "s/^[ab]$/ab/"),
            ("mod_filename", "s/src/lib/"),
            ("define", "twice = 2 samples"),
        ):
            with self.subTest(name):
                wanted = rows_of("report", "--" + name.replace("_", "-"), value, path)
                self.assertNotEqual(wanted, before)
                self.assertEqual(list(whole.select(**{name: value}).functions()), wanted)
                self.assertEqual(list(quern.read(path, **{name: [value]}).functions()), wanted)
        self.assertEqual(list(whole.functions()), before)

    def test_selections_stack(self):
        part = quern.parse(STACKS).select(focus="^f$").select(ignore="g", fold_recursion=True)
        self.assertEqual(part.to_bytes("folded"), b"main;f 6\n")
        nothing = part.select(focus="none")
        self.assertEqual((nothing.totals, len(nothing.functions())), ({"samples": 0}, 0))
        self.assertEqual(pickle.loads(pickle.dumps(nothing)).totals, {"samples": 0})

    def test_an_event_and_labels_by_key(self):
        part = quern.read(DATA / "pprof/labels.pb").select(event="samples", label={"tenant": "x"})
        self.assertEqual((part.event, part.totals), ("samples", {"samples": 4}))

    def test_ranges_of_time(self):
        for path in [DATA / name for name in TIMED]:
            wanted = rows_of("report", "--time", "30%..60%", path)
            self.assertEqual(list(quern.read(path).select(time="30%..60%").functions()), wanted)
            ranges = ["..20%", "80%.."]
            wanted = rows_of("report", "--time", ranges[0], "--time", ranges[1], path)
            self.assertEqual(list(quern.read(path, time=ranges).functions()), wanted)
            self.assertRaisesRegex(
                ValueError, "when you read", quern.read(path).select, time=ranges
            )
        twice = quern.read(path, path)
        self.assertRaisesRegex(ValueError, "end of its own", twice.select, time="50%..")

    def test_options_of_reading(self):
        path = self.write("in", "f (a.py:3) 2\n")
        profile = quern.read(path, name_style="source", folded_event="held:bytes")
        self.assertEqual(profile.events, (quern.Event("held", "bytes", 2, True),))
        self.assertEqual(profile.lines()[0]["line"], 3)
        self.assertEqual(quern.parse("_Z1fv 1\n", raw_names=True).functions()[0]["name"], "_Z1fv")
        self.assertRaisesRegex(TypeError, "no option 'fcous'", quern.read, path, fcous="f")


class Outputs(PackageTest):
    def test_they_are_the_commands(self):
        for path in SAMPLES:
            profile = quern.read(path)
            with self.subTest(path.name):
                for form in "pprof", "callgrind", "folded":
                    self.assertEqual(profile.to_bytes(form), command("convert", "--to", form, path))
                self.assertEqual(profile.flame_graph().encode(), command("flame", path))

    def test_the_name_of_a_file_decides(self):
        profile = quern.parse(STACKS)
        for name, start in (
            ("a.folded", b"main 1\n"),
            ("a.callgrind", b"# callgrind"),
            ("a.out", b"\x1f\x8b"),
            ("a.svg", b"<?xml"),
            ("a.html", b"<!doctype"),
            ("a.dot", b"digraph"),
        ):
            profile.write(self.folder / name)
            self.assertEqual((self.folder / name).read_bytes()[: len(start)].lower(), start)

    def test_time_order(self):
        path = DATA / "json/overlap.trace.json"
        self.assertEqual(
            quern.read(path).to_bytes("trace"), command("convert", "--to", "trace", path)
        )

    def test_sums(self):
        paths = [DATA / "pprof/labels.pb", DATA / "pprof/cpu-a.pb.gz", DATA / "pprof/labels.pb"]
        parts = [quern.read(path) for path in paths]
        for total in sum(parts), parts[0] + (parts[1] + parts[2]), quern.read(paths):
            self.assertEqual(total.to_bytes(), command("merge", *paths))
        self.assertEqual(parts[0].totals["samples"], 31)
        with self.assertWarnsRegex(quern.ProfileWarning, "their sum is a graph"):
            parts[0] + quern.read(DATA / "callgrind/rec.out")

    def test_pickles(self):
        for profile in [*map(quern.read, SAMPLES), quern.parse("_Z1fv 1\n", raw_names=True)]:
            for twin in pickle.loads(pickle.dumps(profile)), copy.deepcopy(profile):
                self.assertEqual((twin.events, twin.event), (profile.events, profile.event))
                for table in "functions", "lines", "calls":
                    self.assertEqual(*(list(getattr(one, table)()) for one in (twin, profile)))

    def test_a_notebook_gets_text_as_text(self):
        profile = quern.parse('main;<script>"x" 3\n')
        self.assertIn("&lt;script&gt;", profile._repr_svg_())
        frame = re.fullmatch(
            r'<iframe sandbox="allow-scripts" [^<>]*srcdoc="([^"<>]*)"></iframe>',
            profile._repr_html_(),
        )
        self.assertIn("importmap", html.unescape(frame[1]))
        self.assertNotIn("<script>", profile.functions()._repr_html_())


class Comparisons(PackageTest):
    def test_by_construction(self):
        base, new = quern.parse("main;f 100\nmain;g 5\n"), quern.parse("main;f 110\nmain;h 5\n")
        change = quern.diff(base, new, fail_above=5)
        self.assertEqual((change.verdict, change.failed), ("regressed", True))
        self.assertEqual(
            {
                r["name"]: (r["base_self_samples"], r["new_self_samples"], r["change"])
                for r in change
            },
            {"f": (100, 110, 10), "g": (5, None, -100), "h": (None, 5, None), "main": (0, 0, None)},
        )
        (gate,) = change.gates()
        self.assertEqual((gate["function"], gate["base"], gate["new"]), (None, 105, 115))
        self.assertFalse(quern.diff(base, new, fail_above=10, function="f").failed)
        self.assertFalse(quern.diff(base, new).failed)
        self.assertEqual(quern.diff(base, [base, base], normalize=True).verdict, "held")
        self.assertRaises(quern.UsageError, quern.diff, base, new, fail_above=-1)

    def test_they_are_the_commands(self):
        paths = DATA / "callgrind/rec.out", DATA / "callgrind/rec-recs1.out"
        for by in "function", "line", "file":
            change = quern.diff(*paths, by=by, fail_above=1)
            words = "diff", "--by", by, "--fail-above", "1%", *paths
            self.assertEqual(change.json().encode(), command(*words, "--json"))
            self.assertEqual(change.markdown().encode(), command(*words, "--markdown"))
        self.assertEqual(change.flame_graph().encode(), command("flame", "--base", *paths))
        self.assertIn("importmap", change.page(source=False))

    def test_runs(self):
        base = sorted(DATA.glob("runs/base-*"))
        bases = [word for path in base for word in ("--base", path)]
        for name, fails in ("same", False), ("slower", True):
            new = sorted(DATA.glob(f"runs/{name}-*"))
            change = quern.diff(base, map(quern.read, new), runs=True, fail_above=2)
            self.assertEqual(change.failed, fails)
            text = command("diff", "--runs", "--fail-above", "2%", "--json", *bases, *new)
            self.assertEqual(change.json().encode(), text)
            wanted = json.loads(text)
            for key in "change", "low", "high":
                self.assertAlmostEqual(change.gates()[0][key], wanted["gates"][0][key], 5)
            self.assertAlmostEqual(change.gates()[0]["new"], wanted["events"][0]["new"], 5)
            self.assertEqual(
                change.column("significant"), [r["significant"] for r in wanted["rows"]]
            )


class Failures(PackageTest):
    def test_each_kind_is_an_exception_that_pickles(self):
        for kind, path in (
            (FileNotFoundError, self.folder / "none"),
            (quern.FileError, self.folder),
            (quern.EmptyError, self.write("empty", "")),
            (quern.DamageError, DATA / "callgrind/truncated-mid-line.out"),
            (quern.InputError, self.write("prose", "no profile\n")),
        ):
            with self.assertRaisesRegex(kind, "^" + re.escape(str(path))) as caught:
                quern.read(path)
            twin = pickle.loads(pickle.dumps(caught.exception))
            self.assertIsInstance(twin, quern.Error)
            self.assertEqual(
                (type(twin), str(twin)), (type(caught.exception), str(caught.exception))
            )
        with self.assertRaises(OSError) as caught:
            quern.parse(STACKS).write("/dev/full", "folded")
        self.assertEqual(caught.exception.errno, errno.ENOSPC)
        self.assertRaisesRegex(ValueError, "choose from samples", quern.parse, STACKS, event="Ir")
        self.assertRaises(ValueError, quern.read, "a\0b")
        self.assertRaises(ValueError, quern.read)

    def test_a_warning_points_at_its_caller(self):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            quern.read(DATA / "callgrind/truncated-mid-line.out", salvage=True)
        self.assertEqual(
            [(w.category, w.filename) for w in caught], [(quern.ProfileWarning, __file__)]
        )

    def endless_pipe(self, after_first_lines):
        """A Python thread feeds it, so reading goes on only if the lock is released."""
        path = self.folder / "pipe"
        os.mkfifo(path)

        def feed():
            try:
                with open(path, "wb", buffering=0) as pipe:
                    pipe.write(b"main;f 1\n" * 1000000)
                    after_first_lines()
                    while True:
                        pipe.write(b"main;f 1\n" * 10000)
            except BrokenPipeError:
                pass  # The reader has stopped.

        feeder = threading.Thread(target=feed, daemon=True)
        feeder.start()
        return path, feeder

    def test_an_interrupt_stops_the_reading(self):
        path, feeder = self.endless_pipe(lambda: os.kill(os.getpid(), signal.SIGINT))
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self.assertRaises(KeyboardInterrupt, quern.read, path)
        feeder.join(60)
        self.assertFalse(feeder.is_alive())

    def test_progress_may_stop_it_too(self):
        def watch(progress):
            if progress.bytes > 9000000:
                raise TimeoutError

        path, feeder = self.endless_pipe(lambda: None)
        self.assertRaises(TimeoutError, quern.read, path, progress=watch)
        feeder.join(60)
        self.assertFalse(feeder.is_alive())

    def test_the_last_progress_is_the_end_however_soon_that_comes(self):
        def start_and_finish(thread, start=threading.Thread.start):
            start(thread)
            thread.join()

        seen = []
        with mock.patch.object(threading.Thread, "start", start_and_finish):
            quern.read(self.write("in", STACKS), progress=seen.append)
        self.assertEqual((seen[-1].bytes, seen[-1].bytes_in_all), (len(STACKS), len(STACKS)))
