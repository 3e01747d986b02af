from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

BASELINE_INITIAL_STATE: Baseline
BASELINE_LOG_PARTITION: Baseline
BASELINE_NONE: Baseline
BASELINE_TRAINING_FEATURES: Baseline
BASELINE_UNSPECIFIED: Baseline
DESCRIPTOR: _descriptor.FileDescriptor
RISK_SCOPE_STEP: RiskScope
RISK_SCOPE_TRAJECTORY: RiskScope
RISK_SCOPE_UNSPECIFIED: RiskScope

class Choice(_message.Message):
    __slots__ = ["beta", "rejected", "slip_rate"]
    BETA_FIELD_NUMBER: _ClassVar[int]
    REJECTED_FIELD_NUMBER: _ClassVar[int]
    SLIP_RATE_FIELD_NUMBER: _ClassVar[int]
    beta: float
    rejected: _containers.RepeatedCompositeFieldContainer[Weights]
    slip_rate: float
    def __init__(self, rejected: _Optional[_Iterable[_Union[Weights, _Mapping]]] = ..., beta: _Optional[float] = ..., slip_rate: _Optional[float] = ...) -> None: ...

class DerivedMdp(_message.Message):
    __slots__ = ["horizon", "state_count", "tile_size", "unpriced_features"]
    HORIZON_FIELD_NUMBER: _ClassVar[int]
    STATE_COUNT_FIELD_NUMBER: _ClassVar[int]
    TILE_SIZE_FIELD_NUMBER: _ClassVar[int]
    UNPRICED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    horizon: int
    state_count: int
    tile_size: int
    unpriced_features: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, state_count: _Optional[int] = ..., horizon: _Optional[int] = ..., tile_size: _Optional[int] = ..., unpriced_features: _Optional[_Iterable[str]] = ...) -> None: ...

class ProxyReward(_message.Message):
    __slots__ = ["choice", "create_time", "derived_mdp", "expected_features", "log_partition", "name", "price_list", "rationality", "table", "uid", "unmapped_features", "unnamed_are_zero", "unpriced_features", "weights"]
    class ExpectedFeaturesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    CHOICE_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    DERIVED_MDP_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    LOG_PARTITION_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PRICE_LIST_FIELD_NUMBER: _ClassVar[int]
    RATIONALITY_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    UID_FIELD_NUMBER: _ClassVar[int]
    UNMAPPED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    UNNAMED_ARE_ZERO_FIELD_NUMBER: _ClassVar[int]
    UNPRICED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    choice: Choice
    create_time: _timestamp_pb2.Timestamp
    derived_mdp: DerivedMdp
    expected_features: _containers.ScalarMap[str, float]
    log_partition: float
    name: str
    price_list: bool
    rationality: float
    table: RewardTable
    uid: str
    unmapped_features: _containers.RepeatedScalarFieldContainer[str]
    unnamed_are_zero: bool
    unpriced_features: _containers.RepeatedScalarFieldContainer[str]
    weights: Weights
    def __init__(self, name: _Optional[str] = ..., weights: _Optional[_Union[Weights, _Mapping]] = ..., table: _Optional[_Union[RewardTable, _Mapping]] = ..., rationality: _Optional[float] = ..., choice: _Optional[_Union[Choice, _Mapping]] = ..., expected_features: _Optional[_Mapping[str, float]] = ..., log_partition: _Optional[float] = ..., uid: _Optional[str] = ..., derived_mdp: _Optional[_Union[DerivedMdp, _Mapping]] = ..., price_list: bool = ..., unnamed_are_zero: bool = ..., unpriced_features: _Optional[_Iterable[str]] = ..., unmapped_features: _Optional[_Iterable[str]] = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Reward(_message.Message):
    __slots__ = ["posterior", "table", "weights"]
    POSTERIOR_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    posterior: str
    table: RewardTable
    weights: Weights
    def __init__(self, posterior: _Optional[str] = ..., weights: _Optional[_Union[Weights, _Mapping]] = ..., table: _Optional[_Union[RewardTable, _Mapping]] = ...) -> None: ...

class RewardTable(_message.Message):
    __slots__ = ["values"]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, values: _Optional[_Iterable[float]] = ...) -> None: ...

class Risk(_message.Message):
    __slots__ = ["alpha", "baseline", "disable_fence", "scope", "touch_tolerance", "zero_layers"]
    ALPHA_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    DISABLE_FENCE_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    TOUCH_TOLERANCE_FIELD_NUMBER: _ClassVar[int]
    ZERO_LAYERS_FIELD_NUMBER: _ClassVar[int]
    alpha: float
    baseline: Baseline
    disable_fence: bool
    scope: RiskScope
    touch_tolerance: float
    zero_layers: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, alpha: _Optional[float] = ..., scope: _Optional[_Union[RiskScope, str]] = ..., baseline: _Optional[_Union[Baseline, str]] = ..., disable_fence: bool = ..., touch_tolerance: _Optional[float] = ..., zero_layers: _Optional[_Iterable[str]] = ...) -> None: ...

class Spread(_message.Message):
    __slots__ = ["high", "low", "mean", "median", "stddev"]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    MEAN_FIELD_NUMBER: _ClassVar[int]
    MEDIAN_FIELD_NUMBER: _ClassVar[int]
    STDDEV_FIELD_NUMBER: _ClassVar[int]
    high: float
    low: float
    mean: float
    median: float
    stddev: float
    def __init__(self, mean: _Optional[float] = ..., stddev: _Optional[float] = ..., low: _Optional[float] = ..., median: _Optional[float] = ..., high: _Optional[float] = ...) -> None: ...

class Weights(_message.Message):
    __slots__ = ["values"]
    class ValuesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.ScalarMap[str, float]
    def __init__(self, values: _Optional[_Mapping[str, float]] = ...) -> None: ...

class RiskScope(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Baseline(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
