"""NumPy arrays into and out of messages."""

from __future__ import annotations

from typing import Any

import numpy as np
from google.protobuf.message import Message
from numpy.typing import ArrayLike, NDArray

from ird.v1.plan_pb2 import Policy
from ird.v1.posterior_pb2 import Posterior


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)


def add_numbers(message: Message, field: str, values: ArrayLike) -> None:
    """Appends to a repeated double or float. On the wire that is the array's own bytes, which spares an object each."""
    descriptor = message.DESCRIPTOR.fields_by_name[field]
    packed = np.asarray(values, dtype="<f4" if descriptor.type == descriptor.TYPE_FLOAT else "<f8").tobytes()
    tag = descriptor.number << 3 | 2
    message.MergeFromString(_varint(tag) + _varint(len(packed)) + packed)


def samples_array(posterior: Posterior) -> NDArray[np.float64]:
    """A row for each sample, with the columns of `posterior.samples.feature_names`."""
    if not posterior.samples.weights:
        raise ValueError(f"{posterior.name} came without its samples; fetch it with get_posterior")
    return np.array(posterior.samples.weights[:]).reshape(-1, len(posterior.samples.feature_names))


def policy_array(policy: Policy) -> NDArray[Any]:
    """Probabilities by (step, state, action), or for a compact policy, actions by (step, state)."""
    if policy.actions:
        return np.array(policy.actions[:], dtype=np.int32).reshape(policy.step_count, policy.state_count)
    if not policy.action_probabilities:
        raise ValueError("the plan came without its policy; ask with include_policy=True")
    return np.array(policy.action_probabilities[:]).reshape(policy.step_count, policy.state_count, -1)
