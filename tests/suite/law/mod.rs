//! The steering kernel against a plain CPU twin of the law in docs/model.md. Jitter, gusts and far sight have
//! tests of their own.
//!
//! At each step the twin starts from the GPU's positions and velocities, so rounding cannot build up. The library does
//! not show fright, turns or alarms, so the twin keeps its own from the first step on.

mod alarms;
mod fleeing;
mod flocking;
mod news;
mod obstacles;
mod turns;
mod twin;

use glam::{DVec3, Vec3};
use stormo::{Animal, Scene, Simulation};

use self::obstacles::Arrival;
use self::twin::{Memory, State, Twin, World};
use crate::support::*;

/// A disordered crowd in a cube, which reaches past the world's margins.
#[derive(Clone, Copy)]
struct Crowd {
    count: usize,
    half_size: f32,
    speed: f32,
    species: u32,
}

const FISH: Crowd = Crowd { count: 600, half_size: 1.0, speed: 0.4, species: 1 };
const STARLINGS: Crowd = Crowd { count: 600, half_size: 6.0, speed: 7.0, species: 1 };

const FISH_WORLD: &str = "world.size=[3,2.4,2.6]";
const STARLING_WORLD: &str = "world.size=[60,13,50] personal_space=1";

const HERRING: &str = "[[species]]\nname = 'herring'\nneighbors = 'nearest'\nnearest = 12\nfov = 200\ncohesion = 2.5\n\
                       alignment = 0.3\nseparation = 0.6\nlevel = 3\npersonal_space = 0.4\nmax_force = 6\n\
                       shelter = 0.5\nheadway = 0.7\nroom = 0.6\nvariety = 0.3\n";

impl Crowd {
    fn boids(self, world: &World) -> Vec<Animal> {
        let mut random = fastrand::Rng::with_seed(7);
        let mut boids = Vec::new();
        while boids.len() < self.count {
            let place = self.half_size * in_cube(&mut random);
            let velocity = self.speed * (in_cube(&mut random) + Vec3::X);
            if world.obstacles.iter().all(|obstacle| obstacle.center.distance(place.into()) > 1.01 * obstacle.radius) {
                let mut boid = Animal::new(boids.len() as u32, place.into(), velocity.into());
                boid.species = boid.id % self.species;
                boids.push(boid);
            }
        }
        boids
    }
}

/// How often each thing happened to a boid at a step where it was compared. A rule that never acted was not tested.
#[derive(Debug, Default)]
struct Events {
    fleeing: usize,
    regrouping: usize,
    turns_started: usize,
    turns_copied: usize,
    alarms_started: usize,
    alarms_copied: usize,
    dodges: usize,
    glances: usize,
    /// Disagreements where 32 bits may give another neighbor, or another way out of the predator's path.
    borderline_neighbors: usize,
    /// Disagreements where 32 bits may round a startle's direction the other way. Each such startle gives some 25.
    borderline_startles: usize,
}

/// Whether the GPU, which made the boid `next`, ended its step as `expected`.
fn agrees(twin: &Twin, expected: &Arrival, next: &Animal) -> bool {
    let speed = expected.velocity.length();
    // A ten-thousandth of the most that the ordinary rules can do in a step, and the velocity's own rounding.
    let velocity_tolerance = 1e-4 * twin.key("max_force") / twin.world.rate + (1e-6 + expected.angular_play) * speed;
    let position_tolerance = 1e-5 + expected.play;
    velocity(next).distance(expected.velocity) < velocity_tolerance
        && twin.offset_to(next).distance(expected.moved) < position_tolerance
}

/// Compares one boid's step with the GPU's, which made it `next`.
fn compare_step(twin: &Twin, memory: &Memory, next: &Animal, events: &mut Events) {
    let (step, me) = (twin.state.step, twin.me);
    let arrivals = twin.arrivals(twin.next_velocity(memory));
    let Some(arrival) = arrivals.iter().find(|arrival| agrees(twin, arrival, next)) else {
        if twin.has_a_borderline_neighbor() || twin.is_on_the_predators_path() {
            events.borderline_neighbors += 1;
        } else if memory.alarm.is_some_and(|alarm| alarm.away.is_borderline && twin.is_in_a_pulse(alarm)) {
            events.borderline_startles += 1;
        } else {
            panic!("step {step}: {me:?}\nbecame {next:?}\nnot {:?}", arrivals[0]);
        }
        return;
    };

    events.fleeing += usize::from(twin.urgency() > 0.0);
    events.regrouping += usize::from(twin.urgency() == 0.0 && twin.flee_and_regroup() != DVec3::ZERO);
    events.turns_started += usize::from(memory.turn.is_some_and(|turn| turn.age == 0 && !turn.is_copied));
    events.turns_copied += usize::from(memory.turn.is_some_and(|turn| turn.age == 0 && turn.is_copied));
    events.alarms_started += usize::from(memory.alarm.is_some_and(|alarm| alarm.age == 0 && !alarm.is_copied));
    events.alarms_copied += usize::from(memory.alarm.is_some_and(|alarm| alarm.age == 0 && alarm.is_copied));
    events.dodges += usize::from(twin.dodge() != DVec3::ZERO);
    events.glances += usize::from(arrival.has_glanced);
}

