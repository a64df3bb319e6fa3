//! Reads the boids to start a run with from a track file.

use std::collections::HashMap;
use std::path::Path;

use super::columns::{Columns, Field, POSITION, VELOCITY};
use super::{Reading, Row, Source, refused};
use crate::error::Result;
use crate::io::as_plain_cell;
use crate::message::suggest;
use crate::scene::Scene;
use crate::sim::{Animal, MAX_COORDINATE, MAX_VELOCITY, random_velocity};

/// The boids at the file's last step. `renames` pairs a column with the file's own name for it.
pub(crate) fn read_boids(path: &Path, renames: &[(String, String)], scene: &Scene) -> Result<Vec<Animal>> {
    read(path, renames, scene).map_err(|why| refused(path, why))
}

fn read(path: &Path, renames: &[(String, String)], scene: &Scene) -> Reading<Vec<Animal>> {
    let (columns, mut source) = Columns::open(path, renames)?;
    let rows = last_step(&mut source, &columns)?;

    let mut random = fastrand::Rng::with_seed(scene.run.seed as u64);
    let mut lines_by_id = HashMap::new();
    let mut boids = Vec::with_capacity(rows.len());
    for (row, index) in rows.iter().zip(0..) {
        let id = if columns.has(Field::Id) { id(&columns, row)? } else { index };
        if let Some(line) = lines_by_id.insert(id, row.line) {
            let cure = "give each boid its own, or add a `step` column";
            return Err(format!("{}s {line} and {} both have the id {id}; {cure}", columns.line, row.line));
        }
        let within = |field: Field, range: [f32; 2]| -> Reading<f32> {
            Ok(columns.within(row, field, columns.number(row, field)?, range)? as f32)
        };
        let vector = |fields: [Field; 3], most: f32| -> Reading<[f32; 3]> {
            let [x, y, z] = fields.map(|field| if columns.has(field) { within(field, [-most, most]) } else { Ok(0.0) });
            Ok([x?, y?, z?])
        };
        let pose = |field: Field, range: [f32; 2], otherwise: f32| {
            if columns.text(row, field).is_empty() { Ok(otherwise) } else { within(field, range) }
        };
        let species = species(&columns, row, scene)?;
        let velocity = match columns.has(Field::Vx) {
            true => vector(VELOCITY, MAX_VELOCITY)?,
            false => random_velocity(&scene.world, &scene.species[species], &mut random).into(),
        };
        boids.push(Animal {
            species: species as u32,
            bank: pose(Field::Bank, [-180.0, 180.0], 0.0)?,
            // The golden ratio spreads the phases, so that they do not all beat together.
            beat: pose(Field::Beat, [0.0, 1.0], (f64::from(id) * 0.618_033_988_75).fract() as f32)?,
            effort: pose(Field::Effort, [0.0, 1.0], 0.5)?,
            ..Animal::new(id, vector(POSITION, MAX_COORDINATE)?, velocity)
        });
    }
    columns.check_decimal_mark().map(|()| boids)
}

/// The boids' rows at the last step. Only those are kept, so a long track takes little memory.
fn last_step(source: &mut Source, columns: &Columns) -> Reading<Vec<Row>> {
    let (mut last, mut rows, mut row) = (f64::NEG_INFINITY, Vec::new(), Row::default());
    while source.next_row(&mut row)? {
        let step = columns.clock().map_or(Ok(0.0), |clock| columns.number(&row, clock))?;
        if step > last {
            (last, rows) = (step, Vec::new());
        }
        if columns.is_boid(&row)? && step == last {
            rows.push(row.clone());
        }
    }
    Ok(rows)
}

fn id(columns: &Columns, row: &Row) -> Reading<u32> {
    let whole = columns.parsed(row, Field::Id).filter(|&id| f64::from(id as u32) == id);
    let wanted = || columns.refuse(row, Field::Id, &format!("a whole number from 0 to {}", u32::MAX));
    whole.map(|id| id as u32).ok_or_else(wanted)
}

fn species(columns: &Columns, row: &Row, scene: &Scene) -> Reading<usize> {
    let cell = columns.text(row, Field::Species);
    if cell.is_empty() {
        return Ok(0);
    }
    let names: Vec<&str> = scene.species.iter().map(|species| species.name.as_str()).collect();
    // A cell has lost its outer spaces, and its line ends may have changed.
    let tidyings: [fn(&str) -> String; 2] =
        [|text| text.trim().into(), |text| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()];
    let mut found = None;
    for tidy in tidyings {
        let is_it = |name: &&str| [tidy(name), tidy(&as_plain_cell(name))].contains(&tidy(&cell));
        found = names.iter().position(is_it);
        if found != names.iter().rposition(is_it) {
            let cure = "give them names that differ by more than spaces";
            return Err(format!("{}; {cure}", columns.refuse(row, Field::Species, "the name of just one species")));
        } else if found.is_some() {
            break;
        }
    }
    found.ok_or_else(|| {
        format!("{}; {}", columns.refuse(row, Field::Species, "one of the scene's species"), suggest(&cell, &names))
    })
}
