//! Measures each frame of a track file in turn.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use glam::DVec3;

use super::opened::OpenedTracks;
use super::recorder::Recorder;
use crate::error::Result;
use crate::field::{self, Individual, Space};
use crate::flock::{Animal, Flock, Origin};
use crate::gpu::Gpu;
use crate::io::read::{Frame, Sample};
use crate::io::rows::Measured;
use crate::measure::{Measures, Meter, PendingMeasures};
use crate::scene::{Scene, Species};
use crate::search::IndexedFlock;

/// Up to this many animals, the CPU measures a frame sooner than the GPU could be asked.
const MOST_ON_CPU: u64 = 200;
/// A run's own tracks go to the GPU all the same, and so give its measures to the last digit, unless they are longer.
const MOST_SMALL_FRAMES_ON_GPU: u64 = 1000;
/// Small frames are sent this many ahead of their answers, so that the GPU does not idle.
const MOST_AHEAD: u64 = 32;
const MOST_ROWS_AHEAD: u64 = 1 << 16;
/// Filmed animals are measured from the nearest multiple of this many meters, since 32 bits cannot place them on a map.
const MAP_SQUARE: f64 = 256.0;

/// Whether a number is a float of 32 bits, or the shortest decimal for one.
fn is_single(number: f64) -> bool {
    f64::from(number as f32) == number || (number as f32).to_string().parse() == Ok(number)
}

enum Answer {
    Ready(Measures),
    Pending(Box<PendingMeasures>),
}

pub(crate) struct Analysis {
    pub tracks: OpenedTracks,
    /// Spent on reading since it began, and not on measuring.
    pub reading_time: Duration,
    /// If there is one, it gets each frame too.
    pub(super) recorder: Option<Recorder>,
    on_gpu: Option<(IndexedFlock, Meter)>,
    /// Each frame's step and time.
    asked: VecDeque<(i64, Option<f64>, Answer)>,
}

impl Analysis {
    /// `gpu` is called only if one is needed.
    pub fn new(tracks: OpenedTracks, gpu: impl FnOnce() -> Result<Gpu>) -> Result<Self> {
        let (frames, scene) = (&tracks.tracker.frames, &tracks.scene);
        let mut on_gpu = None;
        if frames.most_rows > MOST_ON_CPU || tracks.has_own_scene && frames.count <= MOST_SMALL_FRAMES_ON_GPU {
            // A flock has as many slots as its scene has boids.
            let species =
                vec![Species { count: u32::try_from(frames.most_rows).unwrap_or(u32::MAX), ..Species::default() }];
            let sized =
                Scene { world: scene.world.clone(), measures: scene.measures.clone(), species, ..Scene::default() };
            let indexed = IndexedFlock::new(Flock::new(&gpu()?, sized, Origin::default())?);
            let meter = Meter::new(&indexed);
            on_gpu = Some((indexed, meter));
        }
        Ok(Self { tracks, reading_time: Duration::ZERO, recorder: None, on_gpu, asked: VecDeque::new() })
    }

    /// The name of what does the measuring.
    pub fn device(&self) -> String {
        self.on_gpu.as_ref().map_or("the CPU".into(), |(indexed, _)| indexed.flock.gpu.name())
    }

    pub(super) fn space(&self) -> Space {
        let world = &self.tracks.scene.world;
        Space {
            is_flat: self.tracks.tracker.frames.is_flat,
            period: world.wraps().then(|| world.extent().as_dvec3().into()),
        }
    }

    pub fn next_row(&mut self) -> Result<Option<Measured>> {
        let ahead = (MOST_ROWS_AHEAD / self.tracks.tracker.frames.most_rows.max(1)).clamp(2, MOST_AHEAD);
        while (self.asked.len() as u64) < ahead {
            let began = Instant::now();
            let frame = self.tracks.tracker.next_frame()?;
            self.reading_time += began.elapsed();
            let Some(frame) = frame else { break };
            if let Some(recorder) = &mut self.recorder {
                recorder.add(&frame, &self.tracks.tracker.frames)?;
            }
            let answer = self.ask(&frame)?;
            self.asked.push_back((frame.step, frame.time, answer));
        }
        let Some((step, time, answer)) = self.asked.pop_front() else { return Ok(None) };
        let mut measures = match answer {
            Answer::Ready(measures) => measures,
            Answer::Pending(measures) => measures.wait()?,
        };
        measures.speed.take_if(|_| !self.tracks.tracker.knows_speeds());
        measures.neighbors.take_if(|_| !self.tracks.tracker.frames.has_neighbors());
        Ok(Some(Measured { step, time, measures }))
    }

    fn ask(&mut self, Frame { samples, .. }: &Frame) -> Result<Answer> {
        let Some((indexed, meter)) = &mut self.on_gpu else { return Ok(Answer::Ready(self.measure_on_cpu(samples))) };
        // A run's own positions of 32 bits are measured just where they are.
        let are_own = self.tracks.has_own_scene
            && samples.iter().take(8).flat_map(|sample| sample.position.to_array()).all(is_single);
        let anchor = samples.first().filter(|_| !are_own && !self.tracks.scene.world.wraps());
        let origin = anchor.map_or(DVec3::ZERO, |sample| (sample.position / MAP_SQUARE).round() * MAP_SQUARE);
        let boid = |(sample, index): (&Sample, u32)| Animal {
            neighbors: sample.neighbors,
            lacks_velocity: sample.velocity.is_none(),
            ..Animal::new(
                index,
                (sample.position - origin).as_vec3().into(),
                sample.velocity.unwrap_or_default().into(),
            )
        };
        indexed.fill(0, samples.iter().zip(0..).map(boid))?;
        Ok(Answer::Pending(meter.measure(&mut indexed.search_newest()?)?.into()))
    }

    fn measure_on_cpu(&self, samples: &[Sample]) -> Measures {
        let individual = |sample: &Sample| Individual {
            id: 0,
            position: sample.position.into(),
            velocity: sample.velocity.map(|velocity| velocity.as_dvec3().into()),
        };
        let neighbors =
            (!samples.is_empty()).then(|| field::mean(samples.iter().map(|sample| sample.neighbors.into())) as f32);
        let measures =
            field::measure(&Vec::from_iter(samples.iter().map(individual)), self.space(), &self.tracks.scene.measures);
        Measures { neighbors, ..measures }
    }
}
