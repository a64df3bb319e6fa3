//! Finds a track file's columns, and reads their cells in meters and seconds.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};

use super::about::{About, Unit, shown};
use super::file::TrackFile;
use super::options::TrackOptions;
use super::source::{Heading, LongTable, Row, Source, is_gap};
use super::units::{is_pixels, per_meter, per_second};
use super::{Reading, dates, layouts};
use crate::io::quoted;

macro_rules! fields {
    ($($field:ident $name:literal)+) => {
        #[derive(Clone, Copy, PartialEq)]
        pub(super) enum Field {
            $($field,)+
        }

        const FIELDS: &[Field] = &[$(Field::$field),+];
        /// The columns that are read, and that `--column` can rename.
        pub(crate) const COLUMNS: &[&str] = &[$($name),+];
    };
}

fields! {
    Step "step" Frame "frame" Time "time" Role "role" Id "id" Species "species" X "x" Y "y" Z "z"
    Vx "vx" Vy "vy" Vz "vz" Bank "bank" Beat "beat" Effort "effort" Neighbors "neighbors"
    FlowX "flow_x" FlowY "flow_y" FlowZ "flow_z"
    Memory0 "memory_0" Memory1 "memory_1" Memory2 "memory_2" Memory3 "memory_3"
}

impl Field {
    fn is_whole(self) -> bool {
        matches!(self, Self::Step | Self::Frame | Self::Id | Self::Neighbors)
    }

    fn is_coordinate(self) -> bool {
        [POSITION, VELOCITY, FLOW].as_flattened().contains(&self)
    }
}

pub(super) const POSITION: [Field; 3] = [Field::X, Field::Y, Field::Z];
pub(super) const VELOCITY: [Field; 3] = [Field::Vx, Field::Vy, Field::Vz];
pub(super) const FLOW: [Field; 3] = [Field::FlowX, Field::FlowY, Field::FlowZ];
pub(super) const MEMORY: [Field; 4] = [Field::Memory0, Field::Memory1, Field::Memory2, Field::Memory3];
const PLAIN_NUMBER: &str = "a number, with one kind of decimal mark and no thousands separator";

struct Column {
    index: usize,
    heading: Heading,
    /// How many of the file's units make one of ours, such as 1000 for `mm`. `None` if the unit is unknown.
    per_unit: Option<f64>,
}

/// What the positions and velocities read so far show of the file's decimal mark.
#[derive(Default)]
struct DecimalMarks {
    has_point: Cell<bool>,
    /// The error for the first cell with a comma. It is given only if the comma turns out not to be a decimal mark.
    first_comma: OnceCell<String>,
    is_comma_decimal: Cell<bool>,
}

pub(super) struct Columns {
    /// The file's column for each of `FIELDS`, if it has one.
    found: [Option<Column>; FIELDS.len()],
    marks: DecimalMarks,
    /// The last date that was read, and its value in seconds. A frame's rows share a date, so it is parsed only once.
    last_date: RefCell<(String, Option<f64>)>,
    /// What messages call a row.
    pub row_word: &'static str,
    is_z_up: bool,
    pub headings: Vec<Heading>,
    pub about: About,
}

impl Columns {
    pub fn open(file: &TrackFile, options: &TrackOptions) -> Reading<(Self, Box<dyn Source>)> {
        let LongTable { mut source, headings, renames, about } = layouts::open(file, options)?;
        let is_comma_decimal = source.separator().is_some_and(|separator| separator != b',');
        let mut columns = Self {
            found: Default::default(),
            marks: DecimalMarks { is_comma_decimal: is_comma_decimal.into(), ..DecimalMarks::default() },
            last_date: RefCell::default(),
            row_word: source.row_word(),
            is_z_up: options.is_z_up,
            headings,
            about,
        };
        for (&field, column) in FIELDS.iter().zip(COLUMNS) {
            // Degrees have been projected already, from the columns that the user named.
            let by_user =
                options.name_of(column).filter(|_| !columns.about.is_on_a_map).map(|name| Heading::new(name).name);
            let by_layout = || renames.iter().rfind(|(own, _)| own == column).map(|(_, name)| name.clone());
            let name = by_user.or_else(by_layout).unwrap_or((*column).into());
            columns.found[field as usize] = if name.is_empty() { None } else { columns.find(field, name)? };
        }
        columns.check_for_unread_clock()?;
        let [vx, vy, vz] = VELOCITY.map(|field| columns.has(field));
        if vx != vy || (vz && !vx) {
            return Err("it has only some of the velocity columns; give `vx` and `vy` (and `vz`), or none".into());
        } else if options.is_z_up && !columns.has(Field::Z) {
            return Err("it has no z, so --up has no effect; leave that out".into());
        }
        columns.apply_scale(options.scale);
        [POSITION, VELOCITY, FLOW].into_iter().flatten().try_for_each(|field| columns.check_unit(field))?;
        columns.select(&mut *source, FIELDS);
        Ok((columns, source))
    }

