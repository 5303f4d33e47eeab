"""V8 profiles, trace events and speedscope files."""

import gzip
import itertools
import json
import shutil
import unittest

from support import DATA, CommandTest, by_name, nonzero, totals

CASES = json.loads((DATA / "json.json").read_text())


def span(name, start, duration, **more):
    return {"ph": "X", "name": name, "ts": start, "dur": duration, **more}


def node(number, name, line=0, **more):
    frame = {"functionName": name, "url": "a.js", "lineNumber": line}
    return {"id": number, "callFrame": frame, **more}


def cpu_profile(**changes):
    nodes = [node(1, "(root)", children=[2]), node(2, "a", children=[3]), node(3, "b")]
    times = {"startTime": 0, "endTime": 10, "samples": [2, 3, 3], "timeDeltas": [1, 2, 3]}
    return json.dumps({"nodes": nodes, **times, **changes})


def profile_chunk(**data):
    return {"ph": "P", "name": "ProfileChunk", "id": 1, "args": {"data": data}}


def speedscope(**profile):
    frames = [{"name": "a"}, {"name": "b"}]
    return json.dumps({"shared": {"frames": frames}, "profiles": [{"unit": "none", **profile}]})


def evented(*events):
    return speedscope(
        type="evented", events=[dict(zip(("type", "frame", "at"), event)) for event in events]
    )


class Reading(CommandTest):
    def test_samples_of_every_kind(self):
        for case in CASES:
            with self.subTest(case["inputs"]):
                path = DATA / "json" / case["inputs"][0]
                output, errors = self.run_quern("report", "--json", path)
                self.assertEqual("warning" in errors, case.get("warn", False))
                self.assertEqual(totals(json.loads(output)), case["totals"])
                for event, stacks in case["stacks"].items():
                    found = self.stacks("-q", "--event", event, path)
                    self.assertEqual({key: found.get(key, 0) for key in stacks}, stacks)

    @unittest.skipUnless(shutil.which("node"), "needs node")
    def test_a_recording_by_node(self):
        work = "let x = 0; for (const end = Date.now() + 200; Date.now() < end; ) x++"
        self.tool("node", "--cpu-prof", "--cpu-prof-name=run.cpuprofile", "-e", work)
        count = len(json.loads(self.read("run.cpuprofile"))["samples"])
        self.assertGreater(count, 0)
        self.assertEqual(totals(self.report("run.cpuprofile"))["samples"], count)

    def test_time_names_its_samples(self):
        self.assertIn("3 samples", self.quern("flame", "--samples", "-", stdin=cpu_profile()))

    def test_namesakes_in_one_script_stay_apart(self):
        nodes = [node(1, "(root)", children=[2, 3]), node(2, "f", 1), node(3, "f", 7)]
        self.write("in", cpu_profile(nodes=nodes))
        self.quern("convert", "-o", "out.json", "in")
        for name in "in", "out.json":
            self.assertEqual(
                [row["self"]["time"] for row in self.report(name)["rows"]], [7000, 2000]
            )

    def test_the_old_layout(self):
        head = {"functionName": "(root)", "id": 1}
        head["children"] = [{"functionName": "", "url": "x/a.js", "lineNumber": 4, "id": 2}]
        text = json.dumps({"head": head, "samples": [2, 2], "timestamps": [5, 6, 9]})
        self.assertEqual(self.stacks("--event=time", "-", stdin=text), {"(anonymous a.js:4)": 4000})

    def test_a_deep_heap_profile(self):
        opening = '{"callFrame":{"functionName":"f"},"selfSize":2,"children":['
        text = '{"head":' + opening * 100000 + "]}" * 100000 + "}"
        self.assertEqual(totals(self.report("-", stdin=text)), {"bytes": 200000})

    def test_clang_summaries_are_skipped(self):
        text = json.dumps([span("a", 0, 5), span("Total a", 0, 5, tid=1, args={"avg ms": 0})])
        self.assertEqual(self.stacks("-", stdin=text), {"a": 5000})

    def test_thread_names(self):
        name = {"ph": "M", "name": "thread_name", "tid": 7, "args": {"name": "worker"}}
        text = json.dumps([span("a", 0, 5, tid=7), name])
        self.assertIn("worker", self.quern("convert", "--to=folded", "--threads", "-", stdin=text))

    def test_marks_escapes_and_compression(self):
        text = "\ufeff" + json.dumps([span("\ud83d \U0001f600", 0, 1)] * 5000)
        report = self.report("-", stdin=gzip.compress(text.encode()))
        self.assertEqual(by_name(report["rows"], "calls"), {"\ufffd \U0001f600": 5000})


