//! Writes tracks and links as CSV. Every number reads back to the same 32-bit value.

use serde::Serialize;

use super::{Output, Target, as_plain_cell};
use crate::error::Result;
use crate::sim::{Animal, Simulation};

struct CsvFile {
    writer: csv::Writer<Output>,
    target: Target,
}

impl CsvFile {
    fn create(target: &Target, header: &str) -> Result<Self> {
        let writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(Output::create(target)?);
        let mut file = Self { writer, target: target.clone() };
        file.row(header.split(',').collect::<Vec<_>>()).map(|()| file)
    }

    fn row(&mut self, row: impl Serialize) -> Result<()> {
        self.writer.serialize(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => self.target.failed(error),
            other => self.target.failed(std::io::Error::other(format!("{other:?}"))),
        })
    }

    fn finish(self) -> Result<()> {
        self.writer.into_inner().map_err(|error| self.target.failed(error.into_error()))?.finish()
    }
}

pub(crate) struct TrackWriter(CsvFile);

impl TrackWriter {
    pub fn create(target: &Target) -> Result<Self> {
        CsvFile::create(target, "step,time,role,id,species,x,y,z,vx,vy,vz,bank,beat,effort,neighbors").map(Self)
    }

    pub fn write(&mut self, simulation: &Simulation) -> Result<()> {
        let scene = simulation.scene();
        let species: Vec<String> = scene.species.iter().map(|species| as_plain_cell(&species.name)).collect();
        let bodies: Vec<String> = scene.predators.iter().map(|predator| predator.body.word().into()).collect();
        let when = (simulation.steps(), simulation.time());
        for (role, names, animals) in
            [("boid", species, simulation.boids()?), ("predator", bodies, simulation.predators()?)]
        {
            for Animal { id, species, position, velocity, bank, beat, effort, neighbors } in animals {
                self.0.row((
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

    pub fn finish(self) -> Result<()> {
        self.0.finish()
    }
}

pub(crate) struct LinkWriter(CsvFile);

impl LinkWriter {
    pub fn create(target: &Target) -> Result<Self> {
        CsvFile::create(target, "step,id,neighbor,distance").map(Self)
    }

    pub fn write(&mut self, simulation: &mut Simulation) -> Result<()> {
        let step = simulation.steps();
        simulation.links()?.iter().try_for_each(|link| self.0.row((step, link.id, link.neighbor, link.distance)))
    }

    pub fn finish(self) -> Result<()> {
        self.0.finish()
    }
}
