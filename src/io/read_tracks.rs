//! Reads the boids to start a run with from a track file.

use std::collections::HashMap;
use std::path::Path;

use super::table::{Heading, Reading, Row, Table};
use super::{as_plain_cell, open_text};
use crate::error::{Error, Result, suggest};
use crate::scene::Scene;
use crate::sim::{Animal, MAX_COORDINATE, MAX_VELOCITY, random_velocity};

/// The columns that are read, and that `--column` can rename.
pub(crate) const COLUMNS: [&str; 15] =
    ["step", "frame", "time", "role", "id", "species", "x", "y", "z", "vx", "vy", "vz", "bank", "beat", "effort"];

/// The boids at the file's last step. `renames` pairs a column with the file's own name for it.
pub(crate) fn read_boids(path: &Path, renames: &[(String, String)], scene: &Scene) -> Result<Vec<Animal>> {
    read(path, renames, scene).map_err(|why| Error::Input(format!("{}: {why}", path.display())))
}

fn read(path: &Path, renames: &[(String, String)], scene: &Scene) -> Reading<Vec<Animal>> {
    let own_name = |column: &str| {
        let renamed = renames.iter().rfind(|(renamed, _)| renamed == column);
        renamed.map_or(column.to_owned(), |(_, name)| Heading::new(name).name)
    };
    let mut needed: Vec<String> = ["x", "y"].map(own_name).into();
    needed.extend(
        renames.iter().filter(|(column, _)| column != "x" && column != "y").map(|(column, _)| own_name(column)),
    );
    let mut table = Table::open(open_text(path).map_err(|error| error.to_string())?, &needed)?;
    let mut columns = Columns::new(&table, own_name)?;
    let rows = last_step(&mut table, &columns)?;
    columns.settle_decimal_mark(&rows);

    let mut random = fastrand::Rng::with_seed(scene.run.seed as u64);
    let mut lines_by_id = HashMap::new();
    let mut boids = Vec::with_capacity(rows.len());
    for (row, index) in rows.iter().zip(0..) {
        let id = columns.id(row)?.unwrap_or(index);
        if let Some(line) = lines_by_id.insert(id, row.line) {
            let cure = "give each boid its own, or add a `step` column";
            return Err(format!("lines {line} and {} both have the id {id}; {cure}", row.line));
        }
        let species = columns.species(row, scene)?;
        let velocity = match columns.found.contains_key("vx") {
            true => columns.vector(row, ["vx", "vy", "vz"], MAX_VELOCITY)?,
            false => random_velocity(&scene.world, &scene.species[species], &mut random).into(),
        };
        let pose = |column: &str, low: f32, high: f32| match columns.text(row, column) {
            "" => Ok(None),
            _ => columns.within(row, column, low, high).map(Some),
        };
        boids.push(Animal {
            species: species as u32,
            bank: pose("bank", -180.0, 180.0)?.unwrap_or(0.0),
            // The golden ratio spreads the phases, so that they do not all beat together.
            beat: pose("beat", 0.0, 1.0)?.unwrap_or((f64::from(id) * 0.618_033_988_75).fract() as f32),
            effort: pose("effort", 0.0, 1.0)?.unwrap_or(0.5),
            ..Animal::new(id, columns.vector(row, ["x", "y", "z"], MAX_COORDINATE)?, velocity)
        });
    }
    Ok(boids)
}

/// The boids' rows at the last step. Only those are kept, so a long track takes little memory.
fn last_step(table: &mut Table, columns: &Columns) -> Reading<Vec<Row>> {
    let clock = ["step", "frame", "time"].into_iter().find(|column| columns.found.contains_key(column));
    let (mut last, mut rows) = (f64::NEG_INFINITY, Vec::new());
    while let Some(row) = table.next_row()? {
        let step = clock.map_or(Ok(0.0), |clock| columns.number(&row, clock))?;
        if step > last {
            (last, rows) = (step, Vec::new());
        }
        match columns.text(&row, "role").to_lowercase().as_str() {
            "boid" | "" if step == last => rows.push(row),
            "boid" | "" | "predator" => {}
            _ => return Err(columns.refuse(&row, "role", "`boid` or `predator`")),
        }
    }
    Ok(rows)
}

struct Column {
    index: usize,
    /// As the file has it.
    name: String,
    /// How many of the file's units make one of ours.
    per_unit: f64,
}

struct Columns {
    found: HashMap<&'static str, Column>,
    /// Whether a comma in a number may be its decimal mark, rather than a separator of thousands.
    decimal_comma: bool,
    commas_between_cells: bool,
}

