//! Far sight, against its formulas in docs/model.md summed over every pair of boids.

use std::f64::consts::PI;

use glam::{DMat3, DVec3, Quat, Vec3};
use stormo::{Animal, Scene, Simulation};

use crate::support::*;

const AHEAD: [f32; 3] = [11.0, 0.0, 0.0];

fn seeing(settings: &str) -> Scene {
    still("starlings", &format!("far_sight=1 inertia=0 max_force=1000 max_acceleration=1000 {settings}"))
}

/// Birds in a tilted disc, whose velocity changes across it.
fn sheet(count: usize, center: Vec3) -> Vec<([f32; 3], [f32; 3])> {
    let mut random = fastrand::Rng::with_seed(5);
    let radius = (count as f32 / 4.0).sqrt();
    let points = std::iter::repeat_with(|| in_cube(&mut random)).filter(|point| point.with_y(0.0).length() < 1.0);
    let bird = |point: Vec3| {
        let place = center + Quat::from_rotation_z(0.6) * (point * Vec3::new(radius, 4.0, radius));
        (place.into(), (Vec3::from(AHEAD) + point.cross(Vec3::Y)).into())
    };
    points.take(count).map(bird).collect()
}

/// Takes a step, and gives each boid that lives through it with its acceleration.
fn accelerations(simulation: &mut Simulation) -> Vec<(Animal, DVec3)> {
    let (before, next) = (simulation.boids().unwrap(), after(simulation, 1));
    let earlier = |boid: &Animal| before[before.binary_search_by_key(&boid.id, |boid| boid.id).unwrap()].clone();
    next.iter().map(|boid| (earlier(boid), (velocity(boid) - velocity(&earlier(boid))) * 60.0)).collect()
}

/// The first look comes after the first step.
fn first_pulls(scene: &Scene, boids: &[([f32; 3], [f32; 3])]) -> Vec<(Animal, DVec3)> {
    let mut simulation = start_with(scene, boids);
    simulation.step(1).unwrap();
    accelerations(&mut simulation)
}

/// With lengths in widths of the Gaussian.
struct Surroundings {
    count: f64,
    offset: DVec3,
    covariance: DMat3,
    lag: DVec3,
}

fn surroundings(me: &Animal, flock: &[&Animal], width: f64, wrap: Option<DVec3>) -> Surroundings {
    let outer = |offset: DVec3| DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
    let (mut count, mut offsets, mut squares, mut lags) = (0.0, DVec3::ZERO, DMat3::ZERO, DVec3::ZERO);
    for other in flock {
        let offset = short_way(position(other) - position(me), wrap) / width;
        let weight = ((-offset.length_squared() / 2.0).exp() - (-2.5 * 2.5 / 2.0_f64).exp()).max(0.0);
        count += weight;
        offsets += weight * offset;
        squares += weight * outer(offset);
        lags += weight * (velocity(other) - velocity(me));
    }
    let offset = offsets / count;
    Surroundings { count, offset, covariance: squares / count - outer(offset), lag: lags / count }
}

fn expected_pull(me: &Animal, flock: &[&Animal], settings: &Settings) -> DVec3 {
    let key = |key: &str| settings.number(&format!("species.0.{key}"));
    let disc_radius = (flock.len() as f64 / (PI * key("sheet_density"))).sqrt();
    let width = (0.4 * disc_radius).clamp(0.4 * key("far_radius"), key("far_radius")) / 2.5;
    let near = surroundings(me, flock, width, settings.wrap());
    let inverse_square = near.covariance.inverse() * near.covariance.inverse();
    let across = inverse_square * near.offset / inverse_square.diagonal().element_sum();
    let excess = near.count / (5.15 * key("sheet_density") * width * width) - 1.0;
    let crowding = if excess > 0.0 { excess.min(2.0) } else { 0.35 * excess };
    let shape = across + 0.5 * near.offset.y * DVec3::Y - 2.0 * crowding * (near.offset - 0.8 * across);

    let width = key("far_range") / 2.5;
    let far = surroundings(me, flock, width, settings.wrap());
    let flock_radius = (far.count / (PI * key("sheet_density"))).sqrt();
    let need = ((far.offset.length() * width / flock_radius - 0.9) / 0.65).clamp(0.0, 1.0);
    let toward = far.offset.normalize();
    let rejoin = key("rejoin_gain") * (toward - 0.4 * toward.project_onto(velocity(me)));
    key("sheet_gain") * shape + key("far_alignment") * near.lag + need * (rejoin + 0.7 * key("far_alignment") * far.lag)
}

