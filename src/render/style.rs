//! What a renderer's pipelines are made for, and what each quality costs.

use wgpu::TextureFormat;

use crate::gpu::{Gpu, PipelineSpec};
use crate::scene::{Backdrop, Look, Quality};
use crate::shaders::render::light::{DAY, DUSK, NIGHT, WATER};
use crate::shaders::render::near_shadow::NEAR_SHADOWS;
use crate::shaders::render::tone::DITHERS;
use crate::shaders::render::view::ROLLS_LOOPS;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Style {
    pub backdrop: Backdrop,
    /// Never `Auto`.
    pub quality: Quality,
    /// The animals alone, with straight alpha.
    pub is_transparent: bool,
    /// Whether the picture is read back as floats, and so needs no noise to hide the steps between 8-bit levels.
    pub is_deep: bool,
    pub(super) canvas: Canvas,
    /// Whether the user's own picture takes the backdrop's place.
    has_picture: bool,
    rolls_loops: bool,
}

/// What the foreground is drawn on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Canvas {
    Layer,
    /// For the passes, with one sample to a pixel: the scenery, of which only the depth is kept, and then the animals.
    Depth,
    Identities,
}

impl Style {
    /// For the viewer, which must keep up. `auto` is the quality that it can afford.
    pub fn live(look: &Look, gpu: &Gpu, auto: Quality) -> Self {
        Self::new(look, gpu, auto, false)
    }

    /// For files, which are worth the wait.
    pub fn filmed(look: &Look, gpu: &Gpu, is_transparent: bool) -> Self {
        Self::new(look, gpu, Quality::High, is_transparent)
    }

    fn new(look: &Look, gpu: &Gpu, auto: Quality, is_transparent: bool) -> Self {
        let quality = if look.quality == Quality::Auto { auto } else { look.quality };
        // DirectX compiles with FXC unless it finds DXC. That and a software driver are slow over unrolled loops.
        let may_use_fxc = gpu.adapter.get_info().backend == wgpu::Backend::Dx12;
        let rolls_loops = may_use_fxc || gpu.is_software() && !gpu.faults.inlines_uniforms && quality == Quality::Low;
        let (backdrop, has_picture) = (look.backdrop, look.picture.is_some());
        Self { backdrop, quality, is_transparent, is_deep: false, canvas: Canvas::Layer, has_picture, rolls_loops }
    }

    fn by_quality<T>(self, [low, medium, high]: [T; 3]) -> T {
        match self.quality {
            Quality::Low => low,
            Quality::Medium => medium,
            Quality::High | Quality::Auto => high,
        }
    }

    /// The picture's pixels along each side of one of the backdrop's.
    pub(super) fn backdrop_scale(self) -> u32 {
        if self.has_picture { 1 } else { self.by_quality([4, 2, 1]) }
    }

    /// Multiplies `look.detail`.
    pub(super) fn detail(self) -> f32 {
        self.by_quality([0.35, 0.7, 1.0])
    }

    /// Along each side of one of the grids that hills are drawn with.
    pub(super) fn ground_cells(self) -> u32 {
        self.by_quality([32, 64, 128])
    }

    pub(super) fn multisamples(self) -> u32 {
        if self.canvas == Canvas::Layer { self.by_quality([1, 4, 4]) } else { 1 }
    }

    pub(super) fn has_near_shadows(self) -> bool {
        self.by_quality([false, true, true])
    }

    /// The size in pixels below which a boid is only a splat. With no multisampling, meshes break up sooner.
    pub(super) fn splat_pixels(self) -> f32 {
        self.by_quality([7.6, 6.0, 6.0])
    }

    pub(super) fn layer_format(self) -> TextureFormat {
        match self.canvas {
            Canvas::Identities => TextureFormat::Rgba32Uint,
            _ if self.quality == Quality::Low && !self.is_deep => TextureFormat::Rgba8Unorm,
            _ => TextureFormat::Rgba16Float,
        }
    }

    pub(super) fn specks(self) -> u32 {
        if self.backdrop == Backdrop::Water && !self.is_transparent && !self.has_picture {
            self.by_quality([600, 3000, 3000])
        } else {
            0
        }
    }

    /// Compiles a shader for this style's light.
    pub(super) fn with_light(self, spec: PipelineSpec) -> PipelineSpec {
        let spec = spec.switch(ROLLS_LOOPS, self.rolls_loops).switch(NEAR_SHADOWS, self.has_near_shadows());
        let spec = spec.switch(DITHERS, !self.is_deep);
        let spec = spec.switch(NIGHT, self.backdrop == Backdrop::Night).switch(DAY, self.backdrop == Backdrop::Day);
        spec.switch(WATER, self.backdrop == Backdrop::Water).switch(DUSK, self.backdrop == Backdrop::Dusk)
    }
}
