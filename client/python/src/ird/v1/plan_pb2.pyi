from ird.v1 import mdp_pb2 as _mdp_pb2
from ird.v1 import reward_pb2 as _reward_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Explanation(_message.Message):
    __slots__ = ["cost_of_caution", "drivers", "mean_plan_return", "mean_plan_states", "plan_return"]
    COST_OF_CAUTION_FIELD_NUMBER: _ClassVar[int]
    DRIVERS_FIELD_NUMBER: _ClassVar[int]
    MEAN_PLAN_RETURN_FIELD_NUMBER: _ClassVar[int]
    MEAN_PLAN_STATES_FIELD_NUMBER: _ClassVar[int]
    PLAN_RETURN_FIELD_NUMBER: _ClassVar[int]
    cost_of_caution: float
    drivers: _containers.RepeatedCompositeFieldContainer[RiskDriver]
    mean_plan_return: _reward_pb2.Spread
    mean_plan_states: _containers.RepeatedScalarFieldContainer[int]
    plan_return: _reward_pb2.Spread
    def __init__(self, plan_return: _Optional[_Union[_reward_pb2.Spread, _Mapping]] = ..., mean_plan_return: _Optional[_Union[_reward_pb2.Spread, _Mapping]] = ..., cost_of_caution: _Optional[float] = ..., mean_plan_states: _Optional[_Iterable[int]] = ..., drivers: _Optional[_Iterable[_Union[RiskDriver, _Mapping]]] = ...) -> None: ...

class FenceReport(_message.Message):
    __slots__ = ["escaping", "expected_touches", "features", "reason", "stopped", "unfamiliar_state_count"]
    ESCAPING_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_TOUCHES_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    STOPPED_FIELD_NUMBER: _ClassVar[int]
    UNFAMILIAR_STATE_COUNT_FIELD_NUMBER: _ClassVar[int]
    escaping: bool
    expected_touches: float
    features: _containers.RepeatedScalarFieldContainer[str]
    reason: str
    stopped: bool
    unfamiliar_state_count: int
    def __init__(self, unfamiliar_state_count: _Optional[int] = ..., expected_touches: _Optional[float] = ..., stopped: bool = ..., features: _Optional[_Iterable[str]] = ..., reason: _Optional[str] = ..., escaping: bool = ...) -> None: ...

class PlanRequest(_message.Message):
    __slots__ = ["compact_policy", "deployment", "explain", "include_policy", "include_uncertainty", "inline_mdp", "mdp", "reward", "risk", "robot"]
    COMPACT_POLICY_FIELD_NUMBER: _ClassVar[int]
    DEPLOYMENT_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_POLICY_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_UNCERTAINTY_FIELD_NUMBER: _ClassVar[int]
    INLINE_MDP_FIELD_NUMBER: _ClassVar[int]
    MDP_FIELD_NUMBER: _ClassVar[int]
    REWARD_FIELD_NUMBER: _ClassVar[int]
    RISK_FIELD_NUMBER: _ClassVar[int]
    ROBOT_FIELD_NUMBER: _ClassVar[int]
    compact_policy: bool
    deployment: str
    explain: bool
    include_policy: bool
    include_uncertainty: bool
    inline_mdp: _mdp_pb2.Mdp
    mdp: str
    reward: _reward_pb2.Reward
    risk: _reward_pb2.Risk
    robot: str
    def __init__(self, mdp: _Optional[str] = ..., inline_mdp: _Optional[_Union[_mdp_pb2.Mdp, _Mapping]] = ..., deployment: _Optional[str] = ..., reward: _Optional[_Union[_reward_pb2.Reward, _Mapping]] = ..., risk: _Optional[_Union[_reward_pb2.Risk, _Mapping]] = ..., include_policy: bool = ..., compact_policy: bool = ..., explain: bool = ..., include_uncertainty: bool = ..., robot: _Optional[str] = ...) -> None: ...

class PlanResponse(_message.Message):
    __slots__ = ["actions", "expected_features", "explanation", "fence", "goal_probability", "objective", "optimality_gap", "overpriced_features", "policy", "revision", "states", "uncertainty", "unconfirmed_seconds", "unseen_features", "written"]
    class ExpectedFeaturesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    EXPLANATION_FIELD_NUMBER: _ClassVar[int]
    FENCE_FIELD_NUMBER: _ClassVar[int]
    GOAL_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    OBJECTIVE_FIELD_NUMBER: _ClassVar[int]
    OPTIMALITY_GAP_FIELD_NUMBER: _ClassVar[int]
    OVERPRICED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    UNCERTAINTY_FIELD_NUMBER: _ClassVar[int]
    UNCONFIRMED_SECONDS_FIELD_NUMBER: _ClassVar[int]
    UNSEEN_FEATURES_FIELD_NUMBER: _ClassVar[int]
    WRITTEN_FIELD_NUMBER: _ClassVar[int]
    actions: _containers.RepeatedScalarFieldContainer[int]
    expected_features: _containers.ScalarMap[str, float]
    explanation: Explanation
    fence: FenceReport
    goal_probability: float
    objective: float
    optimality_gap: float
    overpriced_features: _containers.RepeatedScalarFieldContainer[str]
    policy: Policy
    revision: int
    states: _containers.RepeatedScalarFieldContainer[int]
    uncertainty: Uncertainty
    unconfirmed_seconds: float
    unseen_features: _containers.RepeatedScalarFieldContainer[str]
    written: WrittenReturns
    def __init__(self, states: _Optional[_Iterable[int]] = ..., actions: _Optional[_Iterable[int]] = ..., objective: _Optional[float] = ..., optimality_gap: _Optional[float] = ..., expected_features: _Optional[_Mapping[str, float]] = ..., unseen_features: _Optional[_Iterable[str]] = ..., policy: _Optional[_Union[Policy, _Mapping]] = ..., goal_probability: _Optional[float] = ..., fence: _Optional[_Union[FenceReport, _Mapping]] = ..., explanation: _Optional[_Union[Explanation, _Mapping]] = ..., uncertainty: _Optional[_Union[Uncertainty, _Mapping]] = ..., overpriced_features: _Optional[_Iterable[str]] = ..., unconfirmed_seconds: _Optional[float] = ..., revision: _Optional[int] = ..., written: _Optional[_Union[WrittenReturns, _Mapping]] = ...) -> None: ...

