//! How the built-in bodies move, and how light falls on them.

use crate::support::*;

const PLAIN: &str = "--set look.backdrop=plain";

/// Draws boids, each given as "x,y,z,vx,vy,vz,bank,beat,effort", alone and through a long lens.
fn draw(folder: &Folder, scene: &str, boids: &[&str], options: &str) -> Image {
    folder.write("boids.csv", format!("x,y,z,vx,vy,vz,bank,beat,effort\n{}\n", boids.join("\n")));
    let lens = "--set camera.fov=20 --set camera.distance=1.3 --set species.variety=0";
    folder.render(&format!("{scene} --init boids.csv --transparent {FIXED_CAMERA} {lens} {options}"))
}

/// The column and row of each pixel that is wholly covered.
fn covered(image: &Image) -> Vec<[usize; 2]> {
    let solid = (0..image.alpha.len()).filter(|index| image.alpha[*index] == 255);
    solid.map(|index| [index % image.width, index / image.width]).collect()
}

fn extent(pixels: &[[usize; 2]], axis: usize) -> [usize; 2] {
    let places = || pixels.iter().map(|pixel| pixel[axis]);
    [places().min().unwrap(), places().max().unwrap()]
}

fn size(pixels: &[[usize; 2]], axis: usize) -> f64 {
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
