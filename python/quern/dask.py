"""Adds up more files than one machine can, on the workers of a Dask cluster.

Each batch of files becomes one compressed profile, and those are added in a tree. Neighbours are
added in their order, so the result is that of `quern merge`.
"""

import os
import uuid
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, Literal, TypeVar, Unpack, overload

import dask
import distributed

from ._errors import EmptyError, FileError, InputError, UsageError
from ._options import Path, ReadOptions, Selection, check_keywords, choose, encode_all
from ._profile import Packed, Profile, load, unpack
from ._task import warn

__all__ = ["Sum", "merge"]

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")
LARGEST_BATCH = 1000
BATCHES_PER_THREAD = 4
MOST_WARNINGS = 100
# The command applies these few to each input, and any other selection to the sum.
OF_THE_SUM = Selection.__annotations__.keys() - {
    "time",
    "mod_funcname",
    "mod_filename",
    "name_style",
}


class Sum(Profile):
    """A profile that tells which files are not in it."""

    skipped: dict[str, str]
    """The message for each path that could not be read."""


@dataclass
class _Part:
    packed: Packed | None = None
    warnings: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    empty: EmptyError | None = None  # For the first file that is.

    def __sizeof__(self) -> int:
        """Dask goes by this when it places tasks and spills their results."""
        return len(self.packed.content) if self.packed else 0

    def trimmed(self) -> "_Part":
        self.warnings = list(dict.fromkeys(self.warnings))[:MOST_WARNINGS]
        return self


def _keep_readable(
    paths: list[str], options: Mapping[str, Any], skips: bool, part: _Part
) -> list[str]:
    readable = []
    for path in paths:
        try:
            load(encode_all(path), None, options, [])
            readable.append(path)
        except EmptyError as error:
            part.empty = part.empty or error
            part.warnings.append(f"{path}: skipped, since the file is empty")
        except (InputError, FileError) as error:
            if not skips:
                raise
            part.skipped[path] = str(error)
    return readable


def _read_batch(paths: list[str], options: Mapping[str, Any], skips: bool) -> _Part:
    part = _Part()
    try:
        part.packed = load(encode_all(paths), None, options, part.warnings)._pack()
    except (InputError, FileError) as error:
        if not skips and not isinstance(error, EmptyError):
            raise
        # Files that are sound but do not add up fail again, since neither is more at fault.
        if readable := _keep_readable(paths, options, skips, part):
            part.packed = load(encode_all(readable), None, options, part.warnings)._pack()
    return part.trimmed()


def _add_parts(raw_names: bool, *parts: _Part) -> _Part:
    total = _Part(
        warnings=[message for part in parts for message in part.warnings],
        skipped={path: message for part in parts for path, message in part.skipped.items()},
        empty=next((part.empty for part in parts if part.empty), None),
    )
    packed = [part.packed for part in parts if part.packed]
    total.packed = (
        unpack(packed, raw_names, total.warnings)._pack()
        if len(packed) > 1
        else next(iter(packed), None)
    )
    return total.trimmed()


def _task(name: str, call: Callable[[], _Part], *inputs: Any) -> Any:
    """Dask would search plain arguments for tasks, path by path. It leaves a partial alone."""
    return dask.delayed(call, name=f"quern-{name}")(
        *inputs, dask_key_name=f"quern-{name}-{uuid.uuid4().hex}"
    )


def _chunks(items: list[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def _tree(paths: list[str], size: int, fan_in: int, options: Mapping[str, Any], skips: bool) -> Any:
    batches = _chunks(paths, size)
    tasks = [_task("read", partial(_read_batch, batch, options, skips)) for batch in batches]
    add = partial(_add_parts, bool(options.get("raw_names")))
    while len(tasks) > 1:
        groups = _chunks(tasks, fan_in)
        tasks = [_task("add", add, *group) if len(group) > 1 else group[0] for group in groups]
    return tasks[0]


def _finish(part: _Part, options: Mapping[str, Any]) -> Sum:
    if not part.packed and not part.skipped and part.empty:
        raise part.empty
    raw_names = bool(options.get("raw_names"))
    profile = unpack([part.packed] if part.packed else [], raw_names, [])
    selection: Any = {name: options[name] for name in options.keys() & OF_THE_SUM}
    if selection and part.packed:
        profile = profile.select(**selection)
    total = Sum(profile._handle, profile._name, raw_names)
    total.skipped = part.skipped
    return total


@overload
def merge(
    paths: Iterable[Path],
    client: Any = None,
    *,
    group_by: None = None,
    errors: Literal["raise", "skip"] = "raise",
    batch_size: int | None = None,
    fan_in: int = 8,
    **options: Unpack[ReadOptions],
) -> Sum:
    ...


@overload
def merge(
    paths: Iterable[Path],
    client: Any = None,
    *,
    group_by: Callable[[str], Key],
    errors: Literal["raise", "skip"] = "raise",
    batch_size: int | None = None,
    fan_in: int = 8,
    **options: Unpack[ReadOptions],
) -> dict[Key, Sum]:
    ...


def merge(
    paths: Iterable[Path],
    client: Any = None,
    *,
    group_by: Callable[[str], Key] | None = None,
    errors: Literal["raise", "skip"] = "raise",
    batch_size: int | None = None,
    fan_in: int = 8,
    **options: Unpack[ReadOptions],
) -> Sum | dict[Key, Sum]:
    """Adds up files that the workers of `client`, or of the current one, see at these paths.

    `group_by` gives the key of a path, and the result is then a sum for each key. A file that
    cannot be read fails the job or, with `errors="skip"`, is listed in its sum's `skipped`. A task
    reads `batch_size` files or adds `fan_in` sums. The other options are those of quern.read().
    """
    check_keywords(options, ReadOptions.__annotations__.keys() - {"timeline", "progress"})
    skips = bool(choose("errors", errors, {"raise": 0, "skip": 1}))
    names = [os.fsdecode(path) for path in encode_all(paths)]
    if not names:
        raise UsageError("there is no profile to read")
    if fan_in < 2 or (batch_size is not None and batch_size < 1):
        raise UsageError("a task has to read at least one file, and to add at least two sums")
    groups: dict[Any, list[str]] = {}
    for name in names:
        # The workers have working folders of their own.
        groups.setdefault(group_by(name) if group_by else None, []).append(os.path.abspath(name))

    client = client or distributed.get_client()
    threads = max(sum(client.nthreads().values()), 1)
    size = batch_size or min(-(-len(names) // (BATCHES_PER_THREAD * threads)), LARGEST_BATCH)
    of_workers: dict[str, Any] = {
        name: value for name, value in options.items() if name not in OF_THE_SUM
    }
    for name in of_workers.keys() & {"binary", "instr_map", "symfs"}:
        of_workers[name] = os.path.abspath(of_workers[name])
    of_workers = {"jobs": 1, "timeline": False, **of_workers}
    futures = client.compute(
        [_tree(one, size, fan_in, of_workers, skips) for one in groups.values()]
    )
    try:
        parts = client.gather(futures)
    finally:
        client.cancel(futures)

    warnings = list(dict.fromkeys(message for part in parts for message in part.warnings))
    if skipped := [message for part in parts for message in part.skipped.values()]:
        warnings.insert(
            0, f"skipped {len(skipped):,} of {len(names):,} files, such as {skipped[0]}"
        )
    warn(warnings[:MOST_WARNINGS])
    sums = {key: _finish(part, options) for key, part in zip(groups, parts)}
    return sums if group_by else sums[None]
