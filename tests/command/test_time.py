"""Ranges of time, the timeline, and the writers that keep the order."""

import csv
import gzip
import json
import random
import struct
from collections import Counter
from decimal import Decimal

from support import DATA, CommandTest, by_name, totals

TIMED = [
    "perf/period-weights.txt",
    "perf/hybrid-events.txt",
    "perf/group.data",
    "jfr/ap-all.jfr.zst",
    "jfr/odd-layout.jfr",
    "xray/fdr-slow.xray",
    "xray/basic-quit.xray",
    "json/cpu-profile-events.trace.json",
    "json/negative-deltas.cpuprofile",
    "json/top-level-samples.trace.json",
    "json/overlap.trace.json",
    "json/unbalanced.trace.json",
    "json/rounding.speedscope.json",
]


def perf_text(samples, event="cpu-clock"):
    """Each sample is its time in microseconds, its thread, its period and its stack."""
    return "".join(
        f"app {thread} {100 + time // 10**6}.{time % 10**6:06}: {period} {event}: \n"
        + "".join(f"\t1 {name} (/app)\n" for name in reversed(stack.split(";")))
        + "\n"
        for time, thread, period, stack in samples
    )


# A sample every 100 ms, whose periods 1, 2, 4 and so on tell which were kept.
STEPS = perf_text((i * 100000, 1, 1 << i, f"main;{'abcdefg'[i]}") for i in range(7))


def span(name, start, length, thread=1):
    return {"name": name, "ph": "X", "pid": 1, "tid": thread, "ts": start, "dur": length}


SPANS = json.dumps(
    [span("main", 10, 100), span("f", 20, 30), span("g", 30, 10), span("f", 50, 20)]
    + [span("f", 0, 5, thread=2)]
)


def random_spans(roll):
    """Nested calls on two threads, and for each microsecond the function that is innermost."""
    spans, innermost = [], []
    for thread in (1, 2):
        waiting, own = [(roll.randrange(5), 200)], {}
        while waiting:
            start, end = waiting.pop()
            name = roll.choice("abcde")
            spans.append(span(name, start, end - start, thread))
            own.update((time, name) for time in range(start, end))
            cuts = sorted(roll.randrange(start, end + 1) for _ in range(2 * roll.randrange(4)))
            waiting += [(a, b) for a, b in zip(cuts[::2], cuts[1::2]) if 0 < b - a < end - start]
        innermost += own.items()
    return spans, innermost


def xray_log(records, frequency):
    """Basic mode. Each record is its stamp, its function's id and whether it is an exit."""
    header = struct.pack("<HHIQ16x", 3, 0, 3, frequency)
    return header + b"".join(
        struct.pack("<HBBiQII8x", 0, 0, leaves, function, stamp, 1, 1)
        for stamp, function, leaves in records
    )


def figures(report):
    """Every figure that has to add up over the ranges of a partition."""
    sums = Counter()
    for row in report["rows"]:
        sums[row["name"], "calls"] += row["calls"] or 0
        for kind in ("self", "inclusive"):
            sums.update({(row["name"], kind, event): cost for event, cost in row[kind].items()})
    return +sums


