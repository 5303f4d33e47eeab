"""Profiles, and reading them."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, Unpack

from . import _native
from ._errors import UsageError
from ._options import (
    Path,
    ReadOptions,
    Selection,
    check_keywords,
    encode,
    encode_all,
    read_members,
    selection_members,
)
from ._pictures import Pictures, draw
from ._table import Table
from ._task import run

GROUPINGS = {"function": 0, "line": 1, "file": 2, "object": 3, "thread": 4}
CALLERS, CALLEES = 1, 2


class Event(NamedTuple):
    """What a profiler measured, with the sum of all self costs."""

    name: str
    unit: str
    total: int | float
    has_inclusive: bool


class Profile(Pictures):
    """The sum of some inputs. It never changes, so threads may share it. See read()."""

    __module__ = "quern"
    _handle: "_native.Profile"

    def __init__(self, handle: "_native.Profile", name: str, raw_names: bool) -> None:
        self._handle, self._name, self._raw_names = handle, name, raw_names
        events, default, bound = _native.describe(handle)
        self.events = tuple(
            Event(event, unit, total / 10**scale if scale else total, bool(has_inclusive))
            for event, unit, total, scale, has_inclusive in events
        )
        """All events, in the order of the tables' columns."""
        self.event = self.events[default].name if events else None
        """The name of the default event, by which tables are sorted and pictures drawn."""
        self.bound = {1: "upper", 2: "lower", 3: "estimate"}[bound]
        """What the inclusive costs are in the rows that are not `exact`."""

    @property
    def totals(self) -> dict[str, int | float]:
        """The sum of all self costs, by event."""
        return {event.name: event.total for event in self.events}

    def _costs(self, by: str) -> Table:
        return Table(run(_native.costs, self._handle, GROUPINGS[by]))

    def functions(self) -> Table:
        """name, file, object, calls, exact, self_EVENT and inclusive_EVENT; the hottest first."""
        return self._costs("function")

    def lines(self) -> Table:
        """name, file, object, line and self_EVENT; the hottest first."""
        return self._costs("line")

    def files(self) -> Table:
        """Like functions(), with a row for each source file."""
        return self._costs("file")

    def objects(self) -> Table:
        """Like functions(), with a row for each program or library."""
        return self._costs("object")

    def threads(self) -> Table:
        """Like functions(), with a row for each thread."""
        return self._costs("thread")

    def stacks(self) -> Table:
        """stack (a list of names, outermost first), thread, calls, exact and self_EVENT."""
        return Table(run(_native.stacks, self._handle))

    def calls(self, function: str | None = None) -> Table:
        """A row for each caller and callee, or only for those that one function takes part in.

        The columns are caller and callee, each also with _file and _object, and calls, exact and
        inclusive_EVENT. `function` is a name as for `quern calls`.
        """
        return Table(run(_native.calls, self._handle, function, CALLERS | CALLEES))

    def callers(self, function: str) -> Table:
        """The rows of calls() in which the function is called."""
        return Table(run(_native.calls, self._handle, function, CALLERS))

    def callees(self, function: str) -> Table:
        """The rows of calls() in which the function calls."""
        return Table(run(_native.calls, self._handle, function, CALLEES))

    def timeline(self, slices: int | None = None, *, threads: bool = False) -> Table:
        """from and to in nanoseconds, self_EVENT and hottest; with `threads` also thread."""
        if slices is not None and slices < 1:
            raise UsageError(f"a timeline has at least one slice, not {slices}")
        return Table(run(_native.timeline, self._handle, slices or 0, threads))

    def select(self, **selection: Unpack[Selection]) -> "Profile":
        """A profile with part of the costs, or other names. This one stays whole."""
        check_keywords(selection, Selection.__annotations__)
        handle = run(_native.select, self._handle, selection_members(selection))
        return Profile(handle, self._name, self._raw_names)

    def __add__(self, other: "Profile") -> "Profile":
        if not isinstance(other, Profile):
            return NotImplemented
        handle = run(_native.add, self._handle, other._handle)
        return Profile(handle, self._name, self._raw_names or other._raw_names)

    def __radd__(self, other: Literal[0]) -> "Profile":
        """sum() starts from 0."""
        return self if other == 0 else NotImplemented

    def write(
        self,
        path: Path,
        format: str | None = None,
        *,
        event: str | None = None,
        threads: bool = False,
        frame_types: bool = False,
    ) -> None:
        """Writes a format that `quern convert --to` takes, or else that the extension names.

        .svg gives the flame graph, .html the page and .dot the call graph. Any other extension that
        names no format gives one that loses nothing but the timeline and a call graph's threads.
        """
        pictures: dict[str, Callable[..., object]] = {
            ".svg": Profile.flame_graph,
            ".html": Profile.page,
            ".dot": Profile.call_graph,
        }
        name = os.fsdecode(path).removesuffix(".gz").removesuffix(".zst")
        picture = None if format else pictures.get(os.path.splitext(name)[1].lower())
        if picture:
            picture(self.select(threads=True) if threads else self, path, event=event)
            return
        members = {"event": encode(event), "threads": threads, "frame_types": frame_types}
        run(_native.write, self._handle, os.fsencode(path), False, members, format)

    def to_bytes(
        self,
        format: str | None = None,
        *,
        event: str | None = None,
        threads: bool = False,
        frame_types: bool = False,
    ) -> bytes:
        """What write() would put into a file."""
        members = {"event": encode(event), "threads": threads, "frame_types": frame_types}
        return run(_native.write, self._handle, b"", True, members, format)

    def call_graph(
        self,
        path: Path | None = None,
        *,
        event: str | None = None,
        focus: str | None = None,
        max_nodes: int | None = None,
    ) -> str | None:
        """As `quern graph`: DOT, or a picture if the path ends in .svg, .png or .pdf."""
        members = {"event": encode(event), "focus": encode(focus), "max_nodes": max_nodes}
        return draw(_native.call_graph, self._handle, path, members)

    def _pack(self) -> "Packed | None":
        if not self.events:
            return None
        return Packed(
            self._name, run(_native.write, self._handle, b".zst", True, {}, None, messages=[])
        )

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_handle": self._pack()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        packed = state["_handle"]
        vars(self).update(state)
        self._handle = unpack([packed] if packed else [], self._raw_names, [])._handle

    def __repr__(self) -> str:
        totals = ", ".join(f"{event.name}={event.total:,}" for event in self.events)
        return f"<quern.Profile of {self._name!r}: {totals or 'empty'}>"


