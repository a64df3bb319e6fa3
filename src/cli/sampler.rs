//! Takes a run to each written moment, and asks the GPU for what the outputs need of it.

use super::progress::Progress;
use crate::error::Result;
use crate::film::MovingCamera;
use crate::io::{Moment, State, Take, Targets};
use crate::sim::Simulation;

pub(super) struct Sampler<'a> {
    simulation: &'a mut Simulation,
    progress: &'a Progress,
    camera: Option<MovingCamera>,
    wants_measures: bool,
    wants_tracks: bool,
    wants_links: bool,
    /// The step of the last moment. Several frames may lie before one step.
    taken: Option<u32>,
}

impl<'a> Sampler<'a> {
    pub fn new(simulation: &'a mut Simulation, progress: &'a Progress, targets: &Targets) -> Result<Self> {
        Ok(Self {
            camera: targets.has_camera().then(|| MovingCamera::new(simulation, targets.aspect)).transpose()?,
            wants_measures: targets.measures.is_some(),
            wants_tracks: targets.tracks.is_some(),
            wants_links: targets.links.is_some(),
            simulation,
            progress,
            taken: None,
        })
    }

    pub fn take(&mut self, moment: Moment) -> Result<Take> {
        let (last, mut states) = (self.taken.replace(moment.step), Vec::new());
        let is_new = last != Some(moment.step);
        let first = moment.step - u32::from(moment.blend < 1.0);
        for step in (first..=moment.step).filter(|step| Some(*step) > last) {
            self.advance_to(step)?;
            states.extend(self.wants_tracks.then(|| State::OnGpu(self.simulation.flock().snapshot().into())));
        }
        Ok(Take {
            moment,
            states,
            shot: self.camera.as_ref().map(|camera| camera.at(moment.blend).shot()),
            measures: (is_new && self.wants_measures).then(|| self.simulation.request_measures()).transpose()?,
            links: (is_new && self.wants_links).then(|| self.simulation.links()).transpose()?,
        })
    }

    fn advance_to(&mut self, step: u32) -> Result<()> {
        let steps = step - self.simulation.steps();
        match &mut self.camera {
            Some(camera) => {
                for _ in 0..steps {
                    camera.step(self.simulation)?;
                    self.progress.count(1);
                    self.progress.save_if_due(self.simulation)?;
                }
                Ok(())
            }
            None => self.progress.step(self.simulation, steps),
        }
    }
}
