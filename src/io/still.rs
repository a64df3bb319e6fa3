//! Writes a picture as PNG.

use std::io::{self, Write};

use super::{Output, Provenance};
use crate::error::Result;
use crate::render::Size;

pub(crate) fn write_png(mut output: Output, size: Size, pixels: &[u8], provenance: &Provenance) -> Result<()> {
    encode_png(&mut output, size, pixels, provenance).map_err(|error| output.target.failed(error))?;
    output.finish()
}

/// `pixels` are sRGB, with three numbers each, or four with straight alpha. A number is one byte, or two with the high one first.
pub(crate) fn encode_png(into: impl Write, size: Size, pixels: &[u8], provenance: &Provenance) -> io::Result<()> {
    let bytes_each = pixels.len() / (size.width as usize * size.height as usize);
    let mut encoder = png::Encoder::new(into, size.width, size.height);
    encoder.set_depth(if bytes_each > 4 { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    encoder.set_color(if bytes_each.is_multiple_of(4) { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    provenance.entries().into_iter().try_for_each(|(key, text)| encoder.add_itxt_chunk(key.into(), text))?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}

/// Colors from 0 to 1, as the 16-bit numbers that `encode_png` and a deep video take.
pub(crate) fn in_16_bits(colors: &[[f32; 4]], has_alpha: bool) -> Vec<u8> {
    let parts = colors.iter().flat_map(|color| &color[..if has_alpha { 4 } else { 3 }]);
    parts.flat_map(|part| ((part * f32::from(u16::MAX)).round() as u16).to_be_bytes()).collect()
}
