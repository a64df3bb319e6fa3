//! Takes the field's figures from a recording. A long one is sampled, and the figures say how.

use std::collections::BTreeSet;

use serde::Serialize;

use super::film::{Film, individuals};
use super::turns::{Leader, Turns};
use crate::error::Result;
use crate::field::{self, Correlation, Individual, Snapshot, mean};

/// For the figures of single frames: the most frames, and the most animals and pairs in all of those.
const MOST_FRAMES: u64 = 2000;
const MOST_ANIMALS: u64 = 400_000;
const MOST_PAIRS: u64 = 200_000_000;
const DISTANCE_BINS: usize = 40;
const BEARING_BINS: usize = 12;
const MOST_NEIGHBORS: usize = 10;
const LAGS: u32 = 12;

/// docs/filmed.md defines them. One that the file cannot give is NaN, which is null in JSON.
#[derive(Default, Serialize)]
pub(super) struct Figures {
    pub frames_sampled: u64,
    /// `None` if the group is all the animals.
    pub group_distance: Option<f64>,
    pub shape: ShapeFigures,
    pub spacing: Spacing,
    pub bearing: Bearing,
    pub correlation: CorrelationFigures,
    pub exchange: Exchange,
    pub turns: Turns,
    pub leaders: Vec<Leader>,
}

#[derive(Default, Serialize)]
pub(super) struct ShapeFigures {
    /// The mean standard deviation along each principal axis, thinnest first.
    pub spreads: Vec<f64>,
    /// The median of each axis over the thinnest.
    pub proportions: Vec<f64>,
    pub thin_axis_upright: f64,
}

#[derive(Default, Serialize)]
pub(super) struct Spacing {
    pub nearest_distance: f64,
    pub variation: f64,
    pub edge_over_center: f64,
    /// The middle of each bin, and the share of the distances in it.
    pub histogram: Vec<[f64; 2]>,
}

#[derive(Default, Serialize)]
pub(super) struct Bearing {
    pub share_beside: f64,
    pub share_beside_by_chance: f64,
    /// The middle of each bin, and its share of the bearings over its share by chance.
    pub over_chance: Vec<[f64; 2]>,
}

#[derive(Default, Serialize)]
pub(super) struct CorrelationFigures {
    pub length: f64,
    pub group_length: f64,
    pub bin_width: f64,
    pub curve: Vec<[f64; 2]>,
}

#[derive(Default, Serialize)]
pub(super) struct Exchange {
    pub neighbors: usize,
    pub share_by_chance: f64,
    pub half_life: f64,
    /// Times, each with the share of the neighbors that is kept for so long.
    pub share_kept: Vec<[f64; 2]>,
}

fn finite_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    mean(values.into_iter().filter(|value| value.is_finite()))
}

/// NaN if there are none.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    values.sort_by(f64::total_cmp);
    let place = share * (values.len() as f64 - 1.0);
    values.get(place.ceil() as usize).map_or(f64::NAN, |above| values[place as usize].midpoint(*above))
}

/// The middle of each bin from 0 to `end`, and the share of all the values that is in it.
fn histogram(values: impl Iterator<Item = f64>, end: f64, bins: usize) -> Vec<[f64; 2]> {
    let (mut counts, mut all, width) = (vec![0.0; bins], 0.0, end / bins as f64);
    for value in values {
        all += 1.0;
        if value <= end {
            counts[((value / width) as usize).min(bins - 1)] += 1.0;
        }
    }
    let shares = counts.into_iter().enumerate().map(|(bin, count)| [(bin as f64 + 0.5) * width, count / all]);
    shares.filter(|_| all > 0.0 && width > 0.0).collect()
}

