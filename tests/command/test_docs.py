"""Runs every command that the README, the docs and the help show."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from support import DATA, QUERN, ROOT, CommandTest
from test_record import needs_perf

CALC = ROOT / "examples/calc.callgrind"
FOLDED = DATA / "folded/stackcollapse-perf.folded"
INPUTS = {
    CALC: """examples/calc.callgrind cachegrind.out.1234 a.out b.out before.out
        after.out main.out branch.out new.out profile.gz rank.1.part rank.1 BASE NEW A1 A2""",
    DATA / "callgrind/shop-instr-jumps.out.zst": "callgrind.out.1234",
    FOLDED: "a.folded b.folded a1.folded a2.folded out.folded",
    DATA / "callgrind/xdebug.out.gz": "xdebug.out.gz",
    DATA / "perf/period-weights.txt": "perf.txt",
    DATA / "pprof/cpu-a.pb.gz": "a.pb.gz b.pb.gz before.pb.gz after.pb.gz",
    DATA / "jfr/ap-all.jfr.zst": "a.jfr app.jfr",
    DATA / "xray/fdr-plain.xray": "xray.log xray-log.app.1 trace.xray",
    DATA / "memory/slow.heaptrack.zst": """app.heaptrack.gz before.heaptrack.gz after.heaptrack.gz
        app.zst old.zst new.zst""",
    DATA / "memory/odd.massif": "massif.out.1234",
    DATA / "memory/small.je.heap": "jeprof.heap",
    DATA / "pstats/orchard-3.8.pstats": "app.pstats",
    DATA / "firefox/samply.json.gz": "profile.json.gz",
    DATA / "mill.yaml": "map.yaml",
}
# These are placeholders, or need a terminal or a file that another test makes.
NOT_RUN = r"browse|record|@\S+\.runs|FILE|COMMAND|NAME|NEW\.\.\.|perf\.data|comment\.md|base-tree"
NOT_RUN += r"|words\.1\.data"


def commands_in(text):
    found = re.findall(r"^ +(quern .*?)(?:  .*)?$", text, re.M)
    found += re.findall(r"`(quern (?:[a-z]+) [^`]*\.[^`]*)`", text)
    return [command for command in found if not re.search(NOT_RUN, command)]


class Docs(CommandTest):
    def test_every_command_runs(self):
        pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
        texts = [page.read_text() for page in pages]
        names = re.findall(r"^  (\w+)  ", self.quern("--help"), re.M)
        texts += [self.quern(name, "--help") for name in names]
        commands = sorted({command for text in texts for command in commands_in(text)})
        self.assertGreater(len(commands), 70)

        self.write("profiles.txt", "a.out\n")
        self.write("ranks.txt", "a.out\n")
        (self.folder / "examples").mkdir()
        for sample, copies in INPUTS.items():
            for name in copies.split():
                shutil.copy(sample, self.folder / name)
        env = {
            **os.environ,
            "PATH": f"{Path(QUERN).parent}:{os.environ['PATH']}",
            "BROWSER": "true",
        }
        for command in commands:
            # test_xray.py builds a program to take names from.
            command = re.sub(r"--binary \S+", "--instr-map map.yaml", command)
            command = command.replace("less -R", "cat")
            command = re.sub(r"(Parser::)?parse\b", "parse_sum", command)
            with self.subTest(command):
                done = subprocess.run(
                    ["bash", "-c", command],
                    cwd=self.folder,
                    env=env,
                    capture_output=True,
                    input=b"",
                )
                self.assertEqual(done.returncode, 0, done.stderr.decode())

    @needs_perf
    def test_the_guide_leads_to_the_line(self):
        self.write("examples/words.c", (ROOT / "examples/words.c").read_text())
        steps = re.findall(r"^    ([a-z].*)", (ROOT / "docs/guide.md").read_text(), re.M)
        env = {**os.environ, "PATH": f"{Path(QUERN).parent}:{os.environ['PATH']}"}
        output = self.tool("bash", "-ec", "\n".join(steps), env=env)
        self.assertRegex(output, r"Callers .* lower_case")
        self.assertRegex(output, r" 12 +for .*strlen\(text\).*\n.*% +→ ")
        self.assertRegex(output, r"Change +-")
