//! How fast animals change their neighbors (Cavagna and others, 2013).

use std::collections::HashMap;

use super::finder::Finder;
use super::individual::{Individual, Space};
use super::statistics::mean;

/// The mean share of each animal's `count` nearest that are still among them in a later frame. Only animals that are in
/// both frames count, even as neighbors. It is NaN unless there are enough of those for some to be left out.
pub fn share_of_nearest_kept(before: &[Individual], after: &[Individual], space: Space, count: usize) -> f64 {
    let later: HashMap<u32, &Individual> = after.iter().map(|animal| (animal.id, animal)).collect();
    let both: Vec<[&Individual; 2]> =
        before.iter().filter_map(|animal| Some([animal, *later.get(&animal.id)?])).collect();
    if both.len() < count + 2 {
        return f64::NAN;
    }
    let [before, after] = [0, 1].map(|frame| Finder::new(both.iter().map(|pair| pair[frame].place()), space));
    mean((0..both.len()).map(|index| {
        let old: Vec<usize> = before.nearest(index, count).collect();
        after.nearest(index, count).filter(|other| old.contains(other)).count() as f64 / count as f64
    }))
}
