//! Who leads: how long before the others each animal takes up a heading. Nagy and others (2010) take this delay for each
//! pair. Here each animal is compared with the mean heading of all the rest, which suits a group of any size.

use std::collections::BTreeMap;

use glam::DVec3;

use super::paths::Paths;

/// An animal whose heading agrees less than this with the others', at any delay, neither leads nor follows.
const LEAST_CORRELATION: f64 = 0.5;
/// If the agreement changes less than this with the delay, the group has not turned enough to tell.
const LEAST_CONTRAST: f64 = 1e-4;

/// How far ahead of the others one animal is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lead {
    /// The animal's.
    pub id: u32,
    /// The delay at which the others' heading agrees best with its own. For one that follows it is negative.
    pub time: f64,
    /// The mean dot product of the two headings at that delay.
    pub correlation: f64,
}

/// Gathers the evidence from any number of stretches of one film.
pub struct Leadership {
    longest_delay: usize,
    rate: f64,
    /// For each animal and each delay, from the most negative: the sum of the dot products, and their number.
    sums: BTreeMap<u32, Vec<(f64, f64)>>,
}

impl Leadership {
    /// It tries delays of up to so many frames, either way.
    pub fn new(longest_delay: usize) -> Self {
        Self { longest_delay, rate: 1.0, sums: BTreeMap::new() }
    }

    /// Uses all of the frames but `margin` at either end, which must be at least the longest delay.
    pub fn add(&mut self, paths: &Paths, margin: usize) {
        let (margin, delays) = (margin.max(self.longest_delay), 2 * self.longest_delay + 1);
        let all_at =
            |frame: usize| (0..paths.ids.len()).filter_map(|animal| paths.heading(animal, frame)).sum::<DVec3>();
        let totals: Vec<DVec3> = (0..paths.frames).map(all_at).collect();
        for (animal, id) in paths.ids.iter().enumerate() {
            let own: Vec<Option<DVec3>> = (0..paths.frames).map(|frame| paths.heading(animal, frame)).collect();
            let rest = totals.iter().zip(&own).map(|(total, own)| total - own.unwrap_or_default());
            // With no others, what is left of the total is only rounding.
            let others: Vec<Option<DVec3>> =
                rest.map(|rest| (rest.length() > 1e-9).then(|| rest.normalize())).collect();
            let sums = self.sums.entry(*id).or_insert_with(|| vec![(0.0, 0.0); delays]);
            for frame in margin..paths.frames.saturating_sub(margin) {
                let Some(heading) = own[frame] else { continue };
                for ((sum, count), other) in sums.iter_mut().zip(&others[frame - self.longest_delay..]) {
                    if let Some(other) = other {
                        (*sum, *count) = (*sum + heading.dot(*other), *count + 1.0);
                    }
                }
            }
        }
        self.rate = paths.rate;
    }

    /// For each animal that has a clear best delay. The leaders come first.
    pub fn leads(&self) -> Vec<Lead> {
        let lead = |(id, sums): (&u32, &Vec<(f64, f64)>)| {
            let curve: Vec<f64> = sums.iter().map(|(sum, count)| sum / count).collect();
            let best = (0..curve.len()).max_by(|one, other| curve[*one].total_cmp(&curve[*other]))?;
            let (before, peak, after) = (*curve.get(best.checked_sub(1)?)?, curve[best], *curve.get(best + 1)?);
            let is_seen_enough = sums.iter().all(|(_, count)| *count >= curve.len() as f64);
            let is_clear = peak > LEAST_CORRELATION && curve.iter().any(|other| peak - other > LEAST_CONTRAST);
            // The top of the parabola through the three.
            let between = 0.5 * (after - before) / (2.0 * peak - before - after).max(f64::MIN_POSITIVE);
            let time = (best as f64 + between - self.longest_delay as f64) / self.rate;
            (is_seen_enough && is_clear).then_some(Lead { id: *id, time, correlation: peak })
        };
        let mut leads: Vec<Lead> = self.sums.iter().filter_map(lead).collect();
        leads.sort_by(|one, other| other.time.total_cmp(&one.time));
        leads
    }
}
