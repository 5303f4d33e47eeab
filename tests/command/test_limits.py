"""Input past a limit is refused in bounded memory. bench/scale times that."""

import resource

from oversized import CASES
from support import IS_SANITIZED, CommandTest


def cap_memory():
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


class Limits(CommandTest):
    def test_each_limit_is_named(self):
        for name, (message, make) in CASES.items():
            with self.subTest(name):
                path = self.write("in", make())
                self.refuses(f"in.*{message}", "report", "-j2", path, preexec_fn=cap_memory)

    def test_reversed_stacks(self):
        text = "".join(
            f"fn=f{i}\n1 1\ncfn=f{i + 1}\ncalls=1 1\n1 {2999 - i}\n" for i in range(3000)
        )
        words = ["flame", "--reverse", self.write("in", f"events: A\n{text}")]
        self.refuses("2000000 frames; raise --minwidth", *words, preexec_fn=cap_memory)
