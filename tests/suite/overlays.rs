//! Colors, trails, obstacles and the highlighted boid, as they are drawn.

use crate::support::*;

/// 40 m across, so 7.5 pixels to the meter.
const STAGE: &str = "sandbox --set world.size=[40,26.667,1] --set look.backdrop=plain --init boids.csv";

fn at(image: &Image, x: f64, y: f64) -> [u8; 3] {
    image.pixels[(100.0 - 7.5 * y) as usize * 300 + (150.0 + 7.5 * x) as usize]
}

fn is_like(one: [u8; 3], other: [u8; 3]) -> bool {
    let hue = |color: [u8; 3]| glam::Vec3::from(color.map(f32::from)).normalize();
    hue(one).distance(hue(other)) < 0.1
}

#[test]
fn colors_show_heading_speed_species_and_group() {
    let folder = Folder::new();
    folder.write("boids.csv", "x,y,vx,vy\n-15,0,5,0\n-9,0,10,0\n3,0,-10,0\n9,0,-5,0\n18,9,5,0\n");
    let colors = |by: &str| {
        let groups = "--set measures.group_distance=7 --set measures.group_min=2";
        let image = folder.render(&format!("{STAGE} --set look.boid_size=8 {groups} --set look.color_by={by}"));
        [(-15.0, 0.0), (-9.0, 0.0), (3.0, 0.0), (9.0, 0.0), (18.0, 9.0)].map(|(x, y)| at(&image, x, y))
    };
    let (orange, blue, teal, yellow, sky, green, gray) =
        ([255, 160, 50], [69, 168, 245], [34, 168, 132], [253, 231, 37], [86, 180, 233], [0, 158, 115], [128; 3]);
    for (by, expected) in [
        ("heading", [orange, orange, blue, blue, orange]),
        ("speed", [teal, yellow, yellow, teal, teal]),
        ("species", [sky; 5]),
        ("group", [sky, sky, green, green, gray]),
        ("natural --set species.color=#009e73", [green; 5]),
    ] {
        assert!(
            colors(by).into_iter().zip(expected).all(|(drawn, expected)| is_like(drawn, expected)),
            "{by}: {:?}",
            colors(by)
        );
    }
}

#[test]
fn a_trail_lies_where_the_boid_has_been_and_burns_where_it_fled() {
    let folder = Folder::new();
    folder.write("boids.csv", "x,y,vx,vy\n-7,0.067,4,0\n");
    let bare = folder.render(&format!("{STAGE} --set species.jitter=0 --seconds 3"));
    let trailed = folder.render(&format!("{STAGE} --set species.jitter=0 --seconds 3 --set look.trails=2"));
    let is_painted = [-6.0, 1.0, 3.0, 8.0].map(|x| at(&trailed, x, 0.067) != at(&bare, x, 0.067));
    assert_eq!(is_painted, [false, true, true, false]);

    let burning = |options: &str| {
        let image = folder.render(&format!("escape --count 500 --seconds 3 {options}"));
        image.pixels.iter().filter(|[red, _, blue]| *red > 100 && red / 2 > *blue).count()
    };
    assert!(burning("") > 100 && burning("--set predator.enabled=false") == 0);
}

#[test]
fn a_highlighted_boid_has_lines_to_the_neighbors_that_it_sees() {
    let folder = Folder::new();
    // Ahead, in the blind cone behind, and out of range.
    folder.write("boids.csv", "x,y,vx,vy\n0.067,0.067,5,0\n0.067,6,5,0\n-6,0.067,5,0\n0.067,-12,5,0\n");
    let options = format!(
        "{STAGE} --set species.radius=8 --set species.cohesion=0 --set species.jitter=0 --set species.cruise=0"
    );
    let (bare, marked) = (folder.render(&options), folder.render(&format!("{options} --set look.highlight=0")));
    let darkening = |x: f64, y: f64| at(&bare, x, y)[0].saturating_sub(at(&marked, x, y)[0]);
    assert!(darkening(0.067, 4.0) > 40 + darkening(0.067, -4.0), "a line to the one in view alone");
    assert!(darkening(4.0, -4.0) > 5 && darkening(-4.0, 0.067) == 0 && darkening(9.0, 0.0) == 0, "its field of view");
    folder.refuses(&format!("render {options} --set look.highlight=4 --out a.png"), &["look.highlight", "no boid"]);
}

#[test]
fn an_obstacle_is_drawn_at_its_place_and_size_on_every_backdrop() {
    let folder = Folder::new();
    folder.write("ball.toml", "base = 'sandbox'\n[[species]]\ncount = 0\n[[obstacle]]\ncenter = [4, 2, 0]\nradius = 3");
    let camera = "--set camera.distance=152.4";
    for (backdrop, dimensions) in [("water", 3), ("dusk", 3), ("plain", 2), ("night", 2)] {
        let options = format!("ball.toml {camera} --set look.backdrop={backdrop} --set world.dimensions={dimensions}");
        let [with, without] =
            [options.clone(), options.replace("ball.toml", "sandbox --count 0")].map(|options| folder.render(&options));
        let area = with.differences(&without, 0) as f64;
        assert!((area / (std::f64::consts::PI * 22.5 * 22.5) - 1.0).abs() < 0.06, "{backdrop}: {area}");
        assert_eq!(
            [180, 155].map(|x| with.pixels[85 * 300 + x] != without.pixels[85 * 300 + x]),
            [true, false],
            "{backdrop}"
        );
    }
}
