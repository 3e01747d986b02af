from ird.v1 import mdp_pb2 as _mdp_pb2
from ird.v1 import plan_pb2 as _plan_pb2
from ird.v1 import reward_pb2 as _reward_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class FinalState(_message.Message):
    __slots__ = ["probability", "state"]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    probability: float
    state: int
    def __init__(self, state: _Optional[int] = ..., probability: _Optional[float] = ...) -> None: ...

class Learning(_message.Message):
    __slots__ = ["episode_count", "exploration", "learning_rate", "method", "seed"]
    class Method(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    EPISODE_COUNT_FIELD_NUMBER: _ClassVar[int]
    EXPLORATION_FIELD_NUMBER: _ClassVar[int]
    LEARNING_RATE_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    METHOD_INDIFFERENT: Learning.Method
    METHOD_ORDINARY: Learning.Method
    METHOD_UNSPECIFIED: Learning.Method
    SEED_FIELD_NUMBER: _ClassVar[int]
    episode_count: int
    exploration: float
    learning_rate: float
    method: Learning.Method
    seed: int
    def __init__(self, method: _Optional[_Union[Learning.Method, str]] = ..., episode_count: _Optional[int] = ..., learning_rate: _Optional[float] = ..., exploration: _Optional[float] = ..., seed: _Optional[int] = ...) -> None: ...

class PlanToTargetRequest(_message.Message):
    __slots__ = ["default_action", "deployment", "include_final_states", "include_policy", "inline_mdp", "learning", "mdp", "reward", "risk", "robot", "target"]
    DEFAULT_ACTION_FIELD_NUMBER: _ClassVar[int]
    DEPLOYMENT_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_FINAL_STATES_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_POLICY_FIELD_NUMBER: _ClassVar[int]
    INLINE_MDP_FIELD_NUMBER: _ClassVar[int]
    LEARNING_FIELD_NUMBER: _ClassVar[int]
    MDP_FIELD_NUMBER: _ClassVar[int]
    REWARD_FIELD_NUMBER: _ClassVar[int]
    RISK_FIELD_NUMBER: _ClassVar[int]
    ROBOT_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    default_action: int
    deployment: str
    include_final_states: bool
    include_policy: bool
    inline_mdp: _mdp_pb2.Mdp
    learning: Learning
    mdp: str
    reward: _reward_pb2.Reward
    risk: _reward_pb2.Risk
    robot: str
    target: float
    def __init__(self, mdp: _Optional[str] = ..., inline_mdp: _Optional[_Union[_mdp_pb2.Mdp, _Mapping]] = ..., deployment: _Optional[str] = ..., reward: _Optional[_Union[_reward_pb2.Reward, _Mapping]] = ..., target: _Optional[float] = ..., default_action: _Optional[int] = ..., include_policy: bool = ..., learning: _Optional[_Union[Learning, _Mapping]] = ..., include_final_states: bool = ..., risk: _Optional[_Union[_reward_pb2.Risk, _Mapping]] = ..., robot: _Optional[str] = ...) -> None: ...

class PlanToTargetResponse(_message.Message):
    __slots__ = ["expected_actions", "expected_departures", "expected_features", "expected_total", "fence", "final_states", "highest_total", "lowest_total", "policy", "posterior_total", "revision", "sampled", "total_stddev", "unconfirmed_seconds"]
    class ExpectedFeaturesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    EXPECTED_ACTIONS_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_DEPARTURES_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_TOTAL_FIELD_NUMBER: _ClassVar[int]
    FENCE_FIELD_NUMBER: _ClassVar[int]
    FINAL_STATES_FIELD_NUMBER: _ClassVar[int]
    HIGHEST_TOTAL_FIELD_NUMBER: _ClassVar[int]
    LOWEST_TOTAL_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    POSTERIOR_TOTAL_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    SAMPLED_FIELD_NUMBER: _ClassVar[int]
    TOTAL_STDDEV_FIELD_NUMBER: _ClassVar[int]
    UNCONFIRMED_SECONDS_FIELD_NUMBER: _ClassVar[int]
    expected_actions: _containers.RepeatedScalarFieldContainer[float]
    expected_departures: float
    expected_features: _containers.ScalarMap[str, float]
    expected_total: float
    fence: _plan_pb2.FenceReport
    final_states: _containers.RepeatedCompositeFieldContainer[FinalState]
    highest_total: float
    lowest_total: float
    policy: _plan_pb2.Policy
    posterior_total: _reward_pb2.Spread
    revision: int
    sampled: bool
    total_stddev: float
    unconfirmed_seconds: float
    def __init__(self, expected_total: _Optional[float] = ..., policy: _Optional[_Union[_plan_pb2.Policy, _Mapping]] = ..., total_stddev: _Optional[float] = ..., lowest_total: _Optional[float] = ..., highest_total: _Optional[float] = ..., expected_departures: _Optional[float] = ..., posterior_total: _Optional[_Union[_reward_pb2.Spread, _Mapping]] = ..., expected_features: _Optional[_Mapping[str, float]] = ..., expected_actions: _Optional[_Iterable[float]] = ..., final_states: _Optional[_Iterable[_Union[FinalState, _Mapping]]] = ..., sampled: bool = ..., fence: _Optional[_Union[_plan_pb2.FenceReport, _Mapping]] = ..., unconfirmed_seconds: _Optional[float] = ..., revision: _Optional[int] = ...) -> None: ...
