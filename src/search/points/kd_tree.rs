//! A search on the CPU, in 64 bits.

use std::num::NonZero;

use kiddo::{ImmutableKdTree, SquaredEuclidean};

/// It holds each place once, since a k-d tree is slow among many points at one place.
pub(crate) struct KdTree {
    tree: ImmutableKdTree<f64, 3>,
    /// The points' indices, with those at one place together.
    by_place: Vec<u32>,
    /// Where each place's points begin in `by_place`, and then its length.
    starts: Vec<u32>,
}

impl KdTree {
    /// There must be at least one point.
    pub fn new(points: &[[f64; 3]]) -> Self {
        let mut sorted: Vec<([u64; 3], u32)> = points.iter().map(|point| point.map(f64::to_bits)).zip(0..).collect();
        sorted.sort_unstable();
        let (mut places, mut starts) = (Vec::new(), vec![0]);
        for together in sorted.chunk_by(|one, other| one.0 == other.0) {
            starts.push(starts[places.len()] + together.len() as u32);
            places.push(together[0].0.map(f64::from_bits));
        }
        let tree = ImmutableKdTree::new_from_slice(&places).expect("the number of points has been checked");
        Self { tree, by_place: sorted.into_iter().map(|(_, index)| index).collect(), starts }
    }

    fn points_at(&self, place: u32) -> impl Iterator<Item = u32> {
        let place = place as usize;
        self.by_place[self.starts[place] as usize..self.starts[place + 1] as usize].iter().copied()
    }

    /// The indices of the `count` nearest points, which include any at the place itself.
    pub fn nearest(&self, place: &[f64; 3], count: NonZero<usize>) -> impl Iterator<Item = u32> + use<'_> {
        let found = self.tree.query(place).nearest_n::<SquaredEuclidean<f64>>(count).execute();
        found.into_iter().flat_map(|found| self.points_at(found.item)).take(count.get())
    }

    /// The indices of the points within a radius, and perhaps of some at its very edge.
    pub fn within(&self, place: &[f64; 3], radius: f64) -> impl Iterator<Item = u32> + use<'_> {
        let square = radius * radius * (1.0 + 1e-12) + f64::MIN_POSITIVE;
        let found = self.tree.query(place).within::<SquaredEuclidean<f64>>(square.min(f64::MAX)).unsorted().execute();
        found.into_iter().flat_map(|found| self.points_at(found.item))
    }
}
