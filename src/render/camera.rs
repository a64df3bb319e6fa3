//! The camera: it circles the flock, watches it from the ground, or rides behind one animal.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{FloatExt, Mat3, Vec2, Vec3};

use super::Sighting;
use super::view::floor;
use crate::scene::{self, MAX_LENGTH, Scene, Section, Viewpoint};
use crate::sim::{Origin, Survey};

/// An even ellipsoid reaches this many standard deviations from its middle.
const REACH_PER_SPREAD: f32 = 2.236;
/// The variance of points that lie evenly along a line, over the square of its length.
const EVEN_VARIANCE: f32 = 1.0 / 12.0;
/// Seconds over which the follower smooths the flock's motion, and over which it closes in on it.
const SMOOTHING: f32 = 0.35;
const CLOSING: f32 = 1.2;
/// Seconds over which the distance adapts to a flock that spreads, and to one that shrinks.
const BACKING_OFF: f32 = 1.5;
const MOVING_IN: f32 = 5.0;
/// Seconds over which a ride swings round behind an animal that turns.
const TRAILING: f32 = 0.5;
/// The share of the animal's climb or dive that a ride tilts by.
const TILTING: f32 = 0.7;
/// How far behind a boid and a predator it rides, in their lengths.
const BOID_LENGTHS: f32 = 4.0;
const PREDATOR_LENGTHS: f32 = 2.2;
const EYE_HEIGHT: f32 = 1.7;
/// A watcher on the ground stands this share of the world's width from its middle.
const STAND_OFF: f32 = 0.5;

/// In radians.
fn allowed_lens(angle: f32) -> f32 {
    let [narrowest, widest] = [f32::MIN, f32::MAX].map(|end| scene::Camera::clamped("fov", end).to_radians());
    angle.clamp(narrowest, widest)
}

/// Where the eye is, and how it faces. A mounted camera's eye counts from the animal.
pub(super) struct Pose {
    pub eye: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
}

/// A camera as other programs take it, at a local position.
#[derive(Clone, Copy)]
pub(crate) struct Shot {
    pub eye: Vec3,
    /// Columns: its right, its top and its back.
    pub axes: Mat3,
    /// At a meter from the eye.
    pub picture_height: f32,
}

/// A line of sight, from a local position. Its direction has length 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
    /// Of the copy of a wrapped world that is drawn.
    pub middle: Vec3,
}

/// What the camera needs to know of the scene.
#[derive(Clone, Copy, Debug)]
struct Stage {
    floor: f32,
    width: f32,
    /// The size of a 2D world.
    plane: Option<Vec2>,
    /// The size of a wrapped world.
    wrap: Option<Vec3>,
    /// As drawn: the longest boid, and the predator that would be ridden.
    boid_length: f32,
    predator_length: f32,
}

impl Stage {
    fn of(scene: &Scene, ride: u32) -> Self {
        let boid = scene.species.iter().map(|species| species.length).fold(0.0, f32::max);
        let predator = scene.predators.get(ride as usize).map_or(boid, |predator| predator.body.length());
        Self {
            floor: floor(scene),
            width: scene.world.size[0].max(scene.world.size[2]),
            plane: scene.world.is_flat().then(|| scene.world.extent().truncate()),
            wrap: scene.world.wraps().then(|| scene.world.extent()),
            boid_length: boid * scene.look.boid_size,
            predator_length: predator * scene.look.predator_size,
        }
    }

    fn short_way(&self, offset: Vec3) -> Vec3 {
        self.wrap.map_or(offset, |size| offset - size * (offset / size).round())
    }

    /// The way from a point to the flock's middle. Along an axis of a wrapped world that the flock fills, it has none.
    fn way_to(&self, flock: &Survey, from: Vec3) -> Vec3 {
        let filled = self.wrap.map_or(Vec3::ZERO, |size| (flock.spread / size).powf(2.0) / EVEN_VARIANCE);
        self.short_way(flock.center - from) * (3.0 - 4.0 * filled).clamp(Vec3::ZERO, Vec3::ONE)
    }
}

