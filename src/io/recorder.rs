//! Writes a run's tracks, links or measures as CSV. Every number reads back to the same 32-bit value.

use serde::Serialize;

use super::{Output, Target, as_plain_cell};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::measure::{Measures, Meter};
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

impl Recorder {
    pub fn create(record: Record, target: &Target) -> Result<Self> {
        let header = match record {
            Record::Tracks => "step,time,role,id,species,x,y,z,vx,vy,vz,bank,beat,effort,neighbors",
            Record::Links => "step,id,neighbor,distance",
            Record::Measures => "step,time,count,order,milling,speed,neighbors,nearest_distance,groups,largest_group",
        };
        let writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(Output::create(target)?);
        let mut recorder = Self { record, writer, target: target.clone(), meter: None };
        recorder.row(header.split(',').collect::<Vec<_>>()).map(|()| recorder)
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
                let meter = self.meter.get_or_insert_with(|| Meter::new(gpu, simulation));
                let Measures { count, order, milling, speed, neighbors, nearest_distance, groups, largest_group } =
                    meter.measure(simulation)?;
                self.row((step, time, count, order, milling, speed, neighbors, nearest_distance, groups, largest_group))
            }
        }
    }

    fn write_tracks(&mut self, simulation: &Simulation) -> Result<()> {
        let scene = simulation.scene();
        let species: Vec<String> = scene.species.iter().map(|species| as_plain_cell(&species.name)).collect();
        let bodies: Vec<String> = scene.predators.iter().map(|predator| predator.body.word().into()).collect();
        let when = (simulation.steps(), simulation.time());
        for (role, names, animals) in
            [("boid", species, simulation.boids()?), ("predator", bodies, simulation.predators()?)]
        {
            for Animal { id, species, position, velocity, bank, beat, effort, neighbors } in animals {
                self.row((
                    when,
                    role,
                    id,
                    &names[species as usize],
                    position,
                    velocity,
                    bank,
                    beat,
                    effort,
                    neighbors,
                ))?;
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
