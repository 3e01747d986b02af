"""What every case works with: servers to time and weigh, seeded inputs, and one form for the figures."""

from __future__ import annotations

import itertools
import re
import statistics
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from google.protobuf.message import Message

import ird

SIZES = ("small", "usual", "large")

_T = TypeVar("_T")


def timed(work: Callable[[], _T]) -> tuple[_T, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def median_of(measure: Callable[[], float], budget: float = 0.5, most: int = 15) -> float:
    """Repeats a measure of seconds until they add up to the budget."""
    seconds = [measure()]
    while sum(seconds) < budget and len(seconds) < most:
        seconds.append(measure())
    return statistics.median(seconds)


class TimedClient(ird.Client):
    """`seconds` is the time of the latest unary RPC, from the request's bytes to the reply's."""

    seconds = 0.0

    def _method(self, kind: str, name: str, reply_type: type[Message]) -> Callable[..., Any]:
        if kind != "unary_unary":
            return super()._method(kind, name, reply_type)
        method = self._channel.unary_unary(f"/ird.v1.IrdService/{name}")

        def call(request: Message, timeout: float) -> Message:
            sent = request.SerializeToString()
            received, self.seconds = timed(partial(method, sent, timeout=timeout))
            return reply_type.FromString(received)

        return call


class Server:
    """A fresh ird-server with its default store, and a client of it."""

    def __init__(self, local: ird.LocalServer, client: TimedClient) -> None:
        self.address, self.client, self._pid = local.address, client, local.process.pid
        self._ids = itertools.count()
        client.list_mdps()  # Connects.

    def new_id(self) -> str:
        return f"item-{next(self._ids)}"

    def store(self, world: ird.Mdp) -> ird.Mdp:
        return self.client.create_mdp(self.new_id(), world)

    def rpc_seconds(self, call: Callable[[], object]) -> float:
        """Of the last RPC that `call` makes with `client`."""
        call()
        return self.client.seconds

    def cpu_seconds(self) -> float:
        return time.clock_gettime(~self._pid << 3 | 2)  # The id that clock_getcpuclockid(3) gives on Linux.

    def megabytes(self, field: str = "VmHWM") -> float:
        """The peak of resident memory, or with "VmRSS", its present size."""
        status = dict(line.split(":", 1) for line in Path(f"/proc/{self._pid}/status").read_text().splitlines())
        return int(status[field].split()[0]) * 1024 / 1e6


@dataclass
class Bench:
    folder: Path  # For the case's files.
    seed: int
    chosen_sizes: Sequence[str]
    only: str
    full: bool  # Whether to run what takes minutes.

    def sizes(self, small: _T, usual: _T, large: _T) -> list[_T]:
        return [size for name, size in zip(SIZES, (small, usual, large)) if name in self.chosen_sizes]

    def wants(self, label: str) -> bool:
        return re.search(self.only, label) is not None

    def rng(self, label: str = "") -> np.random.Generator:
        """The same stream for a label, whatever else is run."""
        return np.random.default_rng([self.seed, zlib.crc32(label.encode())])

    @contextmanager
    def server(self, *flags: str) -> Iterator[Server]:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            with ird.LocalServer(f"--store={folder}/store.db", *flags) as local, TimedClient(local.address) as client:
                yield Server(local, client)

    def cli(self, *arguments: str | Path) -> tuple[float, float]:
        """Runs `ird` to its end, and gives its seconds and its peak megabytes."""
        # GNU time is a small parent: a child of this process would count this one's memory in its peak.
        command: list[str | Path] = ["/usr/bin/time", "--format=%M", "ird", *arguments]
        done, seconds = timed(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE))
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(map(str, command[2:]))}: {done.stderr.decode()}")
        return seconds, int(done.stderr.split()[-1]) * 1024 / 1e6

    def report(self, label: str, seconds: float | None = None, *notes: str, transitions: float | None = None,
               peer: tuple[str, float] | None = None, megabytes: float | None = None) -> None:
        """Prints a line. `transitions` is how many the work had to visit, and `peer` a name with its seconds."""
        parts = [f"{label:46}", f"{'' if seconds is None else duration(seconds):>9}"]
        if seconds is not None and transitions is not None:
            parts.append(f"{1e9 * seconds / transitions:7.3f} ns/transition")
        if megabytes is not None:
            parts.append(f"{megabytes:5.0f} MB")
        if seconds is not None and peer is not None:
            parts.append(f"{peer[1] / seconds:.1f} times {peer[0]} ({duration(peer[1])})")
        print("  " + "  ".join([*parts, *notes]), flush=True)


def duration(seconds: float) -> str:
    for unit, size in (("us", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"
