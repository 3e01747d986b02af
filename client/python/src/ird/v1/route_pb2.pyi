from ird.v1 import mdp_pb2 as _mdp_pb2
from ird.v1 import reward_pb2 as _reward_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class PlanRouteRequest(_message.Message):
    __slots__ = ["allow_partial", "allow_unfamiliar", "deployment", "exact", "explain", "goal", "goal_pose", "goal_tolerance", "inline_mdp", "margin", "mdp", "reward", "risk", "robot", "robot_radius", "start", "start_pose", "via"]
    ALLOW_PARTIAL_FIELD_NUMBER: _ClassVar[int]
    ALLOW_UNFAMILIAR_FIELD_NUMBER: _ClassVar[int]
    DEPLOYMENT_FIELD_NUMBER: _ClassVar[int]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    GOAL_POSE_FIELD_NUMBER: _ClassVar[int]
    GOAL_TOLERANCE_FIELD_NUMBER: _ClassVar[int]
    INLINE_MDP_FIELD_NUMBER: _ClassVar[int]
    MARGIN_FIELD_NUMBER: _ClassVar[int]
    MDP_FIELD_NUMBER: _ClassVar[int]
    REWARD_FIELD_NUMBER: _ClassVar[int]
    RISK_FIELD_NUMBER: _ClassVar[int]
    ROBOT_FIELD_NUMBER: _ClassVar[int]
    ROBOT_RADIUS_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    START_POSE_FIELD_NUMBER: _ClassVar[int]
    VIA_FIELD_NUMBER: _ClassVar[int]
    allow_partial: bool
    allow_unfamiliar: bool
    deployment: str
    exact: bool
    explain: bool
    goal: _mdp_pb2.Cell
    goal_pose: _mdp_pb2.Pose
    goal_tolerance: float
    inline_mdp: _mdp_pb2.Mdp
    margin: float
    mdp: str
    reward: _reward_pb2.Reward
    risk: _reward_pb2.Risk
    robot: str
    robot_radius: float
    start: _mdp_pb2.Cell
    start_pose: _mdp_pb2.Pose
    via: _containers.RepeatedCompositeFieldContainer[_mdp_pb2.Place]
    def __init__(self, mdp: _Optional[str] = ..., inline_mdp: _Optional[_Union[_mdp_pb2.Mdp, _Mapping]] = ..., deployment: _Optional[str] = ..., reward: _Optional[_Union[_reward_pb2.Reward, _Mapping]] = ..., risk: _Optional[_Union[_reward_pb2.Risk, _Mapping]] = ..., start: _Optional[_Union[_mdp_pb2.Cell, _Mapping]] = ..., start_pose: _Optional[_Union[_mdp_pb2.Pose, _Mapping]] = ..., goal: _Optional[_Union[_mdp_pb2.Cell, _Mapping]] = ..., goal_pose: _Optional[_Union[_mdp_pb2.Pose, _Mapping]] = ..., allow_unfamiliar: bool = ..., robot_radius: _Optional[float] = ..., allow_partial: bool = ..., exact: bool = ..., margin: _Optional[float] = ..., goal_tolerance: _Optional[float] = ..., via: _Optional[_Iterable[_Union[_mdp_pb2.Place, _Mapping]]] = ..., explain: bool = ..., robot: _Optional[str] = ...) -> None: ...

class PlanRouteResponse(_message.Message):
    __slots__ = ["cells", "cost", "escape_moves", "explanation", "length", "partial", "poses", "revision", "unconfirmed_seconds", "unfamiliar_features", "unfamiliar_reason"]
    CELLS_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    ESCAPE_MOVES_FIELD_NUMBER: _ClassVar[int]
    EXPLANATION_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_FIELD_NUMBER: _ClassVar[int]
    POSES_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    UNCONFIRMED_SECONDS_FIELD_NUMBER: _ClassVar[int]
    UNFAMILIAR_FEATURES_FIELD_NUMBER: _ClassVar[int]
    UNFAMILIAR_REASON_FIELD_NUMBER: _ClassVar[int]
    cells: _containers.RepeatedCompositeFieldContainer[_mdp_pb2.Cell]
    cost: float
    escape_moves: int
    explanation: RouteExplanation
    length: float
    partial: bool
    poses: _containers.RepeatedCompositeFieldContainer[_mdp_pb2.Pose]
    revision: int
    unconfirmed_seconds: float
    unfamiliar_features: _containers.RepeatedScalarFieldContainer[str]
    unfamiliar_reason: str
    def __init__(self, cells: _Optional[_Iterable[_Union[_mdp_pb2.Cell, _Mapping]]] = ..., cost: _Optional[float] = ..., poses: _Optional[_Iterable[_Union[_mdp_pb2.Pose, _Mapping]]] = ..., length: _Optional[float] = ..., partial: bool = ..., unfamiliar_features: _Optional[_Iterable[str]] = ..., escape_moves: _Optional[int] = ..., unfamiliar_reason: _Optional[str] = ..., unconfirmed_seconds: _Optional[float] = ..., explanation: _Optional[_Union[RouteExplanation, _Mapping]] = ..., revision: _Optional[int] = ...) -> None: ...

