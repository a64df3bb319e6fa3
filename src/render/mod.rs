//! Draws a simulation into any texture view. The window and `stormo render` share all of it.

mod animals;
mod bodies;
mod brush;
mod camera;
mod cast;
mod cull;
mod film;
mod layers;
mod lines;
mod medium;
mod obstacles;
pub(crate) mod palette;
mod picker;
mod picture;
mod rig;
mod screen;
mod spotter;
mod style;
mod textures;
mod view;

pub(crate) use bodies::Sculpture;
pub(crate) use camera::{Camera, Ray, Shot};
pub(crate) use cast::Cast;
pub(crate) use film::{Film, snapped};
pub(crate) use picker::Picking;
pub(crate) use picture::{Picture, Pixels};
pub(crate) use rig::Rig;
pub(crate) use screen::begin_pass;
pub(crate) use spotter::{Sighting, Spotter};
pub(crate) use style::Style;
pub(crate) use view::attitude;

use self::animals::Animals;
use self::cull::Cull;
use self::layers::Layers;
use self::lines::Lines;
use self::medium::Medium;
use self::screen::Screen;
use self::view::View;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::measure::Inspector;
use crate::sim::Simulation;

/// In pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    /// Of a picture or a window.
    pub const MAX_SIDE: u32 = 16_384;

    pub fn aspect(self) -> f32 {
        self.width.max(1) as f32 / self.height.max(1) as f32
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}

/// One drawing of the run. A picture is the mean of one or more.
#[derive(Clone, Copy)]
pub(crate) struct Exposure {
    /// From 0 at the state before the last step to 1 at the newest.
    pub blend: f32,
    /// From 0. They are drawn in order, and the last one makes the picture.
    pub index: u32,
    pub count: u32,
}

impl Exposure {
    pub fn single(blend: f32) -> Self {
        Self { blend, index: 0, count: 1 }
    }
}

/// Draws one simulation in one style. A change of its counts, or of what its groups are to the picture, needs a new one.
pub(crate) struct Renderer {
    pub style: Style,
    pub cast: Cast,
    pub spotter: Spotter,
    /// Once a boid has been highlighted.
    pub inspector: Option<Inspector>,
    /// Whether the highlight and the groups have been found for the next drawing.
    has_searched: bool,
    gpu: Gpu,
    view: wgpu::Buffer,
    cull: Cull,
    animals: Animals,
    medium: Medium,
    screen: Screen,
    layers: Option<Layers>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, simulation: &Simulation, cast: Cast, style: Style) -> Self {
        let view = gpu.uniform::<View>("view");
        let cull = Cull::new(gpu, simulation, style, &view, &cast);
        let animals = Animals::new(gpu, style, &view, &cast, &cull);
        let (screen, spotter) = (Screen::new(gpu, style, simulation.variant.flat), Spotter::new(gpu, simulation));
        Self {
            style,
            cast,
            spotter,
            inspector: None,
            has_searched: false,
            gpu: gpu.clone(),
            view,
            cull,
            animals,
            medium: Medium::default(),
            screen,
            layers: None,
        }
    }

    /// Finds the highlighted boid's neighbors and the groups. The next drawing shows neither without this.
    pub fn search(&mut self, simulation: &mut Simulation) -> Result<()> {
        if let Some(id) = simulation.scene().look.highlight {
            self.inspector.get_or_insert_with(|| Inspector::new(&self.gpu, simulation)).inspect(simulation, id)?;
        }
        self.cull.groups.iter().try_for_each(|groups| groups.find(simulation)).map(|()| self.has_searched = true)
    }

    /// One call to a submission.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        camera: &Camera,
        exposure: Exposure,
        target: &wgpu::TextureView,
    ) {
        let size = Size { width: target.texture().width(), height: target.texture().height() };
        let is_summed = exposure.count > 1;
        self.layers.take_if(|layers| layers.size != size || layers.sums.is_some() != is_summed);
        let layers = self.layers.get_or_insert_with(|| Layers::new(&self.gpu, self.style, size, is_summed));
        self.gpu.write(&self.view, &[View::new(simulation, camera, exposure, size, self.style, &self.cast)]);
        if camera.is_mounted() {
            self.spotter.carry_eye(encoder, simulation, camera, exposure.blend, &self.view);
        }
        let has_searched = std::mem::take(&mut self.has_searched);
        let highlight = simulation.scene().look.highlight.filter(|_| has_searched);
        self.cull
            .groups
            .iter()
            .filter(|_| !has_searched)
            .for_each(|groups| encoder.clear_buffer(&groups.names, 0, None));
        self.cull.record(encoder, simulation);
        self.medium.trace(&self.gpu, encoder, simulation);

        let mut pass = layers.begin_animals(encoder);
        obstacles::draw(&self.gpu, self.style, &self.view, &mut pass, simulation, camera);
        let lines = Lines { gpu: &self.gpu, style: self.style, view: &self.view, simulation };
        if !self.style.is_transparent {
            self.medium.draw(&self.gpu, self.style, &self.view, &mut pass, simulation);
        }
        self.animals.draw(&mut pass, &self.cast, &self.cull);
        lines.draw_trails(&mut pass);
        self.inspector
            .iter()
            .filter(|_| highlight.is_some())
            .for_each(|inspector| lines.draw_highlight(&mut pass, inspector));
        drop(pass);
        self.screen.record(encoder, &self.view, layers, camera.view(), exposure, target);
    }
}
