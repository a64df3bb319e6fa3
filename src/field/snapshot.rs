//! What a field study measures in one frame.

use glam::DVec3;

use super::finder::Finder;
use super::individual::{Individual, Space};
use super::shape::Shape;
use super::statistics::{mean, mean_vector, variation};

/// The animals of one frame, and *the group* among them whose shape is measured.
pub struct Snapshot {
    animals: Vec<Individual>,
    pub(super) space: Space,
    /// From each animal to the nearest other. It is empty if there is just one.
    to_nearest: Vec<DVec3>,
    /// Indices of animals.
    group: Vec<usize>,
    center: DVec3,
}

impl Snapshot {
    /// With a `group_distance`, the group is the largest chain of animals that are each so near to the next. With none,
    /// it is all of them.
    pub fn new(animals: Vec<Individual>, space: Space, group_distance: Option<f64>) -> Self {
        let (finder, all) = (Finder::new(animals.iter().map(Individual::place), space), 0..animals.len());
        let to_nearest = all.clone().filter_map(|index| Some(finder.offset(index, finder.nearest(index, 1).next()?)));
        let group =
            group_distance.map_or_else(|| all.collect(), |distance| largest_chain(&finder, animals.len(), distance));
        let center = space.centroid(group.iter().map(|index: &usize| animals[*index].place()));
        Self { to_nearest: to_nearest.collect(), animals, space, group, center }
    }

    /// All of them, in the order in which they were given.
    pub fn animals(&self) -> &[Individual] {
        &self.animals
    }

    pub(super) fn members(&self) -> impl ExactSizeIterator<Item = &Individual> + Clone {
        self.group.iter().map(|index| &self.animals[*index])
    }

    fn offset_of(&self, animal: &Individual) -> DVec3 {
        self.space.short_way(animal.place() - self.center)
    }

    fn speeds(&self) -> impl Iterator<Item = f64> + Clone {
        self.animals.iter().filter_map(Individual::motion).map(DVec3::length)
    }

    /// The mean.
    pub fn speed(&self) -> f64 {
        mean(self.speeds())
    }

    /// The standard deviation of the animals' speeds, over their mean.
    pub fn speed_variation(&self) -> f64 {
        variation(self.speeds())
    }

    /// The length of the mean unit heading.
    pub fn order(&self) -> f64 {
        order(&self.animals)
    }

    /// The length of the mean of (unit vector from the centroid) × (unit heading).
    pub fn milling(&self) -> f64 {
        milling(&self.animals, self.space)
    }

    /// The sine of the group's climb or dive.
    pub fn slope(&self) -> f64 {
        mean_vector(self.members().filter_map(Individual::motion)).normalize().dot(self.space.up()).abs()
    }

    /// From each animal to the nearest other.
    pub fn nearest_distances(&self) -> impl Iterator<Item = f64> + Clone {
        self.to_nearest.iter().map(|offset| offset.length())
    }

    /// The mean of those.
    pub fn nearest_distance(&self) -> f64 {
        mean(self.nearest_distances())
    }

    /// Their standard deviation over their mean.
    pub fn nearest_variation(&self) -> f64 {
        variation(self.nearest_distances())
    }

    /// The share of them that are under a distance.
    pub fn share_closer_than(&self, distance: f64) -> f64 {
        mean(self.nearest_distances().map(|own| f64::from(own < distance)))
    }

    /// For each animal that moves, the angle from its heading to its nearest neighbor: from 0 (ahead) to 180 degrees.
    pub fn bearings(&self) -> impl Iterator<Item = f64> {
        self.animals.iter().zip(&self.to_nearest).filter_map(|(animal, offset)| {
            Some(animal.motion()?.try_normalize()?.dot(offset.try_normalize()?).clamp(-1.0, 1.0).acos().to_degrees())
        })
    }

    /// The share of the bearings that are from 60 to 120 degrees. By chance it is a half, or in a plane a third.
    pub fn share_with_nearest_beside(&self) -> f64 {
        mean(self.bearings().map(|bearing| f64::from((60.0..120.0).contains(&bearing))))
    }

    /// The share of the animals that are in the group.
    pub fn largest_group(&self) -> f64 {
        self.group.len() as f64 / self.animals.len() as f64
    }

    /// The group's.
    pub fn shape(&self) -> Shape {
        Shape::new(self.members().map(|animal| self.offset_of(animal)), self.space.is_flat)
    }

    /// The distance to the nearest in the outer fifth of the group, over that in the inner fifth.
    pub fn edge_over_center(&self) -> f64 {
        let shape = self.shape();
        let outwardness = |index: &usize| (shape.outwardness(self.offset_of(&self.animals[*index])), *index);
        let mut outward: Vec<(f64, usize)> = self.group.iter().map(outwardness).collect();
        outward.sort_by(|one, other| one.0.total_cmp(&other.0));
        let spacing = |some: &[(f64, usize)]| mean(some.iter().map(|(_, index)| self.to_nearest[*index].length()));
        let fifth = outward.len() / 5;
        spacing(&outward[outward.len() - fifth..]) / spacing(&outward[..fifth])
    }
}

pub(super) fn order(animals: &[Individual]) -> f64 {
    mean_vector(animals.iter().filter_map(Individual::motion).map(DVec3::normalize_or_zero)).length()
}

pub(super) fn milling(animals: &[Individual], space: Space) -> f64 {
    let center = space.centroid(animals.iter().map(Individual::place));
    let spin = |animal: &Individual| {
        // An animal that is at the centroid but for rounding has no direction from it.
        let offset = space.short_way(animal.place() - center);
        let is_apart = offset.length() > 1e-14 * center.length();
        Some(
            if is_apart { offset.normalize_or_zero() } else { DVec3::ZERO }.cross(animal.motion()?.normalize_or_zero()),
        )
    };
    mean_vector(animals.iter().filter_map(spin)).length()
}

fn largest_chain(finder: &Finder, count: usize, distance: f64) -> Vec<usize> {
    let (mut is_chained, mut largest) = (vec![false; count], Vec::new());
    for first in 0..count {
        let mut chain = Vec::from_iter((!std::mem::replace(&mut is_chained[first], true)).then_some(first));
        let mut next = 0;
        while let Some(&member) = chain.get(next).filter(|_| chain.len() < count) {
            chain.extend(
                finder.within(member, distance).filter(|other| !std::mem::replace(&mut is_chained[*other], true)),
            );
            next += 1;
        }
        if chain.len() > largest.len() {
            largest = chain;
        }
    }
    largest
}
