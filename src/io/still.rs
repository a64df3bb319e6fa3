//! Writes a picture as PNG.

use std::io::{self, Write};

use super::{Output, Provenance};
use crate::error::Result;
use crate::render::Size;

pub(crate) fn write_png(mut output: Output, size: Size, pixels: &[u8], provenance: &Provenance) -> Result<()> {
    encode_png(&mut output, size, pixels, provenance).map_err(|error| output.target.failed(error))?;
    output.finish()
}

/// `pixels` are sRGB, three bytes each, or four with straight alpha.
pub(crate) fn encode_png(into: impl Write, size: Size, pixels: &[u8], provenance: &Provenance) -> io::Result<()> {
    let has_alpha = pixels.len() > 3 * size.width as usize * size.height as usize;
    let mut encoder = png::Encoder::new(into, size.width, size.height);
    encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    provenance.entries().into_iter().try_for_each(|(key, text)| encoder.add_itxt_chunk(key.into(), text))?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}
