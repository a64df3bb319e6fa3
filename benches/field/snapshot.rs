//! What a field study would measure in one frame, on the CPU and from positions and velocities alone.

use std::num::NonZero;

use glam::{DMat3, DVec3, Vec3};
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use stormo::Animal;

pub fn position(animal: &Animal) -> DVec3 {
    Vec3::from(animal.position).as_dvec3()
}

pub fn velocity(animal: &Animal) -> DVec3 {
    Vec3::from(animal.velocity).as_dvec3()
}

/// NaN if there are no values, so that every check of a range then fails.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The standard deviation over the mean.
pub fn variation(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let usual = mean(values.clone());
    mean(values.map(|value| (value - usual).powi(2))).sqrt() / usual
}

pub fn mean_vector(vectors: impl ExactSizeIterator<Item = DVec3>) -> DVec3 {
    let count = vectors.len() as f64;
    vectors.sum::<DVec3>() / count
}

pub struct Snapshot {
    boids: Vec<Animal>,
    /// From each boid to the nearest other.
    to_nearest: Vec<DVec3>,
    /// Indices of the largest group.
    group: Vec<usize>,
}

/// The principal axes of the largest group, thinnest first.
pub struct Shape {
    /// The standard deviation along each.
    pub spreads: [f64; 3],
    pub axes: [DVec3; 3],
    center: DVec3,
}

impl Snapshot {
    /// A group is a chain of boids, each within `group_distance` of the next.
    pub fn new(boids: Vec<Animal>, group_distance: f32) -> Self {
        let points: Vec<[f32; 3]> = boids.iter().map(|boid| boid.position).collect();
        let tree = ImmutableKdTree::<f32, 3>::new_from_slice(&points).expect("positions are finite");
        let to_nearest = boids.iter().map(|boid| {
            let itself_and_one = NonZero::<usize>::MIN.saturating_add(1);
            let found = tree.query(&boid.position).nearest_n::<SquaredEuclidean<f32>>(itself_and_one).execute();
            position(&boids[found[1].item as usize]) - position(boid)
        });
        let mut is_grouped = vec![false; boids.len()];
        let groups = (0..boids.len()).map(|first| {
            let mut group = Vec::from_iter((!std::mem::replace(&mut is_grouped[first], true)).then_some(first));
            let mut next = 0;
            while let Some(&member) = group.get(next) {
                let near = tree.query(&points[member]).within::<SquaredEuclidean<f32>>(group_distance.powi(2));
                near.unsorted().visit(|found| {
                    if !std::mem::replace(&mut is_grouped[found.item as usize], true) {
                        group.push(found.item as usize);
                    }
                });
                next += 1;
            }
            group
        });
        let group = groups.max_by_key(Vec::len).unwrap_or_default();
        Self { to_nearest: to_nearest.collect(), group, boids }
    }

    pub fn boids(&self) -> &[Animal] {
        &self.boids
    }

    fn members(&self) -> impl ExactSizeIterator<Item = &Animal> {
        self.group.iter().map(|&index| &self.boids[index])
    }

    pub fn speed(&self) -> f64 {
        mean(self.boids.iter().map(|boid| velocity(boid).length()))
    }

    pub fn speed_variation(&self) -> f64 {
        variation(self.boids.iter().map(|boid| velocity(boid).length()))
    }

    pub fn order(&self) -> f64 {
        mean_vector(self.boids.iter().map(|boid| velocity(boid).normalize())).length()
    }

    pub fn milling(&self) -> f64 {
        let center = mean_vector(self.boids.iter().map(position));
        let spin = |boid: &Animal| (position(boid) - center).normalize().cross(velocity(boid).normalize());
        mean_vector(self.boids.iter().map(spin)).length()
    }

    /// The sine of the largest group's climb or dive.
    pub fn slope(&self) -> f64 {
        mean_vector(self.members().map(velocity)).normalize().y.abs()
    }

    pub fn nearest_distance(&self) -> f64 {
        mean(self.to_nearest.iter().map(|offset| offset.length()))
    }

    pub fn nearest_variation(&self) -> f64 {
        variation(self.to_nearest.iter().map(|offset| offset.length()))
    }

    pub fn share_closer_than(&self, distance: f64) -> f64 {
        mean(self.to_nearest.iter().map(|offset| f64::from(offset.length() < distance)))
    }

