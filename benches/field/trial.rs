//! One seed of a built-in scene, watched calm or under attack.

use stormo::field::Snapshot;
use stormo::{Animal, Error, Gpu, Scene, Simulation};

use super::snapshot::{position, snapshot_of, velocity};
use super::waves::{Alarm, Tracks};

/// An alarm is followed for this long from the first scare: after that, it is no longer the only wave.
const ALARM_SECONDS: f64 = 1.2;

pub struct Trial<'a> {
    gpu: &'a Gpu,
    scene: Scene,
    warmup: f64,
}

pub struct HuntOutcome {
    /// Times that the predator came within half its scare radius of a boid, having been clear of them all.
    pub passes: u32,
    /// The first alarm, if there were calm tracks to compare with.
    pub alarm: Option<Alarm>,
    /// The predator's highest speed while it dived at 30 degrees or more, after the attack that it enters with.
    pub stoop_speed: f64,
    /// The highest acceleration of any boid over a step, in m/s^2.
    pub hardest_dodge: f64,
    pub afterward: Snapshot,
}

impl HuntOutcome {
    /// NaN if there was no wave, so that every check of a range then fails.
    pub fn alarm_speed(&self) -> f64 {
        self.alarm.and_then(|alarm| alarm.speed).unwrap_or(f64::NAN)
    }
}

/// From a boid to the nearest point that the predator would reach within `seconds`.
fn distance_to_path(boid: &Animal, predator: &Animal, seconds: f64) -> f64 {
    let (offset, velocity) = (position(boid) - position(predator), velocity(predator));
    offset.distance(velocity * (offset.dot(velocity) / velocity.length_squared()).clamp(0.0, seconds))
}

impl<'a> Trial<'a> {
    pub fn new(gpu: &'a Gpu, name: &str, count: u32, seed: u32, warmup: f64) -> Result<Self, Error> {
        let mut scene = Scene::built_in(name)?;
        scene.set_count(count)?;
        Self { gpu, scene, warmup }.with("seed", seed)
    }

    pub fn with(mut self, key: &str, value: impl ToString) -> Result<Self, Error> {
        self.scene.set(key, &value.to_string()).map(|()| self)
    }

    /// A setting of the scene, or of the first entry of one of its lists.
    pub fn number(&self, section: &str, key: &str) -> f64 {
        let settings: toml::Table = self.scene.to_toml().parse().expect("a scene prints as TOML");
        let section = &settings[section];
        section.get(0).unwrap_or(section)[key].as_float().expect("the key holds a number")
    }

    fn snapshot(&self, boids: &[Animal]) -> Snapshot {
        snapshot_of(boids, self.number("measures", "group_distance"))
    }

    fn warm(&self, scene: &Scene) -> Result<Simulation, Error> {
        let mut simulation = Simulation::new(self.gpu, scene)?;
        simulation.warm_up(scene.steps_in(self.warmup)).map(|()| simulation)
    }

    fn with_predator(&self, seconds: u32) -> Result<Scene, Error> {
        let mut scene = self.scene.clone();
        scene.set("predator.enabled", "true")?;
        scene.set("predator.stop", &seconds.to_string()).map(|()| scene)
    }

    fn empty_tracks(&self) -> Tracks {
        Tracks { rate: self.scene.steps_in(1.0).into(), frames: Vec::new() }
    }

    /// A snapshot every two seconds, with no predator.
    pub fn watch(&self, seconds: u32) -> Result<impl Iterator<Item = Result<Snapshot, Error>>, Error> {
        let mut simulation = self.warm(&self.scene)?;
        Ok((0..seconds / 2).map(move |_| {
            simulation.step(self.scene.steps_in(2.0))?;
            Ok(self.snapshot(&simulation.boids()?))
        }))
    }