/// Angles are in radians.
#[derive(Clone, Debug)]
pub(crate) struct Camera {
    pub follow: bool,
    /// Degrees a second.
    pub orbit: f32,
    pub fov: f32,
    pub ride: u32,
    pub origin: Origin,
    view: Viewpoint,
    yaw: f32,
    pitch: f32,
    /// It follows a flock through the walls of a wrapped world, so that the backdrop does not jump.
    target: Vec3,
    /// The scene's own, if it gave one. Like `fitted`, it is before the user's zoom.
    distance: Option<f32>,
    fitted: f32,
    /// Whether `fitted` takes in the whole of a 2D world, rather than the flock.
    fits_world: bool,
    zoom: f32,
    /// The yaw and pitch that it trails the ridden animal at, and those that it is turning to.
    /// `None` while there is no such animal.
    mount: Option<[Vec2; 2]>,
    /// Where that animal was last seen.
    ridden: Vec3,
    stage: Stage,
    velocity: Vec3,
    lag: Vec3,
}

/// The same angle, within half a turn of zero.
fn wrapped(angle: f32) -> f32 {
    angle - TAU * (angle / TAU).round()
}

/// The yaw that looks along a direction.
fn bearing(direction: Vec3) -> f32 {
    (-direction.x).atan2(-direction.z)
}

/// The angle of a direction above the horizon.
fn rise(direction: Vec3) -> f32 {
    direction.y.atan2(direction.x.hypot(direction.z))
}

impl Camera {
    /// The scene's camera. One that follows is on the flock, unless this is the moment that its target was saved at.
    /// `aspect` is the picture's width over its height.
    pub fn new(scene: &Scene, origin: Origin, flock: &Survey, aspect: f32, is_at_start: bool) -> Self {
        let settings = &scene.camera;
        let is_placed = is_at_start && settings.start.is_some() && settings.target != [0.0; 3];
        let heading = settings.heading.filter(|_| is_at_start && settings.view.rides());
        let stage = Stage::of(scene, settings.ride);
        let mut camera = Self {
            follow: settings.follow,
            orbit: settings.orbit,
            fov: settings.fov.to_radians(),
            ride: settings.ride,
            origin,
            view: settings.view,
            yaw: settings.yaw.to_radians(),
            pitch: settings.pitch.to_radians(),
            target: if settings.follow && !is_placed {
                stage.way_to(flock, Vec3::ZERO)
            } else {
                origin.to_local(settings.target)
            },
            distance: Some(settings.distance).filter(|distance| *distance > 0.0),
            fitted: 0.0,
            fits_world: !settings.follow,
            zoom: 1.0,
            mount: heading.map(|heading| [Vec2::new(heading.to_radians(), settings.tilt.to_radians()); 2]),
            ridden: Vec3::ZERO,
            stage,
            velocity: flock.velocity,
            lag: Vec3::ZERO,
        };
        if scene.world.is_flat() {
            (camera.yaw, camera.pitch, camera.orbit, camera.target.z) = (0.0, 0.0, 0.0, 0.0);
        }
        camera.fitted = camera.fitted_distance(flock, aspect);
        camera
    }

    /// The settings that `new` makes this view from, but for their `start`.
    pub fn settings(&self) -> scene::Camera {
        let most = MAX_LENGTH as f32;
        // With no animal to ride, it shows what a free camera would.
        let view = if self.is_waiting() { Viewpoint::Free } else { self.view };
        let target = self.origin.to_scene(self.target - self.laps()).as_vec3();
        // With no target, one that follows finds the flock by itself.
        let target = if self.follow && target.abs().max_element() > most { Vec3::ZERO } else { target };
        scene::Camera {
            view,
            ride: self.ride,
            follow: self.follow,
            target: target.clamp(Vec3::splat(-most), Vec3::splat(most)).into(),
            distance: self.distance().min(most),
            yaw: wrapped(self.yaw).to_degrees(),
            pitch: scene::Camera::clamped("pitch", self.pitch.to_degrees()),
            fov: scene::Camera::clamped("fov", self.lens().to_degrees()),
            orbit: self.orbit,
            start: None,
            heading: self.mount.map(|[trailing, _]| wrapped(trailing.x).to_degrees()),
            tilt: self.mount.map_or(0.0, |[trailing, _]| trailing.y.to_degrees()),
        }
    }

