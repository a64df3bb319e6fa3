//! The views that a scene can ask for.

use crate::support::*;

/// How far the middle of what is drawn is from the middle of the picture, in pixels.
fn off_center(image: &Image) -> f64 {
    let inked: Vec<usize> = (0..image.alpha.len()).filter(|&index| image.alpha[index] > 128).collect();
    assert!(inked.len() > 20, "nothing is drawn");
    (mean(&inked, |index| (index % 300) as f64) - 150.0).hypot(mean(&inked, |index| (index / 300) as f64) - 100.0)
}

#[test]
fn a_ride_stays_behind_its_boid_between_steps_too() {
    let folder = Folder::new();
    folder.write("still.toml", still("starlings", "body=arrow").to_toml());
    // Arrows do not bend, so two that go different ways look the same from behind.
    folder.write("two.csv", "id,x,y,z,vx,vy,vz\n4,50,0,0,17,0,0\n9,-50,0,0,-6,0,-6\n");
    let ride = "still.toml --init two.csv --transparent --set look.backdrop=plain --set camera.view=boid --fps 47";
    let [first, later, other] = [(4, 0), (4, 20), (9, 33)]
        .map(|(id, frame)| folder.render(&format!("{ride} --set camera.ride={id} --frames {frame}..{frame}")));
    assert!(off_center(&first) < 15.0);
    for image in [later, other] {
        assert!(first.alpha.iter().zip(&image.alpha).filter(|(a, b)| a.abs_diff(**b) > 100).count() < 5);
    }
    folder.refuses(&format!("render {ride} --set camera.ride=5 --out a.png"), &["camera.ride", "no boid has the id 5"]);
}

#[test]
fn a_ride_behind_the_predator_follows_the_flock_until_it_comes() {
    let folder = Folder::new();
    let scene = "fish --count 200 --transparent --set look.boid_size=0.1 --set predator.start=0.5";
    let hunted = format!("{scene} --set predator.enabled=true");
    let [free, waiting] = ["free", "predator"].map(|view| folder.render(&format!("{hunted} --set camera.view={view}")));
    assert!(free.alpha.iter().any(|alpha| *alpha > 0), "nothing is drawn");
    assert!(free.alpha == waiting.alpha);
    assert!(off_center(&folder.render(&format!("{hunted} --set camera.view=predator --seconds 1.2"))) < 12.0);
    folder.refuses(&format!("render {scene} --set camera.view=predator --out a.png"), &["predator.enabled=true"]);
}

#[test]
fn a_watcher_on_the_ground_has_the_flock_above_and_the_land_below() {
    let folder = Folder::new();
    let scene = "starlings --count 3000 --set camera.view=ground --set look.boid_size=5";
    let birds = folder.render(&format!("{scene} --transparent"));
    let rows: Vec<usize> =
        (0..birds.alpha.len()).filter(|&index| birds.alpha[index] > 0).map(|index| index / 300).collect();
    assert!(rows.len() > 200 && rows[0] > 5 && rows[rows.len() - 1] < 120, "{rows:?}");
    let image = folder.render(scene);
    let red_in = |row: usize| mean(&image.pixels[300 * row..][..300], |pixel| pixel[0].into());
    assert!((160..200).any(|row| red_in(row) < 0.4 * red_in(130)));
}

#[test]
fn a_film_begins_at_the_cameras_start_with_the_predator_under_way() {
    let folder = Folder::new();
    let scene = "fish --count 200 --set predator.enabled=true --set camera.distance=9 --set camera.target=[1,0,2]";
    let whole = folder.render(&format!("{scene} --set camera.follow=false --seconds 1"));
    let late = format!("{scene} --set camera.start=1");
    assert_eq!(whole.differences(&folder.render(&late), 0), 0);
    let calm = folder.render(&late.replace("enabled=true", "enabled=false"));
    assert!(whole.differences(&calm, 0) > 5, "the predator leaves no mark on the picture");
    assert!(
        off_center(&folder.render("starlings --count 300 --transparent --set camera.start=2 --set look.boid_size=1.8"))
            < 20.0,
        "with no target"
    );
}
