"""JFR: recordings with known figures, and chunks made here by the format's rules."""

import gzip
import json

from jfr_files import chunk, metadata, pack, sample
from support import DATA, CommandTest, totals

MINIMAL = (DATA / "jfr/minimal.jfr").read_bytes()
FIRST_EVENT = 1356
RUN = "a.B$$Lambda.run"


def patched(at, new):
    end = at + len(new)
    return MINIMAL[:at] + new + MINIMAL[end:]


class Reading(CommandTest):
    def test_recordings(self):
        for case in json.loads((DATA / "jfr.json").read_text()):
            path = DATA / "jfr" / case["inputs"][0]
            self.assertEqual(totals(self.report(path)), case["totals"])
            for event, expected in case.get("stacks", {}).items():
                stacks = self.stacks("-e", event, path)
                self.assertEqual({stack: stacks.get(stack) for stack in expected}, expected)

    def test_chunks_stand_alone(self):
        self.assertEqual(
            self.stacks(stdin=MINIMAL + chunk(sample(), sample(2), sample(9)) + MINIMAL),
            {
                "demo.App.main;demo.App.work": 6,
                "demo.App.main": 2,
                RUN: 1,
                f"[truncated];{RUN}": 1,
                "[unknown]": 1,
            },
        )

    def test_threads(self):
        self.assertEqual(
            self.stacks("--threads", stdin=chunk(sample(), sample(), sample(thread=2))),
            {f"[main tid=7];{RUN}": 2, f"[GC tid=8];{RUN}": 1},
        )

    def test_async_profiler(self):
        pools = {
            "jdk.types.FrameType": [(0, "Inlined"), (1, "Native"), (2, "Kernel")],
            "jdk.types.ThreadState": [(0, "STATE_DEFAULT"), (1, "STATE_SLEEPING")],
        }
        others = ("profiler.Malloc", 1, 1, 64), ("profiler.WallClockSample", 1, 1, 5)
        data = chunk(*others, sample(3), sample(state=1), pools=pools)
        self.assertEqual(
            list(totals(self.report(stdin=data)).items()),
            [("samples", 1), ("wall", 6), ("malloc-bytes", 64), ("malloc-samples", 1)],
        )
        self.assertEqual(
            self.stacks("-e", "samples", "--frame-types", stdin=data), {f"{RUN}_[i];read": 1}
        )

    def test_virtual_threads_stay_apart(self):
        pools = {"java.lang.Thread": [(1, "", None, 0, 31), (2, "", None, 0, 32)]}
        self.assertEqual(
            self.stacks("--threads", stdin=chunk(sample(), sample(thread=2), pools=pools)),
            {f"[tid=31];{RUN}": 1, f"[tid=32];{RUN}": 1},
        )

    def test_a_sleeper_shows_that_async_profiler_2_sampled_the_wall_clock(self):
        states = {"jdk.types.ThreadState": [(1, "STATE_RUNNABLE"), (2, "STATE_SLEEPING")]}
        pools = {**states, "jdk.types.FrameType": [(0, "Inlined"), (2, "Kernel")]}
        running, asleep = sample(state=1), sample(state=2)
        data = chunk(running, running, asleep, pools=pools) + chunk(running, pools=pools)
        self.assertEqual(totals(self.report(stdin=data)), {"samples": 1, "wall": 3})
        by_jdk = chunk(running, asleep, pools=states)
        self.assertEqual(totals(self.report(stdin=by_jdk)), {"samples": 2})

    def test_lost_samples_earn_a_warning(self):
        data = chunk(("jdk.CPUTimeSample", 1, 1), *[("jdk.CPUTimeSamplesLost", 7)] * 2)
        kept = self.warns("lost 14 of 15 CPU-time samples", "report", "--json", stdin=data)
        self.assertEqual(totals(json.loads(kept)), {"cputime-samples": 1})
        _, errors = self.run_quern(stdin=data + chunk(*[("jdk.CPUTimeSample", 1, 1)] * 126))
        self.assertRegex(errors, "^quern: note: .*lost 14 of 141")

    def test_native_names_are_demangled(self):
        data = chunk(sample(), pools={"jdk.types.Method": [(1, 0, "_ZN2ns1fEi")]})
        self.assertEqual(self.stacks(stdin=data), {"ns::f(int)": 1})
        self.assertEqual(self.stacks("--raw-names", stdin=data), {"_ZN2ns1fEi": 1})

    def test_allocations_count_once(self):
        weighted = "jdk.ObjectAllocationSample", 1, 1, 3, 1000
        self.assertEqual(
            self.stacks("-e", "alloc-bytes", stdin=chunk(weighted)), {f"{RUN};a.C[][]": 1000}
        )
        tlabs = [("jdk.ObjectAllocationInNewTLAB", 1, 1, 8, size) for size in (0, 512)]
        self.assertEqual(
            self.stacks("-e", "alloc-bytes", stdin=chunk(weighted, *tlabs)), {RUN: 520}
        )

    def test_modified_utf8(self):
        name = b"\x03\x06\xed\xa0\xb5\xed\xbc\x8b"
        data = chunk(sample(), pools={"jdk.types.Method": [(1, 1, name)]})
        self.assertEqual(self.stacks(stdin=data), {"a.B$$Lambda.\U0001d70b": 1})

    def test_flame_switches_between_weight_and_count(self):
        path = self.write("a.jfr", chunk(*[("profiler.Malloc", 1, 1, 111)] * 3))
        weight, count = (
            self.quern("flame", "-e", f"malloc-{e}", path) for e in ("bytes", "samples")
        )
        self.assertNotEqual(weight, count)
        self.assertEqual(self.quern("flame", "--samples", path), count)
        self.assertEqual(self.quern("flame", "--total", "-e", "malloc-samples", path), weight)


