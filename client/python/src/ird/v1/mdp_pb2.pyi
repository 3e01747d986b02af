from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Cell(_message.Message):
    __slots__ = ["x", "y"]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    x: int
    y: int
    def __init__(self, x: _Optional[int] = ..., y: _Optional[int] = ...) -> None: ...

class Feature(_message.Message):
    __slots__ = ["name", "values"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    name: str
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, name: _Optional[str] = ..., values: _Optional[_Iterable[float]] = ...) -> None: ...

class Grid(_message.Message):
    __slots__ = ["diagonal", "frame", "layers", "rows", "slip", "start", "terrains"]
    DIAGONAL_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    SLIP_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    TERRAINS_FIELD_NUMBER: _ClassVar[int]
    diagonal: bool
    frame: MapFrame
    layers: _containers.RepeatedCompositeFieldContainer[Feature]
    rows: _containers.RepeatedScalarFieldContainer[str]
    slip: float
    start: Cell
    terrains: _containers.RepeatedCompositeFieldContainer[Terrain]
    def __init__(self, rows: _Optional[_Iterable[str]] = ..., terrains: _Optional[_Iterable[_Union[Terrain, _Mapping]]] = ..., layers: _Optional[_Iterable[_Union[Feature, _Mapping]]] = ..., start: _Optional[_Union[Cell, _Mapping]] = ..., diagonal: bool = ..., slip: _Optional[float] = ..., frame: _Optional[_Union[MapFrame, _Mapping]] = ...) -> None: ...

class MapFrame(_message.Message):
    __slots__ = ["origin", "resolution"]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    RESOLUTION_FIELD_NUMBER: _ClassVar[int]
    origin: Pose
    resolution: float
    def __init__(self, resolution: _Optional[float] = ..., origin: _Optional[_Union[Pose, _Mapping]] = ...) -> None: ...

class Mdp(_message.Message):
    __slots__ = ["create_time", "discount", "grid", "horizon", "name", "summary", "tabular", "uid"]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    DISCOUNT_FIELD_NUMBER: _ClassVar[int]
    GRID_FIELD_NUMBER: _ClassVar[int]
    HORIZON_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TABULAR_FIELD_NUMBER: _ClassVar[int]
    UID_FIELD_NUMBER: _ClassVar[int]
    create_time: _timestamp_pb2.Timestamp
    discount: float
    grid: Grid
    horizon: int
    name: str
    summary: MdpSummary
    tabular: Tabular
    uid: str
    def __init__(self, name: _Optional[str] = ..., horizon: _Optional[int] = ..., tabular: _Optional[_Union[Tabular, _Mapping]] = ..., grid: _Optional[_Union[Grid, _Mapping]] = ..., uid: _Optional[str] = ..., summary: _Optional[_Union[MdpSummary, _Mapping]] = ..., discount: _Optional[float] = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class MdpSummary(_message.Message):
    __slots__ = ["action_count", "feature_names", "height", "horizon", "site", "state_count", "width"]
    ACTION_COUNT_FIELD_NUMBER: _ClassVar[int]
    FEATURE_NAMES_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    HORIZON_FIELD_NUMBER: _ClassVar[int]
    SITE_FIELD_NUMBER: _ClassVar[int]
    STATE_COUNT_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    action_count: int
    feature_names: _containers.RepeatedScalarFieldContainer[str]
    height: int
    horizon: int
    site: bool
    state_count: int
    width: int
    def __init__(self, state_count: _Optional[int] = ..., action_count: _Optional[int] = ..., horizon: _Optional[int] = ..., feature_names: _Optional[_Iterable[str]] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., site: bool = ...) -> None: ...

class Place(_message.Message):
    __slots__ = ["cell", "pose"]
    CELL_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    cell: Cell
    pose: Pose
    def __init__(self, cell: _Optional[_Union[Cell, _Mapping]] = ..., pose: _Optional[_Union[Pose, _Mapping]] = ...) -> None: ...

class Pose(_message.Message):
    __slots__ = ["x", "y", "yaw"]
    X_FIELD_NUMBER: _ClassVar[int]
    YAW_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    x: float
    y: float
    yaw: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ..., yaw: _Optional[float] = ...) -> None: ...

class Tabular(_message.Message):
    __slots__ = ["action_count", "actions", "features", "goals", "initial_distribution", "next_states", "probabilities", "state_count", "states", "terminals"]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    ACTION_COUNT_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    GOALS_FIELD_NUMBER: _ClassVar[int]
    INITIAL_DISTRIBUTION_FIELD_NUMBER: _ClassVar[int]
    NEXT_STATES_FIELD_NUMBER: _ClassVar[int]
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    STATE_COUNT_FIELD_NUMBER: _ClassVar[int]
    TERMINALS_FIELD_NUMBER: _ClassVar[int]
    action_count: int
    actions: _containers.RepeatedScalarFieldContainer[int]
    features: _containers.RepeatedCompositeFieldContainer[Feature]
    goals: _containers.RepeatedScalarFieldContainer[int]
    initial_distribution: _containers.RepeatedScalarFieldContainer[float]
    next_states: _containers.RepeatedScalarFieldContainer[int]
    probabilities: _containers.RepeatedScalarFieldContainer[float]
    state_count: int
    states: _containers.RepeatedScalarFieldContainer[int]
    terminals: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, state_count: _Optional[int] = ..., action_count: _Optional[int] = ..., states: _Optional[_Iterable[int]] = ..., actions: _Optional[_Iterable[int]] = ..., next_states: _Optional[_Iterable[int]] = ..., probabilities: _Optional[_Iterable[float]] = ..., initial_distribution: _Optional[_Iterable[float]] = ..., features: _Optional[_Iterable[_Union[Feature, _Mapping]]] = ..., goals: _Optional[_Iterable[int]] = ..., terminals: _Optional[_Iterable[int]] = ...) -> None: ...

class Terrain(_message.Message):
    __slots__ = ["blocked", "features", "goal", "keep_out", "one_way", "symbol", "terminal"]
    class FeaturesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    BLOCKED_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    KEEP_OUT_FIELD_NUMBER: _ClassVar[int]
    ONE_WAY_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    TERMINAL_FIELD_NUMBER: _ClassVar[int]
    blocked: bool
    features: _containers.ScalarMap[str, float]
    goal: bool
    keep_out: bool
    one_way: float
    symbol: str
    terminal: bool
    def __init__(self, symbol: _Optional[str] = ..., features: _Optional[_Mapping[str, float]] = ..., blocked: bool = ..., goal: bool = ..., keep_out: bool = ..., one_way: _Optional[float] = ..., terminal: bool = ...) -> None: ...
