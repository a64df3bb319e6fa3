//! Turns and alarms, passed from boid to boid down a row.

use stormo::{Animal, Scene, Simulation};

use crate::support::*;

/// Every step, from the start.
fn record(simulation: &mut Simulation, steps: u32) -> Vec<Vec<Animal>> {
    (0..=steps).map(|step| after(simulation, step.min(1))).collect()
}

/// For each boid, the step that first changed its velocity.
fn first_changes(frames: &[Vec<Animal>]) -> Vec<Option<usize>> {
    let change = |boid: usize| frames.iter().position(|boids| boids[boid].velocity != frames[0][boid].velocity);
    (0..frames[0].len()).map(change).collect()
}

/// Birds abreast, each of which sees only those beside it. Only the two at the ends can start a turn.
fn row_of_birds(settings: &str) -> (Scene, Vec<Animal>) {
    let scene = still(
        "starlings",
        &format!("turn=1 neighbors=radius radius=300 fov=360 turn_interval=0.3 turn_angle=115 {settings}"),
    );
    (scene, (0..9).map(|id| Animal::new(id, [0.0, 0.0, 200.0 * id as f32], [11.0, 0.0, 0.0])).collect())
}

#[test]
fn a_turn_starts_at_an_edge_and_reaches_the_far_side_undamped() {
    let mut sides = Vec::new();
    for seed in 1..=6 {
        let (scene, birds) = row_of_birds(&format!("seed={seed} turn_delay=0.05 turn_duration=20 turn_interval=1"));
        let mut simulation = Simulation::with_boids(gpu(), &scene, &birds).unwrap();
        let mut began: Vec<usize> = first_changes(&record(&mut simulation, 400)).into_iter().flatten().collect();
        if began[0] > began[8] {
            began.reverse();
        }
        // The other end may start a turn of its own before the first reaches it.
        assert!(began[..5].windows(2).all(|pair| pair[1] == pair[0] + 3), "seed {seed}: {began:?}");
        let settled = after(&mut simulation, 300);
        let turned = velocity(&settled[0]).angle_between(glam::DVec3::X).to_degrees();
        assert!(order(&settled) > 0.9999 && (55.0..117.0).contains(&turned), "seed {seed}: {settled:?}");
        sides.push(settled[0].velocity[2] > 0.0);
    }
    assert!(sides.contains(&true) && sides.contains(&false), "{sides:?}");
}

#[test]
fn turns_that_meet_leave_one_course() {
    // The news takes four seconds to cross, and each end starts a turn long before that.
    let (scene, birds) = row_of_birds("turn_interval=0 turn_delay=0.5 turn_duration=40");
    let mut simulation = Simulation::with_boids(gpu(), &scene, &birds).unwrap();
    let early = after(&mut simulation, 130);
    assert!(velocity(&early[0]).angle_between(velocity(&early[8])) > 0.2, "{early:?}");
    assert!(early[4].velocity == birds[4].velocity);
    let late = after(&mut simulation, 600);
    assert!(order(&late) > 0.9999 && velocity(&late[4]).angle_between(velocity(&birds[4])) > 0.9, "{late:?}");
}

#[test]
fn a_turn_does_not_pass_to_another_species() {
    let (scene, mut birds) = row_of_birds("turn_interval=0");
    let toml = format!(
        "{}\n[[species]]\nname = 'rook'\nturn = 1\nturn_interval = 1e6\nradius = 300\nmax_speed = 18\nmax_force = 0",
        scene.to_toml()
    );
    birds[4].species = 1;
    let frames = record(&mut Simulation::with_boids(gpu(), &Scene::from_toml(&toml).unwrap(), &birds).unwrap(), 90);
    let has_turned: Vec<bool> = first_changes(&frames).iter().map(Option::is_some).collect();
    assert_eq!(has_turned, Vec::from_iter((0..9).map(|id| id != 4)));
}

/// Fish in single file, 0.4 m apart, that swim into the scare radius of a shark that keeps still.
fn file_of_fish(settings: &str) -> Vec<Vec<Animal>> {
    let common = "alarm=1 flee=1e-3 cruise=1 cruise_speed=0.5 radius=0.7 alarm_delay=0.1 alarm_life=1.6 \
                  predator.enabled=true predator.speed=0.001 predator.scare_radius=0.2 predator.stop=0.5";
    let fish: Vec<_> = (0..30).map(|id| ([-0.4 * id as f32, 0.0, 0.0], [0.5, 0.0, 0.0])).collect();
    record(&mut start_with(&still("fish", &format!("{common} fov=360 {settings}")), &fish), 480)
}