impl Columns {
    fn new(table: &Table, own_name: impl Fn(&str) -> String) -> Reading<Self> {
        let mut found: HashMap<&str, Column> = HashMap::new();
        for column in COLUMNS {
            let name = own_name(column);
            let mut matches = table.headings.iter().enumerate().filter(|(_, heading)| heading.name == name);
            let Some((index, Heading { unit, .. })) = matches.next() else { continue };
            if let Some((other, _)) = found.iter().find(|(_, taken)| taken.index == index) {
                return Err(format!(
                    "column `{name}` would be read as both `{other}` and `{column}`; give each its own with --column"
                ));
            }
            if matches.next().is_some() {
                return Err(format!("two columns are named `{name}`; rename or remove one"));
            }
            let unknown =
                || format!("column `{name}` is in the unknown unit `{unit}`; convert it to meters and seconds");
            found.insert(column, Column { index, per_unit: per_unit(column, unit).ok_or_else(unknown)?, name });
        }
        let [vx, vy, vz] = ["vx", "vy", "vz"].map(|column| found.contains_key(column));
        if vx != vy || (vz && !vx) {
            return Err("it has only some of the velocity columns; give `vx` and `vy` (and `vz`), or none".into());
        }
        Ok(Self { found, decimal_comma: true, commas_between_cells: table.separator == b',' })
    }

    /// `1,234` is taken for a decimal only in a file that uses no decimal point, and that has either another
    /// separator or some number, such as `1,5`, that settles it.
    fn settle_decimal_mark(&mut self, rows: &[Row]) {
        let cells =
            || rows.iter().flat_map(|row| ["x", "y", "z", "vx", "vy", "vz"].map(|column| self.text(row, column)));
        let surely_decimal =
            |cell: &str| cell.split_once(',').is_some_and(|(whole, part)| part.len() != 3 || whole == "0");
        self.decimal_comma =
            !cells().any(|cell| cell.contains('.')) && (!self.commas_between_cells || cells().any(surely_decimal));
    }

    /// Empty where the file lacks the column.
    fn text<'a>(&self, row: &'a Row, column: &str) -> &'a str {
        self.found.get(column).and_then(|column| row.cells.get(column.index)).unwrap_or("")
    }

    fn refuse(&self, row: &Row, column: &str, wanted: &str) -> String {
        let cell: String = self.text(row, column).chars().take(40).collect();
        let found = if cell.is_empty() { "the cell is empty".into() } else { format!("found {cell:?}") };
        format!("line {}, column `{}`: expected {wanted}, but {found}", row.line, self.found[column].name)
    }

    /// The cell as Rust reads numbers. Typesetting programs write a minus as U+2212.
    fn digits(&self, row: &Row, column: &str) -> String {
        let text = self.text(row, column).replace('\u{2212}', "-");
        if ["step", "frame", "id"].contains(&column) {
            // In a whole number any other comma would be a separator of thousands.
            return text.trim_end_matches(",0").into();
        }
        if self.decimal_comma { text.replace(',', ".") } else { text }
    }

    fn number(&self, row: &Row, column: &str) -> Reading<f64> {
        let number = self.digits(row, column).parse::<f64>().ok().filter(|number| number.is_finite());
        number.ok_or_else(|| {
            self.refuse(row, column, "a number, with one kind of decimal mark and no thousands separator")
        })
    }

    fn within(&self, row: &Row, column: &str, low: f32, high: f32) -> Reading<f32> {
        let number = (self.number(row, column)? / self.found[column].per_unit) as f32;
        let wanted = || self.refuse(row, column, &format!("a number from {low} to {high}"));
        (low..=high).contains(&number).then_some(number).ok_or_else(wanted)
    }

    /// A column that the file lacks is 0.
    fn vector(&self, row: &Row, columns: [&str; 3], most: f32) -> Reading<[f32; 3]> {
        let [x, y, z] = columns.map(|column| match self.found.contains_key(column) {
            true => self.within(row, column, -most, most),
            false => Ok(0.0),
        });
        Ok([x?, y?, z?])
    }

    fn id(&self, row: &Row) -> Reading<Option<u32>> {
        if !self.found.contains_key("id") {
            return Ok(None);
        }
        let whole = self.number(row, "id").ok().filter(|&id| f64::from(id as u32) == id);
        let wanted = || self.refuse(row, "id", &format!("a whole number from 0 to {}", u32::MAX));
        whole.map(|id| Some(id as u32)).ok_or_else(wanted)
    }

    fn species(&self, row: &Row, scene: &Scene) -> Reading<usize> {
        let cell = self.text(row, "species");
        if cell.is_empty() {
            return Ok(0);
        }
        let names: Vec<&str> = scene.species.iter().map(|species| species.name.as_str()).collect();
        let exactly = names.iter().position(|&name| cell == name.trim() || cell == as_plain_cell(name).trim());
        let found = exactly.or_else(|| names.iter().position(|name| name.to_lowercase() == cell.to_lowercase()));
        found.ok_or_else(|| {
            format!("{}; {}", self.refuse(row, "species", "one of the scene's species"), suggest(cell, &names))
        })
    }
}

fn per_unit(column: &str, unit: &str) -> Option<f64> {
    let per_meter = |unit: &str| match unit {
        "m" | "meter" | "meters" | "metre" | "metres" => Some(1.0),
        "cm" => Some(100.0),
        "mm" => Some(1000.0),
        "um" | "µm" | "μm" => Some(1e6),
        "km" => Some(0.001),
        _ => None,
    };
    match (column, unit) {
        (_, "") => Some(1.0),
        ("x" | "y" | "z", _) => per_meter(unit),
        ("vx" | "vy" | "vz", _) => per_meter(unit.strip_suffix("/s")?),
        ("bank", "rad" | "radians") => Some(1_f64.to_radians()),
        _ => Some(1.0),
    }
}
