//! Makes a body, at each level of detail, from a user's model.

mod bake;
mod collapses;
mod keys;
mod simplify;

use glam::{Vec2, Vec3};

use self::bake::{Baked, Pose, bake};
use self::collapses::Collapses;
pub(crate) use self::keys::Key;
use self::keys::add_keys;
use self::simplify::Simplified;
use super::{Levels, Outline};
use crate::error::{Error, Result};
use crate::mesh::body::{Mesh, Skin};
use crate::mesh::glb::Model;
use crate::mesh::texture::{Texture, texel_near};
use crate::message::brief;
use crate::scene::{ModelSettings, Stroke};
use crate::shaders::render::model::MAX_TEXTURES;

/// The x coordinates of the joints in a model's wings, as shares of half its width.
const SHOULDER: f32 = 0.14;
const WRIST: f32 = 0.45;
/// A model is drawn in full detail from the size at which it has a pixel for each triangle. That size, in pixels, is
/// clamped to this range.
const FINE_PIXELS: [f32; 2] = [24.0, 160.0];
/// A simpler mesh has a triangle for each so many square pixels of the largest square that it is drawn in.
const PIXELS_PER_TRIANGLE: f32 = 4.0;
const FEWEST_TRIANGLES: usize = 48;
/// A simpler mesh is stretched to cover as much as the fine one. If it would then be wider or higher by more than this
/// share of the body's greatest dimension, it gets more triangles.
const MOST_OVERHANG: f32 = 0.1;
/// How many frames of an animation, beside the neutral pose, decide which edges are collapsed first.
const COLLAPSE_FRAMES: usize = 3;
/// The levels of an animated model are matched in size this many times in its cycle.
const MATCHES: usize = 8;
/// About how much of its time a bird spends gliding.
const GLIDING_SHARE: f32 = 0.4;

/// What the shaders read beside the meshes, for all of a scene's models.
#[derive(Default)]
pub(crate) struct ModelData {
    pub textures: Vec<Texture>,
    pub keys: Vec<Key>,
}

/// A model of length 1 about the origin, with its nose toward +z.
pub(super) struct ModelBody {
    /// In its neutral pose, with each triangle listed once.
    pub mesh: Mesh,
    pub textures: Vec<Texture>,
    pub clip_names: Vec<String>,
    /// How the shader is to bend it. One that has an animation of its own is rigid.
    pub stroke: Stroke,
    baked: Baked,
    half_width: f32,
    /// Whether it flaps, by its own animation or by the shader's.
    flies: bool,
}

fn posed(mesh: &Mesh, pose: &Pose) -> Mesh {
    let mut mesh = mesh.clone();
    for (vertex, point) in mesh.vertices.iter_mut().zip(pose) {
        (vertex.position, vertex.normal) = (point.position, point.normal);
    }
    mesh
}

impl ModelBody {
    pub fn read(settings: &ModelSettings<'_>) -> Result<Self> {
        let file_error = |why: String| Error::file(brief(&format!("{}: {why}", settings.file.path.display())));
        let model = Model::read(settings).map_err(file_error)?;
        let baked = bake(&model, settings).map_err(file_error)?;
        let mesh = posed(&model.mesh, &baked.neutral);
        Ok(Self {
            half_width: mesh.half_size().x,
            mesh,
            textures: model.textures,
            clip_names: model.clip_names,
            stroke: if baked.frames.is_empty() { settings.stroke } else { Stroke::Rigid },
            baked,
            flies: settings.stroke == Stroke::Flap,
        })
    }

    /// Its mesh in full detail. Its textures and its animation are added to `data`.
    pub fn fine(&self, data: &mut ModelData) -> Result<Mesh> {
        if data.textures.len() + self.textures.len() > MAX_TEXTURES as usize {
            let why = format!("a scene's models may have at most {MAX_TEXTURES} textures in all; bake some together");
            return Err(Error::limit(why));
        }
        let mut fine = self.drawable(&self.mesh, &self.baked.neutral);
        let textured = fine.vertices.iter_mut().filter(|vertex| vertex.skin >= Skin::FirstTexture as u8);
        textured.for_each(|vertex| vertex.skin += data.textures.len() as u8);
        data.textures.extend_from_slice(&self.textures);
        add_keys(&mut fine, &self.baked.frames, &mut data.keys)?;
        Ok(fine)
    }

    pub fn levels(&self, data: &mut ModelData) -> Result<Levels> {
        let (fine, solid) = (self.fine(data)?, self.solid_share());
        let outline_of = |pose: &Pose| {
            let outline = Outline::of(&self.drawable(&self.mesh, pose));
            Outline { area: outline.area * solid, wing_area: outline.wing_area * solid, ..outline }
        };
        let neutral = outline_of(&self.baked.neutral);
        let moving: Vec<Outline> = matched_frames(&self.baked.frames).map(outline_of).collect();

        let fine_pixels = (self.mesh.triangles.len() as f32).sqrt().clamp(FINE_PIXELS[0], FINE_PIXELS[1]);
        let mesh_pixels = Vec2::new(fine_pixels, 2.5 * fine_pixels.sqrt());
        let frames = self.baked.frames.iter().step_by(self.baked.frames.len().div_ceil(COLLAPSE_FRAMES).max(1));
        let collapses = Collapses::new(&self.mesh.triangles, &Vec::from_iter(frames.chain([&self.baked.neutral])));
        let [medium, coarse] = mesh_pixels.to_array().map(|pixels| {
            let (simple, mut mesh) = self.simplify(&collapses, pixels, &neutral);
            add_keys(&mut mesh, &self.frames_of(&simple, &moving), &mut data.keys).map(|()| mesh)
        });
        let (medium, coarse) = (medium?, coarse?);
        let outline = Outline { paints: Outline::of(&medium).paints, ..self.mean_outline(neutral, &moving) };
        // Only the fine mesh has textures. Fins that are cut out by alpha would turn solid without them, so such a
        // model is never simplified.
        let mesh_pixels = if solid < 0.95 { Vec2::ZERO } else { mesh_pixels };
        Ok(Levels { meshes: [fine, medium, coarse], outline, mesh_pixels })
    }

