//! Each rule does its job, and the same check fails with the rule turned off.

use stormo::Animal;

use crate::support::*;

type Boids<'a> = &'a [([f32; 3], [f32; 3])];

const AHEAD: [f32; 3] = [0.45, 0.0, 0.0];

/// After `seconds`, `holds` must be true with the settings `on`, and false once `off` is added to them.
fn needs(on: &str, off: &str, boids: Boids, seconds: u32, holds: impl Fn(&[Animal]) -> bool) {
    let run = |settings: &str| after(&mut start_with(&still("fish", settings), boids), 60 * seconds);
    let (with_rule, without) = (run(on), run(&format!("{on} {off}")));
    assert!(holds(&with_rule), "{on}: {with_rule:?}");
    assert!(!holds(&without), "{off}: {without:?}");
}

fn gap(boids: &[Animal]) -> f64 {
    position(&boids[0]).distance(position(&boids[1]))
}

#[test]
fn separation_parts_close_neighbors() {
    let pair = [([0.0; 3], AHEAD), ([0.0, 0.0, 0.15], AHEAD)];
    needs("separation=1", "separation=0", &pair, 1, |boids| gap(boids) > 0.35);
}

#[test]
fn alignment_matches_headings() {
    let pair = [([0.0; 3], [0.3, 0.2, 0.0]), ([0.0, 0.0, 0.3], [0.3, -0.2, 0.0])];
    needs("alignment=1", "alignment=0", &pair, 2, |boids| order(boids) > 0.999);
}

#[test]
fn cohesion_draws_neighbors_together() {
    let pair = [([0.0; 3], AHEAD), ([0.0, 0.0, 0.5], AHEAD)];
    needs("cohesion=0.5 cohesion_gain=1.1 radius=0.55", "cohesion=0", &pair, 1, |boids| gap(boids) < 0.25);
}

#[test]
fn headway_keeps_more_space_ahead_than_beside() {
    let [ahead, beside] = [[0.4, 0.0, 0.0], [0.0, 0.0, 0.4]].map(|place| [([0.0; 3], AHEAD), (place, AHEAD)]);
    needs("separation=1 headway=2", "headway=1", &ahead, 1, |boids| gap(boids) > 0.45);
    let boids = after(&mut start_with(&still("fish", "separation=1 headway=2"), &beside), 60);
    assert!((gap(&boids) - 0.4).abs() < 1e-6);
}

#[test]
fn room_parts_neighbors_beyond_the_spacing() {
    let pair = [([0.0; 3], AHEAD), ([0.0, 0.0, 0.36], AHEAD)];
    needs("separation=1 spacing=0.2 room=1", "room=0", &pair, 1, |boids| gap(boids) > 0.5);
}

#[test]
fn variety_gives_each_its_own_speed_and_beat_for_any_seed() {
    let settings = "cruise=5 cruise_speed=10 personal_space=0";
    let run = |more: &str| {
        let mut simulation = start_with(&still("starlings", &format!("{settings} {more}")), &[([0.0; 3], AHEAD); 500]);
        let (before, next) = (after(&mut simulation, 180), after(&mut simulation, 1));
        let beats = |(from, to): (&Animal, &Animal)| f64::from((to.beat - from.beat).rem_euclid(1.0)) * 60.0 / 13.0;
        [
            next.iter().map(|bird| velocity(bird).length() / 10.0).collect(),
            before.iter().zip(&next).map(beats).collect(),
        ]
    };
    let varied: [Vec<f64>; 2] = run("variety=0.2");
    for ((factors, alike), reseeded) in varied.iter().zip(run("variety=0")).zip(run("variety=0.2 seed=9")) {
        assert_close(&alike, &[1.0; 500], 1e-3);
        assert_close(factors, &[1.0; 500], 0.201);
        assert_close(factors, &reseeded, 1e-3);
        assert!((mean(factors, |factor| *factor) - 1.0).abs() < 0.015);
        assert!(mean(factors, |factor| (factor - 1.0).abs()) > 0.055);
    }
}

