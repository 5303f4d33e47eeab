"""bpftrace, BCC, DTrace, stackprof, and the folded stacks of py-spy and rbspy."""

import json

from support import DATA, CommandTest, totals

RAW = (DATA / "stack-dumps/stackprof-raw.json").read_text()


class Dumps(CommandTest):
    def test_the_samples(self):
        self.check_samples("stack-dumps")

    def test_the_kernels_stack_is_innermost_whatever_the_order_of_keys(self):
        text = "@[\n  read+1\n  main+2\n, app,\n  vfs_read+3\n  entry_SYSCALL_64+4\n]: 5\n"
        self.assertEqual(
            self.stacks("--threads", "--frame-types", stdin=text),
            {"[app];main;read;entry_SYSCALL_64_[k];vfs_read_[k]": 5},
        )

    def test_only_maps_with_stacks_and_counts_are_events(self):
        text = "@n[a]: 1\n@b[, a]: 2\n@h[\n  g+1\n]:\n[0] 3 |@|\n@b[\n  f+1\n, a]: 4\n"
        self.assertEqual(totals(self.report(stdin=text)), {"b": 6})
        self.assertEqual(self.stacks(stdin=text), {"f": 4, "[unknown]": 2})

    def test_frames_without_a_count_are_damage(self):
        for text in (
            "@[\n  f+1\n]: 1\n@[\n  g+1\n",
            "    f\n    -   app (1)\n        1\n\n    g\n",
            "    app`f+0x1\n      1\n\n\n    app`g\n",
        ):
            self.refuses(":5: ", "report", stdin=text)
            self.assertEqual(
                self.warns("damage", "convert", "--to=folded", "--salvage", stdin=text), "f 1\n"
            )

    def test_folded_stacks_that_look_alike_stay_folded(self):
        self.assertEqual(
            self.stacks(stdin=" app`f;app`g 1\n 2\n"), {"app`f;app`g": 1, "[unknown]": 2}
        )


class Stackprof(CommandTest):
    def test_a_sample_lies_at_the_sum_of_its_deltas(self):
        self.assertEqual(
            totals(self.report("--time=2ms..", stdin=RAW)), {"samples": 2, "time": 6000000}
        )

    def test_without_a_delta_for_each_sample_there_is_no_time(self):
        text = RAW.replace("1000,", "")
        self.assertEqual(totals(self.report(stdin=text)), {"samples": 3})
        self.refuses("no times", "timeline", stdin=text)

    def test_an_inclusive_count_is_capped_at_the_total(self):
        frames = {"1": {"name": "f", "samples": 2, "total_samples": 9}}
        (row,) = self.report(stdin=json.dumps({"mode": "cpu", "frames": frames}))["rows"]
        self.assertEqual((row["inclusive"], row["bound"]), ({"samples": 2}, "upper"))

    def test_damage(self):
        self.refuses("lacks this id", "report", stdin=RAW.replace("[2,1,2,", "[2,1,7,"))
        self.refuses("ends within this stack", "report", stdin=RAW.replace(",1,1,1]", ",1,1]"))


class Folded(CommandTest):
    def test_a_style_splits_sources_off(self):
        for text in (
            "main (a.py:9);f (my (old)/a.py:3) 2\nmain (a.py:8);f (my (old)/a.py:4) 5\n",
            "main - a.py:9;f - my (old)/a.py:3 2\nmain - a.py:8;f - my (old)/a.py:4 5\n",
        ):
            self.assertIn("--name-style source", self.run_quern("report", stdin=text)[1])
            self.assertEqual(self.stacks("--name-style=source", stdin=text), {"main;f": 7})
            rows = self.report("--name-style=source", "--by=line", stdin=text)["rows"]
            self.assertEqual(
                [(row["file"], row["line"], row["self"]["samples"]) for row in rows],
                [("my (old)/a.py", 4, 5), ("my (old)/a.py", 3, 2)],
            )

    def test_an_option_names_the_event_and_its_unit(self):
        self.assertIn(
            "2.00 KiB of held", self.quern("report", "--folded-event=held:bytes", stdin="f 2048")
        )
        self.assertIn(
            "1.50 ms of wait", self.quern("report", "--folded-event=wait:us", stdin="f 1500")
        )
        self.refuses("NAME:UNIT", "report", "--folded-event=:us", stdin="f 1", status=2)
