//! Boxes, cylinders, meshes and containers. Crossings are found by segment against triangle, never by a distance field.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;

use glam::{DQuat, DVec3, dvec3};
use stormo::{Animal, Scene, Simulation};

use crate::models::builder::Model;
use crate::support::*;

type Triangle = [DVec3; 3];

/// A grid of triangles over a square, every third of which is flipped.
fn surface(rows: u32, columns: u32, point: impl Fn(f64, f64) -> DVec3) -> Vec<Triangle> {
    let at = |row: u32, column: u32| point(f64::from(row) / f64::from(rows), f64::from(column) / f64::from(columns));
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let mut triangles: Vec<Triangle> = cells
        .flat_map(|(r, c)| [[at(r, c), at(r + 1, c), at(r, c + 1)], [at(r, c + 1), at(r + 1, c), at(r + 1, c + 1)]])
        .collect();
    triangles.iter_mut().step_by(3).for_each(|triangle| triangle.swap(0, 1));
    triangles
}

/// A closed shape with a waist, so that it is not convex.
fn peanut(size: f64) -> Vec<Triangle> {
    surface(12, 12, |along, round| {
        let girth = (PI * along).sin() * (0.75 + 0.25 * (TAU * along).cos());
        size * dvec3(1.3 * (PI * along).cos(), girth * (TAU * round).cos(), girth * (TAU * round).sin())
    })
}

/// Its hole is along x.
fn torus(radius: f64, thickness: f64, share: f64) -> Vec<Triangle> {
    surface(32, 12, |along, round| {
        let (out, (sine, cosine)) = (radius + thickness * (TAU * round).cos(), (TAU * share * along).sin_cos());
        dvec3(thickness * (TAU * round).sin(), out * sine, out * cosine)
    })
}

fn cube(size: DVec3) -> Vec<Triangle> {
    let face = |axis: usize, side: f64| {
        surface(1, 1, move |u, v| {
            size * DVec3::from_array(std::array::from_fn(|own| [side, u, v][(own + axis) % 3] - 0.5))
        })
    };
    (0..3).flat_map(|axis| [face(axis, 0.0), face(axis, 1.0)]).flatten().collect()
}

fn obj(triangles: &[Triangle]) -> String {
    let mut text = String::new();
    for (number, triangle) in triangles.iter().enumerate() {
        triangle.iter().for_each(|point| writeln!(text, "v {} {} {}", point.x, point.y, point.z).unwrap());
        writeln!(text, "f {} {} {}", 3 * number + 1, 3 * number + 2, 3 * number + 3).unwrap();
    }
    text
}

fn glb(triangles: &[Triangle]) -> Vec<u8> {
    Model::of_triangles(&triangles.as_flattened().iter().map(|point| point.as_vec3()).collect::<Vec<_>>()).bytes()
}

/// Scaled, turned about x, then y, then z, and moved.
fn placed(triangles: Vec<Triangle>, scale: f64, degrees: DVec3, center: DVec3) -> Vec<Triangle> {
    let [x, y, z] = degrees.to_array().map(f64::to_radians);
    let turn = DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x);
    triangles.into_iter().map(|triangle| triangle.map(|point| turn * (scale * point) + center)).collect()
}

fn crosses(from: DVec3, to: DVec3, [a, b, c]: Triangle) -> bool {
    let normal = (b - a).cross(c - a);
    let (before, after) = ((from - a).dot(normal), (to - a).dot(normal));
    before * after < 0.0 && {
        let point = from.lerp(to, before / (before - after));
        [(a, b), (b, c), (c, a)].iter().all(|(one, other)| (other - one).cross(point - one).dot(normal) >= 0.0)
    }
}

/// Whether a point is within a closed surface, by the number of triangles between it and far away.
fn is_within(point: DVec3, triangles: &[Triangle]) -> bool {
    triangles.iter().filter(|triangle| crosses(point, dvec3(917.0, 533.0, 311.0), **triangle)).count() % 2 == 1
}

fn open(folder: &Folder, obstacles: &str, settings: &str) -> Scene {
    folder.write("scene.toml", format!("base = 'fish'\nobstacle = [{obstacles}]"));
    with(Scene::open(folder.path("scene.toml")).unwrap(), settings)
}

fn animals(simulation: &Simulation) -> Vec<Animal> {
    [simulation.boids().unwrap(), simulation.predators().unwrap()].concat()
}

