//! Clumps in which a search meets very many boids.

use stormo::{Animal, Simulation};

use crate::support::*;

fn is_loop_limited() -> bool {
    gpu().name().contains("Mesa 22.")
}

/// More than Mesa 22's loops have turns for. Only a few see that far, so that the test is quick.
#[test]
fn a_boid_finds_every_one_of_150_000_neighbors() {
    let toml = "world.edges = 'open'\n[[species]]\ncount = 150000\nradius = 0\npersonal_space = 0\n\
                [[species]]\nname = 'seer'\ncount = 3\nradius = 1000\nfov = 360";
    let mut simulation = start(&stormo::Scene::from_toml(toml).unwrap());
    let links = simulation.links().unwrap();
    let seen: Vec<u32> = after(&mut simulation, 1).iter().map(|boid| boid.neighbors).filter(|seen| *seen > 0).collect();
    assert_eq!((links.len(), seen), (3 * 150_002, vec![150_002; 3]));
}

#[test]
fn a_radius_that_takes_in_the_whole_flock_is_exact_and_said_to_be_slow() {
    let dense = "run fish --count 14000 --set species.radius=99 --set species.fov=360 --set measures.group_distance=99";
    let output = Folder::new().command(&format!("{dense} --steps 1 --measures -")).output().unwrap();
    let [table, log] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert_eq!(["neighbors", "groups"].map(|name| numbers(&table, name)), [[0.0, 13_999.0], [1.0, 1.0]], "{log}");
    // A fast GPU takes no time over this.
    for words in ["Each step is slow, since some boids test 14,000 others", "lower measures.group_distance"] {
        assert!(log.matches(words).count() == 1 || !gpu().name().contains("llvmpipe"), "{log}");
    }
}

#[test]
fn a_clump_too_dense_for_one_thread_is_refused_and_the_run_stays_as_it_was() {
    let count = if is_loop_limited() { 250_000 } else { 4_100_000 };
    let boids: Vec<Animal> = (0..count).map(|id| Animal::new(id, [1.0, 2.0, 3.0], [1.0, 0.0, 0.0])).collect();
    let mut simulation = Simulation::with_boids(gpu(), &scene("fish", ""), &boids).unwrap();
    let error = simulation.step(1).unwrap_err();
    assert!(matches!(&error, stormo::Error::Input(why) if why.contains(&format!("test {count} others"))), "{error}");
    assert!(simulation.steps() == 0 && simulation.boids().unwrap() == boids);
}
