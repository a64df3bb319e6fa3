//! Writes a picture and its passes as OpenEXR.

use std::io::{self, Cursor};
use std::path::Path;

use exr::meta::MetaData;
use exr::prelude::{
    AnyChannel, AnyChannels, AttributeValue, Encoding, FlatSamples, Image, Layer, LayerAttributes, Text, WritableImage,
    f16,
};

use super::provenance::SCENE_KEY;
use super::{Provenance, Target};
use crate::error::Result;
use crate::render::{Passes, Size};

fn linear_from_srgb(part: f32) -> f32 {
    if part < 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) }
}

/// `colors` are sRGB with straight alpha.
pub(crate) fn write_exr(
    target: &Target,
    size: Size,
    colors: &[[f32; 4]],
    passes: Passes,
    provenance: &Provenance,
) -> Result<()> {
    let halves = |of: &dyn Fn(&[f32; 4]) -> f32| FlatSamples::F16(colors.iter().map(of).map(f16::from_f32).collect());
    let premultiplied = |part: usize| halves(&|color| linear_from_srgb(color[part]) * color[3]);
    let motion = |axis: usize| FlatSamples::F32(passes.motions.iter().map(|motion| motion[axis]).collect());
    let channels = [
        ("R", premultiplied(0)),
        ("G", premultiplied(1)),
        ("B", premultiplied(2)),
        ("A", halves(&|color| color[3])),
        ("motion.u", motion(0)),
        ("motion.v", motion(1)),
        ("Z", FlatSamples::F32(passes.depths)),
        ("id", FlatSamples::U32(passes.ids)),
    ];
    let channels =
        AnyChannels::sort(channels.into_iter().map(|(name, samples)| AnyChannel::new(name, samples)).collect());
    let mut attributes = LayerAttributes::default();
    for (key, text) in provenance.entries() {
        // The crate takes text for Latin-1, but OpenEXR's own library takes it for UTF-8.
        attributes.other.insert(key.into(), AttributeValue::Text(Text::from_slice_unchecked(text.as_bytes())));
    }
    let layer = Layer::new((size.width as usize, size.height as usize), attributes, Encoding::SMALL_LOSSLESS, channels);
    // The writer goes back to fill in a table, which an output cannot do.
    let mut file = Cursor::new(Vec::new());
    Image::from_layer(layer).write().to_buffered(&mut file).map_err(|error| target.failed(io::Error::other(error)))?;
    target.save(file.into_inner())
}

/// The scene that a file records, if Stormo wrote it.
pub(super) fn scene_in(path: &Path) -> exr::error::Result<Option<String>> {
    let headers = MetaData::read_from_file(path, false)?.headers;
    Ok(headers.iter().find_map(|header| match header.own_attributes.other.get(&Text::from(SCENE_KEY))? {
        AttributeValue::Text(text) => Some(String::from_utf8_lossy(text.bytes()).into_owned()),
        _ => None,
    }))
}
