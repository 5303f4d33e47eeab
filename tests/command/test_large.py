"""Inputs that are large enough for every fast path and for several threads."""

import json
import random
import re
import struct

from made_up import READERS, THREADS, subtree_sizes
from pprof_files import Line, Location, encode
from support import CommandTest, by_name

PORTABLE = {"QUERN_NO_VECTOR": "1"}
SIZE = 5000
# What each function costs. The others have no names, or no tree of that cost.
COSTS = {
    **dict.fromkeys(["Callgrind", "folded", "perf script", "pprof", "JFR", "cpuprofile"], 1),
    **dict.fromkeys(["speedscope", "Firefox", "stackprof", "bpftrace", "BCC", "DTrace"], 1),
    **dict.fromkeys(["XRay, profile", "XRay, YAML"], 1),
    **dict.fromkeys(["XRay, basic", "XRay, FDR"], THREADS),
    "trace": 1000,
}


class Large(CommandTest):
    def agreed_report(self, content, *words):
        """That of the fast paths on several threads, which must be that of the portable ones."""
        words = "report", "-q", "--json", "--top=0", *words
        fast = json.loads(self.quern(*words, "-j4", self.write("in", content)))
        portable = json.loads(self.quern(*words, "-j1", stdin=content, env=PORTABLE))
        self.assertTrue(fast["rows"] and fast["rows"] == portable["rows"])
        return fast

    def check_tree(self, kind, size, change=bytes):
        report = self.agreed_report(change(READERS[kind](size)))
        if kind not in COSTS:
            return
        found = by_name(report["rows"], "inclusive", report["events"][0]["name"])
        first = 1 if kind.startswith("XRay") else 0
        found = {int(re.findall(r"\d+", name)[-1]) - first: cost for name, cost in found.items()}
        self.assertTrue(found == {f: n * COSTS[kind] for f, n in enumerate(subtree_sizes(size))})

    def test_every_reader(self):
        for kind in READERS:
            with self.subTest(kind):
                self.check_tree(kind, SIZE)

    def test_tables_beyond_the_cache_and_threads_that_are_jobs_of_their_own(self):
        kinds = dict.fromkeys(["Callgrind", "BCC", "folded", "stackprof"], 40000)
        for kind, size in (kinds | {"XRay, FDR": 70000}).items():
            with self.subTest(kind):
                self.check_tree(kind, size)

    def test_a_frame_that_is_guessed_may_end_in_another_way(self):
        pick = random.Random(1).choice

        def mix_line_ends(text):
            return re.sub(b"\n", lambda _: pick([b"\n", b"\r\n"]), text)

        self.check_tree("perf script", SIZE, mix_line_ends)
        sample = "a 1 1.000000: c:\n\t1 f (/a)\n\t2 g (/a){}\n\n"
        text = sample.format("") * 2 + sample.format(" (/b)")
        self.assertEqual(self.stacks("-ec", stdin=text), {"g;f": 2, "g (/a);f": 1})

    def test_frames_that_were_forgotten_are_learned_again(self):
        count, filler = 1300, "x" * 40000
        sample = "a 1 1.000000: c:\n\t{0:x} f{0} (/{1})\n\t1 g{2} (/a)\n\t2 main (/a)\n\n"
        self.write("in", "".join(sample.format(i, filler, i % 7) for i in range(count)))
        expected = {f"main;g{i % 7};f{i}": 1 for i in range(count)}
        self.assertTrue(self.stacks("-ec", "-j1", "in") == expected)

    def test_a_bad_frame_after_guessed_ones_has_its_own_line(self):
        start = "a 1 1.000000: c:\n\t1 f (/a)\n\t2 g (/a)\n"
        self.write("in", f"{start}\t3 h (/a)\n\n{start}\tzz\n\t3 h (/a)\n\n")
        self.refuses("in:9: expected a frame", "report", "in")

    def test_every_spelling_of_a_trace_event(self):
        dice, events = random.Random(1), []
        for i in range(SIZE):
            members = {
                "name": dice.choice(['"f"', '"\\u0066"', f'"{"g" * dice.randrange(180, 200)}"']),
                "ph": '"X"',
                "ts": dice.choice(["{}0", "{}0.000", "{}e1", '"{}0"', "{}0.0004"]).format(i + 1),
                "dur": dice.choice(["2.5", "25e-1", "2.4996", "2.500"]),
                "pid": dice.choice(["1", '"1"', "null"]),
                "tid": dice.choice(["0", "12345678901"]),
                "cat": dice.choice(['"a"', "[1]"]),
                "args": '{"ts":7}',
            }
            blank = dice.choice(["", "", " ", "\n  "])
            spelled = [f'"{key}":{blank}{value}' for key, value in members.items()]
            events.append("{" + f",{blank}".join(dice.sample(spelled, len(spelled))) + "}")
        rows = self.agreed_report(f"[{','.join(events)}]".encode())["rows"]
        self.assertEqual(sum(by_name(rows, "calls").values()), SIZE)
        self.assertEqual(
            by_name(rows, "self", "time"), {r["name"]: r["calls"] * 2500 for r in rows}
        )

    def test_stacks_that_share_their_roots(self):
        dice, stack, samples = random.Random(1), [], {}
        names = [(f"f{i}", f"inlined{i}")[: 1 + (i % 90 == 0)] for i in range(400)]
        for _ in range(2000):
            stack = stack[: dice.randrange(120)] + dice.sample(names, dice.randrange(1, 40))
            samples[tuple(stack)] = 1
        places = {one: Location(tuple(map(Line, one[::-1]))) for one in names}
        content = encode({tuple(places[one] for one in stack[::-1]): 1 for stack in samples})
        self.agreed_report(content)
        expected = {";".join(name for one in stack for name in one): 1 for stack in samples}
        self.assertTrue(self.stacks("in") == expected)

    def test_damage_in_the_middle_has_one_place(self):
        log = bytearray(READERS["XRay, FDR"](40000))
        place = 32 + 100 * (64 + 2000 * 8) + 64 + 8 * 77
        struct.pack_into("<I", log, place, 0)
        self.write("log", bytes(log))
        for jobs in "-j1", "-j4":
            self.refuses(f"byte {place}: this is no function record", "report", jobs, "log")
        self.agreed_report(bytes(log), "--salvage")

    def test_a_flame_graph_is_the_same_on_any_threads(self):
        words = "flame", "-q", "--minwidth=0", self.write("in", READERS["folded"](SIZE))
        picture = self.quern(*words, "-j4")
        self.assertTrue(picture == self.quern(*words, "-j1", env=PORTABLE))
        boxes = re.findall(r"<title>f(\d+) \(([\d,]+) samples", picture)
        found = {int(function): int(cost.replace(",", "")) for function, cost in boxes}
        self.assertTrue(found == dict(enumerate(subtree_sizes(SIZE))))
        for function, label in re.findall(r"<title>(f\d+) .*<text[^>]*>(f\d+)</text>", picture):
            self.assertEqual(function, label)
