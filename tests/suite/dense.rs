//! Clumps in which a search meets very many boids.

use stormo::{Animal, Error, InputKind, Simulation};

use crate::support::*;

/// Whether the driver is one that ends a shader's loops after 65,535 turns.
fn is_loop_limited() -> bool {
    gpu().name().contains("Mesa 22.")
}

/// Only three boids see far, so that the test is quick. Mesa 22 can count to the first number and not to the second.
#[test]
fn a_boid_finds_every_one_of_very_many_neighbors_or_the_run_is_refused() {
    for count in [19_000, 150_000] {
        let toml = format!(
            "world.edges = 'open'\n[[species]]\ncount = {count}\nradius = 0\npersonal_space = 0\n\
             [[species]]\nname = 'seer'\ncount = 3\nradius = 1000\nfov = 360"
        );
        let mut simulation = start(&stormo::Scene::from_toml(&toml).unwrap());
        if count == 150_000 && is_loop_limited() {
            for error in [simulation.links().unwrap_err(), simulation.step(1).unwrap_err()] {
                assert!(matches!(&error, Error::Input(why) if why.kind() == InputKind::Limit), "{error}");
                assert!(["lower radius", "Mesa 26.2"].iter().all(|cure| error.to_string().contains(cure)), "{error}");
            }
            continue;
        }
        let links = simulation.links().unwrap();
        let boids = after(&mut simulation, 1);
        let seen: Vec<u32> = boids.iter().map(|boid| boid.neighbors).filter(|seen| *seen > 0).collect();
        assert_eq!((links.len() as u32, seen), (3 * (count + 2), vec![count + 2; 3]));
    }
}

#[test]
fn a_radius_that_takes_in_the_whole_flock_is_exact_and_said_to_be_slow() {
    // The first is the most that Mesa 22 is allowed to measure.
    let thousands = if is_loop_limited() { 10 } else { 14 };
    let dense = "run fish --set species.radius=99 --set species.fov=360 --set measures.group_distance=99";
    let output =
        Folder::new().command(&format!("{dense} --count {thousands}k --steps 1 --measures -")).output().unwrap();
    let [table, log] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    let others = (1000 * thousands - 1_u16).into();
    assert_eq!(["neighbors", "groups"].map(|name| numbers(&table, name)), [[0.0, others], [1.0, 1.0]], "{log}");
    // A fast GPU takes no time over this.
    for words in
        [&format!("Each step is slow, since some boids test {thousands},000 others"), "lower measures.group_distance"]
    {
        assert!(log.matches(words).count() == 1 || !gpu().name().contains("llvmpipe"), "{log}");
    }
}

#[test]
fn a_clump_too_dense_for_one_thread_is_refused_and_the_run_stays_as_it_was() {
    let count = if is_loop_limited() { 250_000 } else { 4_100_000 };
    let boids: Vec<Animal> = (0..count).map(|id| Animal::new(id, [1.0, 2.0, 3.0], [1.0, 0.0, 0.0])).collect();
    let mut simulation = Simulation::with_boids(gpu(), &scene("fish", ""), &boids).unwrap();
    let error = simulation.step(1).unwrap_err();
    assert!(matches!(&error, Error::Input(why) if why.contains(&format!("test {count} others"))), "{error}");
    assert!(simulation.steps() == 0 && simulation.boids().unwrap() == boids);
}

/// Were either the sort or the search quadratic, Mesa 22 would cut it short.
#[test]
fn the_nearest_cost_about_as_many_tests_in_any_clump_and_a_radius_costs_its_neighbors() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    let radius = "even-radius --set species.radius=0.00003";
    for (side, workload) in [(1e-3, "even-nearest"), (0.0, "even-nearest"), (1e-3, radius)] {
        let mut row = |index: u32| {
            let place = in_cube(&mut random) * if index.is_multiple_of(8) { 5.0 } else { 0.5 * side };
            format!("{},{},{}\n", place.x, place.y, place.z)
        };
        folder.write("clump.csv", "x,y,z\n".to_owned() + &(0..80_000).map(&mut row).collect::<String>());
        let still = "--set species.personal_space=0 --set species.min_speed=0 --set species.max_speed=0";
        let report = folder.run(&format!("bench {workload} --init clump.csv {still} --steps 1 --json"));
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        let [neighbors, tests] = ["mean_neighbors", "candidates_per_neighbor"].map(|key| report[key].as_f64().unwrap());
        // To test the whole clump would be 10,000 for each neighbor.
        assert!((6.0..8.0).contains(&neighbors) && tests < 100.0, "{report}");
    }
}
