//! `stormo render`.

use crate::support::*;

/// The places of the pixels that are not the plain backdrop's.
fn inked(image: &Image) -> Vec<(f64, f64)> {
    let marked = image.pixels.iter().enumerate().filter(|(_, pixel)| **pixel != image.pixels[0]);
    marked.map(|(index, _)| ((index % image.width) as f64 + 0.5, (index / image.width) as f64 + 0.5)).collect()
}

#[test]
fn each_scene_shows_its_animals_and_its_predator_in_its_setting() {
    let folder = Folder::new();
    for (name, distance) in [("fish", 12), ("starlings", 28)] {
        let options = format!("{name} --count 1000 --seconds 1 --set species.flee=0 --set camera.distance={distance}");
        let calm = folder.render(&options);
        assert_eq!((calm.width, calm.height), (300, 200));
        let [red, _, blue] = calm.mean_color();
        assert!(if name == "fish" { blue > 2.0 * red } else { red > blue }, "{name}: {red} {blue}");
        assert_eq!(calm.differences(&folder.render(&options), 0), 0, "{name} is drawn the same each time");
        assert!(calm.differences(&folder.render(&format!("{options} --set look.boid_size=0.1")), 0) > 300, "{name}");
        assert!(calm.differences(&folder.render(&format!("{options} --set predator.enabled=true")), 0) > 5, "{name}");
    }
}

#[test]
fn a_boid_is_drawn_where_it_is_at_every_level_of_detail() {
    let folder = Folder::new();
    let focal_pixels = 100.0 / 27.5_f64.to_radians().tan();
    for body in ["fish", "starling", "arrow"] {
        for distance in [0.6, 2.0, 8.0, 40.0] {
            let (x, y) = (0.2 * distance, 0.1 * distance);
            folder.write("one.csv", format!("x,y,vx,vy,effort\n{x},{y},1,0,0\n"));
            let options =
                format!("--set look.backdrop=plain --set species.body={body} --set camera.distance={distance}");
            let ink = inked(&folder.render(&format!("fish --init one.csv {FIXED_CAMERA} {options}")));
            let middle = (mean(&ink, |place| place.0), mean(&ink, |place| place.1));
            let miss = (middle.0 - 150.0 - 0.2 * focal_pixels).hypot(middle.1 - 100.0 + 0.1 * focal_pixels);
            assert!(miss < 1.0 + 0.25 * 0.2 * focal_pixels / distance, "{body} at {distance} m is at {middle:?}");
        }
    }
}

#[test]
fn a_nearer_body_hides_a_farther_one_whichever_is_drawn_first() {
    let folder = Folder::new();
    let middles = ["1,0\n", "1,0\n-0.5,1\n", "-0.5,1\n"].map(|rows| {
        let rows: String =
            rows.lines().map(|row| format!("0,0,1,0,{}\n", row.replace(",0", ",a").replace(",1", ",b"))).collect();
        folder.write("boids.csv", format!("x,y,vx,vy,z,species\n{rows}"));
        folder.write(
            "two.toml",
            "look.backdrop = 'plain'\n[[species]]\nname = 'a'\n[[species]]\nname = 'b'\nbody = 'starling'\nlength = 1",
        );
        let image = folder.render(&format!("two.toml --init boids.csv {FIXED_CAMERA} --set camera.distance=1.5"));
        image.pixels[100 * 300 + 150]
    });
    assert!(middles[0] == middles[1] && middles[1] != middles[2], "{middles:?}");
}

#[test]
fn a_bird_that_banks_right_lowers_its_right_wing() {
    let folder = Folder::new();
    // It flies away from the camera, so its right is the picture's.
    folder.write("one.csv", "x,y,vx,vy,vz,bank,effort\n0,0,0,0,-10,35,0\n");
    let options =
        format!("starlings --init one.csv {FIXED_CAMERA} --set look.backdrop=plain --set camera.distance=0.7");
    let (right, left): (Vec<_>, Vec<_>) =
        inked(&folder.render(&options)).into_iter().partition(|place| place.0 > 150.0);
    assert!(mean(&right, |place| place.1) > mean(&left, |place| place.1) + 10.0);
}

#[test]
fn numbered_frames_show_the_same_run_as_single_pictures() {
    let folder = Folder::new();
    folder.run("render fish --count 200 --size 300x200 --seconds 1 --fps 4 --out frame-%04d.png");
    assert_eq!(folder.files(), ["frame-0000.png", "frame-0001.png", "frame-0002.png", "frame-0003.png"]);
    assert_eq!(folder.image("frame-0002.png").differences(&folder.render("fish --count 200 --seconds 0.5"), 0), 0);
    assert!(folder.image("frame-0002.png").differences(&folder.image("frame-0003.png"), 0) > 1000);
}
