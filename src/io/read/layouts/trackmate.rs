//! TrackMate's table of spots. Its header has up to four rows: keys, long names, short names and units.

use super::sheet::Sheet;
use crate::io::read::Reading;
use crate::io::read::about::{About, Unit};
use crate::io::read::options::TrackOptions;
use crate::io::read::source::{Heading, LongTable, Row, find_key, number_in};

pub(super) const NAME: &str = "TrackMate";

/// Each column, by its key or by its name.
const COLUMNS: [(&str, [&str; 2]); 4] =
    [("x", ["positionx", "x"]), ("y", ["positiony", "y"]), ("z", ["positionz", "z"]), ("time", ["positiont", "t"])];

pub(super) fn fits(headings: &[Heading], _: &TrackOptions) -> bool {
    let has = |keys: &[&str]| find_key(headings, keys).is_some();
    has(&["trackid"]) && has(&["positiont", "spotid"]) && COLUMNS[..2].iter().all(|(_, keys)| has(keys))
}

pub(super) fn read(
    Sheet { mut source, mut headings, first_rows, .. }: Sheet,
    options: &TrackOptions,
) -> Reading<LongTable> {
    let x = find_key(&headings, &COLUMNS[0].1).expect("it fits");
    for more in
        first_rows.iter().take_while(|row| row.get(x).is_some_and(|cell| !number_in(cell).is_some_and(f64::is_finite)))
    {
        // A row that repeats the header is skipped already.
        if more.iter().map(|cell| Heading::new(cell).name).ne(headings.iter().map(|heading| heading.name.clone())) {
            source.next_row(&mut Row::default())?;
        }
        for (heading, cell) in headings.iter_mut().zip(more).filter(|(_, cell)| cell.trim().starts_with('(')) {
            heading.unit = Heading::new(cell).unit;
        }
    }

    let unit = if headings[x].unit.is_empty() { Unit::Unknown } else { Unit::Meters };
    let mut about = About { is_y_down: true, ..About::new(NAME, unit) };
    let name = |keys: &[&str]| find_key(&headings, keys).map(|index| headings[index].name.clone()).unwrap_or_default();
    let mut renames = Vec::from(COLUMNS.map(|(column, keys)| (column, name(&keys))));
    // Its own `ID` is new in every row.
    renames.push(("id", name(&["trackid"])));
    if let Some(time) = find_key(&headings, &COLUMNS[3].1).map(|index| &headings[index]) {
        // An image that was never calibrated has one unit of time for each frame.
        if (options.fps.is_some() || time.unit.starts_with("frame")) && find_key(&headings, &["frame"]).is_some() {
            renames[3].1.clear();
        } else if time.unit.is_empty() {
            about.note(format!("`{}` is taken for seconds (--fps goes by the frames instead)", time.name));
        }
    }
    Ok(LongTable { source, headings, renames, about })
}