/// Runs a crowd with a predator among it for `steps` steps, and compares every boid at one step in `every`.
fn compare(scene: Scene, crowd: Crowd, steps: u32, every: u32) -> Events {
    let scene = with(scene, "jitter=0 far_sight=0 flow.gusts=0 predator.enabled=true");
    let mut simulation = Simulation::with_boids(gpu(), &scene, &crowd.boids(&World::of(&scene))).unwrap();
    // The simulation's own scene has the crowd's count, on which the chance of a turn depends.
    let world = World::of(simulation.scene());
    let mut events = Events::default();
    let (mut earlier, mut boids) = (Vec::new(), simulation.boids().unwrap());
    let mut memories = vec![Memory::default(); boids.len()];
    for step in 0..steps {
        let predator = &simulation.predators().unwrap()[0];
        let next_boids = after(&mut simulation, 1);
        let state = State { step, boids: &boids, earlier: &earlier, memories: &memories, predator };
        let mut next_memories = Vec::new();
        for (me, next) in boids.iter().zip(&next_boids) {
            let twin = Twin::new(&world, &state, me);
            let memory = twin.next_memory();
            if step % every == 0 {
                compare_step(&twin, &memory, next, &mut events);
            }
            next_memories.push(memory);
        }
        (earlier, boids, memories) = (boids, next_boids, next_memories);
    }
    println!("{events:?}");
    assert!(events.borderline_neighbors < 10 && events.borderline_startles < 60, "too many left out: {events:?}");
    events
}

#[test]
fn the_kernel_follows_the_law() {
    let mut runs = Vec::new();
    for neighbors in ["radius", "nearest"] {
        for edges in ["steer", "wrap", "open"] {
            let common = format!("neighbors={neighbors} world.edges={edges} turn=0 alarm=0");
            runs.push(compare(scene("fish", &format!("{common} {FISH_WORLD}")), FISH, 160, 30));
            runs.push(compare(scene("starlings", &format!("{common} {STARLING_WORLD}")), STARLINGS, 160, 30));
        }
    }
    assert!(runs.iter().all(|events| events.fleeing > 10), "{runs:?}");
    assert!(runs.iter().filter(|events| events.regrouping > 10).count() >= 4, "{runs:?}");
}

#[test]
fn the_kernel_follows_the_law_with_two_species() {
    let scene = Scene::from_toml(&format!("base = 'fish'\nrate = 50\n{HERRING}")).unwrap();
    let events = compare(with(scene, "turn=0 alarm=0"), Crowd { species: 2, ..FISH }, 160, 30);
    assert!(events.fleeing > 10, "{events:?}");
}

/// Two obstacles in the way of a crowd.
fn obstacles_for(crowd: Crowd) -> String {
    let entry = |(center, radius): (Vec3, f32)| {
        format!("[[obstacle]]\ncenter = {}\nradius = {}\n", crowd.half_size * center, crowd.half_size * radius)
    };
    [(Vec3::new(0.75, 0.0, 0.25), 0.5), (Vec3::new(-0.25, 0.25, -0.5), 0.25)].map(entry).concat()
}

#[test]
fn the_kernel_follows_the_law_with_turns_alarms_and_obstacles() {
    // Turns are short and frequent, so that they meet and die out. Dodging is weak, so that some boids hit.
    let common = "turn=0.9 turn_duration=0.7 turn_interval=0.2 turn_delay=0.06 alarm=0.8 dodge=0.2";
    // The falcon is small enough to get between these obstacles, and the shark is not.
    let fish = format!(
        "{FISH_WORLD} cruise_speed=0.56 predator.body=falcon predator.scare_radius=0.9 predator.attack=1 predator.warning=0.7"
    );
    let starlings = format!("{STARLING_WORLD} predator.scare_radius=6 alarm_life=1.5");
    for (base, crowd, settings) in [
        ("base = 'fish'\n".to_owned(), FISH, format!("{fish} world.edges=steer")),
        (
            format!("base = 'fish'\nrate = 50\n{HERRING}"),
            Crowd { species: 2, ..FISH },
            format!("{fish} world.edges=wrap dodge=0.08"),
        ),
        ("base = 'starlings'\n".to_owned(), STARLINGS, format!("{starlings} world.edges=steer")),
        ("base = 'starlings'\nseed = 2\n".to_owned(), STARLINGS, format!("{starlings} world.edges=open dodge=0.03")),
    ] {
        let scene = Scene::from_toml(&(base + &obstacles_for(crowd))).unwrap();
        let events = compare(with(scene, &format!("{common} {settings}")), Crowd { count: 150, ..crowd }, 240, 1);
        assert!(events.turns_started >= 3 && events.turns_copied > 100, "{settings}: {events:?}");
        assert!(events.alarms_started >= 3 && events.alarms_copied > 30, "{settings}: {events:?}");
        assert!(events.dodges > 500 && events.glances >= 5, "{settings}: {events:?}");
    }
}
