"""Times `stormo analyze` on long films of five animals, and pandas on just reading them.

    python benches/python/tracks.py target/release/stormo

It needs GNU time. Each time is the least of three.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

ANIMALS = 5
ROUNDS = 3


def write_film(path: Path, frames: int) -> None:
    walks = np.random.default_rng(1).normal(0, 0.01, (frames, ANIMALS, 2)).cumsum(axis=0)
    frame, animal = np.divmod(np.arange(frames * ANIMALS), ANIMALS)
    table = pd.DataFrame({"frame": frame, "id": animal, "x": walks[..., 0].ravel(), "y": walks[..., 1].ravel()})
    table.to_csv(path, index=False, float_format="%.5f")


def seconds_and_megabytes(command: list[str]) -> tuple[float, float]:
    began = time.perf_counter()
    log = subprocess.run(["time", "--format", "%M", *command], check=True, capture_output=True, text=True).stderr
    return time.perf_counter() - began, float(log.split()[-1]) / 1024


def seconds_of_pandas(path: Path) -> float:
    began = time.perf_counter()
    pd.read_csv(path)
    return time.perf_counter() - began


def main(program: str, folder: Path) -> None:
    film = folder / "film.csv"
    outputs = {"the summary": [], "--measures": [folder / "measures.csv"], "--report": [folder / "report.html"]}
    for frames in [10_000, 100_000, 1_000_000]:
        write_film(film, frames)
        reading = min(seconds_of_pandas(film) for _ in range(ROUNDS))
        print(f"{frames} frames, which pandas reads in {reading:.3f} s")
        for name, files in outputs.items():
            command = [program, "analyze", str(film), "--fps", "30", *(f"{name}={file}" for file in files)]
            seconds, megabytes = min(seconds_and_megabytes(command) for _ in range(ROUNDS))
            print(f"  {name:12}{seconds:8.3f} s{megabytes:6.0f} MB{seconds / reading:6.1f} times pandas", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
