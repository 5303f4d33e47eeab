"""A gate must not pass a regression in silence, nor fail for another reason."""

import os
import re
import shutil
import subprocess
import textwrap
import unittest
from pathlib import Path

from support import QUERN, ROOT, CommandTest
from test_record import needs_perf

BENCH = "int main(void) {{ for (volatile long i = 0; i < {}; i++); }}\n"
# A sampled run is measured in time, since a fast machine may end a loop between two samples.
TIMED = "#include <time.h>\nint main(void) {{ while (clock() < {} * CLOCKS_PER_SEC); }}\n"


class Warnings(CommandTest):
    def test_sides_with_different_numbers_of_files(self):
        self.write("a", "main 100\n")
        self.write("b", "main 150\n")
        uneven = "--base", "a", "--base", "a", "b"
        for command in ["diff", "--fail-above", "2"], ["flame"], ["html"]:
            self.warns("2 in the base and 1 in the new", *command, *uneven)
        self.assertIn("2 in the base and 1", self.quern("diff", "-q", "--markdown", *uneven))
        self.quern("diff", "--normalize", *uneven)
        self.quern("diff", "--fail-above", "2", *uneven, "b", status=3)

    def test_a_gate_does_not_choose_between_namesakes(self):
        for other in "Json::parse(char)", "parse(int) [clone .constprop.0]":
            self.write("a", f"parse(int) 10\nreparse 1\n{other} 100\n")
            self.write("b", f"parse(int) 10\nreparse 1\n{other} 200\n")
            gate = "diff", "--fail-above", "2", "a", "b", "--function"
            self.refuses("name one of", *gate, "parse", status=2)
            self.quern(*gate, other, status=3)

    def test_a_repeated_event_drops_one(self):
        self.write("a", "events: Ir Dr\nfn=main\n1 100 10\n")
        self.write("b", "events: Ir Dr\nfn=main\n1 150 10\n")
        gate = "diff", "--fail-above", "2", "a", "b"
        self.warns("'Ir' is dropped and only 'Dr' is used", *gate, "-e", "Ir", "--event", "Dr")
        self.warns(r"'Ir' is dropped.*\(2 in all", "report", "-eIr", "-eX", "-eDr", "a")
        self.quern(*gate, "-e", "Dr", "-e", "Dr")


@unittest.skipUnless(all(map(shutil.which, ["valgrind", "make", "git"])), "needs valgrind and make")
class Workflow(CommandTest):
    """The last step of the manual's workflows, on a pull request from a fork, without a cache."""

    def run_step(self, base, new, recipe=0):
        page = (ROOT / "docs/comparing.md").read_text()
        step = textwrap.dedent(re.findall(r"run: \|\n(.*?)```", page, re.S)[recipe])
        git = "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"
        self.write("origin/Makefile", "bench: bench.c\n")
        self.write("origin/bench.c", base)
        for words in ["init"], ["add", "."], ["commit", "-m", "base"]:
            self.tool(*git, "-C", "origin", *words)
        self.tool("git", "clone", "origin", "job")
        self.write("job/bench.c", new)
        job = self.folder / "job"
        self.tool("make", "bench", cwd=job)
        callgrind = "valgrind", "--tool=callgrind", "--callgrind-out-file=new.out"
        self.tool(*callgrind, "./bench", cwd=job)
        (self.folder / self.write("bin/gh", "#!/bin/sh\nexit 1\n")).chmod(0o755)
        env = {
            **os.environ,
            "PATH": f"{self.folder}/bin:{Path(QUERN).parent}:{os.environ['PATH']}",
            "BASE": self.tool("git", "rev-parse", "HEAD", cwd=job).strip(),
            "PULL": "1",
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary.md"),
        }
        done = subprocess.run(["bash", "-e", "-c", step], cwd=job, env=env, capture_output=True)
        self.assertIn(done.returncode, (0, 3), done.stderr)
        return done.returncode, self.read("summary.md")

    def test_an_unchanged_program_passes(self):
        status, summary = self.run_step(BENCH.format(1_000_000), BENCH.format(1_000_000))
        self.assertEqual(status, 0)
        self.assertIn("within the limit", summary)

    def test_a_regression_fails(self):
        status, summary = self.run_step(BENCH.format(1_000_000), BENCH.format(1_500_000))
        self.assertEqual(status, 3)
        self.assertIn("over the limit", summary)

    @needs_perf
    def test_the_sampled_job_ends_as_its_summary_says(self):
        status, summary = self.run_step(TIMED.format(0.05), TIMED.format(0.1), recipe=1)
        self.assertIn("the base has 10 runs", summary)
        self.assertEqual(status, 3 if "Regressed" in summary else 0)
