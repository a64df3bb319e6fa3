"""All the settings of a run."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Callable, Mapping
from typing import Any

from . import _native
from ._arguments import FilePath, Value, seconds, toml_keys, whole_number

CHECKPOINT_SUFFIX = ".stormo"


def scenes() -> list[str]:
    """The names of the built-in scenes."""
    return _native.scene_names()


class Scene:
    """All the settings of a run. One scene gives one run, bit for bit, on one adapter and driver.

    A scene never changes. `Scene(scene, set=...)` gives another that differs from it.

    Args:
        source: A built-in scene's name, a scene file's path, a link to a scene, or another Scene.
        count: The number of boids in all, as `--count`. For more than the scene's own, its world grows too.
        seed: The random seed.
        set: Keys and their values, as `--set`, such as `{"species.cohesion": 1.5}`.
    """

    def __init__(
        self,
        source: Scene | FilePath,
        *,
        count: int | None = None,
        seed: int | None = None,
        set: Mapping[str, Value] | None = None,
    ) -> None:
        native, keys = _open(source), toml_keys(set)
        if count is not None:
            count = whole_number("count", count)
            if count <= native.count() and "species.count" in dict(keys):
                raise ValueError("count has no effect, since species.count is set after it; leave it out")
            native = native.with_count(count)
        if seed is not None:
            if "seed" in dict(keys):
                raise ValueError("the seed is given twice; leave it out of `set`")
            keys += toml_keys({"seed": seed})
        self._native: _native.Scene = native.with_keys(keys)

    @classmethod
    def _wrap(cls, native: _native.Scene) -> Scene:
        scene = cls.__new__(cls)
        scene._native = native
        return scene

    @classmethod
    def from_toml(cls, text: str) -> Scene:
        """Reads the text of a scene file. Paths in it count from the working directory."""
        return cls(cls._wrap(_native.Scene.from_toml(text)))

    def to_toml(self) -> str:
        """The complete scene file, which the `stormo` command also takes."""
        return self._native.to_toml()

    def to_dict(self) -> dict[str, Any]:
        """Every setting, nested as in a scene file: `scene.to_dict()["species"][0]["cohesion"]`."""
        return tomllib.loads(self.to_toml())

    @property
    def count(self) -> int:
        """The number of boids of all species."""
        return self._native.count()

    def steps_in(self, time: float) -> int:
        """The nearest whole number of steps in a time, in seconds."""
        return self._native.steps_in(seconds("time", time))

    def __eq__(self, other: object) -> bool:
        return self._native == other._native if isinstance(other, Scene) else NotImplemented

    def __reduce__(self) -> tuple[Callable[[str], Scene], tuple[str]]:
        return Scene.from_toml, (self.to_toml(),)

    def __repr__(self) -> str:
        settings = self.to_dict()
        species = ", ".join(f"{one['count']} {one['name']}" for one in settings["species"])
        return f"<stormo.Scene of {species}, seed {settings['seed']}>"


def _open(source: Scene | FilePath) -> _native.Scene:
    if isinstance(source, Scene):
        return source._native
    if os.fspath(source).lower().endswith(CHECKPOINT_SUFFIX):
        raise ValueError(f"{source} is a checkpoint; open it with Simulation.load")
    return _native.Scene.named(source) if isinstance(source, str) else _native.Scene.open(source)


def as_scene(source: Scene | FilePath) -> Scene:
    """The scene, not yet checked as a whole, since keys that are set later may mend it."""
    return Scene._wrap(_open(source))