/// `STORMO_WALLS=COUNT,STEPS` makes it larger.
#[test]
fn no_hunted_animal_crosses_a_wall_of_no_thickness_or_leaves_a_container_at_any_speed_or_rate() {
    let size = std::env::var("STORMO_WALLS").unwrap_or("300,60".into());
    let [count, steps] = <[&str; 2]>::from(size.split_once(',').unwrap()).map(|number| number.parse::<u32>().unwrap());
    let folder = Folder::new();
    let sheet = surface(4, 4, |u, v| dvec3(0.4 * (4.0 * u + 3.0 * v).sin(), 3.0 * u - 1.5, 3.0 * v - 1.5));
    folder.write("sheet.obj", obj(&sheet));
    folder.write("cave.glb", glb(&peanut(1.0)));
    let inner = "{ shape = 'mesh', mesh = 'sheet.obj', center = [1, 0, 0], rotation = [10, 20, 30], scale = 1.2 }, \
                 { shape = 'box', size = [0.001, 3, 3], center = [-1.5, 0, 0.5], rotation = [0, 25, 10] }, \
                 { shape = 'cylinder', radius = 0.4, height = 3, center = [0, 0, -1.5], rotation = [0, 0, 40] }";
    let rod = |along: f64, round: f64| dvec3(0.4 * (TAU * round).cos(), 3.0 * along - 1.5, 0.4 * (TAU * round).sin());
    let walls = [
        placed(sheet, 1.2, dvec3(10.0, 20.0, 30.0), DVec3::X),
        placed(cube(dvec3(0.001, 3.0, 3.0)), 1.0, dvec3(0.0, 25.0, 10.0), dvec3(-1.5, 0.0, 0.5)),
        placed(surface(1, 16, rod), 1.0, dvec3(0.0, 0.0, 40.0), dvec3(0.0, 0.0, -1.5)),
    ]
    .concat();
    let tank =
        ("{ shape = 'box', size = [9, 5, 7], rotation = [0, 30, 0], inside = true }", cube(dvec3(9.0, 5.0, 7.0)));
    let cave = ("{ shape = 'mesh', mesh = 'cave.glb', scale = 5, rotation = [0, 30, 0], inside = true }", peanut(5.0));

    // With no dodging, only the walls themselves stop them.
    let motions = [
        "rate=60",
        "rate=10",
        "rate=10 dodge=0 cruise_speed=9 max_speed=30 predator.speed=30",
        "dodge=0 cruise_speed=900 max_speed=900",
    ];
    for (container, hull) in [tank, cave] {
        let hull = placed(hull, 1.0, dvec3(0.0, 30.0, 0.0), DVec3::ZERO);
        let all: Vec<_> = hull
            .iter()
            .chain(&walls)
            .map(|triangle| {
                (
                    triangle[0].min(triangle[1]).min(triangle[2]),
                    triangle[0].max(triangle[1]).max(triangle[2]),
                    *triangle,
                )
            })
            .collect();
        let crossed = |from: DVec3, to: DVec3| {
            let (low, high) = (from.min(to), from.max(to));
            all.iter().any(|(least, most, triangle)| {
                low.cmple(*most).all() && high.cmpge(*least).all() && crosses(from, to, *triangle)
            })
        };
        // With the pebbles there are many obstacles, which are found by a grid.
        let pebble =
            |index: i32| format!(", {{ radius = 0.05, center = [{}, {}, 0.3] }}", index % 6 - 3, index / 6 - 1);
        let pebbles: String = (0..18).map(pebble).collect();
        for (motion, pebbles) in motions.into_iter().flat_map(|motion| [(motion, ""), (motion, &pebbles)]) {
            let settings = format!("count={count} start=scattered world.size=[9,5,7] predator.enabled=true {motion}");
            let mut simulation = start(&open(&folder, &format!("{container}, {inner}{pebbles}"), &settings));
            let (mut before, mut turned_back, mut traveled) = (animals(&simulation), 0, 0.0);
            assert!(before.iter().all(|animal| is_within(position(animal), &hull)), "{container}");
            for step in 0..steps {
                simulation.step(1).unwrap();
                let now = animals(&simulation);
                for (was, is) in before.iter().zip(&now) {
                    let (from, to) = (position(was), position(is));
                    assert!(!crossed(from, to), "{container} {motion}, step {step}: from {was:?} to {is:?}");
                    turned_back += usize::from(step % 10 == 0 && crossed(from, from + velocity(was)));
                    traveled += from.distance(to);
                }
                before = now;
            }
            let each_step = traveled / f64::from(count * steps);
            println!("{motion}: {turned_back} were heading for a wall, and a step is {each_step:.4} m");
            assert!(turned_back > 20 && each_step > 0.003, "{container} {motion}");
        }
    }
}

