"""Python and the command line give the same bits."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import stormo


def assert_same_table(columns, path):
    found, expected = pd.DataFrame(columns), pd.read_parquet(path)
    assert len(expected) > 0
    pd.testing.assert_frame_equal(found, expected, check_exact=True)


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("starlings", {"species.cohesion": 1.5, "predator.enabled": True}),
        ("evolution", {}),
        ("current", {"species.start_center": [5e5, 0, 0], "world.edges": "open"}),
    ],
)
def test_a_run_has_the_commands_tracks_links_and_measures(command, name, keys):
    options = " ".join(f"--set {key}={str(value).lower().replace(' ', '')}" for key, value in keys.items())
    outputs = "--out t.parquet --links l.parquet --measures m.parquet"
    command(f"run {name} --count 300 --seed 4 {options} --warmup 0.1 --steps 40 --every 20 {outputs}")

    sim = stormo.Simulation(stormo.Scene(name, count=300, seed=4, set=keys), warmup=0.1)
    tracks, measures = [], []
    for steps in (0, 20, 20):
        sim.step(steps)
        tracks.append(pd.DataFrame(sim.tracks()))
        measures.append(sim.measures())
    assert_same_table(pd.concat(tracks, ignore_index=True), "t.parquet")
    written = pd.read_parquet("m.parquet")
    assert list(measures[0]) == list(written)
    assert np.array_equal(pd.DataFrame(measures), written, equal_nan=True)

    boids = tracks[-1].query("role == 'boid'")
    assert np.array_equal(sim.ids, boids["id"])
    assert sim.positions.tobytes() == np.ascontiguousarray(boids[["x", "y", "z"]]).tobytes()
    assert sim.velocities.tobytes() == np.ascontiguousarray(boids[["vx", "vy", "vz"]]).tobytes()
    assert sim.predators()["x"].tolist() == tracks[-1].query("role == 'predator'")["x"].tolist()
    links = pd.read_parquet("l.parquet").query("step == 40")
    pairs, distances = sim.links()
    assert np.array_equal(pairs, links[["id", "neighbor"]])
    assert np.array_equal(distances, links["distance"])


def test_a_setting_and_a_checkpoint_act_as_they_do_on_the_command_line(command):
    sim = stormo.Simulation(stormo.Scene("starlings", count=300))
    sim.step(10)
    sim.steer([0, 0, 9])
    sim.step(10)
    sim.save(Path("a.stormo"))
    command("run --resume a.stormo --set species.cohesion=2 --set seed=8 --steps 10 --save b.stormo")
    sim.set("species.cohesion", 2)
    sim.set({"seed": 8})
    sim.step(10)
    resumed = stormo.Simulation.load("b.stormo")
    assert (resumed.steps, resumed.time, resumed.scene) == (30, 0.5, sim.scene)
    assert pd.DataFrame(resumed.tracks()).equals(pd.DataFrame(sim.tracks()))


def test_an_ensemble_has_the_table_of_a_sweep(command):
    varied = "--vary species.count=40,1100 --vary species.jitter=0,2.5"
    command(f"sweep sandbox {varied} --seeds 2 --warmup 0.1 --steps 7 --every 3 --out s.parquet")
    vary = {"species.count": [40, 1100], "species.jitter": np.array([0, 2.5])}
    assert_same_table(stormo.Ensemble("sandbox", seeds=range(1, 3), vary=vary, warmup=0.1).run(7, every=3), "s.parquet")


def test_a_picture_is_the_commands(command):
    command("render sandbox --count 200 --size 96x64 --out theirs.png")
    sim = stormo.Simulation(stormo.Scene("sandbox", count=200))
    sim.save_picture("ours.png", (96, 64))
    pixels = sim.render(size=(96, 64))
    assert (pixels.shape, pixels.dtype) == ((64, 96, 4), np.uint8)
    assert pixels[:, :, :3].std() > 10
    for name in ("ours.png", "theirs.png"):
        assert np.array_equal(pixels, np.asarray(Image.open(name).convert("RGBA")))


def test_a_track_file_is_read_and_measured_as_the_command_does(command):
    rows = [f"{frame};{name};{100 * frame};{y}" for frame in range(4) for name, y in (("ash", 0), ("birch", 2000))]
    Path("filmed.csv").write_text("\n".join(["frame;animal;x (mm);y (mm)", *rows[:-1]]) + "\n")
    options = {"fps": 10, "columns": {"id": "animal"}}
    command("analyze filmed.csv --fps 10 --column id=animal --measures m.parquet")
    assert_same_table(stormo.analyze("filmed.csv", **options), "m.parquet")
    tracks = pd.DataFrame(stormo.read_tracks("filmed.csv", **options))
    assert tracks["id"].tolist() == ["ash", "birch"] * 3 + ["ash"]
    last = tracks[["step", "time", "x", "y", "z", "vx", "vy", "vz"]].iloc[-2].tolist()
    assert last == pytest.approx([2, 0.2, 0.2, 2, 0, 1, 0, 0])
