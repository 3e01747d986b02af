from ird.v1 import error_pb2 as _error_pb2
from ird.v1 import mdp_pb2 as _mdp_pb2
from ird.v1 import perception_pb2 as _perception_pb2
from ird.v1 import plan_pb2 as _plan_pb2
from ird.v1 import route_pb2 as _route_pb2
from ird.v1 import target_pb2 as _target_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CellChange(_message.Message):
    __slots__ = ["blocked", "cell", "features", "lifetime", "pose"]
    class FeaturesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    BLOCKED_FIELD_NUMBER: _ClassVar[int]
    CELL_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    LIFETIME_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    blocked: bool
    cell: _mdp_pb2.Cell
    features: _containers.ScalarMap[str, float]
    lifetime: float
    pose: _mdp_pb2.Pose
    def __init__(self, cell: _Optional[_Union[_mdp_pb2.Cell, _Mapping]] = ..., pose: _Optional[_Union[_mdp_pb2.Pose, _Mapping]] = ..., features: _Optional[_Mapping[str, float]] = ..., blocked: bool = ..., lifetime: _Optional[float] = ...) -> None: ...

class ControlRequest(_message.Message):
    __slots__ = ["cell", "changes", "clear", "earlier_reports", "goal", "memory", "patches", "perception", "plan", "pose", "route", "send_memory", "state", "step", "target", "time", "waypoint_count"]
    class MemoryEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: bytes
        def __init__(self, key: _Optional[int] = ..., value: _Optional[bytes] = ...) -> None: ...
    CELL_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    CLEAR_FIELD_NUMBER: _ClassVar[int]
    EARLIER_REPORTS_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    PATCHES_FIELD_NUMBER: _ClassVar[int]
    PERCEPTION_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    ROUTE_FIELD_NUMBER: _ClassVar[int]
    SEND_MEMORY_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    WAYPOINT_COUNT_FIELD_NUMBER: _ClassVar[int]
    cell: _mdp_pb2.Cell
    changes: _containers.RepeatedCompositeFieldContainer[CellChange]
    clear: bool
    earlier_reports: _containers.RepeatedCompositeFieldContainer[ControlRequest]
    goal: Goal
    memory: _containers.ScalarMap[int, bytes]
    patches: _containers.RepeatedCompositeFieldContainer[_perception_pb2.Patch]
    perception: _perception_pb2.Perception
    plan: _plan_pb2.PlanRequest
    pose: _mdp_pb2.Pose
    route: _route_pb2.PlanRouteRequest
    send_memory: bool
    state: int
    step: int
    target: _target_pb2.PlanToTargetRequest
    time: float
    waypoint_count: int
    def __init__(self, plan: _Optional[_Union[_plan_pb2.PlanRequest, _Mapping]] = ..., route: _Optional[_Union[_route_pb2.PlanRouteRequest, _Mapping]] = ..., target: _Optional[_Union[_target_pb2.PlanToTargetRequest, _Mapping]] = ..., state: _Optional[int] = ..., cell: _Optional[_Union[_mdp_pb2.Cell, _Mapping]] = ..., pose: _Optional[_Union[_mdp_pb2.Pose, _Mapping]] = ..., step: _Optional[int] = ..., waypoint_count: _Optional[int] = ..., goal: _Optional[_Union[Goal, _Mapping]] = ..., clear: bool = ..., patches: _Optional[_Iterable[_Union[_perception_pb2.Patch, _Mapping]]] = ..., changes: _Optional[_Iterable[_Union[CellChange, _Mapping]]] = ..., time: _Optional[float] = ..., earlier_reports: _Optional[_Iterable[_Union[ControlRequest, _Mapping]]] = ..., perception: _Optional[_Union[_perception_pb2.Perception, _Mapping]] = ..., send_memory: bool = ..., memory: _Optional[_Mapping[int, bytes]] = ...) -> None: ...

