"""A real `blindhand serve` on free loopback ports, for benchmarks and tests."""

import contextlib
import functools
import http.client
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import psutil
from prometheus_client.parser import text_string_to_metric_families

_BYTECODE = functools.cache(lambda: tempfile.TemporaryDirectory(prefix="blindhand-"))


def _inherited() -> dict[str, str]:
    return {name: it for name, it in os.environ.items() if not name.startswith("BLINDHAND_")}


def with_bytecode() -> dict[str, str]:
    """Gives an environment in which Python keeps its bytecode, as an installed package has it."""
    return _inherited() | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": _BYTECODE().name}


class ServerProcess:
    """`grpc` and `http` are addresses that a Client takes. No BLINDHAND_ setting is inherited."""

    def __init__(
        self, *flags: object, env: Mapping[str, str] | None = None, python: Path | None = None
    ) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="blindhand-")
        self._log = Path(self._folder.name, "log")
        ports = {"BLINDHAND_GRPC_PORT": "0", "BLINDHAND_HTTP_PORT": "0"}
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [python or sys.executable, "-m", "blindhand.cli", "serve", *map(str, flags)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                env={**_inherited(), **ports, **(env or {})},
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

    def metric(self, name: str, **labels: str) -> float:
        """The sum of its samples that have those labels."""
        connection = http.client.HTTPConnection(self.http.removeprefix("http://"), timeout=60)
        with contextlib.closing(connection):
            connection.request("GET", "/metrics")
            lines = connection.getresponse().read().decode().splitlines(keepends=True)
        wanted = "".join(line for line in lines if line.startswith(name))
        return sum(
            sample.value
            for family in text_string_to_metric_families(wanted)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def family(self) -> list[psutil.Process]:
        """The server, its template and its workers."""
        server = psutil.Process(self.process.pid)
        return [server, *server.children(recursive=True)]

    def workers(self) -> list[psutil.Process]:
        return self.family()[2:]

    def megabytes(self) -> float:
        """What all its processes hold, with the pages that they share counted once.

        Pss divides a page among all who map it, and other programs map the same libraries.
        So for files, it takes the most that one of its processes has in memory.
        """
        anonymous, files = 0, [0]
        for process in self.family():
            with contextlib.suppress(psutil.Error, OSError):
                if sys.platform != "linux":
                    anonymous += process.memory_info().rss  # counts shared pages each time
                    continue
                fields = Path(f"/proc/{process.pid}/smaps_rollup").read_text().split("\n")[1:-1]
                sizes = {name: int(size) * 1024 for name, size, _ in map(str.split, fields)}
                anonymous += sizes.get("Pss_Anon:", 0) + sizes.get("Pss_Shmem:", 0)
                files.append(sizes.get("Rss:", 0) - sizes.get("Anonymous:", 0))
        return (anonymous + max(files)) / 1e6

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()
        self._folder.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
