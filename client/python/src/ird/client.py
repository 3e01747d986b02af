"""A method for each RPC."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ird.arguments import (Limits, Place, RewardLike, Where, World, Written, as_weights, end_fields, limit_messages,
                           mdp_name, names, place_message, posterior_name, proxy_name, task_fields, written_fields)
from ird.arrays import add_numbers, policy_message
from ird.control import ControlStream
from ird.deployments import Deployments
from ird.v1 import resources_pb2 as resources
from ird.v1.control_pb2 import ControlRequest
from ird.v1.mdp_pb2 import Mdp
from ird.v1.perception_pb2 import Perception
from ird.v1.plan_pb2 import PlanRequest, PlanResponse, Policy, ScorePolicyRequest, ScorePolicyResponse
from ird.v1.posterior_pb2 import InferenceOptions, InferenceProgress, Posterior
from ird.v1.question_pb2 import Question, SuggestQuestionRequest
from ird.v1.reward_pb2 import ProxyReward, Risk, Weights
from ird.v1.route_pb2 import PlanRouteRequest, PlanRouteResponse, RateCellsRequest, RateCellsResponse
from ird.v1.target_pb2 import Learning, PlanToTargetRequest, PlanToTargetResponse


def _view(full: bool) -> str:
    return "VIEW_FULL" if full else "VIEW_BASIC"


class Client(Deployments):
    """A connection to ird-server that threads may share. A failed call raises IrdError.

    A stored resource is given as its message, its full name ("mdps/yard") or its id ("yard", and "yard/first" for a
    proxy reward). A `world` may also be an Mdp that is not stored. A `reward` is a posterior, or else is taken
    literally: a dict of weights, or an array with a value for each state or each state and action. With no reward, the
    `world` names a deployment, and `robot` is the name by which its operator knows the caller.
    """

    def create_mdp(self, mdp_id: str, mdp: Mdp) -> Mdp:
        """Stores a world, and returns its name and summary."""
        return self._call("CreateMdp", resources.CreateMdpRequest(mdp_id=mdp_id, mdp=mdp), Mdp)

    def get_mdp(self, mdp: World, *, full: bool = True) -> Mdp:
        return self._call("GetMdp", resources.GetMdpRequest(name=mdp_name(mdp), view=_view(full)), Mdp)

    def list_mdps(self) -> list[Mdp]:
        pages = self._pages("ListMdps", resources.ListMdpsRequest(), resources.ListMdpsResponse)
        return [mdp for page in pages for mdp in page.mdps]

    def delete_mdp(self, mdp: World) -> None:
        self._delete("DeleteMdp", resources.DeleteMdpRequest(name=mdp_name(mdp)), mdp,
                     partial(self.get_mdp, full=False))

    def create_proxy_reward(self, mdp: World, proxy_reward_id: str, reward: Written, *,
                            rationality: float | None = None,
                            rejected: Iterable[Mapping[str, float] | Weights] = (),
                            beta: float | None = None, slip_rate: float | None = None, price_list: bool = False,
                            unnamed_are_zero: bool | None = None) -> ProxyReward:
        """Stores the reward that a designer wrote for a stored world.

        If they picked it from a list instead, `rejected` holds the other choices and `beta` says how reliable the pick
        is.
        """
        proxy = ProxyReward(rationality=rationality, price_list=price_list, **written_fields(reward))
        if unnamed_are_zero is not None:
            proxy.unnamed_are_zero = unnamed_are_zero
        for other in rejected:
            proxy.choice.rejected.append(as_weights(other))
        if beta is not None:
            proxy.choice.beta = beta
        if slip_rate is not None:
            proxy.choice.slip_rate = slip_rate
        request = resources.CreateProxyRewardRequest(parent=mdp_name(mdp), proxy_reward_id=proxy_reward_id,
                                                     proxy_reward=proxy)
        return self._call("CreateProxyReward", request, ProxyReward)

    def get_proxy_reward(self, proxy: str | ProxyReward, *, full: bool = True) -> ProxyReward:
        request = resources.GetProxyRewardRequest(name=proxy_name(proxy), view=_view(full))
        return self._call("GetProxyReward", request, ProxyReward)

    def list_proxy_rewards(self, mdp: World = "-") -> list[ProxyReward]:
        """The proxy rewards of one world, or by default of all worlds."""
        request = resources.ListProxyRewardsRequest(parent=mdp_name(mdp))
        pages = self._pages("ListProxyRewards", request, resources.ListProxyRewardsResponse)
        return [proxy for page in pages for proxy in page.proxy_rewards]

    def delete_proxy_reward(self, proxy: str | ProxyReward) -> None:
        self._delete("DeleteProxyReward", resources.DeleteProxyRewardRequest(name=proxy_name(proxy)), proxy,
                     partial(self.get_proxy_reward, full=False))

    def create_posterior(self, posterior_id: str, *proxies: str | ProxyReward, options: InferenceOptions | None = None,
                         samples: Mapping[str, ArrayLike] | None = None,
                         limits: Limits | None = None, forbid: Iterable[str] = (),
                         on_progress: Callable[[InferenceProgress], object] | None = None,
                         timeout: float | None = None) -> Posterior:
        """Infers what the designer may have meant, or stores `samples`: each feature's weight in every sample.

        `limits` gives, by feature, the (min, max) that a robot may meet. An end that is None stays as in training.
        """
        request = resources.CreatePosteriorRequest(
            posterior_id=posterior_id, posterior=Posterior(proxy_rewards=map(proxy_name, proxies), options=options,
                                                           limits=limit_messages(limits),
                                                           forbidden_features=names(forbid)))
        if samples is not None:
            request.posterior.samples.feature_names.extend(samples.keys())
            add_numbers(request.posterior.samples, "weights", np.column_stack([samples[name] for name in samples]))
        timeout = self.inference_timeout if timeout is None else timeout
        if on_progress is None:
            return self._call("CreatePosterior", request, Posterior, timeout)
        report, method = on_progress, self._method("unary_stream", "InferPosterior", InferenceProgress)

        def follow(left: float) -> Posterior:
            stream, progress = method(request, left), InferenceProgress()
            try:
                for progress in stream:
                    report(progress)
            finally:
                stream.cancel()  # An interrupt here stops the server's work too.
            return progress.posterior

        return self._retry(follow, timeout)

    def get_posterior(self, posterior: str | Posterior, *, full: bool = True) -> Posterior:
        request = resources.GetPosteriorRequest(name=posterior_name(posterior), view=_view(full))
        return self._call("GetPosterior", request, Posterior)

    def list_posteriors(self) -> list[Posterior]:
        pages = self._pages("ListPosteriors", resources.ListPosteriorsRequest(), resources.ListPosteriorsResponse)
        return [posterior for page in pages for posterior in page.posteriors]

    def delete_posterior(self, posterior: str | Posterior) -> None:
        self._delete("DeletePosterior", resources.DeletePosteriorRequest(name=posterior_name(posterior)), posterior,
                     partial(self.get_posterior, full=False))

    def plan(self, world: Where, reward: RewardLike | None = None, *, risk: Risk | None = None,
             include_policy: bool = False, compact_policy: bool = False, explain: bool = False,
             include_uncertainty: bool = False, robot: str = "", timeout: float | None = None) -> PlanResponse:
        """The best policy over the world's horizon."""
        request = PlanRequest(**task_fields(world, reward), risk=risk, include_policy=include_policy or compact_policy,
                              compact_policy=compact_policy, explain=explain, include_uncertainty=include_uncertainty,
                              robot=robot)
        return self._call("Plan", request, PlanResponse, timeout)

    def score_policy(self, world: Where, reward: RewardLike | None, policy: Policy | ArrayLike, *,
                     risk: Risk | None = None, timeout: float | None = None) -> ScorePolicyResponse:
        """Evaluates a policy under a posterior or a literal reward.

        `policy` is a Policy, an integer array of actions by (state) or (step, state), or a float array of probabilities
        with a further axis for the action.
        """
        request = ScorePolicyRequest(**task_fields(world, reward), risk=risk, policy=policy_message(policy))
        return self._call("ScorePolicy", request, ScorePolicyResponse, timeout)

    def plan_route(self, world: Where, reward: RewardLike | None = None, start: Place | None = None,
                   goal: Place | None = None, *, risk: Risk | None = None, robot_radius: float = 0,
                   allow_unfamiliar: bool = False, allow_partial: bool = False, via: Iterable[Place] = (),
                   goal_tolerance: float = 0, margin: float | None = None, exact: bool = False, explain: bool = False,
                   robot: str = "", timeout: float | None = None) -> PlanRouteResponse:
        """The best way between two places of a grid, with no horizon."""
        request = PlanRouteRequest(**task_fields(world, reward), **end_fields(start=start, goal=goal), risk=risk,
                                   robot_radius=robot_radius, allow_unfamiliar=allow_unfamiliar,
                                   allow_partial=allow_partial, via=map(place_message, via), robot=robot,
                                   goal_tolerance=goal_tolerance, margin=margin, exact=exact, explain=explain)
        return self._call("PlanRoute", request, PlanRouteResponse, timeout)

    def rate_cells(self, world: Where, reward: RewardLike | None = None, *, risk: Risk | None = None,
                   timeout: float | None = None) -> RateCellsResponse:
        """The rate and the verdict of every cell, for another planner to use."""
        request = RateCellsRequest(**task_fields(world, reward), risk=risk)
        return self._call("RateCells", request, RateCellsResponse, timeout)

    def plan_to_target(self, world: Where, reward: RewardLike | None, target: float, *,
                       default_action: int | None = None, learning: Learning | None = None,
                       include_policy: bool = False, include_final_states: bool = False, risk: Risk | None = None,
                       timeout: float | None = None) -> PlanToTargetResponse:
        """A policy whose expected total of `reward` is `target`, whatever its variance."""
        request = PlanToTargetRequest(**task_fields(world, reward), target=target, default_action=default_action,
                                      learning=learning, include_policy=include_policy,
                                      include_final_states=include_final_states, risk=risk)
        return self._call("PlanToTarget", request, PlanToTargetResponse, timeout)

    def suggest_question(self, posterior: str | Posterior, mdp: World, *, choice_count: int = 0,
                         include_behaviors: bool = False, start: Place | None = None, goal: Place | None = None,
                         robot_radius: float = 0, seed: int = 0, random: bool = False,
                         timeout: float | None = None) -> Question:
        """A set of rewards for the designer to pick from, chosen to learn the most about a stored world."""
        request = SuggestQuestionRequest(posterior=posterior_name(posterior), mdp=mdp_name(mdp),
                                         choice_count=choice_count, include_behaviors=include_behaviors,
                                         **end_fields(start=start, goal=goal), robot_radius=robot_radius, seed=seed,
                                         random=random)
        return self._call("SuggestQuestion", request, Question, self.inference_timeout if timeout is None else timeout)

    def control_route(self, world: Where, reward: RewardLike | None = None, goal: Place | None = None, *,
                      start: Place | None = None, risk: Risk | None = None, robot_radius: float = 0,
                      allow_unfamiliar: bool = False, allow_partial: bool = False, via: Iterable[Place] = (),
                      goal_tolerance: float = 0, margin: float | None = None, exact: bool = False,
                      perception: Perception | None = None, robot: str = "") -> ControlStream:
        """Follows a route step by step. Without `start`, the first step must give a position."""
        return ControlStream(self, ControlRequest(perception=perception, route=PlanRouteRequest(
            **task_fields(world, reward), **end_fields(start=start, goal=goal), risk=risk, robot_radius=robot_radius,
            allow_unfamiliar=allow_unfamiliar, allow_partial=allow_partial, via=map(place_message, via),
            goal_tolerance=goal_tolerance, margin=margin, exact=exact, robot=robot)))

    def control_plan(self, world: Where, reward: RewardLike | None = None, *, risk: Risk | None = None,
                     perception: Perception | None = None, robot: str = "") -> ControlStream:
        """Follows a plan step by step."""
        return ControlStream(self, ControlRequest(perception=perception, plan=PlanRequest(
            **task_fields(world, reward), risk=risk, robot=robot)))

    def control_target(self, world: Where, reward: RewardLike | None, target: float, *,
                       default_action: int | None = None, risk: Risk | None = None,
                       perception: Perception | None = None, robot: str = "") -> ControlStream:
        """Follows a plan to a target step by step."""
        return ControlStream(self, ControlRequest(perception=perception, target=PlanToTargetRequest(
            **task_fields(world, reward), target=target, default_action=default_action, risk=risk, robot=robot)))
