"""One piece of work timed three ways: the bare RPC, the Python client and the command line."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from google.protobuf import json_format

import ird
from benchmarks.frame import Bench, Server, duration, median_of, timed

Arguments = list[str | Path]


class Table:
    def __init__(self, bench: Bench, server: Server) -> None:
        self._bench, self._server = bench, server

    def row(self, label: str, python: Callable[[], object], command: Callable[[], Arguments]) -> None:
        if not self._bench.wants(label):
            return
        whole, rpc = np.median([(timed(python)[1], self._server.client.seconds) for _ in range(9)], axis=0)
        cli = median_of(lambda: self._bench.cli(*command(), f"--server={self._server.address}")[0], most=5)
        self._bench.report(label, rpc, f"Python {duration(whole):>8}", f"CLI {duration(cli):>8}")


def save(world: ird.Mdp, file: Path) -> Path:
    file.write_text(json_format.MessageToJson(world))
    return file
