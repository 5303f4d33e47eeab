"""The keywords of reading and selecting, and the members of the library's structs for them."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict

from ._errors import UsageError
from ._task import Progress

Path = str | os.PathLike[str]
Texts = str | Iterable[str]


class Selection(TypedDict, total=False):
    """Which costs count. Each stands for the command's option of that name."""

    event: str | None
    define: Texts
    focus: Texts
    ignore: Texts
    hide: Texts
    show_from: Texts
    include: Texts
    exclude: Texts
    label: Texts | Mapping[str, str]
    time: Texts
    mod_funcname: Texts
    mod_filename: Texts
    name_style: str
    fold_recursion: bool
    threads: bool
    cpus: bool
    schedulers: bool


class ReadOptions(Selection, total=False):
    """How files are read. `format` stands for --from, and most others for their namesakes."""

    format: str | None
    jobs: int
    binary: Path
    instr_map: Path
    symfs: Path
    inline: bool | None
    salvage: bool
    raw_names: bool
    columns: Literal[1, 2]
    folded_event: str
    timeline: bool | Literal["exact"]
    progress: Callable[[Progress], object] | None


LISTS = {
    **{name: name for name in "define focus ignore hide show_from include exclude".split()},
    "label": "labels",
    "time": "times",
    "mod_funcname": "rename_functions",
    "mod_filename": "rename_files",
}


def encode(text: Path | None) -> bytes | None:
    return None if text is None else os.fsencode(text)


def encode_all(texts: Path | Iterable[Path] | None) -> list[bytes]:
    """Takes one text or several."""
    if isinstance(texts, (str, bytes, os.PathLike)):
        return [os.fsencode(texts)]
    return [os.fsencode(text) for text in texts or ()]


def choose(what: str, value: object, choices: Mapping[Any, int]) -> int:
    if value not in choices:
        raise UsageError(f"{what} is one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices[value]


def check_keywords(options: Mapping[str, object], known: Iterable[str]) -> None:
    for name in options.keys() - set(known):
        raise TypeError(f"there is no option {name!r}; choose from {', '.join(sorted(known))}")


def selection_members(options: Mapping[str, Any]) -> dict[str, object]:
    members: dict[str, object] = {}
    for name in options.keys() & Selection.__annotations__:
        value = options[name]
        if name == "label" and isinstance(value, Mapping):
            value = [f"{key}={pattern}" for key, pattern in value.items()]
        if name in LISTS:
            members[LISTS[name]] = encode_all(value)
        else:
            members[name] = encode(value) if name in ("event", "name_style") else value
    return members


def read_members(options: Mapping[str, Any]) -> dict[str, object]:
    texts = "format", "binary", "instr_map", "symfs", "folded_event"
    return {
        **{name: encode(options.get(name)) for name in texts},
        **{name: options.get(name) for name in ("salvage", "raw_names", "columns")},
        "threads": options.get("jobs"),
        "home": encode(os.environ.get("HOME")),
        "inlining": choose("inline", options.get("inline"), {None: 0, True: 1, False: 2}),
        "timing": choose(
            "timeline", options.get("timeline", True), {False: 0, True: 1, "exact": 2}
        ),
    }