#[test]
fn a_flock_drawn_to_a_goal_passes_through_a_torus_and_an_arch_without_touching() {
    let folder = Folder::new();
    for (name, triangles, height) in [("torus", torus(1.6, 0.4, 1.0), 0.0), ("arch", torus(2.0, 0.4, 0.5), -0.8)] {
        folder.write("gate.obj", obj(&triangles));
        let gate = format!("obstacle = [{{ shape = 'mesh', mesh = 'gate.obj', center = [4, {height}, 0] }}]");
        folder.write(
            "scene.toml",
            format!("base = 'fish'\n{gate}\ngoal = [{{ path = [[1, 0, 0], [12, 0, 0]], seconds = 24 }}]"),
        );
        let scene = with(
            Scene::open(folder.path("scene.toml")).unwrap(),
            "count=600 turn=0 world.edges=open start_center=[0,0,0]",
        );
        let (mut simulation, mut passages) = (start(&scene), vec![None; 600]);
        let (radius, mut nearest) = (if name == "torus" { 1.6 } else { 2.0 }, f64::MAX);
        for _ in 0..90 {
            for (passage, boid) in passages.iter_mut().zip(after(&mut simulation, 15)) {
                let from_center = position(&boid) - dvec3(4.0, height, 0.0);
                let from_axis = from_center.y.hypot(from_center.z);
                if from_center.y > 0.0 {
                    nearest = nearest.min((from_axis - radius).hypot(from_center.x) - 0.4);
                }
                if from_center.x > 0.0 {
                    passage.get_or_insert(from_axis < radius);
                }
            }
        }
        let through = mean(&passages, |passage| f64::from(*passage == Some(true)));
        println!("{name}: {through} go through, none nearer than {nearest} m");
        assert!(through > 0.9 && nearest > 0.1, "{name}: {through} {nearest}");
    }
}

#[test]
fn animals_that_start_in_a_solid_or_outside_a_container_are_moved_clear_and_the_user_is_told() {
    let folder = Folder::new();
    folder.write("nut.obj", obj(&peanut(2.0)));
    let mut random = fastrand::Rng::with_seed(3);
    let places: Vec<DVec3> = (0..200).map(|_| (4.0 * in_cube(&mut random)).into()).chain([DVec3::ZERO]).collect();
    let rows: String = places.iter().map(|place| format!("{},{},{}\n", place.x, place.y, place.z)).collect();
    folder.write("boids.csv", format!("x,y,z\n{rows}"));
    let boids: Vec<_> = places.iter().map(|place| (place.as_vec3().into(), [0.4, 0.0, 0.0])).collect();
    for (keys, triangles) in [
        ("shape = 'mesh', mesh = 'nut.obj'", peanut(2.0)),
        ("shape = 'box', size = [4, 3, 2]", cube(dvec3(4.0, 3.0, 2.0))),
    ] {
        for inside in [false, true] {
            let scene = open(&folder, &format!("{{ {keys}, inside = {inside} }}"), "");
            let wrong =
                |places: Vec<DVec3>| places.into_iter().filter(|place| is_within(*place, &triangles) != inside).count();
            let moved = after(&mut start_with(&scene, &boids), 1);
            assert!(wrong(places.clone()) > 3 && wrong(moved.iter().map(position).collect()) == 0, "{keys} {inside}");
            assert!(folder.log("run scene.toml --init boids.csv --steps 1").contains("the next step moves them clear"));
        }
    }
    open(&folder, "{ shape = 'box', center = [0, 0, 3], size = [1, 1, 1] }", "");
    assert!(!folder.log("run scene.toml --count 500 --steps 1").contains("moves them clear"));
}

#[test]
fn in_two_dimensions_a_box_is_a_rectangle_however_thin() {
    let shapes = "{ shape = 'box', size = [20, 12, 0.01], inside = true }, { shape = 'box', size = [4, 4, 0.01], rotation = [0, 0, 45] }";
    let scene = with(
        Scene::from_toml(&format!("base = 'sandbox'\nworld.edges = 'open'\nobstacle = [{shapes}]")).unwrap(),
        "count=200",
    );
    let mut simulation = start(&scene);
    for _ in 0..30 {
        for place in after(&mut simulation, 10).iter().map(position) {
            let is_clear = place.x.abs() + place.y.abs() > 8.0_f64.sqrt();
            assert!(place.x.abs() < 10.0 && place.y.abs() < 6.0 && place.z == 0.0 && is_clear, "{place}");
        }
    }
}

