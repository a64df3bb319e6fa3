//! Measures a track file, by filling a flock from each of its frames in turn.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use glam::DVec3;

use super::read::{Frame, Frames, Gaps, Sample, Tracker};
use super::rows::Measured;
use crate::error::Result;
use crate::flock::{Animal, Flock, Origin};
use crate::gpu::Gpu;
use crate::measure::{Meter, PendingMeasures};
use crate::scene::{Scene, Species};
use crate::search::IndexedFlock;

/// Small frames are sent this many ahead of their answers, so that the GPU does not idle.
const MOST_AHEAD: u64 = 32;
const MOST_ROWS_AHEAD: u64 = 1 << 16;
/// Filmed animals are measured from the nearest multiple of this many meters, since 32 bits cannot place them on a map.
const MAP_SQUARE: f64 = 256.0;

/// Whether a number is a float of 32 bits, or the shortest decimal for one.
fn is_single(number: f64) -> bool {
    f64::from(number as f32) == number || (number as f32).to_string().parse() == Ok(number)
}

struct Asked {
    step: i64,
    time: Option<f64>,
    without_velocity: u32,
    measures: PendingMeasures,
}

pub(crate) struct Analysis {
    /// Spent on reading since it began, and not on measuring.
    pub reading_time: Duration,
    tracker: Tracker,
    indexed: IndexedFlock,
    meter: Meter,
    asked: VecDeque<Asked>,
    is_simulated: bool,
}

impl Analysis {
    /// The scene gives the world and the groups. `is_simulated` if its run wrote the tracks.
    pub fn new(gpu: &Gpu, frames: Frames, scene: &Scene, fps: Option<f64>, is_simulated: bool) -> Result<Self> {
        let count = u32::try_from(frames.most_rows).unwrap_or(u32::MAX);
        let (world, measures) = (scene.world.clone(), scene.measures.clone());
        // A flock has as many slots as its scene has boids.
        let sized =
            Scene { world, measures, species: vec![Species { count, ..Species::default() }], ..Scene::default() };
        let indexed = IndexedFlock::new(Flock::new(gpu, sized, Origin::default())?);
        let (meter, began) = (Meter::new(&indexed), Instant::now());
        Ok(Self {
            tracker: Tracker::new(frames, &scene.world, fps)?,
            reading_time: began.elapsed(),
            indexed,
            meter,
            asked: VecDeque::new(),
            is_simulated,
        })
    }

    pub fn gaps(&self) -> &Gaps {
        &self.tracker.gaps
    }

    /// How many different ones there have been, if the file has ids.
    pub fn animals(&self) -> Option<usize> {
        self.tracker.animals()
    }

    pub fn next_row(&mut self) -> Result<Option<Measured>> {
        let ahead = (MOST_ROWS_AHEAD / self.tracker.frames.most_rows.max(1)).clamp(2, MOST_AHEAD);
        while (self.asked.len() as u64) < ahead {
            let began = Instant::now();
            let frame = self.tracker.next_frame()?;
            self.reading_time += began.elapsed();
            let Some(frame) = frame else { break };
            self.ask(&frame)?;
        }
        let Some(Asked { step, time, without_velocity, measures }) = self.asked.pop_front() else { return Ok(None) };
        let mut measures = measures.wait_without(without_velocity)?;
        measures.speed.take_if(|_| !self.tracker.knows_speeds());
        measures.neighbors.take_if(|_| !self.tracker.frames.has_neighbors());
        Ok(Some(Measured { step, time, measures }))
    }

    fn origin_for(&self, samples: &[Sample]) -> DVec3 {
        // A run's own positions of 32 bits are measured just where they are, and so give its measures to the last
        // digit.
        if self.is_simulated && samples.iter().take(8).flat_map(|sample| sample.position.to_array()).all(is_single) {
            return DVec3::ZERO;
        }
        let anchor = samples.first().map_or(DVec3::ZERO, |sample| sample.position);
        (anchor / MAP_SQUARE).round() * MAP_SQUARE
    }

    fn ask(&mut self, Frame { step, time, samples, .. }: &Frame) -> Result<()> {
        let origin = self.origin_for(samples);
        let boid = |(index, sample): (usize, &Sample)| Animal {
            neighbors: sample.neighbors,
            ..Animal::new(
                index as u32,
                (sample.position - origin).as_vec3().into(),
                sample.velocity.unwrap_or_default().into(),
            )
        };
        self.indexed.fill(0, samples.iter().enumerate().map(boid))?;
        let without_velocity = samples.iter().filter(|sample| sample.velocity.is_none()).count() as u32;
        let measures = self.meter.measure(&mut self.indexed.search_newest()?)?;
        self.asked.push_back(Asked { step: *step, time: *time, without_velocity, measures });
        Ok(())
    }
}
