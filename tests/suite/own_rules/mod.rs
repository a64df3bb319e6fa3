//! A scene's own rules: what they are given, and what becomes of what they return.

mod files;
mod mistakes;
mod textbook;

use glam::{DVec3, DVec4, Vec3, Vec4};
use stormo::{Animal, Scene, Simulation};

use crate::support::*;

const MATCH: &str = include_str!("../../../examples/match.wgsl");
/// Boids that nothing steers or holds back.
const FREE: &str = "world = { edges = 'open', size = [4, 4, 4] }
    species = [{ law = 'none', count = 300, min_speed = 0, max_speed = 1000, start = 'scattered' }]\n";

/// `keys` are further lines of the rule's table.
fn rule(name: &str, keys: &str, code: &str) -> String {
    format!("[[rule]]\nname = '{name}'\n{keys}\ncode = '''\n{code}\n'''\n")
}

fn free(rules: &str, settings: &str) -> Scene {
    with(Scene::from_toml(&format!("{FREE}{rules}")).unwrap(), settings)
}

fn memory(boid: &Animal) -> DVec4 {
    Vec4::from(boid.memory).as_dvec4()
}

const ALL_GIVEN: &str = "
    struct Sum { pull: vec3f, heard: vec4f }
    fn see(me: Boid, other: Neighbor, sum: Sum) -> Sum {
        let weight = settings.gain * f32(1u + other.id % 3u + other.species) / (0.5 + other.distance);
        return Sum(sum.pull + weight * (other.offset + other.velocity), sum.heard + other.memory);
    }
    fn steer(me: Boid, sum: Sum) -> vec3f {
        return sum.pull - settings.spring * me.position + me.memory.xyz + vec3f(clock.time, clock.dt, f32(clock.step));
    }
    fn remember(me: Boid, sum: Sum) -> vec4f {
        return 0.01 * sum.heard + vec4f(me.velocity, f32(me.id + me.species) / 300.0);
    }";

/// The velocity and the memory that `ALL_GIVEN` gives a boid, at 60 steps a second.
fn twin(me: &Animal, all: &[Animal], step: f64, wrap: Option<DVec3>, is_nearest: bool) -> (DVec3, DVec4) {
    let offset = |other: &Animal| short_way(position(other) - position(me), wrap);
    let is_seen =
        |other: &&Animal| other.id != me.id && offset(other).angle_between(velocity(me)).to_degrees() <= 150.0;
    let mut seen: Vec<&Animal> = all.iter().filter(is_seen).collect();
    seen.sort_by(|one, other| offset(one).length().total_cmp(&offset(other).length()));
    seen.truncate(if is_nearest { 7 } else { seen.partition_point(|other| offset(other).length() < 0.9) });
    let pull = |other: &&Animal| {
        0.7 * f64::from(1 + other.id % 3 + other.species) / (0.5 + offset(other).length())
            * (offset(other) + velocity(other))
    };
    let clock = DVec3::new(step / 60.0, 1.0 / 60.0, step);
    let force = seen.iter().map(pull).sum::<DVec3>() - 2.0 * position(me) + memory(me).truncate() + clock;
    let heard: DVec4 = seen.iter().map(|other| memory(other)).sum();
    (velocity(me) + force / 60.0, 0.01 * heard + velocity(me).extend(f64::from(me.id + me.species) / 300.0))
}

#[test]
fn a_step_equals_a_plain_version_under_both_searches_wrapped_and_not_and_repeats() {
    let species = "{ law = 'none', count = 150, min_speed = 0, max_speed = 1000, start = 'scattered', radius = 0.9";
    let text = format!("world.size = [4, 4, 4]\nspecies = [{species}, name = 'a' }}, {species}, name = 'b' }}]\n");
    let text = text + &rule("all", "settings = { spring = 2, gain = 0.7 }", ALL_GIVEN);
    for (search, edges) in [("radius", "open"), ("radius", "wrap"), ("nearest", "open"), ("nearest", "wrap")] {
        let scene = with(Scene::from_toml(&text).unwrap(), &format!("neighbors={search} world.edges={edges}"));
        let (mut simulation, wrap) = (start(&scene), (edges == "wrap").then_some(DVec3::splat(4.0)));
        let (before, later) = (after(&mut simulation, 3), after(&mut simulation, 1));
        let mut worst = 0.0_f64;
        for (was, is) in before.iter().zip(&later) {
            let (wanted, remembered) = twin(was, &before, 3.0, wrap, search == "nearest");
            let moved = short_way(position(is) - position(was) - wanted / 60.0, wrap);
            worst = worst.max(wanted.distance(velocity(is))).max(remembered.distance(memory(is))).max(moved.length());
        }
        println!("{search}, {edges}: off by at most {worst:e}");
        assert!(worst < 1e-5 && mean(&later, |boid| boid.neighbors.into()) > 5.0, "{search}, {edges}: {worst}");
        assert!(after(&mut start(&scene), 4) == later);
    }
}

