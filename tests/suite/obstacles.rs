//! Nothing enters an obstacle, and flocks go round them.

use glam::{DVec3, Vec3};
use stormo::{Animal, Scene};

use crate::support::*;

struct Ball {
    center: DVec3,
    radius: f64,
}

impl Ball {
    /// How near a line comes to the center, or to any of its copies in a wrapped world, in radii.
    fn nearest(&self, from: DVec3, step: DVec3, wrap: Option<DVec3>) -> f64 {
        let parts = wrap.map_or(1.0, |size| (4.0 * step.length() / size.min_element()).ceil().max(1.0));
        let shifts = (0..if wrap.is_some() { 27 } else { 1 }).map(|index| {
            DVec3::from_array([1, 3, 9].map(|digit| f64::from((index / digit + 1) % 3 - 1))) * wrap.unwrap_or_default()
        });
        let (part, mut nearest) = (step / parts, f64::MAX);
        for start in (0..parts as u32).map(|index| from + f64::from(index) * part) {
            for offset in shifts.clone().map(|shift| short_way(self.center - start, wrap) + shift) {
                let along = (offset.dot(part) / part.length_squared().max(1e-30)).clamp(0.0, 1.0);
                nearest = nearest.min(offset.distance(along * part));
            }
        }
        nearest / self.radius
    }
}

fn with_balls(base: &str, balls: &[Ball]) -> Scene {
    let entry = |ball: &Ball| format!("[[obstacle]]\ncenter = {}\nradius = {}\n", ball.center, ball.radius);
    Scene::from_toml(&format!("base = '{base}'\n{}", balls.iter().map(entry).collect::<String>())).unwrap()
}

#[test]
fn no_animal_is_ever_inside_an_obstacle_or_crosses_one() {
    let (mut began_inside, mut would_cross) = (0, 0);
    for seed in 0..24 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (is_flat, edges) = (seed % 2 == 0, ["open", "steer", "wrap"][seed as usize % 3]);
        let plane = if is_flat { Vec3::new(1.0, 1.0, 0.0) } else { Vec3::ONE };
        let count = [1, 5, 40, 1000][seed as usize / 6];
        let largest = (if is_flat { 9.0 / (count as f32).sqrt() } else { 11.0 / (count as f32).cbrt() }).min(8.0);
        let ball = |_| Ball {
            center: (10.0 * plane * in_cube(&mut random)).into(),
            radius: (largest * (0.03 + random.f32())).into(),
        };
        let balls: Vec<Ball> = (0..count).map(ball).collect();
        // Steps are up to 160 m long. In a wrapped world they stay under half its size, so that their path is known.
        let speed = if edges == "wrap" { 540.0_f32 } else { 9600.0 }.powf(random.f32().sqrt());
        let settings = format!(
            "world.size=[20,20,20] world.edges={edges} world.dimensions={} dodge={} max_speed={speed} cruise_speed={speed} \
             predator.enabled=true predator.speed={speed} predator.cruise_speed={speed}",
            if is_flat { 2 } else { 3 },
            random.u8(0..2),
        );
        let scene = with(with_balls("fish", &balls), &settings);
        let wrap = Settings::of(&scene).wrap();
        let boid = |_| {
            let place = 10.0 * plane * in_cube(&mut random);
            // Some dead at a center, and some straight at one.
            let center = balls[random.usize(..count)].center.as_vec3();
            let place = if random.u8(..20) == 0 { center } else { place };
            let way = if random.bool() { center - place } else { plane * in_cube(&mut random) };
            (place.into(), (speed * way.normalize_or_zero()).into())
        };
        let mut simulation = start_with(&scene, &(0..if count > 40 { 40 } else { 150 }).map(boid).collect::<Vec<_>>());
        let mut before = [simulation.boids().unwrap(), simulation.predators().unwrap()].concat();
        for step in 1..=20 {
            let now = [after(&mut simulation, 1), simulation.predators().unwrap()].concat();
            for (was, is) in before.iter().zip(&now) {
                let clearance = |from: &Animal, by: DVec3| {
                    let is_near = |ball: &&Ball| {
                        short_way(ball.center - position(from), wrap).length() < ball.radius + by.length() + 1.0
                    };
                    balls.iter().filter(is_near).map(|ball| ball.nearest(position(from), by, wrap)).fold(2.0, f64::min)
                };
                let case = || format!("seed {seed}, step {step}, {settings}: from {was:?} to {is:?}");
                assert!(clearance(is, DVec3::ZERO) >= 1.0, "inside, {}", case());
                // Only the start can be inside, or so near to it that it is put on the surface too.
                if step == 1 && clearance(was, DVec3::ZERO) < 1.001 {
                    began_inside += 1;
                } else {
                    assert!(
                        clearance(was, short_way(position(is) - position(was), wrap)) >= 1.0,
                        "crossed, {}",
                        case()
                    );
                    let straight = velocity(was) / 60.0;
                    let beyond = Animal::new(0, (position(was) + straight).as_vec3().into(), [0.0; 3]);
                    would_cross += usize::from(clearance(was, straight) < 1.0 && clearance(&beyond, DVec3::ZERO) > 1.0);
                }
            }
            before = now;
        }
    }
    println!("{began_inside} began inside, and {would_cross} steps would have jumped clean over");
    assert!(began_inside > 300 && would_cross > 300);
}

