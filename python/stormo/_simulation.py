"""One run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Columns, FilePath, Value, matrix, picture_size, seconds, toml_keys, whole_number
from ._scene import Scene, as_scene

DEFAULT_SIZE = (640, 360)


class Simulation:
    """A run of a scene. Its state stays on the GPU until it is asked for, and each array is a copy.

    Calls release the GIL. Ctrl+C stops a long one at a whole step, from which the run can go on. In a notebook, a
    simulation shows as its picture.

    Args:
        scene: A Scene, or whatever `Scene` takes as its source.
        warmup: Seconds to simulate first, with no predator. The state that they reach is step 0.
        adapter: Picks the GPU whose name contains this text, as `--adapter` does. By default it is the fastest.
    """

    def __init__(self, scene: Scene | FilePath, *, warmup: float = 0, adapter: str | None = None) -> None:
        self._native = _native.Simulation(as_scene(scene)._native, seconds("warmup", warmup), adapter)

    @classmethod
    def load(cls, path: FilePath, *, adapter: str | None = None) -> Simulation:
        """Goes on from a checkpoint. On the adapter that wrote it, the run is as if it had never stopped."""
        simulation = cls.__new__(cls)
        simulation._native = _native.Simulation.load(path, adapter)
        return simulation

    def save(self, path: FilePath) -> None:
        """Writes a checkpoint, by custom NAME.stormo, which the viewer and `--resume` also open."""
        self._native.save(path)

    def step(self, steps: int = 1) -> None:
        """Takes steps. The GPU may still be on the last few when this returns; reading anything waits for them."""
        self._native.step(whole_number("steps", steps))

    def wait(self) -> None:
        """Waits until the GPU has taken every step. Only timing needs this."""
        self._native.wait()

    @property
    def steps(self) -> int:
        """Steps taken since the warm-up."""
        return self._native.steps()

    @property
    def time(self) -> float:
        """Seconds simulated since the warm-up."""
        return self._native.time()

    @property
    def count(self) -> int:
        """The number of boids now, which sources, eating and evolution change."""
        return self._native.count()

    @property
    def scene(self) -> Scene:
        """The scene, with all that has been set since the start."""
        return Scene._wrap(self._native.scene())

    @property
    def ids(self) -> NDArray[np.int64]:
        """The boids' ids, rising. Every array of boids has its rows in this order."""
        return self._native.ids()

    @property
    def species(self) -> NDArray[np.int64]:
        """Each boid's position in the scene's list of species."""
        return self._native.species()

    @property
    def positions(self) -> NDArray[np.floating[Any]]:
        """n x 3, in meters. They have 32 bits, or 64 in a run that starts far from zero."""
        return self._native.positions()

    @property
    def velocities(self) -> NDArray[np.float32]:
        """n x 3, in meters a second, including any flow."""
        return self._native.velocities()

    @property
    def memory(self) -> NDArray[np.float32]:
        """n x 4: what the scene's own rules keep for each boid."""
        return self._native.memory()

    def set_state(
        self,
        *,
        positions: ArrayLike | None = None,
        velocities: ArrayLike | None = None,
        memory: ArrayLike | None = None,
    ) -> None:
        """Replaces any of these, with a row for each boid. The boids keep all else, such as their fright.

        In a 2D world, positions and velocities may have two columns.
        """
        self._native.set_state(
            None if positions is None else matrix("positions", positions, self._widths(), np.float64),
            None if velocities is None else matrix("velocities", velocities, self._widths(), np.float32),
            None if memory is None else matrix("memory", memory, [4], np.float32),
        )

    def _widths(self) -> list[int]:
        return [2, 3] if self._native.scene().dimensions() == 2 else [3]

    @overload
    def set(self, key: str, value: Value) -> None: ...
    @overload
    def set(self, key: Mapping[str, Value]) -> None: ...

    def set(self, key: str | Mapping[str, Value], value: Value | None = None) -> None:
        """Changes a key of the scene from the next step on, or with a dict, several at once.

        `sim.set("species.cohesion", 2)` is as `--set species.cohesion=2` on a run that is resumed here.
        """
        if isinstance(key, str) and value is not None:
            self._native.set(toml_keys({key: value}))
        elif isinstance(key, Mapping) and value is None:
            self._native.set(toml_keys(key))
        else:
            raise ValueError('give a key and its value, such as set("species.cohesion", 2), or else one dict of them')

    def steer(self, velocity: ArrayLike | None, predator: int = 0) -> None:
        """Has a predator take up a velocity, as fast as its force allows and up to its speed. With None it hunts again.

        It holds that course until the next call, and still scares and eats. This enables it, if the scene has not.
        """
        prefix = f"predator.{whole_number('predator', predator)}."
        keys: dict[str, Value] = {prefix + "steered": velocity is not None}
        if velocity is not None:
            keys[prefix + "enabled"] = True
            is_flat = np.shape(velocity) == (2,) and 2 in self._widths()
            keys[prefix + "course"] = np.append(velocity, 0) if is_flat else velocity
        self._native.set(toml_keys(keys))

    def measures(self) -> dict[str, float]:
        """Order, milling, speed, spacing and groups now, named as the columns of `--measures`.

        A mean over no boids is NaN.
        """
        return {name: column.item() for name, column in self._native.measures().items()}

    def tracks(self) -> Columns:
        """A row for each boid and predator now, with the columns of `--out`. `pandas.DataFrame` takes it."""
        return self._native.tracks()

    def predators(self) -> Columns:
        """The rows of `tracks` for the predators that have entered and not yet left."""
        return self._native.predator_tracks()

    def links(self) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Who sees whom now: m x 2 ids of a boid and its neighbor, and m distances. By id, and then nearest first."""
        return self._native.links()

    def render(self, size: Sequence[int] = DEFAULT_SIZE, *, transparent: bool = False) -> NDArray[np.uint8]:
        """The picture now, by the scene's camera and look: height x width x 4, in sRGB with straight alpha.

        Args:
            size: The width and the height, in pixels.
            transparent: Draws the animals alone.
        """
        width, height = picture_size(size)
        return self._native.pixels((width, height), bool(transparent)).reshape(height, width, 4)

    def save_picture(self, path: FilePath, size: Sequence[int] = DEFAULT_SIZE, *, transparent: bool = False) -> None:
        """Writes what `render` gives to a PNG file."""
        self._native.save_picture(path, picture_size(size), bool(transparent))

    def _repr_png_(self) -> bytes:
        return self._native.png(DEFAULT_SIZE)

    def __repr__(self) -> str:
        return f"<stormo.Simulation of {self.count} boids at step {self.steps}>"
