"""What quern raises and warns of."""

import errno


class Error(Exception):
    """Anything that quern refuses. The message names the file and the place in it, if any."""

    __module__ = "quern"


class InputError(Error):
    """An input is of no use: unknown, too large, or unlike the others."""

    __module__ = "quern"


class DamageError(InputError):
    """An input is damaged or cut short. `salvage=True` may keep what precedes the damage."""

    __module__ = "quern"


class EmptyError(InputError):
    """The inputs have no bytes."""

    __module__ = "quern"


class UsageError(Error, ValueError):
    """The request is at fault, as when it names no event of the profile."""

    __module__ = "quern"


class FileError(Error, OSError):
    """A file could not be opened, read or written."""

    __module__ = "quern"

    def __str__(self) -> str:
        return str(self.strerror)


class MissingFileError(FileError, FileNotFoundError):
    """There is no file of that name."""

    __module__ = "quern"


class ProfileWarning(UserWarning):
    """What the command would print as a warning or a note."""

    __module__ = "quern"


def exception_for(kind: int, code: int, message: str) -> Exception:
    """`kind` is a quern_error_kind."""
    if code:
        return (MissingFileError if code == errno.ENOENT else FileError)(code, message)
    kinds = {0: InputError, 1: DamageError, 2: EmptyError, 3: UsageError, 5: MemoryError}
    return kinds.get(kind, Error)(message)
