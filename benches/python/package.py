"""Times the Python package against the `stormo` program and against SciPy.

    python benches/python/package.py target/release/stormo

Build both for release. The two sides of each row take turns, and each time is the least of its rounds.
"""

import re
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

import stormo

MILLION = 1_000_000


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def compare(name: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> None:
    own, other = np.min([(ours(), theirs()) for _ in range(rounds)], axis=0)
    print(f"{name:62}{own:8.3f} s against{other:8.3f} s:{own / other:6.2f}", flush=True)


def stepping(count: int, steps: int, at_a_time: int) -> float:
    sim = stormo.Simulation(stormo.Scene("starlings", count=count), warmup=0.1)
    began = time.perf_counter()
    for _ in range(steps // at_a_time):
        sim.step(at_a_time)
    sim.wait()
    return time.perf_counter() - began


def stepping_by_command(program: str, count: int, steps: int) -> float:
    """As the command itself reports it, which leaves out its start."""
    line = [program, "run", "starlings", "--count", str(count), "--warmup", "0.1", "--steps", str(steps)]
    summary = subprocess.run(line, check=True, capture_output=True, text=True).stdout
    return float(re.findall(r" in ([0-9.]+) s on ", summary)[0])


def compare_searches(name: str, points: NDArray[np.float64]) -> None:
    ours = partial(stormo.neighbors, points, k=7)
    # Its own point is each one's nearest.
    theirs = lambda: cKDTree(points).query(points, 8, workers=-1)  # noqa: E731
    assert np.allclose(ours()[1], theirs()[0][:, 1:], rtol=1e-15, atol=0)
    compare(f"7 nearest of {name} points, against cKDTree", partial(timed, ours), partial(timed, theirs), 3)


def main(program: str) -> None:
    print(stormo.adapter_name())
    for count, steps, at_a_time in [(50_000, 30, 30), (50_000, 30, 1), (2000, 250, 250), (2000, 250, 1)]:
        name = f"{steps} steps of {count}, {at_a_time} a call, against the command"
        compare(
            name, partial(stepping, count, steps, at_a_time), partial(stepping_by_command, program, count, steps), 15
        )

    sim = stormo.Simulation(stormo.Scene("starlings", count=MILLION), warmup=0.05)

    def step() -> None:
        sim.step()
        sim.wait()

    compare("a million positions, against a step", partial(timed, lambda: sim.positions), partial(timed, step), 3)

    random = np.random.default_rng(1)
    even = random.random((MILLION, 3))
    clumps = random.random((20, 3)) + np.geomspace(1e-3, 0.1, 20)[:, None] * random.normal(size=(MILLION // 20, 20, 3))
    compare_searches("a million random", even)
    compare_searches("a million clumped", clumps.reshape(-1, 3))
    compare_searches("a million thrice repeated", even[np.arange(MILLION) % (MILLION // 3)])
    ours = partial(timed, lambda: stormo.neighbors(even, radius=0.012))
    theirs = partial(timed, lambda: cKDTree(even).query_pairs(0.012, output_type="ndarray"))
    compare("pairs of a million random points, against query_pairs", ours, theirs, 3)


if __name__ == "__main__":
    main(sys.argv[1])
