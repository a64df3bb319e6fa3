//! A flock as it looks against the sky, from positions alone.

use glam::{DMat2, DVec2, DVec3};
use stormo::field::{Individual, mean};

/// The picture's squares are sized to hold about this many birds each.
const BIRDS_PER_SQUARE: f64 = 25.0;
/// A square is inside the outline if it holds this many.
const LEAST_BIRDS: u32 = 3;
/// An outline is an oval if it and its ellipse share this much of the area that either covers.
const OVAL: f64 = 0.85;

/// The squares inside the outline: where each is, and how many birds it holds.
pub struct Silhouette(Vec<(DVec2, u32)>);

fn center_and_covariance(points: impl Iterator<Item = DVec2> + Clone) -> (DVec2, DMat2) {
    let center = DVec2::new(mean(points.clone().map(|point| point.x)), mean(points.clone().map(|point| point.y)));
    let outer = |offset: DVec2| DMat2::from_cols(offset * offset.x, offset * offset.y);
    let count = points.clone().count() as f64;
    (center, points.map(|point| outer(point - center)).sum::<DMat2>() / count)
}

impl Silhouette {
    /// From far off along z, looking up by `elevation` degrees.
    pub fn new(boids: &[Individual], elevation: f64) -> Self {
        let up = DVec3::Y.rotate_x(elevation.to_radians());
        let points =
            || boids.iter().map(|boid| DVec3::from(boid.position)).map(|place| DVec2::new(place.x, place.dot(up)));
        // An even ellipse reaches two deviations from its middle.
        let area = 4.0 * std::f64::consts::PI * center_and_covariance(points()).1.determinant().sqrt();
        let side = (area * BIRDS_PER_SQUARE / boids.len() as f64).sqrt();
        let mut counts = std::collections::BTreeMap::new();
        for point in points() {
            *counts.entry((point / side).floor().as_ivec2().to_array()).or_insert(0) += 1;
        }
        let inside = counts.into_iter().filter(|(_, count)| *count >= LEAST_BIRDS);
        Self(inside.map(|(square, count)| (DVec2::from(square.map(f64::from)), count)).collect())
    }

    /// Its ellipse has the outline's own middle and second moments.
    pub fn is_oval(&self) -> bool {
        let (center, covariance) = center_and_covariance(self.0.iter().map(|(square, _)| *square));
        let is_inside = |square: DVec2| (square - center).dot(covariance.inverse() * (square - center)) <= 4.0;
        let shared = self.0.iter().filter(|(square, _)| is_inside(*square)).count() as f64;
        let ellipse = 4.0 * std::f64::consts::PI * covariance.determinant().sqrt();
        shared / (self.0.len() as f64 + ellipse - shared) >= OVAL
    }

    /// Birds to a square at the 95th percentile, over those at the 10th. An even ball gives about 3.
    pub fn range_of_darkness(&self) -> f64 {
        let mut counts: Vec<u32> = self.0.iter().map(|(_, count)| *count).collect();
        counts.sort_unstable();
        f64::from(counts[counts.len() * 95 / 100]) / f64::from(counts[counts.len() / 10])
    }
}
