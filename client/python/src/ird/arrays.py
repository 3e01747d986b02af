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


def _from_varints(packed: NDArray[np.uint8]) -> NDArray[np.int32]:
    ends = np.flatnonzero(packed < 0x80) if packed.max(initial=0) >= 0x80 else None
    if ends is None:
        return packed.astype(np.int32)
    lengths = np.diff(ends, prepend=-1)
    values = packed[ends].astype(np.int32)
    for back in range(1, lengths.max()):
        longer = lengths > back
        values[longer] = values[longer] << 7 | packed[ends[longer] - back] & 0x7F
    return values


def _to_varints(values: NDArray[Any]) -> bytes:
    wide = values.astype(np.int64).astype(np.uint64).reshape(-1, 1)
    digits = wide >> np.arange(0, max(1, int(wide.max(initial=0)).bit_length()), 7, dtype=np.uint64)
    packed = digits.astype(np.uint8) & 0x7F | (digits > 0x7F).astype(np.uint8) << 7
    return bytes(packed[(digits > 0) | (np.arange(digits.shape[1]) == 0)].tobytes())


def add_numbers(message: Message, field: str, values: ArrayLike) -> None:
    """Appends to a repeated numeric field by parsing packed bytes, which avoids a Python object per number."""
    descriptor = message.DESCRIPTOR.fields_by_name[field]
    if descriptor.type == descriptor.TYPE_INT32:
        packed = _to_varints(np.asarray(values))
    else:
        packed = np.asarray(values, dtype="<f4" if descriptor.type == descriptor.TYPE_FLOAT else "<f8").tobytes()
    tag = descriptor.number << 3 | 2
    message.MergeFromString(_varint(tag) + _varint(len(packed)) + packed)


def _first_field(message: Message) -> NDArray[np.uint8]:
    """The bytes of the packed field that has the lowest number of those that are set."""
    wire, at, size = message.SerializeToString(), 1, 0
    while wire[at] >= 0x80:
        at += 1
    for byte in wire[at:0:-1]:
        size = size << 7 | byte & 0x7F
    return np.frombuffer(wire, np.uint8, size, at + 1)


def policy_message(policy: Policy | ArrayLike) -> Policy:
    if isinstance(policy, Policy):
        return policy
    array, message = np.asarray(policy), Policy()
    add_numbers(message, "actions" if array.dtype.kind in "iu" else "action_probabilities", array)
    return message


def samples_array(posterior: Posterior) -> NDArray[np.float64]:
    """A row for each sample, with the columns of `posterior.samples.feature_names`."""
    if not posterior.samples.weights:
        raise ValueError(f"{posterior.name} came without its samples; fetch it with get_posterior")
    return np.array(posterior.samples.weights[:]).reshape(-1, len(posterior.samples.feature_names))


def policy_array(policy: Policy) -> NDArray[Any]:
    """Probabilities by (step, state, action), or for a compact policy, actions by (step, state)."""
    if policy.actions:
        return _from_varints(_first_field(policy)).reshape(policy.step_count, policy.state_count)
    if not policy.action_probabilities:
        raise ValueError("the plan came without its policy; ask with include_policy=True")
    return _first_field(policy).copy().view("<f8").reshape(policy.step_count, policy.state_count, -1)
