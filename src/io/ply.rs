//! Writes one frame as binary PLY: a vertex for each boid, and then the predators as an element of their own.

use std::io::{self, BufWriter, Write};

use super::table::{Cells, Rows, rows};
use super::{Moment, Output, Provenance, Target};
use crate::error::Result;
use crate::flock::{Animal, Animals, Origin};
use crate::scene::Scene;

const BATCH_POINTS: usize = 1 << 14;
pub(super) const FRAME_COMMENT: &str = "comment frame ";
/// Goes before each line of the scene in the header.
pub(super) const SCENE_COMMENT: &str = "comment scene ";

fn properties(scene: &Scene, origin: Origin, animals: &[Animal]) -> Rows<'static> {
    let whole = |of: fn(&Animal) -> u32| Cells::Whole(animals.iter().map(|animal| of(animal).into()).collect());
    let names = vec![("id", whole(|animal| animal.id)), ("species", whole(|animal| animal.species))];
    [rows::state_columns(origin, animals), names, rows::rule_columns(scene, animals)].concat()
}

/// A PLY header must be ASCII, so other letters become TOML's escapes. That is safe, since a scene has such letters
/// only in comments and in strings.
fn ascii(line: &str) -> String {
    line.chars()
        .map(|letter| if letter.is_ascii() { letter.into() } else { format!("\\U{:08X}", letter as u32) })
        .collect()
}

fn write(
    out: &mut impl Write,
    scene: &Scene,
    origin: Origin,
    moment: Moment,
    animals: &Animals,
    recorded_scene: &str,
) -> io::Result<()> {
    let Moment { frame, step, time, .. } = moment;
    writeln!(out, "ply\nformat binary_little_endian 1.0\n{FRAME_COMMENT}{frame} step {step} time {time}")?;
    recorded_scene.lines().try_for_each(|line| writeln!(out, "{SCENE_COMMENT}{}", ascii(line)))?;
    let elements = [("vertex", &animals.boids), ("predator", &animals.predators)];
    for (element, animals) in elements {
        writeln!(out, "element {element} {}", animals.len())?;
        for (name, cells) in properties(scene, origin, &[]) {
            let kind = match cells {
                Cells::Whole(_) => "uint",
                Cells::Double(_) => "double",
                _ => "float",
            };
            writeln!(out, "property {kind} {name}")?;
        }
    }
    writeln!(out, "end_header")?;
    for some in elements.into_iter().flat_map(|(_, animals)| animals.chunks(BATCH_POINTS)) {
        let columns = properties(scene, origin, some);
        for (point, (_, cells)) in (0..some.len()).flat_map(|point| columns.iter().map(move |cells| (point, cells))) {
            match cells {
                Cells::Whole(cells) => out.write_all(&(cells[point] as u32).to_le_bytes())?,
                Cells::Single(cells) => out.write_all(&cells[point].to_le_bytes())?,
                Cells::Double(cells) => out.write_all(&cells[point].to_le_bytes())?,
                _ => unreachable!("an animal has only these"),
            }
        }
    }
    out.flush()
}

pub(super) fn write_ply(
    target: &Target,
    scene: &Scene,
    origin: Origin,
    moment: Moment,
    animals: &Animals,
    provenance: &Provenance,
) -> Result<()> {
    let mut output = Output::create(target)?;
    let written =
        write(&mut BufWriter::with_capacity(1 << 16, &mut output), scene, origin, moment, animals, &provenance.text());
    written.map_err(|error| target.failed(error))?;
    output.finish()
}
