from ird.v1 import mdp_pb2 as _mdp_pb2
from ird.v1 import posterior_pb2 as _posterior_pb2
from ird.v1 import reward_pb2 as _reward_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
VIEW_BASIC: View
VIEW_FULL: View
VIEW_UNSPECIFIED: View

class CreateMdpRequest(_message.Message):
    __slots__ = ["mdp", "mdp_id"]
    MDP_FIELD_NUMBER: _ClassVar[int]
    MDP_ID_FIELD_NUMBER: _ClassVar[int]
    mdp: _mdp_pb2.Mdp
    mdp_id: str
    def __init__(self, mdp_id: _Optional[str] = ..., mdp: _Optional[_Union[_mdp_pb2.Mdp, _Mapping]] = ...) -> None: ...

class CreatePosteriorRequest(_message.Message):
    __slots__ = ["posterior", "posterior_id"]
    POSTERIOR_FIELD_NUMBER: _ClassVar[int]
    POSTERIOR_ID_FIELD_NUMBER: _ClassVar[int]
    posterior: _posterior_pb2.Posterior
    posterior_id: str
    def __init__(self, posterior_id: _Optional[str] = ..., posterior: _Optional[_Union[_posterior_pb2.Posterior, _Mapping]] = ...) -> None: ...

class CreateProxyRewardRequest(_message.Message):
    __slots__ = ["parent", "proxy_reward", "proxy_reward_id"]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    PROXY_REWARD_FIELD_NUMBER: _ClassVar[int]
    PROXY_REWARD_ID_FIELD_NUMBER: _ClassVar[int]
    parent: str
    proxy_reward: _reward_pb2.ProxyReward
    proxy_reward_id: str
    def __init__(self, parent: _Optional[str] = ..., proxy_reward_id: _Optional[str] = ..., proxy_reward: _Optional[_Union[_reward_pb2.ProxyReward, _Mapping]] = ...) -> None: ...

class DeleteMdpRequest(_message.Message):
    __slots__ = ["name", "uid"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    UID_FIELD_NUMBER: _ClassVar[int]
    name: str
    uid: str
    def __init__(self, name: _Optional[str] = ..., uid: _Optional[str] = ...) -> None: ...

class DeletePosteriorRequest(_message.Message):
    __slots__ = ["name", "uid"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    UID_FIELD_NUMBER: _ClassVar[int]
    name: str
    uid: str
    def __init__(self, name: _Optional[str] = ..., uid: _Optional[str] = ...) -> None: ...

class DeleteProxyRewardRequest(_message.Message):
    __slots__ = ["name", "uid"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    UID_FIELD_NUMBER: _ClassVar[int]
    name: str
    uid: str
    def __init__(self, name: _Optional[str] = ..., uid: _Optional[str] = ...) -> None: ...

class GetMdpRequest(_message.Message):
    __slots__ = ["name", "view"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    name: str
    view: View
    def __init__(self, name: _Optional[str] = ..., view: _Optional[_Union[View, str]] = ...) -> None: ...

class GetPosteriorRequest(_message.Message):
    __slots__ = ["name", "view"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    name: str
    view: View
    def __init__(self, name: _Optional[str] = ..., view: _Optional[_Union[View, str]] = ...) -> None: ...

class GetProxyRewardRequest(_message.Message):
    __slots__ = ["name", "view"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    name: str
    view: View
    def __init__(self, name: _Optional[str] = ..., view: _Optional[_Union[View, str]] = ...) -> None: ...

class ListMdpsRequest(_message.Message):
    __slots__ = ["page_size", "page_token"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListMdpsResponse(_message.Message):
    __slots__ = ["mdps", "next_page_token"]
    MDPS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    mdps: _containers.RepeatedCompositeFieldContainer[_mdp_pb2.Mdp]
    next_page_token: str
    def __init__(self, mdps: _Optional[_Iterable[_Union[_mdp_pb2.Mdp, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListPosteriorsRequest(_message.Message):
    __slots__ = ["page_size", "page_token"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListPosteriorsResponse(_message.Message):
    __slots__ = ["next_page_token", "posteriors"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    POSTERIORS_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    posteriors: _containers.RepeatedCompositeFieldContainer[_posterior_pb2.Posterior]
    def __init__(self, posteriors: _Optional[_Iterable[_Union[_posterior_pb2.Posterior, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListProxyRewardsRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "parent"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    parent: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., parent: _Optional[str] = ...) -> None: ...

class ListProxyRewardsResponse(_message.Message):
    __slots__ = ["next_page_token", "proxy_rewards"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    PROXY_REWARDS_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    proxy_rewards: _containers.RepeatedCompositeFieldContainer[_reward_pb2.ProxyReward]
    def __init__(self, proxy_rewards: _Optional[_Iterable[_Union[_reward_pb2.ProxyReward, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class View(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