#[test]
fn a_solid_is_drawn_where_it_is_and_hides_a_boid_but_a_containers_near_wall_does_not() {
    let folder = Folder::new();
    folder.write("cube.obj", obj(&cube(DVec3::splat(2.0))));
    folder.write("cube.glb", glb(&cube(DVec3::splat(2.0))));
    folder.write("one.csv", "x,y,z,vx,vy\n0,0,0,1,0\n");
    let view = format!("scene.toml --init one.csv {FIXED_CAMERA} --set camera.distance=6 --set look.backdrop=plain");
    // The front of the cube is 5 m away.
    let side = 2.0 / 5.0 * 100.0 / 27.5_f64.to_radians().tan();
    for shape in ["shape = 'box'", "shape = 'mesh', mesh = 'cube.obj'", "shape = 'mesh', mesh = 'cube.glb'"] {
        for inside in [false, true] {
            open(&folder, &format!("{{ {shape}, inside = {inside} }}"), "");
            let area = folder.render(&view).drawn_pixels() as f64;
            assert!((area / (side * side) - 1.0).abs() < 0.05, "{shape} {inside}: {area}");
            let is_seen = folder.render(&format!("{view} --transparent")).alpha.iter().any(|alpha| *alpha > 0);
            assert_eq!(is_seen, inside, "{shape}");
        }
    }
}

#[test]
fn a_solid_goes_into_usd_where_it_stands() {
    let folder = Folder::new();
    open(&folder, "{ shape = 'box', size = [2, 4, 6], center = [10, 0, 0], scale = 2 }", "");
    folder.run("run scene.toml --count 10 --steps 1 --out flock.usda");
    let text = folder.read("flock.usda");
    let prim = text.split_once("def Mesh \"Obstacle_0\"").unwrap().1;
    assert!(prim.contains("extent = [(8, -4, -6), (12, 4, 6)]"), "{prim}");
}

#[test]
fn a_bad_mesh_or_a_shape_that_its_world_cannot_hold_is_refused_with_the_cause() {
    let folder = Folder::new();
    let triangle = |last: &str| format!("v 0 0 0\nv 1 0 0\nv {last}\nf 1 2 3\n");
    for (text, inside, words) in [
        (String::new(), false, "no faces"),
        (triangle("2 0 0"), false, "no faces with any area"),
        (triangle("0 1 0").replace("f 1 2 3", "f 1 2 9"), false, "not a sound Wavefront"),
        (triangle("0 one 0"), false, "not a sound Wavefront"),
        (triangle("0 nan 0"), false, "not a number"),
        (triangle("0 1e30 0"), false, "within 1000000 of zero"),
        (triangle("0 1 0"), true, "encloses no space"),
        (triangle("0 1 0") + &"f 1 2 3\n".repeat(1000), false, "too many long or overlapping"),
    ] {
        folder.write("bad.obj", text);
        open(&folder, &format!("{{ shape = 'mesh', mesh = 'bad.obj', inside = {inside} }}"), "");
        folder.refuses("run scene.toml --count 10 --steps 1", &["bad.obj", words]);
    }
    folder.write("bad.glb", "not a model");
    for (obstacles, more, words) in [
        ("{ shape = 'mesh', mesh = 'bad.glb' }".to_owned(), "", "no glTF header"),
        ("{ shape = 'mesh', mesh = 'none.obj' }".into(), "", "check the path that `mesh` gives"),
        ("{ shape = 'mesh', mesh = 'a.stl' }".into(), "", ".glb or an .obj"),
        ("{ shape = 'mesh' }".into(), "", "give the path"),
        ("{ mesh = 'bad.obj' }".into(), "", "set this to `mesh`"),
        ("{ shape = 'box' }".into(), "world.edges = 'wrap'", "only plain balls"),
        ("{ shape = 'cylinder' }".into(), "world.dimensions = 2", "a ball or a box"),
        ("{ shape = 'box', rotation = [5, 0, 0] }".into(), "world.dimensions = 2", "only about z"),
        ("{ inside = true },".repeat(2), "", "only one container"),
        ("{ shape = 'box' },".repeat(2049), "", "at most 2048"),
        ((0..9).map(|number| format!("{{ shape = 'mesh', mesh = '{number}.obj' }},")).collect(), "", "at most 8"),
    ] {
        folder.write("scene.toml", format!("{more}\nobstacle = [{obstacles}]"));
        folder.refuses("run scene.toml --count 10 --steps 1", &[words]);
    }
}

#[test]
fn animals_with_no_room_at_all_stay_near_their_container() {
    let shapes = "{ shape = 'box', inside = true }, { shape = 'cylinder', radius = 50, height = 50 }";
    let mut simulation = start(&open(&Folder::new(), shapes, "count=50"));
    assert!(after(&mut simulation, 20).iter().all(|boid| position(boid).length() < 1000.0));
}
