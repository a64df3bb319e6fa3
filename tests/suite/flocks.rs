//! The built-in scenes as wholes.

use crate::support::*;

#[test]
fn the_scenes_start_large_and_formed() {
    for (name, count) in [("fish", 20_000), ("starlings", 50_000)] {
        let boids = start(&scene(name, "")).boids().unwrap();
        assert!(boids.len() >= count && order(&boids) > 0.9, "{name}");
    }
}

#[test]
fn a_run_does_not_depend_on_how_it_is_watched() {
    for name in ["fish", "starlings"] {
        let scene = scene(name, "count=20000 predator.enabled=true");
        let (mut straight, mut watched) = (start(&scene), start(&scene));
        for steps in [1, 2, 17] {
            watched.step(steps).unwrap();
            watched.links().unwrap();
        }
        assert!(after(&mut straight, 20) == watched.boids().unwrap(), "{name}");
        let predators = straight.predators().unwrap();
        assert!(predators.len() == 1 && predators == watched.predators().unwrap(), "{name}");
    }
}
