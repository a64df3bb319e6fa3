"""A Gymnasium environment in which the agent is the predator.

    python predator_env.py      compares two simple agents

It needs `pip install gymnasium`.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

import stormo

Vector: TypeAlias = NDArray[np.float32]

WORLD = np.array([40.0, 40.0])
TOP_SPEED = 11.0
SCENE = stormo.Scene(
    "sandbox",
    count=120,
    set={
        "world.size": [*WORLD, 1],
        "species.max_speed": 6,
        "predator.scare_radius": 3,
        "predator.enabled": True,
        "predator.steered": True,
        "predator.speed": TOP_SPEED,
        "predator.max_force": 60,
        "predator.catch_radius": 0.8,
    },
)
PREY_SEEN = 5
STEPS_PER_ACTION = 6
ACTIONS_PER_EPISODE = 100


class PredatorEnv(gymnasium.Env[Vector, Vector]):
    """An action is the velocity that the predator wants, as a share of its top speed. The reward is the prey it eats.

    An observation has a row for the predator and one for each of the nearest prey. A row is the offset from the
    predator, in half widths of the world, and the velocity, in top speeds.
    """

    def __init__(self, render_mode: str | None = None) -> None:
        self.metadata = {"render_modes": ["rgb_array"], "render_fps": SCENE.steps_in(1) // STEPS_PER_ACTION}
        self.render_mode = render_mode
        self.action_space = gymnasium.spaces.Box(-1, 1, (2,), np.float32)
        self.observation_space = gymnasium.spaces.Box(-1, 1, (1 + PREY_SEEN, 4), np.float32)
        self.sim = stormo.Simulation(SCENE)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        self.sim = stormo.Simulation(stormo.Scene(SCENE, seed=int(self.np_random.integers(2**31))), warmup=1)
        return self._observe(), {}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        before = self.sim.count
        self.sim.steer(TOP_SPEED * action)
        self.sim.step(STEPS_PER_ACTION)
        left = self.sim.count
        is_out_of_time = self.sim.steps >= STEPS_PER_ACTION * ACTIONS_PER_EPISODE
        return self._observe(), float(before - left), left == 0, is_out_of_time, {}

    def render(self) -> Any:
        return self.sim.render((400, 400))[:, :, :3] if self.render_mode == "rgb_array" else None

    def _observe(self) -> Vector:
        predator = self.sim.predators()
        offsets = self.sim.positions[:, :2] - np.column_stack([predator["x"], predator["y"]])
        # The world wraps, so the short way may cross an edge.
        offsets -= WORLD * np.round(offsets / WORLD)
        nearest = np.argsort(np.linalg.norm(offsets, axis=1))[:PREY_SEEN]

        rows = np.zeros((1 + PREY_SEEN, 4), np.float32)
        rows[0, 2:] = np.concatenate([predator["vx"], predator["vy"]]) / TOP_SPEED
        rows[1 : 1 + len(nearest), :2] = offsets[nearest] / (WORLD / 2)
        rows[1 : 1 + len(nearest), 2:] = self.sim.velocities[nearest, :2] / TOP_SPEED
        return np.clip(rows, -1, 1)


def chase(observation: Vector) -> Vector:
    """Heads for where the nearest prey will be in a fifth of a second."""
    offset, velocity = observation[1, :2] * WORLD / 2, observation[1, 2:] * TOP_SPEED
    aim = offset + 0.2 * velocity
    return np.asarray(aim / max(float(np.linalg.norm(aim)), 1e-6), np.float32)


def cruise(observation: Vector) -> Vector:
    """Swims straight on, at full speed."""
    return np.array([1, 0], np.float32)


def play(env: PredatorEnv, agent: Callable[[Vector], Vector], seed: int) -> float:
    """The total reward of one episode."""
    observation, _ = env.reset(seed=seed)
    total, is_over = 0.0, False
    while not is_over:
        observation, reward, has_eaten_all, is_out_of_time, _ = env.step(agent(observation))
        total, is_over = total + reward, has_eaten_all or is_out_of_time
    return total


if __name__ == "__main__":
    for agent in (cruise, chase):
        print(f"{agent.__name__} eats", [play(PredatorEnv(), agent, seed) for seed in range(3)])
