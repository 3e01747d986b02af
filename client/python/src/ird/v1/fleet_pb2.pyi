from google.protobuf import timestamp_pb2 as _timestamp_pb2
from ird.v1 import control_pb2 as _control_pb2
from ird.v1 import mdp_pb2 as _mdp_pb2
from ird.v1 import reward_pb2 as _reward_pb2
from ird.v1 import route_pb2 as _route_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Encounter(_message.Message):
    __slots__ = ["at_end", "detour_count", "detour_length", "features", "first_time", "grounds", "id", "last_time", "polygon", "reason", "sensed", "state", "stop_count", "visits"]
    class State(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    class Visit(_message.Message):
        __slots__ = ["detour_length", "robot", "stopped", "trip"]
        DETOUR_LENGTH_FIELD_NUMBER: _ClassVar[int]
        ROBOT_FIELD_NUMBER: _ClassVar[int]
        STOPPED_FIELD_NUMBER: _ClassVar[int]
        TRIP_FIELD_NUMBER: _ClassVar[int]
        detour_length: float
        robot: str
        stopped: bool
        trip: int
        def __init__(self, robot: _Optional[str] = ..., stopped: bool = ..., detour_length: _Optional[float] = ..., trip: _Optional[int] = ...) -> None: ...
    AT_END_FIELD_NUMBER: _ClassVar[int]
    DETOUR_COUNT_FIELD_NUMBER: _ClassVar[int]
    DETOUR_LENGTH_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    FIRST_TIME_FIELD_NUMBER: _ClassVar[int]
    GROUNDS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LAST_TIME_FIELD_NUMBER: _ClassVar[int]
    POLYGON_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    SENSED_FIELD_NUMBER: _ClassVar[int]
    STATE_CLOSED: Encounter.State
    STATE_FIELD_NUMBER: _ClassVar[int]
    STATE_FORBIDDEN: Encounter.State
    STATE_OPEN: Encounter.State
    STATE_UNSPECIFIED: Encounter.State
    STOP_COUNT_FIELD_NUMBER: _ClassVar[int]
    VISITS_FIELD_NUMBER: _ClassVar[int]
    at_end: bool
    detour_count: int
    detour_length: float
    features: _containers.RepeatedScalarFieldContainer[str]
    first_time: _timestamp_pb2.Timestamp
    grounds: _containers.RepeatedCompositeFieldContainer[_reward_pb2.Weights]
    id: str
    last_time: _timestamp_pb2.Timestamp
    polygon: _containers.RepeatedCompositeFieldContainer[_mdp_pb2.Pose]
    reason: str
    sensed: bool
    state: Encounter.State
    stop_count: int
    visits: _containers.RepeatedCompositeFieldContainer[Encounter.Visit]
    def __init__(self, id: _Optional[str] = ..., state: _Optional[_Union[Encounter.State, str]] = ..., features: _Optional[_Iterable[str]] = ..., reason: _Optional[str] = ..., polygon: _Optional[_Iterable[_Union[_mdp_pb2.Pose, _Mapping]]] = ..., sensed: bool = ..., first_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., last_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., visits: _Optional[_Iterable[_Union[Encounter.Visit, _Mapping]]] = ..., stop_count: _Optional[int] = ..., detour_count: _Optional[int] = ..., detour_length: _Optional[float] = ..., grounds: _Optional[_Iterable[_Union[_reward_pb2.Weights, _Mapping]]] = ..., at_end: bool = ...) -> None: ...

class ListEncountersRequest(_message.Message):
    __slots__ = ["deployment", "include_closed"]
    DEPLOYMENT_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_CLOSED_FIELD_NUMBER: _ClassVar[int]
    deployment: str
    include_closed: bool
    def __init__(self, deployment: _Optional[str] = ..., include_closed: bool = ...) -> None: ...

class ListEncountersResponse(_message.Message):
    __slots__ = ["encounters"]
    ENCOUNTERS_FIELD_NUMBER: _ClassVar[int]
    encounters: _containers.RepeatedCompositeFieldContainer[Encounter]
    def __init__(self, encounters: _Optional[_Iterable[_Union[Encounter, _Mapping]]] = ...) -> None: ...

class ListRobotsRequest(_message.Message):
    __slots__ = ["deployment"]
    DEPLOYMENT_FIELD_NUMBER: _ClassVar[int]
    deployment: str
    def __init__(self, deployment: _Optional[str] = ...) -> None: ...

class ListRobotsResponse(_message.Message):
    __slots__ = ["robots"]
    ROBOTS_FIELD_NUMBER: _ClassVar[int]
    robots: _containers.RepeatedCompositeFieldContainer[RobotStatus]
    def __init__(self, robots: _Optional[_Iterable[_Union[RobotStatus, _Mapping]]] = ...) -> None: ...

class RobotStatus(_message.Message):
    __slots__ = ["cell", "pose", "revision", "robot", "state", "stop", "update_time"]
    CELL_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    ROBOT_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    STOP_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TIME_FIELD_NUMBER: _ClassVar[int]
    cell: _mdp_pb2.Cell
    pose: _mdp_pb2.Pose
    revision: int
    robot: str
    state: int
    stop: _control_pb2.Stop
    update_time: _timestamp_pb2.Timestamp
    def __init__(self, robot: _Optional[str] = ..., state: _Optional[int] = ..., cell: _Optional[_Union[_mdp_pb2.Cell, _Mapping]] = ..., pose: _Optional[_Union[_mdp_pb2.Pose, _Mapping]] = ..., stop: _Optional[_Union[_control_pb2.Stop, _Mapping]] = ..., revision: _Optional[int] = ..., update_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class StoredRoster(_message.Message):
    __slots__ = ["robots", "update_time"]
    ROBOTS_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TIME_FIELD_NUMBER: _ClassVar[int]
    robots: _containers.RepeatedCompositeFieldContainer[RobotStatus]
    update_time: _timestamp_pb2.Timestamp
    def __init__(self, robots: _Optional[_Iterable[_Union[RobotStatus, _Mapping]]] = ..., update_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class StoredTrip(_message.Message):
    __slots__ = ["request", "update_time"]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TIME_FIELD_NUMBER: _ClassVar[int]
    request: _route_pb2.PlanRouteRequest
    update_time: _timestamp_pb2.Timestamp
    def __init__(self, request: _Optional[_Union[_route_pb2.PlanRouteRequest, _Mapping]] = ..., update_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...
