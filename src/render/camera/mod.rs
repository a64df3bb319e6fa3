//! The camera: it orbits the flock, watches it from the ground, or rides behind one animal.
//!
//! This file holds the camera's state. Each of the files beside it adds the methods for one job.

mod angles;
mod controls;
mod directed;
mod follow;
mod framing;
mod ground;
mod lens;
mod pose;
mod rays;
mod ride;
mod settings;
mod world;

use controls::FreeView;
pub(crate) use directed::CameraMoves;
use directed::Placement;
pub(crate) use framing::Framing;
use glam::{Vec2, Vec3};
pub(crate) use rays::{Ray, Shot};
pub(crate) use settings::camera_step;
use world::World;

use crate::flock::Origin;
use crate::mesh::Terrain;
use crate::scene::Viewpoint;

/// The default distance behind a ridden boid and a ridden predator, in their body lengths.
const BOID_LENGTHS: f32 = 4.0;
const PREDATOR_LENGTHS: f32 = 2.2;
/// The ground view's default distance from the world's center, as a share of the world's width.
const GROUND_DISTANCE: f32 = 0.5;

/// Angles are in radians. Positions are local, which means that they are relative to `origin`.
#[derive(Clone, Debug)]
pub(crate) struct Camera {
    pub follow: bool,
    /// In degrees a second.
    pub orbit: f32,
    pub fov: f32,
    /// The id of the animal to ride behind.
    pub ride: u32,
    pub origin: Origin,
    pub framing: Framing,
    /// These two are as in the scene.
    aperture: f32,
    focus: f32,
    /// Where in the lens's opening the eye is, in meters rightward and upward.
    lens_offset: Vec2,
    /// Where the eye is, if a file or a blend of two cameras says.
    placement: Option<Placement>,
    view: Viewpoint,
    /// The free view as it was left, while another is in use.
    free_view: Option<FreeView>,
    yaw: f32,
    pitch: f32,
    /// The point looked at. It follows a flock past the walls of a wrapped world, so that the backdrop does not jump.
    target: Vec3,
    /// The distance that the scene sets, if any, before the user's zoom.
    distance: Option<f32>,
    /// The distance that fits the flock in the picture, before the user's zoom.
    auto_distance: f32,
    /// Whether `auto_distance` fits the whole of a 2D world, rather than the flock.
    fits_world: bool,
    zoom: f32,
    /// `None` unless the camera is riding and its animal is in the world.
    mount: Option<Mount>,
    /// Where the ridden animal was last seen.
    animal_position: Vec3,
    world: World,
    /// The eye keeps above it.
    terrain: Option<Terrain>,
    /// The flock's velocity, smoothed.
    velocity: Vec3,
    /// The offset from the target to the flock's center, smoothed.
    lag: Vec3,
}

/// How the camera sits behind a ridden animal. Each angle is a yaw and a pitch.
#[derive(Clone, Copy, Debug)]
struct Mount {
    /// The angles that the camera has now.
    trailing: Vec2,
    /// The angles that it is turning toward, which come from the animal's velocity.
    heading: Vec2,
}

impl Camera {
    pub fn viewpoint(&self) -> Viewpoint {
        self.view
    }

    /// Whether the camera is riding behind an animal now.
    pub fn is_mounted(&self) -> bool {
        self.mount.is_some()
    }

    /// Whether the camera follows the flock because the animal that it should ride behind is absent.
    pub fn is_waiting(&self) -> bool {
        self.view.rides() && !self.is_mounted()
    }

    /// Whether a wrapped world is drawn centered on what the camera follows, so that no wall divides the flock.
    pub fn recenters(&self) -> bool {
        self.world.wrap_size.is_some() && (self.follow || self.is_mounted())
    }

    /// How far the target has followed the flock out of a wrapped world, in whole world sizes.
    fn wrap_offset(&self) -> Vec3 {
        if self.recenters() { self.target - self.world.shortest_offset(self.target) } else { Vec3::ZERO }
    }

