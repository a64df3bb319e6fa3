//! DBSCAN, done plainly.

use glam::DVec3;
use stormo::{Animal, Scene};

use super::{Settings, position, short_way};

/// The members of each group. A boid that is not a core joins the nearest core in reach.
pub fn dbscan(distances: &[Vec<f64>], reach: f64, least: usize) -> Vec<Vec<usize>> {
    let near = |one: usize| (0..distances.len()).filter(move |&other| distances[one][other] <= reach);
    let is_core: Vec<bool> = (0..distances.len()).map(|one| near(one).count() >= least).collect();
    let (mut labels, mut groups) = (vec![None; distances.len()], Vec::new());
    for seed in (0..distances.len()).filter(|&seed| is_core[seed]) {
        if labels[seed].is_none() {
            let mut open = vec![seed];
            while let Some(core) = open.pop() {
                if labels[core].replace(groups.len()).is_none() {
                    open.extend(near(core).filter(|&other| is_core[other] && labels[other].is_none()));
                }
            }
            groups.push(Vec::new());
        }
    }
    for (one, own) in distances.iter().enumerate() {
        if let Some(core) = near(one).filter(|&other| is_core[other]).min_by(|&a, &b| own[a].total_cmp(&own[b])) {
            groups[labels[core].unwrap()].push(one);
        }
    }
    groups
}

pub fn distances(boids: &[Animal], wrap: Option<DVec3>) -> Vec<Vec<f64>> {
    let from = |one| boids.iter().map(|other| short_way(position(other) - position(one), wrap).length()).collect();
    boids.iter().map(from).collect()
}

/// As the scene's `[measures]` define them, largest first.
pub fn groups(scene: &Scene, boids: &[Animal]) -> Vec<Vec<Animal>> {
    let settings = Settings::of(scene);
    let [reach, least] = ["distance", "min"].map(|key| settings.number(&format!("measures.group_{key}")));
    let mut groups = dbscan(&distances(boids, settings.wrap()), reach, least as usize);
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups.into_iter().map(|group| group.into_iter().map(|index| boids[index].clone()).collect()).collect()
}
