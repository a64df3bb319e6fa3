"""Many runs at once."""

import itertools

import numpy as np
import pytest

import stormo


def test_each_run_is_the_one_that_it_would_be_alone():
    scene = stormo.Scene("current", count=60)
    settings = [{"flow.current": [x, 0, 0], "species.count": count} for x, count in ((0.1, 60), (0, 1100), (0.3, 61))]
    ensemble = stormo.Ensemble(scene, seeds=[5, 9], vary=settings)
    ensemble.step(4)
    measures, positions, velocities = ensemble.measures(), ensemble.positions, ensemble.velocities
    assert (len(ensemble), ensemble.steps) == (6, 4)
    for run, (keys, seed) in enumerate(itertools.product(settings, [5, 9])):
        alone = stormo.Simulation(stormo.Scene(scene, seed=seed, set=keys))
        alone.step(4)
        assert (measures["flow.current"][run], measures["seed"][run]) == (keys["flow.current"], seed)
        assert measures["order"][run] == pytest.approx(alone.measures()["order"], abs=1e-5)
        assert np.allclose(positions[run], alone.positions, atol=1e-5)
        assert np.allclose(velocities[run], alone.velocities, atol=1e-4)


def test_there_can_be_more_runs_than_one_batch_holds():
    scene = stormo.Scene("sandbox", count=8)
    ensemble = stormo.Ensemble(scene, seeds=range(230))
    ensemble.step(2)
    last = stormo.Ensemble(scene, seeds=[229])
    last.step(2)
    assert len(set(ensemble.measures()["order"])) == 230
    assert np.array_equal(ensemble.positions[229], last.positions[0])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"seeds": []}, "at least one run"),
        ({"seeds": 5}, "list of values"),
        ({"seeds": [-1]}, "a seed must be"),
        ({"seeds": itertools.count()}, "may have 10000 runs"),
        ({"vary": {"species.jitter": range(9000), "species.fov": range(300)}}, "may have 10000 runs"),
        ({"vary": {"species.jitter": 2}}, "list of values"),
        ({"vary": {"species.jiter": [1, 2]}}, "did you mean `jitter`"),
        ({"vary": {"species.jitter": [1, np.nan]}}, "must be a number"),
        ({"vary": {"seed": [1, 2]}}, "give `seeds`"),
        ({"vary": {"species.jitter": [1, 2], "predator.speed": [1, 2]}}, "varying predator.speed has no effect"),
        ({"vary": [{"species.jitter": 1}, {"species.fov": 2}]}, "the same keys"),
        ({"seeds": range(5000), "vary": {"species.count": [10**6]}}, "does not fit"),
    ],
)
def test_a_bad_ensemble_is_refused(arguments, words):
    with pytest.raises(ValueError, match=words):
        stormo.Ensemble("sandbox", **arguments)
