//! A solid where its obstacle puts it.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::Form;
use crate::flock::Origin;
use crate::scene::{Scene, Shape};
use crate::shaders::flock::params::Solid;
use crate::shaders::flock::solids;

// The shaders tell shapes apart by these numbers.
const _: () = {
    assert!(Shape::Ball as u32 == solids::BALL && Shape::Box as u32 == solids::BOX);
    assert!(Shape::Cylinder as u32 == solids::CYLINDER && Shape::Mesh as u32 == solids::MESH);
};

/// How far a ray is followed before it is taken to have missed.
const MOST_STRIDES: u32 = 2000;

pub(crate) struct Placed {
    /// Its obstacle's position in the scene's list.
    pub index: usize,
    pub form: Arc<Form>,
    /// The same for all that share its form.
    pub form_number: usize,
    /// From its geometry to local coordinates.
    pub transform: Affine3A,
    pub on_gpu: Solid,
    is_flat: bool,
}

impl Placed {
    /// Of the obstacle at an index. `forms` are the scene's.
    pub(super) fn new(scene: &Scene, origin: Origin, index: usize, forms: &[Arc<Form>]) -> Self {
        let obstacle = &scene.obstacles[index];
        let form_number = forms.iter().position(|form| form.suits(obstacle)).expect("the forms are the scene's");
        let form = forms[form_number].clone();
        let first_texel = forms[..form_number].iter().filter_map(|form| Some(form.field.as_ref()?.cell_count())).sum();
        let (transform, rotation) = (obstacle.transform(origin.place(scene, obstacle.center)), obstacle.turn());
        let mut on_gpu = Solid {
            shape: obstacle.shape as u32,
            center: transform.translation.into(),
            half_size: obstacle.stretch(),
            x_axis: rotation * Vec3::X,
            y_axis: rotation * Vec3::Y,
            z_axis: rotation * Vec3::Z,
            side: if obstacle.inside { -1.0 } else { 1.0 },
            first_texel,
            ..Solid::default()
        };
        if let Some(field) = &form.field {
            (on_gpu.center, on_gpu.cells) = (transform.transform_point3(field.center()), field.cells());
            on_gpu.cell_size = field.cell_size * obstacle.scale;
            on_gpu.half_size = 0.5 * on_gpu.cell_size * field.cells().as_vec3();
        }
        on_gpu.reach = scene.world.project(on_gpu.half_size).length();
        Self { index, form, form_number, transform, on_gpu, is_flat: scene.world.is_flat() }
    }

    /// To its surface, and below 0 where no animal may be. shaders/flock/solids.wgsl gives the same.
    pub fn distance(&self, position: Vec3) -> f32 {
        let Solid { center, x_axis, y_axis, z_axis, half_size, side, cell_size, .. } = self.on_gpu;
        let local = Vec3::from([x_axis, y_axis, z_axis].map(|axis| axis.dot(position - center)));
        if let Some(field) = &self.form.field {
            let within = local.clamp(-half_size, half_size);
            let distance = (field.at((within + half_size) / cell_size) - solids::WALL_CELLS) * cell_size;
            return distance.hypot(local.distance(within)).copysign(distance);
        }
        let faces = local.abs() - half_size;
        let beyond = match self.form.shape {
            Shape::Cylinder => Vec2::new(local.xz().length() - half_size.x, faces.y).extend(f32::MIN),
            Shape::Ball => Vec3::new(local.length() - half_size.x, f32::MIN, f32::MIN),
            _ if self.is_flat => faces.with_z(f32::MIN),
            _ => faces,
        };
        side * (beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0))
    }

    /// How far along a ray it is first met. A container is never met, so that a click within it goes through.
    pub fn hit(&self, start: Vec3, direction: Vec3) -> Option<f32> {
        let Solid { center, reach, side, .. } = self.on_gpu;
        let (mut gone, end) = (0.0, start.distance(center) + reach);
        for _ in 0..MOST_STRIDES {
            let distance = self.distance(start + gone * direction);
            if side < 0.0 || gone > end {
                return None;
            } else if distance < 1e-3 * reach {
                return Some(gone);
            }
            gone += distance / solids::STEEPEST_SLOPE;
        }
        None
    }
}
