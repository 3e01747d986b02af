"""The two client libraries behind one face."""

import os
import subprocess

import grpc

import ird
from ird.v1.control_pb2 import ControlRequest, ControlResponse
from ird.v1.error_pb2 import Error


class Python:
    def __init__(self, address, retry_for=100, keepalive=10):
        self.client, self.pid = ird.Client(address, retry_for=retry_for, keepalive=keepalive), os.getpid()
        self.stream = None

    def open(self, opening, timeout=100):
        self.stream, self.timeout = ird.ControlStream(self.client, opening), timeout

    def step(self, position=None, changes=(), **report):
        return self.stream.step(position, changes, timeout=self.timeout, **report)

    @property
    def resumptions(self):
        return self.stream.resumptions

    def delete(self, name):
        self.client.delete_mdp(name)

    def names(self):
        return [mdp.name for mdp in self.client.list_mdps()]

    def close(self):
        if self.stream is not None:
            self.stream.close()
        self.client.close()


class Cpp:
    def __init__(self, address, retry_for=100, keepalive=10):
        self.process = subprocess.Popen(["client_driver", str(retry_for), str(keepalive)], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, text=True, env=os.environ | {"IRD_SERVER": address})
        self.pid = self.process.pid

    def _do(self, verb, payload=b"", timeout=0):
        print(verb, timeout, "x" + payload.hex(), file=self.process.stdin, flush=True)
        code, resumptions, reply = self.process.stdout.readline().split()
        self.resumptions, reply = int(resumptions), bytes.fromhex(reply[1:])
        if code != "0":
            error = Error.FromString(reply)
            raise ird.IrdError(next(one for one in grpc.StatusCode if one.value[0] == int(code)), error.message, error)
        return reply

    def open(self, opening, timeout=100):
        self._do("open", opening.SerializeToString(), timeout)

    def step(self, position=None, changes=(), waypoint_count=1, **report):
        if position is not None:
            report["pose" if isinstance(position, ird.Pose) else "cell"] = position
        request = ControlRequest(changes=changes, waypoint_count=waypoint_count, **report)
        return ControlResponse.FromString(self._do("step", request.SerializeToString()))

    def delete(self, name):
        self._do("delete", name.encode())

    def names(self):
        return self._do("list").decode().split()

    def close(self):
        self.process.communicate()
        assert self.process.returncode == 0