class Damage(CommandTest):
    def test_only_earlier_chunks_are_kept(self):
        for data, place, reason in [
            (MINIMAL[:30], 0, "header"),
            (MINIMAL[:-1], 0, "ends inside"),
            (patched(3, b"x"), 0, "no JFR chunk"),
            (patched(4, b"\0\0\0\x09"), 0, "version 0.9"),
            (patched(8, b"\x7f"), 0, "ends inside"),
            (patched(24, bytes(8)), 0, "never closed"),
            (patched(24, b"\x01"), 0, "outside"),
            (patched(67, b"\0"), 0, "fixed size"),
            (patched(FIRST_EVENT, b"\x80"), FIRST_EVENT, "smaller"),
            (patched(FIRST_EVENT, b"\xff\xff"), FIRST_EVENT, "past the end"),
            (chunk(sample(), pools={"java.lang.Class": [(1, 6)]}), 68 + len(metadata()), "tag"),
            (chunk(sample(), pools={"Absent": []}), 68 + len(metadata()), "lacks"),
            (chunk(sample(), pools={"Endless": [(1,)]}), 68 + len(metadata()), "nested"),
            (chunk(sample(), ("profiler.Malloc", 1)), len(chunk(sample())), "past the end"),
        ]:
            for options in ["--from=jfr"], ["--from=jfr", "--salvage"]:
                with self.subTest(reason=reason, options=options):
                    self.refuses(f"byte {place}: .*{reason}", "report", *options, stdin=data)
                    pattern = f"byte {len(MINIMAL) + place}: .*{reason}"
                    kept = self.warns(pattern, "report", "--json", *options, stdin=MINIMAL + data)
                    self.assertEqual(totals(json.loads(kept)), {"samples": 4})

    def test_a_chunk_that_is_still_written(self):
        kept = self.warns("still being written", "report", "--json", stdin=patched(64, b"\1"))
        self.assertEqual(totals(json.loads(kept)), {"samples": 4})

    def test_a_broken_stream_needs_salvage(self):
        data = gzip.compress(MINIMAL * 2, compresslevel=0)[:-100]
        self.refuses("--salvage", "report", stdin=data)
        kept = self.warns("kept", "report", "--json", "--salvage", stdin=data)
        self.assertEqual(totals(json.loads(kept)), {"samples": 4})

    def test_no_samples(self):
        self.refuses("no samples", "report", stdin=chunk())

    def test_limits(self):
        self.refuses("", "report", stdin=chunk(*[("profiler.Malloc", 1, 1, 2**62)] * 2))
        pools = {
            "java.lang.Class": [(1, "a" * 50000)],
            "jdk.types.Method": [(key, 1, f"m{key}") for key in range(200)],
            "jdk.types.StackTrace": [(1, 0, 200, *(pack(key, 0) for key in range(200)))],
        }
        self.refuses("64 times", "report", stdin=chunk(sample(), pools=pools))