class Lines(CommandTest):
    def lines(self, text, event):
        rows = self.report("--by=line", "-", stdin=text)["rows"]
        return nonzero({(row["file"], row["line"]): row["self"][event] for row in rows})

    def test_ticks_share_a_nodes_cost(self):
        ticks = [{"line": 3, "ticks": 6}, {"line": 5, "ticks": 2}, {"line": 6, "ticks": 0}]
        nodes = [node(1, "(root)", children=[2]), node(2, "a", 9, children=[3], hitCount=1)]
        nodes.append(node(3, "b", positionTicks=ticks, hitCount=4))
        timed = {"samples": [2, 3, 3, 3, 3], "timeDeltas": [0, 2, 1, 1, 1]}
        whole = json.loads(cpu_profile(nodes=nodes, **timed))
        first = {"nodes": [node(4, "c", positionTicks=[{"line": 77, "ticks": 1}])]}
        for text in [
            json.dumps(whole),
            cpu_profile(nodes=nodes, samples=[], timeDeltas=[]),
            json.dumps([profile_chunk(cpuProfile=first), profile_chunk(cpuProfile=whole)]),
        ]:
            self.assertEqual(
                self.lines(text, "samples"), {("a.js", 10): 1, ("a.js", 3): 3, ("a.js", 5): 1}
            )
        self.assertEqual(
            self.lines(json.dumps(whole), "time"),
            {("a.js", 10): 2000, ("a.js", 3): 6000, ("a.js", 5): 2000},
        )

    def test_shares_keep_their_sum(self):
        ticks = [{"line": line, "ticks": 1} for line in (1, 2, 3)]
        text = cpu_profile(nodes=[node(2, "a"), node(3, "b", positionTicks=ticks)])
        self.assertEqual(totals(self.report("--by=line", stdin=text)), {"samples": 3, "time": 9000})

    def test_file_urls_become_paths(self):
        for url, path in [
            ("file:///srv/my%20app/%C3%A9.js", "/srv/my app/\u00e9.js"),
            ("file://localhost/a.mjs?v=1#top", "/a.mjs"),
            ("file:///C:/app/a.js", "C:/app/a.js"),
            ("file://server/share/a.js", "//server/share/a.js"),
            ("file:/100%/%00%4", "/100%/%00%4"),
            ("https://example.org/a%20b.js?v=1", "https://example.org/a%20b.js?v=1"),
        ]:
            only = {"id": 1, "callFrame": {"functionName": "f", "url": url}, "hitCount": 1}
            rows = self.report(stdin=json.dumps({"nodes": [only]}))["rows"]
            self.assertEqual([row["file"] for row in rows], [path])

    @unittest.skipUnless(shutil.which("node"), "needs node")
    def test_the_source_of_a_recording_is_found(self):
        loop = "for (const end = Date.now() + 300; Date.now() < end; ) x += Math.sqrt(x);"
        self.write("my app/spin.js", f"function spin(x) {{\n\n{loop}\nreturn x;\n}}\nspin(1);\n")
        self.tool("node", "--cpu-prof", "--cpu-prof-name=run", "my app/spin.js")
        found = self.lines(self.read("run"), "samples")
        self.assertIn((str(self.folder.resolve() / "my app/spin.js"), 3), found)
        self.assertIn(loop, self.run_quern("annotate", "run")[0])