    /// Settles what its lengths are in. The user's scale takes the place of any unit that the positions have.
    fn apply_scale(&mut self, scale: Option<f64>) {
        let unit = self.column(Field::X).map(|column| column.heading.unit.clone()).unwrap_or_default();
        let about = &mut self.about;
        if is_pixels(&unit) {
            (about.unit, about.is_y_down) = (Unit::Pixels, true);
        } else if !unit.is_empty() {
            about.unit = Unit::Meters;
        }
        about.note(match (scale, about.unit) {
            (Some(scale), _) if !unit.is_empty() && !is_pixels(&unit) => {
                format!("each `{}` is taken for {scale} m", shown(&unit))
            }
            (Some(scale), Unit::Pixels) => format!("a pixel is {scale} m"),
            (Some(scale), _) => format!("a unit is {scale} m"),
            (None, _) if about.is_on_a_map => "lengths are in meters".into(),
            (None, Unit::Meters) if unit.is_empty() => "lengths are taken for meters (--scale)".into(),
            (None, Unit::Meters) => format!("lengths are converted from {}", shown(&unit)),
            (None, Unit::Pixels) => "lengths stay in pixels, since it has no scale (--scale)".into(),
            (None, Unit::Unknown) => "lengths stay in its own unit, since it has no scale (--scale)".into(),
        });
        if let Some(scale) = scale {
            (about.unit, about.body_length) = (Unit::Meters, about.body_length.map(|length| length * scale));
        }
        for field in [POSITION, VELOCITY, FLOW].into_iter().flatten() {
            let Some(column) = &mut self.found[field as usize] else { continue };
            let own = column.heading.unit.as_str();
            let length = if POSITION.contains(&field) || own.is_empty() { Some(own) } else { own.strip_suffix("/s") };
            column.per_unit = match length {
                Some(length) if scale.is_some() && (length.is_empty() || length == unit) => scale.map(f64::recip),
                Some(length) if is_pixels(length) && length == unit => Some(1.0),
                _ => length.and_then(per_meter),
            };
        }
    }

    /// Whether its positions' columns name no unit.
    pub fn lacks_unit(&self) -> bool {
        self.column(Field::X).is_none_or(|column| column.heading.unit.is_empty()) && !self.about.is_on_a_map
    }

    /// Turns a vector of the file so that its y is up.
    pub fn upright(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        if self.is_z_up { [x, z, 0.0 - y] } else { [x, y, z] }
    }

    fn find(&self, field: Field, name: String) -> Reading<Option<Column>> {
        let mut matches = self.headings.iter().enumerate().filter(|(_, heading)| heading.name == name);
        let Some((index, heading)) = matches.next() else { return Ok(None) };
        if let Some(other) =
            self.found.iter().position(|taken| taken.as_ref().is_some_and(|taken| taken.index == index))
        {
            let (other, column) = (COLUMNS[other], COLUMNS[field as usize]);
            return Err(format!(
                "column `{name}` would be read as both `{other}` and `{column}`; give each its own with --column"
            ));
        }
        if matches.next().is_some() {
            return Err(format!("two columns are named `{name}`; rename or remove one"));
        }
        Ok(Some(Column { index, heading: heading.clone(), per_unit: per_unit(field, &heading.unit) }))
    }

