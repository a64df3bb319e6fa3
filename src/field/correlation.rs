//! How far through a group the animals' departures from its mean velocity agree (Cavagna and others, 2010).

use glam::DVec3;

use super::individual::Individual;
use super::snapshot::Snapshot;
use super::statistics::mean_vector;

/// Pairs that are farther apart than this many bins are left out of the curve.
const MOST_BINS: usize = 1 << 16;

/// The correlation of velocities by distance, over all the pairs of any number of frames.
pub struct Correlation {
    bin_width: f64,
    /// For each bin: the sum of the departures' dot products, and the number of pairs.
    bins: Vec<(f64, f64)>,
    /// The same for each animal with itself.
    own: (f64, f64),
    /// The sum of each frame's greatest distance, and the number of frames.
    lengths: (f64, f64),
}

impl Correlation {
    /// Of a larger group, an even sample of at most this many is paired.
    pub const MOST_ANIMALS: usize = 5000;

    /// Distances are counted in bins of this width.
    pub fn new(bin_width: f64) -> Self {
        Self { bin_width, bins: Vec::new(), own: (0.0, 0.0), lengths: (0.0, 0.0) }
    }

    /// Adds the pairs of a frame's group.
    pub fn add(&mut self, snapshot: &Snapshot) {
        let drift = mean_vector(snapshot.members().filter_map(Individual::motion));
        let sample = snapshot.members().step_by(snapshot.members().len().div_ceil(Self::MOST_ANIMALS).max(1));
        let members: Vec<(DVec3, DVec3)> =
            sample.filter_map(|animal| Some((animal.place(), animal.motion()? - drift))).collect();
        if members.len() < 2 {
            return;
        }
        let mut length = 0.0_f64;
        for (index, (place, departure)) in members.iter().enumerate() {
            self.own = (self.own.0 + departure.length_squared(), self.own.1 + 1.0);
            for (other_place, other_departure) in &members[..index] {
                let distance = snapshot.space.short_way(other_place - place).length();
                let bin = (distance / self.bin_width) as usize;
                if (self.bins.len()..MOST_BINS).contains(&bin) {
                    self.bins.resize(bin + 1, (0.0, 0.0));
                }
                if let Some((sum, pairs)) = self.bins.get_mut(bin) {
                    (*sum, *pairs) = (*sum + departure.dot(*other_departure), *pairs + 1.0);
                }
                length = length.max(distance);
            }
        }
        self.lengths = (self.lengths.0 + length, self.lengths.1 + 1.0);
    }

    /// For each bin that has a pair: its middle, and the mean dot product over the mean squared departure.
    pub fn curve(&self) -> Vec<[f64; 2]> {
        let filled = self.bins.iter().enumerate().filter(|(_, (_, pairs))| *pairs > 0.0);
        let point = |(bin, (sum, pairs)): (usize, &(f64, f64))| {
            [(bin as f64 + 0.5) * self.bin_width, sum / pairs * self.own.1 / self.own.0]
        };
        filled.map(point).collect()
    }

    /// The correlation length: the distance at which the curve first falls through zero. It starts from 1, since each
    /// animal agrees with itself.
    pub fn length(&self) -> Option<f64> {
        [vec![[0.0, 1.0]], self.curve()].concat().array_windows().find_map(|&[[near, above], [far, below]]| {
            (above > 0.0 && below <= 0.0).then(|| near + (far - near) * above / (above - below))
        })
    }

    /// The greatest distance between two of the group, as a mean over the frames.
    pub fn group_length(&self) -> f64 {
        self.lengths.0 / self.lengths.1
    }
}
