//! TRex: an `.npz` of arrays for each animal, with its number in the file's name.

use std::path::Path;

use glam::DVec3;
use zip::ZipArchive;

use super::points::{self, Has, Id, Point};
use crate::io::has_extension;
use crate::io::read::Reading;
use crate::io::read::about::{About, Unit, listed, shown};
use crate::io::read::file::{ReadAndSeek, TrackFile};
use crate::io::read::npy::Header;
use crate::io::read::options::TrackOptions;
use crate::io::read::source::LongTable;

/// The ends of the names of the positions' arrays, the best first. Plain `X` and `Y` are the head, which TRex finds only
/// if it has found the posture.
const POSITIONS: [&str; 4] = ["#wcentroid", "#centroid", "#pcentroid", ""];
const MOST_FRAMES: u64 = 10_000_000;
/// Of all the animals, which are held in memory.
const MOST_POINTS: usize = 100_000_000;

/// The video's name and the animal's number, from a name such as `pond_fish3.npz` or `pond_id3.npz`.
fn name_parts(path: &Path) -> Option<(&str, i64)> {
    let (video, animal) = path.file_stem()?.to_str().filter(|_| has_extension(path, "npz"))?.rsplit_once('_')?;
    Some((video, animal.strip_prefix("fish").or(animal.strip_prefix("id"))?.parse::<u32>().ok()?.into()))
}

/// The files of one video, each with its animal's number: those in a folder, or those beside one of them.
fn files_of(file: &TrackFile) -> Reading<Vec<(i64, TrackFile)>> {
    let (is_folder, own) = (file.contents.is_none() && file.path.is_dir(), name_parts(&file.path));
    if file.contents.is_some() || !is_folder && own.is_none() {
        return Ok(vec![(own.map_or(0, |(_, number)| number), file.clone())]);
    }
    let beside = file.path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let entries = std::fs::read_dir(if is_folder { &file.path } else { beside }).map_err(|error| error.to_string())?;
    let paths: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    let mut found: Vec<_> = paths.iter().filter_map(|path| Some((name_parts(path)?, path))).collect();
    found.retain(|((video, _), _)| is_folder || own.is_some_and(|(own, _)| own == *video));
    found.sort();
    let mut videos: Vec<&str> = found.iter().map(|((video, _), _)| *video).collect();
    videos.dedup();
    match videos.len() {
        0 => Err("it is a folder with no files of TRex's, whose names end like `_fish0.npz`; name a track file".into()),
        1 => Ok(found.into_iter().map(|((_, number), path)| (number, TrackFile::at(path))).collect()),
        _ => Err(format!("it holds the videos {}; name one file of the one that you want", listed(videos))),
    }
}

struct Npz(ZipArchive<Box<dyn ReadAndSeek>>);

impl Npz {
    fn open(file: &TrackFile) -> Reading<Self> {
        ZipArchive::new(file.open()?)
            .map(Self)
            .map_err(|why| format!("it is not a whole .npz file ({why}); copy it again"))
    }

    /// `None` if it has no array of that name.
    fn array(&mut self, name: &str) -> Reading<Option<Vec<f64>>> {
        let Some(index) = self.0.index_for_name(&format!("{name}.npy")) else { return Ok(None) };
        let mut entry = self.0.by_index(index).map_err(|why| format!("`{name}` is damaged ({why}); copy it again"))?;
        let (size, header) = (entry.size(), Header::read(&mut entry)?);
        let count = header.shape.iter().try_fold(1_u64, |count, side| count.checked_mul(*side));
        let count = count.filter(|count| *count <= MOST_FRAMES);
        let count =
            count.ok_or_else(|| format!("`{name}` has over {MOST_FRAMES} frames; export the video in parts"))?;
        header.array(entry, size)?.read(count).map(Some)
    }

    fn positive_number(&mut self, name: &str) -> Reading<Option<f64>> {
        Ok(self
            .array(name)?
            .and_then(|numbers| numbers.first().copied())
            .filter(|number| *number > 0.0 && number.is_finite()))
    }

    /// The arrays of x and y, and the end of their names.
    fn positions(&mut self) -> Reading<(Vec<f64>, Vec<f64>, &'static str)> {
        let mut all_lost = None;
        for end in POSITIONS {
            let Some((x, y)) = self.array(&format!("X{end}"))?.zip(self.array(&format!("Y{end}"))?) else { continue };
            if x.iter().any(|x| x.is_finite()) {
                return Ok((x, y, end));
            }
            all_lost.get_or_insert((x, y, end));
        }
        all_lost.ok_or_else(|| {
            let names = listed(self.0.file_names());
            format!("it is not TRex's, since it holds {names}; save the tracks as CSV, or as one array with numpy.save")
        })
    }
}

pub(super) fn read(file: &TrackFile, options: &TrackOptions) -> Reading<LongTable> {
    let files = files_of(file)?;
    let (mut about, mut has_times, mut points) = (About::new("TRex", Unit::Unknown), true, Vec::new());
    let mut is_in_centimeters = false;
    for (index, (id, own)) in files.iter().enumerate() {
        let mut add = || {
            let mut npz = Npz::open(own)?;
            let (x, y, end) = npz.positions()?;
            let frames = npz.array("frame")?.ok_or("it has no array `frame`; export it again with that field")?;
            let (times, missing) = (npz.array("time")?.unwrap_or_default(), npz.array("missing")?.unwrap_or_default());
            if x.len() != frames.len() || y.len() != frames.len() {
                return Err("its arrays differ in length; export it again".to_owned());
            } else if points.len() + frames.len() > MOST_POINTS {
                return Err(format!("the animals may have {MOST_POINTS} points in all; export the video in parts"));
            }
            if index == 0 {
                about.fps = npz.positive_number("frame_rate")?;
                // With no calibration, TRex takes a pixel to be a centimeter.
                is_in_centimeters = npz.positive_number("cm_per_pixel")?.is_some_and(|scale| scale != 1.0);
                about.note(format!("{} files, with positions from `X{end}`", files.len()));
            }
            has_times &= times.len() == frames.len();
            for (row, frame) in frames.into_iter().enumerate().filter(|(_, frame)| frame.is_finite()) {
                let position = Some(DVec3::new(x[row], y[row], 0.0));
                let position = position.filter(|position| position.is_finite() && missing.get(row) != Some(&1.0));
                let time = times.get(row).copied().unwrap_or(f64::NAN);
                points.push(Point { line: row as u64 + 1, frame, time, id: Id::Number(*id), position });
            }
            Ok(())
        };
        let name = shown(&own.path.file_name().unwrap_or_default().to_string_lossy());
        add().map_err(|why| if own.path == file.path { why } else { format!("{name}: {why}") })?;
    }
    // Its times have only 32 bits, so a rate is more exact.
    let has = Has { times: has_times && about.fps.is_none() && options.fps.is_none(), depth: false };
    let mut table = points::table_of_all(About { is_y_down: true, ..about }, has, "row", points);
    if is_in_centimeters {
        table.headings[2..4].iter_mut().for_each(|heading| heading.unit = "cm".into());
    }
    Ok(table)
}
