//! What is drawn covers what the bodies would, at every level of detail.

use crate::support::*;

#[test]
fn a_flock_covers_the_same_at_each_level_of_detail() {
    // From these distances the animals are about as large as when they turn into splats.
    for (name, distance) in [("fish", 11), ("starlings", 22)] {
        let scene = scene(name, &format!("count=600 camera.distance={distance}"));
        let views = [(0, -10), (90, 0), (45, -45), (0, 85)];
        for (covers, view) in coverage_from(&scene, &after(&mut start(&scene), 60), views).into_iter().zip(views) {
            assert!(covers[0] > 150.0 && is_steady(covers), "{name} from {view:?}: {covers:?}");
        }
    }
}

#[test]
fn bats_and_wildebeest_cover_the_same_at_each_level_of_detail() {
    for (body, length) in [("bat", 0.095), ("wildebeest", 2.2)] {
        let mut random = fastrand::Rng::with_seed(1);
        let animal = |id| {
            let mut animal = stormo::Animal::new(id, (in_cube(&mut random) * 50.0 * length).into(), [8.0, 0.0, 0.0]);
            (animal.effort, animal.beat) = (1.0, random.f32());
            animal
        };
        let settings = format!("body={body} length={length} look.backdrop=plain camera.distance={}", 100.0 * length);
        let (animals, views) = (Vec::from_iter((0..200).map(animal)), [(0, 10), (80, 10), (45, 45), (0, 85)]);
        for (covers, view) in coverage_from(&scene("starlings", &settings), &animals, views).into_iter().zip(views) {
            assert!(covers[0] > 30.0 && is_steady(covers), "{body} from {view:?}: {covers:?}");
        }
    }
}

#[test]
fn a_distant_flock_is_darker_from_the_side_when_it_banks() {
    let folder = Folder::new();
    let darkness = |bank: u32, effort: u32| {
        let mut random = fastrand::Rng::with_seed(1);
        let bird = |_| {
            let (place, beat) = (in_cube(&mut random) * 20.0, random.f32());
            format!("{},{},{},11,0,{bank},{effort},{beat}\n", place.x, place.y, place.z)
        };
        folder
            .write("birds.csv", "x,y,z,vx,vy,bank,effort,beat\n".to_owned() + &(0..8000).map(bird).collect::<String>());
        let view = "--set camera.distance=150 --set camera.yaw=0 --set camera.pitch=0 --set look.backdrop=plain";
        255.0 - folder.render(&format!("starlings --init birds.csv {view}")).mean_color()[1]
    };
    let (gliding, flapping) = ([0, 60].map(|bank| darkness(bank, 0)), [0, 60].map(|bank| darkness(bank, 1)));
    assert!(gliding[1] > 2.0 * gliding[0] && flapping[1] > 1.2 * flapping[0], "{gliding:?} {flapping:?}");
}

#[test]
fn a_splat_keeps_its_coverage_as_it_crosses_pixels() {
    let folder = Folder::new();
    let rows: String =
        (0..8).map(|step| format!("{},{},1,0,0\n", 2.02 * (step - 4) as f32, 0.013 * step as f32)).collect();
    folder.write("row.csv", format!("x,y,vx,vy,effort\n{rows}"));
    let image = folder.render(&format!(
        "starlings --init row.csv {FIXED_CAMERA} --set species.variety=0 --set camera.fov=1 --set camera.distance=1140 --set look.level=splat --transparent"
    ));
    let mut covers = [0.0; 8];
    for (index, alpha) in image.alpha.iter().enumerate().filter(|(_, alpha)| **alpha > 0) {
        covers[(((index % image.width) as f64 - 150.0) / 20.3 + 4.5) as usize] += f64::from(*alpha);
    }
    let mean = mean(&covers, |cover| *cover);
    assert!(covers.iter().all(|cover| (cover / mean - 1.0).abs() < 0.15), "{covers:?}");
}

#[test]
fn a_school_is_darker_below_than_on_top() {
    let folder = Folder::new();
    let image = folder.render("bait-ball --set camera.pitch=0 --set camera.distance=6 --transparent");
    let brightness = |rows: std::ops::Range<usize>| {
        let solid = (rows.start * 300..rows.end * 300).filter(|&index| image.alpha[index] > 200);
        mean(&solid.collect::<Vec<_>>(), |&index| image.pixels[index][1].into())
    };
    assert!(brightness(0..70) > 1.3 * brightness(130..200), "{} {}", brightness(0..70), brightness(130..200));
}

#[test]
fn low_quality_shows_the_same_scene_more_simply() {
    let folder = Folder::new();
    let [low, high] =
        ["low", "high"].map(|quality| folder.render(&format!("fish --count 500 --set look.quality={quality}")));
    assert!((0.3..6.0).contains(&low.distance(&high)), "{}", low.distance(&high));
}

