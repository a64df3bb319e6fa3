//! The ground, and the animals that walk on it. Heights are worked out here from the image, never asked of Stormo.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};
use image::{ImageBuffer, Luma};
use stormo::{Animal, Scene};

use crate::support::*;

const WIDTH: f64 = 200.0;
const BASE: f64 = -10.0;
const RELIEF: f64 = 20.0;
const LENGTH: f64 = 2.2;

struct Land {
    image: ImageBuffer<Luma<u16>, Vec<u16>>,
    folder: Folder,
}

impl Land {
    /// `shade` is from 0 to 1, at a place's x and z. The image is not square, so that a mix-up of its sides would show.
    fn new(shade: impl Fn(DVec2) -> f64) -> Self {
        let pixel = |x: u32, y: u32| {
            let place = WIDTH * ((DVec2::new(x.into(), y.into()) + 0.5) / DVec2::new(201.0, 150.0) - 0.5);
            Luma([(shade(place).clamp(0.0, 1.0) * 65535.0).round() as u16])
        };
        let land = Self { image: ImageBuffer::from_fn(201, 150, pixel), folder: Folder::new() };
        land.image.save(land.folder.path("land.png")).unwrap();
        land
    }

    fn rolling() -> Self {
        Self::new(|place| 0.5 + 0.25 * (TAU * place.x / 100.0).sin() + 0.15 * (TAU * place.y / 200.0 + 1.0).cos())
    }