#[test]
fn the_cells_give_nearly_what_a_sum_over_all_pairs_does() {
    // The last has the larger flock across two walls, and the smaller beyond one.
    for (world, center) in [
        ("world.edges=open", Vec3::ZERO),
        ("world.edges=open seed=2", Vec3::new(-3000.0, 700.0, 2000.0)),
        ("world.edges=wrap world.size=[500,400,430]", Vec3::new(245.0, 0.0, -215.0)),
    ] {
        let scene = seeing(world);
        let pulls = first_pulls(&scene, &[sheet(1500, center), sheet(100, center + 70.0 * Vec3::X)].concat());
        let (flock, settings) = (Vec::from_iter(pulls.iter().map(|(boid, _)| boid)), Settings::of(&scene));
        let pairs = Vec::from_iter(pulls.iter().map(|(boid, pull)| (*pull, expected_pull(boid, &flock, &settings))));
        for part in [&pairs[..1500], &pairs[1500..]] {
            let error = mean(part, |(found, expected)| found.distance_squared(*expected)).sqrt();
            let size = mean(part, |(_, expected)| expected.length_squared()).sqrt();
            println!("{world}: an error of {error:.3} in {size:.3}");
            assert!(size > 1.0 && error < 0.25 * size, "{world}: an error of {error} in {size}");
        }
    }
}

#[test]
fn a_stray_turns_to_its_own_kind_within_its_range_and_to_no_other() {
    let pull_at = |distance: f32, species: u32| {
        let toml = format!("{}\n[[species]]\nname = 'rook'\nfar_sight = 1\nmax_speed = 18", seeing("").to_toml());
        let flock = sheet(300, Vec3::Z * distance).into_iter().zip(1..);
        let mut boids = vec![Animal::new(0, [0.0; 3], AHEAD)];
        for ((place, velocity), id) in flock {
            boids.push(Animal::new(id, place, velocity));
            boids[id as usize].species = species;
        }
        let mut simulation = Simulation::with_boids(gpu(), &Scene::from_toml(&toml).unwrap(), &boids).unwrap();
        simulation.step(1).unwrap();
        accelerations(&mut simulation)[0].1
    };
    assert!(pull_at(150.0, 0).z > 5.0, "{}", pull_at(150.0, 0));
    for unseen in [pull_at(220.0, 0), pull_at(150.0, 1)] {
        assert!(unseen.length() < 0.05, "{unseen}");
    }
}

#[test]
fn boids_that_are_each_alone_in_a_cell_all_find_their_partners() {
    // Pairs 60 m apart, a kilometer from the next pair. They fill the table of cells as far as it can be filled.
    let place = |id: u16| {
        let pair = Vec3::new(f32::from(id / 2 % 7), f32::from(id / 14 % 7), f32::from(id / 98));
        1000.0 * (pair - 3.0) + 60.0 * f32::from(id % 2) * Vec3::Z
    };
    let boids = Vec::from_iter((0..682).map(|id| (place(id).into(), AHEAD)));
    for (boid, pull) in first_pulls(&seeing("rejoin_gain=5"), &boids) {
        let toward_partner = if boid.id % 2 == 0 { DVec3::Z } else { DVec3::NEG_Z };
        assert!(pull.distance(5.0 * toward_partner) < 0.1, "{boid:?}: {pull}");
    }
}

#[test]
fn each_boid_keeps_its_own_sight_between_looks_while_others_are_eaten() {
    let scene = seeing("predator.enabled=true predator.catch_radius=6");
    let mut simulation = start_with(&scene, &sheet(1500, Vec3::ZERO));
    simulation.step(1).unwrap();
    let mut eaten_between_looks = 0;
    for _ in 0..20 {
        let first = accelerations(&mut simulation);
        simulation.step(4).unwrap();
        let last = accelerations(&mut simulation);
        eaten_between_looks += first.len() - last.len();
        for (boid, pull) in last.iter().filter(|(boid, _)| (6.5..17.5).contains(&velocity(boid).length())) {
            let earlier = first[first.binary_search_by_key(&boid.id, |(boid, _)| boid.id).unwrap()].1;
            assert!(pull.distance(earlier) < 1e-3, "{boid:?}: {pull}, after {earlier}");
        }
    }
    assert!(eaten_between_looks > 20, "{eaten_between_looks}");
}