    /// The settings for another run of the scene, whose flock will be elsewhere.
    pub fn lasting_settings(&self) -> scene::Camera {
        let now = self.settings();
        let is_chosen = self.distance.is_some() || self.zoom != 1.0 || !(self.follow || self.fits_world);
        let (target, distance) =
            (if self.follow { [0.0; 3] } else { now.target }, if is_chosen { now.distance } else { 0.0 });
        let fov = if is_chosen { now.fov } else { scene::Camera::clamped("fov", self.fov.to_degrees()) };
        scene::Camera { target, distance, fov, heading: None, tilt: 0.0, ..now }
    }

    /// Takes in a change of the world, the backdrop, the drawn sizes or the picture's shape.
    pub fn restage(&mut self, scene: &Scene, aspect: f32) {
        self.stage = Stage::of(scene, self.ride);
        self.fitted = self.fitted_to_world(aspect).unwrap_or(self.fitted);
    }

    /// For a stage that has become `factor` times as long.
    pub fn scale_stage(&mut self, factor: f32) {
        self.distance = self.distance.map(|distance| if self.view.rides() { distance } else { factor * distance });
        self.target *= if self.follow { 1.0 } else { factor };
    }

    fn fitted_to_world(&self, aspect: f32) -> Option<f32> {
        let size = self.stage.plane.filter(|_| self.fits_world)?;
        Some(0.5 * size.y.max(size.x / aspect) / (0.5 * self.fov).tan())
    }

    /// Whether a wrapped world is drawn about what the camera follows, so that no wall divides the flock.
    pub fn recenters(&self) -> bool {
        self.stage.wrap.is_some() && (self.follow || self.is_mounted())
    }

    /// From the eye to the point or the animal that it follows.
    pub(super) fn to_followed(&self) -> Vec3 {
        (if self.is_mounted() { Vec3::ZERO } else { self.target }) - self.pose().eye
    }

    /// The whole widths of a wrapped world that it has followed the flock through.
    fn laps(&self) -> Vec3 {
        if self.recenters() { self.target - self.stage.short_way(self.target) } else { Vec3::ZERO }
    }

    /// Through a place in the picture, in its heights from the middle, rightward and downward.
    pub fn ray(&self, place: Vec2) -> Ray {
        let Pose { eye, right, up, forward } = self.pose();
        let direction = (forward + (right * place.x - up * place.y) * self.picture_height()).normalize();
        let origin = if self.is_mounted() { self.ridden + eye } else { eye - self.laps() };
        Ray { origin, direction, middle: if self.recenters() { origin + self.to_followed() } else { Vec3::ZERO } }
    }

    pub fn shot(&self) -> Shot {
        let (Pose { right, up, forward, .. }, eye) = (self.pose(), self.ray(Vec2::ZERO).origin);
        Shot { eye, axes: Mat3::from_cols(right, up, -forward), picture_height: self.picture_height() }
    }

    /// From the eye to where a point of the scene is drawn.
    fn offset_to(&self, point: Vec3) -> Vec3 {
        let (Ray { origin: eye, middle, .. }, point) = (self.ray(Vec2::ZERO), self.origin.to_local(point));
        if self.recenters() { middle + self.stage.short_way(point - middle) - eye } else { point - eye }
    }

    /// Where a point of the scene is in the picture, unless it is behind the eye.
    pub fn place_of(&self, point: Vec3) -> Option<Vec2> {
        let (Pose { right, up, forward, .. }, offset) = (self.pose(), self.offset_to(point));
        let depth = offset.dot(forward);
        (depth > 0.0).then(|| Vec2::new(offset.dot(right), -offset.dot(up)) / (depth * self.picture_height()))
    }

