from ird.v1 import mdp_pb2 as _mdp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Patch(_message.Message):
    __slots__ = ["classes", "frame", "height", "labels", "lifetime", "obstacles", "probabilities", "width"]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    LIFETIME_FIELD_NUMBER: _ClassVar[int]
    OBSTACLES_FIELD_NUMBER: _ClassVar[int]
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    classes: _containers.RepeatedScalarFieldContainer[str]
    frame: _mdp_pb2.MapFrame
    height: int
    labels: bytes
    lifetime: float
    obstacles: bytes
    probabilities: _containers.RepeatedScalarFieldContainer[float]
    width: int
    def __init__(self, frame: _Optional[_Union[_mdp_pb2.MapFrame, _Mapping]] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., obstacles: _Optional[bytes] = ..., classes: _Optional[_Iterable[str]] = ..., labels: _Optional[bytes] = ..., probabilities: _Optional[_Iterable[float]] = ..., lifetime: _Optional[float] = ...) -> None: ...

class Perception(_message.Message):
    __slots__ = ["classified_share", "obstacle_lifetime", "occupied_threshold", "unpriced_share"]
    CLASSIFIED_SHARE_FIELD_NUMBER: _ClassVar[int]
    OBSTACLE_LIFETIME_FIELD_NUMBER: _ClassVar[int]
    OCCUPIED_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    UNPRICED_SHARE_FIELD_NUMBER: _ClassVar[int]
    classified_share: float
    obstacle_lifetime: float
    occupied_threshold: int
    unpriced_share: float
    def __init__(self, obstacle_lifetime: _Optional[float] = ..., occupied_threshold: _Optional[int] = ..., unpriced_share: _Optional[float] = ..., classified_share: _Optional[float] = ...) -> None: ...

class RememberedBlock(_message.Message):
    __slots__ = ["blocked_until", "feature_names", "feature_values", "frame", "ground_until", "grounds", "is_terrain", "places"]
    BLOCKED_UNTIL_FIELD_NUMBER: _ClassVar[int]
    FEATURE_NAMES_FIELD_NUMBER: _ClassVar[int]
    FEATURE_VALUES_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    GROUNDS_FIELD_NUMBER: _ClassVar[int]
    GROUND_UNTIL_FIELD_NUMBER: _ClassVar[int]
    IS_TERRAIN_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    blocked_until: _containers.RepeatedScalarFieldContainer[float]
    feature_names: _containers.RepeatedScalarFieldContainer[str]
    feature_values: _containers.RepeatedScalarFieldContainer[float]
    frame: _mdp_pb2.MapFrame
    ground_until: _containers.RepeatedScalarFieldContainer[float]
    grounds: _containers.RepeatedScalarFieldContainer[int]
    is_terrain: _containers.RepeatedScalarFieldContainer[bool]
    places: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, frame: _Optional[_Union[_mdp_pb2.MapFrame, _Mapping]] = ..., places: _Optional[_Iterable[int]] = ..., blocked_until: _Optional[_Iterable[float]] = ..., grounds: _Optional[_Iterable[int]] = ..., ground_until: _Optional[_Iterable[float]] = ..., is_terrain: _Optional[_Iterable[bool]] = ..., feature_names: _Optional[_Iterable[str]] = ..., feature_values: _Optional[_Iterable[float]] = ...) -> None: ...
