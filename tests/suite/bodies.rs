//! How the built-in bodies move, and how light falls on them.

use crate::support::*;

const PLAIN: &str = "--set look.backdrop=plain";
/// Puts boids and predators on level ground, at a height of 0.
pub const ON_GROUND: &str = "--set species.moves=ground --set predator.moves=ground --set ground.height=0";
/// Lets a boid be at rest. One that is has this velocity.
pub const CAN_REST: &str = "--set species.land=1";
const RESTING: &str = "1e-9,0,0";
const WILDEBEEST: &str = "--set species.body=wildebeest --set species.length=2.2";

/// Draws boids, each given as "x,y,z,vx,vy,vz,bank,beat,effort", alone and through a long lens.
fn draw(folder: &Folder, scene: &str, boids: &[&str], options: &str) -> Image {
    folder.write("boids.csv", format!("x,y,z,vx,vy,vz,bank,beat,effort\n{}\n", boids.join("\n")));
    let lens = "--set camera.fov=20 --set camera.distance=1.3 --set species.variety=0";
    folder.render(&format!("{scene} --init boids.csv --transparent {FIXED_CAMERA} {lens} {options}"))
}

/// The column and row of each pixel that is wholly covered.
pub fn covered(image: &Image) -> Vec<[usize; 2]> {
    let solid = (0..image.alpha.len()).filter(|index| image.alpha[*index] == 255);
    solid.map(|index| [index % image.width, index / image.width]).collect()
}

pub fn extent(pixels: &[[usize; 2]], axis: usize) -> [usize; 2] {
    let places = || pixels.iter().map(|pixel| pixel[axis]);
    [places().min().unwrap(), places().max().unwrap()]
}

pub fn size(pixels: &[[usize; 2]], axis: usize) -> f64 {
    (extent(pixels, axis)[1] - extent(pixels, axis)[0]) as f64
}

fn brightness(image: &Image, pixels: &[[usize; 2]], channel: usize) -> f64 {
    mean(pixels, |[column, row]| image.pixels[row * image.width + column][channel].into())
}

#[test]
fn a_starling_flexes_its_wings_on_the_upstroke_tucks_them_in_a_dive_and_fans_its_tail_in_a_hard_turn() {
    let folder = Folder::new();
    // Each is seen from over its back, with its nose to the right.
    let seen = |boid: &str, pitch: i32| {
        covered(&draw(&folder, "starlings", &[boid], &format!("{PLAIN} --set camera.pitch={pitch}")))
    };
    let (gliding, turning) = (seen("0,0,0,10,0,0,0,0,0", 89), seen("0,0,0,10,0,0,70,0,0", 20));
    let [downstroke, upstroke] = [0.25, 0.75].map(|beat| seen(&format!("0,0,0,10,0,0,0,{beat},1"), 89));
    assert!(size(&upstroke, 1) < 0.8 * size(&downstroke, 1), "{} {}", size(&upstroke, 1), size(&downstroke, 1));
    let diving = covered(&draw(&folder, "starlings", &["0,0,0,0,-20,1,0,0,0"], PLAIN));
    assert!(size(&diving, 0) < 0.25 * size(&gliding, 1), "{} {}", size(&diving, 0), size(&gliding, 1));

    let tail_width = |bird: &[[usize; 2]]| {
        let end = extent(bird, 0)[0] + size(bird, 0) as usize / 8;
        size(&bird.iter().copied().filter(|[column, _]| *column < end).collect::<Vec<_>>(), 1)
    };
    assert!(tail_width(&turning) > 2.0 * tail_width(&gliding), "{} {}", tail_width(&turning), tail_width(&gliding));
}

