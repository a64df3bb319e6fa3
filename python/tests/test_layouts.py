"""Track files as each tracker saves them. One invented film is written in every layout, and must read the same."""

import io
import json
import pickle
import re
import subprocess
import sys
import zipfile
from html.parser import HTMLParser
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest

import stormo

# PyTables warns whenever pandas saves its labels, which it pickles.
pytestmark = pytest.mark.filterwarnings("ignore:serializing objects with pickle")

FPS, SCALE = 20, 0.004
NAMES = ["dace", "loach", "rudd", "tench"]
PARTS = ["head", "fin"]
# From an animal to its head, in pixels. Its fin is as far the other way.
HALF_BODY = np.array([6.0, 2.5])
LOST = (5, 2)


def swim():
    """Frame x animal x 2, in quarters of a pixel, which 32 bits and two decimals both hold exactly."""
    random = np.random.default_rng(11)
    angles = random.uniform(0, 2, len(NAMES)) + np.arange(12)[:, None] * random.uniform(-0.2, 0.2, len(NAMES))
    moves = random.uniform(4, 9, (len(NAMES), 1)) * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return np.round(4 * (random.uniform(150, 600, (len(NAMES), 2)) + moves.cumsum(axis=0))) / 4


def with_lost(tracks, value=np.nan):
    tracks = tracks.copy()
    tracks[LOST] = value
    return tracks


WHOLE = swim()
TRACKS = with_lost(WHOLE)


def rows(tracks, by_animal=False):
    """The frame, the animal, x and y of each point that is not lost."""
    found = [(int(f), int(a), *tracks[f, a].tolist()) for f, a in np.argwhere(np.isfinite(tracks[..., 0]))]
    return sorted(found, key=lambda row: row[1]) if by_animal else found


def text(name, head, body, separator=","):
    lines = [separator.join("" if cell != cell else str(cell) for cell in row) for row in body]
    Path(name).write_text("\n".join([*head, *lines, ""]), encoding="utf-8")
    return name


def bodies(tracks):
    """Frame x animal x part x 2."""
    return np.stack([tracks + HALF_BODY, tracks - HALF_BODY], axis=2)


def array(tracks, dtype="<f8", order="C"):
    np.save("array.npy", tracks.astype(dtype, order=order))
    return "array.npy"


