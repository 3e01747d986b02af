from google.protobuf import empty_pb2 as _empty_pb2
from ird.v1 import answer_pb2 as _answer_pb2
from ird.v1 import control_pb2 as _control_pb2
from ird.v1 import deployment_pb2 as _deployment_pb2
from ird.v1 import fleet_pb2 as _fleet_pb2
from ird.v1 import mdp_pb2 as _mdp_pb2
from ird.v1 import plan_pb2 as _plan_pb2
from ird.v1 import posterior_pb2 as _posterior_pb2
from ird.v1 import question_pb2 as _question_pb2
from ird.v1 import resources_pb2 as _resources_pb2
from ird.v1 import reward_pb2 as _reward_pb2
from ird.v1 import route_pb2 as _route_pb2
from ird.v1 import target_pb2 as _target_pb2
from google.protobuf import descriptor as _descriptor
from typing import ClassVar as _ClassVar

DESCRIPTOR: _descriptor.FileDescriptor
