//! `--measures` against a plain computation from the tracks of the same run.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

use crate::support::*;

const HEADER: &str = "step,time,count,order,milling,speed,neighbors,nearest_distance,groups,largest_group";

struct Boid {
    position: DVec3,
    velocity: DVec3,
    neighbors: f64,
}

/// The columns from `count` on.
fn plain_measures(boids: &[Boid], wrap: Option<DVec3>, reach: f64, least: usize) -> [f64; 8] {
    let count = boids.len() as f64;
    let middle = wrap.map_or(DVec3::ZERO, |size| {
        let sum = |of: fn(f64) -> f64| boids.iter().map(|boid| (TAU * boid.position / size).map(of)).sum::<DVec3>();
        let (sines, cosines) = (sum(f64::sin), sum(f64::cos));
        DVec3::from([0, 1, 2].map(|axis| sines[axis].atan2(cosines[axis]))) * size / TAU
    });
    let centroid = middle + boids.iter().map(|boid| short_way(boid.position - middle, wrap)).sum::<DVec3>() / count;
    let heading = |boid: &Boid| boid.velocity.normalize_or_zero();
    let spin = |boid: &Boid| short_way(boid.position - centroid, wrap).normalize_or_zero().cross(heading(boid));
    let from = |one: &Boid| boids.iter().map(|other| short_way(other.position - one.position, wrap).length()).collect();
    let distances: Vec<Vec<f64>> = boids.iter().map(from).collect();
    let nearest = |one: usize| {
        (0..boids.len()).filter(|&other| other != one).map(|other| distances[one][other]).fold(f64::MAX, f64::min)
    };
    let sizes = dbscan(&distances, reach, least).iter().map(Vec::len).collect::<Vec<_>>();
    [
        count,
        boids.iter().map(heading).sum::<DVec3>().length() / count,
        boids.iter().map(spin).sum::<DVec3>().length() / count,
        mean(boids, |boid| boid.velocity.length()),
        mean(boids, |boid| boid.neighbors),
        (0..boids.len()).map(nearest).sum::<f64>() / count,
        sizes.len() as f64,
        sizes.into_iter().max().unwrap_or(0) as f64 / count,
    ]
}

fn numbers<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<f64> {
    cells.map(|cell| cell.parse::<f32>().unwrap().into()).collect()
}

/// Returns the last step's number of groups.
fn compare(folder: &Folder, options: &str, wrap: Option<DVec3>, reach: f64, least: usize) -> f64 {
    let grouping = format!("--set measures.group_distance={reach} --set measures.group_min={least}");
    let tracks = folder.run(&format!("run {options} {grouping} --steps 20 --every 15 --out - --measures measures.csv"));
    let measures = folder.read("measures.csv");
    assert_eq!((measures.lines().next(), measures.lines().count()), (Some(HEADER), 4));
    let mut groups = 0.0;
    for (row, step) in measures.lines().skip(1).zip([0, 15, 20]) {
        let of_step = tracks.lines().filter(|row| row.starts_with(&format!("{step},")) && row.contains(",boid,"));
        let boids = of_step.map(|row| numbers(row.split(',').skip(5))).map(|cells| Boid {
            position: DVec3::from_slice(&cells),
            velocity: DVec3::from_slice(&cells[3..]),
            neighbors: cells[9],
        });
        let expected = plain_measures(&boids.collect::<Vec<_>>(), wrap, reach, least);
        let found = numbers(row.split(','));
        let agree =
            found[2..].iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-5 * (1.0 + expected));
        assert!(found[0] == f64::from(step) && agree, "{options}:\n{row}\nnot {expected:?}");
        groups = expected[6];
    }
    groups
}

#[test]
fn measures_equal_a_plain_computation() {
    let folder = Folder::new();
    for name in ["fish", "starlings"] {
        compare(&folder, &format!("{name} --count 1500 --set predator.enabled=true"), None, 1.0, 3);
    }
    // Near the density at which groups begin to join up, they are many, long and winding.
    let scattered = "fish --count 4500 --set species.start=scattered --set world.size=[16,8,12]";
    assert!(compare(&folder, scattered, None, 0.625, 1) > 100.0);
    let wrapped = format!("{scattered} --set world.edges=wrap");
    assert!(compare(&folder, &wrapped, Some(DVec3::new(16.0, 8.0, 12.0)), 0.75, 6) > 10.0);
}

#[test]
fn measures_hold_with_strays_and_boids_outside_a_wrapped_world() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(3));
    let rows = (0..700).map(|index| in_cube(&mut random) * if index % 50 == 0 { 300.0 } else { 3.0 } + 20.0);
    folder
        .write("start.csv", rows.fold("x,y,z\n".to_owned(), |text, Vec3 { x, y, z }| text + &format!("{x},{y},{z}\n")));
    compare(&folder, "fish --init start.csv --set world.edges=open", None, 0.5, 3);
    compare(
        &folder,
        "fish --init start.csv --set world.edges=wrap --set world.size=[8,8,8]",
        Some(DVec3::splat(8.0)),
        0.5,
        3,
    );
}

#[test]
fn known_shapes_give_known_answers() {
    let folder = Folder::new();
    let measure = |rows: &str| {
        folder.write("start.csv", format!("x,y,vx,vy\n{rows}"));
        let options = "--set measures.group_distance=1 --set measures.group_min=3";
        folder
            .run(&format!("run fish --init start.csv --steps 0 {options} --measures -"))
            .replace(HEADER, "")
            .trim()
            .to_owned()
    };
    // A mill too wide to be a group; a line at exactly the group distance, with one left behind; one; none.
    assert_eq!(measure("3,4,-4,3\n-3,-4,4,-3\n"), "0,0.0,2,0.0,1.0,5.0,0.0,10.0,0,0.0");
    assert_eq!(measure("0,0,2,0\n1,0,2,0\n2,0,2,0\n7,0,2,0\n"), "0,0.0,4,1.0,0.0,2.0,0.0,2.0,1,0.75");
    assert_eq!(measure("0,0,2,0\n"), "0,0.0,1,1.0,0.0,2.0,0.0,,0,0.0");
    assert_eq!(measure(""), "0,0.0,0,,,,,,0,");
}

#[test]
fn measures_repeat_and_do_not_change_the_run() {
    let folder = Folder::new();
    let run = "run fish --count 20k --steps 6 --every 3 --set measures.group_distance=0.2 --out -";
    let tracks = folder.run(run);
    assert!(["a.csv", "b.csv"].iter().all(|name| folder.run(&format!("{run} --measures {name}")) == tracks));
    assert_eq!(folder.read("a.csv"), folder.read("b.csv"));
}