/// A large flock's splats are summed by compute. At the fixed level they are triangles.
#[test]
fn summed_splats_look_like_triangles_repeat_exactly_and_are_hidden_by_an_obstacle() {
    let folder = Folder::new();
    let stage = "base = 'fish'\ncamera = { follow = false, yaw = 0, pitch = 0, distance = 30 }\n";
    folder.write("rock.toml", stage.to_owned() + "obstacle = [{ center = [0, 0, 20], radius = 0.5 }]");
    for quality in ["low", "high"] {
        let render = |level: &str| {
            folder.render(&format!("rock.toml --transparent --set look.quality={quality} --set look.level={level}"))
        };
        let (summed, triangles) = (render("auto"), render("splat"));
        let cover = |image: &Image| image.alpha.iter().map(|alpha| f64::from(*alpha) / 255.0).sum::<f64>();
        let apart =
            summed.alpha.iter().zip(&triangles.alpha).map(|(one, other)| f64::from(one.abs_diff(*other)) / 255.0);
        let (apart, cover) = (apart.sum::<f64>(), cover(&triangles));
        assert!(cover > 300.0 && apart > 0.0 && apart < 0.06 * cover, "{quality}: {apart} of {cover}");
        assert_eq!(summed.alpha[100 * 300 + 150], 0, "{quality}");
        let again = render("auto");
        assert!(again.pixels == summed.pixels && again.alpha == summed.alpha);
    }
}

#[test]
fn the_nearer_of_two_dense_schools_of_splats_hides_the_other_from_either_side() {
    let folder = Folder::new();
    let school = |name: &str, color: &str, z: i32| {
        format!("[[species]]\nname = '{name}'\ncount = 30000\ncolor = '{color}'\nstart_center = [0, 0, {z}]\n")
    };
    let stage = "base = 'fish'\nworld.size = [40, 40, 40]\ncamera = { follow = false, pitch = 0, distance = 40 }\n";
    folder.write("two.toml", stage.to_owned() + &school("red", "#ff0000", 6) + &school("green", "#00ff00", -6));
    for (yaw, nearer, farther) in [(0, 0, 1), (180, 1, 0)] {
        let options = format!("--set look.backdrop=plain --set look.color_by=species --set camera.yaw={yaw}");
        let middle = folder.render(&format!("two.toml {options}")).pixels[100 * 300 + 150];
        assert!(middle[nearer] > 100 && middle[farther] < middle[nearer] / 3, "from {yaw}: {middle:?}");
    }
}

#[test]
fn a_mesh_fades_into_its_splat_with_no_jump_in_cover_or_in_sharpness() {
    let folder = Folder::new();
    // A lattice of gliding birds, seen from above through so long a lens that all are the same size.
    let bird =
        |number: u32| format!("{},0,{},10,0,0\n", 0.613 * (number % 8) as f32 - 2.1, 0.617 * (number / 8) as f32 - 1.5);
    folder.write("birds.csv", "x,y,z,vx,vy,effort\n".to_owned() + &(0..48).map(bird).collect::<String>());
    let view = format!(
        "{FIXED_CAMERA} --set camera.pitch=89 --set camera.fov=1 --set species.variety=0 --set look.quality=low"
    );
    // Their wings span from 13 pixels down to 6.
    let looks: Vec<[f64; 2]> = (0..9)
        .map(|step| {
            let distance = 325.0 * 1.1_f64.powi(step);
            let image = folder
                .render(&format!("starlings --init birds.csv --transparent {view} --set camera.distance={distance}"));
            let sum = |power: i32| image.alpha.iter().map(|alpha| (f64::from(*alpha) / 255.0).powi(power)).sum::<f64>();
            [sum(1) * distance * distance, sum(2) / sum(1)]
        })
        .collect();
    let (first, last) = (looks[0][1], looks[8][1]);
    assert!(first > 0.95 && last < 0.6, "{looks:?}");
    for pair in looks.windows(2) {
        let is_gradual = (pair[0][1] - pair[1][1]).abs() < 0.35 * (first - last);
        assert!(is_gradual && (pair[0][0] / pair[1][0] - 1.0).abs() < 0.15, "{looks:?}");
    }
}

#[test]
fn only_at_dusk_are_the_smallest_birds_darker_than_their_area() {
    let folder = Folder::new();
    let cover = |backdrop: &str, distance: u32| {
        let view = format!("--set look.backdrop={backdrop} --set camera.distance={distance}");
        let image = folder.render(&format!("starlings --count 300 --transparent {view}"));
        image.alpha.iter().map(|alpha| -(1.0 - f64::from((*alpha).min(254)) / 255.0).ln()).sum::<f64>()
    };
    let [near, far] = [12, 90].map(|distance| cover("dusk", distance) / cover("plain", distance));
    assert!((near - 1.0).abs() < 0.05 && (far - 2.8).abs() < 0.15, "{near} {far}");
}