class Ranges(CommandTest):
    def kept(self, *ranges, stdin=STEPS):
        words = [word for text in ranges for word in ("--time", text)]
        return totals(self.report("-q", *words, stdin=stdin))["cpu-clock"]

    def test_edges(self):
        for ranges, expected in (
            (["200ms..500ms"], 4 + 8 + 16),
            (["0.2s.."], 127 - 3),
            (["..-500ms"], 1),
            (["-100000us..-0s"], 32 + 64),
            (["50%..100%"], 8 + 16 + 32 + 64),
            (["..600ms"], 63),
            (["0..0.005m"], 7),
            (["100000000.4ns..200000000.5ns"], 2 + 4),
            (["-200ms..", "50ms..150ms", "..120ms"], 1 + 2 + 16 + 32 + 64),
            (["-9s..-8s"], 0),
        ):
            self.assertEqual(self.kept(*ranges), expected, ranges)

    def test_a_bad_range_is_refused(self):
        for text in ("2s", "1..2", "1s..2h", "..101%", "1s...2s", "--1s.."):
            self.refuses("takes FROM..TO", "--time", text, stdin=STEPS, status=2)
        for text in ("2s..1s", "-1s..-2s", "60%..50%"):
            self.refuses("ends before it starts", "--time", text, stdin=STEPS, status=2)

    def test_the_ranges_of_any_partition_add_up_to_the_whole(self):
        roll = random.Random(1)
        for name in TIMED:
            words = ["-q", "--symfs", DATA / "symfs", DATA / name]
            whole = self.report(*words)
            length = self.json("timeline", *words)["rows"][-1]["to"]
            for as_shares in (False, True):
                most = 10000 if as_shares else length
                edges = [""] + [
                    f"{cut / 100}%" if as_shares else f"{cut}ns"
                    for cut in sorted(roll.randrange(most or 1) for _ in range(3))
                ]
                parts = [
                    self.report("--time", f"{start}..{end}", *words)
                    for start, end in zip(edges, edges[1:] + [""])
                ]
                self.assertEqual(sum(map(figures, parts), Counter()), figures(whole), (name, edges))
                for part in parts:
                    kept = {event["name"]: event["unfiltered_total"] for event in part["events"]}
                    self.assertEqual(kept, totals(whole), name)

    def test_spans_are_clipped_and_calls_count_where_they_begin(self):
        roll = random.Random(2)
        for _ in range(10):
            spans, innermost = random_spans(roll)
            origin = min(one["ts"] for one in spans)
            start, end = sorted(roll.sample(range(190), 2))
            inside = range(origin + start, origin + end)
            rows = self.report("--time", f"{start}us..{end}us", stdin=json.dumps(spans))["rows"]
            expected = Counter(name for time, name in innermost if time in inside)
            self.assertEqual(
                by_name(rows, "self", "time"), {name: 1000 * n for name, n in expected.items()}
            )
            self.assertEqual(
                by_name(rows, "calls"), Counter(one["name"] for one in spans if one["ts"] in inside)
            )

    def test_ticks_follow_the_frequency(self):
        records = [(1000, 1, 0), (1010, 2, 0), (1020, 2, 1), (1100, 1, 1)]
        # At 2.5 ticks per nanosecond, 5 ns round up to tick 13, and 3 ns before the end to 93.
        rows = self.report("-q", "--time", "5ns..-3ns", stdin=xray_log(records, 2500000000))["rows"]
        self.assertEqual(by_name(rows, "self", "ticks"), {"#1": 73, "#2": 7})
        self.assertEqual(by_name(rows, "calls"), {})
        unknown = xray_log(records, 0)
        self.assertEqual(totals(self.report("-q", "--time", "..15%", stdin=unknown)), {"ticks": 15})
        yaml = ["-q", DATA / "xray/small.trace.yaml"]
        halves = [self.report("--time", text, *yaml) for text in ("..50%", "50%..")]
        self.assertEqual(sum(map(figures, halves), Counter()), figures(self.report(*yaml)))
        self.refuses("how fast its clock runs", "--time", "1s..", stdin=unknown)

    def test_a_second_pass_gives_the_same_from_a_file_a_pipe_or_compressed(self):
        packed = gzip.compress(STEPS.encode())
        for words, stdin in (
            ([self.write("a.txt", STEPS)], b""),
            ([self.write("a.gz", packed)], b""),
            ([], packed),
        ):
            report = self.report("--time", "-250ms..", *words, stdin=stdin)
            self.assertEqual(totals(report)["cpu-clock"], 16 + 32 + 64)

    def test_a_copied_pipe_can_be_salvaged(self):
        text = perf_text((i, 1, 1, f"main;f{i * 7919 % 10007}") for i in range(5000))
        packed = gzip.compress(text.encode())[:-9000]
        kept = totals(self.report("-q", "--salvage", stdin=packed))["cpu-clock"]
        rows = self.json("timeline", "-q", "--salvage", stdin=packed)["rows"]
        self.assertTrue(0 < kept < 5000)
        self.assertEqual(sum(row["self"]["cpu-clock"] for row in rows), kept)
        self.refuses("--salvage keeps", "timeline", stdin=packed)

    def test_each_input_has_its_own_start_and_end(self):
        short = self.write("short.txt", perf_text([(7000, 1, 1000, "x"), (9000, 1, 2000, "y")]))
        report = self.report("--time", "50%..", self.write("a.txt", STEPS), short)
        self.assertEqual(totals(report)["cpu-clock"], 120 + 2000)
        self.assertEqual(report["events"][1]["unfiltered_total"], 127 + 3000)

    def test_output_says_what_was_kept(self):
        commands = "report,tree,flame,graph,calls a,timeline,report --csv,info"
        for command in commands.split(","):
            shown = self.run_quern(*command.split(), "--time", "..200ms", stdin=STEPS)
            self.assertIn("time range keeps 2.36% of 127 ns", "".join(shown), command)
        shown = self.quern("--time", "..200ms", "--time", "50%..", stdin=STEPS)
        self.assertIn(" at ..200ms, 50%.. (perf)", shown)
        self.refuses(
            "in what the time range", "calls", "g", "--time", "..1ms", stdin=STEPS, status=2
        )
        shown = self.quern("--time", "..200ms", "--focus", "^b$", stdin=STEPS)
        self.assertIn("time range and the filters keep 1.57% of 127 ns", shown)

    def test_functions_outside_the_range_are_gone(self):
        for words in ([], ["--mod-funcname", "s/main/top/"]):
            rows = self.report("--time", "..15us", "--label", "tid=1", *words, stdin=SPANS)["rows"]
            self.assertEqual(len(rows), 1)

    def test_a_range_that_keeps_nothing_warns(self):
        for command in ("report", "flame", "html", "timeline", "convert --to trace"):
            self.warns("keeps nothing", *command.split(), "--time", "2m..", stdin=STEPS)

    def test_an_input_without_time_is_refused(self):
        for name, cause in (
            ("callgrind/rec.out", "the format callgrind has no time"),
            ("pprof/labels.pb", "the format pprof has no time"),
            ("xray/prof-plain.xray", "profiling mode has no time"),
            ("json/hit-counts-only.cpuprofile", "no times for its samples"),
            ("json/unit-none.speedscope.json", "no profile in a unit of time"),
            ("perf/no-time.txt", r":1: this sample has no time"),
        ):
            for words in (["--time", "0%..100%"], ["timeline"], ["convert", "--to", "trace"]):
                self.refuses(f"{name}.*{cause}", *words, DATA / name)
            self.assertNotIn('id="timeline"', self.quern("html", "-q", DATA / name))

    def test_a_page_has_a_timeline_only_if_all_its_costs_have_time(self):
        timed, untimed = self.write("a.txt", STEPS), self.write("b.folded", "main 1\n")
        for words, expected in (
            ([timed], True),
            ([timed, timed], True),
            ([timed, "--no-timeline"], False),
            ([timed, untimed], False),
            ([untimed, timed], False),
            ([DATA / "json/mixed-units.speedscope.json"], False),
        ):
            self.assertEqual('id="timeline"' in self.quern("html", "-q", *words), expected, words)

    def test_two_ranges_of_one_recording_are_compared(self):
        name = self.write("a.txt", STEPS)
        for words, stdin, expected in (
            (["--base-time", "..200ms", "--time", "-100ms..", name], b"", (3, 96)),
            (["--base-time", "..200ms", "--time", "-100ms.."], STEPS, (3, 96)),
            (["--base-time", "..200ms", name], b"", (3, 127)),
            (["--time", "..200ms", name, name], b"", (3, 3)),
            (["--base-time", "..100ms", "--time", "..200ms", name, name], b"", (1, 3)),
        ):
            event = self.json("diff", "-q", *words, stdin=stdin)["events"][1]
            self.assertEqual((event["base"], event["new"]), expected, words)
        words = ["--base-time", "..200ms", "--time", "100ms..300ms", name]
        self.assertRegex(self.quern("flame", *words), r"<title>main \(before 3 ns, after 6 ns")
        self.assertIn("<title>", self.quern("html", "-q", *words))
        for command in ("diff", "diff --markdown", "flame"):
            shown = self.quern(*command.split(), *words)
            self.assertRegex(shown, r"(?s) at \.\.200ms.* at 100ms\.\.")
        self.refuses("name two profiles", "diff", *words, name, name, status=2)


