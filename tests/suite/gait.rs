//! Bank, beat and effort come from the motion.

use crate::support::*;

#[test]
fn birds_lean_into_turns_as_far_as_the_turn_needs() {
    // Heading along +x, the right wing points along +z. The pull home turns each toward z = 0.
    let birds = [([0.0, 0.0, -100.0], [11.0, 0.0, 0.0]), ([0.0, 0.0, 100.0], [11.0, 0.0, 0.0])];
    let mut simulation = start_with(&still("starlings", "world.edges=steer home=1"), &birds);
    let (before, next) = (after(&mut simulation, 45), after(&mut simulation, 1));
    let turning = velocity(&next[0]).reject_from(velocity(&before[0])).length() * 60.0;
    let needed = (turning / 9.81).atan().to_degrees() as f32;
    assert!(needed > 15.0 && (next[0].bank - needed).abs() < 1.0, "{next:?} for {needed}");
    assert!((next[1].bank + needed).abs() < 1.0, "{next:?}");
}

#[test]
fn with_inertia_a_bird_rolls_before_it_turns() {
    let turning_at = |settings: &str| {
        let scene = still("starlings", &format!("world.edges=steer home=1 {settings}"));
        let mut simulation = start_with(&scene, &[([0.0, 0.0, -100.0], [11.0, 0.0, 0.0])]);
        let states = [0, 1, 10, 1].map(|steps| after(&mut simulation, steps).remove(0));
        [0, 2].map(|step| velocity(&states[step + 1]).reject_from(velocity(&states[step])).length() * 60.0)
    };
    let (at_once, slowly) = (turning_at("inertia=0"), turning_at("inertia=0.2"));
    // After one step and after twelve, which is the time given.
    for (index, steps) in [1.0_f64, 12.0].into_iter().enumerate() {
        let share = slowly[index] / at_once[index];
        assert!((share - (1.0 - (-steps / 12.0).exp())).abs() < 0.01, "{slowly:?} against {at_once:?}");
    }
}

#[test]
fn a_banked_bird_sinks() {
    let climb_with = |sink: u32| {
        let scene = still("starlings", &format!("world.edges=steer home=1 sink={sink}"));
        after(&mut start_with(&scene, &[([0.0, 0.0, -100.0], [11.0, 0.0, 0.0])]), 60)[0].velocity[1]
    };
    assert!(climb_with(0) == 0.0 && climb_with(1) < -0.8, "{}", climb_with(1));
}

#[test]
fn birds_flap_to_climb_glide_down_and_fly_level_in_bouts_of_their_own() {
    let birds = [3.0, -3.0, 0.0, 0.0].map(|climb| ([0.0, 0.0, 99.0 * climb], [10.0, climb, 0.0]));
    let mut simulation = start_with(&still("starlings", "personal_space=0"), &birds);
    simulation.step(60).unwrap();
    let states: Vec<_> = (0..120).map(|_| after(&mut simulation, 3)).collect();
    assert!(states.iter().all(|birds| birds[0].effort > 0.95 && birds[1].effort < 0.05));
    let flapping = states.iter().map(|birds| birds[2].effort > 0.5).collect::<Vec<_>>();
    let bouts = flapping.windows(2).filter(|pair| pair[1] && !pair[0]).count();
    assert!((3..=5).contains(&bouts), "{bouts} bouts in 6 s");
    assert!((mean(&states, |birds| birds[2].effort.into()) - 0.6).abs() < 0.1);
    assert!(states.iter().any(|birds| (birds[2].effort - birds[3].effort).abs() > 0.7));
}

#[test]
fn fish_beat_faster_and_harder_with_speed() {
    let mut simulation = start_with(&still("fish", ""), &[0.2, 1.6].map(|speed| ([0.0; 3], [speed, 0.0, 0.0])));
    let (before, next) = (after(&mut simulation, 60), after(&mut simulation, 1));
    // Bainbridge's line, at 1 and at 8 body lengths a second.
    for (index, rate) in [8.0 / 3.0, 12.0].into_iter().enumerate() {
        assert!(((next[index].beat - before[index].beat).rem_euclid(1.0) * 60.0 - rate).abs() < 0.01);
    }
    assert!(next[1].effort > next[0].effort + 0.3);
}

/// Beats a second, between two states that are a step apart.
fn beat_rate(before: &stormo::Animal, next: &stormo::Animal) -> f64 {
    f64::from((next.beat - before.beat).rem_euclid(1.0) * 60.0)
}

#[test]
fn a_walker_takes_longer_and_quicker_strides_with_speed_and_none_when_it_stands() {
    let scene = still("fish", "species.body=wildebeest species.length=2.2 min_speed=0 max_speed=20");
    let mut simulation = start_with(&scene, &[0.0, 1.0, 12.0].map(|speed| ([0.0; 3], [speed, 0.0, 0.0])));
    let (before, next) = (after(&mut simulation, 60), after(&mut simulation, 1));
    // Alexander's rule, for hips 0.924 m high.
    let rates = [0, 1, 2].map(|index| beat_rate(&before[index], &next[index]));
    assert_close(&rates, &[0.0, 1.0 / 1.097, 12.0 / 4.872], 0.01);
    assert!(next[0].effort < 0.01 && next[2].effort > 0.5, "{next:?}");
}

#[test]
fn a_bat_beats_ten_times_a_second_and_never_glides() {
    let bats = [0.0, -3.0].map(|climb| ([0.0, 0.0, 99.0 * climb], [10.0, climb, 0.0]));
    let mut simulation = start_with(&still("starlings", "species.body=bat species.length=0.095"), &bats);
    let (before, next) = (after(&mut simulation, 60), after(&mut simulation, 1));
    assert_close(&[beat_rate(&before[0], &next[0])], &[10.0], 0.01);
    assert!((0..40).all(|_| after(&mut simulation, 5).iter().all(|bat| bat.effort > 0.95)));
}
