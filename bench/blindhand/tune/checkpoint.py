"""The state of an unfinished fit, kept beside its output so that the same command can go on."""

import io
import time
import zipfile
from pathlib import Path

import numpy as np

from blindhand.core.files import write_whole
from blindhand.learning.self_play import Fit

SECONDS_BETWEEN_SAVES = 30


class Checkpoint:
    def __init__(self, out: Path, fit: Fit, identity: str) -> None:
        """`identity` names all that decides the fit. The caller holds the lock on `out`.

        Each fit has a file of its own, so a mistyped command does not wipe out another's progress.
        """
        self._path = out.with_name(f".{out.name}.{identity[:16]}.checkpoint")
        self._fit, self._saved_at = fit, time.monotonic()

    def resume(self) -> bool:
        """One that is missing or damaged is passed over."""
        try:
            with np.load(io.BytesIO(self._path.read_bytes())) as stored:
                state = dict(stored)
        except (FileNotFoundError, EOFError, ValueError, zipfile.BadZipFile):
            return False
        self._fit.restore(state)
        return True

    def save_if_due(self) -> None:
        """Call it between rounds."""
        is_finished = self._fit.rounds_done == self._fit.rounds
        if is_finished or time.monotonic() >= self._saved_at + SECONDS_BETWEEN_SAVES:
            content = io.BytesIO()
            np.savez(content, **self._fit.state())
            write_whole(self._path, content.getvalue())
            self._saved_at = time.monotonic()

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)