#[test]
fn a_fish_curls_into_its_turn_and_more_when_it_is_slow() {
    let folder = Folder::new();
    // In pixels, seen from above: how far its tail is to its right, over two opposite beats.
    let tail_aside = |speed: f32, bank: i32| {
        let beats = [0.0, 0.5].map(|beat| {
            let boid = format!("0,0,0,{speed},0,0,{bank},{beat},0");
            let options = format!("{PLAIN} --set camera.pitch=89 --set camera.distance=0.6");
            let fish = covered(&draw(&folder, "fish", &[&boid], &options));
            let end = extent(&fish, 0)[0] + size(&fish, 0) as usize / 4;
            mean(&fish.iter().filter(|[column, _]| *column < end).collect::<Vec<_>>(), |[_, row]| *row as f64 - 99.5)
        });
        mean(&beats, |aside| *aside)
    };
    let [left, straight, right, fast] =
        [(0.4, -6), (0.4, 0), (0.4, 6), (2.0, 6)].map(|(speed, bank)| tail_aside(speed, bank));
    assert!(left < -8.0 && straight.abs() < 1.0 && right > 8.0, "{left} {straight} {right}");
    assert!(fast > 0.0 && fast < 0.3 * right, "{fast} {right}");
}

#[test]
fn a_sardine_flashes_as_it_rolls_its_flank_to_the_sky() {
    let folder = Folder::new();
    let [upright, rolled] = [0, -25].map(|bank| {
        let image = draw(&folder, "fish", &[&format!("0,0,0,2,0,0,{bank},0,0")], "");
        brightness(&image, &covered(&image), 1)
    });
    assert!(rolled > 1.3 * upright, "{rolled} {upright}");
}

#[test]
fn a_fish_is_shaded_by_one_toward_the_sun_even_from_outside_the_picture_and_never_by_itself() {
    let folder = Folder::new();
    let lit = |other: &str, quality: &str| {
        let options = format!("--set camera.distance=0.6 --set look.level=fine --set look.quality={quality}");
        let image = draw(&folder, "fish", &["0,0,0,1,0,0,0,0,0", &format!("{other},1,0,0,0,0,0")], &options);
        brightness(&image, &covered(&image), 1)
    };
    // The sun is above and behind. Low quality has no near shadows.
    let (sunward, opposite) = ("-0.02,0.316,-0.244", "0.02,-0.316,0.244");
    let (shaded, open, with_none) = (lit(sunward, "high"), lit(opposite, "high"), lit(opposite, "low"));
    assert!(shaded < 0.9 * open && (open / with_none - 1.0).abs() < 0.03, "{shaded} {open} {with_none}");
}

#[test]
fn the_shark_shades_the_fish_that_are_away_from_the_sun() {
    let folder = Folder::new();
    folder.run("run fish --count 8000 --warmup 1 --seconds 2.4 --set predator.enabled=true --set species.flee=0 --save in.stormo");
    let [small, large] = [0.1, 1.0].map(|size| {
        let view = "--set camera.pitch=-20 --set camera.distance=6";
        folder.render(&format!("--resume in.stormo --transparent {view} --set look.predator_size={size}"))
    });
    // The shark's own body changes some pixels either way. Its shadow only darkens.
    let changes = |sign: i32| {
        let same_cover = (0..small.alpha.len()).filter(|index| small.alpha[*index] == large.alpha[*index]);
        same_cover
            .filter(|index| sign * (i32::from(large.pixels[*index][1]) - i32::from(small.pixels[*index][1])) > 8)
            .count()
    };
    assert!(changes(-1) > 500 && changes(-1) > 5 * changes(1), "{} darker and {} lighter", changes(-1), changes(1));
}

#[test]
fn the_low_sun_comes_through_the_trailing_edge_of_a_wing() {
    let folder = Folder::new();
    // It climbs straight up, with its wings square to the sun. Its trailing edges are then the lowest.
    let redness = |yaw: u32| {
        let image = draw(
            &folder,
            "starlings",
            &["0,0,0,0,10,0.5,0,0,0"],
            &format!("--set camera.yaw={yaw} --set camera.distance=0.8"),
        );
        let wing: Vec<_> = covered(&image).into_iter().filter(|[column, _]| (175..195).contains(column)).collect();
        let [top, bottom] = extent(&wing, 1);
        let (leading, trailing): (Vec<_>, Vec<_>) = wing.into_iter().partition(|[_, row]| 3 * row < top + 2 * bottom);
        brightness(&image, &trailing, 0) / brightness(&image, &leading, 0)
    };
    let (against_the_sun, with_it) = (redness(0), redness(180));
    assert!(against_the_sun > 2.0 && against_the_sun > 1.5 * with_it, "{against_the_sun} {with_it}");
}

/// The row that is at a height of 0 in a `side_view`.
pub const GROUND_ROW: f64 = 180.0;

