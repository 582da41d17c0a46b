"""Writing a user's files so that nothing in them is lost."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError


def check_output(path: Path, flag: str, *, replace: bool) -> None:
    """Raises unless the file is new or may be replaced. Call it before a long run, too."""
    if not path.parent.is_dir():
        raise InvalidArgumentError(flag, f"there is no folder {path.parent}")
    if path.is_file() and not replace:
        cause = f"{path} exists; choose another name, or add --replace"
        raise InvalidArgumentError(flag, cause)


def write_whole(path: Path, data: bytes) -> None:
    """A kill or a full disk leaves the old contents or the new, and never a part."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(data)
    with suppress(FileNotFoundError):
        draft.chmod(path.stat().st_mode)
    draft.replace(path)


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Keeps other runs from a file. The lock lies beside it, since `write_whole` replaces it."""
    if not path.parent.is_dir():
        raise InvalidArgumentError(str(path), f"there is no folder {path.parent}")
    lock = (real := path.resolve()).with_name(f".{real.name}.lock")
    with lock.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = os.path.samestat(os.fstat(file.fileno()), lock.stat())
        except (BlockingIOError, FileNotFoundError):
            is_ours = False
        if not is_ours:
            raise FailedPreconditionError(f"another run is writing to {path}")
        try:
            yield
        finally:
            lock.unlink(missing_ok=True)
