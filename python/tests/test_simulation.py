"""Acting on a run while it goes."""

import io
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import stormo


def started(name="starlings", count=200, **keys):
    sim = stormo.Simulation(stormo.Scene(name, count=count, set={key.replace("__", "."): keys[key] for key in keys}))
    sim.step(5)
    return sim


def state(sim):
    sim.save("state.stormo")
    return Path("state.stormo").read_bytes()


def test_a_scene_is_a_value():
    scene = stormo.Scene("fish", count=1e3, seed=np.int64(7), set={"species.name": 'a "1"\n', "world.size": (9, 8, 7)})
    settings = scene.to_dict()
    assert (scene.count, settings["seed"], settings["world"]["size"]) == (1000, 7, [9, 8, 7])
    assert settings["species"][0]["name"] == 'a "1"\n'
    Path("fish.toml").write_text(scene.to_toml())
    assert scene == stormo.Scene("fish.toml") == stormo.Scene(Path("fish.toml")) == pickle.loads(pickle.dumps(scene))
    assert stormo.Scene(scene, seed=8) != scene
    assert {"fish", "starlings"} < set(stormo.scenes())


@pytest.mark.parametrize("name", ["starlings", "current", "herd", "evolution"])
def test_setting_the_state_that_it_has_changes_no_later_step(name):
    sim, twin = started(name), started(name)
    sim.set_state(positions=sim.positions, velocities=sim.velocities)
    sim.measures()
    for run in (sim, twin):
        run.step(5)
    assert pd.DataFrame(sim.tracks()).equals(pd.DataFrame(twin.tracks()))


@pytest.mark.parametrize(
    "form",
    [np.ndarray.tolist, np.float64, np.asfortranarray, pd.DataFrame, lambda rows: np.repeat(rows, 2, axis=1)[:, ::2]],
)
def test_any_form_of_array_sets_the_state_by_id(form):
    sim = started("two-species")
    species, velocities = sim.species, sim.velocities
    positions = np.random.default_rng(1).uniform([-1, -1, 0], [1, 1, 0], (200, 3)).astype(np.float32)
    sim.set_state(positions=form(positions))
    assert np.array_equal(sim.positions, positions)
    assert np.array_equal(sim.velocities, velocities)
    sim.set_state(velocities=form(velocities[::-1]))
    assert np.array_equal(sim.velocities, velocities[::-1])
    assert np.array_equal(sim.species, species)
    assert set(species) == {0, 1}
    nearest = stormo.neighbors(positions, k=1)[1].mean()
    assert sim.measures()["nearest_distance"] == pytest.approx(nearest, rel=1e-5)
    sim.step()
    assert np.allclose(sim.positions, positions + sim.velocities / 60, atol=1e-6)


def test_a_velocity_includes_the_flow_at_the_new_place():
    sim = started("current")
    sim.set_state(positions=sim.positions[::-1], velocities=np.tile([0.25, 0, 0], (200, 1)))
    assert np.allclose(sim.velocities, [0.25, 0, 0], atol=1e-5)
    assert np.abs(sim.tracks()["flow_x"]).max() > 0.05


def test_a_walker_is_put_on_the_ground_with_a_warning():
    sim = started("herd")
    before = sim.positions
    with pytest.warns(RuntimeWarning, match="200 of the boids walk") as caught:
        sim.set_state(positions=before + np.array([0, 5, 0]))
    assert caught[0].filename == __file__
    assert np.allclose(sim.positions, before, atol=0.02)


def test_a_flat_world_takes_two_columns_and_a_count_can_change():
    sim = started("sandbox")
    sim.set("species.count", 2)
    sim.set_state(positions=[[0, 0], [3, 4]])
    assert sim.measures()["nearest_distance"] == 5
    sim.set("species.count", 3)
    assert sim.ids.tolist() == [0, 1, 200]
    sim.set("species.count", 0)
    sim.set_state(positions=[])
    assert sim.positions.shape == (0, 3)
    assert np.isnan(sim.measures()["order"])


def test_a_steered_predator_holds_its_course_within_its_speed_and_then_hunts_again():
    sim = started("fish")

    def velocity_after(steps):
        sim.step(steps)
        return [sim.predators()[axis].item() for axis in ("vx", "vy", "vz")]

    top_speed = sim.scene.to_dict()["predator"][0]["speed"]
    sim.steer([0, 0, 1])
    assert velocity_after(300) == pytest.approx([0, 0, 1], abs=1e-3)
    sim.steer(np.array([100, 0, 0]))
    assert velocity_after(300) == pytest.approx([top_speed, 0, 0], abs=1e-3)
    sim.steer([0, 0, 0])
    assert velocity_after(300) == pytest.approx([0, 0, 0], abs=1e-3)
    sim.steer(None)
    toward_flock = sim.positions.mean(axis=0) - [sim.predators()[axis].item() for axis in "xyz"]
    assert np.dot(velocity_after(120), toward_flock / np.linalg.norm(toward_flock)) > 0.5 * top_speed


