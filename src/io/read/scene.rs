//! Finds the scene that made an output.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::error::{Error, Result};
use crate::io::ply::SCENE_COMMENT;
use crate::io::provenance::SCENE_KEY;
use crate::io::{CODECS, has_extension, video};
use crate::scene::read_text;

/// A text header has its scene within this much.
const HEAD_BYTES: u64 = 2 << 20;

/// The scene file that an output holds or has beside it, if any.
pub(crate) fn recorded_scene(path: &Path) -> Result<Option<String>> {
    let is_in = |format: &str| has_extension(path, format);
    let find = || -> std::result::Result<Option<String>, Box<dyn std::error::Error>> {
        let head =
            || File::open(path).map(|file| BufReader::new(file.take(HEAD_BYTES)).lines().map_while(|line| line.ok()));
        let in_file_beside = || {
            let scene = path.canonicalize().unwrap_or(path.into()).with_added_extension("toml");
            scene.exists().then(|| read_text(&scene)).transpose()
        };
        path.metadata()?;
        Ok(if is_in("parquet") {
            super::parquet::entry(path, SCENE_KEY)?
        } else if is_in("png") {
            let png = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
            let chunk = png.info().utf8_text.iter().find(|chunk| chunk.keyword == SCENE_KEY);
            chunk.map(|chunk| chunk.get_text()).transpose()?
        } else if is_in("usda") {
            let field = format!("string {SCENE_KEY} = ");
            let literal = head()?.find_map(|line| line.trim().strip_prefix(&field).map(str::to_owned));
            literal.map(|literal| serde_json::from_str(&literal)).transpose()?
        } else if is_in("ply") {
            let header = head()?.take_while(|line| line != "end_header");
            let text: String =
                header.filter_map(|line| Some(line.strip_prefix(SCENE_COMMENT)?.to_owned() + "\n")).collect();
            Some(text).filter(|text| !text.is_empty())
        } else if CODECS.iter().any(|codec| codec.holds_text(1) && is_in(codec.extension)) {
            video::comment_of(path)?.map_or_else(in_file_beside, |text| Ok(Some(text)))?
        } else {
            in_file_beside()?
        })
    };
    find().map_err(|why| Error::Input(format!("{}: {why}", path.display())))
}
