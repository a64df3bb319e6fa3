//! Goals, flows, the pheromone, leaders, precedence and group limits, each against the same scene with it off.

use std::collections::HashSet;

use glam::DVec3;
use stormo::{Animal, Scene};

use crate::support::*;

fn based(base: &str, toml: &str, settings: &str) -> Scene {
    with(Scene::from_toml(&format!("base = '{base}'\n{toml}")).unwrap(), settings)
}

fn middle(boids: &[Animal]) -> DVec3 {
    boids.iter().map(position).sum::<DVec3>() / boids.len() as f64
}

/// The boids at each of `times` moments, `steps` apart.
fn watch(scene: &Scene, times: u32, steps: u32) -> Vec<Vec<Animal>> {
    let mut simulation = start(scene);
    (0..times).map(|_| after(&mut simulation, steps)).collect()
}

#[test]
fn a_goal_draws_the_flock_and_a_direction_sends_it() {
    let goal = DVec3::new(-6.0, 1.0, -4.0);
    let [free, drawn] = [0, 1].map(|weight| {
        let scene = based("fish", &format!("[[goal]]\npath = [{goal}]"), &format!("count=300 goal={weight}"));
        mean(&watch(&scene, 12, 180)[8..].concat(), |boid| position(boid).distance(goal))
    });
    println!("{drawn:.2} m from the goal, and {free:.2} with no pull");
    assert!(drawn < 0.4 * free);

    let [free, sent] = [0, 1].map(|weight| {
        let scene = based(
            "starlings",
            "[[goal]]\ndirection = [0, 0, -2]",
            &format!("count=200 goal={weight} turn=0 flow.gusts=0 world.edges=open"),
        );
        mean(&watch(&scene, 1, 360)[0], |boid| -velocity(boid).normalize().z)
    });
    assert!(free.abs() < 0.5 && sent > 0.95, "{free} and {sent}");
}

#[test]
fn the_flock_follows_a_path_in_order_and_on_time() {
    let [misses, strays] = [1, 0].map(|weight| {
        let scene = scene("migration", &format!("count=300 goal={weight}"));
        let settings = Settings::of(&scene);
        let (points, seconds) =
            (settings.value("goal.0.path").as_array().unwrap().len(), settings.number("goal.0.seconds"));
        let track: Vec<DVec3> = watch(&scene, 10 * seconds as u32, 6).iter().map(|boids| middle(boids)).collect();
        let passing = |point: usize| {
            let place = DVec3::from([0, 1, 2].map(|axis| settings.number(&format!("goal.0.path.{point}.{axis}"))));
            let nearest = (0..track.len())
                .min_by(|&a, &b| track[a].distance(place).total_cmp(&track[b].distance(place)))
                .unwrap();
            (track[nearest].distance(place), (nearest + 1) as f64 / 10.0 - seconds * point as f64 / points as f64)
        };
        (1..points).map(passing).collect::<Vec<(f64, f64)>>()
    });
    println!("meters off and seconds late at each point: {misses:.1?}, and with no pull {strays:.1?}");
    assert!(misses.iter().all(|(off, late)| *off < 12.0 && late.abs() < 1.0));
    assert!(mean(&strays, |stray| stray.0) > 20.0);
}

#[test]
fn boids_drift_with_a_current_and_circle_a_vortex() {
    let [calm, carried] = [0, 1].map(|carry| {
        middle(&watch(&still("fish", &format!("count=50 flow.current=[0,0.25,-0.5] carry={carry}")), 1, 240)[0])
    });
    assert!((carried - calm).distance(DVec3::new(0.0, 1.0, -2.0)) < 1e-3);
    let [with_it, against_it] = [1, -1].map(|weight| {
        let scene = still("fish", &format!("count=50 flow.current=[0,0,0.5] carry=0 cruise=1 flow={weight}"));
        mean(&watch(&scene, 1, 240)[0], |boid| velocity(boid).normalize().z)
    });
    assert!(with_it > 0.95 && against_it < -0.95, "{with_it} and {against_it}");

    let [calm, circled] = [0, 1].map(|carry| {
        let scene = based("fish", "[[vortex]]\nradius = 3\nspeed = 4", &format!("count=200 carry={carry}"));
        let middles: Vec<DVec3> = watch(&scene, 60, 12).iter().map(|boids| position(&boids[0])).collect();
        let turned = |pair: &[DVec3]| pair[0].cross(pair[1]).y.atan2(pair[0].with_y(0.0).dot(pair[1]));
        middles.windows(2).map(turned).sum::<f64>() / std::f64::consts::TAU
    });
    println!("{circled:.2} turns round the vortex in 12 s, and {calm:.2} when not carried");
    assert!(circled > 1.0 && calm.abs() < 0.5);
}

#[test]
fn turbulence_is_as_strong_as_asked_and_has_no_seam_in_a_wrapped_world() {
    let adrift = "min_speed=0 cruise_speed=0 world.edges=wrap flow.turbulence=2 personal_space=0";
    let mut simulation = start(&still("sandbox", adrift));
    let (before, later) = (simulation.boids().unwrap(), after(&mut simulation, 1));
    let wrap = Settings::of(simulation.scene()).wrap();
    let squares: Vec<f64> =
        before.iter().zip(&later).map(|(a, b)| short_way(position(b) - position(a), wrap).length_squared()).collect();
    assert!((60.0 * mean(&squares, |square| *square).sqrt() / 2.0 - 1.0).abs() < 0.2);

    let twins = [([31.99, 3.0, 0.0], [0.0; 3]), ([-31.99, 3.0, 0.0], [0.0; 3])];
    let twins = after(&mut start_with(&still("sandbox", adrift), &twins), 30);
    assert!(
        short_way(position(&twins[0]) - position(&twins[1]), wrap).length() < 0.05
            && short_way(position(&twins[0]) - DVec3::new(31.99, 3.0, 0.0), wrap).length() > 0.1
    );
}

