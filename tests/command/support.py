"""Runs the command in a scratch folder."""

import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import tempfile
import termios
import unittest
from collections import Counter
from decimal import Decimal
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
QUERN = os.environ.get("QUERN", str(ROOT / "build/quern"))
IS_SANITIZED = bool(os.environ.get("QUERN_SANITIZE"))
# Otherwise a sanitizer's finding would pass for a refusal.
os.environ.update({f"{name}SAN_OPTIONS": "exitcode=99" for name in ("A", "UB", "T")})


def by_name(rows, kind, event=None):
    """A figure of each row, without zeros. Rows that share a name are added."""
    sums = Counter()
    for row in rows:
        sums[row["name"]] += row[kind][event] if event else row[kind] or 0
    return nonzero(sums)


def nonzero(figures):
    return {key: value for key, value in figures.items() if value}


def totals(report):
    return {event["name"]: event["total"] for event in report["events"]}


def without_color(text):
    return re.sub(r"\033\[[0-9;]*m", "", text)


class CommandTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def read(self, name):
        return (self.folder / name).read_text()

    def tool(self, *words, **options):
        """The output of another program, which must succeed."""
        done = subprocess.run(
            [str(word) for word in words],
            cwd=options.pop("cwd", self.folder),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            **options,
        )
        self.assertEqual(done.returncode, 0, f"{words}: {done.stderr}")
        return done.stdout

    def run_quern(self, *words, stdin=b"", env=None, status=0, **options):
        """Gives stdout and stderr as text, which must be valid UTF-8."""
        done = subprocess.run(
            [QUERN, *map(str, words)],
            cwd=self.folder,
            capture_output=True,
            timeout=120,
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            env={**os.environ, **(env or {})},
            **options,
        )
        self.assertEqual(done.returncode, status, f"{words}: {done.stderr.decode()}")
        return done.stdout.decode(), done.stderr.decode()

    def quern(self, *words, **options):
        """The output of a run that must not warn."""
        output, errors = self.run_quern(*words, **options)
        self.assertNotIn("quern: warning", errors)
        return output

    def warns(self, pattern, *words, **options):
        output, errors = self.run_quern(*words, **options)
        self.assertRegex(errors, "quern: warning: .*" + pattern)
        return output

    def refuses(self, pattern, *words, status=1, **options):
        output, errors = self.run_quern(*words, status=status, **options)
        self.assertEqual(output, "")
        self.assertRegex(errors, "^quern: .*" + pattern)

    def json(self, *words, **options):
        return json.loads(self.quern(*words, "--json", **options), parse_float=Decimal)

    def report(self, *words, **options):
        return self.json("report", *words, **options)

    def stacks(self, *words, **options):
        lines = self.quern("convert", "--to", "folded", *words, **options).split("\n")[:-1]
        return {line.rpartition(" ")[0]: Decimal(line.rpartition(" ")[2]) for line in lines}

    def check_samples(self, family):
        """Holds each file of a folder of the test data to the figures that are listed for it."""
        for case in json.loads((DATA / f"{family}.json").read_text()):
            words = [*case.get("args", []), *(DATA / family / name for name in case["inputs"])]
            with self.subTest(case["inputs"]):
                report = self.report(*words)
                self.assertEqual(totals(report), case["totals"])
                found = {"calls": by_name(report["rows"], "calls")} if "calls" in case else {}
                wanted = {"calls": case["calls"]} if "calls" in case else {}
                for kind in "self", "inclusive", "stacks":
                    for event, figures in case.get(kind, {}).items():
                        wanted[kind, event] = figures
                        found[kind, event] = (
                            self.stacks("-e", event, *words)
                            if kind == "stacks"
                            else by_name(report["rows"], kind, event)
                        )
                for key, figures in wanted.items():
                    self.assertEqual({name: found[key].get(name, 0) for name in figures}, figures)

    def start_on_terminal(self, *words, columns=80, env=None, **options):
        """Returns the process, and the descriptor from which its screen is read."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
        process = subprocess.Popen(
            [QUERN, *map(str, words)],
            cwd=self.folder,
            stdout=terminal,
            stderr=terminal,
            env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **(env or {})},
            **options,
        )
        os.close(terminal)
        return process, screen

    def rest_of_screen(self, process, screen):
        shown = b""
        try:
            while chunk := os.read(screen, 65536):
                shown += chunk
        except OSError:
            pass  # That is how a terminal ends.
        self.assertEqual(process.wait(), 0, shown)
        return shown.decode().replace("\r\n", "\n")

    def on_terminal(self, *words, **options):
        return self.rest_of_screen(*self.start_on_terminal(*words, **options))
