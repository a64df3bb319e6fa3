//! Finds neighbors among the animals of one frame, the short way round a wrapped world.

use std::num::NonZero;

use glam::DVec3;

use super::individual::Space;
use crate::search::KdTree;

/// Up to this many, testing them all is quicker than a tree.
const FEW: usize = 48;

pub(super) struct Finder {
    points: Vec<[f64; 3]>,
    tree: Option<KdTree>,
    space: Space,
}

impl Finder {
    pub fn new(points: impl Iterator<Item = DVec3>, space: Space) -> Self {
        let points: Vec<[f64; 3]> = points.map(|point| space.short_way(point).into()).collect();
        Self { tree: (points.len() > FEW).then(|| KdTree::new(&points)), points, space }
    }

    pub fn offset(&self, from: usize, to: usize) -> DVec3 {
        self.space.short_way(DVec3::from(self.points[to]) - DVec3::from(self.points[from]))
    }

    /// A point, and its copies beyond the walls that it is nearer to.
    fn images(&self, index: usize) -> Vec<[f64; 3]> {
        let mut images = vec![self.points[index]];
        for (axis, side) in
            self.space.period.into_iter().flatten().enumerate().take(if self.space.is_flat { 2 } else { 3 })
        {
            for mut image in images.clone() {
                image[axis] -= side.copysign(image[axis]);
                images.push(image);
            }
        }
        images
    }

    /// The others that a search of the tree gives, or with no tree all of them. They come nearest first, each once.
    fn others<I: Iterator<Item = u32>>(
        &self,
        index: usize,
        search: impl Fn(&'_ [f64; 3]) -> Option<I>,
    ) -> Vec<(f64, usize)> {
        let found: Vec<usize> = match self.tree {
            Some(_) => self.images(index).iter().filter_map(search).flatten().map(|other| other as usize).collect(),
            None => (0..self.points.len()).collect(),
        };
        let others = found.into_iter().filter(|other| *other != index);
        let mut others: Vec<(f64, usize)> = others.map(|other| (self.offset(index, other).length(), other)).collect();
        others.sort_by_key(|(distance, other)| (distance.to_bits(), *other));
        others.dedup();
        others
    }

    /// Nearest first. There are fewer if there are not so many others.
    pub fn nearest(&self, index: usize, count: usize) -> impl Iterator<Item = usize> + use<> {
        let with_itself = NonZero::<usize>::MIN.saturating_add(count);
        let others = self.others(index, |place| Some(self.tree.as_ref()?.nearest(place, with_itself)));
        others.into_iter().take(count).map(|(_, other)| other)
    }

    pub fn within(&self, index: usize, radius: f64) -> impl Iterator<Item = usize> + use<> {
        let others = self.others(index, |place| Some(self.tree.as_ref()?.within(place, radius)));
        others.into_iter().take_while(move |(distance, _)| *distance <= radius).map(|(_, other)| other)
    }
}
