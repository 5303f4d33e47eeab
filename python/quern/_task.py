"""Runs a call of the library so that it can be interrupted."""

import sys
import threading
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from types import FrameType
from typing import Any, NamedTuple, TypeVar

from . import _native
from ._errors import ProfileWarning, exception_for

Result = TypeVar("Result")
SECONDS_BETWEEN_REPORTS = 0.1


class Progress(NamedTuple):
    """How much has been read. `bytes_in_all` is 0 if it is unknown, as it is for a pipe."""

    bytes: int
    bytes_in_all: int
    files: int
    files_in_all: int


def warn(messages: Iterable[str]) -> None:
    """Each warning points at the line that called the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message, ProfileWarning, stacklevel=level)


def run(
    call: Callable[..., Result],
    *arguments: Any,
    progress: Callable[[Progress], object] | None = None,
    messages: list[str] | None = None,
) -> Result:
    """Gives `call` a task before its arguments. Warnings go to `messages`, if that is given.

    Python handles signals only in its main thread, and only while that runs Python. So there the
    call gets a thread of its own. After an interrupt, that stops when it next reads or writes, and
    nobody waits for it.
    """
    found: list[str] = []
    task = _native.new_task(found)
    future: Future[Result] = Future()

    def work() -> None:
        try:
            future.set_result(call(task, *arguments))
        except RuntimeError as failure:
            future.set_exception(exception_for(*failure.args))
        except Exception as failure:
            future.set_exception(failure)

    if progress or threading.current_thread() is threading.main_thread():
        worker = threading.Thread(target=work, name="quern", daemon=True)
        try:
            worker.start()
            is_done = False
            while not is_done:
                worker.join(SECONDS_BETWEEN_REPORTS)
                is_done = not worker.is_alive()
                if progress:
                    progress(Progress(*_native.progress(task)))
        finally:
            _native.cancel(task)
    else:
        work()
    failure = future.exception()
    if failure:
        raise failure
    if messages is None:
        warn(found)
    else:
        messages += found
    return future.result()
