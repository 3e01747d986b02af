"""Each test gets a real server of its own, and none of the developer's settings."""

import os
from collections.abc import Iterator

import pytest

import ird
import libraries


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


@pytest.fixture(params=[libraries.Python, libraries.Cpp], ids=["python", "cpp"])
def connect(request):
    """Connects to an address with each of the client libraries in turn."""
    made = []

    def make(*arguments, **options):
        made.append(request.param(*arguments, **options))
        return made[-1]

    yield make
    for library in made:
        library.close()