class Timeline(CommandTest):
    def test_slices_and_their_hottest_functions(self):
        rows = self.json("timeline", "--slices", "3", stdin=STEPS)["rows"]
        self.assertEqual(
            [(row["from"], row["to"], row["self"]["cpu-clock"], row["hottest"]) for row in rows],
            [(0, 2e8, 3, "b"), (2e8, 4e8, 12, "d"), (4e8, 6e8, 112, "g")],
        )
        self.assertIsNone(self.json("timeline", stdin=STEPS)["rows"][1]["hottest"])
        self.refuses("from 1 to", "timeline", "--slices", "0", stdin=STEPS, status=2)

    def test_each_range_can_be_pasted(self):
        for name in TIMED:
            words = ["-q", "--symfs", DATA / "symfs", DATA / name]
            shown = self.quern("timeline", "--slices", "3", *words)
            ranges = [line.split()[0] for line in shown.splitlines() if ".." in line.split(" ")[0]]
            rows = self.json("timeline", "--slices", "3", *words)["rows"]
            self.assertEqual(len(ranges), 3)
            for text, row in zip(ranges, rows):
                self.assertEqual(totals(self.report("--time", text, *words)), row["self"], name)

    def test_threads_and_a_range(self):
        words = ["timeline", "--threads", "--slices", "2", "--time", "..40us", "--csv", "-q"]
        self.assertEqual(
            list(csv.reader(self.quern(*words, stdin=SPANS).splitlines())),
            [
                ["thread", "from", "to", "time", "hottest"],
                ["[tid=1]", "0", "20000", "10000", "main"],
                ["[tid=1]", "20000", "40000", "20000", "f"],
                ["[tid=2]", "0", "20000", "5000", "f"],
                ["[tid=2]", "20000", "40000", "0", ""],
            ],
        )

    def test_bars_are_in_proportion_and_fit_a_terminal(self):
        lines = self.quern("timeline", "--slices", "3", stdin=STEPS).splitlines()
        self.assertEqual([line.count("█") for line in lines if "s.." in line], [0, 2, 24])
        name = self.write("a.txt", STEPS.replace("g (", "g" * 90 + " ("))
        shown = self.on_terminal("timeline", "--color", "never", name, columns=60)
        self.assertLessEqual(max(map(len, shown.splitlines())), 60)


