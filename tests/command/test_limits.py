"""Input past a limit is refused in bounded memory. bench/scale times that."""

import gzip
import resource

from oversized import CASES, HELD, MIB, packed
from support import IS_SANITIZED, CommandTest, totals


def cap_memory():
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


class Limits(CommandTest):
    def test_each_limit_is_named(self):
        for name, (message, make) in CASES.items():
            with self.subTest(name):
                path = self.write("in", make())
                self.refuses(f"in.*{message}", "report", "-j2", path, preexec_fn=cap_memory)

    def test_the_lines_of_a_call_graph_count_as_held(self):
        head = b"events:" + b"".join(b" e%d" % i for i in range(100)) + b"\nfn=f\n1 1\n"
        path = self.write("in", packed(head, b"+1 1\n", 1 << 30))
        self.refuses(HELD, "report", "--by=line", "-j2", path)

    def test_how_well_a_file_compresses_is_no_limit(self):
        count = 1000000
        text = b'{"shared":{"frames":[{"name":"idle"}]},"profiles":[{"type":"sampled","samples":['
        text += b",".join([b" " * 70 + b"[0]"] * count)
        text += b'],"weights":[' + b",".join([b"1"] * count) + b"]}]}"
        small = gzip.compress(text)
        self.assertGreater(len(text), max(64 * MIB, 200 * len(small)))
        self.assertEqual(totals(self.report(stdin=small)), {"samples": count})

    def test_what_quern_writes_it_reads(self):
        deep = ";".join(f"f{i}" for i in range(100000))
        for name, stacks in (
            ("deep", {deep: 3, "f0": 4}),
            ("a long name", {"a": 1, "main;" + "x" * 65 * MIB: 2, "z": 4}),
        ):
            source = self.write("in", "".join(f"{stack} {n}\n" for stack, n in stacks.items()))
            for target in "a.folded", "a.folded.zst", "a.json.zst", "a.callgrind.zst":
                with self.subTest(name, target=target):
                    self.quern("convert", "-q", "-j3", "-o", target, source)
                    self.assertTrue(self.stacks("-q", "-j3", target) == stacks)

    def test_the_most_events_are_written_and_read(self):
        costs = {f"e{i}": 2**62 + i for i in range(1024)}
        text = f"events: {' '.join(costs)}\nfn=f\n1 {' '.join(map(str, costs.values()))}\n"
        for target in "a.callgrind", "a.cachegrind":
            self.quern("convert", "-q", "-o", target, stdin=text)
            self.assertEqual(totals(self.report(target)), costs)

    def test_reversed_stacks(self):
        text = "".join(
            f"fn=f{i}\n1 1\ncfn=f{i + 1}\ncalls=1 1\n1 {2999 - i}\n" for i in range(3000)
        )
        words = ["flame", "--reverse", self.write("in", f"events: A\n{text}")]
        self.refuses("2000000 frames; raise --minwidth", *words, preexec_fn=cap_memory)
