"""The exception for a failed call, with structured details so that programs need not parse its message."""

from __future__ import annotations

import grpc
from google.protobuf.message import DecodeError

from ird.v1.error_pb2 import Error, Status
from ird.v1.mdp_pb2 import Cell, Pose


class IrdError(Exception):
    """A call failed. `code` is a grpc.StatusCode, and `message` the server's words.

    The other attributes are the fields of ird.v1.Error. `reason` is always set; the rest may be empty or None.
    """

    def __init__(self, code: grpc.StatusCode, message: str, detail: Error | None = None) -> None:
        super().__init__(code, message)
        detail = detail or Error()
        self.code = code
        self.message = message
        self.reason: str = detail.reason or code.name
        self.field: str = detail.field
        self.retry_delay: float | None = detail.retry_delay if detail.HasField("retry_delay") else None
        self.features: list[str] = list(detail.features)
        self.cell: Cell | None = detail.cell if detail.HasField("cell") else None
        self.pose: Pose | None = detail.pose if detail.HasField("pose") else None

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"


def from_rpc(error: grpc.RpcError) -> IrdError:
    trailers = dict(error.trailing_metadata() or ())
    try:
        details = Status.FromString(trailers.get("grpc-status-details-bin", b"")).details
        ours = [Error.FromString(one.value) for one in details if one.type_url.endswith("/ird.v1.Error")]
    except DecodeError:
        ours = []
    return IrdError(error.code(), error.details(), ours[0] if ours else None)
