from ird.v1 import deployment_pb2 as _deployment_pb2
from ird.v1 import fleet_pb2 as _fleet_pb2
from ird.v1 import posterior_pb2 as _posterior_pb2
from ird.v1 import reward_pb2 as _reward_pb2
from ird.v1 import route_pb2 as _route_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AnswerRequest(_message.Message):
    __slots__ = ["deployment", "etag", "forbidden_features", "limits", "mdp", "pick", "posterior", "preview", "prices", "request_id", "resume", "withdrawn_proxy_rewards"]
    class LimitsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _posterior_pb2.Range
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_posterior_pb2.Range, _Mapping]] = ...) -> None: ...
    DEPLOYMENT_FIELD_NUMBER: _ClassVar[int]
    ETAG_FIELD_NUMBER: _ClassVar[int]
    FORBIDDEN_FEATURES_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    MDP_FIELD_NUMBER: _ClassVar[int]
    PICK_FIELD_NUMBER: _ClassVar[int]
    POSTERIOR_FIELD_NUMBER: _ClassVar[int]
    PREVIEW_FIELD_NUMBER: _ClassVar[int]
    PRICES_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RESUME_FIELD_NUMBER: _ClassVar[int]
    WITHDRAWN_PROXY_REWARDS_FIELD_NUMBER: _ClassVar[int]
    deployment: str
    etag: str
    forbidden_features: _containers.RepeatedScalarFieldContainer[str]
    limits: _containers.MessageMap[str, _posterior_pb2.Range]
    mdp: str
    pick: Pick
    posterior: str
    preview: bool
    prices: _containers.RepeatedCompositeFieldContainer[Price]
    request_id: str
    resume: bool
    withdrawn_proxy_rewards: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, posterior: _Optional[str] = ..., deployment: _Optional[str] = ..., mdp: _Optional[str] = ..., pick: _Optional[_Union[Pick, _Mapping]] = ..., prices: _Optional[_Iterable[_Union[Price, _Mapping]]] = ..., limits: _Optional[_Mapping[str, _posterior_pb2.Range]] = ..., forbidden_features: _Optional[_Iterable[str]] = ..., withdrawn_proxy_rewards: _Optional[_Iterable[str]] = ..., resume: bool = ..., preview: bool = ..., etag: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class AnswerResponse(_message.Message):
    __slots__ = ["closed_encounters", "deployment", "newly_familiar_features", "newly_unfamiliar_features", "posterior", "price_list", "trip_changes", "trip_count"]
    CLOSED_ENCOUNTERS_FIELD_NUMBER: _ClassVar[int]
    DEPLOYMENT_FIELD_NUMBER: _ClassVar[int]
    NEWLY_FAMILIAR_FEATURES_FIELD_NUMBER: _ClassVar[int]
    NEWLY_UNFAMILIAR_FEATURES_FIELD_NUMBER: _ClassVar[int]
    POSTERIOR_FIELD_NUMBER: _ClassVar[int]
    PRICE_LIST_FIELD_NUMBER: _ClassVar[int]
    TRIP_CHANGES_FIELD_NUMBER: _ClassVar[int]
    TRIP_COUNT_FIELD_NUMBER: _ClassVar[int]
    closed_encounters: _containers.RepeatedCompositeFieldContainer[_fleet_pb2.Encounter]
    deployment: _deployment_pb2.Deployment
    newly_familiar_features: _containers.RepeatedScalarFieldContainer[str]
    newly_unfamiliar_features: _containers.RepeatedScalarFieldContainer[str]
    posterior: _posterior_pb2.Posterior
    price_list: _reward_pb2.ProxyReward
    trip_changes: _containers.RepeatedCompositeFieldContainer[TripChange]
    trip_count: int
    def __init__(self, posterior: _Optional[_Union[_posterior_pb2.Posterior, _Mapping]] = ..., price_list: _Optional[_Union[_reward_pb2.ProxyReward, _Mapping]] = ..., newly_familiar_features: _Optional[_Iterable[str]] = ..., newly_unfamiliar_features: _Optional[_Iterable[str]] = ..., deployment: _Optional[_Union[_deployment_pb2.Deployment, _Mapping]] = ..., closed_encounters: _Optional[_Iterable[_Union[_fleet_pb2.Encounter, _Mapping]]] = ..., trip_count: _Optional[int] = ..., trip_changes: _Optional[_Iterable[_Union[TripChange, _Mapping]]] = ...) -> None: ...

class Pick(_message.Message):
    __slots__ = ["choices", "index"]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    choices: _containers.RepeatedCompositeFieldContainer[_reward_pb2.Weights]
    index: int
    def __init__(self, choices: _Optional[_Iterable[_Union[_reward_pb2.Weights, _Mapping]]] = ..., index: _Optional[int] = ...) -> None: ...

class Price(_message.Message):
    __slots__ = ["feature", "times_feature", "value"]
    FEATURE_FIELD_NUMBER: _ClassVar[int]
    TIMES_FEATURE_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    feature: str
    times_feature: str
    value: float
    def __init__(self, feature: _Optional[str] = ..., value: _Optional[float] = ..., times_feature: _Optional[str] = ...) -> None: ...

class TripChange(_message.Message):
    __slots__ = ["after", "before", "request"]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    after: _route_pb2.PlanRouteResponse
    before: _route_pb2.PlanRouteResponse
    request: _route_pb2.PlanRouteRequest
    def __init__(self, request: _Optional[_Union[_route_pb2.PlanRouteRequest, _Mapping]] = ..., before: _Optional[_Union[_route_pb2.PlanRouteResponse, _Mapping]] = ..., after: _Optional[_Union[_route_pb2.PlanRouteResponse, _Mapping]] = ...) -> None: ...
