//! Reads the boids to start a run with from a track file.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, Vec3};

use super::Reading;
use super::about::{About, Unit, shown};
use super::columns::{Columns, FLOW, Field, MEMORY, POSITION, VELOCITY};
use super::csv::cut_short;
use super::entries::Sample;
use super::file::TrackFile;
use super::frames::{Frames, check_options, is_species};
use super::numbering::IdNumbers;
use super::options::TrackOptions;
use super::source::{Row, Source};
use super::tracker::{STAGGERED, Tracker};
use crate::error::Result;
use crate::flock::{Animal, MAX_COORDINATE, MAX_VELOCITY};
use crate::io::as_plain_cell;
use crate::message::suggest;
use crate::scene::Scene;
use crate::sim::random_velocity;

/// What a converted file calls animals whose species it was not told.
pub(crate) const UNNAMED_SPECIES: &str = "animal";

/// The boids in the file's last frame, and how the file was read.
pub(crate) fn read_boids(file: &TrackFile, options: &TrackOptions, scene: &Scene) -> Result<(Vec<Animal>, About)> {
    check_options(options)?;
    let (columns, source) = Columns::open(file, options).map_err(|why| file.refuse(why))?;
    if columns.about.unit != Unit::Meters {
        let unit = columns.about.unit.symbol();
        return Err(file.refuse(format!("its lengths are in `{unit}`; give the meters in one with --scale")));
    }
    let has_state = columns.has(Field::Vx) || MEMORY.iter().any(|field| columns.has(*field));
    if !has_state && (options.species.is_some() || columns.clock().is_some() && columns.has(Field::Id)) {
        let frames = Frames::start((columns, source), file, options).map_err(|why| file.refuse(why))?;
        from_tracks(Tracker::new(frames, &scene.world)?, scene)
    } else {
        let about = columns.about.clone();
        from_state(&columns, source, options.species.as_deref(), scene)
            .map(|boids| (boids, about))
            .map_err(|why| file.refuse(why))
    }
}

/// The golden ratio spreads the phases, so that they do not all beat together.
fn first_beat(id: u32) -> f32 {
    (f64::from(id) * 0.618_033_988_75).fract() as f32
}

/// For filmed tracks, whose velocities come from the last two frames.
fn from_tracks(mut tracker: Tracker, scene: &Scene) -> Result<(Vec<Animal>, About)> {
    let (mut last, mut lost) = (Vec::new(), 0);
    while let Some(frame) = tracker.next_frame()? {
        if !frame.samples.is_empty() {
            (last, lost) = (frame.samples, frame.rows_without_position);
        }
    }
    let (frames, knows_speeds) = (&tracker.frames, tracker.knows_speeds());
    let (mut numbers, mut random) =
        (IdNumbers::new(frames.highest_id), fastrand::Rng::with_seed(scene.run.seed as u64));
    let boid = |sample: &Sample| {
        let name = &frames.names.species.names[sample.species as usize];
        let species =
            species_named(name, scene).map_err(|why| frames.refuse(format!("line {}: {why}", sample.line)))?;
        let velocity = match sample.velocity.map(|velocity| scene.world.project(velocity)) {
            Some(velocity) if knows_speeds => velocity,
            Some(velocity) if velocity != Vec3::ZERO => {
                velocity.normalize_or(Vec3::X) * scene.species[species].cruising_speed()
            }
            _ => random_velocity(&scene.world, &scene.species[species], &mut random),
        };
        let id = numbers.of(sample).map_err(|why| frames.refuse(why))?;
        let or = |given: f32, otherwise: f32| if given.is_nan() { otherwise } else { given };
        let [bank, beat, effort] = sample.pose;
        let position =
            if scene.world.is_flat() && frames.is_flat { sample.position.with_z(0.0) } else { sample.position };
        Ok(Animal {
            species: species as u32,
            bank: or(bank, 0.0),
            beat: or(beat, first_beat(id)),
            effort: or(effort, 0.5),
            ..Animal::new(id, [0.0; 3], velocity.into()).placed_at(position.into())
        })
    };
    let (boids, mut about) = (last.iter().map(boid).collect::<Result<_>>()?, frames.about.clone());
    if lost > 0 {
        about.note(format!("{lost} animals that are lost in its last frame are left out"));
    }
    if !knows_speeds {
        about.note("with no times, they start at their cruise speed (--tracks-fps)");
    }
    Ok((boids, about))
}

/// For a file that gives each boid's state, or has just one frame.
fn from_state(
    columns: &Columns,
    mut source: Box<dyn Source>,
    only: Option<&str>,
    scene: &Scene,
) -> Reading<Vec<Animal>> {
    let (mut rows, before) = last_frame(&mut *source, columns)?;
    check_whole(columns, &rows, &before)?;
    if let Some(wanted) = only {
        rows.retain(|row| is_species(&columns.text(row, Field::Species), wanted));
        if rows.is_empty() {
            return Err(format!("its last frame has no species `{}`; give --species one that it has", shown(wanted)));
        }
    }

    let mut random = fastrand::Rng::with_seed(scene.run.seed as u64);
    let mut lines_by_id = HashMap::new();
    let mut boids = Vec::with_capacity(rows.len());
    for (row, index) in rows.iter().zip(0..) {
        let id = if columns.has(Field::Id) { id(columns, row)? } else { index };
        if let Some(line) = lines_by_id.insert(id, row.line) {
            let cure = "give each boid its own, or add a `step` column";
            return Err(format!("{}s {line} and {} both have the id {id}; {cure}", columns.row_word, row.line));
        }
        let within = |field: Field, range: [f32; 2]| columns.within(row, field, columns.number(row, field)?, range);
        let vector = |fields: [Field; 3], most: f32| -> Reading<DVec3> {
            let [x, y, z] = fields.map(|field| if columns.has(field) { within(field, [-most, most]) } else { Ok(0.0) });
            Ok(columns.upright([x?, y?, z?]).into())
        };
        let pose = |field: Field, range: [f32; 2], otherwise: f32| -> Reading<f32> {
            if columns.text(row, field).is_empty() { Ok(otherwise) } else { Ok(within(field, range)? as f32) }
        };
        let species = species_named(&columns.text(row, Field::Species), scene)
            .map_err(|why| format!("{} {}: {why}", columns.row_word, row.line))?;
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
            beat: pose(Field::Beat, [0.0, 1.0], first_beat(id))?,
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
fn last_frame(source: &mut dyn Source, columns: &Columns) -> Reading<(Vec<Row>, FrameBefore)> {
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
            if source.is_unterminated() && columns.has(Field::Role) && last_rows.len() < before.boids {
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

fn species_named(cell: &str, scene: &Scene) -> Reading<usize> {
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
        let matches_cell = |name: &&str| [normalize(name), normalize(&as_plain_cell(name))].contains(&normalize(cell));
        found = names.iter().position(matches_cell);
        if found != names.iter().rposition(matches_cell) {
            let cure = "give them names that differ by more than spaces";
            return Err(format!("`{}` must be the name of just one species; {cure}", shown(cell)));
        } else if found.is_some() {
            break;
        }
    }
    found
        .or((cell == UNNAMED_SPECIES).then_some(0))
        .ok_or_else(|| format!("the scene has no species `{}`; {}", shown(cell), suggest(cell, &names)))
}
