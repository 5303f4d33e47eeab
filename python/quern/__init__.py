"""Reads the files that profilers write, adds them up, compares them and draws them.

profile = quern.read("perf.data")
for row in profile.functions()[:10]:
    print(row["name"], row["self_samples"])
"""

from . import _native
from ._comparison import Comparison, diff
from ._errors import (
    DamageError,
    EmptyError,
    Error,
    FileError,
    InputError,
    MissingFileError,
    ProfileWarning,
    UsageError,
)
from ._options import ReadOptions, Selection
from ._profile import Event, Profile, parse, read
from ._table import Table
from ._task import Progress

__version__ = _native.version()
__all__ = [
    "Comparison",
    "DamageError",
    "EmptyError",
    "Error",
    "Event",
    "FileError",
    "InputError",
    "MissingFileError",
    "Profile",
    "ProfileWarning",
    "Progress",
    "ReadOptions",
    "Selection",
    "Table",
    "UsageError",
    "diff",
    "parse",
    "read",
]