class Policy(_message.Message):
    __slots__ = ["action_count", "action_probabilities", "actions", "state_count", "step_count"]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    ACTION_COUNT_FIELD_NUMBER: _ClassVar[int]
    ACTION_PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    STATE_COUNT_FIELD_NUMBER: _ClassVar[int]
    STEP_COUNT_FIELD_NUMBER: _ClassVar[int]
    action_count: int
    action_probabilities: _containers.RepeatedScalarFieldContainer[float]
    actions: _containers.RepeatedScalarFieldContainer[int]
    state_count: int
    step_count: int
    def __init__(self, action_probabilities: _Optional[_Iterable[float]] = ..., actions: _Optional[_Iterable[int]] = ..., step_count: _Optional[int] = ..., state_count: _Optional[int] = ..., action_count: _Optional[int] = ...) -> None: ...

class RiskDriver(_message.Message):
    __slots__ = ["cause", "features", "share"]
    class Cause(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    CAUSE_FORBIDDEN: RiskDriver.Cause
    CAUSE_NEW_COMBINATION: RiskDriver.Cause
    CAUSE_NO_DATA: RiskDriver.Cause
    CAUSE_OUT_OF_RANGE: RiskDriver.Cause
    CAUSE_UNCERTAIN: RiskDriver.Cause
    CAUSE_UNCLASSIFIED: RiskDriver.Cause
    CAUSE_UNSEEN: RiskDriver.Cause
    CAUSE_UNSPECIFIED: RiskDriver.Cause
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    cause: RiskDriver.Cause
    features: _containers.RepeatedScalarFieldContainer[str]
    share: float
    def __init__(self, features: _Optional[_Iterable[str]] = ..., cause: _Optional[_Union[RiskDriver.Cause, str]] = ..., share: _Optional[float] = ...) -> None: ...

class ScorePolicyRequest(_message.Message):
    __slots__ = ["deployment", "inline_mdp", "mdp", "policy", "reward", "risk"]
    DEPLOYMENT_FIELD_NUMBER: _ClassVar[int]
    INLINE_MDP_FIELD_NUMBER: _ClassVar[int]
    MDP_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    REWARD_FIELD_NUMBER: _ClassVar[int]
    RISK_FIELD_NUMBER: _ClassVar[int]
    deployment: str
    inline_mdp: _mdp_pb2.Mdp
    mdp: str
    policy: Policy
    reward: _reward_pb2.Reward
    risk: _reward_pb2.Risk
    def __init__(self, mdp: _Optional[str] = ..., inline_mdp: _Optional[_Union[_mdp_pb2.Mdp, _Mapping]] = ..., deployment: _Optional[str] = ..., reward: _Optional[_Union[_reward_pb2.Reward, _Mapping]] = ..., risk: _Optional[_Union[_reward_pb2.Risk, _Mapping]] = ..., policy: _Optional[_Union[Policy, _Mapping]] = ...) -> None: ...

class ScorePolicyResponse(_message.Message):
    __slots__ = ["cvar", "expected_features", "fence", "goal_probability", "returns", "revision", "unconfirmed_seconds", "written_return"]
    class ExpectedFeaturesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    CVAR_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    FENCE_FIELD_NUMBER: _ClassVar[int]
    GOAL_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    RETURNS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    UNCONFIRMED_SECONDS_FIELD_NUMBER: _ClassVar[int]
    WRITTEN_RETURN_FIELD_NUMBER: _ClassVar[int]
    cvar: float
    expected_features: _containers.ScalarMap[str, float]
    fence: FenceReport
    goal_probability: float
    returns: _reward_pb2.Spread
    revision: int
    unconfirmed_seconds: float
    written_return: float
    def __init__(self, returns: _Optional[_Union[_reward_pb2.Spread, _Mapping]] = ..., cvar: _Optional[float] = ..., expected_features: _Optional[_Mapping[str, float]] = ..., goal_probability: _Optional[float] = ..., fence: _Optional[_Union[FenceReport, _Mapping]] = ..., written_return: _Optional[float] = ..., unconfirmed_seconds: _Optional[float] = ..., revision: _Optional[int] = ...) -> None: ...

class Uncertainty(_message.Message):
    __slots__ = ["deviations", "familiar_limit", "unfamiliar_states"]
    DEVIATIONS_FIELD_NUMBER: _ClassVar[int]
    FAMILIAR_LIMIT_FIELD_NUMBER: _ClassVar[int]
    UNFAMILIAR_STATES_FIELD_NUMBER: _ClassVar[int]
    deviations: _containers.RepeatedScalarFieldContainer[float]
    familiar_limit: float
    unfamiliar_states: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, deviations: _Optional[_Iterable[float]] = ..., familiar_limit: _Optional[float] = ..., unfamiliar_states: _Optional[_Iterable[int]] = ...) -> None: ...

class WrittenReturns(_message.Message):
    __slots__ = ["literal", "plan"]
    LITERAL_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    literal: float
    plan: float
    def __init__(self, plan: _Optional[float] = ..., literal: _Optional[float] = ...) -> None: ...