    /// The point at a place in the picture that is as deep as another.
    pub fn point_at(&self, place: Vec2, beside: Vec3) -> Vec3 {
        let (direction, forward, offset) = (self.ray(place).direction, self.pose().forward, self.offset_to(beside));
        beside + (direction * offset.dot(forward) / direction.dot(forward) - offset)
    }

    /// At a meter from the eye.
    pub fn picture_height(&self) -> f32 {
        2.0 * (0.5 * self.lens()).tan()
    }

    pub fn view(&self) -> Viewpoint {
        self.view
    }

    /// Cuts to another viewpoint, at the distance that suits it.
    pub fn set_view(&mut self, view: Viewpoint) {
        let view = if self.stage.plane.is_some() { Viewpoint::Free } else { view };
        if let Some([trailing, _]) = self.mount.take() {
            self.yaw += trailing.x;
        }
        if view.rides() {
            (self.yaw, self.pitch, self.ride) = (0.6, -0.15, 0);
        } else if self.view.rides() {
            self.pitch = -0.25;
        }
        (self.view, self.follow, self.distance, self.zoom) = (view, true, None, 1.0);
        self.fits_world = false;
    }

    /// Leaves the ridden animal, which is at the local position `place`, for a free view that starts as the same picture.
    pub fn dismount(&mut self, place: Vec3) {
        (self.distance, self.zoom, self.view, self.target) = (Some(self.distance()), 1.0, Viewpoint::Free, place);
        if let Some([trailing, _]) = self.mount.take() {
            (self.yaw, self.pitch) = (self.yaw + trailing.x, self.pitch + trailing.y);
        }
    }

    /// Takes in where the ridden animal is heading, or that it is not there.
    pub fn sight(&mut self, sighting: &Sighting) {
        self.ridden = sighting.position;
        let heading = Vec2::new(bearing(sighting.velocity), -TILTING * rise(sighting.velocity));
        let trailing = self.mount.map_or(heading, |[trailing, _]| trailing);
        self.mount = (self.view.rides() && sighting.is_found != 0).then_some([trailing, heading]);
    }

    pub fn is_mounted(&self) -> bool {
        self.mount.is_some()
    }

    /// Whether it follows the flock for want of the animal that it would ride behind.
    pub fn is_waiting(&self) -> bool {
        self.view.rides() && !self.is_mounted()
    }

    /// Jumps to the flock, fits it in the picture, and follows it from then on. One that is all over a wrapped 2D
    /// world is shown by showing that.
    pub fn frame(&mut self, flock: &Survey, aspect: f32) {
        self.set_view(if self.view.rides() { Viewpoint::Free } else { self.view });
        (self.target, self.velocity, self.lag) = (flock.center, flock.velocity, Vec3::ZERO);
        if self.stage.plane.is_some() && self.stage.wrap.is_some() {
            (self.target, self.follow, self.fits_world) = (Vec3::ZERO, false, true);
        }
        self.fitted = self.fitted_distance(flock, aspect);
    }

    /// The same from every bearing, so that orbiting does not pump the picture, and with room for a flock
    /// that is drawn out across the view or toward the eye.
    fn fitted_distance(&self, flock: &Survey, aspect: f32) -> f32 {
        if let Some(distance) = self.fitted_to_world(aspect) {
            return distance;
        }
        let level = 0.87 * flock.spread.x.hypot(flock.spread.z);
        let upright = (flock.spread.y * self.pitch.cos()).hypot(level * self.pitch.sin());
        let half_height = REACH_PER_SPREAD * (level / aspect).max(upright);
        (1.15 * half_height / (0.5 * self.fov).tan() + 1.25 * level).max(8.0 * self.stage.boid_length)
    }

