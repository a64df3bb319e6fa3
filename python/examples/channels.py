"""Rows of a table flock by likeness, so that the flocks are its clusters: here, songs gather into radio channels.

    python channels.py              uses made-up songs
    python channels.py songs.csv    uses the numeric columns of your own table

It draws the flocks in channels.png, and needs `pip install pandas scipy`.
"""

import sys

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import stormo

# Each boid carries its row in its memory. It flies with those that are like it, and keeps away from the others.
SCENE = stormo.Scene.from_toml("""
base = "sandbox"
rate = 30

[[species]]
law = "none"
radius = 10
fov = 360
min_speed = 3
max_speed = 5

[[rule]]
name = "likeness"
settings = { tolerance = 1.0 }
code = '''
struct Sum { pull: vec3f, friends: f32, push: vec3f }

fn see(me: Boid, other: Neighbor, sum: Sum) -> Sum {
    let is_alike = distance(me.memory, other.memory) < settings.tolerance;
    let room = select(4.0, 0.8, is_alike);
    let push = -other.offset / max(other.distance, 0.01) * max(1.0 - other.distance / room, 0.0);
    let pull = 2.0 * other.offset + 3.0 * (other.velocity - me.velocity);
    return Sum(sum.pull + f32(is_alike) * pull, sum.friends + f32(is_alike), sum.push + push);
}

fn steer(me: Boid, sum: Sum) -> vec3f {
    return sum.pull / max(sum.friends, 1.0) + 6.0 * sum.push;
}

fn remember(me: Boid) -> vec4f {
    return me.memory;
}
'''
""")
ROWS_PER_SQUARE_METER = 0.2
SECONDS_TO_GATHER = 40
SECONDS_WATCHED = 8
# In meters. Unlike boids keep farther apart than this.
CLOSE = 2.5


def as_memory(table: ArrayLike) -> NDArray[np.float64]:
    """The four principal components of the rows, with each column first scaled to a spread of 1."""
    numbers = np.asarray(table, float)
    spreads = numbers.std(axis=0)
    scaled = (numbers - numbers.mean(axis=0)) / np.where(spreads > 0, spreads, 1)
    components = scaled @ np.linalg.svd(scaled, full_matrices=False).Vh[:4].T
    return np.pad(components, ((0, 0), (0, 4 - components.shape[1])))


def flock(table: ArrayLike, seed: int = 1) -> stormo.Simulation:
    """A run with a boid for each row, after they have had time to gather."""
    memory = as_memory(table)
    side = np.sqrt(len(memory) / ROWS_PER_SQUARE_METER)
    sim = stormo.Simulation(
        stormo.Scene(SCENE, seed=seed, set={"species.count": len(memory), "world.size": [side, side, 1]})
    )
    sim.set_state(memory=memory)
    sim.step(SCENE.steps_in(SECONDS_TO_GATHER))
    return sim


def clusters(sim: stormo.Simulation) -> NDArray[np.int32]:
    """The number of each boid's flock. Two boids are in one if they stay close, and do not just pass."""
    times_seen = coo_array((sim.count, sim.count), dtype=int)
    for _ in range(SECONDS_WATCHED):
        sim.step(SCENE.steps_in(1))
        pairs, distances = sim.links()
        pairs = pairs[distances < CLOSE]
        times_seen += coo_array((np.ones(len(pairs), int), tuple(pairs.T)), shape=times_seen.shape)
    return np.asarray(connected_components(times_seen == SECONDS_WATCHED, directed=False)[1])


def made_up_songs(seed: int = 1) -> pd.DataFrame:
    styles = pd.DataFrame(
        [[70, 0.2, 0.9, 0.3], [125, 0.9, 0.1, 0.9], [160, 0.9, 0.2, 0.3], [95, 0.5, 0.5, 0.8]],
        index=pd.Index(["ballad", "house", "punk", "soul"], name="style"),
        columns=["tempo", "energy", "acousticness", "danceability"],
    )
    songs = styles.loc[styles.index.repeat(50)]
    return (songs + np.random.default_rng(seed).normal(0, [6, 0.05, 0.05, 0.05], songs.shape)).reset_index()


if __name__ == "__main__":
    songs = pd.read_csv(sys.argv[1]) if len(sys.argv) > 1 else made_up_songs()
    features = songs.select_dtypes("number")
    sim = flock(features)
    channels = features.groupby(pd.Series(clusters(sim), name="channel"))
    print(channels.mean().round(2).assign(songs=channels.size()))
    sim.save_picture("channels.png", (800, 800))