    /// The share whose nearest is 60 to 120 degrees from the heading. That band is half of all directions.
    pub fn share_with_nearest_beside(&self) -> f64 {
        let pairs = self.boids.iter().zip(&self.to_nearest);
        mean(pairs.map(|(boid, offset)| f64::from(offset.normalize().dot(velocity(boid).normalize()).abs() < 0.5)))
    }

    pub fn largest_group(&self) -> f64 {
        self.group.len() as f64 / self.boids.len() as f64
    }

    pub fn shape(&self) -> Shape {
        let center = mean_vector(self.members().map(position));
        let outer = |offset: DVec3| DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
        let covariance =
            self.members().map(|boid| outer(position(boid) - center)).sum::<DMat3>() / self.group.len() as f64;
        let (thin, long) = (dominant_axis(covariance.inverse()), dominant_axis(covariance));
        let axes = [thin, thin.cross(long).normalize(), long];
        Shape { spreads: axes.map(|axis| axis.dot(covariance * axis).sqrt()), axes, center }
    }

    /// The distance to the nearest in the outer fifth of the largest group, over that in the inner fifth.
    pub fn edge_over_center(&self) -> f64 {
        let Shape { spreads, axes, center } = self.shape();
        let depth = |index: usize| -> f64 {
            let offset = position(&self.boids[index]) - center;
            axes.iter().zip(spreads).map(|(axis, spread)| (offset.dot(*axis) / spread).powi(2)).sum()
        };
        let mut outward = self.group.clone();
        outward.sort_by(|&a, &b| depth(a).total_cmp(&depth(b)));
        let spacing = |some: &[usize]| mean(some.iter().map(|&index| self.to_nearest[index].length()));
        spacing(&outward[outward.len() * 4 / 5..]) / spacing(&outward[..outward.len() / 5])
    }

    /// The distance at which departures from the largest group's mean velocity stop being correlated, as a share of
    /// the greatest distance in that group (Cavagna 2010). In bins of a meter.
    pub fn correlation_length(&self) -> f64 {
        let drift = mean_vector(self.members().map(velocity));
        let members: Vec<(DVec3, DVec3)> =
            self.members().map(|boid| (position(boid), velocity(boid) - drift)).collect();
        let (mut bins, mut length) = (Vec::<(f64, f64)>::new(), 0.0_f64);
        for (index, a) in members.iter().enumerate() {
            for b in &members[..index] {
                let distance = a.0.distance(b.0);
                if distance > length {
                    length = distance;
                    bins.resize(length as usize + 1, (0.0, 0.0));
                }
                let (sum, pairs) = &mut bins[distance as usize];
                (*sum, *pairs) = (*sum + a.1.dot(b.1), *pairs + 1.0);
            }
        }
        let crossing = bins.windows(2).enumerate().find_map(|(meters, pair)| {
            let (near, far) = (pair[0].0 / pair[0].1, pair[1].0 / pair[1].1);
            (near > 0.0 && far <= 0.0).then(|| meters as f64 + 0.5 + near / (near - far))
        });
        crossing.unwrap_or(length) / length
    }
}

/// The mean share of each boid's `count` nearest that are still among them in a later frame (Cavagna 2013).
pub fn share_of_nearest_kept(before: &[Animal], after: &[Animal], count: usize) -> f64 {
    let [before, after] = [before, after].map(|boids| {
        let points: Vec<[f32; 3]> = boids.iter().map(|boid| boid.position).collect();
        let tree = ImmutableKdTree::<f32, 3>::new_from_slice(&points).expect("positions are finite");
        let nearest = |point: &[f32; 3]| {
            let with_itself = NonZero::<usize>::MIN.saturating_add(count);
            let found = tree.query(point).nearest_n::<SquaredEuclidean<f32>>(with_itself).execute();
            found[1..].iter().map(|other| other.item).collect::<Vec<_>>()
        };
        points.iter().map(nearest).collect::<Vec<_>>()
    });
    let kept = before.iter().zip(&after).map(|(old, new)| old.iter().filter(|other| new.contains(other)).count());
    mean(kept.map(|kept| kept as f64 / count as f64))
}

/// The eigenvector with the largest eigenvalue, of a positive definite matrix. Repeated squaring turns every column
/// toward it.
fn dominant_axis(matrix: DMat3) -> DVec3 {
    let power = (0..24).fold(matrix, |power, _| power * power / power.diagonal().element_sum().powi(2));
    power.col(power.diagonal().max_position()).normalize()
}
