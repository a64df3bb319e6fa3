//! The passes for compositing: at the middle of each pixel, how deep the picture is, which animal is there, and how that
//! point moves.

use glam::{Vec2, Vec3};

use super::animals::Animals;
use super::camera::Shot;
use super::cull::Cull;
use super::offscreen::{Offscreen, Texels};
use super::pipeline::LayerPass;
use super::style::{Canvas, Style};
use super::{Meshes, Size, layers};
use crate::error::Result;
use crate::flock::Flock;
use crate::gpu::{Kernel, Pending};
use crate::scene::World;
use crate::shaders::Buffer;
use crate::shaders::flock::boid::MAX_PREDATORS;
use crate::shaders::render::view::{self, View};
use crate::shaders::render::{bins, list_identities};

/// The depth of the backdrop. It is finite, since compositors do sums with it.
const FAR: f32 = 1e10;

/// As shaders/render/list_identities.wgsl writes it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Identity {
    velocity: Vec3,
    id: u32,
}

/// On their way to the CPU.
pub(crate) struct PendingPasses {
    size: Size,
    world: World,
    view: Pending<View>,
    /// As the depth buffer has them: the view's `near` over the depth.
    nearness: Texels<f32>,
    identities: Texels<Identity>,
}

/// Each in rows from the top.
pub(crate) struct Passes {
    /// In meters along the line of sight.
    pub depths: Vec<f32>,
    /// 0 for no animal, a boid's id plus 1, or the complement of a predator's id.
    pub ids: Vec<u32>,
    /// In pixels, rightward and upward.
    pub motions: Vec<Vec2>,
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: &wgpu::TextureView,
    depth: &wgpu::TextureView,
    load_depth: wgpu::LoadOp<f32>,
) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations { load: load_depth, store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

impl PendingPasses {
    /// The animals must have been culled for the view.
    pub(super) fn draw(
        flock: &Flock,
        mut style: Style,
        size: Size,
        view: &Buffer<View>,
        (meshes, cull): (&Meshes, &Cull),
        draw_scenery: impl FnOnce(&mut LayerPass<'_>),
    ) -> Self {
        let gpu = &flock.gpu;
        let identities = &gpu.storage("identities", flock.slots() + MAX_PREDATORS);
        let bindings = flock.buffers.bindings().with(view::Bindings { view });
        let own = (bindings.clone())
            .with(bins::Bindings { members: &cull.members, counts: &cull.counts })
            .with(list_identities::Bindings { placements: &cull.placements, identities });
        gpu.dispatch([&Kernel::new(gpu, list_identities::MAIN, &own).on(flock.slots())]);

        (style.canvas, style.is_transparent) = (Canvas::Depth, true);
        let (unused, depth) =
            (Offscreen::in_format(gpu, size, style.layer_format()), Offscreen::in_format(gpu, size, layers::DEPTH));
        gpu.submit(|encoder| {
            let pass = begin(encoder, &unused.target, &depth.target, wgpu::LoadOp::Clear(0.0));
            draw_scenery(&mut LayerPass { pass, gpu, style, bindings });
        });
        style.canvas = Canvas::Identities;
        let (animals, identified) = (
            Animals::identified(gpu, style, view, meshes, cull, identities),
            Offscreen::in_format(gpu, size, style.layer_format()),
        );
        gpu.submit(|encoder| {
            animals.draw(
                &mut begin(encoder, &identified.target, &depth.target, wgpu::LoadOp::Load),
                meshes,
                cull,
                true,
            );
        });
        let world = flock.scene.world.clone();
        Self { size, world, view: gpu.request(view, 1), nearness: depth.texels(), identities: identified.texels() }
    }

    /// The motions are those of the next `seconds`, if each animal keeps its velocity. `shots` has the camera now and then.
    pub fn wait(self, [now, then]: [Shot; 2], seconds: f32) -> Result<Passes> {
        let (near, identities) = (self.view.wait()?[0].near, self.identities.wait()?);
        let depths: Vec<f32> = self.nearness.wait()?.into_iter().map(|nearness| (near / nearness).min(FAR)).collect();
        let pixels = Vec2::new(self.size.width as f32, self.size.height as f32);
        let eye_move = self.world.short_way(then.eye - now.eye);
        let motion = |((depth, identity), index): ((&f32, &Identity), u32)| {
            let from_corner = Vec2::new((index % self.size.width) as f32, (index / self.size.width) as f32) + 0.5;
            let place = (from_corner - 0.5 * pixels) * Vec2::new(1.0, -1.0);
            let offset = now.axes * (place * now.picture_height / pixels.y).extend(-1.0) * *depth;
            let later = then.axes.transpose() * (offset + identity.velocity * seconds - eye_move);
            // What passes the eye has no later place in the picture, and is taken to stop just before it.
            later.truncate() / (-later.z).max(near) * pixels.y / then.picture_height - place
        };
        let motions = depths.iter().zip(&identities).zip(0..).map(motion).collect();
        Ok(Passes { motions, ids: identities.iter().map(|identity| identity.id).collect(), depths })
    }
}
