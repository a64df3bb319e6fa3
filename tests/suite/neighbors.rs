//! The GPU's search against brute force.

use fastrand::Rng;
use glam::{DVec3, Vec3};
use stormo::{Animal, Link, Simulation};

use crate::support::*;

const RULES: [&str; 5] = [
    "neighbors=radius radius=1",
    "neighbors=nearest nearest=7",
    "neighbors=nearest nearest=1",
    "neighbors=nearest nearest=9",
    "neighbors=nearest nearest=32",
];

/// The definition of a neighbor, in 64 bits.
pub struct Rule {
    wrap: Option<DVec3>,
    half_fov: f64,
    radius: f64,
    /// How many, under the nearest rule.
    pub nearest: Option<usize>,
}

impl Rule {
    pub fn of(settings: &Settings, species: u32) -> Self {
        let key = |key: &str| format!("species.{species}.{key}");
        let nearest =
            (settings.word(&key("neighbors")) == "nearest").then(|| settings.number(&key("nearest")) as usize);
        Self {
            wrap: settings.wrap(),
            half_fov: settings.number(&key("fov")).to_radians() / 2.0,
            radius: if nearest.is_some() { f64::INFINITY } else { settings.number(&key("radius")) },
            nearest,
        }
    }

    /// Those in view and in range, as (distance, id). `slack` widens both limits, or narrows them if negative.
    fn candidates(&self, me: &Animal, boids: &[Animal], slack: f64) -> Vec<(f64, u32)> {
        let (heading, least_cosine) = (velocity(me).normalize_or_zero(), self.half_fov.cos() - slack - 1e-12);
        let (eye, radius) = (position(me), self.radius * (1.0 + slack));
        let mut seen = Vec::new();
        for other in boids {
            let offset = short_way(position(other) - eye, self.wrap);
            let distance = offset.length();
            let in_view = heading == DVec3::ZERO || offset.dot(heading) >= least_cosine * distance;
            if distance < radius && in_view && other.id != me.id {
                seen.push((distance, other.id));
            }
        }
        seen
    }

    /// Nearest first, and then by id.
    pub fn neighbors(&self, me: &Animal, boids: &[Animal], slack: f64) -> Vec<(f64, u32)> {
        let mut found = self.candidates(me, boids, slack);
        let nearer = |a: &(f64, u32), b: &(f64, u32)| a.partial_cmp(b).unwrap();
        if let Some(nearest) = self.nearest.filter(|&nearest| nearest < found.len()) {
            found.select_nth_unstable_by(nearest, nearer);
            found.truncate(nearest);
        }
        found.sort_by(nearer);
        found
    }

    /// Whether 32 bits may give other neighbors: a boid lies on the very limit of the radius or the view, or ties for
    /// the last place among the nearest.
    pub fn is_borderline(&self, me: &Animal, boids: &[Animal]) -> bool {
        const SLACK: f64 = 3e-7;
        let all = Self { nearest: None, ..*self }.neighbors(me, boids, 0.0);
        let is_tied = |last: usize| last < all.len() && all[last].0 < all[last - 1].0 * (1.0 + SLACK);
        self.nearest.is_some_and(is_tied) || self.neighbors(me, boids, SLACK) != self.neighbors(me, boids, -SLACK)
    }

    /// The links must be brute force's, but for a boid within 32-bit rounding (`slack`) of a limit or of a tie.
    fn check(&self, me: &Animal, boids: &[Animal], links: &[Link], slack: f64) -> Result<(), String> {
        let mut ids: Vec<u32> = links.iter().map(|link| link.neighbor).collect();
        let exact = self.neighbors(me, boids, 0.0);
        let close = |link: &Link, distance: f64| (f64::from(link.distance) - distance).abs() <= 1e-5 * (1.0 + distance);
        if ids.iter().eq(exact.iter().map(|(_, id)| id))
            && links.iter().zip(&exact).all(|(link, found)| close(link, found.0))
        {
            return Ok(());
        }
        let possible = self.candidates(me, boids, slack);
        let all_possible = links
            .iter()
            .all(|link| possible.iter().any(|&(distance, id)| id == link.neighbor && close(link, distance)));
        let is_full = Some(links.len()) == self.nearest;
        let reach = if is_full { f64::from(links[links.len() - 1].distance) * (1.0 - slack) } else { f64::INFINITY };
        let none_missed =
            self.candidates(me, boids, -slack).iter().all(|(distance, id)| *distance >= reach || ids.contains(id));
        ids.sort();
        ids.dedup();
        let right_number = ids.len() == links.len() && self.nearest.is_none_or(|nearest| links.len() <= nearest);
        if slack > 0.0 && all_possible && none_missed && right_number {
            return Ok(());
        }
        Err(format!("{me:?}\nhas {links:?}\nnot {exact:?}"))
    }
}