    /// A mesh for sizes of up to so many pixels, and that mesh in its neutral pose, whose outline is to be `neutral`.
    fn simplify(&self, collapses: &Collapses, pixels: f32, neutral: &Outline) -> (Simplified, Mesh) {
        let mut most_triangles = ((pixels * pixels / PIXELS_PER_TRIANGLE) as usize).max(FEWEST_TRIANGLES);
        loop {
            let simple = Simplified::new(&self.mesh, &self.textures, collapses, most_triangles);
            let mut mesh = self.drawable(&simple.mesh, &simple.pose(&self.baked.neutral));
            neutral.stretch_to_match(&mut mesh);
            let overhang = (mesh.half_size() - neutral.half_size).abs().max_element() / neutral.half_size.max_element();
            if overhang <= MOST_OVERHANG || most_triangles >= self.mesh.triangles.len() {
                return (simple, mesh);
            }
            most_triangles += most_triangles / 2;
        }
    }

    /// The animation of a simpler mesh. `moving` has the fine mesh's outlines in the `matched_frames`.
    fn frames_of(&self, simple: &Simplified, moving: &[Outline]) -> Vec<Pose> {
        // What a simple mesh lacks in a wing is width while the wing is level, and height while it is raised.
        let stretch_for = |(pose, outline): (&Pose, &Outline)| {
            let mut mesh = self.drawable(&simple.mesh, pose);
            let before = mesh.half_size();
            outline.stretch_to_match(&mut mesh);
            (mesh.half_size() + 1e-9) / (before + 1e-9)
        };
        let mut frames: Vec<Pose> = self.baked.frames.iter().map(|frame| simple.pose(frame)).collect();
        let stretches: Vec<Vec3> = matched_frames(&frames).zip(moving).map(stretch_for).collect();
        let frame_count = frames.len().saturating_sub(1);
        for (index, frame) in frames.iter_mut().enumerate() {
            let place = (index * MATCHES) as f32 / frame_count as f32;
            let before = (place as usize).min(MATCHES - 1);
            let stretch = stretches[before].lerp(stretches[before + 1], place - before as f32);
            frame.iter_mut().for_each(|point| point.position *= stretch);
        }
        frames
    }

    /// A splat cannot play an animation, and so has the size that the body has on average.
    fn mean_outline(&self, neutral: Outline, moving: &[Outline]) -> Outline {
        let Some((_, cycle)) = moving.split_first() else { return neutral };
        let neutral_share = if self.flies { GLIDING_SHARE } else { 0.0 };
        let mean = |of: fn(&Outline) -> Vec3| {
            (cycle.iter().map(of).sum::<Vec3>() / cycle.len() as f32).lerp(of(&neutral), neutral_share)
        };
        Outline { area: mean(|outline| outline.area), half_size: mean(|outline| outline.half_size), ..neutral }
    }

    /// A mesh in a pose, with joints in its wings if it is to flap, and with both faces of each triangle.
    fn drawable(&self, mesh: &Mesh, pose: &Pose) -> Mesh {
        let (mut mesh, has_wings) = (posed(mesh, pose), self.stroke == Stroke::Flap);
        for vertex in &mut mesh.vertices {
            vertex.wing = vertex.position.x.abs() - SHOULDER * self.half_width;
            vertex.wrist = (WRIST - SHOULDER) * self.half_width;
            if !has_wings {
                // Its own animation does all but close its wings when it perches.
                if self.flies {
                    vertex.pose_wing();
                }
                vertex.wing = -1.0;
            }
            // Many models have fins that are a single sheet, but do not mark them as double-sided.
            vertex.is_sheet = 1;
        }
        mesh.triangles = mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [a, c, b]]).collect();
        mesh
    }

    /// The share of its surface that the alpha of its textures does not cut out.
    fn solid_share(&self) -> f32 {
        let (mut clear, mut total) = (0.0, 1e-12);
        for (a, b, c) in self.mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b, c), (b, c, a), (c, a, b)]) {
            let area = self.mesh.normal([a, b, c]).length();
            clear += area * (1.0 - texel_near(self.mesh.corners([a, b, c]), &self.textures).w);
            total += area;
        }
        1.0 - clear / total
    }
}

/// The first frame, the last, and those between at which the levels are matched in size.
fn matched_frames(frames: &[Pose]) -> impl Iterator<Item = &Pose> {
    (0..=MATCHES).filter_map(|step| frames.get(step * frames.len().saturating_sub(1) / MATCHES))
}