/// From so far off that there is no perspective. A meter is so many pixels.
pub fn side_view(pixels_per_meter: f64) -> String {
    let distance = 100.0 / pixels_per_meter / 0.5_f64.to_radians().tan();
    let aim = (GROUND_ROW - 100.0) / pixels_per_meter;
    format!("{PLAIN} --set camera.fov=1 --set camera.distance={distance} --set camera.target=[0,{aim},0]")
}

/// In pixels: how far the lowest and the highest of what is drawn are above the ground.
pub fn heights(image: &Image) -> [f64; 2] {
    let rows: Vec<usize> =
        (0..image.alpha.len()).filter(|index| image.alpha[*index] > 0).map(|index| index / 300).collect();
    [rows[rows.len() - 1] + 1, rows[0]].map(|row| GROUND_ROW - row as f64)
}

/// The middle column of each thing that touches the ground, from left to right.
fn footprints(image: &Image) -> Vec<f64> {
    let touches = |column: &usize| image.alpha[(GROUND_ROW as usize - 1) * image.width + column] > 127;
    let columns: Vec<usize> = (0..image.width).filter(touches).collect();
    columns.chunk_by(|one, next| one + 1 == *next).map(|foot| mean(foot, |column| *column as f64)).collect()
}

fn wildebeest(folder: &Folder, x: f64, speed: f64, beat: f64, options: &str) -> Image {
    // A walker's position is 0.005 of its length above the ground.
    let options = format!("{WILDEBEEST} {ON_GROUND} --set ground.height=-0.011 {} {options}", side_view(100.0));
    draw(folder, "starlings", &[&format!("{x},0,0,{speed},0,0,0,{beat},1")], &options)
}

#[test]
fn an_animal_on_the_ground_stands_on_its_position_at_every_size_and_level_of_detail() {
    let folder = Folder::new();
    // The tips of its horns are 1.52 m up.
    for (level, size) in [("fine", 1.0), ("fine", 0.5), ("medium", 1.0), ("coarse", 1.0)] {
        let options = format!("--set look.level={level} --set look.boid_size={size}");
        let [feet, top] = heights(&wildebeest(&folder, 0.0, 1e-4, 0.0, &options));
        assert!(feet.abs() <= 2.0 && (top / (152.0 * size) - 1.0).abs() < 0.08, "{options}: {feet} {top}");
    }
    let [low, high] = heights(&wildebeest(&folder, 0.0, 1e-4, 0.0, "--set look.level=splat"));
    assert_close(&[0.5 * (low + high)], &[73.0], 4.0);
}

#[test]
fn a_lion_stands_on_its_position_and_is_ridden_from_behind_its_back() {
    let folder = Folder::new();
    let lion = "--set predator.enabled=true --set predator.body=lion --set predator.speed=1 --set predator.dive=0";
    let ride = "--set camera.view=predator --set camera.yaw=90 --set camera.pitch=0 --set camera.fov=1 --set camera.distance=115";
    let options = format!("{lion} {ON_GROUND} {PLAIN} {ride} --set species.length=0.001");
    folder.write("prey.csv", "x,y,vx,vy\n0,0,0.2,0\n");
    let lion = covered(&folder.render(&format!("fish --init prey.csv --seconds 0.1 --transparent {options}")));
    // A meter is 100 pixels, and the camera aims 0.96 m above its feet.
    assert_close(&[size(&lion, 0), extent(&lion, 1)[1] as f64], &[240.0, 196.0], 6.0);
}

#[test]
fn legs_move_with_the_beat_unless_it_stands() {
    let folder = Folder::new();
    let change = |speed: f64| {
        let [one, other] = [0.1, 0.35].map(|beat| wildebeest(&folder, 0.0, speed, beat, ""));
        (120 * 300..180 * 300).filter(|index| one.alpha[*index].abs_diff(other.alpha[*index]) > 127).count()
    };
    let [standing, walking, galloping] = [1e-6, 1.0, 12.0].map(change);
    assert!(standing == 0 && walking > 400 && galloping > 400, "{standing} {walking} {galloping}");
}

