//! Dodging obstacles, and glancing off those that a step still meets.

use glam::DVec3;

use super::twin::Twin;
use crate::support::*;

/// How far 32 bits may misplace a surface, as a share of a step's length.
const ROUNDING: f64 = 1e-4;

pub struct Obstacle {
    pub center: DVec3,
    pub radius: f64,
}

impl Obstacle {
    pub fn of(settings: &Settings, index: usize) -> Self {
        let number = |key: &str| settings.number(&format!("obstacle.{index}.{key}"));
        Self { center: ["center.0", "center.1", "center.2"].map(number).into(), radius: number("radius") }
    }
}

/// Where a straight line first meets a surface.
struct Contact {
    distance: f64,
    normal: DVec3,
    /// How far rounding can move it along the line, which is far where the line only grazes the surface.
    play: f64,
    radius: f64,
}

/// The end of a step.
#[derive(Debug)]
pub struct Arrival {
    pub moved: DVec3,
    pub velocity: DVec3,
    pub has_glanced: bool,
    /// How far rounding can move its contacts, in meters, and how far that turns their normals, in radians.
    pub play: f64,
    pub angular_play: f64,
}

impl Twin<'_> {
    fn offset_to_center(&self, obstacle: &Obstacle) -> DVec3 {
        short_way(obstacle.center - position(self.me), self.world.wrap)
    }

    pub fn dodge(&self) -> DVec3 {
        let push: DVec3 = self.world.obstacles.iter().map(|obstacle| self.dodge_one(obstacle)).sum();
        let most = 0.5 * velocity(self.me).length() * self.world.rate + 2.0 * self.key("max_force");
        self.key("dodge") * push.clamp_length_max(most)
    }

    /// In docs/model.md, `clearance` is *C*, `sight` is *S* and `gap` is *g*.
    fn dodge_one(&self, obstacle: &Obstacle) -> DVec3 {
        let (offset, speed) = (self.offset_to_center(obstacle), velocity(self.me).length());
        let (ahead, beside) = (offset.dot(self.heading()), offset.reject_from(self.heading()));
        let berth = 2.0 * self.key("length");
        let clearance = obstacle.radius + berth;
        let sight = clearance + self.key("foresight") * speed;
        let gap = offset.length() - obstacle.radius;

        let push_off = -offset.normalize() * 2.0 * self.key("max_force") * (1.0 - gap / berth).clamp(0.0, 1.0);
        if ahead > 0.0 {
            let tangent_squared = (offset.length_squared() - clearance * clearance).max(berth * clearance);
            let curvature = 2.0 * (clearance - beside.length()).max(0.0) / tangent_squared;
            let fade = (2.0 * (1.0 - gap / sight)).clamp(0.0, 1.0);
            let swerve = -beside.normalize() * 3.0 * speed * speed * curvature * fade;
            push_off + swerve
        } else {
            let fade = (-2.0 * ahead / offset.length()).min(1.0) * (1.0 - gap / (2.5 * clearance)).clamp(0.0, 1.0);
            let strength = 2.3 * (clearance / sight).powf(1.5) * speed * speed / clearance;
            let close_in = beside / offset.length() * strength * fade;
            push_off + close_in
        }
    }

    fn contact(&self, obstacle: &Obstacle, direction: DVec3, reach: f64, rounding: f64) -> Option<Contact> {
        let offset = self.offset_to_center(obstacle);
        // The kernel stops an animal this far from a surface, so that rounding cannot put it inside.
        let span = obstacle.center.abs().max_element() + position(self.me).abs().max_element() + offset.length();
        let radius = obstacle.radius + 2e-5 * obstacle.radius + 2e-6 * (span + reach);

        let (ahead, beside) = (offset.dot(direction), offset.reject_from(direction).length());
        if ahead <= 0.0 || beside + rounding >= radius {
            return None;
        }
        let half_chord = |radius: f64| (radius * radius - beside * beside).max(0.0).sqrt();
        let distance = (ahead - half_chord(radius)).max(0.0);
        let play = half_chord(radius + ROUNDING * reach) - half_chord(radius - ROUNDING * reach);
        let normal = (distance * direction - offset).normalize();
        (distance + rounding < reach).then_some(Contact { distance, normal, play, radius })
    }

    /// The ways in which a step can end. They differ only where a line grazes a surface, or meets it at the very end
    /// of the step or of its first quarter, so that 32 bits may decide either way.
    pub fn arrivals(&self, velocity: DVec3) -> [Arrival; 3] {
        let rounding = ROUNDING * velocity.length() / self.world.rate;
        [0.0, -rounding, rounding].map(|rounding| self.travel(velocity, rounding))
    }

    /// One straight step, for a boid that starts outside every obstacle. Each decision takes a surface to be
    /// `rounding` meters farther than it is.
    fn travel(&self, velocity: DVec3, rounding: f64) -> Arrival {
        let reach = velocity.length() / self.world.rate;
        let mut arrival = Arrival { moved: DVec3::ZERO, velocity, has_glanced: false, play: 0.0, angular_play: 0.0 };
        // A boid that is stopped in the first quarter of its step tries again from its start, along the surface.
        for _ in 0..3 {
            let direction = arrival.velocity.normalize();
            let obstacles = self.world.obstacles.iter();
            let contacts = obstacles.filter_map(|obstacle| self.contact(obstacle, direction, reach, rounding));
            let Some(contact) = contacts.min_by(|a, b| a.distance.total_cmp(&b.distance)) else {
                return Arrival { moved: direction * reach, ..arrival };
            };
            let along = direction.reject_from(contact.normal).normalize();
            arrival = Arrival {
                moved: direction * contact.distance,
                velocity: (along + 0.1 * contact.normal).normalize() * velocity.length(),
                has_glanced: true,
                play: arrival.play + contact.play,
                angular_play: arrival.angular_play + contact.play / contact.radius,
            };
            if contact.distance + rounding >= 0.25 * reach {
                break;
            }
        }
        arrival
    }
}
