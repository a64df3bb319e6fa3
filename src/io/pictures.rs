//! Draws single pictures of a run, for callers of the library.

use std::path::Path;
use std::sync::Arc;

use super::has_extension;
use super::output::{Output, Target};
use super::provenance::Provenance;
use super::still::{encode_png, write_png};
use crate::error::{Error, Result};
use crate::film::{LENS_SAMPLES, MovingCamera};
use crate::render::{Exposure, Meshes, Picture, Size};
use crate::sim::Simulation;

/// Draws a run as it is now, by its scene's camera and look. It keeps what it can from one picture to the next.
#[derive(Default)]
pub struct Renderer {
    last: Option<Prepared>,
}

struct Prepared {
    picture: Picture,
    is_transparent: bool,
    /// The `drawing_token` of the run that it was made for.
    token: Arc<()>,
}

/// A picture in sRGB, with straight alpha.
pub struct Image {
    size: Size,
    pixels: Vec<u8>,
    provenance: Provenance,
}

impl Renderer {
    /// `size` is a width and a height. A transparent picture has the animals alone. Drawing does not change the run.
    pub fn render(&mut self, simulation: &mut Simulation, size: [u32; 2], is_transparent: bool) -> Result<Image> {
        let size = Size { width: size[0], height: size[1] };
        if size.width == 0 || size.height == 0 {
            return Err(Error::option(format!("a picture of {size} has no pixels; give each side at least 1")));
        }
        let picture = self.picture_for(simulation, size, is_transparent)?;
        let camera = MovingCamera::new(simulation, size.aspect())?.at(1.0);
        let count = if simulation.settings().has_depth_of_field() { LENS_SAMPLES } else { 1 };
        for index in 0..count {
            picture.expose(&mut simulation.indexed, &camera, Exposure { blend: 1.0, index, count })?;
        }
        let mut pixels = picture.pixels().wait()?;
        if !is_transparent {
            pixels = pixels.chunks_exact(3).flat_map(|color| [color[0], color[1], color[2], u8::MAX]).collect();
        }
        let origin = format!("drawn by the library at step {}, with the settings of that step", simulation.steps());
        Ok(Image { size, pixels, provenance: Provenance::new(&simulation.flock().gpu, simulation.scene(), &origin) })
    }

    fn picture_for(&mut self, simulation: &Simulation, size: Size, is_transparent: bool) -> Result<&mut Picture> {
        let (flock, token) = (simulation.flock(), &simulation.drawing_token);
        let suits = |last: &Prepared| {
            Arc::ptr_eq(&last.token, token) && last.picture.size == size && last.is_transparent == is_transparent
        };
        let prepared = match self.last.take().filter(suits) {
            Some(last) => last,
            None => {
                let picture = Picture::new(flock, Meshes::new(&flock.gpu, simulation.scene())?, size, is_transparent)?;
                Prepared { picture, is_transparent, token: Arc::clone(token) }
            }
        };
        Ok(&mut self.last.insert(prepared).picture)
    }
}

impl Image {
    /// Its width and its height.
    pub fn size(&self) -> [u32; 2] {
        [self.size.width, self.size.height]
    }

    /// Red, green, blue and alpha, in rows from the top.
    pub fn into_pixels(self) -> Vec<u8> {
        self.pixels
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        encode_png(&mut file, self.size, &self.pixels, &self.provenance).expect("writing to memory cannot fail");
        file
    }

    /// Writes a PNG file. An old file stays until the new is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if !has_extension(path, "png") {
            return Err(Error::option(format!("{}: a picture is saved as PNG; end its name in .png", path.display())));
        }
        write_png(Output::create(&Target::file(path))?, self.size, &self.pixels, &self.provenance)
    }
}