class Traces(CommandTest):
    def test_deltas_beside_a_profile_replace_its_own(self):
        inner = json.loads(cpu_profile())
        for data, time in [({}, 5000), ({"timeDeltas": [1, 4, 4]}, 8000)]:
            for members in itertools.permutations({**data, "cpuProfile": inner}.items()):
                text = json.dumps([profile_chunk(**dict(members))])
                self.assertEqual(totals(self.report(stdin=text)), {"samples": 3, "time": time})

    def test_chunks_without_a_pid_are_of_process_0(self):
        nodes = profile_chunk(cpuProfile={"nodes": [node(1, "a")]})
        samples = profile_chunk(cpuProfile={"samples": [1, 1]}, timeDeltas=[1, 2])
        text = json.dumps([nodes, {**samples, "pid": 0}])
        self.assertEqual(self.stacks("--event=time", stdin=text), {"a": 2000})

    def test_an_end_may_precede_its_beginning_at_one_instant(self):
        def trace(*marks):
            return json.dumps([dict(zip(("ph", "ts", "name"), mark)) for mark in marks])

        around = ("B", 0, "a"), ("E", 10, "a")
        for text, calls in [
            (trace(("E", 2, "b"), ("B", 2, "b"), *around), {"a": 1, "b": 1}),
            (trace(*[("E", 2, "b")] * 2, *[("B", 2, "b")] * 2, *around), {"a": 1, "b": 2}),
            (trace(("E", 0), ("B", 0, "b"), *around), {"a": 1, "b": 1}),
            (trace(("E", 0, "b"), around[0], ("B", 0, "b"), around[1]), {"a": 1, "b": 1}),
        ]:
            rows = self.report(stdin=text)["rows"]
            self.assertEqual(by_name(rows, "calls"), calls)
            self.assertEqual(by_name(rows, "self", "time"), {"a": 10000})
        text = trace(("E", 1, "b"), ("B", 2, "b"), ("E", 5, "b"))
        kept = self.warns("never began", "convert", "--to=folded", stdin=text)
        self.assertEqual(kept, "b 3000\n")

    def test_async_spans_earn_a_note(self):
        skipped = [{"ph": "b", "name": "Source", "ts": 1}, {"ph": "e", "name": "Source", "ts": 2}]
        _, errors = self.run_quern("report", stdin=json.dumps([span("a", 0, 5), *skipped]))
        self.assertRegex(errors, "note: .*async spans were skipped")
        self.refuses("async", "report", stdin=json.dumps(skipped))

    def test_raw_control_bytes_are_kept(self):
        text = '[{"ph": "X", "ts": 0, "dur": 1, "name": "a\1\t\nb", "cat": "\2"}]'
        self.assertEqual(by_name(self.report(stdin=text)["rows"], "calls"), {"a\1\t\nb": 1})
        self.refuses(":2: byte", "report", stdin=text + "x")

    def test_names_are_demangled(self):
        frames = {"shared": {"frames": [{"name": "_ZN2ns1fEi"}]}}
        for document in [
            [span("_ZN2ns1fEi", 0, 5)],
            {"nodes": [node(1, "_ZN2ns1fEi", hitCount=1)], "startTime": 0, "endTime": 5},
            {**json.loads(speedscope(samples=[[0]], weights=[1])), **frames},
        ]:
            text = json.dumps(document)
            self.assertEqual(list(self.stacks("-q", stdin=text)), ["ns::f(int)"])
            self.assertEqual(list(self.stacks("-q", "--raw-names", stdin=text)), ["_ZN2ns1fEi"])