#[test]
fn rules_add_to_the_law_and_to_each_other_and_steer_only_their_species() {
    // Both use the same names, some of which Stormo's own shaders have too.
    let push = |axis: &str| {
        format!(
            "struct Settings {{ params: f32 }};\nconst nearest_surface = {axis};\n\
             fn hash(size: f32) -> vec3f {{ return size * nearest_surface; }}\n\
             fn steer(me: Boid) -> vec3f {{ /* a /* nested */ comment */ return hash(settings.size); }}"
        )
    };
    let species =
        "species = [{ name = 'a', count = 90, max_speed = 99 }, { name = 'b', count = 90, max_speed = 99 }]\n";
    let rules = rule("up", "settings.size = 600", &push("vec3f(0.0, 1.0, 0.0)"))
        + &rule("on", "species = ['b']\nsettings.size = 120", &push("vec3f(1.0, 0.0, 0.0)"));
    let step = |rules: &str, settings: &str| {
        after(&mut start(&with(Scene::from_toml(&format!("{species}{rules}")).unwrap(), settings)), 1)
    };
    let (at_start, by_law) = (start(&Scene::from_toml(species).unwrap()).boids().unwrap(), step("", "min_speed=0"));
    for (index, boid) in step(&rules, "species.a.law=none").iter().enumerate() {
        let (from, added) = if boid.species == 0 { (&at_start, [0.0, 10.0, 0.0]) } else { (&by_law, [2.0, 10.0, 0.0]) };
        assert_close(&(velocity(boid) - velocity(&from[index])).to_array(), &added, 1e-5);
        assert!(by_law[index].velocity != at_start[index].velocity);
    }
}

#[test]
fn the_classic_rules_as_a_users_rule_take_the_same_step_as_the_built_in_ones() {
    let own = Scene::from_toml(include_str!("../../../examples/classic.toml")).unwrap();
    let [own, built_in] = [own, scene("sandbox", "jitter=0 cruise=0")].map(|scene| after(&mut start(&scene), 1));
    let velocities = |boids: &[Animal]| boids.iter().flat_map(|boid| velocity(boid).to_array()).collect::<Vec<f64>>();
    assert_close(&velocities(&own), &velocities(&built_in), 1e-4);
}

#[test]
fn with_no_law_nothing_but_solid_things_turns_a_boid() {
    let settings = "count=200 law=none predator.enabled=true flow.current=[1,0,0] world.size=[5,5,5] land=1";
    let mut simulation = start(&scene("starlings", settings));
    let (before, later) = (simulation.boids().unwrap(), after(&mut simulation, 90));
    assert!(before.iter().zip(&later).all(|(was, is)| was.velocity == is.velocity));
    let mut simulation = start(&scene("starlings", "count=200 law=none ground.height=-3"));
    assert!(after(&mut simulation, 300).iter().all(|boid| position(boid).y > -3.0));
}

#[test]
fn random_numbers_are_even_and_differ_with_the_boid_the_step_the_seed_and_n() {
    let code = "fn steer(me: Boid) -> vec3f { return vec3f(); }
        fn remember(me: Boid) -> vec4f { return vec4f(random(me, 0u), random(me, 1u), me.memory.x, random(me, 0u)); }";
    let [drawn, reseeded] = [1, 2]
        .map(|seed| after(&mut start(&free(&rule("dice", "", code), &format!("count=4000 radius=0 seed={seed}"))), 2));
    let first: Vec<f64> = drawn.iter().map(|boid| memory(boid).x).collect();
    assert!(drawn.iter().all(|boid| (0.0..1.0).contains(&boid.memory[0]) && boid.memory[0] == boid.memory[3]));
    assert_close(&[mean(&first, |x| *x), 12.0 * mean(&first, |x| (x - 0.5).powi(2))], &[0.5, 1.0], 0.04);
    let others: [&dyn Fn(usize) -> f64; 4] = [
        &|index| memory(&drawn[index]).y,
        &|index| memory(&drawn[index]).z,
        &|index| first[(index + 1) % 4000],
        &|index| memory(&reseeded[index]).x,
    ];
    let correlation = |other: &dyn Fn(usize) -> f64| {
        (0..4000).map(|index| 12.0 * (first[index] - 0.5) * (other(index) - 0.5)).sum::<f64>() / 4000.0
    };
    assert_close(&others.map(correlation), &[0.0; 4], 0.05);
}

