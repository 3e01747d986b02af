"""A robot's control stream, which outlives its connection and its server."""

from __future__ import annotations

import operator
import queue
import re
import threading
from collections.abc import Callable, Iterable
from typing import Any

import grpc

from ird.arguments import Place
from ird.connection import Connection, IrdError
from ird.v1.control_pb2 import CellChange, ControlRequest, ControlResponse
from ird.v1.mdp_pb2 import Cell, Pose


class _Call:
    """One gRPC stream. A thread of its own reads it, since gRPC cannot wait for one message with a deadline."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self._requests: queue.SimpleQueue[ControlRequest | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[ControlResponse | IrdError] = queue.SimpleQueue()
        self._stream = method(iter(self._requests.get, None))
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        failure = IrdError(grpc.StatusCode.UNAVAILABLE, "the server ended the stream")
        try:
            for reply in self._stream:
                self._replies.put(reply)
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.CANCELLED:  # As by a server that shuts down.
                failure = IrdError(error.code(), error.details())
        self._replies.put(failure)
        self._requests.put(None)

    def exchange(self, request: ControlRequest, timeout: float) -> ControlResponse:
        self._requests.put(request)
        try:
            reply = self._replies.get(timeout=max(timeout, 0))
        except queue.Empty:
            raise IrdError(grpc.StatusCode.DEADLINE_EXCEEDED, "no answer to this step in time") from None
        if isinstance(reply, IrdError):
            raise reply
        return reply

    def cancel(self) -> None:
        self._stream.cancel()


def _place_key(change: CellChange) -> tuple[str | None, float, float]:
    place: Place = change.pose if change.HasField("pose") else change.cell
    return change.WhichOneof("place"), place.x, place.y


class ControlStream:
    """Made by Client.control_route, control_plan and control_target. One thread at a time may use it.

    It remembers the task, every change and the last position. When the stream breaks it opens another, on any
    server that the client's address stands for, and replays them. `resumptions` counts those times.
    """

    def __init__(self, connection: Connection, task: ControlRequest) -> None:
        self._call: _Call | None = None
        self._connection, self._task = connection, task
        self._changes: dict[object, CellChange] = {}  # The latest at each place, oldest first.
        self._last = ControlRequest()
        self._answered = False
        self.resumptions = 0

    def step(self, position: Place | int | None = None, changes: Iterable[CellChange] = (), *,
             step: int | None = None, waypoint_count: int = 1, timeout: float | None = None) -> ControlResponse:
        """Reports where the robot is and what it newly senses, and returns a `move` or a `stop`.

        `position` is a cell, a pose or a state; with none, the robot is where it last was, or at the task's start.
        `step` is how many steps of a plan's episode are behind it. After an error the robot should stop, and may
        step again: the report is sent again, except for a change that the server refused as `changes[i]`.
        """
        report = ControlRequest()
        report.CopyFrom(self._last)
        report.MergeFrom(ControlRequest(changes=changes, waypoint_count=waypoint_count))
        report.step = report.step if step is None else step
        if isinstance(position, (Cell, Pose)):
            getattr(report, "cell" if isinstance(position, Cell) else "pose").CopyFrom(position)
        elif position is not None:
            report.state = operator.index(position)
        try:
            return self._connection._retry(lambda left: self._attempt(report, left),
                                           self._connection.timeout if timeout is None else timeout)
        finally:
            self._remember(report)

    def _attempt(self, report: ControlRequest, timeout: float) -> ControlResponse:
        request, resuming = report, self._call is None
        if self._call is None:
            request = ControlRequest(changes=self._changes.values())
            request.MergeFrom(self._task)
            request.MergeFrom(report)
            self._call = _Call(self._connection._method("stream_stream", "Control", ControlResponse))
        try:
            reply = self._call.exchange(request, timeout)
        except BaseException as error:
            self.close()  # Or a late answer would be taken for the next step's.
            if isinstance(error, IrdError) and (refused := re.match(r"changes\[(\d+)\]", error.message)):
                self._forget(int(refused[1]), request, report)
            raise
        self.resumptions += resuming and self._answered
        self._answered = True
        return reply

    def _forget(self, index: int, request: ControlRequest, report: ControlRequest) -> None:
        """Drops one change of `request`, which holds those replayed and then the report's."""
        replayed = len(request.changes) - len(report.changes)
        if index < replayed:
            del self._changes[_place_key(request.changes[index])]
        else:
            del report.changes[index - replayed]

    def _remember(self, report: ControlRequest) -> None:
        for change in report.changes:
            self._changes.pop(_place_key(change), None)
            self._changes.setdefault(_place_key(change), CellChange()).CopyFrom(change)
        self._last.CopyFrom(report)
        self._last.ClearField("changes")
        self._last.ClearField("waypoint_count")

    def close(self) -> None:
        """Frees the server's stream. A later step would open another."""
        if self._call is not None:
            self._call.cancel()
            self._call = None

    def __enter__(self) -> ControlStream:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()
