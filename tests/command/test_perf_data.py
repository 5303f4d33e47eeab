"""perf.data files that are made here, so that the right answer is known by construction."""

import gzip
import os
import random
import subprocess
from collections import Counter

import perf_files as perf
from perf_files import KERNEL, KERNEL_MARK, ROUND, USER_MARK, Event, Recording, record, words
from support import QUERN, CommandTest, by_name, totals

MAIN, WORK, LEAF = 0x1010, 0x1110, 0x1210


class PerfData(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("root/tmp/perf-1.map", "1000 100 main\r\n0x1100 100 work\n\n1200 100 leaf it\n")

    def start(self, *events):
        return Recording(*events).name("app").map(0x1000, 0x1000, "//anon")

    def folded(self, data, *words):
        data = data.file() if isinstance(data, Recording) else data
        return self.stacks("-q", "--symfs", "root", self.write("data", data), *words)

    def test_every_form_gives_the_same(self):
        made = self.start()
        for i in range(9000):
            made.sample(*[LEAF, WORK, MAIN][i % 2:], period=1 + i % 2).add(*[ROUND][: i % 99 == 0])
        expected = {"main;work;leaf it": 4500, "main;work": 9000}
        plain = made.file()
        for data in plain, made.pipe(), gzip.compress(plain), gzip.compress(made.pipe()):
            self.assertEqual(self.folded(data), expected)
            self.assertEqual(self.stacks("-qj1", "--symfs", "root", stdin=data), expected)
        packed = subprocess.check_output(["zstd", "-c"], input=b"".join(made.records))
        parts = [packed[at:at + 1001] for at in range(0, len(packed), 1001)]
        made.records = [record(81, part) for part in parts]
        self.assertEqual(self.folded(made), expected)
        made.records = [record(83, words(len(part)) + part + bytes(7)) for part in parts]
        self.assertEqual(self.folded(made.pipe()), expected)

    def test_a_folder_is_merged_by_time(self):
        made, first, second = Recording().name("app"), Recording(), Recording()
        made.features[24] = words(1)
        for turn in range(300):
            mapper, sampler = (first, second) if turn % 3 else (second, first)
            mapper.map(0x1000, 0x1000, f"[part {turn % 2}]", time=10 * turn + 10)
            sampler.sample(MAIN, time=10 * turn + 15, period=1 + turn % 2)
        second.records.reverse()
        self.write("d/data", made.file())
        self.refuses("data.0", "d/data")
        self.write("d/data.0", b"".join(first.records))
        self.write("d/data.1", b"".join(second.records))
        for name in "d", "d/", "d/data":
            self.assertEqual(self.stacks("-q", name), {"[part 0]": 150, "[part 1]": 300})

    def test_a_sample_may_be_stored_a_round_before_its_mapping(self):
        made = Recording().sample(MAIN, time=20).add(ROUND).map(0x1000, 0x1000, "//anon", time=10)
        made.add(ROUND).map(0x1000, 0x1000, "[later]", time=30).sample(MAIN, time=25).add(ROUND)
        self.assertEqual(self.folded(made.sample(MAIN, time=40)), {"main": 2, "[later]": 1})

    def test_mappings_replace_and_split_each_other_and_forks_copy_them(self):
        dice, made, expected = random.Random(1), Recording(), Counter()
        spaces = {1: {}}
        for step in range(6000):
            pid, page, choice = dice.choice(list(spaces)), dice.randrange(60), dice.random()
            if choice < 0.3:
                size = dice.choice((1, 1, 2, 5, 20))
                made.map(page << 12, size << 12, f"[{step}]", pid=pid)
                spaces[pid].update(dict.fromkeys(range(page, page + size), f"[{step}]"))
            elif choice < 0.31:
                child, was_running = dice.randrange(2, 9), dice.random() < 0.2
                if child != pid:
                    made.fork(child, pid, was_running=was_running)
                    spaces[child] = {} if was_running else dict(spaces[pid])
            elif choice < 0.313:
                made.name("new", pid, is_exec=True)
                spaces[pid] = {}
            else:
                made.sample((page << 12) + dice.choice((0, 4095)), pid=pid)
                expected[spaces[pid].get(page, "[unknown]")] += 1
        self.assertEqual(self.folded(made), expected)

    def test_a_return_address_is_looked_up_one_less(self):
        made = self.start().sample(USER_MARK, 0x1200, 0x1200, 0x1100)
        self.assertEqual(self.folded(made), {"main;work;leaf it": 1})

    def test_a_stack_may_be_deeper_than_perf_shows(self):
        made = self.start().sample(*[WORK] * 5000, MAIN)
        self.assertEqual(self.folded(made), {"main" + ";work" * 5000: 1})

    def test_events_have_their_own_layouts_and_periods(self):
        fixed = perf.USUAL & ~perf.PERIOD & ~perf.CHAIN | perf.RAW | perf.BRANCHES
        made = self.start(Event("dummy:u"), Event("cpu-clock:u"), Event("sched:switch", fixed, 7))
        made.sample(WORK, event=2).sample(LEAF, MAIN, event=1, period=5).sample(WORK, event=2)
        report = self.report("--symfs", "root", self.write("data", made.file()))
        self.assertEqual(
            [(event["name"], event["total"]) for event in report["events"]],
            [("samples", 3), ("sched:switch", 14), ("cpu-clock", 5)],
        )
        self.assertEqual(by_name(report["rows"], "self", "sched:switch"), {"work": 14})
        self.assertEqual(report["events"][2]["unit"], "nanoseconds")

    def test_a_group_counts_the_steps_of_its_counters(self):
        fields = perf.USUAL | perf.READ
        made = self.start(Event("a", fields, read_format=13), Event("b", fields))
        for address, a, b in (MAIN, 10, 3), (WORK, 25, 3), (LEAF, 26, 9):
            made.sample(address, read=words(2, 999, a, 100, b, 101))
        self.assertEqual(self.folded(made, "-e", "a"), {"main": 10, "work": 15, "leaf it": 1})
        self.assertEqual(self.folded(made, "-e", "b"), {"main": 3, "leaf it": 6})

    def test_a_thread_has_the_name_of_its_moment(self):
        made = self.start().fork(1, 1, tid=2).sample(MAIN, tid=2).name("pool", 1, 2)
        made.sample(MAIN, tid=2, period=2).sample(MAIN, tid=5, period=4).sample(7, pid=0, period=8)
        for name, cost in ("app", 1), ("pool", 2), (":5", 4), ("swapper", 8):
            self.assertEqual(sum(self.folded(made, "--label", f"thread=^{name}$").values()), cost)

    def test_the_kernel_is_named_from_the_cache_wherever_it_was_loaded(self):
        base, moved = 0xFFFFFFFF81000000, 0xFFFFFFFF9A000000
        made = self.start().map(base, 0x9000, "[kernel.kallsyms]_text", base, -1, misc=KERNEL)
        made.build_id("[kernel.kallsyms]", b"\xab" * 20)
        made.sample(KERNEL_MARK, base + 0x200, base + 0x200, USER_MARK, 0x1100, misc=KERNEL)
        self.assertEqual(self.folded(made), {"work;[kernel.kallsyms];[kernel.kallsyms]": 1})
        path = f"root/.debug/.build-id/ab/{'ab' * 19}/kallsyms"
        symbols = (0, "T _text"), (0x100, "T entry"), (0x200, "t schedule"), (0x300, "d data")
        self.write(path, "".join(f"{moved + at:x} {rest}\n" for at, rest in symbols))
        self.assertEqual(self.folded(made), {"work;entry;schedule": 1})
        self.write(path, "".join(f"{0:016x} {rest}\n" for _, rest in symbols))
        self.assertIn("kallsyms", self.run_quern("--symfs", "root", "data")[1])

    def test_lost_samples_are_told_once(self):
        made = self.start().other(2, words(100, 20)).other(2, words(100, 9)).other(13, words(29))
        for _ in range(71):
            made.sample(MAIN)
        self.write("data", made.file())
        self.warns(r"lost 29 of 100 samples \(29.00%\)", "--symfs", "root", "data")

    def test_damage_names_its_byte_and_the_rest_can_be_kept(self):
        sound = self.start().sample(MAIN).sample(WORK)
        whole, last = sound.pipe(), sound.records[-1]
        for damage, cause in (
            (last[:-3], "cut short"),
            (last[:6] + b"\4\0" + last[8:], "size of 4"),
            (last[:-16] + words(9, WORK), "beyond its record"),
            (record(81, b"no zstd at all"), "compressed"),
        ):
            self.refuses(f"byte {len(whole)}: .*{cause}.*--salvage", stdin=whole + damage)
            self.assertEqual(self.folded(whole + damage, "--salvage"), {"main": 1, "work": 1})
        two = self.start(Event("a"), Event("b"))
        self.refuses("id 102", stdin=two.add(last[:8] + words(102) + last[16:]).file())
        plain = sound.file()
        killed = plain[:48] + words(0) + plain[56:plain.index(last) + len(last) - 1]
        for data, cause, kept in (plain[:-5], "ends early", 2), (killed, "killed", 1):
            self.refuses(f"byte {len(data)}: .*{cause}.*--salvage", stdin=data)
            self.assertEqual(sum(self.folded(data, "--salvage").values()), kept)

    def test_what_holds_no_samples_is_refused_with_the_reason(self):
        self.refuses("no samples", stdin=self.start().file())
        self.refuses("before Linux 3.4", stdin=b"PERFFILE" + bytes(200))
        made = self.start()
        made.features[19] = b""
        self.refuses("perf stat", stdin=made.file())

    def test_what_only_perf_reads_goes_through_it(self):
        self.write(
            "bin/perf",
            '#!/bin/sh\necho "$@" >arguments\necho "Warning:\nlost 3 chunks" >&2\n'
            "printf 'a 1 1.000000: 5 cycles: \\n\\t1 f (/a)\\n\\n'\n",
        )
        os.chmod(self.folder / "bin/perf", 0o755)
        unwound = Event("a", perf.USUAL | perf.REGISTERS | perf.DUMP)
        foreign = self.start(unwound).sample()
        foreign.features[6] = perf.string("aarch64")
        for made in (
            self.start().add(record(70, words(1))),
            self.start(Event("a", perf.USUAL | perf.BRANCHES, branch_type=1 << 11)),
            self.start(unwound).sample(abi=1),
            self.start().sample(MAIN, misc=5),
            foreign,
        ):
            self.write("data", made.file())
            self.refuses("linux-perf.*only perf reads", "data", env={"PATH": "/none"})
            table = self.warns("says: Warning:\n +lost 3 chunks", "data", env={"PATH": "bin"})
            self.assertRegex(table, r"5 +100.00% +f")
        for word in "--full-source-path", "--max-stack=", "+period,+ip":
            self.assertIn(word, self.read("arguments"))

    def test_without_an_operand_it_reads_the_recording_at_hand(self):
        self.write("perf.data", self.start().sample(MAIN, period=42).file())
        done = self.tool(QUERN, stdin=subprocess.DEVNULL)
        self.assertIn("42 cycles", done)
        self.assertEqual(totals(self.report(stdin="piped 1\n")), {"samples": 1})
