//! The steering kernel against a plain CPU twin of the law in docs/model.md. Jitter, turns and alarms
//! have tests of their own.

use std::collections::HashSet;
use std::f64::consts::TAU;

use glam::{DVec3, Vec3};
use stormo::{Animal, Scene, Simulation};

use crate::neighbors::Rule;
use crate::support::*;

struct Twin<'a> {
    settings: &'a Settings,
    boids: &'a [Animal],
    /// A step before, if there was one.
    earlier: &'a [Animal],
    predator: &'a Animal,
    step: u32,
    me: &'a Animal,
    fright: f64,
}

impl Twin<'_> {
    fn key(&self, key: &str) -> f64 {
        self.settings.number(&format!("species.{}.{key}", self.me.species))
    }

    fn offset_to(&self, other: &Animal) -> DVec3 {
        short_way(position(other) - position(self.me), self.settings.wrap())
    }

    /// To the farthest of its nearest, a step before.
    fn reach(&self) -> f64 {
        let by_nearest = self.settings.word(&format!("species.{}.neighbors", self.me.species)) == "nearest";
        let Some(me) = self.earlier.get(self.me.id as usize).filter(|_| by_nearest) else { return 0.0 };
        let found = Rule::of(self.settings, me.species).neighbors(me, self.earlier, 0.0);
        found.get(self.key("nearest") as usize - 1).map_or(0.0, |(distance, _)| *distance)
    }

    fn ordinary_rules(&self) -> DVec3 {
        let own = velocity(self.me);
        let found = Rule::of(self.settings, self.me.species).neighbors(self.me, self.boids, 0.0);
        let ids: HashSet<u32> = found.iter().map(|(_, id)| *id).collect();
        let is_neighbor = |other: &Animal| ids.contains(&other.id);
        let spacing = self.key("spacing").max(self.key("personal_space")).max(self.key("spread") * self.reach());
        let personal_space = self.key("personal_space");
        let mut push = DVec3::ZERO;
        for other in self.boids.iter().filter(|other| other.id != self.me.id) {
            let offset = self.offset_to(other);
            if is_neighbor(other) || offset.length() < personal_space {
                let ahead = offset.normalize().dot(own.normalize()).powi(2);
                let felt = offset.length() * (1.0 - ahead + ahead / self.key("headway"));
                push -= offset.normalize() * (1.0 - felt / spacing).max(0.0).powi(2);
            }
        }
        let mut sum = self.key("separation") * self.key("separation_gain") * push;

        let kin: Vec<&Animal> =
            self.boids.iter().filter(|other| is_neighbor(other) && other.species == self.me.species).collect();
        if !kin.is_empty() {
            let mean_velocity = kin.iter().map(|other| velocity(other)).sum::<DVec3>() / kin.len() as f64;
            sum += self.key("alignment") * self.key("alignment_gain") * (mean_velocity - own);
            let offsets = || kin.iter().map(|other| self.offset_to(other));
            let lopsidedness = offsets().sum::<DVec3>() / offsets().map(DVec3::length).sum::<f64>();
            sum += self.key("cohesion") * self.key("cohesion_gain") * lopsidedness * lopsidedness.length();
            sum += self.key("shelter") * 40.0 * (-own.dot(lopsidedness)).max(0.0) * lopsidedness;
        }
        sum -= self.key("level") * 0.5 * own.y * DVec3::Y;
        sum += self.key("cruise") * (self.key("cruise_speed") - own.length()) * own.normalize();
        sum.clamp_length_max(self.key("max_force"))
    }

    fn world_rules(&self) -> DVec3 {
        let half = self.settings.world_size() / 2.0;
        let share = position(self.me) / half;
        let (level, level_half) = (share.with_y(0.0), half.x.min(half.z));
        let cruise = self.key("cruise_speed");
        let home = -self.key("home") * 10.0 * cruise * cruise / level_half * (level / 0.55).clamp_length_max(1.0);

        let past = |share: f64| ((share - 0.55) / 0.45).clamp(0.0, 4.0);
        let inward = -level.normalize() * past(level.length()) / level_half
            - share.y.signum() * DVec3::Y * past(share.y.abs()) / (2.0 * half.y);
        let against = inward.dot(velocity(self.me).normalize()).min(0.0);
        let aside = inward.reject_from(velocity(self.me)).normalize_or_zero();
        let edge = 18.0 * velocity(self.me).length().max(cruise).powi(2) * (inward - 0.5 * against * aside);

        let period = (2.0 * half.x / cruise * self.settings.number("rate")).round();
        let wave = |along: f64, period: f64| (TAU * (along + f64::from(self.step) / period)).sin();
        let preferred = 0.5
            * self.key("height_swing")
            * (wave(share.x, period) + wave(share.z / 0.7, (period * 8.0 / 5.0).floor()));
        let height = self.key("height") * 8.0 * cruise * cruise / half.y * (preferred - share.y).clamp(-1.0, 1.0);
        home + edge + height * DVec3::Y
    }

    /// From the predator, in scare radii.
    fn away_from(&self, predator: &Animal) -> DVec3 {
        -self.offset_to(predator) / self.settings.number(&format!("predator.{}.scare_radius", predator.id))
    }

    fn urgency(&self) -> f64 {
        (2.0 * (1.0 - self.away_from(self.predator).length())).clamp(0.0, 1.0)
    }

    fn flee_and_regroup(&self) -> DVec3 {
        let (away, path) = (self.away_from(self.predator), velocity(self.predator).normalize());
        let flee = self.urgency() * (away.normalize() + away.reject_from(path).normalize()).normalize();

        let beside = away.reject_from(path).clamp_length_max(1.0);
        let in_wake = (-2.0 * away.dot(path)).clamp(0.0, 1.0) * (4.0 - away.length()).clamp(0.0, 1.0);
        let not_yet_returning = (1.0 + velocity(self.me).dot(beside) / self.key("cruise_speed")).clamp(0.0, 1.0);
        let regroup = -self.key("regroup") * self.fright * in_wake * not_yet_returning * beside;
        self.key("flee") * 8.0 / 3.0 * self.key("max_force") * (flee + regroup)
    }

    fn next_fright(&self) -> f64 {
        let fright = (self.fright - 1.0 / self.settings.number("rate") / 3.0).max(2.0 * self.urgency());
        fright.clamp(0.0, 1.0)
    }

    fn by_banking(&self, wanted: DVec3) -> DVec3 {
        let right = velocity(self.me).cross(DVec3::Y).normalize();
        let bank = f64::from(self.me.bank).to_radians().clamp(-1.5, 1.5);
        let left = (-1.0 / (self.key("inertia") * self.settings.number("rate"))).exp();
        wanted + left * (9.81 * bank.tan() - wanted.dot(right)) * right
            - self.key("sink") * 9.81 * (1.0 - bank.cos()) * DVec3::Y
    }

    fn next_velocity(&self) -> DVec3 {
        let mut calm = self.ordinary_rules();
        if self.settings.word("world.edges") == "steer" {
            calm += self.world_rules();
        }
        let acceleration =
            calm.lerp(calm.clamp_length_max(self.key("max_force")), self.urgency()) + self.flee_and_regroup();
        let velocity = velocity(self.me) + self.by_banking(acceleration) / self.settings.number("rate");
        velocity.clamp_length(self.key("min_speed"), self.key("max_speed"))
    }
}

