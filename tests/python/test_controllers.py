"""The example controllers go round a spill, and wait for a person to leave."""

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
        driven, clearance, waited = map(float, re.findall(r"-?[\d.]+", done.stdout))
        assert 23 < driven < 30 and 0.3 < clearance < 0.8 and 5 < waited < 20