#[test]
fn fear_reaches_boids_that_never_met_the_predator_and_dies_away() {
    let [without_pheromone, with_pheromone] = [false, true].map(|is_on| {
        let scene = scene("panic", &format!("pheromone.enabled={is_on} predator.stop=3"));
        let (settings, mut simulation) = (Settings::of(&scene), start(&scene));
        // A meter more, since the predator moves on between two readings.
        let reach = settings.number("predator.0.scare_radius") + 1.0;
        let (mut met, mut afraid) = (HashSet::new(), HashSet::new());
        for _ in 0..120 {
            let (boids, predators) = (after(&mut simulation, 3), simulation.predators().unwrap());
            let is_near = |boid: &&Animal| {
                predators
                    .iter()
                    .any(|predator| short_way(position(predator) - position(boid), settings.wrap()).length() < reach)
            };
            met.extend(boids.iter().filter(is_near).map(|boid| boid.id));
            afraid.extend(boids.iter().filter(|boid| boid.fear > 0.2).map(|boid| boid.id));
        }
        assert!(after(&mut simulation, 900).iter().all(|boid| boid.fear < 0.01) && !met.is_empty());
        afraid.difference(&met).count()
    });
    println!("{with_pheromone} took fright without meeting it");
    assert!(without_pheromone == 0 && with_pheromone > 100);
}

#[test]
fn boids_flee_down_the_pheromone() {
    let [heedless, smelling] = ["0", "0.4"].map(|weight| {
        let predator = "predator.speed=0 predator.scare_radius=4 flee=0 smell=";
        let boids = [([0.0; 3], [0.0; 3]); 30].into_iter().chain([([6.0, 0.0, 0.0], [0.0; 3])]).collect::<Vec<_>>();
        let scene = still("panic", &format!("{predator}{weight} world.edges=wrap min_speed=0 cruise_speed=0"));
        position(&after(&mut start_with(&scene, &boids), 90)[30]).x
    });
    assert!(heedless == 6.0 && smelling > 7.0, "{heedless} and {smelling}");
}

#[test]
fn leaders_arise_at_the_edge_turn_the_flock_and_are_replaced() {
    let [unled, led] = [0, 1]
        .map(|weight| watch(&scene("leaders", &format!("count=300 leadership={weight} world.edges=open")), 120, 15));
    let turning = |run: &[Vec<Animal>]| {
        let courses: Vec<DVec3> = run.iter().map(|boids| boids.iter().map(velocity).sum()).collect();
        courses.windows(2).map(|pair| pair[0].angle_between(pair[1]).to_degrees()).sum::<f64>()
    };
    let mut outwardness = Vec::new();
    for (before, now) in led.iter().zip(&led[1..]) {
        let from_middle = |boid: &Animal| position(boid).distance(middle(before));
        for (was, _) in before.iter().zip(now).filter(|(was, is)| is.is_leader && !was.is_leader) {
            outwardness.push(mean(before, |other| f64::from(from_middle(other) < from_middle(was))));
        }
    }
    let longest =
        (0..300).map(|id| led.split(|boids| !boids[id].is_leader).map(<[_]>::len).max().unwrap()).max().unwrap();
    println!(
        "{:.0} degrees of turning, {:.0} unled; leaders were further out than {outwardness:.2?}",
        turning(&led),
        turning(&unled)
    );
    assert!(unled.iter().flatten().all(|boid| !boid.is_leader) && turning(&led) > 3.0 * turning(&unled));
    assert!(outwardness.len() >= 4 && mean(&outwardness, |share| *share) > 0.65 && longest <= 15);
}

#[test]
fn under_precedence_avoidance_leaves_nothing_for_cohesion() {
    let step = |combine: &str, cohesion: u32, gap: f32| {
        let scene = still("fish", &format!("combine={combine} separation=9 cohesion={cohesion}"));
        let boids = [[0.0; 3], [0.0, 0.0, gap], [0.2, 0.4, 0.0]].map(|place| (place, [0.5, 0.0, 0.0]));
        after(&mut start_with(&scene, &boids), 1)[0].velocity
    };
    assert_eq!(step("precedence", 0, 0.05), step("precedence", 5, 0.05));
    assert_ne!(step("sum", 0, 0.05), step("sum", 5, 0.05));
    assert_ne!(step("precedence", 0, 0.33), step("precedence", 5, 0.33), "with force to spare");
}

#[test]
fn the_largest_group_stays_within_twice_the_limit() {
    let [free, limited] = [0, 40].map(|limit| {
        let scene = scene("small-flocks", &format!("group_limit={limit}"));
        watch(&scene, 60, 30)[20..].iter().map(|boids| groups(&scene, boids)[0].len()).collect::<Vec<usize>>()
    });
    println!("the largest group from 10 s to 30 s: {limited:?}, and with no limit {free:?}");
    assert!(limited.iter().all(|size| (15..=80).contains(size)) && free.iter().all(|size| *size > 160));
}

#[test]
fn each_rule_keeps_runs_repeatable_however_they_are_watched() {
    for name in ["migration", "current", "panic", "leaders", "small-flocks", "evolution"] {
        let scene = scene(name, "count=300");
        let (mut straight, mut watched) = (start(&scene), start(&scene));
        for steps in [0, 1, 2, 97, 100] {
            watched.step(steps).unwrap();
            watched.links().unwrap();
        }
        assert!(after(&mut straight, 200) == watched.boids().unwrap(), "{name}");
        assert!(Scene::from_toml(&scene.to_toml()).unwrap() == scene, "{name}");
    }
}