def pickled_npy(name, value, protocol):
    with open(name, "wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "|O", "fortran_order": False, "shape": ()})
        pickle.dump(np.array(value, dtype=object), file, protocol)
    return name


def idtracker(tracks, protocol=3, **more):
    saved = {"trajectories": tracks, "frames_per_second": FPS, "body_length": np.float64(13)}
    return pickled_npy("idtracker.npy", saved | {"id_probabilities": np.ones((*tracks.shape[:2], 1))} | more, protocol)


def idtracker_h5(tracks):
    with h5py.File("idtracker.h5", "w") as file:
        file["trajectories"] = tracks
        file.attrs.update(frames_per_second=FPS, body_length=13.0)
    return "idtracker.h5"


def trex(tracks, save=np.savez):
    Path("trex").mkdir(exist_ok=True)
    frames = 8 + np.arange(len(tracks))
    for animal, path in enumerate(np.nan_to_num(tracks, nan=np.inf).swapaxes(0, 1)):
        arrays = {"frame": frames, "time": frames / FPS, "missing": np.isinf(path[:, 0])}
        arrays |= {"X": np.full(len(path), np.inf), "Y": np.full(len(path), np.inf)}
        arrays |= {"X#wcentroid": path[:, 0], "Y#wcentroid": path[:, 1]}
        save(f"trex/tank_fish{animal}.npz", **{name: own.astype(np.float32) for name, own in arrays.items()})
    return "trex"


def dlc_table(tracks, has_individuals=True, lost=(np.nan, np.nan, np.nan), names=NAMES):
    points = bodies(tracks)
    values = np.concatenate([points, np.full((*points.shape[:3], 1), 0.97)], axis=-1)
    values[np.isnan(points[..., 0])] = lost
    names = names[: tracks.shape[1]]
    if has_individuals:
        levels = {"individuals": names, "bodyparts": PARTS}
    else:
        levels = {"bodyparts": [f"{name}_{part}" for name in names for part in PARTS] if len(names) > 1 else PARTS}
    levels = {"scorer": ["DLC_tank"], **levels, "coords": ["x", "y", "likelihood"]}
    columns = pd.MultiIndex.from_product(list(levels.values()), names=list(levels))
    return pd.DataFrame(values.reshape(len(tracks), -1), columns=columns)


def dlc_csv(tracks, **how):
    dlc_table(tracks, **how).to_csv("dlc.csv")
    return "dlc.csv"


def dlc_h5(tracks, form, **how):
    dlc_table(tracks, **how).to_hdf("dlc.h5", key="df_with_missing", format=form, mode="w")
    return "dlc.h5"


def sleap_csv(tracks, names=NAMES):
    head = "track,frame_idx,instance.score," + ",".join(f"{part}.x,{part}.y,{part}.score" for part in PARTS)
    points = bodies(tracks)
    body = [(names[a], f, 0.9, *points[f, a, 0], 0.8, *points[f, a, 1], np.nan) for f, a, _, _ in rows(tracks)]
    return text("sleap.csv", [head], body)


def sleap_h5(tracks):
    with h5py.File("sleap.h5", "w") as file:
        file.create_dataset("tracks", data=bodies(tracks).transpose(1, 3, 2, 0), compression="gzip")
        file["track_names"] = np.array(NAMES[: tracks.shape[1]], "S")
        file["node_names"] = np.array(PARTS, "S")
        file["track_occupancy"] = np.isfinite(tracks[..., 0]).astype(np.uint8)
    return "sleap.h5"


def trackmate(tracks, kept=(0, 1, 2, 3)):
    head = [
        "LABEL,ID,TRACK_ID,QUALITY,POSITION_X,POSITION_Y,POSITION_Z,POSITION_T,FRAME",
        "Label,Spot ID,Track ID,Quality,X,Y,Z,T,Frame",
        "Label,Spot ID,Track ID,Quality,X,Y,Z,T,Frame",
        ",,,(quality),(micron),(micron),(micron),(sec),",
    ]
    size = 1e6 * SCALE if 3 in kept else 1
    spots = enumerate(rows(tracks, by_animal=True), 700)
    body = [(f"ID{spot}", spot, a, 31.5, size * x, size * y, 0.0, f / FPS, f) for spot, (f, a, x, y) in spots]
    return text("trackmate.csv", [head[row] for row in kept], body)


def mot(tracks):
    # Each box has its own size, so no corner moves as the center does.
    boxes = [(f + 1, a + 1, x, y, 20 + 6 * a + f, 50 - 3 * f) for f, a, x, y in rows(tracks)]
    return text("gt.txt", [], [(f, a, x - w / 2, y - h / 2, w, h, 1, -1, -1, -1) for f, a, x, y, w, h in boxes])


def petrack(tracks, head=(f"# framerate: {FPS} fps", "# id frame x/cm y/cm z/cm"), size=100 * SCALE, separator=" "):
    body = [(a + 1, f, size * x, size * y, 160.5 + 9 * a) for f, a, x, y in rows(tracks, by_animal=True)]
    return text("petrack.txt", head, body, separator)


def obsmat(tracks):
    moves = np.nan_to_num(velocities(SCALE * tracks))
    body = [
        (780 + 6 * f, a + 1, SCALE * x, 0, SCALE * y, moves[f, a, 0], 0, moves[f, a, 1]) for f, a, x, y in rows(tracks)
    ]
    np.savetxt("obsmat.txt", body, "%16.7e", "")
    return "obsmat.txt"


def eth(tracks, extra=()):
    return text("eth.txt", [], [(10.0 * f, a + 1.0, *extra, SCALE * x, SCALE * y) for f, a, x, y in rows(tracks)], "\t")


def wide(tracks, has_names):
    head = "frame," + ",".join(f"x{animal + 1},y{animal + 1}" for animal in range(tracks.shape[1]))
    return text("wide.csv", [head] * has_names, [(f, *points.ravel()) for f, points in enumerate(tracks)])


def long(tracks, head="frame,id,x,y"):
    return text("long.csv", [head], rows(tracks, by_animal=True))


def parquet(tracks):
    table = pd.DataFrame(rows(tracks), columns=["time", "id", "x", "y"])
    table["time"] = pd.to_timedelta(table["time"] * (1000 // FPS), unit="ms").astype("timedelta64[us]")
    table.to_parquet("long.parquet", compression="zstd")
    return "long.parquet"


def degrees(meters):
    """Near 11 E and 60 N, by the radii of WGS 84 along the parallel and the meridian there."""
    return np.array([11, 60]) + np.degrees(meters / np.array([3_197_104.587, 6_383_453.857]))


def movebank(tracks, more=()):
    head = "event-id,visible,timestamp,location-long,location-lat,height-raw,individual-local-identifier"
    body = [
        (900 + f, "true", f"2021-05-03 06:30:{2 * f:02}.000", *degrees(np.array([x, y])), "no fix", NAMES[a])
        for f, a, x, y in rows(tracks, by_animal=True)
    ]
    return text("movebank.csv", [head], [*body, *more])


BOTH = {"fps": FPS, "scale": SCALE}
ONLY_SCALE = {"scale": SCALE}
# Each has its writer, all that the user must supply, and what it is to be recognized as.
LAYOUTS = {
    "NumPy": (array, BOTH, "NumPy"),
    "NumPy, of 32 bits and big-endian": (lambda tracks: array(tracks, ">f4"), BOTH, "NumPy"),
    "NumPy, in Fortran's order": (lambda tracks: array(tracks, order="F"), BOTH, "NumPy"),
    "idtracker.ai, protocol 2": (lambda tracks: idtracker(tracks, 2), ONLY_SCALE, "idtracker.ai"),
    "idtracker.ai, protocol 3": (idtracker, ONLY_SCALE, "idtracker.ai"),
    "idtracker.ai, protocol 4": (lambda tracks: idtracker(tracks, 4), ONLY_SCALE, "idtracker.ai"),
    "idtracker.ai, HDF5": (idtracker_h5, ONLY_SCALE, "idtracker.ai"),
    "TRex": (trex, ONLY_SCALE, "TRex"),
    "TRex, compressed": (lambda tracks: trex(tracks, np.savez_compressed), ONLY_SCALE, "TRex"),
    "TRex, by one file": (lambda tracks: f"{trex(tracks)}/tank_fish1.npz", ONLY_SCALE, "TRex"),
    "DeepLabCut, 4 rows": (dlc_csv, BOTH, "DeepLabCut"),
    "DeepLabCut, 3 rows": (lambda tracks: dlc_csv(tracks, has_individuals=False), BOTH, "DeepLabCut"),
    "DeepLabCut, fixed": (lambda tracks: dlc_h5(tracks, "fixed"), BOTH, "DeepLabCut"),
    "DeepLabCut, table": (lambda tracks: dlc_h5(tracks, "table"), BOTH, "DeepLabCut"),
    "SLEAP, CSV": (sleap_csv, BOTH, "SLEAP"),
    "SLEAP, HDF5": (sleap_h5, BOTH, "SLEAP"),
    "TrackMate, 4 rows": (trackmate, {}, "TrackMate"),
    "TrackMate, keys": (lambda tracks: trackmate(tracks, [0]), ONLY_SCALE, "TrackMate"),
    "TrackMate, short names": (lambda tracks: trackmate(tracks, [2]), ONLY_SCALE, "TrackMate"),
    "MOT": (mot, BOTH, "MOT"),
    "PeTrack, cm": (petrack, {}, "Jülich"),
    "PeTrack, m": (
        lambda tracks: petrack(tracks, [f"#framerate: {FPS}", "# id frame x/m y/m z/m"], SCALE),
        {},
        "Jülich",
    ),
    "PeTrack, no unit": (lambda tracks: petrack(tracks, ["# PersID\tFrame\tX\tY\tZ"], 1, "\t"), BOTH, "Jülich"),
    "Jülich, no comments": (lambda tracks: petrack(tracks, [], 1), BOTH, "Jülich"),
    "ETH, obsmat": (obsmat, {"fps": 6 * FPS}, "ETH"),
    "ETH, 4 columns": (eth, {"fps": 10 * FPS}, "ETH"),
    "ETH, 5 columns": (lambda tracks: eth(tracks, [0.0]), {"fps": 10 * FPS}, "ETH"),
    "wide, named": (lambda tracks: wide(tracks, True), BOTH, "wide"),
    "wide, no header": (lambda tracks: wide(tracks, False), BOTH, "wide"),
    "long": (long, BOTH, "long"),
    "long, other names": (lambda tracks: long(tracks, "frame_idx,fish_id,pos_x,pos_y"), BOTH, "long"),
    "long, named by the user": (
        lambda tracks: long(tracks, "n,who,east,north"),
        BOTH | {"columns": {"frame": "n", "id": "who", "x": "east", "y": "north"}},
        "long",
    ),
    "Parquet, with durations": (parquet, ONLY_SCALE, "long"),
}


def velocities(positions, fps=FPS):
    """From the frame before to the frame after, or beside a gap over just one step."""
    steps = np.pad(np.diff(positions, axis=0), [(1, 1), (0, 0), (0, 0)], constant_values=np.nan)
    return fps * np.ma.masked_invalid([steps[:-1], steps[1:]]).mean(axis=0).filled(np.nan)


def nearest_distances(positions):
    apart = np.linalg.norm(positions[:, :, None] - positions[:, None], axis=-1)
    apart = np.ma.masked_invalid(apart + np.diag(np.full(positions.shape[1], np.nan)))
    return apart.min(axis=2).mean(axis=1).filled(np.nan)


def measures(positions, fps=FPS):
    moves, offsets = velocities(positions, fps), positions - np.nanmean(positions, axis=1, keepdims=True)
    headings, outward = (each / np.linalg.norm(each, axis=-1, keepdims=True) for each in (moves, offsets))
    spins = outward[..., 0] * headings[..., 1] - outward[..., 1] * headings[..., 0]
    return {
        "count": np.isfinite(positions[..., 0]).sum(axis=1),
        "order": np.linalg.norm(np.nanmean(headings, axis=1), axis=-1),
        "milling": np.abs(np.nanmean(spins, axis=1)),
        "speed": np.nanmean(np.linalg.norm(moves, axis=-1), axis=1),
        "nearest_distance": nearest_distances(positions),
    }


def as_array(table, columns=("x", "y")):
    """Frame x animal x column. Every writer's ids sort as its animals do."""
    frames, animals = (np.unique(table[key], return_inverse=True)[1] for key in ("step", "id"))
    values = np.full((frames.max() + 1, animals.max() + 1, len(columns)), np.nan)
    values[frames, animals] = np.column_stack([table[column] for column in columns])
    return values


def assert_reads_as(path, tracks, **reading):
    table = stormo.read_tracks(path, **reading)
    assert len(table["x"]) == len(rows(tracks))
    np.testing.assert_allclose(as_array(table), SCALE * tracks, rtol=1e-6)
    np.testing.assert_allclose(as_array(table, ["vx", "vy"]), velocities(SCALE * tracks), atol=2e-5)
    np.testing.assert_allclose(np.diff(np.unique(table["time"])), 1 / FPS, rtol=1e-5)


def refusal(path, **reading):
    """The message, which must name the file and fit on a few lines."""
    with pytest.raises((ValueError, OSError)) as raised:
        stormo.read_tracks(path, **reading)
    message = str(raised.value)
    assert Path(path).name in message
    assert len(message) < 500
    assert "panic" not in message
    return message


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_tracks_and_measures(layout):
    write, reading, name = LAYOUTS[layout]
    path = write(TRACKS)
    assert_reads_as(path, TRACKS, **reading)

    found = stormo.analyze(path, **reading)
    for measure, expected in measures(SCALE * TRACKS).items():
        np.testing.assert_allclose(found[measure], expected, atol=2e-5, err_msg=measure)

    [study] = stormo.report((path, reading))
    assert name in study["layout"]
    assert (study["frames"], study["animals"], study["dimensions"]) == (12, 4, 2)
    assert (study["length_unit"], study["time_unit"]) == ("m", "s")
    assert [study["gaps"][key] for key in ("absences", "frames_away", "skipped_frames")] == [1, 1, 0]


@pytest.mark.parametrize("form", ["csv", "fixed", "table"])
@pytest.mark.parametrize("animals", [1, 4])
def test_deeplabcut_with_no_individuals(form, animals):
    tracks = TRACKS[:, :animals]
    path = dlc_csv(tracks, has_individuals=False) if form == "csv" else dlc_h5(tracks, form, has_individuals=False)
    assert_reads_as(path, tracks, **BOTH)


@pytest.mark.parametrize("write", [dlc_csv, sleap_csv, sleap_h5])
def test_one_body_part_can_be_chosen(write):
    assert_reads_as(write(TRACKS), TRACKS - HALF_BODY, parts=["fin"], **BOTH)
    assert "head" in refusal(write(TRACKS), parts=["heed"])


def test_an_animal_does_not_jump_when_one_part_is_lost():
    table = dlc_table(WHOLE)
    table.loc[5, table.columns.droplevel([0, 3]).isin([("rudd", "fin")])] = [33.0, 44.0, 0.02]
    table.to_csv("dlc.csv")
    assert_reads_as("dlc.csv", WHOLE, **BOTH)


def test_depth_is_read():
    tracks = np.dstack([TRACKS, TRACKS[..., 0] - 0.5 * TRACKS[..., 1]])
    for path in [array(tracks), long(tracks, "frame,id,3d_x,3d_y,3d_z")]:
        np.testing.assert_allclose(as_array(stormo.read_tracks(path, **BOTH), "xyz"), SCALE * tracks, rtol=1e-6)


def test_pixels_and_frames_are_not_called_meters_and_seconds():
    [study] = stormo.report(array(TRACKS))
    assert (study["length_unit"], study["time_unit"]) == ("px", "frames")
    assert "speed" not in study["measures"]
    assert study["measures"]["nearest_distance"]["mean"] == pytest.approx(nearest_distances(TRACKS).mean())


LOSSES = {
    "DeepLabCut's zeros": lambda: dlc_csv(TRACKS, lost=(0, 0, 0)),
    "DeepLabCut's zeros, said to be likely": lambda: dlc_csv(TRACKS, lost=(0, 0, 1)),
    "a low likelihood": lambda: dlc_csv(TRACKS, lost=(911, 17, 0.01)),
    "a low likelihood in HDF5": lambda: dlc_h5(TRACKS, "table", lost=(911, 17, 0.59)),
    "inf in an array": lambda: array(with_lost(WHOLE, np.inf)),
    "inf in text": lambda: wide(with_lost(WHOLE, np.inf), True),
    "a jump to 0, 0 in an array": lambda: array(with_lost(WHOLE, 0)),
    "a jump to 0, 0 in a wide table": lambda: wide(with_lost(WHOLE, 0), False),
    "a jump to 0, 0 in a long table": lambda: long(with_lost(WHOLE, 0)),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_lost_point_is_a_gap(loss):
    assert_reads_as(LOSSES[loss](), TRACKS, **BOTH)


def test_a_stay_at_zero_is_one_gap():
    tracks = WHOLE.copy()
    tracks[4:7, 1] = 0
    assert_reads_as(array(tracks), np.where(tracks == 0, np.nan, tracks), **BOTH)


def test_an_animal_may_swim_through_zero():
    tracks = WHOLE - WHOLE[LOST]
    assert_reads_as(long(tracks), tracks, **BOTH)


def test_the_least_likelihood_can_be_lowered():
    path = dlc_csv(TRACKS, lost=(911, 17, 0.3))
    assert_reads_as(path, with_lost(WHOLE, (911, 17)), likelihood=0.2, **BOTH)


UNTRACKED = {
    "SLEAP": lambda: (sleap_csv(WHOLE, [*NAMES[:2], "", ""]), BOTH),
    "long": lambda: (
        text("long.csv", ["frame,id,x,y"], [(f, a if a < 2 else "", *at) for f, a, *at in rows(WHOLE)]),
        BOTH,
    ),
    "MOT": lambda: (
        text(
            "gt.txt", [], [(f + 1, a if a < 2 else -1, x - 4, y - 4, 8, 8, 1, -1, -1, -1) for f, a, x, y in rows(WHOLE)]
        ),
        BOTH,
    ),
}


@pytest.mark.parametrize("layout", UNTRACKED)
def test_points_with_no_track_count_toward_spacing_but_not_motion(layout):
    path, reading = UNTRACKED[layout]()
    found, spacing = stormo.analyze(path, **reading), nearest_distances(SCALE * WHOLE)
    np.testing.assert_allclose(found["nearest_distance"], spacing, rtol=1e-6)
    np.testing.assert_allclose(found["speed"], measures(SCALE * WHOLE[:, :2])["speed"], rtol=1e-6)
    [study] = stormo.report((path, reading))
    assert study["animals"] == 2
    assert study["figures"]["spacing"]["nearest_distance"] == pytest.approx(spacing.mean())


def test_movebank_is_projected_to_meters():
    outlier = (1, "false", "2021-05-03 06:30:10.000", 11.5, 60.5, "", NAMES[LOST[1]])
    path = movebank(TRACKS, [outlier])
    positions = as_array(stormo.read_tracks(path))
    # The writer's flat map is itself a few centimeters off, this far from its origin.
    np.testing.assert_allclose(positions - positions[0, 0], TRACKS - TRACKS[0, 0], atol=0.1)
    found = stormo.analyze(path)
    for measure, expected in measures(TRACKS, fps=0.5).items():
        np.testing.assert_allclose(found[measure], expected, rtol=3e-4, atol=3e-4, err_msg=measure)


def test_fixes_need_not_share_times():
    # One flies 30 m north of the other, at 8 m/s, and is fixed 0.4 s later.
    fixes = [
        (t + late, name, *degrees(np.array([8 * (t + late), north])))
        for t in range(9)
        for name, late, north in [("a", 0, 0), ("b", 0.4, 30)]
    ]
    found = stormo.analyze(text("gps.csv", ["time,id,lon,lat"], fixes))
    assert found["count"].tolist() == [1] + 8 * [2]
    np.testing.assert_allclose(found["nearest_distance"][1:], 30, rtol=1e-4)
    np.testing.assert_allclose(found["speed"], 8, rtol=1e-4)


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        ("longitude,latitude", {}),
        ("x (deg),y (deg)", {}),
        ("location-long,location-lat", {"x": "location-long", "y": "location-lat"}),
    ],
)
def test_degrees_are_never_taken_for_meters(names, columns):
    path = long(degrees(TRACKS), f"time,id,{names}")
    found = stormo.analyze(path, columns=columns)
    np.testing.assert_allclose(found["nearest_distance"], nearest_distances(TRACKS), rtol=3e-4)
    assert "degrees" in refusal(path, columns=columns, scale=111_000)


def test_ten_numbers_could_be_boxes_or_animals():
    tracks = np.concatenate([WHOLE, WHOLE[:, :1] + 40], axis=1)
    path = text("ten.txt", [], tracks.reshape(-1, 10).tolist())
    assert re.search("--layout mot.*--layout wide", refusal(path))
    assert_reads_as(path, tracks, layout="wide", **BOTH)


def test_a_frame_and_an_id_could_be_either_way_round():
    path = text("four.txt", [], [(1, 1, 5.5, 2.5), (1, 2, 0.5, 9.5), (2, 1, 9.5, 7.5), (2, 2, 3.5, 0.5)], " ")
    assert re.search("--layout eth.*--layout juelich", refusal(path))
    assert as_array(stormo.read_tracks(path, layout="eth"))[0, :, 0].tolist() == [5.5, 0.5]
    assert as_array(stormo.read_tracks(path, layout="juelich"))[0, :, 0].tolist() == [5.5, 9.5]


def test_two_sets_of_axes_need_a_choice():
    body = [(f, a, x + 9, y, x, y) for f, a, x, y in rows(TRACKS)]
    path = text("two.csv", ["frame,id,nose_x,nose_y,tail_x,tail_y"], body)
    assert re.search("nose_x.*tail_x.*--column", refusal(path))
    assert_reads_as(path, TRACKS, columns={"x": "tail_x"}, **BOTH)


class Trap:
    """Makes a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_a_pickle_is_never_run(protocol, tmp_path):
    trap = Trap(tmp_path / "sprung")
    Path("bare.pickle").write_bytes(pickle.dumps(trap, protocol))
    assert "pickle" in refusal("bare.pickle").removeprefix("bare.pickle")
    assert "pickle" in refusal(pickled_npy("trap.npy", {"trajectories": trap}, protocol))
    path = idtracker(TRACKS, protocol, setup_points=trap)
    assert_reads_as(path, TRACKS, scale=SCALE)
    assert not trap.path.exists()

    np.load(path, allow_pickle=True)
    assert trap.path.exists()


def test_a_pickle_in_a_pandas_table_is_never_run(tmp_path):
    trap, path = Trap(tmp_path / "sprung"), dlc_h5(TRACKS, "table")
    with h5py.File(path, "r+") as file:
        file["df_with_missing"].attrs["non_index_axes"] = np.bytes_(pickle.dumps(trap, 0))
    assert "pandas" in refusal(path)
    assert not trap.path.exists()


BINARY = {
    "NumPy": array,
    "pickle": idtracker,
    "npz": lambda tracks: f"{trex(tracks)}/tank_fish1.npz",
    "idtracker.ai's HDF5": idtracker_h5,
    "SLEAP's HDF5": sleap_h5,
    "pandas, fixed": lambda tracks: dlc_h5(tracks, "fixed"),
    "pandas, table": lambda tracks: dlc_h5(tracks, "table"),
    "Parquet": parquet,
}


@pytest.mark.parametrize("container", BINARY)
def test_a_cut_file_is_refused(container):
    path = Path(BINARY[container](TRACKS))
    whole = path.read_bytes()
    for length in [0, 3, 9, 60, len(whole) // 3, len(whole) // 2, len(whole) - 20]:
        path.write_bytes(whole[:length])
        refusal(path)


def test_a_cut_hdf5_file_is_not_called_another_layout():
    path = Path(dlc_h5(TRACKS, "table"))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "cut short" in refusal(path)


@pytest.mark.parametrize(("write", "line"), [(dlc_csv, 16), (mot, 47), (sleap_csv, 48), (trackmate, 51)])
def test_text_that_is_cut_in_a_row_is_refused(write, line):
    path = Path(write(TRACKS))
    *lines, last = path.read_text().splitlines()
    path.write_text("\n".join([*lines, ",".join(last.split(",")[:4])]))
    assert f"line {line}" in refusal(path)


@pytest.mark.parametrize(
    ("extension", "word"), [("npy", "NumPy"), ("npz", "whole .npz"), ("h5", "HDF5"), ("parquet", "Parquet")]
)
def test_text_under_another_extension_is_refused(extension, word):
    assert word in refusal(Path(long(TRACKS)).rename(f"tracks.{extension}"))


@pytest.mark.parametrize("write", [array, sleap_h5])
def test_a_container_is_known_by_its_bytes(write):
    assert_reads_as(Path(write(TRACKS)).rename("tracks.csv"), TRACKS, **BOTH)


def test_a_file_of_something_else_is_refused():
    Path("noise.csv").write_bytes(b"\x1f\x8b" + np.random.default_rng(2).bytes(3000))
    assert "not text" in refusal("noise.csv")
    assert "frames x animals" in refusal(array(np.ones((6, 5, 4))))
    assert "float64" in refusal(array(TRACKS, complex))
    np.savez("other.npz", weights=np.ones(3))
    assert "weights" in refusal("other.npz")
    with h5py.File("other.h5", "w") as file:
        file["weights"] = np.ones(3)
    assert "weights" in refusal("other.h5")
    pd.DataFrame({"weights": [1.5, 2.5]}).to_hdf("pandas.h5", key="table")
    assert "DeepLabCut" in refusal("pandas.h5")


def npy_that_claims(shape):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": shape})
    return file.getvalue() + bytes(64)


@pytest.mark.parametrize("shape", [(10**12, 5, 2), (2, 10**12, 2), (2**62, 2**62, 2), (0, 10**12, 2)])
def test_an_array_that_claims_a_huge_shape_is_refused(shape):
    Path("huge.npy").write_bytes(npy_that_claims(shape))
    assert re.search("cut short|shape", refusal("huge.npy"))


def test_other_containers_that_claim_a_huge_size_are_refused():
    with zipfile.ZipFile("huge_fish0.npz", "w") as file:
        for name in ["X", "Y", "frame"]:
            file.writestr(f"{name}.npy", npy_that_claims((10**12,)))
    assert "frames" in refusal("huge_fish0.npz")
    with h5py.File("huge.h5", "w") as file:
        file.create_dataset("trajectories", (10**11, 5, 2), "f8", chunks=(100, 5, 2))
    assert "too small" in refusal("huge.h5")
    Path("huge.pickle").write_bytes(b"\x80\x04" + pickle.BINBYTES8 + (2**60).to_bytes(8, "little") + b"abc.")
    refusal("huge.pickle")


def test_the_command_refuses_in_one_line():
    Path("huge.npy").write_bytes(npy_that_claims((10**12, 5, 2)))
    line = [sys.executable, "-m", "stormo", "analyze", "huge.npy", "--report", "page.html"]
    done = subprocess.run(line, capture_output=True, text=True, timeout=20)
    assert done.returncode not in (0, 101)
    assert re.fullmatch(r"error: huge\.npy: .*cut short.*\n", done.stderr)
    assert not Path("page.html").exists()


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source, self.tags, self.attributes, self.text = Path(path).read_text(encoding="utf-8"), set(), set(), ""
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def slalom():
    """Long enough to have leaders and turns, whose names are then on the page."""
    times = np.arange(200)[:, None] / FPS - 0.15 * np.arange(len(NAMES))
    return np.dstack([300 + 100 * times, 300 + 40 * np.sin(1.5 * times) + 25 * np.arange(len(NAMES))])


@pytest.mark.parametrize("name", ["<script>x()</script>", "<img src=x onerror=x()>", "'\"><b onclick=x()>&lt;"])
@pytest.mark.parametrize("place", ["animal", "part", "species", "file"])
def test_a_name_from_the_file_stays_text(name, place):
    tracks, reading = slalom(), BOTH
    if place == "animal":
        path = dlc_csv(tracks, names=[name, *NAMES[1:]])
    elif place == "part":
        dlc_table(tracks).rename(columns={"fin": name}).to_csv(path := "dlc.csv")
    elif place == "species":
        table = pd.DataFrame(rows(tracks), columns=["frame", "id", "x", "y"]).assign(species=name)
        table.to_csv(path := "long.csv", index=False)
        reading = BOTH | {"species": name}
    else:
        name = name.replace("/", "")
        path = Path(array(tracks)).rename(f"{name}.npy")
    stormo.report((path, reading), out="page.html")
    page = Page("page.html")
    assert name in page.text
    assert name not in page.source
    assert not page.tags & {"script", "img"}
    assert not any(attribute.startswith("on") for attribute in page.attributes)


def test_the_page_of_two_files_needs_no_network(command):
    files = f"{array(slalom())} {mot(TRACKS)}"
    studies = json.loads(command(f"analyze {files} --fps {FPS} --scale {SCALE} --report page.html --json"))["files"]
    assert [study["frames"] for study in studies] == [200, 12]
    page = Page("page.html")
    assert "svg" in page.tags
    assert all(name in page.text for name in files.split())
    assert not page.tags & {"script", "link", "img", "iframe", "object", "embed"}
    assert not page.attributes & {"src", "srcset", "href", "xlink:href"}
    assert not re.search(r"://|url\((?!#)|@import", page.source)
