"""From a Gymnasium environment, with features of your own, to two scored policies."""

import gymnasium
import numpy as np

import ird


def lake(*rows: str) -> ird.Mdp:
    """T is thin ice. Gymnasium takes it for ordinary ice, and only these features tell the two apart."""
    cells = np.array(list("".join(rows)))
    features = {"step": np.isin(cells, list("SFT")), "hole": cells == "H", "goal": cells == "G", "thin": cells == "T"}
    environment = gymnasium.make("FrozenLake-v1", desc=list(rows), is_slippery=False)
    return ird.from_gymnasium(environment, features=features, include_reward=False, discount=0.95)


with ird.LocalServer() as server, ird.Client(server.address) as client:
    written = {"step": -0.1, "hole": -5, "goal": 5}
    winter = client.create_mdp("winter", lake("SFFF", "FHFH", "FFFH", "HFFG"))
    posterior = client.create_posterior("lake", client.create_proxy_reward(winter, "first", written))

    thaw = lake("STTG", "FHHF", "FFFF")
    policies = {"literal": client.plan(thaw, written, include_policy=True).policy,
                "cautious": client.plan(thaw, posterior, include_policy=True).policy}
    print("policy       CVaR  touches  arrives")
    for name, policy in policies.items():
        score = client.score_policy(thaw, posterior, policy)
        print(f"{name:8} {score.cvar:8.2f} {score.fence.expected_touches:8.2f} {score.goal_probability:8.2f}")
