//! Each point's k nearest others.

use std::num::NonZero;

use super::cloud::Cloud;
use super::kd_tree::KdTree;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, PipelineSpec};
use crate::scene::{Neighbors, Species};
use crate::search::links::MOST_LINKS;
use crate::search::{Search, SearchRange};
use crate::shaders::flock::wrap::WRAP;
use crate::shaders::search::list_nearest;
use crate::shaders::search::walk_ball::ANY_NEAREST;

/// The most that the GPU's search can find for one point.
const MOST_LISTED: usize = 32;
/// The GPU lists this many ids at a time.
const IDS_PER_PART: usize = 1 << 19;

/// For each point in turn, its `k` nearest others: nearest first, and equally near ones by their index.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// Their indices among the points.
    pub indices: Vec<u32>,
    /// Their distances.
    pub distances: Vec<f64>,
}

/// Finds the `k` nearest others of each point, exactly, in 64 bits. Where several are equally near for the last place,
/// any of them may get it.
pub fn nearest_neighbors(gpu: &Gpu, points: &[[f64; 3]], k: usize) -> Result<Nearest> {
    let cloud = Cloud::new(points)?;
    let others = points.len().saturating_sub(1);
    if k == 0 || (k > others && !points.is_empty()) {
        return Err(Error::option(format!("k must be from 1 to the number of other points, {others}, not {k}")));
    }
    let cells = k.saturating_mul(points.len());
    if cells as u64 > MOST_LINKS {
        return Err(Error::limit(format!("that is {cells} neighbors, and there may be {MOST_LINKS}; lower k")));
    }
    let nearest = Nearest { indices: vec![0; cells], distances: vec![0.0; cells] };
    let mut results = Results { cloud: &cloud, k, nearest, candidates: Vec::new() };

    let unsettled =
        if k < MOST_LISTED && k < others { results.find_on_gpu(gpu)? } else { (0..points.len() as u32).collect() };
    if !unsettled.is_empty() {
        let (tree, with_itself) = (KdTree::new(points), NonZero::<usize>::MIN.saturating_add(k));
        for point in unsettled {
            gpu.check_interrupt()?;
            results.keep_nearest(
                point,
                tree.nearest(&points[point as usize], with_itself).filter(|other| *other != point),
            );
        }
    }
    Ok(results.nearest)
}

struct Results<'a> {
    cloud: &'a Cloud<'a>,
    k: usize,
    nearest: Nearest,
    /// Reused for each point: the bits of a distance, which sort as it does, and an index.
    candidates: Vec<(u64, u32)>,
}

impl Results<'_> {
    /// Keeps the `k` nearest of some others as a point's result. Returns the distance to the last that it keeps.
    fn keep_nearest(&mut self, point: u32, others: impl Iterator<Item = u32>) -> f64 {
        self.candidates.clear();
        self.candidates.extend(others.map(|other| (self.cloud.distance(point, other).to_bits(), other)));
        self.candidates.sort_unstable();
        let first = point as usize * self.k;
        for (cell, (distance, other)) in (first..).zip(&self.candidates[..self.k]) {
            self.nearest.indices[cell] = *other;
            self.nearest.distances[cell] = f64::from_bits(*distance);
        }
        self.nearest.distances[first + self.k - 1]
    }

    /// Keeps the nearest of those that the GPU listed. Returns whether all that it left out are surely no nearer.
    fn settle(&mut self, point: u32, listed: &[u32]) -> bool {
        let farthest_kept = self.keep_nearest(point, listed.iter().copied());
        let last = self.cloud.distance(point, listed[listed.len() - 1]);
        let nearest_left_out = (last - self.cloud.uncertainty(point, last)).max(0.0);
        farthest_kept <= nearest_left_out || listed.len() + 1 == self.cloud.points.len()
    }

    /// Returns the points whose results are not yet sure. One spare neighbor settles nearly all of them, and the rest
    /// are tried again with longer lists.
    fn find_on_gpu(&mut self, gpu: &Gpu) -> Result<Vec<u32>> {
        let mut indexed = self.cloud.on_gpu(gpu, Species { neighbors: Neighbors::Nearest, ..Species::default() })?;
        let mut search = indexed.search_newest()?;
        let count = self.cloud.points.len();
        let (mut listed, longest) = (self.k + 1, MOST_LISTED.min(count - 1));
        let mut seekers: Vec<u32> = (0..count as u32).collect();
        loop {
            let (mut seekers_left, mut points_left, mut tried) = (Vec::new(), Vec::new(), 0);
            for part in seekers.chunks(IDS_PER_PART / (listed + 1)) {
                gpu.check_interrupt()?;
                // Among repeated points, most short lists end in a tie, and it is quicker to go straight to longer ones.
                if listed < longest && 2 * points_left.len() > tried {
                    seekers_left.extend(part);
                    continue;
                }
                for (row, seeker) in list(&mut search, part, listed as u32)?.chunks_exact(listed + 1).zip(part) {
                    if !self.settle(row[0], &row[1..]) {
                        seekers_left.push(*seeker);
                        points_left.push(row[0]);
                    }
                }
                tried += part.len();
            }
            if listed == longest {
                return Ok(points_left);
            }
            (seekers, listed) = (seekers_left, longest.min(2 * listed));
        }
    }
}

/// The rows of shaders/search/list_nearest.wgsl, for some indices in the sorted copy.
fn list(search: &mut Search<'_>, seekers: &[u32], wanted: u32) -> Result<Vec<u32>> {
    let (gpu, threads) = (search.flock.gpu.clone(), seekers.len() as u32);
    let rows = &gpu.storage("rows", threads * (wanted + 1));
    let seekers = &gpu.filled("seekers", seekers, wgpu::BufferUsages::STORAGE);
    let bindings = list_nearest::Bindings { wanted: &gpu.constant("wanted", wanted), seekers, rows };
    let spec = PipelineSpec::from(list_nearest::MAIN).switch(WRAP, false).switch(ANY_NEAREST, false);
    let mut task = search.search_task(spec, SearchRange::Nearest, bindings);
    task.dispatch.threads = threads;
    search.run([task])?;
    gpu.read(rows, threads * (wanted + 1))
}
