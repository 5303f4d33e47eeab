"""Holds the package to the command, which its own tests hold to peers and to construction."""

import importlib.util
import json
import os
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import quern

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
QUERN = os.environ.get("QUERN", str(ROOT / "build/quern"))
IS_SANITIZED = bool(os.environ.get("QUERN_SANITIZE"))
STACKS = "main 1\nmain;f 2\nmain;f;f 4\nmain;g 3\nmain;g;f 10\n"


def needs(*modules):
    missing = [name for name in modules if not importlib.util.find_spec(name)]
    return unittest.skipIf(missing, f"this Python lacks {' and '.join(missing)}")


def command(*words):
    # A sanitized command brings a runtime of its own.
    env = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    done = subprocess.run([QUERN, *map(str, words), "-q"], capture_output=True, env=env)
    assert done.returncode in (0, 3), done.stderr
    return done.stdout


def flat(row):
    """A row of the command's JSON as a table has it."""
    plain = {key: value for key, value in row.items() if not isinstance(value, dict)}
    for name in "bound", "inlined", "overhead", "stacks":
        plain.pop(name, None)
    for kind in "self", "inclusive":
        plain.update({f"{kind}_{event}": cost for event, cost in row.get(kind, {}).items()})
    return plain


def rows_of(*words):
    return [flat(row) for row in json.loads(command(*words, "--json"))["rows"]]


class PackageTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("ignore", quern.ProfileWarning)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path
