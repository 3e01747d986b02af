from ird.v1 import mdp_pb2 as _mdp_pb2
from ird.v1 import reward_pb2 as _reward_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Behavior(_message.Message):
    __slots__ = ["expected_features", "path_features", "pick_probability", "states"]
    class ExpectedFeaturesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class PathFeaturesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    EXPECTED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    PATH_FEATURES_FIELD_NUMBER: _ClassVar[int]
    PICK_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    expected_features: _containers.ScalarMap[str, float]
    path_features: _containers.ScalarMap[str, float]
    pick_probability: float
    states: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, states: _Optional[_Iterable[int]] = ..., path_features: _Optional[_Mapping[str, float]] = ..., expected_features: _Optional[_Mapping[str, float]] = ..., pick_probability: _Optional[float] = ...) -> None: ...

class Question(_message.Message):
    __slots__ = ["behaviors", "choices", "expected_information_gain", "scale", "unfamiliar_features", "worth_asking", "written_prices"]
    BEHAVIORS_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_INFORMATION_GAIN_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    UNFAMILIAR_FEATURES_FIELD_NUMBER: _ClassVar[int]
    WORTH_ASKING_FIELD_NUMBER: _ClassVar[int]
    WRITTEN_PRICES_FIELD_NUMBER: _ClassVar[int]
    behaviors: _containers.RepeatedCompositeFieldContainer[Behavior]
    choices: _containers.RepeatedCompositeFieldContainer[_reward_pb2.Weights]
    expected_information_gain: float
    scale: float
    unfamiliar_features: _containers.RepeatedScalarFieldContainer[str]
    worth_asking: bool
    written_prices: _reward_pb2.Weights
    def __init__(self, choices: _Optional[_Iterable[_Union[_reward_pb2.Weights, _Mapping]]] = ..., expected_information_gain: _Optional[float] = ..., worth_asking: bool = ..., behaviors: _Optional[_Iterable[_Union[Behavior, _Mapping]]] = ..., unfamiliar_features: _Optional[_Iterable[str]] = ..., scale: _Optional[float] = ..., written_prices: _Optional[_Union[_reward_pb2.Weights, _Mapping]] = ...) -> None: ...

class SuggestQuestionRequest(_message.Message):
    __slots__ = ["choice_count", "goal", "goal_pose", "include_behaviors", "mdp", "posterior", "random", "robot_radius", "seed", "start", "start_pose"]
    CHOICE_COUNT_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    GOAL_POSE_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_BEHAVIORS_FIELD_NUMBER: _ClassVar[int]
    MDP_FIELD_NUMBER: _ClassVar[int]
    POSTERIOR_FIELD_NUMBER: _ClassVar[int]
    RANDOM_FIELD_NUMBER: _ClassVar[int]
    ROBOT_RADIUS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    START_POSE_FIELD_NUMBER: _ClassVar[int]
    choice_count: int
    goal: _mdp_pb2.Cell
    goal_pose: _mdp_pb2.Pose
    include_behaviors: bool
    mdp: str
    posterior: str
    random: bool
    robot_radius: float
    seed: int
    start: _mdp_pb2.Cell
    start_pose: _mdp_pb2.Pose
    def __init__(self, posterior: _Optional[str] = ..., mdp: _Optional[str] = ..., choice_count: _Optional[int] = ..., include_behaviors: bool = ..., start: _Optional[_Union[_mdp_pb2.Cell, _Mapping]] = ..., start_pose: _Optional[_Union[_mdp_pb2.Pose, _Mapping]] = ..., goal: _Optional[_Union[_mdp_pb2.Cell, _Mapping]] = ..., goal_pose: _Optional[_Union[_mdp_pb2.Pose, _Mapping]] = ..., robot_radius: _Optional[float] = ..., seed: _Optional[int] = ..., random: bool = ...) -> None: ...
