from google.protobuf import timestamp_pb2 as _timestamp_pb2
from ird.v1 import reward_pb2 as _reward_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
NORMALIZER_MAXENT: Normalizer
NORMALIZER_SAMPLE: Normalizer
NORMALIZER_UNSPECIFIED: Normalizer

class Diagnostics(_message.Message):
    __slots__ = ["divergences", "gradient_count", "max_r_hat", "min_effective_sample_size", "min_tail_effective_sample_size", "sample_count"]
    DIVERGENCES_FIELD_NUMBER: _ClassVar[int]
    GRADIENT_COUNT_FIELD_NUMBER: _ClassVar[int]
    MAX_R_HAT_FIELD_NUMBER: _ClassVar[int]
    MIN_EFFECTIVE_SAMPLE_SIZE_FIELD_NUMBER: _ClassVar[int]
    MIN_TAIL_EFFECTIVE_SAMPLE_SIZE_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_COUNT_FIELD_NUMBER: _ClassVar[int]
    divergences: int
    gradient_count: int
    max_r_hat: float
    min_effective_sample_size: float
    min_tail_effective_sample_size: float
    sample_count: int
    def __init__(self, max_r_hat: _Optional[float] = ..., min_effective_sample_size: _Optional[float] = ..., divergences: _Optional[int] = ..., gradient_count: _Optional[int] = ..., sample_count: _Optional[int] = ..., min_tail_effective_sample_size: _Optional[float] = ...) -> None: ...

