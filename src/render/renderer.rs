//! Draws one frame: it culls the boids, draws the foreground layer, and lays that over the backdrop.

use super::animals::Animals;
use super::camera::Camera;
use super::cull::Cull;
use super::exposure::Exposure;
use super::finder::AnimalFinder;
use super::flow::Streaks;
use super::layers::Layers;
use super::meshes::Meshes;
use super::passes::PendingPasses;
use super::pipeline::LayerPass;
use super::screen::Screen;
use super::size::Size;
use super::style::Style;
use super::{dimming, ground, haze, lines, scenery, splats};
use crate::error::Result;
use crate::flock::Flock;
use crate::gpu::{Dispatch, dispatch_all};
use crate::measure::{GroupNames, Inspector};
use crate::scene::{ColorBy, Scene};
use crate::search::Search;
use crate::shaders::Buffer;
use crate::shaders::render::view::{self, View};

/// Draws one flock in one style. `Change::renderer` says which edits need a new one.
pub(crate) struct Renderer {
    pub style: Style,
    pub meshes: Meshes,
    pub finder: AnimalFinder,
    /// Made when a boid is first highlighted.
    pub inspector: Option<Inspector>,
    /// Made when the boids are first colored by group.
    group_names: Option<GroupNames>,
    /// Whether `search` has been called since the last drawing.
    has_searched: bool,
    view: Buffer<View>,
    cull: Cull,
    animals: Animals,
    streaks: Streaks,
    screen: Screen,
    layers: Option<Layers>,
    /// Bound to those layers.
    adding_splats: Option<Dispatch>,
}

impl Renderer {
    pub fn new(flock: &Flock, meshes: Meshes, style: Style) -> Self {
        let view = flock.gpu.uniform("view");
        let cull = Cull::new(flock, style, &view, &meshes);
        Self {
            animals: Animals::new(&flock.gpu, style, &view, &meshes, &cull),
            screen: Screen::new(&flock.gpu, style, &flock.scene),
            finder: AnimalFinder::new(flock),
            style,
            meshes,
            inspector: None,
            group_names: None,
            has_searched: false,
            view,
            cull,
            streaks: Streaks::default(),
            layers: None,
            adding_splats: None,
        }
    }

    /// Makes it again for a flock that has changed. It keeps the exposures of a picture that is under way.
    pub fn renew(&mut self, flock: &Flock) {
        let layers = self.layers.take();
        *self = Self::new(flock, self.meshes.clone(), self.style);
        self.adding_splats = layers.as_ref().and_then(|layers| splats::adding(flock, &self.view, &self.cull, layers));
        self.layers = layers;
    }

    pub(super) fn passes(&self, flock: &Flock, camera: &Camera, blend: f32, size: Size) -> PendingPasses {
        let mut scale = 0.0;
        flock.gpu.submit(|encoder| {
            scale = self.record_view(encoder, flock, camera, Exposure::single(blend), size);
            self.cull.record(encoder);
        });
        PendingPasses::draw(flock, self.style, size, &self.view, (&self.meshes, &self.cull), |layer| {
            scenery::draw(layer, flock, camera, scale, |_| {});
        })
    }

    /// Sends the view to the GPU, and returns its scale.
    fn record_view(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        flock: &Flock,
        camera: &Camera,
        exposure: Exposure,
        size: Size,
    ) -> f32 {
        let view = View::new(flock, camera, exposure, size, self.style, &self.meshes);
        flock.gpu.write(&self.view, &[view]);
        if camera.is_mounted() {
            self.finder.move_eye(encoder, flock, camera, exposure.blend, &self.view);
        }
        view.scale
    }

    /// Whether a scene shows anything that takes a neighbor search: a highlighted boid, or the groups.
    pub fn needs_search(scene: &Scene) -> bool {
        scene.look.highlight.is_some() || scene.look.color_by == ColorBy::Group
    }

    /// Finds the highlighted boid's neighbors, and the groups. Without this, the next drawing shows neither.
    pub fn search(&mut self, search: &mut Search<'_>) -> Result<()> {
        if let Some(id) = search.flock.scene.look.highlight {
            self.inspector.get_or_insert_with(|| Inspector::new(&search.flock)).inspect(search, id)?;
        }
        if search.flock.scene.look.color_by == ColorBy::Group {
            self.group_names.get_or_insert_with(|| GroupNames::new(search, &self.cull.color_values)).find(search)?;
        }
        self.has_searched = true;
        Ok(())
    }

    /// Call it at most once for each submission, since it writes its uniforms through the queue.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        flock: &Flock,
        camera: &Camera,
        exposure: Exposure,
        target: &wgpu::TextureView,
    ) {
        let (gpu, style, look) = (&flock.gpu, self.style, &flock.scene.look);
        let size = Size { width: target.texture().width(), height: target.texture().height() };
        let scale = self.record_view(encoder, flock, camera, exposure, size);
        let (is_summed, sums_splats) = (exposure.count > 1, splats::are_summed(flock, size));
        self.layers
            .take_if(|old| (old.size, old.sums.is_some(), old.splat_sums.is_some()) != (size, is_summed, sums_splats));
        let layers = self.layers.get_or_insert_with(|| {
            let layers =
                Layers::new(gpu, style, size, is_summed, sums_splats).with_picture(gpu, self.meshes.picture.as_deref());
            self.adding_splats = splats::adding(flock, &self.view, &self.cull, &layers);
            layers
        });

        let has_searched = std::mem::take(&mut self.has_searched);
        if !has_searched && look.color_by == ColorBy::Group {
            // The names from an earlier state would color the wrong boids.
            encoder.clear_buffer(&self.cull.color_values, 0, None);
        }
        self.cull.record(encoder);
        let inspector = self.inspector.as_ref().filter(|_| has_searched && look.highlight.is_some());
        if let Some(inspector) = inspector {
            dimming::record(encoder, flock, &self.view, &self.cull, inspector);
        }
        if !style.is_transparent {
            self.streaks.trace(encoder, flock);
        }

        let bindings = flock.buffers.bindings().with(view::Bindings { view: &self.view });
        let mut layer = LayerPass { pass: layers.begin_foreground(encoder), gpu, style, bindings };
        scenery::draw(&mut layer, flock, camera, scale, |layer| {
            if !style.is_transparent {
                ground::draw_shadows(layer, flock, &self.meshes, &self.cull);
            }
        });
        if !style.is_transparent {
            self.streaks.draw(&mut layer);
            haze::draw(&mut layer, flock);
        }
        self.animals.draw(&mut layer.pass, &self.meshes, &self.cull, !sums_splats);
        if let Some(trails) = &flock.trails {
            lines::draw_trails(&mut layer, trails);
        }
        if let Some(inspector) = inspector {
            lines::draw_highlight(&mut layer, inspector);
        }
        drop(layer);
        if let Some(sums) = &layers.splat_sums {
            encoder.clear_buffer(&sums.buffer, 0, None);
            dispatch_all(&mut encoder.begin_compute_pass(&Default::default()), &self.adding_splats);
        }
        self.screen.record(encoder, &self.view, layers, camera.viewpoint(), exposure, target);
    }
}
