"""What the command line writes, it reads back."""

import subprocess
from types import SimpleNamespace

import numpy as np
import pytest

import ird
from drawn import infer, write


@pytest.mark.parametrize("separator", ",;\t")
def test_exported_samples_read_back_whatever_the_names(server, client, tmp_path, separator):
    names = [" a ", "=b", "'c", "# d", "7", "é\u202e"]
    world = ird.grid(["012345"], {str(i): name for i, name in enumerate(names)})
    proxy = write(client, world, dict.fromkeys(names, -1))
    first, file = infer(client, proxy), tmp_path / "samples.csv"
    command = ["ird", "posterior", "--server", server.address]
    shown = subprocess.check_output([*command[:2], "get", first.name, "--csv", file, *command[2:]], text=True)
    assert "é\\u202e" in shown and "\u202e" not in shown
    file.write_text(file.read_text().replace(",", separator))
    subprocess.check_output([*command[:2], "create", "again", proxy.name, "--import", file, *command[2:]])
    before, after = (client.get_posterior(name).samples for name in (first.name, "again"))
    assert after.feature_names == before.feature_names and np.allclose(after.weights, before.weights)


def test_a_taxi_whose_passenger_is_fickle_is_refused():
    with pytest.raises(ValueError, match="fickle_passenger"):
        ird.from_gymnasium(SimpleNamespace(unwrapped=SimpleNamespace(P={}, fickle_passenger=True)))
