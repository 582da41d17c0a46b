"""A real `blindhand serve` on free loopback ports, for benchmarks and tests."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self


class ServerProcess:
    """`grpc` and `http` are addresses that a Client takes. No BLINDHAND_ setting is inherited."""

    def __init__(
        self, *flags: object, env: Mapping[str, str] | None = None, python: Path | None = None
    ) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="blindhand-")
        self._log = Path(self._folder.name, "log")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("BLINDHAND_")}
        ports = {"BLINDHAND_GRPC_PORT": "0", "BLINDHAND_HTTP_PORT": "0"}
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [python or sys.executable, "-m", "blindhand.cli", "serve", *map(str, flags)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                env={**inherited, **ports, **(env or {})},
                text=True,
            )
        assert self.process.stdout
        self.greeting = ""
        while not self.greeting.endswith("'\n\n"):
            if not (line := self.process.stdout.readline()):
                complaint = self.log_text()
                self.close()
                raise RuntimeError(f"the server did not start: {complaint}")
            self.greeting += line
        self.grpc, self.http = (line.split()[1] for line in self.greeting.splitlines()[:2])

    def log_text(self) -> str:
        return self._log.read_text()

    def log(self) -> list[dict[str, Any]]:
        """Its entries so far. A call's may come a moment after its answer."""
        lines = self.log_text().split("\n")[:-1]
        return [json.loads(line) for line in lines if line.startswith("{")]

    def resident_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/statm")
        if status.exists():
            return int(status.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
        ps = ["ps", "-o", "rss=", "-p", str(self.process.pid)]
        return int(subprocess.check_output(ps)) * 1024 / 1e6

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()
        self._folder.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
