"""Client of ird-server: Inverse Reward Design as a service. Requests and replies are the API's own messages."""

from ird.arrays import policy_array, samples_array
from ird.client import Client
from ird.control import ControlStream
from ird.errors import IrdError
from ird.local_server import LocalServer
from ird.patches import from_occupancy_grid, patch
from ird.v1.answer_pb2 import AnswerResponse
from ird.v1.control_pb2 import CellChange, ControlResponse, Goal, Move, Stop
from ird.v1.deployment_pb2 import Deployment, Zone
from ird.v1.fleet_pb2 import Encounter, RobotStatus
from ird.v1.mdp_pb2 import Cell, MapFrame, Mdp, Place, Pose, Terrain
from ird.v1.perception_pb2 import Patch, Perception
from ird.v1.plan_pb2 import PlanResponse, Policy, ScorePolicyResponse
from ird.v1.posterior_pb2 import InferenceOptions, InferenceProgress, Posterior, Prior
from ird.v1.question_pb2 import Question
from ird.v1.reward_pb2 import ProxyReward, Risk, Weights
from ird.v1.route_pb2 import PlanRouteResponse
from ird.v1.target_pb2 import Learning, PlanToTargetResponse
from ird.worlds import from_gymnasium, grid, read_world, tabular

__all__ = [
    "AnswerResponse", "Cell", "CellChange", "Client", "ControlResponse", "ControlStream", "Deployment", "Encounter",
    "Goal", "InferenceOptions", "InferenceProgress", "IrdError", "Learning", "LocalServer", "MapFrame", "Mdp", "Move",
    "Patch", "Perception", "Place", "PlanResponse", "PlanRouteResponse", "PlanToTargetResponse", "Policy", "Pose",
    "Posterior", "Prior", "ProxyReward", "Question", "Risk", "RobotStatus", "ScorePolicyResponse", "Stop", "Terrain",
    "Weights", "Zone", "from_gymnasium", "from_occupancy_grid", "grid", "patch", "policy_array", "read_world",
    "samples_array", "tabular",
]