def test_a_picture_follows_the_run_and_its_settings_and_does_not_change_it():
    sim, twin = started("sandbox"), started("sandbox")
    first = sim.render((64, 48))
    for run in (sim, twin):
        run.step(20)
    assert not np.array_equal(sim.render((64, 48)), first)
    for run in (sim, twin):
        run.set({"species.count": 50, "look.color_by": "speed"})
    assert np.array_equal(sim.render((64, 48)), twin.render((64, 48)))
    assert state(sim) == state(twin)
    alpha = sim.render((64, 48), transparent=True)[:, :, 3]
    assert (first[:, :, 3].min(), alpha.min()) == (255, 0)
    assert alpha.max() > 0
    assert Image.open(io.BytesIO(sim._repr_png_())).size == (640, 360)


def with_cell(rows, value):
    rows = rows.astype(float)
    rows[-1, 1] = value
    return rows


@pytest.mark.parametrize(
    ("act", "error", "words"),
    [
        (lambda sim: sim.set_state(positions=sim.positions[1:]), ValueError, "199 rows, but the run has 200"),
        (lambda sim: sim.set_state(positions=sim.positions.T), ValueError, r"shape \(n, 3\), not \(3, 200\)"),
        (lambda sim: sim.set_state(positions=sim.positions[:, :2]), ValueError, "shape"),
        (lambda sim: sim.set_state(positions=[[1, 2, 3], [1]]), ValueError, "real numbers"),
        (lambda sim: sim.set_state(positions=sim.positions * 1j), ValueError, "complex"),
        (lambda sim: sim.set_state(positions=with_cell(sim.positions, np.nan)), ValueError, "boid 199.*NaN"),
        (lambda sim: sim.set_state(positions=np.ma.masked_greater(sim.positions, 0)), ValueError, "NaN"),
        (lambda sim: sim.set_state(positions=with_cell(sim.positions, 1e8)), ValueError, "boid 199.*start_center"),
        (
            lambda sim: sim.set_state(positions=sim.positions + 1, velocities=with_cell(sim.velocities, 1e300)),
            ValueError,
            "boid 199: its velocity",
        ),
        (lambda sim: sim.set_state(memory=sim.memory), ValueError, "remember"),
        (lambda sim: sim.set("species.cohesoin", 2), ValueError, "did you mean `cohesion`"),
        (lambda sim: sim.set("species.cohesion", np.nan), ValueError, "must be a number from 0"),
        (lambda sim: sim.set("species.cohesion", None), ValueError, "a key and its value"),
        (lambda sim: sim.set("species.cohesion", 2j), ValueError, "species.cohesion: must be"),
        (lambda sim: sim.set({"species.cohesion": 2, "species.min_speed": 900}), ValueError, "above max_speed"),
        (lambda sim: sim.set("species.count", 10**8), ValueError, "do not fit|at most"),
        (lambda sim: sim.set("species.start_density", 3), ValueError, "cannot change in the middle"),
        (lambda sim: sim.set("world.dimensions", 2), ValueError, "cannot change in the middle"),
        (lambda sim: sim.set({"ground.height": -50, "ground.image": "no.png"}), OSError, "no.png"),
        (lambda sim: sim.steer([1, np.inf, 0]), ValueError, "three numbers"),
        (lambda sim: sim.steer([1, 0, 0], predator=3), ValueError, "predator.3"),
        (lambda sim: sim.step(-1), ValueError, "whole number"),
        (lambda sim: sim.step(1.5), ValueError, "whole number"),
        (lambda sim: sim.render((0, 5)), ValueError, "width"),
        (lambda sim: sim.render((10**6, 5)), ValueError, "too large"),
        (lambda sim: sim.save("no/such/folder.stormo"), FileNotFoundError, "folder.stormo"),
        (lambda sim: sim.save_picture("a.jpg", (8, 8)), ValueError, "PNG"),
    ],
)
def test_bad_input_is_refused_and_leaves_the_run_as_it_was(act, error, words):
    sim = started()
    before = state(sim)
    with pytest.raises(error, match=words):
        act(sim)
    assert state(sim) == before


@pytest.mark.parametrize(
    ("act", "error", "words"),
    [
        (lambda: stormo.Scene("starling"), ValueError, "did you mean `starlings`"),
        (lambda: stormo.Scene("mine.toml"), FileNotFoundError, "mine.toml"),
        (lambda: stormo.Scene("a.stormo"), ValueError, "Simulation.load"),
        (lambda: stormo.Scene("fish", count=-1), ValueError, "count"),
        (lambda: stormo.Scene("fish", seed=1, set={"seed": 2}), ValueError, "twice"),
        (lambda: stormo.Scene("fish", count=5, set={"species.count": 6}), ValueError, "no effect"),
        (lambda: stormo.Scene.from_toml("rate = 'fast'"), ValueError, "rate"),
        (lambda: stormo.Simulation("sandbox", warmup=np.nan), ValueError, "warmup"),
        (lambda: stormo.Simulation("sandbox", adapter="no such card"), ValueError, "no such card"),
        (lambda: stormo.Simulation.load("a.stormo"), FileNotFoundError, "a.stormo"),
        (lambda: stormo.Simulation.load(__file__), OSError, "not a checkpoint"),
        (lambda: stormo.read_tracks("none.csv"), FileNotFoundError, "none.csv"),
        (lambda: stormo.read_tracks(__file__, columns={"why": "y"}), ValueError, "`why`"),
    ],
)
def test_what_cannot_start_says_why(act, error, words):
    with pytest.raises(error, match=words):
        act()
