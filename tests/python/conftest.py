"""Each test gets a real server of its own, and none of the developer's settings."""

import os
from collections.abc import Iterator

import pytest

import ird


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch: pytest.MonkeyPatch) -> None:
    for name in [name for name in os.environ if name.startswith("IRD_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def server() -> Iterator[ird.LocalServer]:
    with ird.LocalServer() as started:
        yield started


@pytest.fixture
def client(server: ird.LocalServer) -> Iterator[ird.Client]:
    with ird.Client(server.address) as connected:
        yield connected
