//! Tracks and measures in memory, with the columns that their files have.

use super::rows::{self, Measured, Tallies};
use super::{Cells, Moment, Rows};
use crate::error::Result;
use crate::flock::Animals;
use crate::sim::{Ensemble, Simulation};

/// Named columns of one length.
#[derive(Clone, Debug, PartialEq)]
pub struct DataFrame(Vec<(String, Cells)>);

impl DataFrame {
    pub(crate) fn new(rows: Rows<'_>) -> Self {
        Self(rows.into_iter().map(|(name, cells)| (name.into(), cells)).collect())
    }

    /// The rows must have the same columns.
    pub(crate) fn append(&mut self, rows: Rows<'_>) {
        for ((_, cells), (_, more)) in self.0.iter_mut().zip(rows) {
            cells.append(more);
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.0.first().map_or(0, |(_, cells)| cells.len())
    }

    /// A column, by its name.
    pub fn column(&self, name: &str) -> Option<&Cells> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, cells)| cells)
    }

    /// One cell, if it holds a number.
    pub fn number(&self, column: &str, row: usize) -> Option<f64> {
        let number = match self.column(column)? {
            Cells::Whole(cells) => *cells.get(row)? as f64,
            Cells::Single(cells) => f64::from(*cells.get(row)?),
            Cells::Double(cells) => *cells.get(row)?,
            Cells::Flag(_) | Cells::Text(_) => return None,
        };
        Some(number).filter(|number| !number.is_nan())
    }

    /// Each column with its name, in order.
    pub fn into_columns(self) -> Vec<(String, Cells)> {
        self.0
    }
}

impl Simulation {
    /// The row that `run --measures` would write for the present step. Waits for the GPU.
    pub fn measures(&mut self) -> Result<DataFrame> {
        let row = Measured { measures: self.measure()?, step: self.steps().into(), time: Some(self.time()) };
        Ok(DataFrame::new(rows::measures(Tallies::default().with(self.scene()), &[row])))
    }

    /// The rows that `run --out` would write for the present step. Waits for the GPU.
    pub fn tracks(&self) -> Result<DataFrame> {
        Ok(self.tracks_of(&self.flock().snapshot().animals()?))
    }

    /// Those of [`Self::tracks`] that are the predators'. It costs little, however many boids there are.
    pub fn predator_tracks(&self) -> Result<DataFrame> {
        Ok(self.tracks_of(&Animals { boids: Vec::new(), predators: self.predators()? }))
    }

    fn tracks_of(&self, animals: &Animals) -> DataFrame {
        let (scene, origin) = (self.scene(), self.flock().origin);
        let moment = Moment { step: self.steps(), time: self.time(), ..Moment::default() };
        let mut frame = DataFrame::new(rows::no_tracks(scene, origin, false));
        rows::tracks_in_parts(scene, origin, moment, animals).for_each(|rows| frame.append(rows));
        frame
    }
}

impl Ensemble {
    /// A row of measures for each run, at the present step. Waits for the GPU.
    pub fn measures(&mut self) -> Result<DataFrame> {
        let (measured, step) = (self.measure()?, self.steps().into());
        let row = |(time, measures)| Measured { step, time: Some(time), measures };
        let tallies = self.flocks().fold(Tallies::default(), |tallies, flock| tallies.with(&flock.scene));
        Ok(DataFrame::new(rows::measures(tallies, &Vec::from_iter(measured.into_iter().map(row)))))
    }
}