#[test]
fn a_step_of_many_laps_round_a_wrapped_world_stops_at_the_first_obstacle() {
    let (mut random, wrap) = (fastrand::Rng::with_seed(5), Some(DVec3::splat(4.0)));
    let ball = Ball { center: DVec3::new(1.9, -0.5, 0.0), radius: 0.3 };
    let alone = "world.size=[4,4,4] world.edges=wrap radius=0 personal_space=0 max_force=0 dodge=0 max_speed=9000";
    let scene = with(with_balls("fish", std::slice::from_ref(&ball)), &format!("{alone} turn=0 alarm=0"));
    let boid = |_| (in_cube(&mut random).into(), (5000.0 * in_cube(&mut random)).into());
    let mut simulation = start_with(&scene, &(0..300).map(boid).collect::<Vec<_>>());
    let mut outcomes = [0, 0];
    for (was, is) in simulation.boids().unwrap().iter().zip(after(&mut simulation, 1)) {
        let nearest = ball.nearest(position(was), velocity(was) / 60.0, wrap);
        if (nearest - 1.0).abs() > 0.01 {
            assert_eq!(is.velocity == was.velocity, nearest > 1.0, "{was:?} became {is:?}");
            assert!(nearest > 1.0 || ball.nearest(position(&is), DVec3::ZERO, wrap) >= 1.0);
            outcomes[usize::from(nearest > 1.0)] += 1;
        }
    }
    assert!(outcomes.iter().all(|count| *count > 30), "{outcomes:?}");
}

#[test]
fn a_flock_splits_round_an_obstacle_in_good_time_and_is_one_again() {
    for (name, settings, ahead, radius) in
        [("sandbox", "start=flock count=200", 22.0, 4.0), ("fish", "count=600 turn=0", 4.0, 1.5)]
    {
        let ball = Ball { center: DVec3::X * ahead, radius };
        let scene = with(
            with_balls(name, std::slice::from_ref(&ball)),
            &format!("{settings} world.edges=open start_center=[0,0,0]"),
        );
        let (mut simulation, mut history, mut nearest) = (start(&scene), Vec::new(), f64::MAX);
        let mut sides = vec![None; scene.count() as usize];
        for _ in 0..50 {
            let boids = after(&mut simulation, 30);
            nearest = boids.iter().map(|boid| position(boid).distance(ball.center)).fold(nearest, f64::min);
            for (side, boid) in sides.iter_mut().zip(&boids).filter(|(_, boid)| position(boid).x > ahead) {
                side.get_or_insert(position(boid)[if name == "fish" { 2 } else { 1 }] > 0.0);
            }
            history.push(groups(&scene, &boids).iter().map(Vec::len).collect::<Vec<usize>>());
        }
        let shares = [false, true].map(|side| mean(&sides, |passed| f64::from(*passed == Some(side))));
        println!("{name}: {shares:.2?} pass on each side, none nearer than {:.2} m: {history:?}", nearest - radius);
        assert!(shares.iter().all(|share| *share > 0.2) && shares[0] + shares[1] > 0.99, "{name}");
        assert!(nearest > 1.01 * radius, "{name}: they see it coming");
        assert!(
            history.iter().any(|sizes| sizes.get(1).is_some_and(|size| 5 * size > sides.len())),
            "{name}: two groups"
        );
        assert!(
            [&history[0], &history[49]].iter().all(|sizes| sizes.len() == 1 && 100 * sizes[0] > 99 * sides.len()),
            "{name}"
        );
    }
}

