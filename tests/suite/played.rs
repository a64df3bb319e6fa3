//! Track files that are drawn or converted in place of a run.

use std::f64::consts::TAU;

use crate::support::*;

const RADIUS: f64 = 10.0;
const SPEED: f64 = 10.0;

/// Three birds that fly round level circles at 20 frames a second. The last is lost in frame 20.
pub fn circles() -> String {
    let mut table = String::from("time,id,x,y,z\n");
    for frame in 0..=40 {
        let time = f64::from(frame) / 20.0;
        for bird in (0..3).filter(|bird| (*bird, frame) != (2, 20)) {
            let (sine, cosine) = (SPEED / RADIUS * time + f64::from(bird) * TAU / 30.0).sin_cos();
            table += &format!("{time},{bird},{},{},{}\n", RADIUS * cosine, 20 + bird, RADIUS * sine);
        }
    }
    table
}

fn folder_with_circles() -> Folder {
    let folder = Folder::new();
    folder.write("circles.csv", circles());
    folder
}

#[test]
fn a_converted_file_keeps_its_positions_and_gaps_and_banks_into_its_turn() {
    let folder = folder_with_circles();
    let (given, table) = (circles(), folder.run("run starlings --tracks circles.csv --out -"));
    for name in ["time", "id", "x", "y", "z"] {
        assert_close(&numbers(&table, name), &numbers(&given, name), 1e-5);
    }
    let first_bird = |name: &str| -> Vec<f64> {
        let rows = column(&table, "id").into_iter().zip(numbers(&table, name));
        rows.filter(|(id, _)| *id == "0").map(|(_, value)| value).collect()
    };
    // From +x toward +z is a turn to the right, in which the right wing is down. The acceleration is smoothed, and
    // takes about half a second to build up.
    let bank = (SPEED * SPEED / RADIUS / 9.81).atan().to_degrees();
    assert_close(&first_bird("bank")[20..38], &[bank; 18], 1.0);
    assert!(first_bird("beat").array_windows().all(|[before, after]| before != after));
}

#[test]
fn another_rate_takes_positions_between_frames_but_bridges_no_gap() {
    let table = folder_with_circles().run("run --tracks circles.csv --fps 40 --out -");
    let (ids, times, x, z) =
        (column(&table, "id"), numbers(&table, "time"), numbers(&table, "x"), numbers(&table, "z"));
    let count = |bird: &str| ids.iter().filter(|id| **id == bird).count();
    assert_eq!(count("0"), 81);
    assert!(!ids.iter().zip(&times).any(|(id, time)| *id == "2" && (time - 1.0).abs() < 0.01));
    let radii: Vec<f64> = x.iter().zip(&z).map(|(x, z)| x.hypot(*z)).collect();
    assert_close(&radii, &vec![RADIUS; radii.len()], 0.005);
}

#[test]
fn a_runs_own_tracks_play_as_the_run_looked() {
    let folder = Folder::new();
    let scene = "fish --count 60 --set camera.follow=false --set look.backdrop=plain --set camera.distance=12";
    folder.run(&format!("run {scene} --warmup 0 --steps 30 --out run.parquet"));
    let frame = "--seconds 0.5 --fps 10 --frames 3..3";
    let simulated = folder.render(&format!("{scene} --warmup 0 {frame}"));
    let played = folder.render(&format!("--tracks run.parquet {frame}"));
    assert!(simulated.drawn_pixels() > 200, "{}", simulated.drawn_pixels());
    assert!(played.differences(&simulated, 0) < simulated.drawn_pixels() / 20);
}

#[test]
fn a_frame_of_a_played_file_is_the_same_alone_as_among_the_rest() {
    let folder = folder_with_circles();
    let options = "--tracks circles.csv --fps 2";
    folder.run(&format!("render {options} --size 300x200 --out all-%04d.png"));
    let alone = folder.render(&format!("{options} --frames 3..3"));
    assert_eq!(alone.differences(&folder.image("all-0003.png"), 0), 0);
    assert!(alone.differences(&folder.image("all-0001.png"), 0) > 20);
}

#[test]
fn a_conversion_needs_true_units_and_refuses_what_it_would_ignore() {
    let folder = folder_with_circles();
    folder.write("pixels.csv", "frame,id,x (px),y (px)\n0,1,5,5\n1,1,6,5\n2,1,7,5\n");
    folder.refuses("run --tracks pixels.csv --fps 10 --out out.csv", &["--scale"]);
    folder.refuses("run --tracks pixels.csv --scale 0.5 --out out.csv", &["--fps"]);
    folder.refuses("run --tracks circles.csv --seconds 9 --out out.csv", &["end after 40 steps"]);
    folder.refuses("run --tracks circles.csv --count 9 --out out.csv", &["--count"]);
    folder.refuses("run --tracks circles.csv --out circles.csv", &["circles.csv"]);
    assert_eq!(
        (folder.files(), folder.read("circles.csv")),
        (vec!["circles.csv".into(), "pixels.csv".into()], circles())
    );
    let table = folder.run("run --tracks pixels.csv --scale 0.5 --fps 10 --out -");
    assert_close(&numbers(&table, "vx"), &[5.0; 3], 1e-5);
}

#[test]
fn a_converted_file_starts_a_run_whole_or_by_one_species() {
    let folder = folder_with_circles();
    folder.run("run --tracks circles.csv --out converted.csv");
    let table = folder.run("run starlings --init converted.csv --steps 0 --out -");
    assert_close(&numbers(&table, "y"), &[20.0, 21.0, 22.0], 1e-5);

    folder.write("two.csv", "species,x,y,vx,vy,flow_x,flow_y\nsardine,0,0,3,0,2,0\nsquid,1,0,5,0,0,0\n");
    let table = folder.run("run fish --init two.csv --species Sardine --steps 0 --out -");
    assert_close(&numbers(&table, "vx"), &[1.0], 1e-5);
    folder.refuses("run fish --init two.csv --species cod --steps 0 --out -", &["no species `cod`"]);
}