class TellingApart(CommandTest):
    def assert_any_order_gives(self, document, expected):
        for members in itertools.permutations(document.items()):
            text = json.dumps(dict(members))
            with self.subTest(text):
                self.assertEqual(totals(self.report("-", stdin=text)), expected)

    def test_members_come_in_any_order(self):
        cpu = json.loads(cpu_profile())
        del cpu["startTime"]
        self.assert_any_order_gives(cpu, {"samples": 3, "time": 9000})
        head = {"callFrame": {"functionName": "f"}, "selfSize": 2}
        self.assert_any_order_gives({"head": head, "samples": [{"size": 9}]}, {"bytes": 2})
        hermes = {"traceEvents": [], "stackFrames": {"1": {"name": "f"}}}
        hermes["samples"] = [{"ts": 1, "sf": 1}, {"ts": 4, "sf": 1}]
        self.assert_any_order_gives(hermes, {"samples": 2, "time": 3000})

    def test_a_stray_member_of_another_format_does_not_decide(self):
        trace = {"traceEvents": [span("a", 0, 5)], "nodes": [node(1, "f")], "profiles": []}
        self.assert_any_order_gives(trace, {"time": 5000})
        sampled = json.loads(speedscope(samples=[[0]], weights=[3]))
        self.assert_any_order_gives({**sampled, "startTime": 1}, {"samples": 3})
        self.assert_any_order_gives({**sampled, "nodes": [node(1, "f")]}, {"samples": 3})
        cpu = {"nodes": [node(1, "f", hitCount=4)], "shared": {}, "startTime": 2, "endTime": 10}
        self.assert_any_order_gives(cpu, {"samples": 4, "time": 8000})

    def test_long_members_and_blanks_come_first(self):
        text = '{"about": %s, "samples": [%s{"ts": 1, "sf": 1}],' % ([[0]] * 100000, "\n" * 70000)
        text += '"stackFrames": {"1": {"name": "f"}}, "traceEvents": []}'
        self.assertEqual(self.stacks("--event=samples", "-", stdin=text), {"f": 1})
        self.refuses(f":70001: byte {len(text)}: ", "report", "-", stdin=text + "x")

    def test_the_family_has_one_name(self):
        for text, name in [
            (cpu_profile(), "json"),
            (json.dumps([span("a", 0, 5)]), "json"),
            (speedscope(samples=[[0]], weights=[1]), "speedscope"),
        ]:
            info = json.loads(self.quern("info", "--json", "--from=json", "-", stdin=text))
            self.assertEqual(info["format"], name)