#[test]
fn a_rule_sees_the_scenes_own_coordinates_its_time_and_its_surfaces() {
    let code = "fn steer(me: Boid) -> vec3f { return vec3f(); }
        fn remember(me: Boid) -> vec4f {
            let surface = nearest_surface(me.position);
            return vec4f(surface.distance, surface.normal.x + 2.0 * surface.normal.y, me.position.x, clock.time);
        }";
    let things =
        "ground.height = -3\nobstacle = [{ center = [9010, 0, 0] }, { shape = 'box', center = [8990, 0, 0] }]\n";
    let scene = free(&(things.to_owned() + &rule("look", "", code)), "obstacle.radius=1 obstacle.size=[2,2,2]");
    let mut simulation = start_with(&scene, &[9008.0, 9000.0, 8992.5].map(|x| ([x, 0.0, 0.0], [0.0; 3])));
    simulation.warm_up(5).unwrap();
    let found: Vec<f64> = after(&mut simulation, 31).iter().flat_map(|boid| memory(boid).to_array()).collect();
    assert_close(&found, &[1.0, -1.0, 9008.0, 0.5, 3.0, 2.0, 9000.0, 0.5, 1.5, 1.0, 8992.5, 0.5], 1e-3);
}

#[test]
fn memory_stays_with_its_boid_through_deaths_sources_and_a_checkpoint() {
    let code = "fn steer(me: Boid) -> vec3f { return vec3f(); }
        fn remember(me: Boid) -> vec4f { return vec4f(f32(me.id), me.memory.y + 1.0, me.memory.x, 0.0); }";
    let shark = "predator = [{ enabled = true, catch_radius = 0.5, scare_radius = 0.5 }]\n";
    let scene = free(&(shark.to_owned() + &rule("count", "", code)), "start=source source_rate=60");
    let (mut simulation, folder) = (start(&scene), Folder::new());
    simulation.step(100).and_then(|()| simulation.save(folder.path("a.stormo"))).unwrap();
    let boids = after(&mut Simulation::load(gpu(), folder.path("a.stormo")).unwrap(), 100);
    assert!(boids == after(&mut simulation, 100) && (20..190).contains(&boids.len()), "{}", boids.len());
    // One comes out at each step.
    for boid in boids.iter().filter(|boid| boid.id < 199) {
        assert_eq!(
            Vec3::from_slice(&boid.memory),
            Vec3::new(0.0, 200.0, 0.0) + boid.id as f32 * Vec3::new(1.0, -1.0, 1.0)
        );
    }
}

#[test]
fn boids_that_start_on_a_grid_are_evenly_spaced_about_its_middle() {
    for (settings, corner) in
        [("count=27 start_density=0.125", [2.0; 3]), ("count=9 start_density=0.25 world.dimensions=2", [2.0, 2.0, 0.0])]
    {
        let boids = start(&free("", &format!("start=grid start_center=[5,0,0] {settings}"))).boids().unwrap();
        let places: Vec<DVec3> = boids.iter().map(|boid| position(boid) - 5.0 * DVec3::X).collect();
        assert_close(&places[places.len() - 1].to_array(), &corner, 1e-5);
        assert!(places.iter().sum::<DVec3>().length() < 1e-4 && (textbook::closest(&boids) - 2.0).abs() < 1e-5);
    }
}

#[test]
fn loops_of_every_kind_run_in_full() {
    let code = "struct Sum { turns: f32 }
        fn see(me: Boid, other: Neighbor, sum: Sum) -> Sum {
            var turns = 0.0;
            loop { turns += 1.0; if turns == 16.0 { return Sum(sum.turns + turns); } }
        }
        fn steer(me: Boid) -> vec3f { return vec3f(); }
        fn remember(me: Boid, sum: Sum) -> vec4f {
            var counts = array<f32, 2>();
            for (var turn = 0u; turn < u32(settings.turns); turn++) { counts[0] += 1.0; }
            while counts[1] < 400.0 { counts[1] += 1.0; }
            return vec4f(sum.turns, counts[0], counts[1], 0.0);
        }";
    let scene = free(&rule("loops", "settings.turns = 600", code), "radius=9 fov=360");
    assert!(after(&mut start(&scene), 1).iter().all(|boid| boid.memory == [16.0 * 299.0, 600.0, 400.0, 0.0]));
    let mut simulation = start(&with(scene, "rule.loops.settings.turns=601"));
    assert!(simulation.step(1).and_then(|()| simulation.boids()).unwrap_err().to_string().contains("`loops`"));
}
