"""The example controllers meet a spill half-way and go round it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import ird

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_both_go_round_the_spill(server: ird.LocalServer, client: ird.Client) -> None:
    site = client.create_mdp("workshop", ird.read_world(EXAMPLES / "site/site.yaml"))
    prices = client.create_proxy_reward(site, "prices", {"concrete": -1, "carpet": -2, "gravel": -3})
    client.create_posterior("workshop", prices)

    for command in (["controller"], [sys.executable, str(EXAMPLES / "controller/controller.py")]):
        done = subprocess.run(command, env=os.environ | {"IRD_SERVER": server.address}, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        driven, replans, clearance = map(float, re.findall(r"-?[\d.]+", done.stdout))
        assert 25 < driven < 30 and replans > 0
        assert clearance >= -0.025  # The spill lay on its way, and is sensed to that grain.
