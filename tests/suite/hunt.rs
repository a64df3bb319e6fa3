//! The shark and the falcon, and fleeing from them.

use stormo::{Animal, Simulation};

use crate::support::*;

fn distances_to_predator(simulation: &mut Simulation, steps: u32) -> Vec<f64> {
    let boids = after(simulation, steps);
    let predator = position(&simulation.predators().unwrap()[0]);
    boids.iter().map(|boid| position(boid).distance(predator)).collect()
}

#[test]
fn a_predator_enters_outside_the_flock_and_reaches_it_within_five_seconds() {
    for name in ["fish", "starlings"] {
        for (count, warmup) in [(1, 0), (200, 600), (200, 1500), (8000, 10)] {
            let scene = scene(name, &format!("count={count} predator.enabled=true"));
            let scare_radius = Settings::of(&scene).number("predator.0.scare_radius");
            let mut simulation = start(&scene);
            simulation.warm_up(warmup).unwrap();
            assert!(distances_to_predator(&mut simulation, 0).iter().all(|&distance| distance > scare_radius));
            let reached = (0..60).any(|_| {
                distances_to_predator(&mut simulation, 5).iter().any(|&distance| distance < 0.75 * scare_radius)
            });
            assert!(reached, "{name}, {count} boids after {warmup} steps");
        }
    }
}

#[test]
fn a_predator_turns_toward_the_nearest_boid_ahead() {
    let settings = "count=40 start=scattered min_speed=0 cruise_speed=0 predator.enabled=true predator.attack=1000 \
                    predator.scare_radius=1000";
    let mut simulation = start(&still("fish", settings));
    let (mut turns, mut nearest_was_behind) = (0, 0);
    for _ in 0..100 {
        let boids = after(&mut simulation, 9);
        let predator = simulation.predators().unwrap().remove(0);
        let offsets = || boids.iter().map(|boid| position(boid) - position(&predator));
        let nearer = |a: &glam::DVec3, b: &glam::DVec3| a.length().total_cmp(&b.length());
        let Some(prey) = offsets().filter(|offset| offset.dot(velocity(&predator)) >= 0.0).min_by(nearer) else {
            continue;
        };
        simulation.step(1).unwrap();
        let turn = velocity(&simulation.predators().unwrap()[0]).reject_from(velocity(&predator));
        if prey.angle_between(velocity(&predator)) > 0.01 {
            assert!(
                turn.angle_between(prey.reject_from(velocity(&predator))) < 0.02,
                "{predator:?} turned {turn}, not to {prey}"
            );
            turns += 1;
            nearest_was_behind += usize::from(offsets().min_by(nearer) != Some(prey));
        }
    }
    assert!(turns > 20 && nearest_was_behind > 5, "{turns} turns, {nearest_was_behind} past a nearer boid");
}

/// How many boids are close to the predator, summed over every tenth of a second in half a minute.
fn close_to_predator(name: &str, settings: &str) -> usize {
    let scene = scene(name, &format!("count=2000 predator.enabled=true {settings}"));
    let close = Settings::of(&scene).number("predator.0.scare_radius") / 3.0;
    let mut simulation = start(&scene);
    simulation.warm_up(120).unwrap();
    (0..300).flat_map(|_| distances_to_predator(&mut simulation, 6)).filter(|&distance| distance < close).count()
}

#[test]
fn fleeing_empties_the_space_around_the_predator() {
    // A falcon strikes only a few times in a run, and by chance through a thick part of the flock or a thin one.
    for (name, seeds) in [("fish", 1), ("starlings", 3)] {
        let [fleeing, heedless]: [usize; 2] = ["", "flee=0"]
            .map(|flee| (1..=seeds).map(|seed| close_to_predator(name, &format!("seed={seed} {flee}"))).sum());
        println!("{name}: {fleeing} close to the predator, against {heedless} with no fleeing");
        assert!(heedless > 100 && 3 * fleeing < heedless, "{name}: {fleeing} against {heedless}");
    }
}

