"""A robot's control stream, which resumes by itself when its connection or its server is lost."""

from __future__ import annotations

import operator
import queue
import threading
import time as clock
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import grpc

from ird.arguments import Place, place_message
from ird.connection import Connection
from ird.errors import IrdError, from_rpc
from ird.v1.control_pb2 import CellChange, ControlRequest, ControlResponse, Goal
from ird.v1.error_pb2 import Error
from ird.v1.mdp_pb2 import Cell, Pose
from ird.v1.perception_pb2 import Patch

_MOST_UNANSWERED_BYTES = 4 << 20


def _read(stream: Any, requests: queue.SimpleQueue[ControlRequest | None],
          replies: queue.SimpleQueue[ControlResponse | IrdError]) -> None:
    failure = IrdError(grpc.StatusCode.UNAVAILABLE, "the server ended the stream")
    try:
        for reply in stream:
            replies.put(reply)
    except grpc.RpcError as error:
        if error.code() != grpc.StatusCode.CANCELLED:  # As by a server that shuts down.
            failure = from_rpc(error)
    replies.put(failure)
    requests.put(None)


def _end(stream: Any, reader: threading.Thread) -> None:
    stream.cancel()
    # Wait for the reader: a thread that is still inside gRPC at exit holds a lock that the interpreter's shutdown
    # needs.
    if reader is not threading.current_thread():
        reader.join(1)