class RateCellsRequest(_message.Message):
    __slots__ = ["deployment", "inline_mdp", "mdp", "reward", "risk"]
    DEPLOYMENT_FIELD_NUMBER: _ClassVar[int]
    INLINE_MDP_FIELD_NUMBER: _ClassVar[int]
    MDP_FIELD_NUMBER: _ClassVar[int]
    REWARD_FIELD_NUMBER: _ClassVar[int]
    RISK_FIELD_NUMBER: _ClassVar[int]
    deployment: str
    inline_mdp: _mdp_pb2.Mdp
    mdp: str
    reward: _reward_pb2.Reward
    risk: _reward_pb2.Risk
    def __init__(self, mdp: _Optional[str] = ..., inline_mdp: _Optional[_Union[_mdp_pb2.Mdp, _Mapping]] = ..., deployment: _Optional[str] = ..., reward: _Optional[_Union[_reward_pb2.Reward, _Mapping]] = ..., risk: _Optional[_Union[_reward_pb2.Risk, _Mapping]] = ...) -> None: ...

class RateCellsResponse(_message.Message):
    __slots__ = ["frame", "height", "rates", "revision", "verdicts", "width"]
    class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    FRAME_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    RATES_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    VERDICTS_FIELD_NUMBER: _ClassVar[int]
    VERDICT_KEEP_OUT: RateCellsResponse.Verdict
    VERDICT_UNFAMILIAR: RateCellsResponse.Verdict
    VERDICT_UNSPECIFIED: RateCellsResponse.Verdict
    VERDICT_WALL: RateCellsResponse.Verdict
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    frame: _mdp_pb2.MapFrame
    height: int
    rates: _containers.RepeatedScalarFieldContainer[float]
    revision: int
    verdicts: bytes
    width: int
    def __init__(self, width: _Optional[int] = ..., height: _Optional[int] = ..., frame: _Optional[_Union[_mdp_pb2.MapFrame, _Mapping]] = ..., rates: _Optional[_Iterable[float]] = ..., verdicts: _Optional[bytes] = ..., revision: _Optional[int] = ...) -> None: ...

class RouteExplanation(_message.Message):
    __slots__ = ["detours", "least_clearance", "terrains"]
    class Clearance(_message.Message):
        __slots__ = ["cell", "length", "pose"]
        CELL_FIELD_NUMBER: _ClassVar[int]
        LENGTH_FIELD_NUMBER: _ClassVar[int]
        POSE_FIELD_NUMBER: _ClassVar[int]
        cell: _mdp_pb2.Cell
        length: float
        pose: _mdp_pb2.Pose
        def __init__(self, length: _Optional[float] = ..., cell: _Optional[_Union[_mdp_pb2.Cell, _Mapping]] = ..., pose: _Optional[_Union[_mdp_pb2.Pose, _Mapping]] = ...) -> None: ...
    class Detour(_message.Message):
        __slots__ = ["cell", "extra_length", "keep_out", "one_way", "pose", "terrains", "unfamiliar_features", "unfamiliar_reason"]
        CELL_FIELD_NUMBER: _ClassVar[int]
        EXTRA_LENGTH_FIELD_NUMBER: _ClassVar[int]
        KEEP_OUT_FIELD_NUMBER: _ClassVar[int]
        ONE_WAY_FIELD_NUMBER: _ClassVar[int]
        POSE_FIELD_NUMBER: _ClassVar[int]
        TERRAINS_FIELD_NUMBER: _ClassVar[int]
        UNFAMILIAR_FEATURES_FIELD_NUMBER: _ClassVar[int]
        UNFAMILIAR_REASON_FIELD_NUMBER: _ClassVar[int]
        cell: _mdp_pb2.Cell
        extra_length: float
        keep_out: bool
        one_way: bool
        pose: _mdp_pb2.Pose
        terrains: _containers.RepeatedScalarFieldContainer[str]
        unfamiliar_features: _containers.RepeatedScalarFieldContainer[str]
        unfamiliar_reason: str
        def __init__(self, extra_length: _Optional[float] = ..., cell: _Optional[_Union[_mdp_pb2.Cell, _Mapping]] = ..., pose: _Optional[_Union[_mdp_pb2.Pose, _Mapping]] = ..., terrains: _Optional[_Iterable[str]] = ..., unfamiliar_features: _Optional[_Iterable[str]] = ..., unfamiliar_reason: _Optional[str] = ..., keep_out: bool = ..., one_way: bool = ...) -> None: ...
    class Terrain(_message.Message):
        __slots__ = ["cost", "length", "name"]
        COST_FIELD_NUMBER: _ClassVar[int]
        LENGTH_FIELD_NUMBER: _ClassVar[int]
        NAME_FIELD_NUMBER: _ClassVar[int]
        cost: float
        length: float
        name: str
        def __init__(self, name: _Optional[str] = ..., length: _Optional[float] = ..., cost: _Optional[float] = ...) -> None: ...
    DETOURS_FIELD_NUMBER: _ClassVar[int]
    LEAST_CLEARANCE_FIELD_NUMBER: _ClassVar[int]
    TERRAINS_FIELD_NUMBER: _ClassVar[int]
    detours: _containers.RepeatedCompositeFieldContainer[RouteExplanation.Detour]
    least_clearance: RouteExplanation.Clearance
    terrains: _containers.RepeatedCompositeFieldContainer[RouteExplanation.Terrain]
    def __init__(self, terrains: _Optional[_Iterable[_Union[RouteExplanation.Terrain, _Mapping]]] = ..., least_clearance: _Optional[_Union[RouteExplanation.Clearance, _Mapping]] = ..., detours: _Optional[_Iterable[_Union[RouteExplanation.Detour, _Mapping]]] = ...) -> None: ...
