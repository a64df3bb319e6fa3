//! Goals with a shape, and a flock that must keep to a path.

use glam::DVec3;
use image::{Rgb, RgbImage, Rgba, RgbaImage};
use stormo::{Animal, Scene};

use crate::support::*;

/// An L, in a square from -1 to 1, with strokes that are an eighth as wide as the square.
fn is_in_letter(x: f64, y: f64) -> bool {
    let (stem, foot) = ((-0.6..-0.35).contains(&x) && y.abs() < 0.8, (-0.8..-0.55).contains(&y) && x.abs() < 0.6);
    stem || foot
}

fn save_letters(folder: &Folder) {
    let is_drawn =
        |x: u32, y: u32| is_in_letter((f64::from(x) + 0.5) / 100.0 - 1.0, 1.0 - (f64::from(y) + 0.5) / 100.0);
    let clear = RgbaImage::from_fn(200, 200, |x, y| Rgba([255, 255, 255, if is_drawn(x, y) { 255 } else { 0 }]));
    let on_white = RgbImage::from_fn(200, 200, |x, y| Rgb(if is_drawn(x, y) { [200, 30, 30] } else { [255; 3] }));
    clear.save(folder.path("clear.png")).and_then(|()| on_white.save(folder.path("white.JPG"))).unwrap();
}

fn with_goal(folder: &Folder, base: &str, goal: &str) -> Scene {
    folder.write(
        "scene.toml",
        format!("base = '{base}'\nspecies = {{ count = 1200, start_center = [0, 0, 0] }}\n{goal}"),
    );
    Scene::open(folder.path("scene.toml")).unwrap()
}

fn share(boids: &[Animal], is_counted: impl Fn(DVec3) -> bool) -> f64 {
    mean(boids, |boid| is_counted(position(boid)).into())
}

#[test]
fn a_flock_fills_a_picture_evenly_flies_on_within_it_and_lets_go() {
    let folder = Folder::new();
    save_letters(&folder);
    for (base, file, width, slowest) in [("starlings", "clear.png", 24.0, 6.0), ("fish", "white.JPG", 6.0, 0.15)] {
        let release = "key = [{ time = 6, ease = 'step', set = { species.goal = 0 } }]";
        let goal = format!("goal = [{{ shape = '{file}', width = {width}, path = [0, 2, 0] }}]\n{release}");
        let mut simulation = start(&with_goal(&folder, base, &goal));
        let in_square = |place: DVec3| (place - 2.0 * DVec3::Y) / (0.5 * width);
        let within = |boids: &[Animal]| share(boids, |place| is_in_letter(in_square(place).x, in_square(place).y));
        let boids = after(&mut simulation, 360);
        // The stem's upper half is 0.2 of the letter's area of 0.6375.
        let upper = share(&boids, |place| in_square(place).y > 0.0);
        let least_speed = boids.iter().map(|boid| velocity(boid).length()).fold(f64::MAX, f64::min);
        println!("{base}: {:.3} within, {upper:.3} in the upper half, none slower than {least_speed}", within(&boids));
        assert!(within(&boids) > 0.9 && (upper - 0.2 / 0.6375).abs() < 0.04 && least_speed > 0.9999 * slowest);
        assert!(within(&after(&mut simulation, 240)) < 0.6);
    }
}

#[test]
fn a_flock_fills_the_inside_of_a_mesh() {
    let folder = Folder::new();
    let corners = "v 6 0 0\nv 4 0 0\nv 5 1 0\nv 5 -1 0\nv 5 0 1\nv 5 0 -1\n";
    folder
        .write("gem.obj", format!("{corners}f 1 3 5\nf 1 5 4\nf 1 4 6\nf 1 6 3\nf 2 5 3\nf 2 4 5\nf 2 6 4\nf 2 3 6\n"));
    let boids = after(&mut start(&with_goal(&folder, "starlings", "goal = [{ shape = 'gem.obj', width = 40 }]")), 300);
    let within = |size: f64| share(&boids, |place| place.abs().element_sum() < size);
    println!("{:.3} within, and {:.3} within half its size", within(20.0), within(10.0));
    assert!(within(20.0) > 0.9 && (within(10.0) - 0.125).abs() < 0.04);
}

#[test]
fn a_shape_that_cannot_be_filled_is_refused() {
    let folder = Folder::new();
    RgbaImage::new(20, 20).save(folder.path("empty.png")).unwrap();
    RgbImage::from_fn(20, 20, |x, _| Rgb([12 * x as u8; 3])).save(folder.path("photo.png")).unwrap();
    folder.write("cut.png", &std::fs::read(folder.path("photo.png")).unwrap()[..50]);
    for (file, words) in
        [("empty.png", "bolder"), ("photo.png", "transparent"), ("cut.png", "not a sound"), ("no.obj", "path")]
    {
        folder.refuses(&format!("run logo --count 5 --steps 1 --set goal.shape={file}"), &[file, words]);
    }
}

#[test]
fn starlings_with_their_own_defaults_keep_to_a_path_and_stay_a_flock() {
    let path = "[[-45, 0, 10], [0, 14, 25], [50, 0, 5], [35, -12, -35], [-15, 4, -25], [-60, 16, -30]]";
    let goal = format!("base = 'starlings'\ngoal = [{{ path = {path}, seconds = 24, loops = true }}]");
    let scene = with(Scene::from_toml(&goal).unwrap(), "count=400 start_center=[-50,0,10]");
    let (mut simulation, settings) = (start(&scene), Settings::of(&scene));
    for point in 1..6 {
        let boids = after(&mut simulation, 240);
        let middle = boids.iter().map(position).sum::<DVec3>() / boids.len() as f64;
        let miss =
            middle.distance([0, 1, 2].map(|axis| settings.number(&format!("goal.0.path.{point}.{axis}"))).into());
        let radius = mean(&boids, |boid| position(boid).distance(middle));
        println!("point {point}: missed by {miss:.1} m, with a radius of {radius:.1} m");
        assert!(miss < 8.0 && radius > 2.0);
    }
}
