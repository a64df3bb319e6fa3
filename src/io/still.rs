//! Writes a picture as PNG.

use super::{Output, Provenance};
use crate::error::Result;
use crate::render::Size;

/// `pixels` are sRGB, three bytes each, or four with straight alpha.
pub(crate) fn write_png(mut output: Output, size: Size, pixels: &[u8], provenance: &Provenance) -> Result<()> {
    let has_alpha = pixels.len() > 3 * size.width as usize * size.height as usize;
    let mut encoder = png::Encoder::new(&mut output, size.width, size.height);
    encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let recorded =
        provenance.entries().into_iter().try_for_each(|(key, text)| encoder.add_itxt_chunk(key.into(), text));
    let written = recorded
        .and_then(|()| encoder.write_header())
        .and_then(|mut writer| writer.write_image_data(pixels).and(writer.finish()));
    written.map_err(|error| output.target.failed(error.into()))?;
    output.finish()
}
