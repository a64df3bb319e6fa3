//! What a compositor needs: OpenEXR with passes, deep pictures, holdouts, a picture behind the flock, and depth of field.

use image::{Rgb, RgbImage};

use crate::support::*;

#[test]
fn exr_is_linear_and_premultiplied_and_its_passes_agree_with_the_tracks() {
    let folder = Folder::new();
    let moving =
        "--set predator.enabled=true --set camera.orbit=90 --set flow.current=[0.2,0,0] --set look.streaks=false";
    for (scene, drawing) in [
        (format!("fish --count 60 --set camera.distance=9 --set look.boid_size=2 {moving}"), "--transparent"),
        (
            "starlings --count 900 --set camera.distance=70 --set camera.follow=false --set camera.target=[0,0,60]"
                .into(),
            "",
        ),
    ] {
        let film = format!("{scene} --seconds 0.2 --fps 60");
        folder.run(&format!("run {film} --size 300x200 --out t.usdc"));
        folder.run(&format!("run {film} --out t.csv"));
        for out in ["f.exr", "f.png"] {
            folder.run(&format!("render {film} {drawing} --size 300x200 --frames 8..8 --bits 16 --out {out}"));
        }
        let picture = image::open(folder.path("f.png")).unwrap().into_rgba16();
        folder.write("f.raw", bytemuck::cast_slice(picture.as_raw()));
        println!("{}", folder.read_with_python("exr f.exr f.raw t.usdc t.csv 8"));
    }
    assert!(folder.run("scenes f.exr").contains("--frames 8..8 --bits 16"));
}

#[test]
fn numbered_exr_files_of_an_earlier_film_do_not_stay_among_the_new() {
    let folder = Folder::new();
    for seconds in ["0.1", "0.07"] {
        folder.run(&format!("render sandbox --count 9 --size 16x16 --seconds {seconds} --out é-%04d.exr"));
    }
    assert_eq!(folder.files(), ["é-0000.exr", "é-0001.exr"]);
}

#[test]
fn sixteen_bits_give_a_sky_with_no_steps_and_no_noise() {
    let folder = Folder::new();
    let sky = "render starlings --count 0 --set camera.pitch=-60 --set camera.fov=5 --size 64x400";
    folder.run(&format!("{sky} --bits 16 --out deep.png"));
    folder.run(&format!("{sky} --out usual.png"));
    let shades = |name: &str| {
        let picture = image::open(folder.path(name)).unwrap().into_rgb16();
        std::collections::BTreeSet::from_iter(picture.pixels().map(|pixel| pixel[2])).len()
    };
    assert!(shades("deep.png") > 4 * shades("usual.png"), "{} and {}", shades("deep.png"), shades("usual.png"));
    assert!(folder.image("deep.png").distance(&folder.image("usual.png")) < 0.5);
    folder.refuses(&format!("{sky} --bits 16 --out a.mp4"), &["--bits", ".mov"]);
}

#[test]
fn a_holdout_shows_the_users_picture_and_hides_what_is_behind_it() {
    let folder = Folder::new();
    let plate = RgbImage::from_fn(300, 200, |x, y| Rgb([x as u8, y as u8, (x * y) as u8]));
    plate.save(folder.path("plate.png")).unwrap();
    let behind = "{ shape = 'box', size = [0.5, 0.5, 0.5], center = [0, 0, -3] }";
    for shape in ["ball", "box"] {
        let holdout = format!("{{ shape = '{shape}', radius = 1.5, size = [3, 3, 1], center = [0, 0, 3] }}");
        let scene =
            format!("base = 'fish'\nspecies.count = 40\nlook.picture = 'plate.png'\nobstacle = [{behind}, {holdout}]");
        folder.write("scene.toml", scene);
        let differences = |settings: &str| {
            folder
                .render(&format!("scene.toml {FIXED_CAMERA} --set camera.distance=9 {settings}"))
                .differences(&folder.image("plate.png"), 0)
        };
        assert!(differences("") > 5000 && differences("--set obstacle.1.holdout=true") == 0, "{shape}");
        assert!(differences("--set obstacle.holdout=true --set obstacle.1.center=[0,0,-6]") > 50, "{shape}");
    }
}

#[test]
fn a_lens_blurs_by_its_aperture_and_keeps_the_plane_of_focus_sharp() {
    let folder = Folder::new();
    folder.write("one.csv", "x,y,z,vx,vy,vz\n0.3,0.2,0,0.5,0,0\n");
    let dot =
        format!("fish --init one.csv --set species.length=0.01 {FIXED_CAMERA} --set camera.distance=2 --transparent");
    // The root of the mean squared distance from its middle, in pixels.
    let spread = |lens: &str| {
        let image = folder
            .render(&format!("{dot} --set look.backdrop=plain --set look.boid_size=6 --set camera.fov=45 {lens}"));
        let weighted = |of: &dyn Fn(glam::DVec2) -> f64| {
            let pixels = image
                .alpha
                .iter()
                .zip(0..)
                .map(|(alpha, index)| (f64::from(*alpha), [index % 300, index / 300].map(f64::from)));
            pixels.map(|(alpha, place)| alpha * of(place.into())).sum::<f64>()
                / image.alpha.iter().map(|alpha| f64::from(*alpha)).sum::<f64>()
        };
        let middle = glam::DVec2::new(weighted(&|place| place.x), weighted(&|place| place.y));
        weighted(&|place| place.distance_squared(middle)).sqrt()
    };
    let (sharp, focal_pixels) = (spread(""), 100.0 / 22.5_f64.to_radians().tan());
    let blur_radius = 0.05 * focal_pixels * (1.0 / 1.0 - 1.0 / 2.0);
    let found = ["--set camera.aperture=0.1", "--set camera.aperture=0.1 --set camera.focus=1"].map(spread);
    assert_close(&found, &[sharp, sharp.hypot(blur_radius / 2_f64.sqrt())], 0.3);
}
