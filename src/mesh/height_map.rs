//! The ground's heights, from 0 to 65,535: read from an image, or made by code.

use glam::{IVec2, UVec2, Vec2};

use super::noise::noise;
use crate::scene::ImageFile;

/// Along each side of a map of hills.
const HILL_PIXELS: u32 = 512;

pub(super) struct HeightMap {
    pub size: UVec2,
    /// Row by row.
    values: Vec<u16>,
    /// The greatest difference between two pixels that are side by side, along each axis.
    pub greatest_step: Vec2,
}

impl HeightMap {
    fn new(size: UVec2, values: Vec<u16>) -> Self {
        let mut map = Self { size, values, greatest_step: Vec2::ZERO };
        let step = |[own, right, below, _]: [u16; 4]| Vec2::new(own.abs_diff(right).into(), own.abs_diff(below).into());
        map.greatest_step = map.cells().map(step).fold(Vec2::ZERO, Vec2::max);
        map
    }

    /// With so many hills along each side. It joins up with itself at its edges.
    pub fn of_hills(count: IVec2) -> Self {
        let height = |index: u32| {
            let share = UVec2::new(index % HILL_PIXELS, index / HILL_PIXELS).as_vec2() / HILL_PIXELS as f32;
            // Noise has a top or a bottom at about every node. The shifts keep the octaves' nodes apart.
            let octave = |(cells, weight, layer): (i32, f32, f32)| {
                let period = cells * count;
                weight * noise((share * period.as_vec2() + 0.37 * layer).extend(layer), period.extend(8))
            };
            [(2, 1.0, 0.0), (3, 0.5, 1.0), (7, 0.13, 2.0), (16, 0.03, 3.0)].map(octave).iter().sum::<f32>()
        };
        let heights: Vec<f32> = (0..HILL_PIXELS.pow(2)).map(height).collect();
        let (low, high) = heights.iter().fold((f32::MAX, f32::MIN), |(low, high), own| (low.min(*own), high.max(*own)));
        let values = heights.iter().map(|height| ((height - low) / (high - low) * f32::from(u16::MAX)).round() as u16);
        Self::new(UVec2::splat(HILL_PIXELS), values.collect())
    }

    #[cfg(not(feature = "formats"))]
    pub fn read(_: &ImageFile) -> Result<Self, String> {
        Err("this build cannot read images; turn on the Cargo feature `formats`".into())
    }

    #[cfg(feature = "formats")]
    pub fn read(ImageFile(file): &ImageFile) -> Result<Self, String> {
        const MAX_SIDE: u32 = 4097;
        let image = super::picture::read_picture(file, "image", MAX_SIDE)?;
        let size = UVec2::new(image.width(), image.height());
        let values = image.into_luma16().into_raw();
        if values.iter().all(|value| *value == values[0]) {
            return Err("it is all of one shade, so it has no hills; for a flat ground, give `height` alone".into());
        }
        Ok(Self::new(size, values))
    }

    /// A pixel, the next in its row, and the two below those. The first of a row or a column is next to the last.
    pub fn cell(&self, pixel: UVec2) -> [u16; 4] {
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| {
            let own = (pixel + step) % self.size;
            self.values[(own.x + self.size.x * own.y) as usize]
        })
    }

    pub fn cells(&self) -> impl Iterator<Item = [u16; 4]> {
        (0..self.size.y).flat_map(move |row| (0..self.size.x).map(move |column| self.cell(UVec2::new(column, row))))
    }
}