    fn height(&self, place: DVec2, repeats: bool) -> f64 {
        let size = DVec2::new(self.image.width().into(), self.image.height().into());
        let coords = (place / WIDTH + 0.5) * size - 0.5;
        let index = |index: f64, size: f64| match index.rem_euclid(2.0 * size) {
            within if repeats || within < size => (within % size) as u32,
            beyond => (2.0 * size - 1.0 - beyond) as u32,
        };
        let weighted = |corner: DVec2| {
            let (node, weight) = (coords.floor() + corner, 1.0 - (coords - coords.floor() - corner).abs());
            weight.element_product() * f64::from(self.image[(index(node.x, size.x), index(node.y, size.y))].0[0])
        };
        BASE + RELIEF * [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(weighted).iter().sum::<f64>() / 65535.0
    }

    fn above(&self, point: DVec3) -> f64 {
        point.y - self.height(point.xz(), false)
    }

    /// A built-in scene's animals on this land. `more` is further TOML.
    fn scene(&self, base: &str, more: &str, settings: &str) -> Scene {
        let ground = format!("ground = {{ height = {BASE}, relief = {RELIEF}, image = 'land.png' }}");
        // A base's hills cannot be unset, so they are left out of its text.
        let animals = Scene::built_in(base).unwrap().to_toml();
        let animals = &animals[animals.find("[[species]]").unwrap()..animals.find("[ground]").unwrap()];
        self.folder.write("scene.toml", format!("world.size = [{WIDTH}, 60, {WIDTH}]\n{ground}\n{more}\n{animals}"));
        with(Scene::open(self.folder.path("scene.toml")).unwrap(), &format!("start_center=[0,0,0] {settings}"))
    }
}

fn animals(simulation: &stormo::Simulation) -> Vec<Animal> {
    [simulation.boids().unwrap(), simulation.predators().unwrap()].concat()
}

const LONE: &str = "world.edges=open separation=0 alignment=0 cohesion=0 turn=0 jitter=0 variety=0";

#[test]
fn every_walker_is_on_the_surface_at_every_step_and_goes_along_it() {
    let land = Land::rolling();
    let things = "obstacle = [{ center = [20, 0, 0], radius = 9 }, { center = [-10, 0, 15], radius = 5 }]";
    for settings in [
        "",
        "rate=10",
        "world.edges=wrap",
        "world.edges=open cruise_speed=300 max_speed=300 max_slope=80",
        "flow.current=[3,2,0]",
    ] {
        let scene = land.scene("herd", things, &format!("count=200 predator.enabled=true {settings}"));
        let (mut simulation, mut farthest, mut traveled) = (start(&scene), 0.0_f64, 0.0);
        let mut before = animals(&simulation);
        assert_eq!(before.len(), 202);
        for _ in 0..200 {
            let now = animals(&simulation);
            for (was, is) in before.iter().zip(&now) {
                farthest =
                    farthest.max((position(is).y - land.height(position(is).xz(), settings.contains("wrap"))).abs());
                assert!(position(is).distance(DVec3::new(20.0, 0.0, 0.0)) > 9.0, "{settings}: {is:?}");
                traveled += position(was).distance(position(is)).min(1.0);
            }
            before = now;
            simulation.step(1).unwrap();
        }
        println!("{settings}: at most {:.4} lengths from the surface", farthest / LENGTH);
        assert!(farthest < 0.1 * LENGTH && traveled > 0.05 * 200.0 * 200.0, "{settings}: {farthest} {traveled}");
    }
}

#[test]
fn a_walker_slows_uphill_and_leans_with_the_slope() {
    // It rises 1 m in 4 toward +x.
    let land = Land::new(|place| 0.5 + place.x / (4.0 * RELIEF));
    let headings = [[7.0, 0.0, 0.0], [-7.0, 0.0, 0.0], [0.0, 0.0, 7.0], [0.0, 0.0, -7.0]];
    let boids: Vec<_> = headings.iter().map(|velocity| (velocity.map(|along| 0.5 * along), *velocity)).collect();
    let mut simulation = start_with(&land.scene("herd", "", &format!("{LONE} cruise=3")), &boids);
    let [up, down, along, back] = &after(&mut simulation, 180)[..] else { panic!() };
    assert_close(&[up, down, along].map(|boid| velocity(boid).length()), &[7.0 / 1.75, 7.0, 7.0], 0.05);
    assert_close(&[up, down].map(|boid| velocity(boid).y / velocity(boid).x), &[0.25; 2], 0.002);
    // Heading along +z, its right is toward -x, and so downhill.
    let tilt = 0.25_f64.atan().to_degrees();
    assert_close(&[up, along, back].map(|boid| boid.bank.into()), &[0.0, tilt, -tilt], 0.2);
}

#[test]
fn walkers_turn_away_from_a_cliff_and_none_goes_up_or_down_it_even_unwarned() {
    let land = Land::new(|place| 0.3 + 0.4 * f64::from(place.x > 0.0));
    for (side, settings) in [(-1.0, ""), (1.0, ""), (-1.0, "dodge=0"), (1.0, "dodge=0 rate=10")] {
        let more = format!("goal = [{{ path = [[{}, 0, 0]] }}]", -40.0 * side);
        let settings = format!("count=60 start_center=[{},0,0] goal=0.3 predator.enabled=true {settings}", 25.0 * side);
        let (mut simulation, mut nearest) = (start(&land.scene("herd", &more, &settings)), f64::MAX);
        let hunters_sides: Vec<f64> =
            simulation.predators().unwrap().iter().map(|lion| position(lion).x.signum()).collect();
        for _ in 0..60 {
            nearest = after(&mut simulation, 10).iter().map(|boid| side * position(boid).x).fold(nearest, f64::min);
            let lions = simulation.predators().unwrap();
            assert!(lions.iter().zip(&hunters_sides).all(|(lion, side)| side * position(lion).x > 0.0), "{settings}");
        }
        println!("{settings}: {nearest} m from the cliff");
        assert!(nearest > 0.0 && nearest < 8.0, "{settings}: {nearest}");
    }
}

#[test]
fn no_flier_passes_through_the_ground_at_any_speed_and_with_dodging_they_keep_clear_of_it() {
    let land = Land::new(|place| {
        0.4 + 0.2 * (place.x / 9.0).sin() * (place.y / 7.0).cos() + 0.3 * f64::from(place.x % 31.0 > 30.0)
    });
    let down = "goal = [{ direction = [1, -1, 0] }]";
    for settings in ["", "dodge=0", "dodge=0 rate=10 cruise_speed=200 max_speed=200 predator.speed=200"] {
        let all = format!("count=150 start_center=[-60,8,0] world.edges=open predator.enabled=true {settings}");
        let mut simulation = start(&land.scene("starlings", down, &all));
        let (mut before, mut touches, mut low) = (animals(&simulation), 0, 0);
        for _ in 0..240 {
            simulation.step(1).unwrap();
            let now = animals(&simulation);
            for (was, is) in before.iter().zip(&now) {
                let samples = (position(was).distance(position(is)) / 0.2).ceil().max(1.0);
                let way =
                    (0..=samples as u32).map(|index| position(was).lerp(position(is), f64::from(index) / samples));
                assert!(way.map(|point| land.above(point)).all(|height| height > 0.0), "{settings}: {was:?} to {is:?}");
                touches += usize::from(land.above(position(is)) < 0.05);
                low += usize::from(land.above(position(is)) < 5.0);
            }
            before = now;
        }
        println!("{settings}: low {low} times, and touching {touches}");
        assert!(low > 1000 && (touches < low / 100) == settings.is_empty(), "{settings}: {low} {touches}");
    }
}

#[test]
fn those_that_start_in_the_wrong_place_are_moved_to_the_open_and_the_user_is_told() {
    let folder = Folder::new();
    folder.write("boids.csv", "x,y,z,vx,vy,vz\n0,-30,0,1,0,0\n0.5,-4.9,0.5,1,0,0\n30,20,0,1,0,0\n");
    // The nearest way out of the box is down, through the ground.
    let scene = "world.edges = 'open'\nground.height = -5\nobstacle = [{ shape = 'box', center = [0, -1, 0], size = [9, 8.1, 9] }]";
    for (moves, words) in [("free", "below the ground"), ("ground", "have been put on it")] {
        folder.write("scene.toml", format!("{scene}\nspecies.moves = '{moves}'"));
        assert!(folder.log("run scene.toml --init boids.csv --steps 3 --every 3 --out out.csv").contains(words));
        let [x, y, z] = ["x", "y", "z"].map(|axis| numbers(&folder.read("out.csv"), axis));
        for row in 3..6 {
            let is_in_box = x[row].abs() < 4.5 && z[row].abs() < 4.5 && y[row] < 3.05;
            assert!(y[row] > -5.0 && !is_in_box && (moves == "free" || y[row] < -4.98), "{moves}: {x:?} {y:?} {z:?}");
        }
    }
}

#[test]
fn a_hill_is_drawn_where_its_image_has_it_and_hides_what_is_behind_it() {
    // In the image's upper left quarter.
    let land = Land::new(|place| 1.0 - place.distance(DVec2::splat(-40.0)) / 20.0);
    land.scene("fish", "", "");
    let view = format!("scene.toml --init one.csv {FIXED_CAMERA} --set look.boid_size=30 --set camera.distance=200");
    for (place, is_seen) in [("-54,0,-110", false), ("54,0,-110", true), ("-30,0,-10", true), ("0,-20,0", false)] {
        land.folder.write("one.csv", format!("x,y,z,vx,vy,vz\n{place},1,0,0\n"));
        let layer = land.folder.render(&format!("{view} --transparent"));
        assert_eq!(layer.alpha.iter().any(|alpha| *alpha > 0), is_seen, "{place}");
    }
}

#[test]
fn the_camera_stays_above_the_ground() {
    let folder = Folder::new();
    folder.write("one.csv", "x,y,z,vx,vy,vz\n0,0,0,1,0,0\n");
    let view =
        "fish --init one.csv --set ground.height=-0.5 --set camera.pitch=-60 --set camera.distance=3 --transparent";
    assert!(folder.render(view).alpha.iter().any(|alpha| *alpha > 0));
}

#[test]
fn the_ground_goes_into_usd() {
    let land = Land::new(|place| f64::from(place.x > 0.0));
    land.scene("fish", "", "");
    land.folder.run("run scene.toml --count 10 --steps 1 --out flock.usda");
    let text = land.folder.read("flock.usda");
    let extent =
        text.split_once("def Mesh \"Ground\"").unwrap().1.split_once("extent = ").unwrap().1.lines().next().unwrap();
    let corners = extent.split(['[', ']', '(', ')', ',']).filter_map(|number| number.trim().parse().ok());
    assert_close(&corners.collect::<Vec<f64>>(), &[-100.0, -10.0, -100.0, 100.0, 10.0, 100.0], 1e-3);
}

#[test]
fn an_image_gives_the_same_ground_however_it_was_saved() {
    let land = Land::rolling();
    let gray = image::DynamicImage::from(image::DynamicImage::from(land.image.clone()).into_luma8());
    let heights = |name: &str, image: image::DynamicImage| {
        image.save_with_format(land.folder.path(name), image::ImageFormat::from_path(name).unwrap()).unwrap();
        land.scene("herd", "", "");
        land.folder
            .run(&format!("run scene.toml --set species.count=50 --set ground.image={name} --steps 0 --out out.csv"));
        numbers(&land.folder.read("out.csv"), "y")
    };
    let clean = heights("gray.png", gray.clone());
    assert_close(&heights("COLOR.PNG", gray.to_rgba8().into()), &clean, 1e-3);
    assert_close(&heights("deep.png", land.image.clone().into()), &clean, RELIEF / 255.0);
    assert_close(&heights("photo.jpeg", gray.to_rgb8().into()), &clean, 0.02 * RELIEF);
}

#[test]
fn a_bad_image_or_a_ground_that_cannot_be_is_refused_with_the_cause() {
    let land = Land::rolling();
    let (folder, whole) = (&land.folder, std::fs::read(land.folder.path("land.png")).unwrap());
    folder.write("empty.png", "");
    folder.write("text.png", "not a picture");
    folder.write("cut.png", &whole[..whole.len() / 2]);
    image::GrayImage::new(8, 8).save(folder.path("flat.png")).unwrap();
    image::GrayImage::new(5000, 2).save(folder.path("wide.png")).unwrap();
    for (scene, words) in [
        ("ground.image = 'empty.png'", "not a sound PNG or JPEG"),
        ("ground.image = 'text.png'", "not a sound PNG or JPEG"),
        ("ground.image = 'cut.png'", "not a sound PNG or JPEG"),
        ("ground.image = 'flat.png'", "give `height` alone"),
        ("ground.image = 'wide.png'", "at most 4097 a side"),
        ("ground.image = 'none.png'", "check the path that `image` gives"),
        ("ground.image = 'land.tif'", ".png or a .jpg"),
        ("ground = { image = 'land.png', hills = 9 }", "only one of the two"),
        ("ground.hills = 0.01", "at most 64 fit"),
        ("ground.height = 0\nworld.dimensions = 2", "a 2D world has no ground"),
        ("ground.height = -7\nworld.edges = 'wrap'", "must lie from -6"),
        ("species.moves = 'ground'", "give `ground.height`"),
        ("predator = { moves = 'ground', enabled = true }", "give `ground.height`"),
        ("ground.height = 0\nspecies = { moves = 'ground', land = 1 }", "cannot land"),
    ] {
        folder.write("scene.toml", scene);
        folder.refuses("run scene.toml --count 10 --steps 1", &[words]);
    }
}