    /// Moves on by `seconds` of the run, to where the flock is by then.
    pub fn advance(&mut self, seconds: f32, flock: &Survey, aspect: f32) {
        let ease = |lag: f32| 1.0 - (-seconds / lag).exp();
        self.yaw += self.orbit.to_radians() * seconds;
        if let Some([trailing, heading]) = &mut self.mount {
            *trailing += (*heading - *trailing).map(wrapped) * ease(TRAILING);
        }
        if !self.follow {
            return;
        }
        // The survey is a sample and so is noisy. It reaches the target only through two filters in a row.
        self.velocity = self.velocity.lerp(flock.velocity, ease(SMOOTHING));
        self.target += self.velocity * seconds;
        self.lag = self.lag.lerp(self.stage.way_to(flock, self.target), ease(SMOOTHING));
        self.target += self.lag * ease(CLOSING);
        // A watcher who stands still would lose it.
        if self.view == Viewpoint::Ground {
            self.target -= self.laps();
        }
        let change = self.fitted_distance(flock, aspect) - self.fitted;
        self.fitted += change * ease(if change > 0.0 { BACKING_OFF } else { MOVING_IN });
    }

    /// The camera `blend` of the way from this one to the same one a step later.
    pub fn toward(&self, later: &Self, blend: f32) -> Self {
        let between = |earlier: Vec3, later: Vec3| later + (1.0 - blend) * self.stage.short_way(earlier - later);
        Self {
            yaw: self.yaw.lerp(later.yaw, blend),
            target: between(self.target, later.target),
            ridden: if self.is_mounted() { between(self.ridden, later.ridden) } else { later.ridden },
            fitted: self.fitted.lerp(later.fitted, blend),
            mount: later.mount.map(|[trailing, heading]| {
                [self.mount.map_or(trailing, |[earlier, _]| earlier.lerp(trailing, blend)), heading]
            }),
            ..later.clone()
        }
    }

    /// `drag` is in picture heights, rightward and downward.
    pub fn turn(&mut self, drag: Vec2) {
        if self.stage.plane.is_some() {
            return;
        }
        self.yaw -= drag.x * PI;
        if self.view != Viewpoint::Ground {
            self.pitch = (self.pitch + drag.y * PI).clamp(-FRAC_PI_2, FRAC_PI_2);
        }
    }

    /// Moves the scene with the pointer, and stops following. A ride stays on its animal.
    pub fn pan(&mut self, drag: Vec2) {
        if !self.is_mounted() {
            let Pose { right, up, .. } = self.pose();
            self.target -= self.laps();
            self.target += (up * drag.y - right * drag.x) * self.distance() * self.picture_height();
            self.follow = false;
        }
    }

    /// Comes `factor` times closer. On the ground it is the lens that zooms.
    pub fn zoom(&mut self, factor: f32) {
        self.zoom *= match self.view {
            Viewpoint::Ground => allowed_lens(self.lens() / factor) / self.lens(),
            _ => (self.distance() / factor).max(self.stage.boid_length).min(MAX_LENGTH as f32) / self.distance(),
        };
    }

    /// The vertical field of view in use. A watcher with no set distance narrows it to the flock and the horizon.
    pub fn lens(&self) -> f32 {
        if self.view != Viewpoint::Ground {
            return self.fov;
        }
        let sight = self.target - self.stand();
        let flock = self.fov * self.fitted / sight.length().max(1e-6);
        let fitting = (1.35 * rise(sight).abs() + 0.5 * flock).max(0.9 * flock).min(self.fov);
        allowed_lens(self.distance.map_or(fitting, |_| self.fov) * self.zoom)
    }

    fn stand(&self) -> Vec3 {
        let (sine, cosine) = self.yaw.sin_cos();
        Vec3::new(sine * self.distance(), self.stage.floor + EYE_HEIGHT, cosine * self.distance())
    }

