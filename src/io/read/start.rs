//! Reads the boids to start a run with from a track file.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::DVec3;

use super::columns::{Columns, FLOW, Field, POSITION, VELOCITY};
use super::csv::cut_short;
use super::tracker::STAGGERED;
use super::{Reading, Row, Source, refused};
use crate::error::Result;
use crate::flock::{Animal, MAX_COORDINATE, MAX_VELOCITY};
use crate::io::as_plain_cell;
use crate::message::suggest;
use crate::scene::Scene;
use crate::sim::random_velocity;

/// The boids at the file's last step. `renames` pairs a column with the file's own name for it.
pub(crate) fn read_boids(path: &Path, renames: &[(String, String)], scene: &Scene) -> Result<Vec<Animal>> {
    read(path, renames, scene).map_err(|why| refused(path, why))
}

fn read(path: &Path, renames: &[(String, String)], scene: &Scene) -> Reading<Vec<Animal>> {
    let (columns, mut source) = Columns::open(path, renames)?;
    let [before, rows] = last_steps(&mut source, &columns)?;
    check_whole(&columns, &before, &rows)?;

    let mut random = fastrand::Rng::with_seed(scene.run.seed as u64);
    let mut lines_by_id = HashMap::new();
    let mut boids = Vec::with_capacity(rows.len());
    for (row, index) in rows.iter().zip(0..) {
        let id = if columns.has(Field::Id) { id(&columns, row)? } else { index };
        if let Some(line) = lines_by_id.insert(id, row.line) {
            let cure = "give each boid its own, or add a `step` column";
            return Err(format!("{}s {line} and {} both have the id {id}; {cure}", columns.line, row.line));
        }
        let within = |field: Field, range: [f32; 2]| columns.within(row, field, columns.number(row, field)?, range);
        let vector = |fields: [Field; 3], most: f32| -> Reading<DVec3> {
            let [x, y, z] = fields.map(|field| if columns.has(field) { within(field, [-most, most]) } else { Ok(0.0) });
            Ok(DVec3::new(x?, y?, z?))
        };
        let pose = |field: Field, range: [f32; 2], otherwise: f32| -> Reading<f32> {
            if columns.text(row, field).is_empty() { Ok(otherwise) } else { Ok(within(field, range)? as f32) }
        };
        let species = species(&columns, row, scene)?;
        let [velocity, flow] = match columns.has(Field::Vx) {
            true => {
                [vector(VELOCITY, MAX_VELOCITY)?, vector(FLOW, MAX_VELOCITY)?].map(|vector| vector.as_vec3().into())
            }
            false => [random_velocity(&scene.world, &scene.species[species], &mut random).into(), [0.0; 3]],
        };
        boids.push(Animal {
            flow,
            species: species as u32,
            bank: pose(Field::Bank, [-180.0, 180.0], 0.0)?,
            // The golden ratio spreads the phases, so that they do not all beat together.
            beat: pose(Field::Beat, [0.0, 1.0], (f64::from(id) * 0.618_033_988_75).fract() as f32)?,
            effort: pose(Field::Effort, [0.0, 1.0], 0.5)?,
            ..Animal::new(id, [0.0; 3], velocity).placed_at(vector(POSITION, MAX_COORDINATE)?.into())
        });
    }
    columns.check_decimal_mark().map(|()| boids)
}

/// The boids' rows at the last step but one, and at the last. Only those are kept, so a long track takes little memory.
fn last_steps(source: &mut Source, columns: &Columns) -> Reading<[Vec<Row>; 2]> {
    let (mut moments, mut rows, mut row) = ([f64::NEG_INFINITY; 2], [Vec::new(), Vec::new()], Row::default());
    while source.next_row(&mut row)? {
        let moment = columns.moment(&row)?;
        if moment > moments[1] {
            (moments, rows) = ([moments[1], moment], [std::mem::take(&mut rows[1]), Vec::new()]);
        } else if moment > moments[0] && moment < moments[1] {
            (moments[0], rows[0]) = (moment, Vec::new());
        }
        let is_boid = columns.is_boid(&row)?;
        if let Some(index) = moments.iter().position(|kept| *kept == moment).filter(|_| is_boid) {
            rows[index].push(row.clone());
        }
        if let Source::Csv(csv) = source {
            // Stormo, whose files have roles, ends every row.
            let lacks_boids = is_boid && columns.has(Field::Role) && rows[1].len() < rows[0].len();
            if csv.is_unterminated && lacks_boids && rows[1].last().is_some_and(|last| last.line == row.line) {
                return Err(cut_short(row.line));
            }
        }
    }
    Ok(rows)
}

/// Refuses a last step that holds only part of the flock.
fn check_whole(columns: &Columns, before: &[Row], last: &[Row]) -> Reading<()> {
    if let Some(row) = last.last().filter(|row| columns.is_short(row) && !columns.is_short(&last[0])) {
        return Err(cut_short(row.line));
    }
    if columns.clock() != Some(Field::Time) || !columns.has(Field::Id) || before.is_empty() || last.is_empty() {
        return Ok(());
    }
    let earlier: HashSet<_> = before.iter().map(|row| columns.text(row, Field::Id)).collect();
    if last.iter().any(|row| earlier.contains(&columns.text(row, Field::Id))) { Ok(()) } else { Err(STAGGERED.into()) }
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
