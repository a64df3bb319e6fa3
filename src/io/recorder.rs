//! Writes a run's tracks, links or measures as CSV. Every number reads back to the same 32-bit value.

use serde::Serialize;

use super::{Output, Target, as_plain_cell};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::measure::{Measures, Meter};
use crate::scene::Scene;
use crate::sim::{Animal, Simulation};

#[derive(Clone, Copy)]
pub(crate) enum Record {
    Tracks,
    Links,
    Measures,
}

pub(crate) struct Recorder {
    record: Record,
    writer: csv::Writer<Output>,
    target: Target,
    meter: Option<Meter>,
}

const WEIGHTS: &str = "separation,alignment,cohesion,flee";

/// The columns of a rule are there only in a scene that uses it.
fn header(record: Record, scene: &Scene) -> String {
    let evolves = scene.evolution.enabled;
    let parts = match record {
        Record::Tracks => vec![
            (true, "step,time,role,id,species,x,y,z,vx,vy,vz,bank,beat,effort,neighbors"),
            (scene.pheromone.enabled, "fear"),
            (scene.has_leaders(), "leader"),
            (evolves, "energy"),
            (evolves, WEIGHTS),
        ],
        Record::Links => vec![(true, "step,id,neighbor,distance")],
        Record::Measures => vec![
            (true, "step,time,count,order,milling,speed,neighbors,nearest_distance,groups,largest_group"),
            (scene.is_mortal(), "eaten"),
            (evolves, "starved,born"),
            (evolves, WEIGHTS),
        ],
    };
    parts.into_iter().filter_map(|(is_used, names)| is_used.then_some(names)).collect::<Vec<&str>>().join(",")
}

/// As many cells as `cells` has, or none.
fn cells_if<T>(is_used: bool, cells: T) -> Vec<T> {
    is_used.then_some(cells).into_iter().collect()
}

impl Recorder {
    pub fn create(record: Record, target: &Target, scene: &Scene) -> Result<Self> {
        let writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(Output::create(target)?);
        let mut recorder = Self { record, writer, target: target.clone(), meter: None };
        recorder.row(header(record, scene).split(',').collect::<Vec<_>>()).map(|()| recorder)
    }

    /// Adds the rows for the present step.
    pub fn write(&mut self, gpu: &Gpu, simulation: &mut Simulation) -> Result<()> {
        let (step, time) = (simulation.steps(), simulation.time());
        match self.record {
            Record::Tracks => self.write_tracks(simulation),
            Record::Links => {
                simulation.links()?.iter().try_for_each(|link| self.row((step, link.id, link.neighbor, link.distance)))
            }
            Record::Measures => {
                let all = self.meter.get_or_insert_with(|| Meter::new(gpu, simulation)).measure(simulation)?;
                let Measures {
                    count, order, milling, speed, neighbors, nearest_distance, groups, largest_group, ..
                } = all;
                let (is_mortal, evolves) = (simulation.scene().is_mortal(), simulation.scene().evolution.enabled);
                let further = (cells_if(is_mortal, all.eaten), cells_if(evolves, (all.starved, all.born, all.weights)));
                self.row((
                    step,
                    time,
                    count,
                    order,
                    milling,
                    speed,
                    neighbors,
                    nearest_distance,
                    groups,
                    largest_group,
                    further,
                ))
            }
        }
    }

    fn write_tracks(&mut self, simulation: &Simulation) -> Result<()> {
        let scene = simulation.scene();
        let species: Vec<String> = scene.species.iter().map(|species| as_plain_cell(&species.name)).collect();
        let bodies: Vec<String> = scene.predators.iter().map(|predator| predator.body.word().into()).collect();
        let (when, has_leaders) = ((simulation.steps(), simulation.time()), scene.has_leaders());
        for (role, names, animals) in
            [("boid", species, simulation.boids()?), ("predator", bodies, simulation.predators()?)]
        {
            for Animal { id, species, position, velocity, bank, beat, effort, neighbors, fear, is_leader, heritage } in
                animals
            {
                let own = heritage.map_or([None; 5], |own| {
                    [own.energy, own.separation, own.alignment, own.cohesion, own.flee].map(Some)
                });
                let further = (
                    cells_if(scene.pheromone.enabled, fear),
                    cells_if(has_leaders, u8::from(is_leader)),
                    cells_if(scene.evolution.enabled, own),
                );
                let pose = (bank, beat, effort);
                self.row((when, role, id, &names[species as usize], position, velocity, pose, neighbors, further))?;
            }
        }
        Ok(())
    }

    fn row(&mut self, row: impl Serialize) -> Result<()> {
        self.writer.serialize(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => self.target.failed(error),
            other => self.target.failed(std::io::Error::other(format!("{other:?}"))),
        })
    }

    pub fn finish(self) -> Result<()> {
        self.writer.into_inner().map_err(|error| self.target.failed(error.into_error()))?.finish()
    }
}
