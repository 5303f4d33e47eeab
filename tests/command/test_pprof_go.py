"""Go's own tools judge what quern makes of fresh recordings."""

import os
import shutil
import unittest
from collections import Counter

from pprof_files import Decoded
from support import ROOT, CommandTest


def without_system_names(samples):
    """Go repeats each name as its system name, which quern leaves out."""
    found = Counter()
    for stack, value in samples.items():
        lines = [tuple(line._replace(system_name="") for line in one.lines) for one in stack]
        found[tuple((own, one.address, one.mapping) for own, one in zip(lines, stack))] += value
    return found


@unittest.skipUnless(shutil.which("go"), "Go is not installed")
class Go(CommandTest):
    def go(self, *words):
        settings = {"CGO_ENABLED": "0", "GOTOOLCHAIN": "local", "PPROF_TMPDIR": str(self.folder)}
        return self.tool("go", *words, env={**os.environ, **settings})

    def test_a_merge_stands_in_for_pprof_proto(self):
        self.go("build", "-o", "app", ROOT / "tests/programs/inlined.go")
        for name in "a.pb", "b.pb":
            self.tool(self.folder / "app", name)
        self.quern("merge", "-o", "ours.pb", "a.pb", "b.pb")
        self.go("tool", "pprof", "-proto", "-symbolize=none", "-output=theirs.pb", "a.pb", "b.pb")

        ours, theirs = Decoded(self.folder / "ours.pb"), Decoded(self.folder / "theirs.pb")
        self.assertEqual(without_system_names(ours.samples), without_system_names(theirs.samples))
        self.assertEqual((ours.header, ours.mappings[0]), (theirs.header, theirs.mappings[0]))

        calls = self.go("tool", "preprofile", "-i", "ours.pb")
        self.assertEqual(calls, self.go("tool", "preprofile", "-i", "theirs.pb"))
        self.assertIn("main.once\nmain.mix\n1 ", calls)
