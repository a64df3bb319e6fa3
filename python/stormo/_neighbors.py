"""The neighbor search, for anyone's points."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import matrix, real_number, whole_number


def neighbors(
    points: ArrayLike,
    k: int | None = None,
    *,
    radius: float | None = None,
    adapter: str | None = None,
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Finds each point's nearest others, or all the pairs within a radius. Both are exact in 64 bits.

    Args:
        points: n x 3, n x 2 or n x 1.
        k: How many to find for each point, itself left out.
        radius: In place of `k`, the greatest distance of a pair.
        adapter: Picks the GPU whose name contains this text. By default it is the fastest.

    Returns:
        With `k`, n x k indices and n x k distances, nearest first. With `radius`, m x 2 indices and m distances: each
        pair in both orders, by its first point and then nearest first.
    """
    rows = matrix("points", points, [1, 2, 3], np.float64)
    if k is not None and radius is None:
        return _native.nearest_neighbors(rows, whole_number("k", k, least=1), adapter)
    if radius is not None and k is None:
        return _native.pairs_within(rows, real_number("radius", radius), adapter)
    raise ValueError("give either k or radius, such as neighbors(points, k=7)")
