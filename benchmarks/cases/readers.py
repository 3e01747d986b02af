"""`ird convert` on a file of each format, from its start to its exit; its peak memory."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from google.protobuf import json_format

from benchmarks import worlds
from benchmarks.frame import Bench, median_of


def _ros(bench: Bench, side: int, name: str = "map") -> str:
    pixels = np.where(worlds.patches(bench.rng(name), side, 0.15, 6), 0, 254).astype(np.uint8)
    (bench.folder / f"{name}.pgm").write_bytes(f"P5 {side} {side} 255\n".encode() + pixels.tobytes())
    return (f"{{image: {name}.pgm, resolution: 0.05, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, "
            "free_thresh: 0.196}")


def _site(bench: Bench, side: int) -> str:
    for name in ("map", "zones", "gravel"):
        (bench.folder / f"{name}.yaml").write_text(_ros(bench, side, name))
    return "site: {map: map.yaml, keep_out: zones.yaml, terrains: {gravel: gravel.yaml}}"


def _rows(bench: Bench, side: int) -> list[str]:
    codes = np.where(worlds.patches(bench.rng(), side, 0.15), ord("@"), ord(".")).astype(np.uint8)
    return [row.tobytes().decode() for row in codes]


def _moving_ai(bench: Bench, side: int) -> str:
    return "\n".join(["type octile", f"height {side}", f"width {side}", "map", *_rows(bench, side)])


def _layered(bench: Bench, side: int) -> str:
    np.save(bench.folder / "slope.npy", bench.rng().random((side, side)))
    terrains = {".": "floor", "@": {"blocked": True}}
    return json.dumps({"grid": {"rows": _rows(bench, side), "terrains": terrains, "layers": {"slope": "slope.npy"}}})


def _table(bench: Bench, side: int) -> str:
    return str(json_format.MessageToJson(worlds.irregular(bench.rng(), side // 8).world, indent=None))


def _gymnasium(bench: Bench, side: int) -> str:
    ends = bench.rng().integers((side // 8) ** 2, size=((side // 8) ** 2, 4, 2)).tolist()
    table = [[[[0.5, end, -1, False] for end in action] for action in state] for state in ends]
    return json.dumps({"P": table, "initial_state_distrib": [1] + [0] * (len(ends) - 1), "max_episode_steps": 100})


# Each gives the text of a file, for a map of that side or a table with a 64th as many states.
_FORMATS: dict[str, Callable[[Bench, int], str]] = {
    "ROS map": _ros, "site with two masks": _site, "Moving AI map": _moving_ai, "grid with a .npy layer": _layered,
    "tabular JSON": _table, "Gymnasium table": _gymnasium}


def run(bench: Bench) -> None:
    file = Path(bench.folder, "world.yaml")
    for side in bench.sizes(100, 1000, 3162):
        for name, write in _FORMATS.items():
            if bench.wants(label := f"{name}, side {side}") and (side <= 1000 or write != _layered or bench.full):
                file.write_text(write(bench, side))
                bench.report(label, median_of(lambda: bench.cli("convert", file)[0], most=5),
                             megabytes=bench.cli("convert", file)[1])