class Writers(CommandTest):
    def trace(self, *words, **options):
        text = self.quern("convert", "--to", "trace", "-q", *words, **options)
        return json.loads(text, parse_float=Decimal)["traceEvents"]

    def spans(self, *words, **options):
        events = self.trace(*words, **options)
        return [(e["name"], e["tid"], e["ts"], e["dur"]) for e in events if e["ph"] == "X"]

    def test_spans_stay_spans(self):
        roll = random.Random(3)
        for _ in range(5):
            spans, _ = random_spans(roll)
            origin = min(one["ts"] for one in spans)
            written = self.spans(stdin=json.dumps(spans))
            expected = [(one["name"], one["tid"], one["ts"] - origin, one["dur"]) for one in spans]
            self.assertEqual(sorted(written), sorted(expected))
            self.assertEqual([one[2] for one in written], sorted(one[2] for one in written))

    def test_spans_of_another_event_are_left_out(self):
        names = [self.write("a.txt", STEPS), self.write("b.json", SPANS)]
        spans = self.spans("-e", "cpu-clock", *names)
        self.assertEqual({one[0] for one in spans}, {"main", *"abcdefg"})
        file = json.loads(self.quern("convert", "-q", "--to=speedscope", "--time-order", *names))
        self.assertEqual([one["name"] for one in file["profiles"]], ["app tid=1"])

    def test_inputs_do_not_share_a_track(self):
        first = self.write("a.json", json.dumps([span("a", 0, 10)]))
        second = self.write("b.json", json.dumps([span("b", 0, 8), span("c", 2, 3)]))
        expected = [("a", 1, 0, 10), ("b", 2, 0, 8), ("c", 2, 2, 3)]
        self.assertEqual(self.spans(first, second), expected)

    def test_touching_samples_share_their_frames(self):
        samples = [(0, 7, 2000, "m;a"), (1, 7, 1500, "m;b"), (3, 7, 1000, "m;b"), (9, 7, 1, "m")]
        self.assertEqual(
            self.spans(stdin=perf_text(samples)),
            [
                ("m", 7, 0, Decimal("4.5")),
                ("a", 7, 0, 2),
                ("b", 7, 2, Decimal("2.5")),
                ("m", 7, 9, Decimal("0.001")),
            ],
        )
        self.assertEqual(self.trace(stdin=perf_text(samples))[0]["args"], {"name": "app"})

    def test_other_samples_last_the_median_distance(self):
        text = perf_text([(time, 1, 5, f"f{time}") for time in (0, 10, 20, 90)], "cycles")
        self.warns("times are an estimate", "convert", "--to", "trace", stdin=text)
        self.assertEqual({one[3] for one in self.spans(stdin=text)}, {10})

    def test_ticks_become_time(self):
        log = xray_log([(1000, 1, 0), (1010, 2, 0), (1020, 2, 1), (3000, 1, 1)], 2 * 10**9)
        self.assertEqual(
            self.spans(stdin=log), [("#1", 1, 0, 1), ("#2", 1, Decimal("0.005"), Decimal("0.005"))]
        )

    def test_self_costs_read_back(self):
        roll = random.Random(4)
        stacks = ["m", "m;a", "m;a;a", "m;b;a", "n"]
        samples = [(3 * i, i % 2, roll.randrange(9000), roll.choice(stacks)) for i in range(300)]
        for content in (
            perf_text(samples),
            json.dumps(random_spans(roll)[0]),
            (DATA / "json/overlap.trace.json").read_text(),
            (DATA / "json/cpu-profile-events.trace.json").read_text(),
        ):
            for selection in ([], ["--time", "20%..70%", "--hide", "^a$"]):
                expected = self.stacks("-q", *selection, stdin=content)
                for to in (["trace"], ["speedscope", "--time-order"]):
                    written = self.quern("convert", "-q", "--to", *to, *selection, stdin=content)
                    self.assertEqual(self.stacks("-q", stdin=written), expected, to)

    def test_speedscope_keeps_the_order_only_if_asked(self):
        text = perf_text([(0, 1, 1000, "b"), (1, 1, 1000, "a"), (5, 1, 1000, "b")])

        def openings(*words):
            file = json.loads(self.quern("convert", "-q", "--to", "speedscope", *words, stdin=text))
            frames, events = file["shared"]["frames"], file["profiles"][0]["events"]
            return [(frames[e["frame"]]["name"], e["at"]) for e in events if e["type"] == "O"]

        self.assertEqual(openings(), [("a", 0), ("b", 1000)])
        self.assertEqual(openings("--time-order"), [("b", 0), ("a", 1000), ("b", 5000)])
        self.refuses("only with", "convert", "--to", "folded", "--time-order", stdin=text, status=2)


class Latency(CommandTest):
    def durations(self, *words, stdin):
        rows = self.json("latency", "-q", *words, stdin=stdin)["rows"]
        return {row["name"]: (row["count"], row["min"], row["max"], row["id"]) for row in rows}

    def test_of_trace_events_and_speedscope(self):
        expected = {
            "main": (1, 100000, 100000, None),
            "f": (3, 5000, 30000, None),
            "g": (1, 10000, 10000, None),
        }
        evented = self.quern("convert", "--to", "speedscope", "--time-order", stdin=SPANS)
        for content in (SPANS, evented):
            self.assertEqual(self.durations(stdin=content), expected)

    def test_a_call_that_begins_in_the_range_counts_whole(self):
        self.assertEqual(
            self.durations("--time", "15us..25us", stdin=SPANS), {"f": (1, 30000, 30000, None)}
        )
        log = xray_log([(0, 1, 0), (10, 2, 0), (90, 2, 1), (100, 1, 1)], 10**9)
        self.assertEqual(self.durations("--time", "5ns..20ns", stdin=log), {"#2": (1, 80, 80, 2)})

    def test_samples_have_no_latency(self):
        self.refuses("no single calls", "latency", DATA / "json/negative-deltas.cpuprofile")
