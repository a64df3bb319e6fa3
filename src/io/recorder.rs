//! Writes a run's outputs on a thread of its own, while the GPU takes the next steps.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use super::ply::write_ply;
use super::table::rows::{self, Measured, Tallies};
use super::usd::Usd;
use super::{Moment, OldFrames, Output, Provenance, Schedule, Table, Target, USD_FORMATS};
use crate::error::Result;
use crate::flock::{Animals, Origin, Snapshot};
use crate::gpu::Gpu;
use crate::measure::PendingMeasures;
use crate::render::Shot;
use crate::scene::Scene;
use crate::search::Link;

/// Where a run's data go.
#[derive(Default)]
pub(crate) struct Targets {
    pub tracks: Option<Target>,
    pub links: Option<Target>,
    pub measures: Option<Target>,
    /// The width over the height of the picture that an exported camera frames.
    pub aspect: f32,
}

impl Targets {
    /// Whether the tracks' format holds the scene's camera too.
    pub fn has_camera(&self) -> bool {
        self.tracks.as_ref().is_some_and(|target| USD_FORMATS.iter().any(|format| target.is_in(format)))
    }

    pub fn all(&self) -> impl Iterator<Item = &Target> {
        [&self.tracks, &self.links, &self.measures].into_iter().flatten()
    }
}

/// The animals at one step.
pub(crate) enum State {
    OnGpu(Box<Snapshot>),
    FromFile(Animals),
}

/// What the GPU has been asked for since the moment before.
pub(crate) struct Take {
    pub moment: Moment,
    /// In order, and up to the moment's step. With those of earlier takes, the last two lie about the moment.
    pub states: Vec<State>,
    pub shot: Option<Shot>,
    pub links: Option<Vec<Link>>,
    pub measures: Option<PendingMeasures>,
}

enum Tracks {
    Table(Table),
    Usd(Box<Usd>),
    Ply(Target, OldFrames),
}

struct Files {
    scene: Scene,
    origin: Origin,
    provenance: Provenance,
    tracks: Option<Tracks>,
    links: Option<Table>,
    measures: Option<Table>,
    /// Oldest first.
    states: Vec<Animals>,
    schedule: Schedule,
}

/// A closed pipe ends its own output, and the others carry on.
fn write_to<T>(output: &mut Option<T>, write: impl FnOnce(&mut T) -> Result<()>) -> Result<()> {
    let written = output.as_mut().map_or(Ok(()), write);
    output.take_if(|_| written.is_err());
    unless_closed(written)
}

fn unless_closed(written: Result<()>) -> Result<()> {
    written.or_else(|error| if error.is_closed_pipe() { Ok(()) } else { Err(error) })
}

impl Files {
    fn create(
        gpu: Option<&Gpu>,
        targets: &Targets,
        scene: &Scene,
        origin: Origin,
        schedule: Schedule,
        provenance: Provenance,
    ) -> Result<Self> {
        let (keyed, scene) = (scene, &scene.with_keyed_features());
        let table = |target: &Target, layout: super::Rows<'_>| Table::create(target, layout, Some(&provenance));
        let tracks = |target: &Target| {
            Ok(if let Some(gpu) = gpu.filter(|_| targets.has_camera()) {
                Tracks::Usd(Usd::create(gpu, target, keyed, origin, schedule, targets.aspect)?.into())
            } else if target.is_in("ply") {
                Tracks::Ply(target.clone(), OldFrames::find(target, schedule.last_frame())?)
            } else {
                Tracks::Table(table(target, rows::no_tracks(scene, origin, schedule.is_filmed()))?)
            })
        };
        let measures = |target: &Target| table(target, rows::measures(Tallies::default().with(scene), &[]));
        Ok(Self {
            tracks: targets.tracks.as_ref().map(tracks).transpose()?,
            links: targets.links.as_ref().map(|target| table(target, rows::links(0, &[]))).transpose()?,
            measures: targets.measures.as_ref().map(measures).transpose()?,
            scene: scene.clone(),
            origin,
            provenance,
            states: Vec::new(),
            schedule,
        })
    }

