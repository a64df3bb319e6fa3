//! Reads the boids to start a run with from a track file.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::DVec3;

use super::columns::{Columns, FLOW, Field, MEMORY, POSITION, VELOCITY};
use super::csv::cut_short;
use super::tracker::STAGGERED;
use super::{Reading, Row, Source, refused};
use crate::error::Result;
use crate::flock::{Animal, MAX_COORDINATE, MAX_VELOCITY};
use crate::io::as_plain_cell;
use crate::message::suggest;
use crate::scene::Scene;
use crate::sim::random_velocity;

/// The boids in the file's last frame. `renames` pairs a column with the file's own name for it.
pub(crate) fn read_boids(path: &Path, renames: &[(String, String)], scene: &Scene) -> Result<Vec<Animal>> {
    read(path, renames, scene).map_err(|why| refused(path, why))
}

fn read(path: &Path, renames: &[(String, String)], scene: &Scene) -> Reading<Vec<Animal>> {
    let (columns, mut source) = Columns::open(path, renames)?;
    let (rows, before) = last_frame(&mut source, &columns)?;
    check_whole(&columns, &rows, &before)?;

    let mut random = fastrand::Rng::with_seed(scene.run.seed as u64);
    let mut lines_by_id = HashMap::new();
    let mut boids = Vec::with_capacity(rows.len());
    for (row, index) in rows.iter().zip(0..) {
        let id = if columns.has(Field::Id) { id(&columns, row)? } else { index };
        if let Some(line) = lines_by_id.insert(id, row.line) {
            let cure = "give each boid its own, or add a `step` column";
            return Err(format!("{}s {line} and {} both have the id {id}; {cure}", columns.row_word, row.line));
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
        let [first, second, third, fourth] = MEMORY.map(|field| pose(field, [f32::MIN, f32::MAX], 0.0));
        boids.push(Animal {
            flow,
            memory: [first?, second?, third?, fourth?],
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

/// What is kept of the frame before the last: enough to tell whether the last holds the whole flock.
struct FrameBefore {
    clock: f64,
    boids: usize,
    /// Filled only if `may_be_staggered`.
    ids: HashSet<String>,
}

impl FrameBefore {
    fn new(clock: f64) -> Self {
        Self { clock, boids: 0, ids: HashSet::new() }
    }

    fn add(&mut self, columns: &Columns, row: &Row) {
        self.boids += 1;
        if may_be_staggered(columns) {
            self.ids.insert(columns.text(row, Field::Id).into_owned());
        }
    }
}

/// Whether each animal could have its own timestamps, so that the last time would hold only some of them.
fn may_be_staggered(columns: &Columns) -> bool {
    columns.clock() == Some(Field::Time) && columns.has(Field::Id)
}

/// Finds the boids' rows in the last frame, in whatever order the file is. No other rows are kept, to save memory.
fn last_frame(source: &mut Source, columns: &Columns) -> Reading<(Vec<Row>, FrameBefore)> {
    let mut last_clock = f64::NEG_INFINITY;
    let mut last_rows = Vec::new();
    let mut before = FrameBefore::new(f64::NEG_INFINITY);
    let mut row = Row::default();
    while source.next_row(&mut row)? {
        let clock = columns.clock_value(&row)?;
        if clock > last_clock {
            before = FrameBefore::new(last_clock);
            for earlier in last_rows.drain(..) {
                before.add(columns, &earlier);
            }
            last_clock = clock;
        } else if clock > before.clock && clock < last_clock {
            before = FrameBefore::new(clock);
        }
        if !columns.is_boid(&row)? {
            continue;
        }
        if clock == last_clock {
            last_rows.push(row.compact_copy());
            // A file with a `role` column is taken to be Stormo's, and Stormo ends every row with a newline. If that is
            // missing, and some boids are too, the file was cut inside the last cell of a row.
            let lacks_newline = matches!(source, Source::Csv(csv) if csv.is_unterminated());
            if lacks_newline && columns.has(Field::Role) && last_rows.len() < before.boids {
                return Err(cut_short(row.line));
            }
        } else if clock == before.clock {
            before.add(columns, &row);
        }
    }
    Ok((last_rows, before))
}

/// Refuses a last frame that holds only part of the flock.
fn check_whole(columns: &Columns, rows: &[Row], before: &FrameBefore) -> Reading<()> {
    let (Some(first), Some(last)) = (rows.first(), rows.last()) else { return Ok(()) };
    if columns.is_short(last) && !columns.is_short(first) {
        return Err(cut_short(last.line));
    }
    let was_in_frame_before = |row: &Row| before.ids.contains(&*columns.text(row, Field::Id));
    if !before.ids.is_empty() && !rows.iter().any(was_in_frame_before) {
        return Err(STAGGERED.into());
    }
    Ok(())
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
    // Reading trims a cell and may change its line endings, so names are compared trimmed, and failing that with all
    // spacing and letter case made the same.
    let normalizations: [fn(&str) -> String; 2] =
        [|text| text.trim().into(), |text| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()];
    let mut found = None;
    for normalize in normalizations {
        let matches_cell = |name: &&str| [normalize(name), normalize(&as_plain_cell(name))].contains(&normalize(&cell));
        found = names.iter().position(matches_cell);
        if found != names.iter().rposition(matches_cell) {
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
