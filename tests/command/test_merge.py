"""merge, the Callgrind and Cachegrind writers, and renames."""

import gzip
import json
import os
import random
import re
import resource
import signal
import subprocess
from collections import Counter

from programs import Run
from support import DATA, IS_SANITIZED, QUERN, CommandTest, by_name, totals

SAMPLES = DATA / "callgrind"


def cachegrind_records(text):
    records, file, function = {}, None, None
    for line in text.splitlines():
        if line.startswith("fl="):
            file = line[3:]
        elif line.startswith("fn="):
            function = line[3:]
        elif line[:1].isdigit():
            number, *costs = map(int, line.split())
            records[file, function, number] = costs
    return list(records.items())


def generated(seed):
    run = Run(seed, calls=25)
    return run.callgrind(levels=seed % 3 > 0, chains=seed % 4 == 0, instructions=True)


class Merge(CommandTest):
    def assert_same_reports(self, output, inputs):
        for by in "function", "line":
            self.assertEqual(
                self.report("-q", "--by", by, output), self.report("-q", "--by", by, *inputs)
            )

    def test_order_and_grouping_do_not_matter(self):
        for seed in range(12):
            shuffler = random.Random(seed)
            write = generated if seed % 3 else lambda seed: Run(seed).cachegrind()
            names = [self.write(f"in{i}", write(seed * 10 + i)) for i in range(5)]
            expected = self.quern("merge", *names)
            self.assert_same_reports(self.write("all", expected), names)
            while len(names) > 1:
                shuffler.shuffle(names)
                size = shuffler.randint(2, 3)
                self.quern("merge", "-o", names[0], *names[:size])
                del names[1:size]
            self.assertEqual(self.read(names[0]), expected)

    def test_a_batch_of_cachegrind_files_equals_them_one_by_one(self):
        text = Run(1).cachegrind()
        names = [self.write(f"in{i}", Run(i).cachegrind()) for i in range(9)]
        reordered = "cmd: x\nevents: Miss Ir Dr\nfl=(1) a\nfn=(1) f\n1 1 2 3\nsummary: 1 2 3\n"
        for odd in (
            text,
            reordered,
            "# comment\n" + text,
            "",
            text.replace("cmd", "desc"),
            Run(1).callgrind(),
        ):
            self.write("in5", odd)
            for inputs in names, names[5:]:
                words = "merge", "-q", "--to", "callgrind", *inputs
                self.assertEqual(self.quern(*words, "-j1"), self.quern(*words, "-j9"))
        self.write("in5", text.replace("summary: ", "summary: 1"))
        self.refuses(f"in5:{text.count(chr(10))}: 'summary:'", "merge", "-j1", *names)

    def test_the_sum_is_that_of_the_runs(self):
        runs = [Run(seed) for seed in range(3)]
        names = [self.write(f"in{i}", run.callgrind()) for i, run in enumerate(runs)]
        rows = self.report(stdin=self.quern("merge", *names))["rows"]
        expected = sum((Counter(run.inclusive_costs()) for run in runs), Counter())
        self.assertEqual(by_name(rows, "inclusive", "Ir"), expected)

    def test_every_sample_reads_back_the_same(self):
        for case in json.loads((DATA / "callgrind.json").read_text()):
            with self.subTest(case["inputs"][0]):
                paths = [SAMPLES / name for name in case["inputs"]]
                self.quern("merge", "-q", "-o", "merged", *paths)
                self.assert_same_reports("merged", paths)
                self.assertEqual(self.quern("merge", "merged"), self.read("merged"))

    def test_a_bound_stays_a_bound(self):
        merged = self.quern("merge", SAMPLES / "rec.out", SAMPLES / "rec-recs1.out")
        (row,) = [row for row in self.report(stdin=merged)["rows"] if row["name"] == "ring_a"]
        self.assertEqual((row["inclusive"]["Ir"], row["exact"]), (7801 + 8098, False))

    def test_addresses_jumps_and_formulas_are_kept(self):
        text = (
            "positions: instr line\nevent: A : Apples\nevent: D = 2 A : Double\nevents: A\n"
            "fl=a.c\nfn=f\n0x10 1 5\njcnd=2/3 +4 +1\n* *\n"
            "fi=b.h\n+4 7 -1\njfi=a.c\njump=1 0x10 1\n* *\n"
        )
        merged = self.quern("merge", self.write("a", text), "a")
        for part in (
            "event: A : Apples\nevent: D = 2 A : Double\n",
            "0x10 1 10\n",
            f"0x14 7 {2**64 - 2}\n",
            "jcnd=4/6 0x14 2\n0x10 1\n",
            "jfi=(1)\njump=2 0x10 1\n0x14 7\n",
        ):
            self.assertIn(part, merged)

    def test_positions_that_only_some_inputs_have_are_kept(self):
        names = [self.write(f"in{i}", Run(1).callgrind(instructions=i)) for i in range(2)]
        merged = self.quern("merge", *names)
        self.assertIn("positions: instr line\n", merged)
        self.assert_same_reports(self.write("merged", merged), names)

    def test_full_chains_survive_and_other_stacks_get_a_warning(self):
        run = Run(2)
        self.assertEqual(
            self.stacks("-eIr", stdin=self.quern("merge", stdin=run.callgrind(chains=True))),
            run.stacks(join_repeats=True),
        )
        self.warns("--to pprof or --to folded", "merge", SAMPLES / "xdebug.out.gz")

    def test_a_merged_file_cut_anywhere_is_refused(self):
        text = self.quern("merge", stdin=Run(3, calls=3).callgrind())
        for size in [*range(0, len(text), 11), len(text) - 1]:
            self.refuses("", stdin=text[:size])

    def test_the_recipe_for_xargs(self):
        names = [self.write(f"rank.{i}", generated(i)) for i in range(20)]
        recipe = """printf '%s\\0' rank.* |
                    xargs -0 -n 6 -P 3 sh -c 'quern merge -o "$1.part" "$@"' sh
                    quern merge -o all.out rank.*.part"""
        self.tool(
            "sh",
            "-ec",
            recipe,
            env={**os.environ, "PATH": os.path.dirname(QUERN) + ":/usr/bin:/bin"},
        )
        self.assertEqual(self.read("all.out"), self.quern("merge", *names))

    def test_ten_thousand_inputs_need_few_files_and_little_memory(self):
        self.write("one", Run(1, calls=10).cachegrind())
        peaks = []
        for count in 64, 10000:
            self.write("list", "one\n" * count)
            self.tool(
                "sh", "-c", 'ulimit -n 256; exec time -f %M -o peak "$0" merge -o all @list', QUERN
            )
            self.assertEqual(totals(self.report("all"))["Ir"], count * Run(1, calls=10).total())
            peaks.append(int(self.read("peak")))
        if not IS_SANITIZED:
            self.assertLess(peaks[1], peaks[0] + 1024)


