//! The options that say how to read a track file.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::values;
use crate::io::read::LAYOUTS;
use crate::io::{TrackFile, TrackOptions};

#[derive(Args, Clone)]
#[command(next_help_heading = "Reading a track file")]
pub(super) struct Reading {
    /// Meters for each unit of the file, such as 0.0004 for a pixel
    #[arg(long, value_name = "N")]
    scale: Option<f64>,
    /// The file's own name for a column, such as x=pos_x; repeatable
    #[arg(long, value_name = "COLUMN=NAME", value_parser = values::column)]
    column: Vec<(String, String)>,
    /// Settles the layout of a file that could have several
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(LAYOUTS))]
    layout: Option<String>,
    /// A body part of DeepLabCut's or SLEAP's that gives an animal's position; repeatable [default: the middle of all]
    #[arg(long, value_name = "NAME")]
    part: Vec<String>,
    /// A part that DeepLabCut gives a lower likelihood is lost [default: 0.6]
    #[arg(long, value_name = "P")]
    likelihood: Option<f64>,
    /// The file's axis that is up [default: y]
    #[arg(long, value_name = "AXIS", value_parser = ["y", "z"])]
    up: Option<String>,
    /// Reads only the animals of one species
    #[arg(long, value_name = "NAME")]
    species: Option<String>,
}

impl Reading {
    pub fn options(&self, fps: Option<f64>) -> TrackOptions {
        let Self { scale, column, layout, part, likelihood, up, species } = self.clone();
        let is_z_up = up.is_some_and(|axis| axis == "z");
        TrackOptions {
            fps,
            scale,
            columns: column,
            layout,
            parts: part,
            likelihood,
            is_z_up,
            species,
            ..TrackOptions::default()
        }
    }
}

#[derive(Args)]
pub(super) struct Played {
    /// Plays a track file in place of a run. SCENE then gives only the look, and may be left out
    #[arg(long, value_name = "FILE", conflicts_with_all = ["resume", "init", "count", "seed"])]
    tracks: Option<PathBuf>,
}

impl Played {
    /// The track file that the command names, by `--tracks` or as its SCENE, and any scene that gives its look.
    pub fn file_and_look<'a>(&'a self, scene: Option<&'a str>) -> Option<(&'a Path, Option<&'a str>)> {
        match &self.tracks {
            Some(path) => Some((path, scene)),
            None => scene.map(Path::new).filter(|path| TrackFile::has_track_extension(path)).map(|path| (path, None)),
        }
    }
}
