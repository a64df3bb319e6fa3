//! All the pairs of points within a radius.

use super::cloud::{Cloud, REACH_EXPONENT};
use super::kd_tree::KdTree;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::{Neighbors, Species};
use crate::search::links::MOST_LINKS;

/// If rounding would widen the GPU's radius by more than this share, most of what it found would be thrown away.
const MOST_WIDENING: f64 = 0.25;

/// Pairs of points, each in both orders: by the first point, then nearest first, then by the second.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pairs {
    /// Their indices among the points.
    pub indices: Vec<[u32; 2]>,
    /// Their distances.
    pub distances: Vec<f64>,
}

/// Finds every pair of points that are no farther apart than `radius`, exactly, in 64 bits.
pub fn pairs_within(gpu: &Gpu, points: &[[f64; 3]], radius: f64) -> Result<Pairs> {
    if !(0.0..=f64::MAX).contains(&radius) {
        return Err(Error::option(format!("the radius must be a finite number of at least 0, not {radius}")));
    }
    let cloud = Cloud::new(points)?;
    let mut results = Results { cloud: &cloud, radius, pairs: Pairs::default(), candidates: Vec::new() };
    let all = 0..points.len() as u32;
    let widening = all.clone().map(|point| cloud.uncertainty(point, radius)).fold(0.0, f64::max);
    if widening > MOST_WIDENING * radius {
        let tree = KdTree::new(points);
        for point in all {
            gpu.check_interrupt()?;
            results.add(point, tree.within(&points[point as usize], radius).filter(|other| *other != point))?;
        }
    } else if !points.is_empty() {
        let across_all = 2_f64.powi(REACH_EXPONENT + 2);
        let radius = ((radius + widening) * cloud.scale).min(across_all) as f32;
        let species = Species { neighbors: Neighbors::Radius, radius: radius.next_up(), ..Species::default() };
        let links = pollster::block_on(cloud.on_gpu(gpu, species)?.search_newest()?.unordered_links())?;
        results.reserve(links.len())?;
        let mut by_point: Vec<_> = links.chunk_by(|one, next| one.id == next.id).map(|own| (own[0].id, own)).collect();
        by_point.sort_unstable_by_key(|(point, _)| *point);
        for (point, own) in by_point {
            results.add(point, own.iter().map(|link| link.neighbor))?;
        }
    }
    Ok(results.pairs)
}

struct Results<'a> {
    cloud: &'a Cloud<'a>,
    radius: f64,
    pairs: Pairs,
    /// Reused for each point: the bits of a distance, which sort as it does, and an index.
    candidates: Vec<(u64, u32)>,
}

impl Results<'_> {
    fn reserve(&mut self, more: usize) -> Result<()> {
        let Pairs { indices, distances } = &mut self.pairs;
        let is_allowed = (indices.len() + more) as u64 <= MOST_LINKS;
        if is_allowed && indices.try_reserve(more).is_ok() && distances.try_reserve(more).is_ok() {
            return Ok(());
        }
        Err(Error::limit(format!("there may be {MOST_LINKS} pairs, if memory allows; lower the radius")))
    }

    /// Adds a point's pairs with those of some others that are within the radius.
    fn add(&mut self, point: u32, others: impl Iterator<Item = u32>) -> Result<()> {
        self.candidates.clear();
        for other in others {
            let distance = self.cloud.distance(point, other);
            if distance <= self.radius {
                self.candidates.push((distance.to_bits(), other));
            }
        }
        self.candidates.sort_unstable();
        self.reserve(self.candidates.len())?;
        self.pairs.indices.extend(self.candidates.iter().map(|(_, other)| [point, *other]));
        self.pairs.distances.extend(self.candidates.iter().map(|(distance, _)| f64::from_bits(*distance)));
        Ok(())
    }
}
