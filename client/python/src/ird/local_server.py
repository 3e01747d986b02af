"""A private ird-server, for notebooks and tests."""

from __future__ import annotations

import os
import subprocess
import weakref

_READY = "ird-server listening on "


def _stop(process: subprocess.Popen[str]) -> None:
    with process:
        process.kill()  # Safe with a store on disk: acknowledged writes survive a kill.


class LocalServer:
    """Runs `ird-server` from the PATH on a free loopback port, with its store in memory, until it is closed.

    `flags`, such as "--store=ird.db", override these defaults. IRD_ environment variables are not passed on.
    """

    def __init__(self, *flags: str) -> None:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("IRD_")}
        self.process = subprocess.Popen(
            ["ird-server", "--listen=127.0.0.1:0", "--store=:memory:", "--log-level=error", *flags],
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, env=environment)
        self._close = weakref.finalize(self, _stop, self.process)
        ready = next((line for line in self.process.stdout or () if line.startswith(_READY)), None)
        if ready is None:
            raise RuntimeError(f"ird-server exited with {self.process.wait()}; its reason is on standard error")
        self.address = ready.removeprefix(_READY).strip()

    def close(self) -> None:
        self._close()

    def __enter__(self) -> LocalServer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
