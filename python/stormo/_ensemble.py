"""Many runs, stepped together."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Columns, FilePath, Value, seconds, toml_keys, whole_number
from ._scene import Scene, as_scene

MAX_SEED = 2**63 - 1


class Ensemble:
    """Runs of one scene with other settings and seeds. Small ones share the GPU, as in `stormo sweep`.

    The runs are in order of their settings and then of their seeds. With a dict, the first key changes slowest.

    Args:
        scene: A Scene, or whatever `Scene` takes as its source.
        seeds: Each setting is run with each of these. By default it is run with the scene's own.
        vary: Keys with the values that each takes, to run every combination. Or a list of dicts that all have the same
            keys, to run just those, as an optimizer proposes them.
        warmup: Seconds to simulate first, with no predator. The state that they reach is step 0.
        adapter: Picks the GPU whose name contains this text. By default it is the fastest.
    """

    def __init__(
        self,
        scene: Scene | FilePath,
        *,
        seeds: Iterable[int] | None = None,
        vary: Mapping[str, Iterable[Value]] | Iterable[Mapping[str, Value]] | None = None,
        warmup: float = 0,
        adapter: str | None = None,
    ) -> None:
        base = as_scene(scene)
        own_seeds = [base.to_dict()["seed"]] if seeds is None else _limited("seeds", seeds)
        own_seeds = [whole_number("a seed", seed, most=MAX_SEED) for seed in own_seeds]
        settings = _combinations({} if vary is None else vary)
        _check_size(len(settings) * len(own_seeds))
        _check_keys(base, settings)
        runs = [{**setting, "seed": seed} for setting in settings for seed in own_seeds]
        self._native = _native.Ensemble([_scene_of(base, run) for run in runs], seconds("warmup", warmup), adapter)
        self._labels = {key: _column([run[key] for run in runs]) for key in runs[0]}

    def __len__(self) -> int:
        return len(self._labels["seed"])

    @property
    def steps(self) -> int:
        """Steps that each run has taken since the warm-up."""
        return self._native.steps()

    def step(self, steps: int = 1) -> None:
        """Takes steps in every run."""
        self._native.step(whole_number("steps", steps))

    def measures(self) -> Columns:
        """A row for each run now: its varied keys, its seed, and its measures. `pandas.DataFrame` takes it."""
        return {key: column.copy() for key, column in self._labels.items()} | self._native.measures()

    def run(self, steps: int, *, every: int = 1) -> Columns:
        """Takes steps, and returns the table of `stormo sweep`.

        That is each run's rows in turn: its measures now, after every `every` steps, and at the end.
        """
        steps, every = whole_number("steps", steps), whole_number("every", every, least=1)
        moments = [self.measures()]
        for done in range(0, steps, every):
            self.step(min(every, steps - done))
            moments.append(self.measures())
        return {name: np.stack([moment[name] for moment in moments], axis=1).ravel() for name in moments[0]}

    @property
    def positions(self) -> list[NDArray[np.floating[Any]]]:
        """For each run, n x 3 in order of id. Where the counts are equal, `numpy.stack` makes one array of them."""
        return self._native.positions()

    @property
    def velocities(self) -> list[NDArray[np.float32]]:
        """For each run, n x 3 in order of id."""
        return self._native.velocities()

    def __repr__(self) -> str:
        return f"<stormo.Ensemble of {len(self)} runs at step {self.steps}>"


def _check_size(runs: int) -> None:
    if runs > _native.MAX_RUNS:
        raise ValueError(f"an ensemble may have {_native.MAX_RUNS} runs; use several in turn, or `stormo sweep`")


def _limited(name: str, values: Iterable[Any]) -> list[Any]:
    """The values as a list. An endless iterator is refused, as any that is too long."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list of values, such as [1, 2, 3] or range(1, 4), not {values!r}")
    listed = list(itertools.islice(values, _native.MAX_RUNS + 1))
    _check_size(len(listed))
    return listed


def _combinations(vary: Mapping[str, Iterable[Value]] | Iterable[Mapping[str, Value]]) -> list[Mapping[str, Value]]:
    if isinstance(vary, Mapping):
        axes = [_limited(key, values) for key, values in vary.items()]
        _check_size(math.prod(map(len, axes)))
        return [dict(zip(vary, values, strict=True)) for values in itertools.product(*axes)]
    settings = _limited("vary", vary)
    if not all(isinstance(setting, Mapping) and setting.keys() == settings[0].keys() for setting in settings):
        raise ValueError("vary must be a dict of keys and their values, or a list of dicts that have the same keys")
    return settings


def _scene_of(base: Scene, setting: Mapping[str, Value]) -> _native.Scene:
    return base._native.with_keys(toml_keys(setting))


def _check_keys(base: Scene, settings: Sequence[Mapping[str, Value]]) -> None:
    """Refuses a key that would label runs with values that made no difference to them."""
    for key in settings[0] if settings else ():
        if key == "seed":
            raise ValueError("the seed cannot be varied as a key; give `seeds`")
        first = {key: settings[0][key]}
        others = [setting for setting in settings if toml_keys({key: setting[key]}) != toml_keys(first)]
        if others and all(_runs_alike(base, setting, {**setting, **first}) for setting in others):
            raise ValueError(
                f"varying {key} has no effect: with the scene's other settings, all its values give the same measures. "
                "Turn on what it belongs to, such as predator.enabled, or leave it out"
            )


def _runs_alike(base: Scene, setting: Mapping[str, Value], other: Mapping[str, Value]) -> bool:
    scene = _scene_of(base, setting)
    try:
        return scene.runs_like(_scene_of(base, other))
    except ValueError:
        # A key whose value decides whether the scene is valid has an effect.
        return False


def _column(values: Sequence[Any]) -> NDArray[Any]:
    """One cell for each value, even if that is a list."""
    if all(isinstance(value, int | float | np.number | np.bool_) for value in values):
        return np.array(values)
    return np.fromiter(values, dtype=object, count=len(values))