const ROUNDING: f64 = 2e-5;

/// Checks every `stride`th boid.
fn check_all(simulation: &mut Simulation, stride: usize, slack: f64, case: &str) -> Vec<Link> {
    let settings = Settings::of(simulation.scene());
    let (boids, links) = (simulation.boids().unwrap(), simulation.links().unwrap());
    let rules: Vec<Rule> = (0..settings.entries("species") as u32).map(|index| Rule::of(&settings, index)).collect();
    for me in boids.iter().step_by(stride) {
        let own = links.partition_point(|link| link.id < me.id)..links.partition_point(|link| link.id <= me.id);
        if let Err(why) = rules[me.species as usize].check(me, &boids, &links[own], slack) {
            panic!("{case} on {}: {why}", gpu().name());
        }
    }
    links
}

type Layout = fn(&mut Rng, u32) -> Vec3;

/// Ids are shuffled and have gaps, so that neither ties nor links can lean on a boid's index.
fn lay_out(layout: Layout, count: u32, velocity: fn(&mut Rng) -> Vec3) -> Vec<Animal> {
    let mut random = Rng::with_seed(count.into());
    let mut ids: Vec<u32> = (0..count).map(|id| 3 * id + 1).collect();
    random.shuffle(&mut ids);
    let boid = |(id, index)| Animal::new(id, layout(&mut random, index).into(), velocity(&mut random).into());
    ids.into_iter().zip(0..).map(boid).collect()
}

fn any_velocity(random: &mut Rng) -> Vec3 {
    if random.u32(..20) == 0 { Vec3::ZERO } else { in_cube(random) }
}

/// Each case is checked at the start, and again after some steps, when a search begins from the last one's reach.
fn check_layout(layout: Layout, world: &str) {
    for count in [0, 1, 7, 63, 65, 2500] {
        let boids = lay_out(layout, count, any_velocity);
        for fov in [360, 300, 270, 180, 40] {
            for rule in &RULES[..if count < 100 || fov == 270 { RULES.len() } else { 2 }] {
                let case = format!("{world} {rule} fov={fov} count={count}");
                let mut simulation = Simulation::with_boids(gpu(), &scene("fish", &case), &boids).unwrap();
                simulation.allow_far_animals();
                let links = check_all(&mut simulation, 1, ROUNDING, &case);
                let steered_by: Vec<u32> =
                    after(&mut simulation, 1).iter().flat_map(|boid| vec![boid.id; boid.neighbors as usize]).collect();
                assert!(links.iter().map(|link| link.id).eq(steered_by), "{case}: steering saw other neighbors");
                simulation.step(2).unwrap();
                check_all(&mut simulation, 1 + count as usize / 500, ROUNDING, &case);
            }
        }
    }
}

fn even(random: &mut Rng, _: u32) -> Vec3 {
    4.0 * in_cube(random)
}

fn clumped(random: &mut Rng, index: u32) -> Vec3 {
    let (center, size) = [(0.0, 0.02), (3.0, 0.7), (-40.0, 5.0), (0.0, 30.0)][index as usize % 4];
    center + size * (in_cube(random) + in_cube(random))
}

fn with_strays(random: &mut Rng, index: u32) -> Vec3 {
    if index % 31 == 3 { in_cube(random) * 10_f32.powf(1.0 + 5.0 * random.f32()) } else { even(random, index) }
}

#[test]
fn even_layout() {
    check_layout(even, "world.edges=open");
}

#[test]
fn clumped_layout() {
    check_layout(clumped, "world.edges=open");
}

#[test]
fn flat_layout() {
    check_layout(|random, _| in_cube(random) * Vec3::new(12.0, 0.0, 12.0), "world.edges=open");
}

#[test]
fn layout_with_far_strays() {
    check_layout(with_strays, "world.edges=steer");
}

#[test]
fn wrapped_layout() {
    // The radius is more than half the world's height, and some boids start outside it.
    check_layout(|random, _| in_cube(random) * Vec3::new(8.5, 0.75, 4.0), "world.edges=wrap world.size=[16,1.5,8]");
}

/// On a lattice the arithmetic is exact, so limits and ties must be too, with no allowance for rounding.
#[test]
fn ties_go_to_the_lower_id_and_limits_are_exact() {
    let layouts: [Layout; 3] =
        [|random, _| (in_cube(random) * 4.0).round() / 2.0, |_, index| Vec3::X * index as f32 / 4.0, |_, _| Vec3::ONE];
    for (layout, count) in layouts.into_iter().zip([900, 300, 100]) {
        let boids = lay_out(layout, count, |random| (1.4 * in_cube(random)).round());
        for world in ["world.edges=open", "world.edges=wrap world.size=[4.5,4.5,4.5]"] {
            // Only the cube is wrapped. The line would put boids exactly half a world apart, where both ways are as short.
            for fov in [360, 270, 180, 90].into_iter().filter(|_| count == 900 || world.ends_with("open")) {
                for rule in RULES {
                    let case = format!("{world} {rule} fov={fov} count={count}");
                    let mut simulation = Simulation::with_boids(gpu(), &scene("fish", &case), &boids).unwrap();
                    check_all(&mut simulation, 1, 0.0, &case);
                }
            }
        }
    }
}

