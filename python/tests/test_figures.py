"""The figures of field studies, against NumPy on random tracks, and on tracks whose answer is known."""

import functools
import json

import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

import stormo

FPS = 20
# In frames: the default span of a turn, and how far from its middle each animal's part is looked for.
SPAN, REACH = 10, 32

in_2d_and_3d = pytest.mark.parametrize("dimensions", [2, 3])


def figures(tracks, **reading):
    """`tracks` is frame x animal x axis, in meters."""
    np.save("tracks.npy", tracks)
    return stormo.report(("tracks.npy", {"fps": FPS, "scale": 1} | reading))[0]["figures"]


def assert_close(found, expected, tolerance=1e-6):
    assert np.isfinite(expected).all()
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def velocities(tracks):
    return np.gradient(tracks, 1 / FPS, axis=0)


def level(angles, dimensions):
    """Unit vectors at these angles in the plane of a flat film, or in 3D across y, which is up."""
    return np.stack([np.cos(angles), *[np.zeros_like(angles)] * (dimensions - 2), np.sin(angles)], axis=-1)


def drifting(places, velocity, frames=3):
    """They are at `places` in the middle frame."""
    return places + (np.arange(frames)[:, None, None] - frames // 2) / FPS * np.asarray(velocity)


def lattice(*sides):
    return np.argwhere(np.ones(sides)) + 1.0


@functools.cache
def flock(dimensions):
    """40 animals for 16 s. Their turns spread from one end, and each also wanders."""
    random = np.random.default_rng(dimensions)
    places = random.normal(size=(40, dimensions)) * [4, 1, 2][:dimensions]
    delays = np.linalg.norm(places - places[places[:, 0].argmax()], axis=1) / 25
    times = np.arange(320)[:, None] / FPS - delays
    angles = sum(size * np.clip(times - start, 0, 1.5) for start, size in [(3, 0.9), (7.2, -0.8), (11.5, 0.7)])
    wander = gaussian_filter1d(random.normal(size=(320, 40, dimensions)), 12, axis=0)
    return places + (8 * level(angles, dimensions) + 2 * wander).cumsum(axis=0) / FPS


@functools.cache
def flock_figures(dimensions):
    return figures(flock(dimensions))


def by_distance(tracks):
    """For each frame and animal, the others, the nearest first."""
    return np.linalg.norm(tracks[:, :, None] - tracks[:, None], axis=-1).argsort(axis=-1)[..., 1:]


def to_nearest(tracks):
    return np.take_along_axis(tracks, by_distance(tracks)[..., :1], axis=1) - tracks


def principal_axes(tracks):
    """Each frame's spreads and axes, thinnest first, and each animal's place along those in spreads."""
    offsets = tracks - tracks.mean(axis=1, keepdims=True)
    places, sizes, axes = np.linalg.svd(offsets, full_matrices=False)
    return sizes[:, ::-1] / np.sqrt(tracks.shape[1]), axes[:, ::-1], places * np.sqrt(tracks.shape[1])


def first_fall(xs, ys, through):
    after = np.flatnonzero((ys[:-1] > through) & (ys[1:] <= through))[0] + 1
    return np.interp(through, ys[[after, after - 1]], xs[[after, after - 1]])


@in_2d_and_3d
def test_shape_agrees_with_numpy(dimensions):
    found, (spreads, axes, _) = flock_figures(dimensions)["shape"], principal_axes(flock(dimensions))
    assert_close(found["spreads"], spreads.mean(axis=0))
    assert_close(found["proportions"], np.median(spreads / spreads[:, :1], axis=0))
    if dimensions == 3:
        assert_close(found["thin_axis_upright"], np.abs(axes[:, 0, 1]).mean())
    else:
        assert found["thin_axis_upright"] is None


def test_shape_of_a_tilted_box():
    places = Rotation.from_euler("xy", [60, 25], degrees=True).apply(lattice(9, 2, 5))
    found = figures(drifting(places, [3, 0, 1]))["shape"]
    # A row of n points a meter apart has the variance (n^2 - 1) / 12.
    spreads = np.sqrt((np.array([2, 5, 9]) ** 2 - 1) / 12)
    assert_close(found["spreads"], spreads)
    assert_close(found["proportions"], spreads / spreads[0])
    assert_close(found["thin_axis_upright"], 0.5)


def test_a_group_distance_leaves_a_straggler_out_of_the_shape():
    tracks = drifting(np.vstack([lattice(7, 3), [40, 40]]), [1, 2])
    assert_close(figures(tracks, set={"measures.group_distance": 1.5})["shape"]["spreads"], np.sqrt([8 / 12, 4]))
    assert figures(tracks)["shape"]["spreads"][1] > 10


@in_2d_and_3d
def test_spacing_agrees_with_numpy(dimensions):
    tracks = flock(dimensions)
    found, distances = flock_figures(dimensions)["spacing"], np.linalg.norm(to_nearest(tracks), axis=-1)
    assert_close(found["nearest_distance"], distances.mean())
    assert_close(found["variation"], (distances.std(axis=1) / distances.mean(axis=1)).mean())
    outward = np.take_along_axis(distances, np.linalg.norm(principal_axes(tracks)[2], axis=-1).argsort(), axis=1)
    assert_close(found["edge_over_center"], (outward[:, -8:].mean(axis=1) / outward[:, :8].mean(axis=1)).mean())
    counts, edges = np.histogram(distances, 40, (0, 1.25 * np.quantile(distances, 0.98, method="midpoint")))
    assert_close(found["histogram"], np.column_stack([(edges[1:] + edges[:-1]) / 2, counts / distances.size]))


@in_2d_and_3d
def test_spacing_of_a_lattice(dimensions):
    found = figures(drifting(0.7 * lattice(*[6, 4, 3][:dimensions]), np.ones(dimensions)))["spacing"]
    assert_close([found["nearest_distance"], found["variation"], found["edge_over_center"]], [0.7, 0, 1])


def test_spacing_of_a_ring_round_a_ring():
    ring = level(np.arange(12) * np.pi / 6, 2)
    found = figures(drifting(np.vstack([ring, 3 * ring]), [1, 0]))["spacing"]
    side = 2 * np.sin(np.pi / 12)
    assert_close([found["nearest_distance"], found["variation"], found["edge_over_center"]], [2 * side, 0.5, 3])


@in_2d_and_3d
def test_bearing_agrees_with_numpy(dimensions):
    tracks = flock(dimensions)
    found = flock_figures(dimensions)["bearing"]
    bearings = np.degrees(np.arccos((unit(velocities(tracks)) * unit(to_nearest(tracks))).sum(axis=-1)))
    counts, edges = np.histogram(bearings, 12, (0, 180))
    chance = np.full(12, 1 / 12) if dimensions == 2 else -np.diff(np.cos(np.radians(edges))) / 2
    assert_close(found["share_beside"], (np.abs(bearings - 90) < 30).mean())
    assert_close(found["share_beside_by_chance"], chance[4:8].sum())
    assert_close(found["over_chance"], np.column_stack([edges[1:] - 7.5, counts / bearings.size / chance]))


@in_2d_and_3d
@pytest.mark.parametrize(("angle", "share_beside", "bins"), [(85, 1, [82.5, 97.5]), (0, 0, [7.5, 172.5])])
def test_bearing_abreast_and_in_line(dimensions, angle, share_beside, bins):
    places = np.outer([1, 2, 4, 5, 7, 8], level(np.radians(angle), dimensions))
    found = figures(drifting(places, level(0.0, dimensions)))["bearing"]
    assert found["share_beside"] == share_beside
    assert [middle for middle, share in found["over_chance"] if share > 0] == bins


@in_2d_and_3d
def test_bearing_in_a_gas_is_as_by_chance(dimensions):
    random = np.random.default_rng(5)
    tracks = random.uniform(0, 1000, (20, dimensions)) + random.normal(size=(300, 20, dimensions)).cumsum(axis=0)
    over_chance = np.array(figures(tracks)["bearing"]["over_chance"])[:, 1]
    expected_counts = 6000 * (
        np.full(12, 1 / 12) if dimensions == 2 else -np.diff(np.cos(np.linspace(0, np.pi, 13))) / 2
    )
    assert (np.abs(over_chance - 1) < 4 / np.sqrt(expected_counts)).all()


@in_2d_and_3d
def test_correlation_agrees_with_numpy(dimensions):
    tracks = flock(dimensions)
    found, moves = flock_figures(dimensions)["correlation"], velocities(tracks)
    departures, (one, other) = moves - moves.mean(axis=1, keepdims=True), np.triu_indices(40, 1)
    products = (departures[:, one] * departures[:, other]).sum(axis=-1) / (departures**2).sum(axis=-1).mean()
    distances = np.array([pdist(frame) for frame in tracks])
    width, group_length = np.sqrt(20) * principal_axes(tracks)[0][:, -1].mean() / 40, distances.max(axis=1).mean()
    curve = pd.Series(products.ravel()).groupby((distances.ravel() // width + 0.5) * width).mean()
    assert_close([found["bin_width"], found["group_length"]], [width, group_length])
    assert_close(found["curve"], curve[curve.index < group_length].reset_index().to_numpy())
    assert_close(found["length"], first_fall(curve.index.to_numpy(), curve.to_numpy(), 0))


@pytest.mark.parametrize("wavelength", [20, 40])
def test_correlation_length_is_a_quarter_of_a_wave(wavelength):
    # Along a line, departures that wind as a helix have the correlation cos(2 pi r / wavelength).
    along = np.linspace(0, 80, 200, endpoint=False)
    phases = 2 * np.pi * along / wavelength
    moves = np.column_stack([np.full(200, 5), 0.1 * np.cos(phases), 0.1 * np.sin(phases)])
    found = figures(drifting(np.outer(along + 1, [1, 0, 0]), moves))["correlation"]
    # The pairs' distances go in steps of 0.4, so a bin's middle may be half of that from their mean.
    assert found["length"] == pytest.approx(wavelength / 4, abs=0.2)
    assert_close(found["group_length"], 79.6)


@in_2d_and_3d
def test_exchange_agrees_with_numpy(dimensions):
    random = np.random.default_rng(8)
    tracks = random.normal(size=(30, dimensions)) + 0.15 * random.normal(size=(120, 30, dimensions)).cumsum(axis=0)
    found, neighbors = figures(tracks)["exchange"], 7
    is_near = np.zeros((120, 30, 30), bool)
    np.put_along_axis(is_near, by_distance(tracks)[..., :neighbors], True, axis=-1)
    lags = np.unique(np.geomspace(1, 59, 12).round().astype(int))
    kept = np.array([(is_near[lag:] & is_near[:-lag]).sum(axis=-1).mean() / neighbors for lag in lags])
    assert found["neighbors"] == neighbors
    assert_close(found["share_by_chance"], neighbors / 29)
    assert_close(found["share_kept"], np.column_stack([lags / FPS, kept]))
    assert_close(found["half_life"], first_fall(lags / FPS, kept, (1 + neighbors / 29) / 2))


def test_a_rigid_group_keeps_its_neighbors():
    places = np.random.default_rng(3).normal(size=(30, 3))
    tracks = np.array([Rotation.from_rotvec([0.02 * f, 0.05 * f, 0]).apply(places) + 0.1 * f for f in range(60)])
    found = figures(tracks)["exchange"]
    assert {share for _, share in found["share_kept"]} == {1}
    assert found["half_life"] is None


def test_a_shuffled_group_keeps_its_neighbors_only_by_chance():
    found = figures(np.random.default_rng(4).random((200, 41, 2)))["exchange"]
    np.testing.assert_allclose(np.array(found["share_kept"])[:, 1], 10 / 40, atol=0.01)
    assert found["half_life"] == pytest.approx(0.5 / FPS, rel=0.02)


def swerves(moves, span):
    """The mean sideways acceleration over the `span` frames before each frame, and over those after it."""
    ahead, side = (0, 1) if moves.shape[-1] == 2 else (0, 2)
    change, course = moves[span:] - moves[:-span], unit((moves[span:] + moves[:-span])[..., [ahead, side]])
    sideways = (course[..., 0] * change[..., side] - course[..., 1] * change[..., ahead]) * FPS / span
    return (np.pad(sideways, [pad, (0, 0)], constant_values=np.nan) for pad in [(span, 0), (0, span)])


def turns(tracks):
    """A turn is the greatest rise in the group's sideways acceleration. Each animal joins at its own greatest."""
    moves, margin = velocities(tracks), SPAN + REACH
    before, after = (each.mean(axis=1) for each in swerves(moves, 2 * SPAN))
    jumps = np.where(np.abs(after) > np.abs(before), after - before, 0)
    jumps[:margin] = jumps[-margin:] = 0
    sizes, least = np.abs(jumps), 0.14 * FPS / SPAN * np.linalg.norm(moves, axis=-1).mean()
    own_before, own_after = swerves(moves, SPAN)
    for middle in np.flatnonzero(sizes > least):
        near = slice(middle - REACH, middle + REACH)
        if sizes[near].argmax() == REACH:
            onsets = (np.sign(jumps[middle]) * (own_after - own_before)[near]).argmax(axis=0) / FPS
            distances = np.linalg.norm(tracks[middle, :, None] - tracks[middle], axis=-1)
            fits = np.corrcoef(distances, onsets)[-1, :-1]
            speed = 1 / np.polyfit(distances[fits.argmax()], onsets, 1)[0] if fits.max() > 0.7 else None
            yield {
                "time": middle / FPS,
                "first": str(onsets.argmin()),
                "mean_delay": onsets.mean() - onsets.min(),
                "speed": speed,
            }


@in_2d_and_3d
def test_turns_agree_with_numpy(dimensions):
    found, expected = flock_figures(dimensions), list(turns(flock(dimensions)))
    assert sum(turn["speed"] is not None for turn in expected) == 3
    tables = pd.DataFrame(found["turns"]["found"]), pd.DataFrame(expected)
    pd.testing.assert_frame_equal(*tables, rtol=1e-6)
    begun = {leader["id"]: leader["turns_begun"] for leader in found["leaders"]}
    assert begun == {str(id): sum(turn["first"] == str(id) for turn in expected) for id in range(40)}


def wave(dimensions, origin, speed, side=1, fps=FPS):
    """A turn leaves one animal at 2.5 s. They fly slowly, so the group is hardly bent as it passes."""
    places = lattice(*[10, 4] if dimensions == 2 else [10, 2, 2])
    delays = np.linalg.norm(places - places[origin], axis=1) / speed
    middles_of_steps = (np.arange(6 * fps)[:, None] - 0.5) / fps
    angles = side * 0.6 * np.maximum(middles_of_steps - 2.5 - delays, 0)
    return places + 0.1 * level(angles, dimensions).cumsum(axis=0) / fps, delays


@in_2d_and_3d
@pytest.mark.parametrize(("origin", "speed", "side", "fps"), [(0, 8, 1, 20), (39, 15, -1, 30), (3, 10, 1, 60)])
def test_a_wave_of_known_speed(dimensions, origin, speed, side, fps):
    tracks, delays = wave(dimensions, origin, speed, side, fps)
    [turn] = figures(tracks, fps=fps)["turns"]["found"]
    assert turn["first"] == str(origin)
    assert turn["speed"] == pytest.approx(speed, rel=0.01)
    # Each onset is at a whole frame, of at most 30 a second.
    assert turn["mean_delay"] == pytest.approx(delays.mean(), abs=0.5 / min(fps, 30))
    assert 2.5 <= turn["time"] <= 2.5 + delays.max()


def test_a_turn_of_all_at_once_has_no_speed():
    [turn] = figures(wave(2, 0, np.inf)[0])["turns"]["found"]
    assert (turn["mean_delay"], turn["speed"]) == (0, None)


def test_a_straight_flight_has_no_turns_and_no_leaders():
    found = figures(drifting(lattice(4, 3), [2, 1], frames=200))
    assert found["turns"]["share_of_time_searched"] > 0.5
    assert (found["turns"]["found"], found["leaders"]) == ([], [])


@in_2d_and_3d
def test_leaders_agree_with_numpy(dimensions):
    found, headings = flock_figures(dimensions)["leaders"], unit(velocities(flock(dimensions)))
    others, margin = unit(headings.sum(axis=1, keepdims=True) - headings), SPAN + REACH
    lags = np.arange(-REACH, REACH + 1)
    curves = np.array([(headings * np.roll(others, -lag, axis=0))[margin:-margin].sum(-1).mean(0) for lag in lags])
    expected = {}
    for animal, (curve, best) in enumerate(zip(curves.T, curves.argmax(axis=0), strict=True)):
        square, slope, _ = np.polyfit(lags[best - 1 : best + 2], curve[best - 1 : best + 2], 2)
        expected[str(animal)] = [-slope / (2 * square) / FPS, curve[best]]
    assert [leader["id"] for leader in found] == sorted(expected, key=expected.get, reverse=True)
    assert_close([[own["lead"], own["correlation"]] for own in found], [expected[own["id"]] for own in found])


def followers(delays, dimensions):
    """Each weaves as the others do, so much later."""
    angles = 0.5 * np.sin(2 * np.pi / 6 * (np.arange(60 * FPS + 2 * (SPAN + REACH))[:, None] / FPS - delays))
    return 1 + np.arange(len(delays))[:, None] + 3 * level(angles, dimensions).cumsum(axis=0) / FPS


@in_2d_and_3d
@pytest.mark.parametrize("delays", [[0.33, 0], [0.12, 0.4, 0, 0.27, 0.2]])
def test_followers_with_known_delays(dimensions, delays):
    delays = np.array(delays)
    found = figures(followers(delays, dimensions))["leaders"]
    leads = (delays.sum() - delays) / (len(delays) - 1) - delays
    assert [int(leader["id"]) for leader in found] == delays.argsort().tolist()
    np.testing.assert_allclose([leader["lead"] for leader in found], np.sort(leads)[::-1], atol=0.002)


def test_each_species_is_measured_by_itself(command):
    kinds = {"rook": flock(3)[:, :25], "daw": flock(3)[:, 25:]}
    frames, ids = np.indices((320, 40)).reshape(2, -1)
    table = pd.DataFrame(flock(3).reshape(-1, 3), columns=list("xyz"))
    table.assign(frame=frames, id=ids, species=np.where(ids < 25, "rook", "daw")).to_csv("mixed.csv", index=False)
    printed = command(f"analyze mixed.csv --fps {FPS} --by-species --json --measures measures.csv")
    studies, measures = {study["species"]: study for study in json.loads(printed)["files"]}, pd.read_csv("measures.csv")
    assert studies.keys() == kinds.keys()
    for species, tracks in kinds.items():
        found, own = studies[species]["figures"], measures[measures["species"] == species]
        distances = np.linalg.norm(to_nearest(tracks), axis=-1)
        assert studies[species]["animals"] == tracks.shape[1]
        assert_close(own["order"], np.linalg.norm(unit(velocities(tracks)).mean(axis=1), axis=-1))
        assert_close(own["nearest_distance"], distances.mean(axis=1))
        assert_close(found["spacing"]["nearest_distance"], distances.mean())
        assert_close(found["shape"]["spreads"], principal_axes(tracks)[0].mean(axis=0))
        assert {leader["id"] for leader in found["leaders"]} == {
            str(id) for id in range(40) if (id < 25) == (species == "rook")
        }
        assert stormo.report(("mixed.csv", {"fps": FPS, "species": species}))[0]["figures"] == found


def test_a_group_whose_nearest_disagree_has_a_correlation_length_below_their_distance():
    # In a row, each animal goes against its neighbors and with those beyond them.
    places = lattice(10, 1)
    velocity = np.outer((-1) ** np.arange(10), [0, 0.1])
    assert 0 < figures(drifting(places, velocity))["correlation"]["length"] < 1