impl Film<'_> {
    /// Evenly spaced frames, or all of them if they are no more than `most`.
    fn sampled(&self, most: u64) -> impl Iterator<Item = u64> + use<> {
        (0..self.recording.frames).step_by(self.recording.frames.div_ceil(most.max(1)).max(1) as usize)
    }

    pub fn figures(&self) -> Result<Figures> {
        let (count, paired) = (self.usual_count(), self.usual_count().min(Correlation::MOST_ANIMALS as u64));
        let mut snapshots = Vec::new();
        for frame in self.sampled(MOST_FRAMES.min(MOST_ANIMALS / count).min(2 * MOST_PAIRS / paired.pow(2))) {
            (self.check_interrupt)()?;
            snapshots.push(Snapshot::new(
                individuals(&self.recording.frame(frame)?.1),
                self.space,
                self.group_distance,
            ));
        }
        let (turns, leaders) = self.turns_and_leaders()?;
        Ok(Figures {
            frames_sampled: snapshots.len() as u64,
            group_distance: self.group_distance,
            shape: self.shape(&snapshots),
            spacing: spacing(&snapshots),
            bearing: self.bearing(&snapshots),
            correlation: self.correlation(&snapshots)?,
            exchange: self.exchange()?,
            turns,
            leaders,
        })
    }

    fn shape(&self, snapshots: &[Snapshot]) -> ShapeFigures {
        let axes = if self.space.is_flat { 2 } else { 3 };
        // With no more animals than axes, the thinnest is always 0.
        let has_enough =
            |snapshot: &&Snapshot| snapshot.largest_group() * snapshot.animals().len() as f64 > axes as f64 + 0.5;
        let shapes: Vec<field::Shape> = snapshots.iter().filter(has_enough).map(Snapshot::shape).collect();
        let proportion = |axis: usize| quantile(shapes.iter().map(|shape| shape.spreads[axis] / shape.spreads[0]), 0.5);
        ShapeFigures {
            spreads: (0..axes).map(|axis| mean(shapes.iter().map(|shape| shape.spreads[axis]))).collect(),
            proportions: (0..axes).map(proportion).collect(),
            thin_axis_upright: mean(shapes.iter().filter(|_| !self.space.is_flat).map(|shape| shape.axes[0][1].abs())),
        }
    }

    fn bearing(&self, snapshots: &[Snapshot]) -> Bearing {
        let bearings = || snapshots.iter().flat_map(Snapshot::bearings);
        let within =
            |degrees: f64| if self.space.is_flat { degrees / 180.0 } else { 0.5 - 0.5 * degrees.to_radians().cos() };
        let half = 90.0 / BEARING_BINS as f64;
        let over_chance = |[middle, share]: [f64; 2]| [middle, share / (within(middle + half) - within(middle - half))];
        Bearing {
            share_beside: mean(bearings().map(|bearing| f64::from((60.0..120.0).contains(&bearing)))),
            share_beside_by_chance: within(120.0) - within(60.0),
            over_chance: histogram(bearings(), 180.0, BEARING_BINS).into_iter().map(over_chance).collect(),
        }
    }

    fn correlation(&self, snapshots: &[Snapshot]) -> Result<CorrelationFigures> {
        // An even ellipsoid is 2 sqrt(5) deviations long.
        let lengths =
            snapshots.iter().filter_map(|snapshot| snapshot.shape().spreads.pop()).map(|spread| 20_f64.sqrt() * spread);
        let bins = (DISTANCE_BINS as u64).min(2 * self.usual_count());
        let bin_width = finite_mean(lengths.filter(|length| *length > 0.0)) / bins as f64;
        let mut correlation = Correlation::new(bin_width);
        for snapshot in snapshots.iter().filter(|_| bin_width > 0.0) {
            (self.check_interrupt)()?;
            correlation.add(snapshot);
        }
        let (length, group_length) = (correlation.length().unwrap_or(f64::NAN), correlation.group_length());
        let curve =
            correlation.curve().into_iter().filter(|[distance, value]| *distance < group_length && value.is_finite());
        Ok(CorrelationFigures { length, group_length, bin_width, curve: curve.collect() })
    }

    fn exchange(&self) -> Result<Exchange> {
        let (recording, others) = (self.recording, self.usual_count() as usize - 1);
        let neighbors = (others / 4).clamp(1, MOST_NEIGHBORS);
        // The lags grow by a constant factor, from one frame to half of the film.
        let longest = (recording.last.index - recording.first.index) / 2;
        let lag = |step: u32| (longest as f64).powf(f64::from(step) / f64::from(LAGS - 1)).round() as i64;
        let mut share_kept = Vec::new();
        for lag in BTreeSet::from_iter((0..LAGS).map(lag).filter(|_| longest > 0)) {
            let mut shares = Vec::new();
            for frame in self.sampled(MOST_FRAMES.min(MOST_ANIMALS / self.usual_count() / u64::from(LAGS))) {
                (self.check_interrupt)()?;
                let (stamp, before) = recording.frame(frame)?;
                if let Some(after) = self.frame_at(stamp.index + lag, frame + lag as u64)? {
                    shares.push(field::share_of_nearest_kept(&individuals(&before), &after, self.space, neighbors));
                }
            }
            share_kept.extend(
                Some([lag as f64 * recording.interval(), finite_mean(shares)]).filter(|[_, share]| share.is_finite()),
            );
        }
        let share_by_chance = neighbors as f64 / others as f64;
        let (half, curve) = (share_by_chance.midpoint(1.0), [&[[0.0, 1.0]], &share_kept[..]].concat());
        let crossing = curve.array_windows().find_map(|&[[early, above], [late, below]]| {
            (above > half && below <= half).then(|| early + (late - early) * (above - half) / (above - below))
        });
        Ok(Exchange { neighbors, share_by_chance, half_life: crossing.unwrap_or(f64::NAN), share_kept })
    }

    /// `None` if the file skips that frame. `guess` is its number if the file skips none.
    fn frame_at(&self, index: i64, guess: u64) -> Result<Option<Vec<Individual>>> {
        let recording = self.recording;
        let skips_none = recording.last.index - recording.first.index + 1 == recording.frames as i64;
        let number = if skips_none { guess } else { recording.frames_before(|stamp| stamp.index < index)? };
        let frame = (number < recording.frames).then(|| recording.frame(number)).transpose()?;
        Ok(frame.filter(|(stamp, _)| stamp.index == index).map(|(_, records)| individuals(&records)))
    }
}

fn spacing(snapshots: &[Snapshot]) -> Spacing {
    let distances = || snapshots.iter().flat_map(Snapshot::nearest_distances);
    Spacing {
        nearest_distance: mean(distances()),
        variation: finite_mean(snapshots.iter().map(Snapshot::nearest_variation)),
        edge_over_center: finite_mean(snapshots.iter().map(Snapshot::edge_over_center)),
        histogram: histogram(distances(), 1.25 * quantile(distances(), 0.98), DISTANCE_BINS),
    }
}