#[test]
fn an_alarm_runs_down_a_file_of_fish_and_dies_out() {
    let frames = file_of_fish("");
    let began: Vec<usize> = first_changes(&frames).into_iter().map_while(|step| step).collect();
    // A hop takes 0.1 s, and the alarm is gone in 1.6 s.
    assert!(began.windows(2).all(|pair| pair[1] - pair[0] == 6) && (15..=17).contains(&began.len()), "{began:?}");
    assert!(first_changes(&frames)[began.len()..].iter().all(Option::is_none));

    let jolt = |fish: usize| {
        frames.iter().map(|boids| velocity(&boids[fish]).distance(velocity(&frames[0][fish]))).fold(0.0, f64::max)
    };
    assert!(jolt(14) < 0.5 * jolt(2), "{} against {}", jolt(14), jolt(2));
    assert!(frames[480].iter().all(|fish| (velocity(fish).length() - 0.5).abs() < 0.01), "all are calm again");

    let with_no_alarm = first_changes(&file_of_fish("alarm=0"));
    assert!(with_no_alarm[0].is_some(), "the first fish still flees");
    assert!(with_no_alarm[5..].iter().all(Option::is_none));
    assert!(first_changes(&file_of_fish("flee=0")).iter().all(Option::is_none));
}

#[test]
fn an_alarm_lives_as_long_as_it_is_set_to_at_any_rate() {
    for (rate, life, hops) in [(60, 0.85, 9), (30, 0.85, 9), (120, 0.85, 9), (60, 0.25, 3)] {
        let reached = first_changes(&file_of_fish(&format!(
            "rate={rate} alarm_life={life} predator.stop=0.02 predator.scare_radius=0.02"
        )));
        // Later, other fish come up to the shark and start waves of their own.
        assert_eq!(
            reached.iter().flatten().filter(|&&step| step < rate * 5 / 4).count(),
            hops,
            "rate {rate}, life {life}"
        );
    }
}

#[test]
fn each_pulse_of_an_alarm_runs_down_the_file_as_a_wave() {
    let frames = file_of_fish("cruise=0 alarm_burst=0 alarm_pulses=3 alarm_duration=0.2 alarm_life=4");
    let pulses = |fish: usize| {
        let swerves = |step: usize| frames[step][fish].velocity != frames[step - 1][fish].velocity;
        Vec::from_iter((2..140).filter(|&step| swerves(step) && !swerves(step - 1)))
    };
    let first = pulses(5)[0];
    assert_eq!([pulses(5), pulses(8)], [[0, 24, 48], [18, 42, 66]].map(|steps| steps.map(|step| first + step)));
}

#[test]
fn turns_climb_and_dive_by_the_height_swing() {
    let heights = |swing: f32| {
        let settings = format!("world.edges=steer world.size=[9000,100,9000] turn_interval=0 height_swing={swing}");
        let (scene, birds) = row_of_birds(&settings);
        let mut simulation = Simulation::with_boids(gpu(), &scene, &birds[..2]).unwrap();
        let heights = Vec::from_iter((0..30).map(|_| after(&mut simulation, 60)[0].position[1]));
        [heights.iter().copied().fold(0.0, f32::min), heights.iter().copied().fold(0.0, f32::max)]
    };
    let [lowest, highest] = heights(0.4);
    assert!((-25.0..-5.0).contains(&lowest) && (5.0..25.0).contains(&highest), "{lowest} to {highest}");
    assert_eq!(heights(0.0), [0.0; 2]);
}

#[test]
fn a_startled_fish_bursts_and_then_coasts() {
    let scene = scene("fish", "count=600 regroup=1 predator.enabled=true predator.warning=0");
    let mut simulation = start(&scene);
    let frames = record(&mut simulation, 300);
    let speed = |step: usize, fish: usize| velocity(&frames[step][fish]).length();
    let (mut bursting, mut coasting) = (Vec::new(), Vec::new());
    for (step, fish) in (12..300).flat_map(|step| (0..600).map(move |fish| (step, fish))) {
        let gain = speed(step, fish) - speed(step - 12, fish);
        if speed(step, fish) > 1.0 && gain.abs() > 0.2 {
            if gain > 0.0 { &mut bursting } else { &mut coasting }.push(f64::from(frames[step][fish].effort));
        }
    }
    let efforts = [&bursting, &coasting].map(|efforts| mean(efforts, |effort| *effort));
    assert!(bursting.len().min(coasting.len()) > 1000 && efforts[0] > 0.8 && efforts[1] < 0.3, "{efforts:?}");
}
