//! Finds the scene that made an output.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::file::{Container, TrackFile};
use crate::error::{Error, Result};
use crate::io::beside::{self, SceneBeside};
use crate::io::ply::{FRAME_COMMENT, SCENE_COMMENT};
use crate::io::provenance::SCENE_KEY;
use crate::io::{CODECS, has_extension, is_checkpoint, usd, video};
use crate::message::tell;
use crate::scene::Scene;
use crate::sim::Checkpoint;

/// In a USD or PLY file, the scene is within this many bytes of the start.
const HEAD_BYTES: u64 = 2 << 20;

type Found = std::result::Result<Option<String>, Box<dyn std::error::Error>>;

fn head(path: &Path) -> std::io::Result<impl Iterator<Item = String>> {
    Ok(BufReader::new(File::open(path)?.take(HEAD_BYTES)).lines().map_while(|line| line.ok()))
}

fn scene_beside(path: &Path) -> Found {
    let path = path.canonicalize().unwrap_or(path.into());
    let Some(beside) = SceneBeside::read(&path)?.filter(|_| path.is_file()) else { return Ok(None) };
    if beside.belongs_to(&path)? {
        return Ok(Some(beside.scene));
    }
    tell(&format!(
        "note: {} is not used, since the file beside it has been changed or replaced. If it is still that file's \
         scene, remove its last line",
        beside::path_for(&path).display()
    ));
    Ok(None)
}

/// If Stormo wrote a picture or a PLY as one frame of several: its number, and the scene file that it holds.
pub(crate) fn recorded_frame(path: &Path) -> Option<(u32, String)> {
    let scene = recorded_scene(path).ok()??;
    let number = if has_extension(path, "ply") {
        head(path).ok()?.find_map(|line| line.strip_prefix(FRAME_COMMENT)?.split(' ').next()?.parse().ok())
    } else {
        scene.lines().nth(1)?.rsplit_once(" --frames ")?.1.split_once("..")?.0.parse().ok()
    };
    Some((number?, scene))
}

/// The scene file that an output holds or has beside it, if any.
pub(crate) fn recorded_scene(path: &Path) -> Result<Option<String>> {
    if is_checkpoint(path) {
        return Ok(Some(Checkpoint::open(path)?.scene.to_toml()));
    }
    let is_in = |format: &str| has_extension(path, format);
    let find = || -> Found {
        path.metadata()?;
        #[cfg(not(target_family = "wasm"))]
        if is_in("exr") {
            return Ok(crate::io::openexr::scene_in(path)?);
        }
        Ok(if is_in("parquet") {
            super::parquet::entry(&TrackFile::at(path), SCENE_KEY)?
        } else if is_in("png") {
            let png = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
            let chunk = png.info().utf8_text.iter().find(|chunk| chunk.keyword == SCENE_KEY);
            chunk.map(|chunk| chunk.get_text()).transpose()?
        } else if is_in("usda") {
            let field = format!("string {SCENE_KEY} = ");
            let literal = head(path)?.find_map(|line| line.trim().strip_prefix(&field).map(str::to_owned));
            literal.map(|literal| serde_json::from_str(&literal)).transpose()?
        } else if is_in("usdc") {
            usd::scene_in_binary(path)?
        } else if is_in("ply") {
            let header = head(path)?.take_while(|line| line != "end_header");
            let text: String =
                header.filter_map(|line| Some(line.strip_prefix(SCENE_COMMENT)?.to_owned() + "\n")).collect();
            Some(text).filter(|text| !text.is_empty())
        } else if CODECS.iter().any(|codec| codec.holds_text(1) && is_in(codec.extension)) {
            video::comment_of(path)?.map_or_else(|| scene_beside(path), |text| Ok(Some(text)))?
        } else {
            scene_beside(path)?
        })
    };
    find().map_err(|why| Error::file(format!("{}: {why}", path.display())))
}

/// The scene of the run that wrote a track file, if it is known.
pub(crate) fn scene_of_tracks(file: &TrackFile) -> Result<Option<Scene>> {
    let text = match file.container().map_err(|why| file.refuse(why))? {
        Container::Parquet => super::parquet::entry(file, SCENE_KEY).map_err(|why| file.refuse(why))?,
        Container::Text if file.contents.is_none() => {
            scene_beside(&file.path).map_err(|why| file.refuse(why.to_string()))?
        }
        _ => None,
    };
    let named = |why: Error| Error::file(format!("the scene recorded with {}: {why}", file.path.display()));
    text.map(|text| Scene::from_toml(&text).map_err(named)).transpose()
}
