//! Turns a recording into animals of a scene, with the bank and the beat that their motion calls for.

use glam::{DVec3, Vec3};

use super::animal::Animal;
use super::origin::Origin;
use super::recording::{Record, Recording};
use super::snapshot::Animals;
use crate::error::Result;
use crate::scene::Scene;
use crate::shaders::flock::params::Gait;
use crate::shaders::law::gait::GRAVITY;

/// The share of a bird's bout over which it starts or stops flapping.
const BOUT_EASING: f32 = 0.1;

pub(crate) struct Playback {
    pub recording: Recording,
    /// For each of the file's species, its index in the scene.
    pub species: Vec<u32>,
    /// A position is shown at `offset + factor * position`.
    pub offset: DVec3,
    pub factor: DVec3,
    /// The file's seconds in each second that is played.
    pub pace: f64,
    /// Whether its lengths are shown in true meters. If not, gravity says nothing of how the animals bank.
    pub is_to_scale: bool,
    /// Whether the file had no rate, and was given that of the command's output.
    pub has_output_rate: bool,
    pub origin: Origin,
    /// What was recognized and assumed.
    pub description: String,
}

impl Playback {
    /// In seconds as it is played.
    pub fn duration(&self) -> f64 {
        self.recording.duration() / self.pace
    }

    pub fn last_step(&self, scene: &Scene) -> u32 {
        (self.duration() * f64::from(scene.run.rate) + 1e-3) as u32
    }

    pub fn at_step(&self, step: u32, scene: &Scene) -> Result<Animals> {
        let time = self.recording.first.time + self.pace * f64::from(step) / f64::from(scene.run.rate);
        Ok(self.animals(&self.recording.at(time, &scene.world)?, time, scene))
    }

    /// `time` is the file's own.
    pub fn animals(&self, records: &[Record], time: f64, scene: &Scene) -> Animals {
        let seconds = (time - self.recording.first.time) / self.pace;
        let gaits: Vec<Gait> = scene.species.iter().map(|species| Gait::of_species(scene, species)).collect();
        let (boids, predators) = records.split_at(records.partition_point(|record| record.is_predator == 0));
        let boid = |record: &Record| {
            let species = self.species[usize::from(record.species)];
            Animal { species, ..self.animal(record, &gaits[species as usize], seconds, scene) }
        };
        let predator = |record: &Record| {
            let gait = Gait::of_predator(scene, &scene.predators[record.id as usize]);
            Animal { species: record.id, ..self.animal(record, &gait, seconds, scene) }
        };
        Animals { boids: boids.iter().map(boid).collect(), predators: predators.iter().map(predator).collect() }
    }

    fn animal(&self, record: &Record, gait: &Gait, seconds: f64, scene: &Scene) -> Animal {
        let shown = |vector: [f32; 3]| self.factor.as_vec3() * Vec3::from(vector);
        let velocity = Some(shown(record.velocity)).filter(|velocity| velocity.is_finite());
        let motion = Motion {
            velocity: velocity.unwrap_or_default() * self.pace as f32,
            acceleration: if self.is_to_scale { shown(record.acceleration) } else { Vec3::ZERO },
            distance: record.distance * self.factor.x,
            up: if scene.world.is_flat() { Vec3::Z } else { Vec3::Y },
        };
        let worked_out = motion.pose(gait, record.id, seconds, scene.run.rate);
        let [bank, beat, effort] =
            [0, 1, 2].map(|part| if record.pose[part].is_nan() { worked_out[part] } else { record.pose[part] });
        let animal = Animal {
            bank,
            beat,
            effort,
            neighbors: record.neighbors,
            lacks_velocity: velocity.is_none(),
            ..Animal::new(record.id, [0.0; 3], velocity.unwrap_or_default().into())
        };
        animal.placed_at((self.offset + self.factor * DVec3::from(record.position)).into())
    }
}

struct Motion {
    velocity: Vec3,
    acceleration: Vec3,
    /// Traveled so far.
    distance: f64,
    up: Vec3,
}

impl Motion {
    /// The bank, the beat and the effort of shaders/law/gait.wgsl. They need no earlier pose here, so that a moment looks
    /// the same however it is reached.
    fn pose(&self, gait: &Gait, id: u32, seconds: f64, rate: u32) -> [f32; 3] {
        let (speed, heading) = (self.velocity.length(), self.velocity.normalize_or_zero());
        let forward = self.acceleration.dot(heading);
        let bank = (self.acceleration.dot(heading.cross(self.up).normalize_or_zero()) / GRAVITY).atan().to_degrees();

        // The golden ratio spreads the phases, so that they do not all beat together.
        let phase = f64::from(id) * 0.618_033_988_75;
        let top_speed = gait.max_speed.max(1e-6);
        // A walker's strides are taken to be as long as at half its top speed.
        let per_meter = gait.beat_rate_per_speed * if gait.walks != 0 { (0.5 * top_speed).powf(-0.6) } else { 1.0 };
        let beats = phase + f64::from(gait.beat_rate) * seconds + f64::from(per_meter) * self.distance;

        let effort = if gait.flies != 0 {
            let bout = (phase + seconds * f64::from(rate) / f64::from(gait.bout_steps.max(1))).fract() as f32;
            let flapping_share = 0.6 + (GRAVITY * heading.dot(self.up) + 0.3 * forward) / 3.0;
            0.5 + (0.5 * flapping_share - (bout - 0.5).abs()) / BOUT_EASING
        } else if gait.walks != 0 {
            (speed / top_speed).sqrt()
        } else {
            0.3 + (0.7 * speed + 1.2 * forward) / top_speed
        };
        [bank, beats.fract() as f32, effort.clamp(gait.least_effort, 1.0)]
    }
}
