//! Recognizes how a tracker laid out its file. Each file beside this turns one layout into the same long table.

mod bodies;
mod deeplabcut;
mod gps;
mod headerless;
mod idtracker;
mod long;
mod mot;
mod numpy;
mod pedestrians;
mod points;
mod sheet;
mod sleap;
mod trackmate;
mod trex;
mod wide;

use self::sheet::{Header, Sheet};
use super::Reading;
use super::about::listed;
use super::csv::Head;
use super::file::{Container, TrackFile};
use super::hdf5::Hdf5;
use super::npy;
use super::options::TrackOptions;
use super::parquet::Parquet;
use super::source::{Heading, LongTable};
use crate::text::decoded;

/// A layout that is known by its header, in text or in Parquet.
struct Headed {
    /// The word of `--layout` that chooses it.
    word: Option<&'static str>,
    fits: fn(&[Heading], &TrackOptions) -> bool,
    read: fn(Sheet, &TrackOptions) -> Reading<LongTable>,
}

/// In the order in which they are tried.
const HEADED: [Headed; 6] = [
    Headed { word: None, fits: trackmate::fits, read: trackmate::read },
    Headed { word: None, fits: sleap::fits, read: sleap::from_sheet },
    Headed { word: Some("gps"), fits: gps::fits, read: gps::read },
    Headed { word: Some("long"), fits: long::has_plain_axes, read: long::read },
    Headed { word: Some("wide"), fits: wide::fits, read: wide::from_sheet },
    Headed { word: Some("long"), fits: long::has_any_axes, read: long::read },
];

fn allowed(options: &TrackOptions) -> impl Iterator<Item = &'static Headed> {
    HEADED.iter().filter(|headed| options.layout.is_none() || options.layout.as_deref() == headed.word)
}

pub(super) fn open(file: &TrackFile, options: &TrackOptions) -> Reading<LongTable> {
    let container = file.container()?;
    let table = match container {
        Container::Text => from_text(Head::read(decoded(file.open()?))?, options),
        Container::Parquet => from_parquet(Parquet::open(file)?, options),
        Container::Npy => from_npy(file),
        Container::Pickle => idtracker::from_pickle(file.open()?),
        Container::Hdf5 => from_hdf5(&Hdf5::open(file)?, options),
        Container::Zip | Container::Folder => trex::read(file, options),
    }?;
    check_options_were_used(&table, container, options).map(|()| table)
}

fn from_text(head: Head, options: &TrackOptions) -> Reading<LongTable> {
    let Some(first) = head.lines.iter().map(|line| line.trim()).find(|line| !line.is_empty()) else {
        return Err("the file is empty; it needs a header row, such as `x,y,z`".into());
    };
    if first.contains('\0') || first.matches('\u{fffd}').count() > first.chars().count() / 4 + 2 {
        return Err(
            "it is not text, Parquet, NumPy or HDF5; if it is compressed or a spreadsheet, save it as CSV".into()
        );
    }
    let first: String = first.chars().take(80).collect();
    let headers = Header::candidates(&head);
    if let Some(header) = headers.iter().find(|header| deeplabcut::is_last_header_row(header)) {
        return deeplabcut::from_text(head, header, options);
    }
    for Headed { fits, read, .. } in allowed(options) {
        if let Some(header) = headers.iter().find(|header| fits(&header.headings, options)) {
            return read(Sheet::under(head, header), options);
        }
    }
    headerless::read(head, options).unwrap_or_else(|| {
        Err(format!(
            "found no header row with the columns {} (the file begins {first:?}); \
             save it as CSV, and name its own columns with --column x=NAME",
            needed(options)
        ))
    })
}

fn needed(options: &TrackOptions) -> String {
    ["x", "y"].map(|axis| options.name_of(axis).unwrap_or(axis)).join(" and ")
}

fn from_parquet(parquet: Parquet, options: &TrackOptions) -> Reading<LongTable> {
    let Some(headed) = allowed(options).find(|headed| (headed.fits)(&parquet.headings, options)) else {
        let (needed, names) = (needed(options), listed(parquet.headings.iter().map(|heading| &heading.name)));
        return Err(format!("it needs the columns {needed}, and has {names}; name its own with --column x=NAME"));
    };
    (headed.read)(Sheet::of_parquet(parquet), options)
}

fn from_npy(file: &TrackFile) -> Reading<LongTable> {
    let mut bytes = file.open()?;
    let header = npy::Header::read(&mut bytes)?;
    if header.is_pickled() { idtracker::from_pickle(bytes) } else { numpy::read(header.array(bytes, file.size()?)?) }
}

fn from_hdf5(file: &Hdf5, options: &TrackOptions) -> Reading<LongTable> {
    let (groups, arrays) = file.members()?;
    if file.has("tracks") && file.has("node_names") {
        sleap::from_hdf5(file, options)
    } else if file.has("trajectories") {
        idtracker::from_hdf5(file)
    } else if let Some(group) = groups.iter().find(|group| file.attribute(group, "pandas_type").is_some()) {
        deeplabcut::from_hdf5(file, group, options)
    } else if file.has("pred_points") {
        Err("it is a SLEAP project; in SLEAP, export it as an analysis HDF5 or CSV file".into())
    } else {
        let names = listed(groups.iter().chain(&arrays));
        Err(format!("it is not from DeepLabCut, SLEAP or idtracker.ai, since it holds {names}; save it as CSV"))
    }
}

fn check_options_were_used(table: &LongTable, container: Container, options: &TrackOptions) -> Reading<()> {
    let layout = table.about.layout;
    let has_own_columns = [long::NAME, pedestrians::NAME, trackmate::NAME, gps::NAME].contains(&layout);
    let (is_deeplabcut, is_table) =
        (layout == deeplabcut::NAME, matches!(container, Container::Text | Container::Parquet));
    let has_other_layout =
        |word: &String| if word.starts_with("dlc-") { !is_deeplabcut } else { is_deeplabcut || !is_table };
    let unused = [
        ("--column", !options.columns.is_empty() && !has_own_columns),
        ("--part", !options.parts.is_empty() && !is_deeplabcut && layout != sleap::NAME),
        ("--likelihood", options.likelihood.is_some() && !is_deeplabcut),
        ("--layout", options.layout.as_ref().is_some_and(has_other_layout)),
    ];
    match unused.into_iter().find(|(_, is_unused)| *is_unused) {
        Some((option, _)) => Err(format!("it is read as {layout}, on which {option} has no effect; leave that out")),
        None => Ok(()),
    }
}
