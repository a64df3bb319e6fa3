//! The textbook scenes give their papers' results. docs/textbook.md has the same with more runs.

use super::*;

/// The means of the order and of the milling, over some looks that are ten steps apart.
fn order_and_milling(simulation: &mut Simulation, looks: usize) -> [f64; 2] {
    let states: Vec<Vec<Animal>> = (0..looks).map(|_| after(simulation, 10)).collect();
    let milling = |boids: &Vec<Animal>| {
        let middle = boids.iter().map(position).sum::<DVec3>() / boids.len() as f64;
        let turning = |boid: &Animal| (position(boid) - middle).normalize().cross(velocity(boid).normalize());
        boids.iter().map(turning).sum::<DVec3>().length() / boids.len() as f64
    };
    [mean(&states, |boids| order(boids)), mean(&states, milling)]
}

fn settled(mut simulation: Simulation, steps: u32) -> Simulation {
    simulation.step(steps).map(|()| simulation).unwrap()
}

fn mean_velocity(boids: &[Animal]) -> DVec3 {
    boids.iter().map(velocity).sum::<DVec3>() / boids.len() as f64
}

pub(super) fn closest(boids: &[Animal]) -> f64 {
    let pairs = boids.iter().enumerate().flat_map(|(index, one)| boids[..index].iter().map(move |other| (one, other)));
    pairs.map(|(one, other)| position(one).distance(position(other))).fold(f64::MAX, f64::min)
}

#[test]
fn vicseks_order_falls_with_noise_and_with_all_in_range_is_as_theory_says() {
    let order = |noise: f64, more: &str, steps: u32| {
        let settings = format!("count=400 world.size=[10,10,10] rule.settings.noise={noise} {more}");
        order_and_milling(&mut settled(start(&scene("vicsek", &settings)), steps), 10)[0]
    };
    let noises = [1.0, 3.0, 5.0];
    assert_close(
        &noises.map(|noise| order(noise, "radius=20", 0)),
        &noises.map(|noise| (noise / 2.0).sin() / (noise / 2.0)),
        0.02,
    );
    let [low, middle, high] = noises.map(|noise| order(noise, "", 500));
    assert!(low > 0.9 && (0.25..0.6).contains(&middle) && high < 0.12, "{low} {middle} {high}");
}

#[test]
fn couzins_group_is_a_torus_on_the_way_up_but_not_on_the_way_down() {
    let mut boids = start(&scene("couzin", "")).boids().unwrap();
    let states = [0.0, 1.0, 2.0, 4.0, 2.0, 0.0].map(|width| {
        let scene = scene("couzin", &format!("rule.settings.orientation={width}"));
        let mut simulation = settled(Simulation::with_boids(gpu(), &scene, &boids).unwrap(), 1000);
        let state = match order_and_milling(&mut simulation, 10) {
            [order, milling] if order < 0.35 && milling < 0.35 => "swarm",
            [order, milling] if order < 0.35 && milling > 0.65 => "torus",
            [order, milling] if order > 0.65 && milling < 0.35 => "parallel",
            _ => "between",
        };
        boids = simulation.boids().unwrap();
        state
    });
    assert_eq!(states, ["swarm", "torus", "torus", "parallel", "parallel", "swarm"]);
}

#[test]
fn couzins_group_is_more_accurate_the_more_are_informed() {
    let accuracy = |share: f64| {
        mean(&[1, 2, 3, 4], |seed| {
            let settings = format!("seed={seed} rule.settings.orientation=6 rule.settings.informed={share}");
            mean_velocity(&after(&mut start(&scene("couzin", &settings)), 400)).normalize().x
        })
    };
    let [none, few, many] = [0.0, 0.05, 0.3].map(accuracy);
    assert!(none < few && few < many && many > 0.95, "{none} {few} {many}");
}

#[test]
fn cucker_and_smales_birds_keep_their_mean_velocity_and_lose_their_spread() {
    let mut simulation = start(&scene("cucker-smale", "count=100"));
    let states = [0, 300, 300, 300].map(|steps| after(&mut simulation, steps));
    let common = mean_velocity(&states[0]);
    let spreads = states.each_ref().map(|boids| mean(boids, |boid| velocity(boid).distance(common)));
    assert!(common.length() > 0.1 && states.iter().all(|boids| mean_velocity(boids).distance(common) < 1e-5));
    assert!(spreads.is_sorted_by(|one, next| *next < 0.3 * one), "{spreads:?}");
}

#[test]
fn dorsognas_particles_mill_at_the_root_of_alpha_over_beta() {
    let mut simulation = settled(start(&scene("mill", "")), 1800);
    let [order, milling] = order_and_milling(&mut simulation, 3);
    assert!(order < 0.1 && milling > 0.9, "{order} {milling}");
    assert_close(
        &[mean(&simulation.boids().unwrap(), |boid| velocity(boid).length())],
        &[(1.6_f64 / 0.5).sqrt()],
        0.03,
    );
}

#[test]
fn helbings_crowd_leaves_at_about_the_papers_rate() {
    let mut simulation = start(&scene("crowd", ""));
    let is_empty = |_: &u32| after(&mut simulation, 500).iter().all(|person| person.position[0] > 7.7);
    let seconds = (5..400).step_by(5).find(is_empty).expect("all get out");
    assert_close(&[200.0 / f64::from(seconds)], &[0.73], 0.11);
}

#[test]
fn drones_flock_for_five_minutes_and_touch_neither_each_other_nor_the_fence() {
    let mut simulation = start(&scene("drones", ""));
    // Two can close by at most 4 m from one look to the next.
    let states: Vec<Vec<Animal>> = (0..1200).map(|_| after(&mut simulation, 5)).collect();
    let gap = states.iter().map(|drones| closest(drones)).fold(f64::MAX, f64::min);
    let farthest = states.iter().flatten().map(|drone| position(drone).abs().max_element()).fold(0.0, f64::max);
    let speed = mean(&states[600..], |drones| mean_velocity(drones).length());
    assert!(gap > 5.0 && farthest < 122.0 && speed > 2.0, "{gap} {farthest} {speed}");
}

#[test]
fn the_swarm_finds_the_minimum_of_rastrigins_function_wherever_it_is() {
    let finds = |seed: &u32| {
        let particles = after(&mut start(&scene("optimize", &format!("seed={seed} rule.settings.shift=1.3"))), 100);
        let best = particles.iter().map(memory).max_by(|one, other| one.w.total_cmp(&other.w)).unwrap();
        best.truncate().distance(DVec3::splat(1.3)) < 0.01
    };
    assert!((1..=10).filter(finds).count() >= 8);
}
