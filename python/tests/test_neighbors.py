"""`stormo.neighbors` against SciPy."""

import numpy as np
import pytest
from scipy.spatial import cKDTree

import stormo

COUNT = 3000


def clumps(random):
    centers, widths = random.uniform(-50, 50, (6, 3)), np.geomspace(1e-4, 5, 6)[:, np.newaxis]
    return (centers + widths * random.normal(size=(COUNT // 6, 6, 3))).reshape(-1, 3)


CLOUDS = {
    "random": lambda random: random.random((COUNT, 3)),
    "of 32 bits": lambda random: random.random((COUNT, 3), np.float32),
    "flat": lambda random: random.random((COUNT, 2)),
    "on a line": lambda random: random.random((COUNT, 1)),
    "clumped": clumps,
    "each thrice": lambda random: random.permutation(np.repeat(random.random((COUNT // 3, 3)), 3, axis=0)),
    "half at one point": lambda random: random.random((COUNT, 3)) * random.integers(2, size=(COUNT, 1)),
    "all at one point": lambda random: np.ones((200, 3)),
    "on a lattice": lambda random: 0.1 * np.argwhere(np.ones((14, 14, 14))),
    "on a map": lambda random: random.random((COUNT, 3)) + np.array([5e5, 6e6, 0]),
    "in two far arenas": lambda random: random.random((COUNT, 3)) + 1e9 * random.integers(2, size=(COUNT, 1)),
    "with a stray": lambda random: np.vstack([random.random((COUNT, 3)), [1e30, 0, 0]]),
    "tiny": lambda random: 1e-40 * random.random((COUNT, 3)),
    "just enough": lambda random: random.random((41, 3)),
}


@pytest.fixture(params=CLOUDS)
def points(request):
    return CLOUDS[request.param](np.random.default_rng(1))


def distances_between(points, one, other):
    return np.linalg.norm(points[one].astype(float) - points[other], axis=-1)


@pytest.mark.parametrize("k", [1, 7, 20, 40])
def test_the_nearest_are_scipys(points, k):
    indices, distances = stormo.neighbors(points, k=k)
    own = np.arange(len(points))[:, np.newaxis]
    expected, theirs = cKDTree(points).query(points, k + 2)
    np.testing.assert_allclose(distances, expected[:, 1:-1], rtol=1e-15)
    np.testing.assert_allclose(distances, distances_between(points, own, indices), rtol=1e-15)
    assert np.all(np.diff(np.sort(np.hstack([own, indices]))) > 0), "itself, or another twice"
    # Among equally near points, either may come first.
    is_farther = expected[:, 1:] > expected[:, :-1] * (1 + 1e-14)
    has_no_tie = is_farther[:, :-1] & is_farther[:, 1:]
    assert np.array_equal(indices[has_no_tie], theirs[:, 1:-1][has_no_tie])


@pytest.mark.parametrize("times", [0, 1.01])
def test_the_pairs_are_scipys(points, times):
    tree = cKDTree(points)
    radius = times * np.median(tree.query(points, 8)[0][:, -1])
    pairs, distances = stormo.neighbors(points, radius=radius)
    once = tree.query_pairs(radius, output_type="ndarray")
    assert np.array_equal(
        np.sort(pairs @ [len(points), 1]), np.sort(np.vstack([once, once[:, ::-1]]) @ [len(points), 1])
    )
    np.testing.assert_allclose(distances, distances_between(points, *pairs.T), rtol=1e-15)
    assert np.array_equal(np.lexsort((pairs[:, 1], distances, pairs[:, 0])), np.arange(len(pairs)))


def test_a_pair_at_exactly_the_radius_counts_and_one_a_bit_farther_does_not():
    points = [[0, 0], [3, 4], [-np.nextafter(5, 6), 0]]
    assert [array.tolist() for array in stormo.neighbors(points, radius=5)] == [[[0, 1], [1, 0]], [5, 5]]
    assert len(stormo.neighbors(points, radius=1e300)[0]) == 6


def test_no_points_have_no_neighbors():
    assert [array.shape for array in stormo.neighbors(np.zeros((0, 3)), k=7)] == [(0, 7), (0, 7)]
    assert [array.shape for array in stormo.neighbors([], radius=1)] == [(0, 2), (0,)]


@pytest.mark.parametrize(
    ("points", "arguments", "words"),
    [
        (np.eye(3), {}, "either k or radius"),
        (np.eye(3), {"k": 1, "radius": 1}, "either k or radius"),
        (np.eye(3), {"k": 0}, "k must be"),
        (np.eye(3), {"k": 3}, "number of other points, 2"),
        (np.eye(3), {"radius": -1}, "radius"),
        (np.eye(3), {"radius": np.nan}, "radius"),
        (np.eye(4), {"k": 1}, "shape"),
        ([[0, 0], [0, np.nan]], {"k": 1}, "point 1"),
        ([["a", "b"]], {"k": 1}, "real numbers"),
        (np.zeros((40_000, 3)), {"k": 39_000}, "lower k"),
    ],
)
def test_a_bad_search_is_refused(points, arguments, words):
    with pytest.raises(ValueError, match=words):
        stormo.neighbors(points, **arguments)