    /// Refuses a file whose frames or times seem to be in a column with another name. All its rows would be read as one
    /// frame, and with no ids there would be no repeated id to show the mistake.
    fn check_for_unread_clock(&self) -> Reading<()> {
        let clock_in = |word: &str| match word {
            "t" | "time" | "timestamp" | "datetime" => Some("time"),
            "frame" | "frames" | "step" | "timestep" => Some("frame"),
            _ => None,
        };
        let unread = self.unread().filter(|_| self.clock().is_none() && !self.has(Field::Id));
        for name in unread.map(|index| &self.headings[index].name) {
            if let Some(clock) = name.split(|letter: char| !letter.is_alphabetic()).find_map(clock_in) {
                let option = quoted(format!("{clock}={name}"));
                return Err(format!(
                    "it has no column `{clock}`, but `{name}` seems to be that; give --column {option}, or remove it if it is not"
                ));
            }
        }
        Ok(())
    }

    /// The indices of the file's columns that are not read.
    pub fn unread(&self) -> impl Iterator<Item = usize> {
        (0..self.headings.len()).filter(|index| self.found.iter().flatten().all(|column| column.index != *index))
    }

    /// Whether a row ends before one of the columns that are read.
    pub fn is_short(&self, row: &Row) -> bool {
        let width = row.cells.len().max(row.numbers.len());
        self.found.iter().flatten().any(|column| column.index >= width)
    }

    fn column(&self, field: Field) -> Option<&Column> {
        self.found[field as usize].as_ref()
    }

    pub fn has(&self, field: Field) -> bool {
        self.column(field).is_some()
    }

    /// Says that only these fields will be asked for.
    pub fn select(&self, source: &mut dyn Source, fields: &[Field]) {
        source.select(&Vec::from_iter(fields.iter().filter_map(|field| Some(self.column(*field)?.index))));
    }

    /// The clock is the column that tells frames apart: `frame`, or else `step`, or else `time`.
    pub fn clock(&self) -> Option<Field> {
        [Field::Frame, Field::Step, Field::Time].into_iter().find(|field| self.has(*field))
    }

    pub fn clock_index(&self) -> Option<usize> {
        Some(self.column(self.clock()?)?.index)
    }

    /// A row's value in the clock's column. A time is given in whole nanoseconds, so that 0.3 and 0.30000000000000004
    /// are one frame.
    pub fn clock_value(&self, row: &Row) -> Reading<f64> {
        match self.clock() {
            Some(Field::Time) => Ok((self.number(row, Field::Time)? * 1e9).round()),
            clock => clock.map_or(Ok(0.0), |clock| self.number(row, clock)),
        }
    }

    pub fn check_unit(&self, field: Field) -> Reading<()> {
        match self.column(field) {
            Some(Column { per_unit: None, heading: Heading { name, unit }, .. }) => Err(format!(
                "column `{name}` is in the unknown unit `{unit}`; give --scale, or convert it to meters and seconds"
            )),
            _ => Ok(()),
        }
    }

    /// Refuses a number such as `1,234` unless its comma is surely a decimal mark. That is so if the file uses no
    /// decimal point, and either has a separator other than the comma or has a number such as `1,5`. Call this once all
    /// rows are read.
    pub fn check_decimal_mark(&self) -> Reading<()> {
        let is_settled = self.marks.is_comma_decimal.get() && !self.marks.has_point.get();
        self.marks.first_comma.get().filter(|_| !is_settled).map_or(Ok(()), |why| Err(why.clone()))
    }

    /// The cell, if it is stored as a number.
    #[inline]
    fn stored(&self, row: &Row, field: Field) -> Option<f64> {
        row.stored(self.column(field)?.index)
    }