/// A disordered crowd that reaches past the world's margins, with a hunter in among it.
/// Returns how many of those compared were fleeing, and how many regrouping.
fn compare(scene: &Scene, size: f32, speed: f32, species: u32) -> [usize; 2] {
    let settings = Settings::of(scene);
    let mut random = fastrand::Rng::with_seed(7);
    let boids: Vec<Animal> = (0..600)
        .map(|id| {
            let mut boid = Animal::new(
                id,
                (size * in_cube(&mut random)).into(),
                (speed * (in_cube(&mut random) + Vec3::X)).into(),
            );
            boid.species = id % species;
            boid
        })
        .collect();
    let mut simulation = Simulation::with_boids(gpu(), scene, &boids).unwrap();
    let (mut fleeing, mut regrouping, mut on_a_limit) = (0, 0, 0);
    let (mut frights, mut earlier) = (vec![0.0; boids.len()], Vec::new());
    for step in 0..160 {
        let (boids, predator) = (simulation.boids().unwrap(), &simulation.predators().unwrap()[0]);
        for ((me, next), fright) in boids.iter().zip(after(&mut simulation, 1)).zip(&mut frights) {
            let twin =
                Twin { settings: &settings, boids: &boids, earlier: &earlier, predator, step, me, fright: *fright };
            *fright = twin.next_fright();
            if step % 30 != 0 {
                continue;
            }
            // In 32 bits, a boid on the very limit of the radius or the view may fall either side of it.
            let rule = Rule::of(&settings, me.species);
            if rule.neighbors(me, &boids, 3e-7) != rule.neighbors(me, &boids, -3e-7) {
                on_a_limit += 1;
                continue;
            }
            let expected = twin.next_velocity();
            // A ten-thousandth of the most that the ordinary rules can do in a step, and the velocity's own rounding.
            let tolerance = 1e-4 * twin.key("max_force") / settings.number("rate") + 1e-6 * expected.length();
            assert!(
                velocity(&next).distance(expected) < tolerance,
                "step {step}: {me:?}\nbecame {next:?}\nnot {expected}"
            );
            let moved = short_way(position(&next) - position(me), settings.wrap());
            assert!(moved.distance(expected / settings.number("rate")) < 1e-5, "step {step}: {me:?} moved {moved}");
            fleeing += usize::from(twin.urgency() > 0.0);
            regrouping += usize::from(twin.urgency() == 0.0 && twin.flee_and_regroup() != DVec3::ZERO);
        }
        earlier = boids;
    }
    assert!(on_a_limit < 10, "{on_a_limit} boids were left out");
    [fleeing, regrouping]
}

#[test]
fn the_kernel_follows_the_law() {
    let mut counts = Vec::new();
    for neighbors in ["radius", "nearest"] {
        for edges in ["steer", "wrap", "open"] {
            let common =
                format!("neighbors={neighbors} world.edges={edges} jitter=0 turn=0 alarm=0 predator.enabled=true");
            counts.push(compare(&scene("fish", &format!("{common} world.size=[3,2.4,2.6]")), 1.0, 0.4, 1));
            counts.push(compare(
                &scene("starlings", &format!("{common} world.size=[60,13,50] personal_space=1")),
                6.0,
                7.0,
                1,
            ));
        }
    }
    assert!(counts.iter().all(|[fleeing, _]| *fleeing > 10), "{counts:?}");
    assert!(counts.iter().filter(|[_, regrouping]| *regrouping > 10).count() >= 4, "{counts:?}");
}

#[test]
fn the_kernel_follows_the_law_with_two_species() {
    let toml = "base = 'fish'\nrate = 50\n[[species]]\nname = 'herring'\nneighbors = 'nearest'\nnearest = 12\nfov = 200\n\
                cohesion = 2.5\nalignment = 0.3\nseparation = 0.6\nlevel = 3\npersonal_space = 0.4\nmax_force = 6\nshelter = 0.5\nheadway = 0.7";
    compare(&with(Scene::from_toml(toml).unwrap(), "jitter=0 turn=0 alarm=0 predator.enabled=true"), 1.0, 0.4, 2);
}
