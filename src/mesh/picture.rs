//! Reads the pictures that a scene names.

use glam::{UVec2, Vec4};
use image::imageops::FilterType;
use image::{DynamicImage, ImageDecoder, ImageReader};

use crate::scene::{ModelFile, ShapeFile};

const MAX_FILE_MIB: u64 = 128;
pub(crate) const MAX_SIDE: u32 = 8192;
/// A shape is scaled to this many pixels along its longer side.
const SHAPE_PIXELS: u32 = 768;
pub(crate) const BUILT_IN_SHAPE: &[u8] = include_bytes!("../../assets/shapes/stormo.png");

fn decode(bytes: &[u8], most_side: u32) -> Result<DynamicImage, String> {
    let broken = |error| format!("not a sound PNG or JPEG image ({error}); save it again as one");
    let reader = ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format();
    let mut decoder = reader.map_err(Into::into).and_then(|reader| reader.into_decoder()).map_err(broken)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > most_side {
        return Err(format!("it is {width} by {height} pixels, and may be at most {most_side} a side; scale it down"));
    }
    let orientation = decoder.orientation().map_err(broken)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(broken)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// `key` is the scene's key that names it.
pub(crate) fn read_picture(file: &ModelFile, key: &str, most_side: u32) -> Result<DynamicImage, String> {
    if file.is_awaited() {
        return Err("a web page cannot read a scene's image; open this scene in the desktop viewer".into());
    }
    decode(&file.read(key, MAX_FILE_MIB)?, most_side)
}

/// Its size, and for each pixel whether it is part of the shape, in rows from the bottom. In a picture with no
/// transparent part, the shape is all that differs from the color at its corners.
pub(crate) fn read_opaque_part(shape: &ShapeFile) -> Result<(UVec2, Vec<bool>), String> {
    let image = if shape.is_built_in() {
        decode(BUILT_IN_SHAPE, MAX_SIDE)?
    } else {
        read_picture(&shape.0, "shape", MAX_SIDE)?
    };
    let image = image.resize(SHAPE_PIXELS, SHAPE_PIXELS, FilterType::Triangle).flipv().into_rgba8();
    let size = UVec2::new(image.width(), image.height());
    let color = |pixel: &image::Rgba<u8>| Vec4::from(pixel.0.map(f32::from)) / 255.0;
    if image.pixels().any(|pixel| color(pixel).w < 0.5) {
        return Ok((size, image.pixels().map(|pixel| color(pixel).w >= 0.5).collect()));
    }
    let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| corner * (size - 1));
    let corners = corners.map(|corner| color(image.get_pixel(corner.x, corner.y)));
    let contrast = |pixel: &image::Rgba<u8>| color(pixel).distance(corners[0]);
    let most = image.pixels().map(contrast).fold(0.0, f32::max);
    // With no difference at all, the shape is the whole rectangle.
    if most < 0.1 {
        return Ok((size, vec![true; image.pixels().len()]));
    }
    if corners.iter().any(|corner| corner.distance(corners[0]) > 0.3 * most) {
        return Err("it has no transparent part, and its corners show no one background color; make the background \
                    transparent"
            .into());
    }
    Ok((size, image.pixels().map(|pixel| contrast(pixel) > 0.3 * most).collect()))
}