    /// With no predator: every step, and a snapshot of each second.
    pub fn record(&self, seconds: u32) -> Result<(Tracks, Vec<Snapshot>), Error> {
        let (mut simulation, mut tracks) = (self.warm(&self.scene)?, self.empty_tracks());
        for _ in 0..self.scene.steps_in(seconds.into()) {
            simulation.step(1)?;
            tracks.frames.push(simulation.boids()?);
        }
        let each_second = tracks.frames.iter().rev().step_by(tracks.rate as usize);
        let snapshots = each_second.map(|boids| self.snapshot(boids)).collect();
        Ok((tracks, snapshots))
    }

    /// A hunt, and then `recovery` seconds with no predator. `calm` comes from this trial's `record`.
    pub fn hunt(&self, seconds: u32, recovery: u32, calm: Option<&Tracks>) -> Result<HuntOutcome, Error> {
        let (mut simulation, mut tracks) = (self.warm(&self.with_predator(seconds)?)?, self.empty_tracks());
        let (scare_radius, warning) = (self.number("predator", "scare_radius"), self.number("predator", "warning"));
        let mut scares = vec![None; self.scene.count() as usize];
        let (mut passes, mut is_inside, mut recorded_until) = (0, false, usize::MAX);
        let (mut stoop_speed, mut hardest_dodge, mut has_climbed) = (0.0_f64, 0.0_f64, false);
        let mut boids = simulation.boids()?;
        for step in 0..self.scene.steps_in(seconds.into()) as usize {
            simulation.step(1)?;
            let is_recorded = calm.is_some() && step < recorded_until;
            let (earlier, predator) = (std::mem::replace(&mut boids, simulation.boids()?), &simulation.predators()?[0]);
            let changes = earlier.iter().zip(&boids).map(|(from, to)| velocity(from).distance(velocity(to)));
            hardest_dodge = hardest_dodge.max(changes.fold(0.0, f64::max) * tracks.rate);
            has_climbed |= velocity(predator).y > 0.0;
            if has_climbed && velocity(predator).normalize().y <= -0.5 {
                stoop_speed = stoop_speed.max(velocity(predator).length());
            }
            let nearest = boids.iter().map(|boid| distance_to_path(boid, predator, 0.0)).fold(f64::MAX, f64::min);
            passes += u32::from(!is_inside && nearest < 0.5 * scare_radius);
            is_inside = nearest < if is_inside { scare_radius } else { 0.5 * scare_radius };
            if is_recorded {
                let distances = boids.iter().map(|boid| distance_to_path(boid, predator, warning));
                for (scare, _) in scares.iter_mut().zip(distances).filter(|(_, distance)| *distance < scare_radius) {
                    scare.get_or_insert(step);
                    recorded_until = recorded_until.min(step + self.scene.steps_in(ALARM_SECONDS) as usize);
                }
                tracks.frames.push(boids.clone());
            }
        }
        simulation.step(self.scene.steps_in(recovery.into()))?;
        // A smaller change of acceleration needs no alarm: boids that flee can cause it by stirring their neighbors.
        let jolt = self.number("species", "max_force");
        let alarm = calm.map(|calm| tracks.alarm(&scares, &tracks.jolts(calm, jolt)));
        Ok(HuntOutcome { passes, alarm, stoop_speed, hardest_dodge, afterward: self.snapshot(&simulation.boids()?) })
    }

    /// The flock and a copy of it `gap` meters to its side, after `seconds` in an open world.
    pub fn beside_its_copy(&self, gap: f64, seconds: u32) -> Result<Snapshot, Error> {
        let mut scene = self.scene.clone();
        scene.set("world.edges", "open")?;
        let mut boids = self.warm(&scene)?.boids()?;
        let aside = gap * boids.iter().map(velocity).sum::<glam::DVec3>().cross(glam::DVec3::Y).normalize();
        let count = boids.len() as u32;
        let copy =
            |boid: &Animal| Animal::new(count + boid.id, (position(boid) + aside).as_vec3().into(), boid.velocity);
        boids.extend(boids.iter().map(copy).collect::<Vec<_>>());
        let mut simulation = Simulation::with_boids(self.gpu, &scene, &boids)?;
        simulation.step(scene.steps_in(seconds.into()))?;
        Ok(self.snapshot(&simulation.boids()?))
    }
}