    /// From the eye to the target or the ridden animal. In the ground view, from the world's center to the eye.
    pub fn distance(&self) -> f32 {
        let unzoomed = match self.view {
            _ if self.is_waiting() => self.auto_distance,
            Viewpoint::Free => self.distance.unwrap_or(self.auto_distance),
            Viewpoint::Ground => return self.distance.unwrap_or(GROUND_DISTANCE * self.world.width),
            Viewpoint::Boid => self.distance.unwrap_or(BOID_LENGTHS * self.world.boid_length),
            Viewpoint::Predator => self.distance.unwrap_or(PREDATOR_LENGTHS * self.world.predator_length),
        };
        unzoomed * self.zoom
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flock::FlockBounds;
    use crate::scene::{self, Scene};
    use crate::shaders::render::find_animal::FoundAnimal;

    fn flock_at(seconds: f32) -> FlockBounds {
        let velocity = Vec3::new(10.0, 0.0, 3.0);
        FlockBounds { center: velocity * seconds, velocity, spread: Vec3::splat(5.0), ..Default::default() }
    }

    #[test]
    fn follows_until_the_user_pans_and_again_once_framed() {
        let mut camera = Camera::new(&Scene::default(), Origin::default(), &FlockBounds::default(), 1.5, true);
        (1..=600).for_each(|step| camera.advance(1.0 / 60.0, &flock_at(step as f32 / 60.0), 1.5));
        assert!(camera.target.distance(flock_at(10.0).center) < 0.05);

        camera.turn(Vec2::splat(0.1));
        camera.zoom(2.0);
        assert!(camera.follow);
        camera.pan(Vec2::new(0.1, 0.0));
        let eye = camera.pose().eye;
        camera.advance(1.0, &flock_at(11.0), 1.5);
        assert_eq!(camera.pose().eye, eye);

        camera.frame(&flock_at(11.0), 1.5);
        assert!(camera.follow && camera.target == flock_at(11.0).center);
    }

    #[test]
    fn the_free_view_is_as_it_was_left_after_a_round_of_the_others() {
        let mut camera = Camera::new(&Scene::default(), Origin::default(), &flock_at(0.0), 1.5, true);
        camera.turn(Vec2::new(0.3, -0.1));
        camera.zoom(1.7);
        camera.pan(Vec2::new(0.1, 0.0));
        let left = camera.settings();
        for view in [Viewpoint::Ground, Viewpoint::Boid, Viewpoint::Predator, Viewpoint::Free] {
            camera.advance(1.0, &flock_at(3.0), 1.5);
            camera.set_view(view);
        }
        assert_eq!(camera.settings(), left);
    }

    #[test]
    fn a_framing_moves_the_whole_view_into_a_part_of_the_picture() {
        let mut camera = Camera::new(&Scene::default(), Origin::default(), &flock_at(0.0), 2.0, true);
        let ray = camera.ray(Vec2::new(-1.0, 0.0));
        let at_left_edge = ray.origin + 5.0 * ray.direction;
        camera.framing = Framing::within(2.0, Vec2::new(-0.5, -0.5), Vec2::new(1.0, 0.5));
        assert!(camera.place_of(Vec3::ZERO).unwrap().abs_diff_eq(Vec2::new(0.25, 0.0), 1e-5));
        assert!(camera.place_of(at_left_edge).unwrap().abs_diff_eq(Vec2::new(-0.5, 0.0), 1e-5));
        assert!(camera.ray(Vec2::new(-0.5, 0.0)).direction.abs_diff_eq(ray.direction, 1e-5));
    }

    #[test]
    fn its_settings_make_the_same_view_again_from_every_viewpoint() {
        for (&view, is_found) in Viewpoint::ALL.iter().flat_map(|view| [(view, 0), (view, 1)]) {
            let mut scene = Scene::built_in("starlings").unwrap();
            let mut camera = Camera::new(&scene, Origin::default(), &flock_at(0.0), 1.5, true);
            camera.set_view(view);
            camera.orbit = 200.0;
            let found = |velocity: Vec3| FoundAnimal { is_found, velocity, ..Default::default() };
            [Vec3::X, Vec3::ONE].into_iter().for_each(|velocity| camera.follow_animal(&found(velocity)));
            (1..30).for_each(|step| camera.advance(0.1, &flock_at(step as f32), 1.5));
            camera.turn(Vec2::new(0.3, -0.1));
            camera.zoom(1.7);

            scene.camera = scene::Camera { start: Some(3.0), ..camera.settings() };
            let mut again =
                Camera::new(&Scene::from_toml(&scene.to_toml()).unwrap(), Origin::default(), &flock_at(5.0), 1.0, true);
            again.follow_animal(&found(Vec3::NEG_X));
            let (before, after) = (camera.pose(), again.pose());
            assert!((camera.lens() - again.lens()).abs() < 1e-5, "{view:?}");
            assert!(before.eye.distance(after.eye) < 1e-3 && before.forward.distance(after.forward) < 1e-5, "{view:?}");
        }
    }
}
