//! A scene's ground. shaders/flock/ground.wgsl gives the same heights.

use std::sync::Arc;

use glam::{DVec3, FloatExt, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::height_map::HeightMap;
use super::{Corner, Geometry, mesh_error};
use crate::error::Result;
use crate::scene::{ImageFile, Scene};
use crate::shaders::flock::params::Ground;

/// Along each side of the mesh that other programs are given.
const MOST_EXPORTED_CELLS: u32 = 512;
const SOIL: Vec3 = Vec3::new(0.2, 0.18, 0.08);

/// What a map was made from.
#[derive(Clone, PartialEq)]
enum Maker {
    Image(ImageFile),
    Hills(glam::IVec2),
}

/// Its positions count from the origin that it was made for. Clones share the map.
#[derive(Clone)]
pub(crate) struct Terrain {
    pub on_gpu: Ground,
    /// `None` for a flat ground.
    map: Option<(Maker, Arc<HeightMap>)>,
}

impl Maker {
    fn of(scene: &Scene) -> Option<Self> {
        let hills = scene.hills_across().map(|count| Self::Hills(count.as_ivec2()));
        hills.or_else(|| scene.ground.image.clone().map(Self::Image))
    }

    fn make(&self) -> Result<HeightMap> {
        match self {
            Self::Image(image) => HeightMap::read(image).map_err(|why| mesh_error(&image.0, &why)),
            Self::Hills(count) => Ok(HeightMap::of_hills(*count)),
        }
    }
}

impl Terrain {
    /// `None` if the scene has no ground. It takes the map of `known` if that is the same, and otherwise makes or reads it.
    pub fn of(scene: &Scene, origin: DVec3, known: Option<&Self>) -> Result<Option<Self>> {
        let Some(base) = scene.ground_base() else { return Ok(None) };
        let map = match (Maker::of(scene), known.and_then(|known| known.map.as_ref())) {
            (Some(maker), Some(known)) if maker == known.0 => Some(known.clone()),
            (Some(maker), _) => Some((maker.clone(), Arc::new(maker.make()?))),
            (None, _) => None,
        };
        let (pixels, step, relief) = match &map {
            Some((_, map)) => (map.size, map.greatest_step / f32::from(u16::MAX), scene.ground.relief),
            None => (UVec2::ONE, Vec2::ZERO, 0.0),
        };
        let (size, base) = (scene.world.extent().xz(), (f64::from(base) - origin.y) as f32);
        let pixel_size = size / pixels.as_vec2();
        let first_pixel = ((0.5 * (pixel_size - size)).as_dvec2() - origin.xz()).as_vec2();
        let on_gpu = Ground {
            first_pixel,
            pixel_size,
            pixels,
            base,
            relief,
            steepest: (relief * step / pixel_size).length(),
            span: base.abs() + relief + if map.is_some() { (first_pixel.abs() + size).max_element() } else { 0.0 },
            repeats: scene.world.wraps().into(),
            ..Ground::default()
        };
        Ok(Some(Self { on_gpu, map }))
    }

    /// Whether the same texels serve both.
    pub fn has_map_of(&self, other: &Self) -> bool {
        let address = |terrain: &Self| terrain.map.as_ref().map(|(_, map)| Arc::as_ptr(map));
        address(self) == address(other)
    }

    /// As the shader reads them. A flat ground has none.
    pub fn texels(&self) -> Option<Vec<[[u16; 4]; 2]>> {
        let (_, map) = self.map.as_ref()?;
        let mut cells = map.cells();
        Some(std::iter::from_fn(|| Some([cells.next()?, cells.next().unwrap_or_default()])).collect())
    }

    /// At a place's x and z.
    pub fn height_at(&self, place: Vec2) -> f32 {
        let Ground { first_pixel, pixel_size, pixels, base, relief, repeats, .. } = self.on_gpu;
        let Some((_, map)) = &self.map else { return base };
        let (coords, size) = ((place - first_pixel) / pixel_size, pixels.as_vec2());
        let folded = coords - 2.0 * size * ((coords + 0.5) / (2.0 * size)).round();
        let coords = if repeats != 0 {
            coords.rem_euclid(size)
        } else {
            folded.max(-1.0 - folded).clamp(Vec2::ZERO, size - 1.0)
        };
        let pixel = coords.as_uvec2().min(pixels - 1);
        let (share, [own, right, below, across]) = (coords - pixel.as_vec2(), map.cell(pixel).map(f32::from));
        base + relief * own.lerp(below, share.y).lerp(right.lerp(across, share.y), share.x) / f32::from(u16::MAX)
    }

    /// The rise for each meter along x and along z, over a span that is centered on a place.
    pub fn slope_at(&self, place: Vec2, span: f32) -> Vec2 {
        let rise = |axis: Vec2| self.height_at(place + 0.5 * span * axis) - self.height_at(place - 0.5 * span * axis);
        Vec2::from(Vec2::AXES.map(rise)) / span
    }

    /// The part that is within the world.
    pub fn geometry(&self) -> Geometry {
        let Ground { first_pixel, pixel_size, pixels, .. } = self.on_gpu;
        // Twice as many cells as pixels put a corner on the middle of each.
        let cells = (2 * pixels).min(UVec2::splat(MOST_EXPORTED_CELLS));
        let (low, cell_size) = (first_pixel - 0.5 * pixel_size, pixel_size * pixels.as_vec2() / cells.as_vec2());
        let mut geometry = Geometry::default();
        geometry.add_grid(cells, |node| {
            let place = low + node.as_vec2() * cell_size;
            let slope = self.slope_at(place, cell_size.min_element());
            let normal = Vec3::new(-slope.x, 1.0, -slope.y).normalize();
            Corner { position: Vec3::new(place.x, self.height_at(place), place.y), normal, color: SOIL }
        });
        geometry
    }
}

impl std::fmt::Debug for Terrain {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "ground from {} m up", self.on_gpu.base)
    }
}