    pub fn distance(&self) -> f32 {
        let unzoomed = match self.view {
            _ if self.is_waiting() => self.fitted,
            Viewpoint::Free => self.distance.unwrap_or(self.fitted),
            Viewpoint::Ground => return self.distance.unwrap_or(STAND_OFF * self.stage.width),
            Viewpoint::Boid => self.distance.unwrap_or(BOID_LENGTHS * self.stage.boid_length),
            Viewpoint::Predator => self.distance.unwrap_or(PREDATOR_LENGTHS * self.stage.predator_length),
        };
        unzoomed * self.zoom
    }

    pub(super) fn pose(&self) -> Pose {
        let facing = |eye: Vec3, yaw: f32, pitch: f32| {
            let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (yaw.sin_cos(), pitch.sin_cos());
            let right = Vec3::new(cos_yaw, 0.0, -sin_yaw);
            let forward = -Vec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch);
            Pose { eye, right, up: right.cross(forward), forward }
        };
        if self.view == Viewpoint::Ground {
            let (sight, lens) = (self.target - self.stand(), self.lens());
            // It aims below the flock to keep the horizon in the picture, as far as that keeps the flock in too.
            let lowered = (rise(sight) - 0.33 * lens).clamp(0.0, 0.2 * lens);
            return facing(self.stand(), bearing(sight), lowered - rise(sight));
        }
        let (center, heading) = self.mount.map_or((self.target, Vec2::ZERO), |[trailing, _]| (Vec3::ZERO, trailing));
        let pose = facing(center, heading.x + self.yaw, (heading.y + self.pitch).clamp(-FRAC_PI_2, FRAC_PI_2));
        Pose { eye: center - pose.forward * self.distance(), ..pose }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flock_at(seconds: f32) -> Survey {
        let velocity = Vec3::new(10.0, 0.0, 3.0);
        Survey { center: velocity * seconds, velocity, spread: Vec3::splat(5.0), ..Default::default() }
    }

    #[test]
    fn follows_until_the_user_pans_and_again_once_framed() {
        let mut camera = Camera::new(&Scene::default(), Origin::default(), &Survey::default(), 1.5, true);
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
    fn dismounting_leaves_the_view_as_it_was() {
        let mut camera = Camera::new(&Scene::default(), Origin::default(), &flock_at(0.0), 1.5, true);
        camera.set_view(Viewpoint::Predator);
        camera.sight(&Sighting { is_found: 1, velocity: Vec3::ONE, ..Default::default() });
        camera.zoom(0.6);
        let riding = camera.pose();
        camera.dismount(Vec3::X);
        assert!(camera.pose().eye.abs_diff_eq(riding.eye + Vec3::X, 1e-5) && camera.pose().forward == riding.forward);
    }

    #[test]
    fn its_settings_make_the_same_view_again_from_every_viewpoint() {
        for (&view, is_found) in Viewpoint::ALL.iter().flat_map(|view| [(view, 0), (view, 1)]) {
            let mut scene = Scene::built_in("starlings").unwrap();
            let mut camera = Camera::new(&scene, Origin::default(), &flock_at(0.0), 1.5, true);
            camera.set_view(view);
            camera.orbit = 200.0;
            let sighting = |velocity: Vec3| Sighting { is_found, velocity, ..Default::default() };
            [Vec3::X, Vec3::ONE].into_iter().for_each(|velocity| camera.sight(&sighting(velocity)));
            (1..30).for_each(|step| camera.advance(0.1, &flock_at(step as f32), 1.5));
            camera.turn(Vec2::new(0.3, -0.1));
            camera.zoom(1.7);

            scene.camera = scene::Camera { start: Some(3.0), ..camera.settings() };
            let mut again =
                Camera::new(&Scene::from_toml(&scene.to_toml()).unwrap(), Origin::default(), &flock_at(5.0), 1.0, true);
            again.sight(&sighting(Vec3::NEG_X));
            let (before, after) = (camera.pose(), again.pose());
            assert!((camera.lens() - again.lens()).abs() < 1e-5, "{view:?}");
            assert!(before.eye.distance(after.eye) < 1e-3 && before.forward.distance(after.forward) < 1e-5, "{view:?}");
        }
    }
}