class ControlResponse(_message.Message):
    __slots__ = ["memory", "move", "rejected", "replanned", "revision", "stop", "unconfirmed_seconds"]
    class MemoryEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: bytes
        def __init__(self, key: _Optional[int] = ..., value: _Optional[bytes] = ...) -> None: ...
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    REJECTED_FIELD_NUMBER: _ClassVar[int]
    REPLANNED_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    STOP_FIELD_NUMBER: _ClassVar[int]
    UNCONFIRMED_SECONDS_FIELD_NUMBER: _ClassVar[int]
    memory: _containers.ScalarMap[int, bytes]
    move: Move
    rejected: _containers.RepeatedCompositeFieldContainer[_error_pb2.Error]
    replanned: bool
    revision: int
    stop: Stop
    unconfirmed_seconds: float
    def __init__(self, move: _Optional[_Union[Move, _Mapping]] = ..., stop: _Optional[_Union[Stop, _Mapping]] = ..., replanned: bool = ..., rejected: _Optional[_Iterable[_Union[_error_pb2.Error, _Mapping]]] = ..., memory: _Optional[_Mapping[int, bytes]] = ..., unconfirmed_seconds: _Optional[float] = ..., revision: _Optional[int] = ...) -> None: ...

class Goal(_message.Message):
    __slots__ = ["place", "tolerance", "via"]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    TOLERANCE_FIELD_NUMBER: _ClassVar[int]
    VIA_FIELD_NUMBER: _ClassVar[int]
    place: _mdp_pb2.Place
    tolerance: float
    via: _containers.RepeatedCompositeFieldContainer[_mdp_pb2.Place]
    def __init__(self, place: _Optional[_Union[_mdp_pb2.Place, _Mapping]] = ..., tolerance: _Optional[float] = ..., via: _Optional[_Iterable[_Union[_mdp_pb2.Place, _Mapping]]] = ...) -> None: ...

class Move(_message.Message):
    __slots__ = ["action", "action_probabilities", "cells", "escaping", "poses", "remaining_cost"]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    ACTION_PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    CELLS_FIELD_NUMBER: _ClassVar[int]
    ESCAPING_FIELD_NUMBER: _ClassVar[int]
    POSES_FIELD_NUMBER: _ClassVar[int]
    REMAINING_COST_FIELD_NUMBER: _ClassVar[int]
    action: int
    action_probabilities: _containers.RepeatedScalarFieldContainer[float]
    cells: _containers.RepeatedCompositeFieldContainer[_mdp_pb2.Cell]
    escaping: bool
    poses: _containers.RepeatedCompositeFieldContainer[_mdp_pb2.Pose]
    remaining_cost: float
    def __init__(self, action: _Optional[int] = ..., action_probabilities: _Optional[_Iterable[float]] = ..., cells: _Optional[_Iterable[_Union[_mdp_pb2.Cell, _Mapping]]] = ..., poses: _Optional[_Iterable[_Union[_mdp_pb2.Pose, _Mapping]]] = ..., remaining_cost: _Optional[float] = ..., escaping: bool = ...) -> None: ...

class RememberedTrip(_message.Message):
    __slots__ = ["came_from", "goal", "via_passed"]
    CAME_FROM_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    VIA_PASSED_FIELD_NUMBER: _ClassVar[int]
    came_from: _mdp_pb2.Pose
    goal: Goal
    via_passed: int
    def __init__(self, goal: _Optional[_Union[Goal, _Mapping]] = ..., via_passed: _Optional[int] = ..., came_from: _Optional[_Union[_mdp_pb2.Pose, _Mapping]] = ...) -> None: ...

class Stop(_message.Message):
    __slots__ = ["message", "reason", "unfamiliar_features"]
    class Reason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    REASON_ARRIVED: Stop.Reason
    REASON_BAD_POSITION: Stop.Reason
    REASON_BAD_REPORT: Stop.Reason
    REASON_DEPLOYMENT: Stop.Reason
    REASON_EPISODE_OVER: Stop.Reason
    REASON_FIELD_NUMBER: _ClassVar[int]
    REASON_NO_WAY: Stop.Reason
    REASON_UNFAMILIAR: Stop.Reason
    REASON_UNSPECIFIED: Stop.Reason
    UNFAMILIAR_FEATURES_FIELD_NUMBER: _ClassVar[int]
    message: str
    reason: Stop.Reason
    unfamiliar_features: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, reason: _Optional[_Union[Stop.Reason, str]] = ..., message: _Optional[str] = ..., unfamiliar_features: _Optional[_Iterable[str]] = ...) -> None: ...