#[test]
fn a_boid_with_the_whole_flock_behind_it_sees_only_the_stray_ahead() {
    let mut boids = lay_out(even, 3000, |_| Vec3::X);
    boids.push(Animal::new(20_000, [30.0, 0.0, 0.0], [1.0, 0.0, 0.0]));
    boids.push(Animal::new(20_001, [9000.0, 50.0, 0.0], [1.0, 0.0, 0.0]));
    let links = Simulation::with_boids(gpu(), &scene("starlings", ""), &boids).unwrap().links().unwrap();
    let of_leaders: Vec<(u32, u32)> =
        links.iter().filter(|link| link.id >= 20_000).map(|link| (link.id, link.neighbor)).collect();
    assert_eq!(of_leaders, [(20_000, 20_001)]);
}

/// Large enough for many blocks, several dispatches of the tree, and more than one batch of links.
#[test]
fn large_flocks() {
    let layouts: [(Layout, &str); 3] = [
        (|random, index| 3.5 * with_strays(random, index), "world.edges=open radius=1.3"),
        // Only one in 32 is in the tightest clump. All of those are within each other's radius.
        (
            |random, index| 20.0 * clumped(random, (index % 32).div_ceil(11)),
            "world.edges=open radius=0.1 personal_space=0",
        ),
        (|random, index| 4.0 * even(random, index), "world.edges=wrap world.size=[32,32,32] radius=1"),
    ];
    let mut most_links = 0;
    for (layout, world) in layouts {
        let boids = lay_out(layout, 120_000, any_velocity);
        for neighbors in ["radius", "nearest"] {
            let case = format!("{world} neighbors={neighbors}");
            let mut simulation = Simulation::with_boids(gpu(), &scene("fish", &case), &boids).unwrap();
            simulation.allow_far_animals();
            simulation.step(1).unwrap();
            most_links = most_links.max(check_all(&mut simulation, 401, ROUNDING, &case).len());
        }
    }
    assert!(most_links > 1 << 22, "{most_links} links fit in one batch");
}

/// Mesa 22 cannot finish this search. Any driver must give the whole answer or say that it could not.
#[test]
fn a_search_is_never_cut_short_in_silence() {
    let mut boids = lay_out(even, 70_000, |_| Vec3::X);
    boids[0].species = 1;
    let toml = "[[species]]\nradius = 0\n[[species]]\nname = 'watcher'\nradius = 100\nfov = 360";
    let mut simulation = Simulation::with_boids(gpu(), &stormo::Scene::from_toml(toml).unwrap(), &boids).unwrap();
    let links = simulation.links().map(|links| links.len());
    let stepped = simulation.step(1).and_then(|()| simulation.boids());
    for found in [links, stepped.map(|boids| boids.iter().map(|boid| boid.neighbors as usize).sum())] {
        match found {
            Ok(neighbors) => assert_eq!(neighbors, 69_999),
            Err(error) => assert!(error.to_string().contains("would test 70000 others"), "{error}"),
        }
    }
}

/// Each clump is inside the last and a tenth as wide, down to many boids at one point.
fn nested(random: &mut Rng, index: u32) -> Vec3 {
    let depth = index % 8;
    Vec3::new(0.01, -0.02, 0.0) + if depth == 7 { Vec3::ZERO } else { in_cube(random) * 0.1_f32.powi(depth as i32 - 1) }
}

#[test]
fn clumps_that_are_finer_than_any_grid() {
    let boids = lay_out(nested, 4000, any_velocity);
    let tiny_radius = "neighbors=radius radius=0.00003";
    for world in ["world.edges=open", "world.edges=wrap world.size=[16,1.5,8]"] {
        for rule in [RULES[1], RULES[4], tiny_radius] {
            // Held still, so that the second search begins from the first one's reach in the same clumps.
            let case = format!("{world} {rule} fov=270 personal_space=0 min_speed=0 max_speed=0");
            let mut simulation = Simulation::with_boids(gpu(), &scene("fish", &case), &boids).unwrap();
            check_all(&mut simulation, 3, ROUNDING, &case);
            simulation.step(2).unwrap();
            check_all(&mut simulation, 3, ROUNDING, &case);
        }
    }
}