class Peers(CommandTest):
    def test_cg_merge_gives_the_same_records_and_reads_ours(self):
        names = [self.write(f"in{seed}", Run(seed).cachegrind()) for seed in range(3)]
        self.quern("merge", *names, "-o", "ours")
        theirs = self.tool("cg_merge", *names)
        self.assertEqual(sorted(cachegrind_records(theirs)), cachegrind_records(self.read("ours")))
        self.assertEqual(self.read("ours").splitlines()[:2], ["desc: made up", "cmd: app"])
        again = self.tool("cg_merge", "ours")
        self.assertEqual(sorted(cachegrind_records(again)), sorted(cachegrind_records(theirs)))

    def test_cg_annotate_reads_a_converted_file(self):
        self.warns(
            "self costs only",
            "convert",
            "--to",
            "cachegrind",
            "-o",
            "ours",
            stdin=Run(1).callgrind(),
        )
        self.assertRegex(self.tool("cg_annotate", "ours"), f"{Run(1).total():,} .*PROGRAM TOTALS")

    def test_callgrind_annotate_shows_the_doubled_table(self):
        def table(path):
            text = self.tool(
                "callgrind_annotate", "--auto=no", "--threshold=100", "--inclusive=yes", path
            )
            rows = re.findall(r"^ *([\d,]+) \( *[\d.]+%\)  (.*?)(?: \[.*)?$", text, re.M)
            return {name: int(cost.replace(",", "")) for cost, name in rows}

        for sample in "rec.out", "shop-instr-jumps.out.zst":
            self.write("plain", self.tool("zstd", "-dcf", SAMPLES / sample))
            self.quern("merge", "-o", "ours", "plain", "plain")
            self.assertEqual(
                table("ours"), {name: 2 * cost for name, cost in table("plain").items()}
            )


