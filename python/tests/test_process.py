"""Threads, signals, forks and the command."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import stormo

SCENE = stormo.Scene("sandbox", count=50)
FOREVER = 2 * 10**9


def until_interrupted(work):
    """The signal comes from another thread, so it can come only if the work has released the GIL."""
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        work(FOREVER)
    finally:
        timer.join()


def test_ctrl_c_stops_a_run_at_a_whole_step():
    sim, twin = stormo.Simulation(SCENE), stormo.Simulation(SCENE)
    sim.step()
    with pytest.raises(KeyboardInterrupt):
        until_interrupted(sim.step)
    assert 1 < sim.steps < FOREVER
    sim.step(3)
    twin.step(sim.steps)
    assert np.array_equal(sim.positions, twin.positions)


def test_after_ctrl_c_all_of_an_ensembles_runs_are_at_one_step():
    ensemble, twin = (stormo.Ensemble(SCENE, seeds=[1, 2], vary={"rate": [30, 60]}) for _ in range(2))
    with pytest.raises(KeyboardInterrupt):
        until_interrupted(ensemble.step)
    twin.step(ensemble.steps)
    assert np.array_equal(ensemble.positions, twin.positions)
    assert ensemble.measures()["time"].tolist() == [ensemble.steps / rate for rate in (30, 30, 60, 60)]


def test_a_signals_handler_that_uses_the_busy_run_fails_and_does_not_hang():
    sim = stormo.Simulation(SCENE)
    usual = signal.signal(signal.SIGINT, lambda *_: sim.positions)
    try:
        with pytest.raises(RuntimeError, match="signal's handler"):
            until_interrupted(sim.step)
    finally:
        signal.signal(signal.SIGINT, usual)
    assert len(sim.positions) == 50


def test_threads_can_share_a_run():
    shared, twin = stormo.Simulation(SCENE), stormo.Simulation(SCENE)
    threads = [threading.Thread(target=lambda: [(shared.step(), shared.positions) for _ in range(10)]) for _ in "abc"]
    for thread in threads:
        thread.start()
    twin.step(30)
    for thread in threads:
        thread.join()
    assert np.array_equal(shared.positions, twin.positions)


def python(code, **environment):
    line = [sys.executable, "-c", f"import stormo\n{code}"]
    return subprocess.run(line, env=os.environ | environment, capture_output=True, text=True, timeout=120)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default, and has just Vulkan")
def test_a_forked_process_and_a_missing_gpu_raise_gpu_error():
    forked = python("import os\nstormo.adapter_name()\nos.wait() if os.fork() else stormo.Simulation('sandbox')")
    assert "stormo.GpuError" in forked.stderr
    assert "spawn" in forked.stderr
    without = python("stormo.Simulation('sandbox')", VK_DRIVER_FILES="none.json", VK_ICD_FILENAMES="none.json")
    assert without.stderr.splitlines()[-1].startswith("stormo.GpuError")


def test_the_command_has_its_exit_status_and_keeps_its_work_on_ctrl_c(command):
    assert command("--version").split() == ["stormo", stormo.__version__]
    start = [sys.executable, "-m", "stormo", "run", "sandbox"]
    assert subprocess.run([*start, "--count", "many"], capture_output=True).returncode == 2
    endless = ["--count", "50", "--steps", "1000000000", "--measures", "-", "--save", "kept.stormo"]
    with subprocess.Popen([*start, *endless], stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
        run.communicate(timeout=120)
    assert run.returncode == -signal.SIGINT
    assert stormo.Simulation.load(Path("kept.stormo")).count == 50