    fn write(&mut self, Take { moment, states, shot, links, measures }: Take) -> Result<()> {
        for state in states {
            // A frame of a film may need the state before too.
            self.states.drain(..self.states.len().saturating_sub(usize::from(self.schedule.is_filmed())));
            self.states.push(match state {
                State::OnGpu(snapshot) => snapshot.animals()?,
                State::FromFile(animals) => animals,
            });
        }
        let (scene, origin) = (&self.scene, self.origin);
        write_to(&mut self.tracks, |tracks| {
            let blended =
                (moment.blend < 1.0).then(|| self.states[0].toward(&self.states[1], moment.blend, &scene.world));
            let animals = blended.as_ref().unwrap_or(&self.states[self.states.len() - 1]);
            match tracks {
                Tracks::Table(table) => table.write_tracks(scene, origin, moment, animals),
                Tracks::Usd(usd) => usd.write(moment, animals, shot),
                Tracks::Ply(pattern, old_frames) => {
                    let target = pattern.numbered(moment.frame);
                    write_ply(&target, scene, origin, moment, animals, &self.provenance)?;
                    old_frames.remove_all_but(&target)
                }
            }
        })?;
        if let Some(links) = links {
            write_to(&mut self.links, |table| table.write_links(moment.step, &links))?;
        }
        if let Some(measures) = measures {
            let time = if moment.blend < 1.0 { self.schedule.time_of(moment.step) } else { moment.time };
            let row = Measured { step: moment.step.into(), time: Some(time), measures: measures.wait()? };
            write_to(&mut self.measures, |table| table.write(rows::measures(Tallies::default().with(scene), &[row])))?;
        }
        Ok(())
    }

    fn is_open(&self) -> bool {
        self.tracks.is_some() || self.links.is_some() || self.measures.is_some()
    }

    fn close(self) -> Vec<Result<Output>> {
        let tracks = self.tracks.and_then(|tracks| match tracks {
            Tracks::Table(table) => Some(table.close()),
            Tracks::Usd(usd) => Some(usd.close(&self.provenance)),
            Tracks::Ply(..) => None,
        });
        tracks.into_iter().chain([self.links, self.measures].into_iter().flatten().map(Table::close)).collect()
    }
}

/// What a recorder has written.
pub(crate) struct Recording {
    pub moments: u32,
    /// Whole files, which are yet to get their names.
    pub outputs: Vec<Result<Output>>,
    /// Whether it wrote all that it was given.
    pub outcome: Result<()>,
}

impl Recording {
    /// One output that fails does not keep the others from being finished.
    pub fn finish(self) -> Result<()> {
        let finished: Vec<Result<()>> = self.outputs.into_iter().map(|output| output?.finish()).collect();
        finished.into_iter().try_for_each(unless_closed)
    }
}

/// Dropped unfinished, it leaves every old file as it was.
pub(crate) struct Recorder {
    /// The channel has no buffer, so at most two moments are in memory: one being written, and one waiting.
    takes: Option<SyncSender<Take>>,
    writer: Option<JoinHandle<Recording>>,
}

impl Recorder {
    /// `gpu` is needed if the targets have a camera.
    pub fn create(
        gpu: Option<&Gpu>,
        targets: &Targets,
        scene: &Scene,
        origin: Origin,
        schedule: Schedule,
        provenance: Provenance,
    ) -> Result<Self> {
        let mut files = Files::create(gpu, targets, scene, origin, schedule, provenance)?;
        let (takes, received) = sync_channel(0);
        let writer = std::thread::spawn(move || {
            let (mut moments, mut outcome) = (0, Ok(()));
            while let Some(take) = (outcome.is_ok() && files.is_open()).then(|| received.recv().ok()).flatten() {
                outcome = files.write(take).inspect(|()| moments += 1);
            }
            drop(received);
            Recording { moments, outputs: files.close(), outcome }
        });
        Ok(Self { takes: Some(takes), writer: Some(writer) })
    }

    /// Waits until the take before is written. Returns whether more are wanted; if not, `close` says why.
    pub fn write(&self, take: Take) -> bool {
        self.takes.as_ref().is_some_and(|takes| takes.send(take).is_ok())
    }

    pub fn close(mut self) -> Recording {
        self.stop().expect("nothing else stops it")
    }

    fn stop(&mut self) -> Option<Recording> {
        self.takes = None;
        Some(self.writer.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // The drafts are removed only if the thread ends before the program does.
        self.stop();
    }
}
