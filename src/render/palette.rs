//! The colors that boids are drawn in, for the shaders and the legend alike. Each set stays distinct with the common
//! kinds of color blindness.

use crate::scene::{ColorBy, Scene};

/// Red, green and blue in sRGB.
pub(crate) type Rgb = [u8; 3];

/// Round from +x. It runs between blue and orange on one axis and between light and dark on the other.
const HEADINGS: [u32; 9] = [0xffa032, 0xffd070, 0xf2f2d8, 0x9fdcec, 0x45a8f5, 0x4a72ee, 0x8650c8, 0xd4607a, 0xffa032];
/// Viridis (van der Walt and Smith), without the dark end that a dark backdrop would hide.
const SPEEDS: [u32; 9] = [0x414487, 0x355f8d, 0x2a788e, 0x21918c, 0x22a884, 0x44bf70, 0x7ad151, 0xbddf26, 0xfde725];
/// From blue through white to orange, and light enough all along for a dark backdrop.
const COLOR_SCALE: [u32; 9] =
    [0x3f7fd0, 0x6ba3e0, 0x9cc6ea, 0xcfe2ee, 0xf4efd8, 0xfcd892, 0xfdb858, 0xfb9430, 0xf5701a];
/// Okabe and Ito's seven, a violet, and then gray for none.
const KINDS: [u32; 9] = [0x56b4e9, 0xe69f00, 0x009e73, 0xf0e442, 0xcc79a7, 0xd55e00, 0x0072b2, 0x8877ff, 0x808080];

/// `FLIGHT_COLOR` in shaders/render/trails.wgsl.
pub(crate) const FLIGHT: Rgb = [255, 158, 31];

pub(crate) fn rgb(color: u32) -> Rgb {
    let [_, rgb @ ..] = color.to_be_bytes();
    rgb
}

pub(crate) fn palette(color_by: ColorBy) -> [Rgb; 9] {
    match color_by {
        ColorBy::Heading => HEADINGS,
        ColorBy::Speed => SPEEDS,
        ColorBy::Fear | ColorBy::Leader | ColorBy::Flee => COLOR_SCALE,
        ColorBy::Natural | ColorBy::Species | ColorBy::Group => KINDS,
    }
    .map(rgb)
}

/// `None` for a species in its body's own colors.
pub(crate) fn species_color(scene: &Scene, index: usize) -> Option<Rgb> {
    scene.species[index].color.0.or((scene.look.color_by == ColorBy::Species).then(|| rgb(KINDS[index])))
}

/// The end of the map of speeds, which starts at 0.
pub(crate) fn top_speed(scene: &Scene) -> f32 {
    scene.species.iter().map(|species| species.max_speed).fold(0.0, f32::max)
}
