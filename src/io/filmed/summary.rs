//! The measures over all of a file's frames.

use serde::Serialize;

use crate::io::rows::Measured;
use crate::measure::Measures;

/// The most points in a plot over time. A longer file has the means of several frames in each.
const MOST_POINTS: u64 = 400;

type Column = (&'static str, fn(&Measures) -> Option<f32>);

const COLUMNS: [Column; 8] = [
    ("count", |all| Some(all.count as f32)),
    ("order", |all| all.order),
    ("milling", |all| all.milling),
    ("speed", |all| all.speed),
    ("neighbors", |all| all.neighbors),
    ("nearest_distance", |all| all.nearest_distance),
    ("groups", |all| Some(all.groups as f32)),
    ("largest_group", |all| all.largest_group),
];

/// One measure, over the frames that have it.
#[derive(Clone, Serialize)]
pub(super) struct Statistics {
    pub mean: f64,
    pub least: f64,
    pub most: f64,
    frames: u64,
    /// Times, each with the mean over the frames around it. That is NaN if none of them has the measure.
    pub over_time: Vec<[f64; 2]>,
}

/// Sums of times and of values, and how many of each.
#[derive(Clone, Copy, Default)]
struct Sums {
    times: (f64, f64),
    values: (f64, f64),
}

#[derive(Clone)]
struct Gathered {
    least: f64,
    most: f64,
    points: Vec<Sums>,
}

pub(super) struct Summary {
    pub frames: u64,
    /// Of the first frame and the last. With no times, they are the frames' numbers.
    pub times: [f64; 2],
    pub frames_per_point: u64,
    /// For each of `COLUMNS`.
    gathered: Vec<Gathered>,
}

impl Summary {
    pub fn new(frames: u64) -> Self {
        let gathered =
            vec![Gathered { least: f64::INFINITY, most: f64::NEG_INFINITY, points: Vec::new() }; COLUMNS.len()];
        Self { frames: 0, times: [0.0; 2], frames_per_point: frames.div_ceil(MOST_POINTS).max(1), gathered }
    }

    pub fn add(&mut self, row: &Measured) {
        let (time, point) = (row.time.unwrap_or(row.step as f64), (self.frames / self.frames_per_point) as usize);
        self.times = [if self.frames == 0 { time } else { self.times[0] }, time];
        self.frames += 1;
        for (Gathered { least, most, points }, (_, value)) in self.gathered.iter_mut().zip(COLUMNS) {
            points.resize(point + 1, Sums::default());
            let Sums { times, values } = &mut points[point];
            *times = (times.0 + time - self.times[0], times.1 + 1.0);
            if let Some(value) = value(&row.measures).map(f64::from) {
                (*values, *least, *most) = ((values.0 + value, values.1 + 1.0), least.min(value), most.max(value));
            }
        }
    }

    /// For each measure that any frame has. Times count from the first frame.
    pub fn statistics(&self) -> impl Iterator<Item = (&'static str, Statistics)> {
        self.gathered.iter().zip(COLUMNS).filter_map(|(Gathered { least, most, points }, (name, _))| {
            let (sum, frames) =
                points.iter().fold((0.0, 0.0), |all, point| (all.0 + point.values.0, all.1 + point.values.1));
            let over_time =
                points.iter().map(|Sums { times, values }| [times.0 / times.1, values.0 / values.1]).collect();
            let statistics =
                Statistics { mean: sum / frames, least: *least, most: *most, frames: frames as u64, over_time };
            (frames > 0.0).then_some((name, statistics))
        })
    }
}