#[test]
fn gusts_push_neighbors_alike_and_change_over_the_world() {
    let mut random = fastrand::Rng::with_seed(1);
    let places = (0..1000).map(|_| 1000.0 * in_cube(&mut random)).flat_map(|place| [place, place + 0.5]);
    let birds: Vec<_> = places.map(|place| (place.into(), [11.0, 0.0, 0.0])).collect();
    let moved = after(&mut start_with(&still("starlings", "inertia=0 flow.gusts=2"), &birds), 1);
    let push = |bird: &Animal| (velocity(bird) - 11.0 * glam::DVec3::X) * 60.0;
    assert!(moved.chunks(2).all(|pair| push(&pair[0]).distance(push(&pair[1])) < 0.3));
    let strength = mean(&moved, |bird| (push(bird) / glam::DVec3::new(1.0, 1.5, 1.0)).length_squared()).sqrt();
    assert!((strength - 2.0).abs() < 0.1, "{strength}");
    assert!(moved.iter().map(push).sum::<glam::DVec3>().length() / 2000.0 < 0.2);
    assert!(moved.iter().all(|bird| bird.flow == [0.0; 3]));
}

#[test]
fn shelter_holds_back_the_one_in_front() {
    let pair = [([0.0; 3], AHEAD), ([0.3, 0.0, 0.0], AHEAD)];
    let mut simulation = start_with(&still("fish", "shelter=1 fov=360"), &pair);
    let boids = after(&mut simulation, 6);
    assert!(boids[0].velocity == AHEAD && boids[1].velocity[0] < 0.35, "{boids:?}");
}

#[test]
fn personal_space_is_kept_even_behind() {
    let tailgated = [([0.0; 3], AHEAD), ([-0.05, 0.0, 0.0], AHEAD)];
    for neighbors in ["radius", "nearest"] {
        let on = format!("separation=1 neighbors={neighbors}");
        needs(&on, "personal_space=0", &tailgated, 1, |boids| boids[0].velocity[0] > 0.5);
        assert_eq!(after(&mut start_with(&still("fish", &on), &tailgated), 1)[0].neighbors, 0);
    }
}

#[test]
fn level_flattens_a_climb() {
    needs("level=1", "level=0", &[([0.0; 3], [0.3, 0.3, 0.0])], 6, |boids| boids[0].velocity[1] < 0.03);
}

#[test]
fn cruise_restores_the_speed() {
    let at_cruise = |boids: &[Animal]| boids.iter().all(|boid| (velocity(boid).length() - 0.45).abs() < 0.02);
    needs(
        "cruise=1 cruise_speed=0.45",
        "cruise=0",
        &[([0.0; 3], [1.5, 0.0, 0.0]), ([9.0; 3], [0.0, 0.0, 0.2])],
        5,
        at_cruise,
    );
}

#[test]
fn jitter_sends_each_boid_its_own_way() {
    let pair = [([0.0; 3], AHEAD), ([9.0; 3], AHEAD)];
    needs("jitter=1", "jitter=0", &pair, 3, |boids| velocity(&boids[0]).distance(velocity(&boids[1])) > 0.05);
}

#[test]
fn jitter_is_unbiased_and_within_its_gain() {
    let boids = vec![([0.0; 3], AHEAD); 4000];
    let moved = after(&mut start_with(&still("fish", "jitter=1 jitter_gain=0.3 radius=0 personal_space=0"), &boids), 1);
    for (axis, ahead) in AHEAD.into_iter().enumerate() {
        let push = |boid: &Animal| f64::from(boid.velocity[axis] - ahead) * 60.0;
        assert!(moved.iter().all(|boid| push(boid).abs() < 0.3001));
        assert!(mean(&moved, push).abs() < 0.01 && mean(&moved, |boid| push(boid).abs()) > 0.1);
    }
}

