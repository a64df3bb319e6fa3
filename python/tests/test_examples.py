"""The examples, and the code in the manual."""

import re
import subprocess
import sys
from pathlib import Path

import channels
import fit
import pandas as pd
import predator_env
import pytest
from gymnasium.utils.env_checker import check_env

ROOT = Path(__file__).parents[2]


def test_the_fit_recovers_known_settings_from_tracks_of_another_seed(tmp_path):
    known = {"species.jitter": 4.0, "species.spacing": 2.0}
    assert fit.fit(fit.make_tracks(tmp_path, known, seed=1000)) == pytest.approx(known, rel=0.1)


def test_the_environment_is_gymnasiums_and_rewards_a_chase():
    env = predator_env.PredatorEnv(render_mode="rgb_array")
    check_env(env, skip_render_check=True)
    assert env.render().shape == (400, 400, 3)
    assert predator_env.play(env, predator_env.chase, 1) > predator_env.play(env, predator_env.cruise, 1)


def test_each_style_of_song_becomes_one_channel():
    songs = channels.made_up_songs()
    found = pd.crosstab(songs["style"], channels.clusters(channels.flock(songs.select_dtypes("number"))))
    assert found.shape == (4, 4)
    assert (found.max(axis=0) == 50).all()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_code_runs(page):
    code = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert code
    subprocess.run([sys.executable, "-c", "\n".join(code)], check=True)


def test_the_stubs_describe_the_compiled_module():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "stormo._native"], check=True)
