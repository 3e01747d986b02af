"""A price list is taken at its word."""

import numpy as np
import pytest

import ird
from drawn import COSTS, YARD, drawn, infer, learn, ramp, rate, walked, write

HALL = ["." * 30 + "cw"] * 10
PRICES = {"dirt": -1, "carpet": -1.2, "wet": -500}


def near(value):
    return pytest.approx(value, rel=0.02)


def test_rates_are_the_prices_alone_blended_and_laid_over_each_other(client):
    posterior = learn(client, drawn(HALL), PRICES)
    for name, price in PRICES.items():
        assert rate(client, posterior, {name: 1}) == near(-price)
    assert rate(client, posterior, {"dirt": 0.45, "carpet": 0.45}) == near(1.1)
    assert rate(client, posterior, {"wet": 1}, under={"carpet": 1}) == near(501.2)
    assert rate(client, posterior, {"dirt": 3}) is None


def test_the_newest_price_counts(client):
    first = write(client, drawn(HALL), PRICES)
    dearer, cheaper = (write(client, drawn(HALL), {"carpet": price}) for price in (-50, -2))
    assert rate(client, infer(client, first, dearer), {"carpet": 1}) == near(50)
    assert rate(client, infer(client, first, dearer, cheaper), {"carpet": 1}) == near(2)
    assert rate(client, infer(client, first, dearer, cheaper), {"dirt": 1}) == near(1)


def test_a_price_replaces_a_written_weight_and_is_measured_from_the_goal(client):
    written = write(client, drawn(YARD), {"dirt": 4, "grass": 2, "target": 5})
    posterior = infer(client, written, write(client, drawn(["gvT"]), {"grass": -50, "gravel": -2}, price_list=True))
    assert [rate(client, posterior, {name: 1}) for name in ("grass", "gravel")] == [near(50), near(2)]
    assert rate(client, posterior, {"gravel": 1}, under={"grass": 1}) == near(52)
    assert 1 < rate(client, posterior, {"dirt": 1}) < 1.6


def test_a_class_on_no_map_can_be_priced_but_a_misspelt_one_cannot(client):
    hills = drawn(HALL, layers={"slope": ramp(32, 10, 11)})
    spill = write(client, hills, {"spill": -3})
    assert spill.unmapped_features == ["spill"]
    posterior = infer(client, write(client, hills, PRICES | {"slope": -0.1}), spill)
    assert rate(client, posterior, {"spill": 1}) == near(3)
    assert rate(client, posterior, {"spill": 1}, under={"dirt": 1, "slope": 10}) == near(5)
    assert rate(client, posterior, {"spill": 1}, under={"dirt": 1, "slope": 30}) is None
    with pytest.raises(ird.IrdError, match='"carpte".*"carpet"'):
        write(client, hills, {"dirt": -1, "carpte": -2})


def test_pricing_the_mud_on_a_cliff_does_not_make_the_cliff_familiar(client):
    gentle = write(client, drawn(YARD, layers={"slope": ramp(6, 5, 11)}), COSTS | {"slope": -0.1})
    mud = write(client, drawn(["mmL."], layers={"slope": [[80, 3, 0, 80]]}), {"mud": -2, "dirt": -1}, price_list=True)
    posterior = infer(client, gentle, mud)
    assert rate(client, posterior, {"mud": 1, "slope": 10}) is not None
    for cell in ({"mud": 1, "slope": 80}, {"dirt": 1, "slope": 80}, {"lava": 1}):
        assert rate(client, posterior, cell) is None


def test_a_price_list_alone_plans_an_episode(client):
    world = drawn([".gT", ".L.", "..."])
    for grass, way in ((-4, ".gT"), (-6, "......T")):
        posterior = infer(client, write(client, world, {"dirt": -1, "grass": grass}, price_list=True))
        assert walked(world, client.plan(world, posterior)) == way


def test_every_cell_of_a_site_whose_cells_all_differ_is_familiar(client):
    rng = np.random.default_rng(0)
    first = rng.random((120, 120))
    second = first.copy()
    second[77, 31] = 1 - first[77, 31].round()  # The one cell where the two layers part ways.
    rows = ["." * 120] * 119 + ["." * 59 + "w" + "." * 60]
    layers = {"first": first, "second": second}
    posterior = learn(client, drawn(rows, layers=layers), {"dirt": -1, "wet": -2, "first": -1, "second": -1})
    plan = client.plan(drawn(rows, layers=layers, horizon=1, start=(0, 0)), posterior)
    assert plan.fence.unfamiliar_state_count == 0
