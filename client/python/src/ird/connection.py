"""The channel to a server, and calls on it with deadlines and retries."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import random
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message

from ird.credentials import File, bearer_token, channel_credentials, is_loopback
from ird.errors import IrdError, from_rpc
from ird.v1.error_pb2 import Error

_Result = TypeVar("_Result")
_Reply = TypeVar("_Reply", bound=Message)
_Self = TypeVar("_Self", bound="Connection")

_SERVICE = "/ird.v1.IrdService/"


def _channel_options(address: str, keepalive: float) -> list[tuple[str, int | str]]:
    return [
        ("grpc.max_receive_message_length", -1),
        ("grpc.keepalive_time_ms", round(1000 * keepalive)),
        ("grpc.keepalive_timeout_ms", 6000),  # Between calls, gRPC reads its sockets only every five seconds.
        ("grpc.http2.ping_timeout_ms", 6000),  # What later releases of gRPC heed instead.
        ("grpc.max_metadata_size", 1 << 20),
        ("grpc.dns_min_time_between_resolutions_ms", 1000),
        ("grpc.min_reconnect_backoff_ms", 6000),  # Despite its name, how long an attempt to connect may take.
        ("grpc.enable_retries", 0),
        ("grpc.keepalive_permit_without_calls", 1),
        ("grpc.http2.max_pings_without_data", 0),
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 1000),
        ("grpc.use_local_subchannel_pool", 1),  # A new client does not inherit another's backoff.
        ("grpc.enable_http_proxy", int(not is_loopback(address))),
        ("grpc.service_config", json.dumps({"loadBalancingConfig": [{"round_robin": {}}]})),
    ]


class Connection:
    """The base class of Client: the channel, its credentials, and calls with retries."""

    def __init__(self, address: str | None = None, *, tls: bool | None = None, ca_file: File = None,
                 cert_file: File = None, key_file: File = None, token: str | None = None, token_file: File = None,
                 timeout: float = 120, inference_timeout: float = 3600, retry_for: float = 10,
                 keepalive: float = 10) -> None:
        """Connects at the first call, and again whenever the connection is lost.

        Arguments left None come from IRD_SERVER, IRD_TLS, IRD_CA_FILE, IRD_CERT_FILE, IRD_KEY_FILE, IRD_TOKEN and
        IRD_TOKEN_FILE. Times are in seconds: `timeout` is a call's deadline, retries included, and
        `inference_timeout` that of a posterior or a question; `retry_for` is how long a call goes on trying while
        no server can be reached; a silent connection is pinged every `keepalive`.
        """
        self.address = address or os.environ.get("IRD_SERVER") or "127.0.0.1:50051"
        self.timeout, self.inference_timeout, self.retry_for = timeout, inference_timeout, retry_for
        credentials, token = channel_credentials(tls, ca_file, cert_file, key_file), bearer_token(token, token_file)
        if token and credentials is None and not is_loopback(self.address):
            raise ValueError(f"a token would travel to {self.address} in the clear; give ca_file or tls=True")
        self._metadata = [("authorization", f"Bearer {token}")] if token else []
        options = _channel_options(self.address, keepalive)
        self._channel = (grpc.insecure_channel(self.address, options) if credentials is None
                         else grpc.secure_channel(self.address, credentials, options))

    def close(self) -> None:
        self._channel.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _retry(self, attempt: Callable[[float], _Result], timeout: float) -> _Result:
        """Calls `attempt` with the seconds left, and retries while it fails as UNAVAILABLE or with a retry delay.

        Every RPC is safe to repeat.
        """
        deadline, give_up, pause = time.monotonic() + timeout, None, 0.01
        while True:
            try:
                return attempt(deadline - time.monotonic())
            except grpc.RpcError as error:
                failure = from_rpc(error)
            except IrdError as error:
                failure = error
            if failure.code != grpc.StatusCode.UNAVAILABLE and failure.retry_delay is None:
                raise failure
            give_up = give_up or min(deadline, time.monotonic() + self.retry_for)
            pause = max(pause, 2 * (failure.retry_delay or 0))
            time.sleep(max(0, min(random.uniform(pause / 2, pause), give_up - time.monotonic())))
            if failure.retry_delay is None:
                self._await_server(give_up - time.monotonic())
            if time.monotonic() >= give_up:
                raise failure if failure.retry_delay is not None else IrdError(
                    failure.code, f"no ird-server answers at {self.address}: {failure.message}",
                    Error(reason="NO_SERVER"))
            pause = min(2 * pause, 0.5)

    def _await_server(self, timeout: float) -> None:
        """Waits until the channel is connected, by making a health check that waits for it.

        gRPC advances a connection only while a call is waiting, so with calls that fail at once, reconnecting would
        take seconds.
        """
        with contextlib.suppress(grpc.RpcError):
            self._channel.unary_unary("/grpc.health.v1.Health/Check")(b"", timeout=timeout, wait_for_ready=True)

    def _method(self, kind: str, name: str, reply_type: type[Message]) -> Callable[..., Any]:
        """`kind` is gRPC's word for which sides stream, such as "unary_stream"."""
        method = getattr(self._channel, kind)(_SERVICE + name, lambda request: request.SerializeToString(),
                                              reply_type.FromString)
        return lambda request, timeout=None: method(request, timeout=timeout, metadata=self._metadata)

    def _call(self, name: str, request: Message, reply_type: type[_Reply], timeout: float | None = None) -> _Reply:
        method = self._method("unary_unary", name, reply_type)
        timeout = self.timeout if timeout is None else timeout
        reply: _Reply = self._retry(functools.partial(method, request), timeout)
        return reply

    def _pages(self, name: str, request: Any, reply_type: type[_Reply]) -> Iterator[_Reply]:
        while True:
            page = self._call(name, request, reply_type)
            yield page
            request.page_token = getattr(page, "next_page_token")
            if not request.page_token:
                return

    def _delete(self, name: str, request: Any, resource: object, get: Callable[..., Any]) -> None:
        """Deletes by uid as well as name, so that a retry never deletes a newer resource of the same name."""
        try:
            request.uid = getattr(resource, "uid", "") or get(request.name).uid
        except IrdError as error:
            if error.code == grpc.StatusCode.NOT_FOUND:
                request.uid = "none"  # Matches nothing, so the error is the server's own.
            elif error.code != grpc.StatusCode.DATA_LOSS:
                raise
        method, attempts = self._method("unary_unary", name, Empty), 0

        def attempt(left: float) -> None:
            nonlocal attempts
            attempts += 1
            method(request, left)

        try:
            self._retry(attempt, self.timeout)
        except IrdError as error:
            # NOT_FOUND on a retry is success: an earlier attempt may have deleted it and lost the reply.
            if error.code != grpc.StatusCode.NOT_FOUND or attempts == 1 or request.uid == "none":
                raise
