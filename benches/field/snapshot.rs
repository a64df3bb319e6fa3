//! A simulated flock, as the library's field figures take it.

use glam::{DVec3, Vec3};
use stormo::Animal;
use stormo::field::{Correlation, Individual, Snapshot, Space};

pub fn position(animal: &Animal) -> DVec3 {
    Vec3::from(animal.position).as_dvec3()
}

pub fn velocity(animal: &Animal) -> DVec3 {
    Vec3::from(animal.velocity).as_dvec3()
}

pub fn individuals(boids: &[Animal]) -> Vec<Individual> {
    boids.iter().map(Individual::from).collect()
}

/// A group is a chain of boids, each within `group_distance` of the next.
pub fn snapshot_of(boids: &[Animal], group_distance: f64) -> Snapshot {
    Snapshot::new(individuals(boids), Space::default(), Some(group_distance))
}

/// As a share of the largest group's length, in bins of a meter.
pub fn correlation_length(snapshot: &Snapshot) -> f64 {
    let mut correlation = Correlation::new(1.0);
    correlation.add(snapshot);
    correlation.length().map_or(1.0, |length| length / correlation.group_length())
}
