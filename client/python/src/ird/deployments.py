"""Client's methods for deployments, and for a designer's answers."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Mapping, Sequence

from ird.arguments import (Limits, World, deployment_name, limit_messages, mdp_name, names, posterior_name,
                           proxy_name)
from ird.connection import Connection
from ird.v1 import deployment_pb2 as messages
from ird.v1 import fleet_pb2 as fleet
from ird.v1.answer_pb2 import AnswerRequest, AnswerResponse, Pick, Price
from ird.v1.deployment_pb2 import Deployment, Zone
from ird.v1.mdp_pb2 import Pose
from ird.v1.perception_pb2 import Perception
from ird.v1.posterior_pb2 import Posterior
from ird.v1.question_pb2 import Question
from ird.v1.reward_pb2 import Risk


def _price(feature: str, price: float | str | tuple[float, str]) -> Price:
    value, other = price if isinstance(price, tuple) else (1, price) if isinstance(price, str) else (price, "")
    return Price(feature=feature, value=value, times_feature=other)


class Deployments(Connection):
    """A deployment is given as its message, its full name or its id. A retry never makes a change twice."""

    def answer(self, posterior: str | Posterior | None = None, mdp: World | None = None, *,
               deployment: str | Deployment | None = None, pick: tuple[Question, int] | None = None,
               prices: Mapping[str, float | str | tuple[float, str]] | None = None, limits: Limits | None = None,
               forbid: Iterable[str] = (), withdraw: Iterable[str] = (), resume: bool = False, preview: bool = False,
               etag: str = "", timeout: float | None = None) -> AnswerResponse:
        """Makes the next posterior from `posterior` and an answer about `mdp`, or moves `deployment` on to it.

        `pick` is a question and the index of the choice. A price is a number, another feature, or a multiple of one,
        as in (2, "concrete"). With `preview`, nothing is stored.
        """
        if (posterior is None) == (deployment is None):
            raise ValueError("give either a posterior or a deployment")
        request = AnswerRequest(
            posterior=None if posterior is None else posterior_name(posterior),
            deployment=None if deployment is None else deployment_name(deployment),
            mdp=None if mdp is None else mdp_name(mdp), prices=[_price(*one) for one in (prices or {}).items()],
            pick=None if pick is None else Pick(choices=pick[0].choices, index=pick[1]), limits=limit_messages(limits),
            forbidden_features=names(forbid), withdrawn_proxy_rewards=map(proxy_name, names(withdraw)), resume=resume,
            preview=preview, etag=etag, request_id=uuid.uuid4().hex)
        return self._call("Answer", request, AnswerResponse, self.inference_timeout if timeout is None else timeout)

    def create_deployment(self, deployment_id: str, mdp: World, posterior: str | Posterior, *,
                          risk: Risk | None = None, perception: Perception | None = None) -> Deployment:
        deployment = Deployment(mdp=mdp_name(mdp), posterior=posterior_name(posterior), risk=risk,
                                perception=perception)
        request = messages.CreateDeploymentRequest(deployment_id=deployment_id, deployment=deployment)
        return self._call("CreateDeployment", request, Deployment)

    def get_deployment(self, deployment: str | Deployment) -> Deployment:
        return self._call("GetDeployment", messages.GetDeploymentRequest(name=deployment_name(deployment)), Deployment)

    def list_deployments(self) -> list[Deployment]:
        pages = self._pages("ListDeployments", messages.ListDeploymentsRequest(), messages.ListDeploymentsResponse)
        return [deployment for page in pages for deployment in page.deployments]

    def update_deployment(self, deployment: Deployment) -> Deployment:
        """Stores a deployment that was read and then edited. Fails as ABORTED if it has changed since it was read."""
        request = messages.UpdateDeploymentRequest(deployment=deployment, request_id=uuid.uuid4().hex)
        request.deployment.mdp = mdp_name(deployment.mdp)
        request.deployment.posterior = posterior_name(deployment.posterior)
        return self._call("UpdateDeployment", request, Deployment)

    def delete_deployment(self, deployment: str | Deployment) -> None:
        self._delete("DeleteDeployment", messages.DeleteDeploymentRequest(name=deployment_name(deployment)),
                     deployment, self.get_deployment)

    def list_revisions(self, deployment: str | Deployment) -> list[Deployment]:
        """The newest first."""
        request = messages.ListRevisionsRequest(deployment=deployment_name(deployment))
        return [one for page in self._pages("ListRevisions", request, messages.ListRevisionsResponse)
                for one in page.revisions]

    def rollback_deployment(self, deployment: str | Deployment, revision: int = 0, *, etag: str = "") -> Deployment:
        """Goes back to `revision`, or undoes the last change if that is 0."""
        request = messages.RollbackDeploymentRequest(name=deployment_name(deployment), revision=revision, etag=etag,
                                                     request_id=uuid.uuid4().hex)
        return self._call("RollbackDeployment", request, Deployment)

    def add_zone(self, deployment: str | Deployment, polygon: Iterable[Sequence[float]] = (), *,
                 encounter: str | fleet.Encounter = "", keep_out: bool = False,
                 features: Mapping[str, float] | None = None, lifetime: float | None = None,
                 zone_id: str = "") -> Deployment:
        """`polygon` is corners (x, y), unless an `encounter` gives the place. `lifetime` is in seconds."""
        zone = Zone(id=zone_id, polygon=[Pose(x=x, y=y) for x, y in polygon], keep_out=keep_out, features=features)
        request = messages.AddZoneRequest(deployment=deployment_name(deployment), zone=zone, lifetime=lifetime,
                                          encounter=encounter if isinstance(encounter, str) else encounter.id,
                                          request_id=uuid.uuid4().hex)
        return self._call("AddZone", request, Deployment)

    def delete_zone(self, deployment: str | Deployment, zone_id: str) -> Deployment:
        request = messages.DeleteZoneRequest(deployment=deployment_name(deployment), zone=zone_id,
                                             request_id=uuid.uuid4().hex)
        return self._call("DeleteZone", request, Deployment)

    def list_encounters(self, deployment: str | Deployment, *, include_closed: bool = False) -> list[fleet.Encounter]:
        """The latest first."""
        request = fleet.ListEncountersRequest(deployment=deployment_name(deployment), include_closed=include_closed)
        return list(self._call("ListEncounters", request, fleet.ListEncountersResponse).encounters)

    def list_robots(self, deployment: str | Deployment) -> list[fleet.RobotStatus]:
        request = fleet.ListRobotsRequest(deployment=deployment_name(deployment))
        return list(self._call("ListRobots", request, fleet.ListRobotsResponse).robots)
