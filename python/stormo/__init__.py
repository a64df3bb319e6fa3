"""Stormo simulates flocks on the GPU, with exact neighbors and repeatable runs.

>>> import stormo
>>> sim = stormo.Simulation(stormo.Scene("starlings", count=500))
>>> sim.step(60)
>>> sim.positions.shape
(500, 3)

Units are meters, seconds and degrees, and y is up. A bad value raises ValueError, a bad file OSError, and a fault of
the device GpuError. A call that is refused changes nothing.
"""

from . import _native
from ._ensemble import Ensemble
from ._native import GpuError
from ._neighbors import neighbors
from ._scene import Scene, scenes
from ._simulation import Simulation
from ._tracks import Reading, analyze, read_tracks, report

__version__: str = _native.VERSION
__all__ = [
    "Ensemble",
    "GpuError",
    "Reading",
    "Scene",
    "Simulation",
    "adapter_name",
    "analyze",
    "neighbors",
    "read_tracks",
    "report",
    "scenes",
]


def adapter_name(adapter: str | None = None) -> str:
    """The name, driver and graphics API of the GPU that `adapter` picks. By default that is the fastest."""
    return _native.adapter(adapter)