class Damage(CommandTest):
    def test_each_fault_has_a_place(self):
        for pattern, text in [
            ("ends early", '{"traceEvents": [{"ph": "i"}'),
            ("JSON value", '[{"ph": "i"},{"a": 01}]'),
            ("an object", '[{"ph": "i"},]'),
            ("escape", '[{"ph": "\\x"}]'),
            ("nothing after", cpu_profile() + "x"),
            ("deep", '{"a":' + "[" * 2000000),
            ("no 'ts'", '[{"ph": "B"}]'),
            ("unknown node", cpu_profile(samples=[2, 9, 3])),
            ("id of a node", cpu_profile(samples=[2, {"ts": 1}])),
            ("an object", cpu_profile(samples=[{"ts": 1}, 2])),
            ("3 samples, but 2", cpu_profile(timeDeltas=[1, 2])),
            ("two nodes", cpu_profile(nodes=[node(2, "a"), node(2, "b")])),
            ("cycle", cpu_profile(nodes=[node(2, "a", parent=3), node(3, "b", parent=2)])),
            ("out of range", speedscope(samples=[[2]], weights=[1])),
            ("negative", speedscope(samples=[[0]], weights=[-1])),
            ("differ in number", speedscope(samples=[[0]], weights=[1, 2])),
            ("goes back", evented(("O", 0, 5), ("C", 0, 4))),
            ("innermost", evented(("O", 0, 0), ("C", 1, 4))),
            ("open frames", evented(("O", 0, 0))),
        ]:
            with self.subTest(pattern):
                self.refuses(r"in:1: byte \d+: .*" + pattern, "report", self.write("in", text))

    def test_salvage(self):
        for text, kept in [
            (json.dumps([span("a", 0, 5), span("b", 5, 5)])[:-4], {"time": 5000}),
            (cpu_profile()[:-3], {"samples": 2, "time": 2000}),
            (evented(("O", 0, 0), ("O", 1, 3), ("C", 1, 9))[:-6], {"samples": 3}),
        ]:
            output = self.warns("kept what", "report", "--json", "--salvage", "-", stdin=text)
            self.assertEqual(totals(json.loads(output)), kept)

    def test_sums_are_checked(self):
        text = speedscope(samples=[[0], [0]], weights=[2**62, 2**62])
        self.refuses("", "report", "-", stdin=text)

    def test_overlaps_are_bounded(self):
        text = json.dumps([span("a", i, 5000) for i in range(5000)])
        self.refuses("overlap without nesting", "report", "-", stdin=text)

    def test_other_json(self):
        self.refuses("no V8 profile", "report", "-", stdin='{"a": 1}')
        for other in {"nodes": 3}, {"nodes": ["a"]}, {"nodes": [{"id": 1}]}, {"head": {"vars": []}}:
            self.refuses("no V8 profile", "report", stdin=json.dumps(other))

    def test_a_heap_snapshot_is_no_damage(self):
        for nodes in [], [9, 1, 1]:
            snapshot = {"snapshot": {"meta": {}}, "nodes": nodes, "edges": []}
            for members in itertools.permutations(snapshot.items()):
                self.refuses("heap snapshot.*--heap-prof[^;]*$", stdin=json.dumps(dict(members)))

    @unittest.skipUnless(shutil.which("node"), "needs node")
    def test_a_heap_snapshot_by_node(self):
        self.tool("node", "-e", "require('v8').writeHeapSnapshot('heap')")
        self.refuses("heap snapshot", "report", "--salvage", "heap")

    def test_salvage_is_offered_only_where_it_keeps_something(self):
        self.refuses("--salvage", stdin=cpu_profile()[:-3])
        for text in cpu_profile()[:30], '[{"ph": "X"', '{"a": [', evented()[:30]:
            self.refuses("ends early$", stdin=text)


class Writing(CommandTest):
    def test_round_trip(self):
        for case in CASES:
            path = DATA / "json" / case["inputs"][0]
            self.quern("convert", "-q", "-o", "out.json", path)
            before, after = self.report("-q", path), self.report("out.json")
            self.assertEqual(totals(after), case["totals"])
            for event in case["totals"]:
                for kind in "self", "inclusive":
                    self.assertEqual(
                        by_name(after["rows"], kind, event), by_name(before["rows"], kind, event)
                    )

    def test_order_does_not_matter(self):
        lines = ["b;a 1\n", "a;c 2\n", "a;b 3\n"]
        first, second = (
            self.quern("convert", "--to=speedscope", "-", stdin="".join(order))
            for order in (lines, lines[::-1])
        )
        self.assertEqual(first, second)

    def test_any_name_gives_valid_json(self):
        trace = b'[{"ph":"X","ts":0,"dur":1,"name":"a\\"\\\\\\u0001\xff"}]'
        text = self.quern("convert", "--to=speedscope", "-", stdin=trace)
        self.assertEqual(json.loads(text)["shared"]["frames"][0], {"name": 'a"\\\x01\ufffd'})

    def test_one_warning_names_the_losses(self):
        self.write("in", "events: Ir Dr\nfl=a.c\nfn=a\n1 5 1\nfn=b\n1 -2 1\n")
        self.warns("left out: Dr; negative costs", "convert", "-o", "out.json", "in")
        self.assertEqual(nonzero(totals(self.report("out.json"))), {"samples": 5})

    def test_merge(self):
        self.write("in", speedscope(samples=[[0, 1]], weights=[3]))
        self.assertEqual(self.stacks("-", stdin=self.quern("merge", "in", "in")), {"a;b": 6})
        self.refuses("--to", "merge", "-", stdin=cpu_profile(), status=2)