#[test]
fn a_school_bursts_and_closes_behind_the_shark() {
    let [closing, not_closing] = [1, 0].map(|regroup| {
        let mut simulation = start(&scene("fish", &format!("count=1000 predator.enabled=true regroup={regroup}")));
        [0, 195, 165].map(|steps| {
            let boids = after(&mut simulation, steps);
            let middle = boids.iter().map(position).sum::<glam::DVec3>() / 1000.0;
            mean(&boids, |boid| position(boid).distance(middle))
        })
    });
    println!("mean distance from the middle: {closing:?}, against {not_closing:?} with no regrouping");
    assert!(
        closing[1] > 1.2 * closing[0] && closing[2] < closing[1] && closing[2] < 0.7 * not_closing[2],
        "{closing:?} against {not_closing:?}"
    );
}

/// Each tenth of a second: the predator, its height over the flock's middle, and its distance to the nearest boid.
fn follow_predator(name: &str) -> Vec<(Animal, f64, f64)> {
    let mut simulation = start(&scene(name, "count=500 predator.enabled=true"));
    let states = (0..250).map(|_| {
        let (boids, predator) = (after(&mut simulation, 6), simulation.predators().unwrap().remove(0));
        let nearest = boids.iter().map(|boid| position(boid).distance(position(&predator))).fold(f64::MAX, f64::min);
        let height = position(&predator).y - mean(&boids, |boid| position(boid).y);
        (predator, height, nearest)
    });
    states.collect()
}

#[test]
fn the_falcon_climbs_shadows_and_stoops() {
    let states = follow_predator("starlings");
    // Slow and well above the flock, and within three seconds diving fast through it.
    let shadows = |(falcon, height, nearest): &(Animal, f64, f64)| {
        velocity(falcon).length() < 16.0 && *height > 10.0 && *nearest > 9.0
    };
    let stoops = |(falcon, _, nearest): &(Animal, f64, f64)| {
        velocity(falcon).length() > 18.0 && falcon.velocity[1] < -6.0 && *nearest < 4.5
    };
    let begins_stoop = |index: &usize| stoops(&states[*index]) && !states[index - 20..*index].iter().any(stoops);
    let stoops = (30..states.len()).filter(begins_stoop).filter(|&index| states[index - 30..index].iter().any(shadows));
    assert!(stoops.count() > 0, "after the attack that it enters with");
}

#[test]
fn the_shark_cruises_between_lunges() {
    let speeds: Vec<f64> = follow_predator("fish").iter().map(|(shark, ..)| velocity(shark).length()).collect();
    let lunges = speeds.windows(2).filter(|pair| pair[0] < 2.0 && pair[1] >= 2.0).count();
    let cruising = mean(&speeds, |speed| f64::from(*speed < 1.2));
    assert!(lunges >= 2 && cruising > 0.3, "{lunges} lunges, and cruising for {cruising} of the time");
}

#[test]
fn fleeing_is_harder_than_all_the_other_rules_may_steer() {
    let mut simulation = start(&still(
        "starlings",
        "count=500 flee=1 regroup=0 predator.enabled=true min_speed=0 max_speed=100 max_acceleration=1000",
    ));
    let mut hardest: f64 = 0.0;
    let mut before = simulation.boids().unwrap();
    for _ in 0..180 {
        let next = after(&mut simulation, 1);
        hardest =
            before.iter().zip(&next).map(|(a, b)| velocity(a).distance(velocity(b)) * 60.0).fold(hardest, f64::max);
        before = next;
    }
    assert!(hardest > 2.0 * Settings::of(simulation.scene()).number("species.0.max_force"), "{hardest}");
}

#[test]
fn a_predator_keeps_its_times_and_stays_out_of_the_warm_up() {
    let run = |settings: &str| -> (Vec<Animal>, Vec<usize>) {
        let mut simulation = start(&scene("fish", &format!("count=100 {settings}")));
        simulation.warm_up(300).unwrap();
        let warmed = simulation.boids().unwrap();
        // At steps 0, 59, 60, 119 and 300.
        let present = [0, 59, 1, 59, 181]
            .map(|steps| simulation.step(steps).map(|()| simulation.predators().unwrap().len()).unwrap());
        (warmed, present.into())
    };
    let (calm, absent) = run("");
    assert_eq!(absent, [0; 5]);
    assert_eq!(run("predator.enabled=true"), (calm.clone(), vec![1; 5]));
    assert_eq!(run("predator.enabled=true predator.start=1 predator.stop=2"), (calm, vec![0, 0, 1, 1, 0]));
}