#[test]
fn a_foot_that_is_down_does_not_slide_and_a_gallop_leaves_the_ground() {
    let folder = Folder::new();
    // For each speed: the length of a stride by Alexander's rule, two beats, and how many feet are down at both.
    for (speed, stride, beats, feet) in [(1.0, 1.097, [0.26, 0.36], 3), (12.0, 4.872, [0.46, 0.5], 1)] {
        let travel = stride * (beats[1] - beats[0]);
        let before = footprints(&wildebeest(&folder, 0.0, speed, beats[0], ""));
        let later = footprints(&wildebeest(&folder, travel, speed, beats[1], ""));
        assert_eq!((before.len(), later.len()), (feet, feet), "{before:?} {later:?}");
        assert_close(&later, &before, 1.0);
    }
    assert!(heights(&wildebeest(&folder, 0.0, 12.0, 0.85, ""))[0] > 5.0);
}

#[test]
fn a_resting_starling_stands_on_its_position_with_its_nose_up_and_its_wings_closed() {
    let folder = Folder::new();
    let seen = |velocity: &str, options: &str| {
        draw(&folder, "starlings", &[&format!("0,0,0,{velocity},0,0,0")], &format!("{CAN_REST} {options}"))
    };
    let perched = seen(RESTING, &side_view(1000.0));
    let ([feet, top], bird) = (heights(&perched), covered(&perched));
    let crown = bird.iter().min_by_key(|[_, row]| *row).unwrap()[0];
    assert!(feet.abs() <= 1.0 && (100.0..130.0).contains(&top) && crown > 180, "{feet} {top} {crown}");

    let above = |level: &str| format!("{PLAIN} --set camera.pitch=89 --set look.level={level}");
    let cover = |image: &Image| image.alpha.iter().map(|alpha| f64::from(*alpha)).sum::<f64>();
    let [closed, spread] = [RESTING, "10,0,0"].map(|velocity| seen(velocity, &above("fine")));
    assert!(size(&covered(&closed), 1) < 0.2 * size(&covered(&spread), 1));
    let splat_share = cover(&seen(RESTING, &above("splat"))) / cover(&closed);
    assert!((0.7..1.2).contains(&splat_share), "{splat_share}");
    // Its legs do not show in flight.
    let with_no_legs = draw(&folder, "starlings", &["0,0,0,10,0,0,0,0,0"], PLAIN);
    assert_eq!(seen("10,0,0", PLAIN).differences(&with_no_legs, 0), 0);
}

#[test]
fn a_resting_fish_lies_on_its_position() {
    let options = format!("{CAN_REST} {}", side_view(1000.0));
    let [belly, back] = heights(&draw(&Folder::new(), "fish", &[&format!("0,0,0,{RESTING},0,0,0")], &options));
    assert_close(&[belly, back], &[0.0, 52.0], 2.0);
}

#[test]
fn a_bat_spans_three_of_its_lengths_and_glows_against_the_low_sun() {
    let folder = Folder::new();
    let seen = |yaw: u32, level: &str| {
        let bat = "--set species.body=bat --set species.length=0.095 --set camera.distance=0.8";
        let options = format!("{bat} --set camera.yaw={yaw} --set look.level={level}");
        draw(&folder, "starlings", &["0,0,0,0,10,0.5,0,0,0"], &options)
    };
    for level in ["fine", "medium"] {
        let (against, with) = (seen(0, level), seen(180, level));
        let [against, with] = [against, with].map(|image| brightness(&image, &covered(&image), 0));
        assert!(against > 1.2 * with, "{level}: {against} {with}");
    }
    let bat = seen(0, "fine");
    let span = (0..300).filter(|column| (0..200).any(|row| bat.alpha[row * 300 + column] > 0)).count();
    // A meter is 709 pixels.
    assert_close(&[span as f64 / 709.0], &[0.3], 0.02);
}

#[test]
fn a_mesh_differs_in_size_by_its_variety() {
    let folder = Folder::new();
    let [plain, varied] = [0.0, 0.5].map(|variety| {
        let options = format!("{PLAIN} --set species.variety={variety}");
        size(&covered(&draw(&folder, "fish", &["0,0,0,1,0,0,0,0,0"], &options)), 0)
    });
    assert!((0.05..=0.5).contains(&(varied / plain - 1.0).abs()), "{varied} {plain}");
}
