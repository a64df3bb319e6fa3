//! Draws a simulation into any texture view. The window and `stormo render` share all of it.

mod animals;
mod bodies;
mod camera;
mod cast;
mod composite;
mod cull;
mod layer;
mod picture;
mod view;

pub(crate) use camera::Camera;
pub(crate) use composite::begin_pass;
pub(crate) use picture::Picture;

use self::animals::Animals;
use self::cast::Cast;
use self::composite::Composite;
use self::cull::Cull;
use self::layer::Layer;
use self::view::View;
use crate::gpu::{Gpu, KernelSpec};
use crate::scene::Backdrop;
use crate::sim::Simulation;

/// In pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub fn aspect(self) -> f32 {
        self.width.max(1) as f32 / self.height.max(1) as f32
    }
}

/// Draws one simulation, with the bodies and the backdrop that it had when the renderer was made.
pub(crate) struct Renderer {
    gpu: Gpu,
    view: wgpu::Buffer,
    cast: Cast,
    cull: Cull,
    animals: Animals,
    composite: Composite,
    layer: Option<Layer>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, simulation: &Simulation, format: wgpu::TextureFormat) -> Self {
        let backdrop = simulation.scene().look.backdrop;
        let view = gpu.uniform::<View>("view");
        let cast = Cast::new(gpu, simulation.scene());
        let cull = Cull::new(gpu, simulation, &view, &cast);
        let animals = Animals::new(gpu, backdrop, &view, &cull);
        let composite = Composite::new(gpu, backdrop, format);
        Self { gpu: gpu.clone(), view, cast, cull, animals, composite, layer: None }
    }

    /// Draws `blend` of the way from the state before the last step to the newest. One call to a submission.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        camera: &Camera,
        blend: f32,
        target: &wgpu::TextureView,
    ) {
        let size = Size { width: target.texture().width(), height: target.texture().height() };
        self.layer.take_if(|layer| layer.size != size);
        let layer = self.layer.get_or_insert_with(|| Layer::new(&self.gpu, size));
        let view = View::new(simulation, camera, blend, size, &self.cast.looks, self.cast.bin_count());
        self.gpu.write(&self.view, &[view]);
        self.cull.record(encoder, simulation);
        self.animals.record(encoder, layer, &self.cast, &self.cull);
        self.composite.record(&self.gpu, encoder, &self.view, layer, target);
    }
}

/// Compiles a shader for one backdrop's light.
fn lit(spec: KernelSpec, backdrop: Backdrop) -> KernelSpec {
    spec.switch("WATER", backdrop == Backdrop::Water).switch("DUSK", backdrop == Backdrop::Dusk)
}
