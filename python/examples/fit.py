"""Fits two settings to a track file, with an ensemble and an optimizer.

    python fit.py               makes tracks with known settings, and recovers those
    python fit.py tracks.csv    fits your own tracks; first edit MODEL to suit your animals

It needs `pip install scipy`.
"""

import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

import stormo

# A noisy school in a small world that wraps, so that it soon forgets how it started.
MODEL = stormo.Scene(
    "sandbox",
    count=100,
    set={"world.size": [18, 18, 1], "species.cohesion": 0, "rate": 30},
)
FIRST_GUESS = {"species.jitter": 2.5, "species.spacing": 1.2}
# Each setting needs a measure that shows it: jitter lowers the order, and spacing keeps the nearest away.
MEASURES = ["order", "nearest_distance"]
WARMUP_SECONDS = 5
SECONDS = 10
SEEDS = range(1, 5)
# The flock is chaotic, so slopes must be taken over a change that stands out from its noise.
CHANGE_IN_LOGARITHM = 0.15


def simulate(logarithms: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean of each measure, for each row of settings. All their runs are stepped together."""
    settings = [dict(zip(FIRST_GUESS, row, strict=True)) for row in np.exp(logarithms)]
    ensemble = stormo.Ensemble(MODEL, seeds=SEEDS, vary=settings, warmup=WARMUP_SECONDS)
    table = ensemble.run(MODEL.steps_in(SECONDS), every=10)
    return np.column_stack([table[name].reshape(len(settings), -1).mean(axis=1, dtype=float) for name in MEASURES])


def fit(tracks: Path) -> dict[str, float]:
    """The settings with which the model has the measures of the tracks."""
    measured = stormo.analyze(tracks)
    wanted = np.array([np.nanmean(measured[name]) for name in MEASURES])

    def errors(logarithms: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(simulate(logarithms[np.newaxis])[0] / wanted - 1)

    def slopes(logarithms: NDArray[np.float64]) -> NDArray[np.float64]:
        changes = CHANGE_IN_LOGARITHM * np.eye(len(logarithms))
        above, below = np.split(simulate(np.vstack([logarithms + changes, logarithms - changes])) / wanted, 2)
        return np.asarray((above - below).T / (2 * CHANGE_IN_LOGARITHM))

    # Fitting logarithms keeps the settings above zero.
    best = least_squares(errors, np.log(list(FIRST_GUESS.values())), slopes, max_nfev=4)
    return dict(zip(FIRST_GUESS, np.exp(best.x).tolist(), strict=True))


def make_tracks(folder: Path, settings: Mapping[str, float], seed: int) -> Path:
    """Stands in for filmed animals."""
    scene, tracks = folder / "animals.toml", folder / "animals.parquet"
    scene.write_text(stormo.Scene(MODEL, seed=seed, set=settings).to_toml(), encoding="utf-8")
    times = ["--warmup", str(WARMUP_SECONDS), "--seconds", "60", "--every", "10"]
    subprocess.run([sys.executable, "-m", "stormo", "run", scene, *times, "--out", tracks], check=True)
    return tracks


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print("fitted:", fit(Path(sys.argv[1])))
    else:
        known = {"species.jitter": 4.0, "species.spacing": 2.0}
        with tempfile.TemporaryDirectory() as folder:
            print("known: ", known)
            print("fitted:", fit(make_tracks(Path(folder), known, seed=1000)))
