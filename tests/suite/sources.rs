//! A species that streams out of a place over time.

use glam::DVec3;
use stormo::{Scene, Simulation};

use crate::support::*;

const SOURCE: &str = "start=source start_center=[3,1,-2] source_radius=0.5 source_direction=[0,0,2]";

#[test]
fn boids_come_out_of_their_source_at_its_rate_until_all_have() {
    for (source_rate, rate) in [(7.0, 60), (60.0, 60), (333.3, 60), (45.0, 10)] {
        let settings = format!("{SOURCE} count=150 source_rate={source_rate} rate={rate}");
        let (mut simulation, mut known) = (start(&still("fish", &settings)), 0);
        for step in 0..50 {
            let boids = simulation.boids().unwrap();
            let due = (source_rate * f64::from(step.max(1)) / f64::from(rate)).min(150.0);
            assert!(
                (boids.len() as f64 - due).abs() <= 1.0 && !boids.is_empty(),
                "{settings}: {} at {step}",
                boids.len()
            );
            assert!(boids.iter().zip(0..).all(|(boid, id)| boid.id == id));
            for boid in &boids[known..] {
                assert!(position(boid).distance(DVec3::new(3.0, 1.0, -2.0)) < 0.5 + 0.5 / f64::from(rate), "{boid:?}");
                assert!(velocity(boid).normalize().z > 0.95, "{boid:?}");
            }
            known = boids.len();
            simulation.step(1).unwrap();
        }
    }
}

#[test]
fn each_species_has_its_own_source_beside_eating_and_breeding() {
    let species = "[[species]]\nname = 'pond'\ncount = 30\n\
                   [[species]]\nname = 'quick'\ncount = 40\nstart = 'source'\nsource_rate = 240\n\
                   [[species]]\nname = 'slow'\ncount = 200\nstart = 'source'\nsource_rate = 30";
    let scene = Scene::from_toml(species).unwrap();
    let boids = after(&mut start(&scene), 60);
    assert_eq!([0, 1, 2].map(|index| boids.iter().filter(|boid| boid.species == index).count()), [30, 40, 30]);

    let folder = Folder::new();
    folder.write(
        "scene.toml",
        format!("evolution = {{ enabled = true, population_limit = 9 }}\n{species}\n[[predator]]\nenabled = true\ncatch_radius = 1"),
    );
    folder.run("run scene.toml --seconds 8 --every 480 --measures all.csv --out tracks.csv");
    let [count, eaten, starved, born] =
        ["count", "eaten", "starved", "born"].map(|name| numbers(&folder.read("all.csv"), name)[1]);
    assert!(eaten > 0.0 && count + eaten + starved - born == 270.0, "{count} {eaten} {starved} {born}");
}

#[test]
fn a_new_count_changes_how_many_are_still_to_come() {
    let folder = Folder::new();
    let mut simulation = start(&still("fish", &format!("{SOURCE} count=100 source_rate=60")));
    simulation.step(40).and_then(|()| simulation.save(folder.path("some.stormo"))).unwrap();
    for (edit, at_once, in_the_end) in [("count=130", 40, 130), ("count=70", 40, 70), ("count=10", 10, 10)] {
        folder.run(&format!("run --resume some.stormo --set species.{edit} --steps 0 --save edited.stormo"));
        let mut edited = Simulation::load(gpu(), folder.path("edited.stormo")).unwrap();
        assert_eq!([0, 150].map(|steps| after(&mut edited, steps).len()), [at_once, in_the_end], "{edit}");
    }
}

#[test]
fn a_sweep_of_small_runs_releases_each_at_its_own_rate() {
    let folder = Folder::new();
    folder.write("scene.toml", "ground.height = -1\nspecies = { count = 100, start = 'source', moves = 'ground' }");
    folder.run("sweep scene.toml --vary species.source_rate=30,60 --steps 60 --every 60 --out rates.csv");
    assert_eq!(numbers(&folder.read("rates.csv"), "count"), [1.0, 30.0, 1.0, 60.0]);
}
