//! Films whose end runs into their start.

use crate::support::*;

const FRAMES: usize = 16;
const FILM: &str = "--size 160x90 --seconds 2 --fps 8 --warmup 1";

fn frames(folder: &Folder, name: &str) -> Vec<Image> {
    (0..FRAMES).map(|frame| folder.image(&format!("{name}-{frame:04}.png"))).collect()
}

#[test]
fn the_last_frame_runs_into_the_first_as_any_does_into_the_next() {
    for scene in ["bait-ball --count 200 --set predator.enabled=true", "sandbox --count 100 --set look.boid_size=4"] {
        let folder = Folder::new();
        let seam_over_others = |name: &str, options: &str| {
            folder.run(&format!("render {scene} {FILM} {options} --out {name}-%04d.png"));
            let frames = frames(&folder, name);
            let most = frames.windows(2).map(|pair| pair[0].distance(&pair[1])).fold(0.0, f64::max);
            frames[FRAMES - 1].distance(&frames[0]) / most
        };
        let (looped, plain) = (seam_over_others("loop", "--loop"), seam_over_others("plain", ""));
        println!("{scene}: the seam is {looped:.2} of the greatest other change, and {plain:.2} with no loop");
        assert!(looped <= 1.0 && plain > 1.0);

        folder.run(&format!("render {scene} {FILM} --loop --frames 5..5 --out part.png"));
        assert_eq!(folder.image("part.png").differences(&folder.image("loop-0005.png"), 0), 0);
    }
}

#[test]
fn in_the_blend_each_animal_is_drawn_once_and_solid() {
    let folder = Folder::new();
    let one = "fish --count 1 --set look.backdrop=plain --set camera.distance=0.6 --transparent";
    folder.run(&format!("render {one} {FILM} --loop --out loop-%04d.png"));
    for image in frames(&folder, "loop") {
        let count = |is_counted: fn(u8) -> bool| image.alpha.iter().filter(|alpha| is_counted(**alpha)).count();
        let (solid, covered) = (count(|alpha| alpha == 255), count(|alpha| alpha > 0));
        assert!(solid > 30 && 3 * solid > covered, "{solid} of {covered}");
    }
}

#[test]
fn what_cannot_be_blended_is_refused() {
    let folder = Folder::new();
    folder.refuses("render fish --loop --out a.png", &["--loop", "film"]);
    folder.refuses("render escape --loop --out a-%04d.png", &["--loop", "look.trails"]);
    folder.refuses("render evolution --loop --out a-%04d.png", &["--loop", "come and go"]);
    assert!(folder.files().is_empty());
}