class Packed(NamedTuple):
    """A profile as a compressed file, with the name of its first input."""

    name: str
    content: bytes


def load(
    names: list[bytes],
    contents: list[bytes] | None,
    options: Mapping[str, Any],
    messages: list[str] | None = None,
) -> Profile:
    check_keywords(options, ReadOptions.__annotations__)
    handle = run(
        _native.read,
        names,
        contents,
        read_members(options),
        selection_members(options),
        progress=options.get("progress"),
        messages=messages,
    )
    return Profile(handle, os.fsdecode(names[0]) if names else "", bool(options.get("raw_names")))


def unpack(parts: list[Packed], raw_names: bool, messages: list[str]) -> Profile:
    """Their sum."""
    options = {"raw_names": raw_names, "timeline": False, "jobs": 1}
    names = encode_all(part.name for part in parts)
    return load(names, [part.content for part in parts], options, messages)


def read(*paths: Path | Iterable[Path], **options: Unpack[ReadOptions]) -> Profile:
    """Reads files of any format, and adds them up. An argument may also be a list of paths."""
    return load([name for path in paths for name in encode_all(path)], None, options)


def parse(content: bytes | str, name: str = "<memory>", **options: Unpack[ReadOptions]) -> Profile:
    """Like read(), for what a file would hold. Messages call it `name`."""
    data = content.encode() if isinstance(content, str) else bytes(content)
    return load(encode_all(name), [data], options)