class _Call:
    """One gRPC stream. A thread of its own reads it, since gRPC cannot wait for one message with a deadline."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self.requests: queue.SimpleQueue[ControlRequest | None] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[ControlResponse | IrdError] = queue.SimpleQueue()
        stream = method(iter(self.requests.get, None))
        reader = threading.Thread(target=_read, args=(stream, self.requests, self.replies), daemon=True)
        reader.start()
        self.end = weakref.finalize(self, _end, stream, reader)  # At the latest, when the program exits.


@dataclass
class _Report:
    """The parts of a report that must reach the server even if its step fails."""

    news: ControlRequest
    sent: bool = False  # In the request whose reply is still to come.

    def has_only_obstacles(self) -> bool:
        """Whether this holds only obstacles, which the robot will sense again as it stands still after an error."""
        news = self.news
        return not (news.HasField("goal") or news.clear or any(change.features for change in news.changes)
                    or any(patch.classes for patch in news.patches))


class ControlStream:
    """Made by Client.control_route, control_plan and control_target. One thread at a time may use it.

    It keeps the task, the last position, and the server's record of what the robot has sensed, whose size is bounded
    by the map. When the stream breaks, it opens another on any server at the client's address and sends those again.
    `resumptions` counts how often that has happened.
    """

    def __init__(self, connection: Connection, opening: ControlRequest) -> None:
        self._call: _Call | None = None
        self._connection, self._opening = connection, opening
        self._memory: dict[int, bytes] = {}
        self._whereabouts = ControlRequest()  # The position, the step, the time and the number of waypoints.
        self._unanswered: list[_Report] = []
        self._late_rejections: list[Error] = []
        self._awaited = self._answered = self._reopened = False
        self.resumptions = 0

    def step(self, position: Place | int | None = None, changes: Iterable[CellChange] = (), *,
             patches: Iterable[Patch] = (), clear: bool = False, goal: Place | Goal | None = None,
             step: int | None = None, time: float | None = None, waypoint_count: int = 1,
             timeout: float | None = None) -> ControlResponse:
        """Reports where the robot is and what it newly senses, and returns a `move` or a `stop`.

        `position` is a cell, a pose or a state; with none, the robot is where it last was, or at the task's start.
        `step` counts the steps taken in a plan's episode, and `time` is the robot's clock; both keep their last values.
        `clear` first forgets all that was sensed, and `goal` sends the robot somewhere else.

        After an error the robot should stop, and may step again. What the failed report sensed is kept and sent with
        the next step. Once over 4 MiB is kept, reports that hold only obstacles are dropped, oldest first. If that is
        not enough, the new report is dropped and the error says so.
        """
        if isinstance(goal, (Cell, Pose)):
            goal = Goal(place=place_message(goal))
        report = _Report(ControlRequest(changes=changes, patches=patches, clear=clear, goal=goal))
        has_news = report.news.ByteSize() > 0
        self._locate(position, step, time, waypoint_count)
        if has_news:
            if self._whereabouts.HasField("time"):
                report.news.time = self._whereabouts.time
            self._unanswered.append(report)
        try:
            reply = self._connection._retry(lambda left: self._attempt(report, clock.monotonic() + left),
                                            self._connection.timeout if timeout is None else timeout)
        except IrdError as error:
            if not self._keep_within_bounds(report):
                error.message += "; too much is unanswered, so this report was not kept"
            raise
        self.resumptions += self._reopened and self._answered
        self._answered, self._reopened = True, False
        if self._late_rejections:
            reply.rejected.extend(self._late_rejections)
            self._late_rejections.clear()
        return reply

    def _locate(self, position: Place | int | None, step: int | None, time: float | None, waypoint_count: int) -> None:
        whereabouts = self._whereabouts
        if isinstance(position, (Cell, Pose)):
            place: Any = whereabouts.cell if isinstance(position, Cell) else whereabouts.pose
            place.CopyFrom(position)
            place.SetInParent()
        elif position is not None:
            whereabouts.state = operator.index(position)
        if step is not None:
            whereabouts.step = step
        if time is not None:
            whereabouts.time = time
        whereabouts.waypoint_count = waypoint_count

    def _attempt(self, report: _Report, deadline: float) -> ControlResponse:
        # First wait for an earlier step that timed out, and discard its stale command. That step was not cancelled, or
        # a robot whose timeout is shorter than its first plan would never get one.
        if self._awaited and self._call is not None:
            try:
                self._late_rejections += self._settle(self._call, deadline).rejected
            except IrdError:
                if self._awaited:
                    raise
        request = ControlRequest()
        request.CopyFrom(self._whereabouts)
        if self._call is None:
            self._call = _Call(self._connection._method("stream_stream", "Control", ControlResponse))
            self._reopened = request.send_memory = True
            request.MergeFrom(self._opening)
            request.memory.update(self._memory)
        for one in self._unanswered:
            (request if one is report else request.earlier_reports.add()).MergeFrom(one.news)
            one.sent = True
        self._awaited = True
        self._call.requests.put(request)
        return self._settle(self._call, deadline)

    def _settle(self, call: _Call, deadline: float) -> ControlResponse:
        """Waits for the last request's reply, drops the reports that it answers, and saves its memory for resuming."""
        try:
            reply = call.replies.get(timeout=max(deadline - clock.monotonic(), 0))
        except queue.Empty:
            raise IrdError(grpc.StatusCode.DEADLINE_EXCEEDED, "no command came in time") from None
        self._awaited = False
        # Reports that the server rejects as malformed or too large are dropped too, or they would end every stream that
        # they were sent on.
        if (not isinstance(reply, IrdError) or reply.field.startswith(("request", "changes", "patches", "earlier_"))
                or (reply.code == grpc.StatusCode.RESOURCE_EXHAUSTED and reply.retry_delay is None)):
            self._unanswered = [one for one in self._unanswered if not one.sent]
        if isinstance(reply, IrdError):
            self.close()
            raise reply
        if reply.memory:
            for key, value in reply.memory.items():
                if value:
                    self._memory[key] = value
                else:
                    self._memory.pop(key, None)
            reply.ClearField("memory")
        return reply

    def _keep_within_bounds(self, report: _Report) -> bool:
        """Drops unanswered reports that exceed the limit. Returns False if this step's report was dropped."""
        excess = sum(one.news.ByteSize() for one in self._unanswered) - _MOST_UNANSWERED_BYTES
        kept = []
        for one in self._unanswered:
            if excess > 0 and one is not self._unanswered[-1] and one.has_only_obstacles():
                excess -= one.news.ByteSize()
            else:
                kept.append(one)
        too_much = excess > 0 and len(kept) > 1 and kept[-1] is report and not report.news.HasField("goal")
        self._unanswered = kept[:-1] if too_much else kept
        return not too_much

    def close(self) -> None:
        """Frees the server's stream. A later step would open another."""
        if self._call is not None:
            self._call.end()
        self._call, self._awaited = None, False
        for one in self._unanswered:
            one.sent = False

    def __enter__(self) -> ControlStream:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
