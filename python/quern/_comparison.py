"""Comparing profiles."""

import os
from collections.abc import Iterable
from typing import Literal

from . import _native
from ._options import Path, Texts, choose, encode, encode_all
from ._pictures import Pictures
from ._profile import GROUPINGS, Profile, read
from ._table import Table
from ._task import run

Side = Profile | Path | Iterable[Profile | Path]


class Comparison(Pictures, Table):
    """A table of what changed, the most first, with a verdict. See diff().

    The columns are name, file and object; line, or else base_calls, new_calls and exact; change,
    low, high and significant; and base_self_EVENT, new_self_EVENT and the like of inclusive costs.
    """

    __module__ = "quern"
    _handle: "_native.Comparison"

    def __init__(self, handle: "_native.Comparison", verdict: int, has_limit: bool) -> None:
        super().__init__(run(_native.comparison_table, handle, False))
        self._handle = handle
        self.verdict = ("held", "inconclusive", "regressed")[verdict]
        """The worst of any gate. Without a limit, any growth counts as "regressed"."""
        self.failed = has_limit and self.verdict == "regressed"
        """Whether the command would exit with status 3."""

    def gates(self) -> Table:
        """function (None for the total), base, new, change, low, high, verdict and text."""
        return Table(run(_native.comparison_table, self._handle, True))

    def _write(self, format: str) -> str:
        return run(_native.write, self._handle, b"", True, {}, format).decode()

    def markdown(self) -> str:
        """As `quern diff --markdown`."""
        return self._write("markdown")

    def json(self) -> str:
        """As `quern diff --json`."""
        return self._write("json")

    def __repr__(self) -> str:
        return self._write("text").rstrip()


def _handles(side: Side) -> "list[_native.Profile]":
    inputs = [side] if isinstance(side, (Profile, str, os.PathLike)) else side
    return [
        (one if isinstance(one, Profile) else read(one, timeline=False))._handle for one in inputs
    ]


def diff(
    base: Side,
    new: Side,
    *,
    event: str | None = None,
    by: Literal["function", "line", "file", "object", "thread"] = "function",
    normalize: bool = False,
    runs: bool = False,
    fail_above: float | None = None,
    function: Texts = (),
) -> Comparison:
    """Compares as `quern diff` does. A side is a profile or a path, or a list of them.

    A list stands for its sum or, with `runs`, for runs whose noise is weighed. `fail_above` is in
    percent, and guards the total, or the inclusive cost of each `function`.
    """
    members = {
        "event": encode(event),
        "by": choose("by", by, GROUPINGS),
        "normalize": normalize,
        "runs": runs,
        "has_limit": fail_above is not None,
        "limit": fail_above,
        "functions": encode_all(function),
    }
    handle, verdict = run(_native.compare, _handles(base), _handles(new), members)
    return Comparison(handle, verdict, fail_above is not None)
