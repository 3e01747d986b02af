"""Turns the loose arguments of Client's methods into the API's messages and names."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Union

from numpy.typing import NDArray

from ird.arrays import add_numbers
from ird.v1 import mdp_pb2
from ird.v1.deployment_pb2 import Deployment
from ird.v1.mdp_pb2 import Cell, Mdp, Pose
from ird.v1.posterior_pb2 import Posterior, Range
from ird.v1.reward_pb2 import ProxyReward, Reward, RewardTable, Weights

World = Union[str, Mdp]
Where = Union[str, Mdp, Deployment]
Written = Union[Mapping[str, float], Weights, NDArray[Any], Sequence[float]]
RewardLike = Union[str, Posterior, Written]
Place = Union[Cell, Pose]
Limits = Mapping[str, tuple[float | None, float | None]]


def mdp_name(mdp: World) -> str:
    if isinstance(mdp, Mdp) and not mdp.name:
        raise ValueError("this needs a stored world: pass what create_mdp returns")
    return mdp.name if isinstance(mdp, Mdp) else mdp if "/" in mdp else f"mdps/{mdp}"


def proxy_name(proxy: str | ProxyReward) -> str:
    if isinstance(proxy, ProxyReward):
        return proxy.name
    parts = proxy.split("/")
    return f"mdps/{parts[0]}/proxyRewards/{parts[1]}" if len(parts) == 2 else proxy


def posterior_name(posterior: str | Posterior) -> str:
    if isinstance(posterior, Posterior):
        return posterior.name
    return posterior if "/" in posterior else f"posteriors/{posterior}"


def deployment_name(deployment: str | Deployment) -> str:
    if isinstance(deployment, Deployment):
        return deployment.name
    return deployment if "/" in deployment else f"deployments/{deployment}"


def as_weights(weights: Mapping[str, float] | Weights) -> Weights:
    return weights if isinstance(weights, Weights) else Weights(values=weights)


def written_fields(reward: Written) -> dict[str, Any]:
    """The `weights` or the `table` of a Reward or a ProxyReward."""
    if isinstance(reward, (Mapping, Weights)):
        return {"weights": as_weights(reward)}
    table = RewardTable()
    add_numbers(table, "values", reward)
    return {"table": table}


def task_fields(world: Where, reward: RewardLike | None) -> dict[str, Any]:
    """The world and the reward of a request for a plan or a route. With no reward, `world` is a deployment."""
    if isinstance(world, Deployment) or (isinstance(world, str) and reward is None):
        if reward is not None:
            raise ValueError("a deployment has its own posterior, so give no reward")
        return {"deployment": deployment_name(world)}
    if reward is None:
        raise ValueError("a world needs a reward; only a deployment brings its own")
    source = (Reward(posterior=posterior_name(reward)) if isinstance(reward, (str, Posterior))
              else Reward(**written_fields(reward)))
    if isinstance(world, Mdp) and world.WhichOneof("dynamics"):
        return {"inline_mdp": world, "reward": source}
    return {"mdp": mdp_name(world), "reward": source}


def limit_messages(limits: Limits | None) -> dict[str, Range]:
    return {name: Range(min=least, max=most) for name, (least, most) in (limits or {}).items()}


def names(one_or_many: Iterable[str]) -> list[str]:
    return [one_or_many] if isinstance(one_or_many, str) else list(one_or_many)


def place_message(place: Place) -> mdp_pb2.Place:
    return mdp_pb2.Place(pose=place) if isinstance(place, Pose) else mdp_pb2.Place(cell=place)


def end_fields(**ends: Place | None) -> dict[str, Any]:
    """The `start` and `goal` of a route, as cells or as poses."""
    for name, place in ends.items():
        if place is not None and not isinstance(place, (Cell, Pose)):
            raise TypeError(f"{name} must be an ird.Cell, or an ird.Pose in metres, not {place!r}")
    return {f"{name}_pose" if isinstance(place, Pose) else name: place for name, place in ends.items()}
