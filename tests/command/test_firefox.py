"""The Firefox Profiler's files, in Gecko's form and processed."""

import json
import re

from support import DATA, CommandTest, totals


def table(columns, rows):
    return {"schema": {name: i for i, name in enumerate(columns.split())}, "data": rows}


def thread(name, locations, samples):
    """Each frame calls the next, and so stack N ends in frame N."""
    return {
        "name": name,
        "tid": 1,
        "samples": table("time stack threadCPUDelta", samples),
        "stackTable": table(
            "prefix frame", [[i - 1 if i else None, i] for i in range(len(locations))]
        ),
        "frameTable": table("location line", [[i] for i in range(len(locations))]),
        "stringTable": locations,
    }


def gecko(*threads, start=0, **members):
    meta = {"startTime": start, "sampleUnits": {"threadCPUDelta": "µs"}}
    return {"meta": meta, "threads": threads, **members}


class Firefox(CommandTest):
    def test_the_samples(self):
        self.check_samples("firefox")

    def test_the_forms_of_a_location(self):
        locations = ["(root)", "f(int) (in libx.so) + 12", "g (a.js -> b.js:3:4)[7]", "GC (minor)"]
        rows = self.report(stdin=json.dumps(gecko(thread("t", locations, [[0, 3]]))))["rows"]
        self.assertEqual(
            {(row["name"], row["file"], row["object"]) for row in rows},
            {("f(int)", None, "libx.so"), ("g", "b.js", None), ("GC (minor)", None, None)},
        )

    def test_nested_processes_keep_their_time_in_any_order_of_members(self):
        inner = gecko(thread("c", ["late"], [[1, 0, 5]]), start=1030)
        middle = gecko(thread("b", ["middle"], [[1, 0], [2, None]]), start=1020, processes=[inner])
        whole = gecko(thread("a", ["early"], [[1, 0, 2]]), start=1000, processes=[middle])
        for sorts in False, True:
            text = json.dumps(whole, sort_keys=sorts)
            self.assertEqual(totals(self.report(stdin=text)), {"samples": 3, "cpu": 7000})
            self.assertEqual(
                self.stacks("-e", "samples", "--time=20ms..30ms", stdin=text), {"middle": 1}
            )

    def test_more_samples_than_a_batch(self):
        text = json.dumps(gecko(thread("t", ["a", "b"], [[i, i % 2] for i in range(70001)])))
        self.assertEqual(self.stacks(stdin=text), {"a": 35001, "a;b": 35000})

    def test_addresses_count_from_the_first_segment(self):
        self.write("a.c", "void work(void) {}\nint main(void) { work(); }\n")
        self.tool("gcc", "-no-pie", "-o", "app", "a.c")
        work = int(re.search(r"(\w+) T work", self.tool("nm", "app"))[1], 16)
        base = int(re.search(r"LOAD +\w+ (\w+)", self.tool("readelf", "-lW", "app"))[1], 16)
        library = {"start": 2**63, "end": 2**63 + 2**20, "path": "/app"}
        address = hex(2**63 + work - base)
        text = json.dumps(gecko(thread("t", [address], [[0, 0]]), libs=[library]))
        self.assertIn("--symfs", self.run_quern("report", stdin=text)[1])
        self.assertEqual(self.stacks(stdin=text), {"[app]": 1})
        self.assertEqual(self.stacks("--symfs=.", stdin=text), {"work": 1})

    def test_versions(self):
        text = (DATA / "firefox/tracing-ms.json").read_text()
        self.refuses("older than 41", "report", stdin=text.replace(": 56", ": 40"))
        self.warns("newer than 75", "report", stdin=text.replace(": 56", ": 76"))

    def test_damage_costs_one_thread(self):
        sound = thread("a", ["f"], [[0, 0]])
        for member, value in (
            ("samples", table("stack", [[1]])),
            ("samples", {**table("stack", [[0]]), "weightType": "volts"}),
            ("stackTable", table("prefix frame", [[0, 0]])),
            ("frameTable", table("line", [[0]])),
            ("stringTable", []),
        ):
            text = json.dumps(gecko({**sound, member: value}, sound))
            self.refuses(r"byte \d+: ", "report", stdin=text)
            kept = self.warns("damage", "convert", "--to=folded", "--salvage", stdin=text)
            self.assertEqual(kept, "f 1\n")

    def test_members_of_these_names_do_not_change_other_formats(self):
        strays = {"meta": {"x": 1}, "threads": [3], "libs": 4, "mode": [], "frames": {"a": 2}}
        strays |= {"pps": "x", "dhatFileVersion": 2, "raw": [9], "shared": {"stackTable": 1}}
        for name in "hit-counts-only.cpuprofile", "mixed-units.speedscope.json":
            path = DATA / "json" / name
            text = json.dumps(strays | json.loads(path.read_text()))
            self.assertEqual(totals(self.report(stdin=text)), totals(self.report(path)))