    /// The cell as trimmed text, which is empty if the file lacks the column.
    pub fn text<'a>(&self, row: &'a Row, field: Field) -> Cow<'a, str> {
        let text = || self.column(field).map_or("", |column| row.cell(column.index)).trim().into();
        self.stored(row, field).map_or_else(text, |number| number.to_string().into())
    }

    pub fn refuse(&self, row: &Row, field: Field, wanted: &str) -> String {
        let cell: String = self.text(row, field).chars().take(40).collect();
        let found = if cell.is_empty() { "the cell is empty".into() } else { format!("found {cell:?}") };
        let name = self.column(field).map_or("", |column| &column.heading.name);
        format!("{} {}, column `{name}`: expected {wanted}, but {found}", self.row_word, row.line)
    }

    /// The cell as a finite number in the file's own unit, if it is one.
    #[inline]
    pub fn parsed(&self, row: &Row, field: Field) -> Option<f64> {
        self.stored(row, field).or_else(|| self.parse(row, field)).filter(|number| number.is_finite())
    }

    #[inline]
    fn parse(&self, row: &Row, field: Field) -> Option<f64> {
        let text = row.cell(self.column(field)?.index);
        if field.is_coordinate() && !self.marks.has_point.get() {
            self.marks.has_point.set(text.contains('.'));
        }
        let count = field.is_whole().then(|| text.parse::<u32>().ok()).flatten();
        count.map(f64::from).or_else(|| text.parse().ok()).or_else(|| self.parse_untidy(row, field, text.trim()))
    }

    fn parse_untidy(&self, row: &Row, field: Field, text: &str) -> Option<f64> {
        // Typesetting programs write a minus as U+2212.
        let text = text.replace('\u{2212}', "-");
        if field.is_whole() {
            // In a whole number any other comma would be a separator of thousands.
            return text.trim_end_matches(",0").parse().ok();
        }
        if let Some((whole, part)) = text.split_once(',').filter(|_| field.is_coordinate()) {
            self.marks.first_comma.get_or_init(|| self.refuse(row, field, PLAIN_NUMBER));
            self.marks.is_comma_decimal.update(|is_known| is_known || part.len() != 3 || whole == "0");
        }
        text.replace(',', ".").parse().ok()
    }

    /// The cell in meters and seconds. `None` for a gap, or if the file lacks the column.
    #[inline]
    pub fn optional_number(&self, row: &Row, field: Field) -> Reading<Option<f64>> {
        let Some(column) = self.column(field) else { return Ok(None) };
        match self.parsed(row, field) {
            Some(number) => Ok(Some(number / column.per_unit.unwrap_or(1.0))),
            None if self.is_gap(row, field) => Ok(None),
            None if field == Field::Time => self.date(row).map(Some),
            None => Err(self.refuse(row, field, PLAIN_NUMBER)),
        }
    }

    fn date(&self, row: &Row) -> Reading<f64> {
        let (text, mut last) = (self.text(row, Field::Time), self.last_date.borrow_mut());
        if last.0 != text {
            *last = (text.to_string(), dates::seconds(&text));
        }
        last.1.ok_or_else(|| self.refuse(row, Field::Time, dates::WANTED))
    }

    pub fn is_gap(&self, row: &Row, field: Field) -> bool {
        is_gap(&self.text(row, field))
    }

    #[inline]
    pub fn number(&self, row: &Row, field: Field) -> Reading<f64> {
        self.optional_number(row, field)?.ok_or_else(|| self.refuse(row, field, PLAIN_NUMBER))
    }

    /// Returns a cell's `number` if it is in the range, and otherwise an error that names the cell.
    #[inline]
    pub fn within(&self, row: &Row, field: Field, number: f64, [low, high]: [f32; 2]) -> Reading<f64> {
        let wanted = || self.refuse(row, field, &format!("a number from {low} to {high}"));
        (low..=high).contains(&(number as f32)).then_some(number).ok_or_else(wanted)
    }

    /// `None` if any part is a gap. A column that the file lacks is 0.
    pub fn optional_vector(&self, row: &Row, fields: [Field; 3], most: f32) -> Reading<Option<[f64; 3]>> {
        let (mut vector, mut is_complete) = ([0.0; 3], true);
        for (part, field) in vector.iter_mut().zip(fields).filter(|(_, field)| self.has(*field)) {
            match self.optional_number(row, field)? {
                Some(number) => *part = self.within(row, field, number, [-most, most])?,
                None => is_complete = false,
            }
        }
        Ok(is_complete.then(|| self.upright(vector)))
    }

    pub fn is_boid(&self, row: &Row) -> Reading<bool> {
        if self.column(Field::Role).is_none_or(|column| row.cell(column.index) == "boid") {
            return Ok(true);
        }
        match self.text(row, Field::Role) {
            role if role.is_empty() || role.eq_ignore_ascii_case("boid") => Ok(true),
            role if role.eq_ignore_ascii_case("predator") => Ok(false),
            _ => Err(self.refuse(row, Field::Role, "`boid` or `predator`")),
        }
    }
}

/// For a column that holds no length. `apply_scale` does those.
fn per_unit(field: Field, unit: &str) -> Option<f64> {
    match (field, unit) {
        (Field::Time, _) => per_second(unit),
        (Field::Bank, "rad" | "radians") => Some(1_f64.to_radians()),
        _ => Some(1.0),
    }
}
