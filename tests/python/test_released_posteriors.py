"""What release 0.1 stored: written proxies, a site's prices, `ird ask --price` and picks."""

import shutil
from pathlib import Path

import pytest

import ird
from drawn import rate

FIXTURE = Path(__file__).parents[1] / "store/fixtures/format-1-posteriors.db"


@pytest.fixture
def server(tmp_path):
    with ird.LocalServer(f"--store={shutil.copy(FIXTURE, tmp_path)}") as started:
        yield started


def test_each_opens_whole_is_fenced_and_can_be_inferred_from_again(client):
    names = [posterior.name for posterior in client.list_posteriors()]
    assert len(names) == 6
    for name in names:
        stored = client.get_posterior(name)
        assert len(ird.samples_array(stored)) == stored.diagnostics.sample_count >= 2048
        again = client.create_posterior(name.split("/")[1] + "-again", *stored.proxy_rewards, options=stored.options)
        ground = "soil" if "hills" in name else "dirt"
        for posterior in (stored, again):
            assert next(weight for weight in posterior.weights if weight.feature == ground).HasField("familiar")
            assert 0.5 < rate(client, posterior, {ground: 1}) < 5
            for cell in ({}, {"lava": 1}, {ground: 1, "slope": 30}):
                assert rate(client, posterior, cell) is None


def test_what_was_priced_or_left_at_zero_stays_familiar(client):
    assert rate(client, client.get_posterior("outdoor-v2"), {"gravel": 1}) is not None
    assert rate(client, client.get_posterior("silent"), {"grass": 1}) is not None
    assert rate(client, client.create_posterior("anew", "yard/silent"), {"grass": 1}) is not None
