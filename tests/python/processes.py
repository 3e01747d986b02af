"""What the tests do to, and learn of, the processes that they started."""

import os
import re
import signal
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

FULL_SIZE = "IRD_FULL_PROOFS" in os.environ  # Under ./dev prove. Only then are times judged.
SANITIZED = bool(os.environ.get("SANITIZERS"))
weighs_memory = pytest.mark.skipif(SANITIZED, reason="a sanitizer's own memory would be weighed too")


@contextmanager
def stalled(server):
    server.process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, server.process.pid, os.WSTOPPED)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)


def mebibytes(pid, field="VmRSS"):
    return int(re.search(field + r":\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def eventually(condition):
    for _ in range(6000):
        if result := condition():
            return result
        time.sleep(0.01)
    raise AssertionError("it never came true")
