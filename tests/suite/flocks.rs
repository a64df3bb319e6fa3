//! The built-in scenes as wholes.

use crate::support::*;

fn holds_together(name: &str) {
    let mut scene = scene(name, "");
    assert!(scene.count() >= if name == "fish" { 20_000 } else { 50_000 });
    scene.set_count(2000).unwrap();
    let half = Settings::of(&scene).world_size() / 2.0;
    let mut simulation = start(&scene);
    assert!(order(&simulation.boids().unwrap()) > 0.9, "it starts as a formed flock");

    let states: Vec<_> = (0..60).map(|_| after(&mut simulation, 30)).collect();
    let order = mean(&states, |boids| order(boids));
    let pitch = mean(&states, |boids| mean(boids, |boid| velocity(boid).normalize().y.asin().abs().to_degrees()));
    let farthest = states.iter().flatten().map(|boid| (position(boid) / half).abs().max_element()).fold(0.0, f64::max);
    let figures = format!("{name}: order {order:.3}, pitch {pitch:.1} degrees, out to {farthest:.2} of the bounds");
    println!("{figures}");
    assert!(order > 0.7 && pitch < 15.0 && farthest < 1.1, "{figures}");
}

#[test]
fn fish_school_for_thirty_seconds() {
    holds_together("fish");
}

#[test]
fn starlings_flock_for_thirty_seconds() {
    holds_together("starlings");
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
        assert_eq!(straight.predators().unwrap(), watched.predators().unwrap());
    }
}