class Output(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("good", Run(1, calls=3000, functions=200).callgrind())
        self.write("out", "old")

    def assert_untouched(self, *others):
        self.assertEqual(self.read("out"), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), sorted(["good", "out", *others]))

    def test_a_fault_in_any_input_leaves_the_output(self):
        self.write("bad", Run(2).callgrind().replace("totals: ", "totals: 1"))
        self.refuses(r"bad:\d+: 'totals:'", "merge", "-o", "out", "good", "bad")
        self.write("bad", f"events: A\nfn=f\n1 {2**62}\n")
        self.refuses("bad: .*64 bits", "merge", "-o", "out", "bad", "bad")
        self.assert_untouched("bad")

    def test_a_full_disk_leaves_the_output(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.refuses("out: cannot write", "merge", "-o", "out", "good", preexec_fn=limit)
        self.assert_untouched()

    def test_a_kill_leaves_the_output(self):
        with subprocess.Popen(
            [QUERN, "merge", "-o", "out", "-"], cwd=self.folder, stdin=subprocess.PIPE
        ) as process:
            process.stdin.write(self.read("good").encode())
            process.stdin.flush()
            process.send_signal(signal.SIGKILL)
        self.assert_untouched()

    def test_the_name_asks_for_compression(self):
        plain = self.quern("merge", "good")
        for name in "out.gz", "out.zst":
            self.quern("merge", "-o", name, "good")
        self.assertEqual(gzip.decompress((self.folder / "out.gz").read_bytes()).decode(), plain)
        self.assertEqual(self.tool("zstd", "-dc", "out.zst"), plain)


class Renames(CommandTest):
    def test_builds_from_different_folders_line_up(self):
        text = Run(1).callgrind()
        names = [
            self.write(x, text.replace("src/", f"/{x}/src/").replace(") lib", f") /{x}/lib"))
            for x in "ab"
        ]
        merged = self.quern("merge", "--mod-filename", "s,^/[ab]/,,", *names)
        self.assertEqual(merged, self.quern("merge", self.write("plain", text), "plain"))

    def test_the_syntax_of_both_versions_of_cg_diff(self):
        for expression, expected in (
            (r"s/(a+)_(\d)/\2\1/", "1aa/aa_2"),
            ("s|(a+)_(.)|${2}$1|g", "1aa/2aa"),
            (r"s/\//\$/", "aa_1$aa_2"),
            ("s/A/b/gi", "bb_1/bb_2"),
            (r"s/(a)/\g<1>0/", "a0a_1/aa_2"),
            ("s/.*//", "???"),
        ):
            rows = self.report(
                "--mod-funcname", expression, stdin="events: A\nfn=aa_1/aa_2\n1 1\n"
            )["rows"]
            self.assertEqual(rows[0]["name"], expected)
        for bad in "a/b/", "s/a/b", "s/(/b/", "s/a/$1/", "s/a/b/x":
            self.refuses("", "--mod-funcname", bad, stdin="events: A\n", status=2)

    def test_joining_a_caller_with_its_callee_counts_nothing_twice(self):
        for seed in range(10):
            run = Run(seed, recursive=seed % 2)
            joined = ["--mod-funcname", "s/f[0-3]/low/", "--mod-filename", "s/.*/x/"]
            truth = run.sum_by(lambda stack, _: {re.sub("f[0-3]", "low", f.name) for f in stack})
            for row in self.report(*joined, stdin=run.callgrind())["rows"]:
                self.assertLessEqual(truth[row["name"]], row["inclusive"]["Ir"])
                self.assertLessEqual(
                    row["inclusive"]["Ir"], truth[row["name"]] if row["exact"] else run.total()
                )