class InferenceOptions(_message.Message):
    __slots__ = ["alternative_proxies", "beta", "normalizer", "prior", "sample_count", "seed"]
    ALTERNATIVE_PROXIES_FIELD_NUMBER: _ClassVar[int]
    BETA_FIELD_NUMBER: _ClassVar[int]
    NORMALIZER_FIELD_NUMBER: _ClassVar[int]
    PRIOR_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_COUNT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    alternative_proxies: _containers.RepeatedCompositeFieldContainer[_reward_pb2.Weights]
    beta: float
    normalizer: Normalizer
    prior: Prior
    sample_count: int
    seed: int
    def __init__(self, normalizer: _Optional[_Union[Normalizer, str]] = ..., beta: _Optional[float] = ..., prior: _Optional[_Union[Prior, _Mapping]] = ..., alternative_proxies: _Optional[_Iterable[_Union[_reward_pb2.Weights, _Mapping]]] = ..., sample_count: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class InferenceProgress(_message.Message):
    __slots__ = ["diagnostics", "fraction", "phase", "posterior"]
    class Phase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    FRACTION_FIELD_NUMBER: _ClassVar[int]
    PHASE_DONE: InferenceProgress.Phase
    PHASE_FIELD_NUMBER: _ClassVar[int]
    PHASE_FINDING_MODE: InferenceProgress.Phase
    PHASE_SAMPLING: InferenceProgress.Phase
    PHASE_UNSPECIFIED: InferenceProgress.Phase
    PHASE_WARMING_UP: InferenceProgress.Phase
    POSTERIOR_FIELD_NUMBER: _ClassVar[int]
    diagnostics: Diagnostics
    fraction: float
    phase: InferenceProgress.Phase
    posterior: Posterior
    def __init__(self, phase: _Optional[_Union[InferenceProgress.Phase, str]] = ..., fraction: _Optional[float] = ..., diagnostics: _Optional[_Union[Diagnostics, _Mapping]] = ..., posterior: _Optional[_Union[Posterior, _Mapping]] = ...) -> None: ...

class Posterior(_message.Message):
    __slots__ = ["create_time", "diagnostics", "forbidden_features", "limits", "name", "options", "origin", "parent", "proxy_rewards", "samples", "uid", "version", "weights"]
    class LimitsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Range
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Range, _Mapping]] = ...) -> None: ...
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    FORBIDDEN_FEATURES_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    PROXY_REWARDS_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    UID_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    create_time: _timestamp_pb2.Timestamp
    diagnostics: Diagnostics
    forbidden_features: _containers.RepeatedScalarFieldContainer[str]
    limits: _containers.MessageMap[str, Range]
    name: str
    options: InferenceOptions
    origin: str
    parent: str
    proxy_rewards: _containers.RepeatedScalarFieldContainer[str]
    samples: RewardSamples
    uid: str
    version: int
    weights: _containers.RepeatedCompositeFieldContainer[WeightSummary]
    def __init__(self, name: _Optional[str] = ..., proxy_rewards: _Optional[_Iterable[str]] = ..., options: _Optional[_Union[InferenceOptions, _Mapping]] = ..., samples: _Optional[_Union[RewardSamples, _Mapping]] = ..., diagnostics: _Optional[_Union[Diagnostics, _Mapping]] = ..., uid: _Optional[str] = ..., weights: _Optional[_Iterable[_Union[WeightSummary, _Mapping]]] = ..., limits: _Optional[_Mapping[str, Range]] = ..., forbidden_features: _Optional[_Iterable[str]] = ..., parent: _Optional[str] = ..., origin: _Optional[str] = ..., version: _Optional[int] = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Prior(_message.Message):
    __slots__ = ["kind", "mean", "stddev"]
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    class MeanEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class StddevEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    KIND_FIELD_NUMBER: _ClassVar[int]
    KIND_UNSPECIFIED: Prior.Kind
    KIND_WRITTEN: Prior.Kind
    KIND_ZERO_MEAN: Prior.Kind
    MEAN_FIELD_NUMBER: _ClassVar[int]
    STDDEV_FIELD_NUMBER: _ClassVar[int]
    kind: Prior.Kind
    mean: _containers.ScalarMap[str, float]
    stddev: _containers.ScalarMap[str, float]
    def __init__(self, mean: _Optional[_Mapping[str, float]] = ..., stddev: _Optional[_Mapping[str, float]] = ..., kind: _Optional[_Union[Prior.Kind, str]] = ...) -> None: ...

class Range(_message.Message):
    __slots__ = ["max", "min"]
    MAX_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    max: float
    min: float
    def __init__(self, min: _Optional[float] = ..., max: _Optional[float] = ...) -> None: ...

class RewardSamples(_message.Message):
    __slots__ = ["chain_count", "feature_names", "weights", "written_covariance"]
    CHAIN_COUNT_FIELD_NUMBER: _ClassVar[int]
    FEATURE_NAMES_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    WRITTEN_COVARIANCE_FIELD_NUMBER: _ClassVar[int]
    chain_count: int
    feature_names: _containers.RepeatedScalarFieldContainer[str]
    weights: _containers.RepeatedScalarFieldContainer[float]
    written_covariance: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, feature_names: _Optional[_Iterable[str]] = ..., weights: _Optional[_Iterable[float]] = ..., chain_count: _Optional[int] = ..., written_covariance: _Optional[_Iterable[float]] = ...) -> None: ...

class WeightSummary(_message.Message):
    __slots__ = ["familiar", "feature", "seen", "spread", "written"]
    FAMILIAR_FIELD_NUMBER: _ClassVar[int]
    FEATURE_FIELD_NUMBER: _ClassVar[int]
    SEEN_FIELD_NUMBER: _ClassVar[int]
    SPREAD_FIELD_NUMBER: _ClassVar[int]
    WRITTEN_FIELD_NUMBER: _ClassVar[int]
    familiar: Range
    feature: str
    seen: bool
    spread: _reward_pb2.Spread
    written: float
    def __init__(self, feature: _Optional[str] = ..., spread: _Optional[_Union[_reward_pb2.Spread, _Mapping]] = ..., written: _Optional[float] = ..., seen: bool = ..., familiar: _Optional[_Union[Range, _Mapping]] = ...) -> None: ...

class Normalizer(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