#[test]
fn steer_edges_turn_a_boid_back_on_every_side() {
    let headings = [[2.0, 0.0, 0.1], [-0.45, 0.0, 0.0], [0.1, 2.0, 0.0], [0.0, -0.45, 0.0], [0.0, 0.0, 1.0]];
    let boids = headings.map(|velocity| ([0.0; 3], velocity));
    let farthest = |edges: &str| {
        let scene = still("fish", &format!("world.edges={edges}"));
        let (mut simulation, half) = (start_with(&scene, &boids), Settings::of(&scene).world_size() / 2.0);
        let states = (0..120).flat_map(|_| after(&mut simulation, 30));
        states.map(|boid| (position(&boid) / half).abs().max_element()).fold(0.0, f64::max)
    };
    assert!(farthest("steer") < 1.0, "{}", farthest("steer"));
    assert!(farthest("open") > 2.0);
}

#[test]
fn home_pulls_to_the_middle() {
    needs("world.edges=steer home=1", "home=0", &[([0.0, 0.0, 4.0], AHEAD)], 5, |boids| boids[0].position[2] < 3.5);
}

#[test]
fn height_pulls_to_the_middle_height() {
    needs("world.edges=steer height=1", "height=0", &[([0.0, 3.0, 0.0], AHEAD)], 5, |boids| boids[0].position[1] < 2.5);
}

#[test]
fn wrap_edges_bring_a_boid_round() {
    let came_round = |boids: &[Animal]| (boids[0].position[0] + 0.65).abs() < 1e-4 && boids[0].velocity == AHEAD;
    needs("world.edges=wrap world.size=[2,2,2]", "world.edges=open", &[([0.0; 3], AHEAD)], 3, came_round);
}

#[test]
fn open_edges_hold_nothing() {
    let boid = &after(&mut start_with(&still("fish", "home=1 height=1"), &[([500.0, 90.0, 0.0], AHEAD)]), 60)[0];
    assert_eq!(boid.velocity, AHEAD);
}

#[test]
fn the_ordinary_rules_never_pass_the_maximum_force() {
    let settings = "count=500 world.edges=open turn=0 separation=50 alignment=50 cohesion=50 jitter=50 min_speed=0";
    let mut simulation = start(&scene("fish", settings));
    let (before, next) = (simulation.boids().unwrap(), after(&mut simulation, 1));
    let hardest = before.iter().zip(&next).map(|(a, b)| velocity(a).distance(velocity(b)) * 60.0).fold(0.0, f64::max);
    assert!((hardest - 1.5).abs() < 1e-3, "{hardest}");
}

#[test]
fn awkward_starts_stay_finite_and_within_their_speeds() {
    let starts = [[0.0; 3], [0.0, 1.0, 0.0], [0.0, -9.0, 0.0], [1e-30, 0.0, 0.0], [1e5, 0.0, 0.0]];
    for (name, speeds) in [("fish", 0.15..=2.0), ("starlings", 6.0..=18.0)] {
        for velocity_at_start in starts {
            for count in [1, 2, 100] {
                let scene = scene(name, "jitter=0 predator.enabled=true");
                let mut simulation = start_with(&scene, &vec![([0.0; 3], velocity_at_start); count]);
                for steps in [1, 59] {
                    let boids = after(&mut simulation, steps);
                    for animal in boids.iter().chain(&simulation.predators().unwrap()) {
                        let pose = glam::Vec3::new(animal.bank, animal.beat, animal.effort);
                        assert!(
                            position(animal).is_finite() && velocity(animal).is_finite() && pose.is_finite(),
                            "{animal:?}"
                        );
                    }
                    let within = |boid: &Animal| speeds.contains(&((velocity(boid).length() * 1e4).round() / 1e4));
                    assert!(boids.len() == count && boids.iter().all(within), "{boids:?}");
                }
            }
        }
    }
}

#[test]
fn boids_at_one_point_part_with_no_jitter() {
    for name in ["fish", "starlings"] {
        let boids = after(&mut start_with(&scene(name, "jitter=0"), &[([1.0; 3], AHEAD); 20]), 180);
        for (index, boid) in boids.iter().enumerate() {
            assert!(boids[..index].iter().all(|other| position(other).distance(position(boid)) > 0.05), "{name}");
        }
    }
}