#[test]
fn among_many_obstacles_a_boid_steers_by_those_near_it_just_as_if_they_were_alone() {
    // Groups of a ball and a box, each out of sight of the others.
    let center = |index: u32| 12.0 * Vec3::new((index % 10) as f32, (index / 10 % 10) as f32, (index / 100) as f32);
    let pair = |index: u32| {
        let (ball, block) = (center(index).to_array(), (center(index) + Vec3::Z).to_array());
        format!(
            "{{ center = {ball:?}, radius = 0.4 }}, {{ shape = 'box', center = {block:?}, size = [1, 2, 0.3], rotation = [0, {}, 0] }},",
            index % 90
        )
    };
    let scene = |obstacles: String| {
        let scene = Scene::from_toml(&format!("obstacle = [{obstacles}]")).unwrap();
        with(scene, "world.edges=open jitter=0 separation=0 alignment=0 cohesion=0")
    };
    let (all, mut random) = (scene((0..1000).map(pair).collect()), fastrand::Rng::with_seed(1));
    for index in [0, 457, 999] {
        let boid = |_| ((center(index) + 1.8 * in_cube(&mut random)).into(), (0.4 * in_cube(&mut random)).into());
        let boids: Vec<_> = (0..100).map(boid).collect();
        let [among, alone, free] = [&all, &scene(pair(index)), &scene(String::new())].map(|scene| {
            after(&mut start_with(scene, &boids), 3)
                .iter()
                .flat_map(|boid| velocity(boid).to_array())
                .collect::<Vec<_>>()
        });
        assert_close(&among, &alone, 1e-3);
        assert!(alone.iter().zip(free).filter(|(alone, free)| (*alone - free).abs() > 5e-3).count() > 20);
    }
    assert_eq!(Scene::from_toml(&all.to_toml()).unwrap(), all);
    assert!(all.to_toml().len() < 1 << 19, "it must fit in a scene file with room to spare");
}

#[test]
fn wrong_obstacles_and_dimensions_are_refused() {
    let folder = Folder::new();
    folder.write("many.toml", "[[obstacle]]\n".repeat(2049));
    folder.refuses("run many.toml --steps 1", &["obstacle", "at most 2048"]);
    folder.refuses("run obstacles --steps 1 --set obstacle.1.radius=0", &["obstacle.1.radius", "0.001"]);
    folder.refuses("run fish --steps 1 --set obstacle.radius=1", &["has none"]);
    folder.refuses("run obstacles --steps 1 --set world.edges=wrap --set obstacle.0.radius=99", &["meet itself"]);
    folder.refuses("run sandbox --steps 1 --set world.dimensions=4", &["from 2 to 3"]);
    folder.refuses("run sandbox --steps 1 --set camera.view=ground", &["from the front"]);
    folder.write("deep.csv", "x,y,z\n0,0,1\n");
    folder.refuses("run sandbox --steps 1 --init deep.csv", &["2D", "world.dimensions=3"]);
}

#[test]
fn a_transparent_layer_has_the_animals_alone_cut_out_where_an_obstacle_hides_them() {
    let folder = Folder::new();
    let stage = "flow = { current = [1, 0, 0] }\ncamera = { follow = false, distance = 6 }\nlook = { boid_size = 4 }\n";
    let rocks = "obstacle = [{ center = [-1.3, 0, 1], radius = 1 }, { center = [-0.9, 0.8, 0], radius = 0.9 }]\n";
    folder.write("bare.toml", stage);
    folder.write("rocks.toml", stage.to_owned() + rocks);
    folder.write("fish.csv", "x,y,z,vx,vy\n-1.7,0,-2,1,0\n2,0,-2,1,0\n");
    let [bare, rocks] =
        ["bare", "rocks"].map(|name| folder.render(&format!("{name}.toml --init fish.csv --transparent")));
    let covered = |image: &Image, is_left: bool| {
        (0..image.alpha.len()).filter(|pixel| image.alpha[*pixel] > 0 && (pixel % 300 < 150) == is_left).count()
    };
    assert!((50..400).contains(&covered(&bare, true)), "{}", covered(&bare, true));
    assert_eq!((covered(&rocks, true), covered(&rocks, false)), (0, covered(&bare, false)));
}

#[test]
fn no_backdrop_shows_between_two_obstacles_that_overlap() {
    let folder = Folder::new();
    let (near, far) = ("{ center = [0, 0, 2], radius = 0.5 }", "{ center = [0, 0, -3], radius = 4 }");
    let [near_first, far_first] = [[near, far], [far, near]].map(|[one, other]| {
        let stage = "camera = { follow = false, distance = 6 }\nlook = { backdrop = 'plain' }";
        folder.write("rocks.toml", format!("{stage}\nobstacle = [{one}, {other}]"));
        folder.render("rocks.toml --count 0")
    });
    assert!(near_first.drawn_pixels() > 10_000, "the obstacles are not in the picture");
    // Where the two rims cross, either may be on top.
    assert!(near_first.differences(&far_first, 0) < 5);
}
