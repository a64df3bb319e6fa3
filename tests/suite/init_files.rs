//! `--init`, with files as people save them.

use crate::support::*;

const CLEAN: &str = "id,x,y,z,vx,vy,vz\n3,1.5,-2,0.25,0.5,0,0\n8,0.1,4,1000,0,-0.25,1\n";
const START: &str = "run fish --init start.csv --steps 0 --out -";

fn start_from(contents: impl AsRef<[u8]>, options: &str) -> String {
    let folder = Folder::new();
    folder.write("start.csv", contents);
    folder.run(&format!("{START} {options}"))
}

/// The rows' cells from `id` to `vz`.
fn boids(tracks: &str) -> Vec<String> {
    tracks.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>()[3..11].join(",")).collect()
}

#[test]
fn boids_start_unchanged_even_outside_a_wrapped_world() {
    let expected = ["3,sardine,1.5,-2.0,0.25,0.5,0.0,0.0", "8,sardine,0.1,4.0,1000.0,0.0,-0.25,1.0"];
    assert_eq!(boids(&start_from(CLEAN, "--set world.edges=wrap")), expected);
}

#[test]
fn ordinary_variations_give_the_clean_result() {
    let utf16: Vec<u8> =
        format!("\u{feff}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variations: [Vec<u8>; 9] = [
        CLEAN.replace(',', ";").replace('.', ",").into(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(),
        CLEAN.replace('\n', "\r").into(),
        utf16,
        CLEAN.to_uppercase().replace(',', " , ").into(),
        format!("Tank 3, Tuesday\n\n{}", CLEAN.replace('\n', "\n,,,,,,\n\n")).into(),
        ",vz,vy,vx,z,y,x,id,note\n1,1,-0.25,0,1000,4,0.1,8.0,b\n0,0,0,0.5,0.25,-2,1.5,3,\"a, c\"\n".into(),
        "id,x (mm),Y [cm],z (m),vx (mm/s),vy,vz\n3,1500,-200,0.25,500,0,0\n8,100,400,1e3,0,-0.25,1\n".into(),
        format!(
            "step,role,{}",
            CLEAN
                .replace("\n3", "\n10,boid,3")
                .replace("\n8", "\n9,boid,8,,,,,,\n10,predator,3,0,0,0,0,0,0\n10,boid,8")
        )
        .into(),
    ];
    let clean = start_from(CLEAN, "");
    for contents in variations {
        assert_eq!(start_from(&contents, ""), clean, "{}", String::from_utf8_lossy(&contents));
    }
    assert_eq!(start_from(CLEAN.replace("id,x", "Fish,east"), "--column x=East --column id=fish"), clean);
}

#[test]
fn only_x_and_y_are_needed() {
    let rows = boids(&start_from("x,y\n1,2\n3,4\n", ""));
    let cells = |row: usize| rows[row].split(',').skip(2).map(|cell| cell.parse().unwrap()).collect::<Vec<f32>>();
    assert!(rows[1].starts_with("1,sardine,3.0,4.0,0.0,") && cells(0)[3..] != cells(1)[3..]);
    assert!((glam::Vec3::from_slice(&cells(0)[3..]).length() - 0.42).abs() < 1e-6);
}

#[test]
fn a_run_starts_from_the_last_step_of_its_own_tracks() {
    let tracks = Folder::new().run("run fish --count 20 --steps 3 --set predator.enabled=true --out -");
    let last: Vec<String> = boids(&tracks).into_iter().skip(3 * 21).take(20).collect();
    assert_eq!(boids(&start_from(&tracks, "")), last);
}

#[test]
fn the_frame_before_the_last_shows_a_partial_flock_in_any_order_of_rows() {
    let folder = Folder::new();
    for staggered in ["0,1,0,0\n1,2,0,0\n2,1,0,0\n", "2,1,0,0\n0,1,0,0\n1,2,0,0\n"] {
        folder.write("start.csv", format!("time,id,x,y\n{staggered}"));
        folder.refuses(START, &["not stamped with the same times"]);
    }
    let rows = boids(&start_from("time,id,x,y\n2,1,5,0\n0,3,0,0\n1,1,0,0\n2,2,6,0\n", ""));
    assert!(rows.len() == 2 && rows[0].starts_with("1,sardine,5.0,") && rows[1].starts_with("2,sardine,6.0,"));
}

#[test]
fn species_are_found_by_names_with_line_ends_and_never_merged() {
    let folder = Folder::new();
    let scene = |names: [&str; 2]| names.map(|name| format!("[[species]]\ncount = 1\nname = \"{name}\"\n")).concat();
    folder.write("mine.toml", scene(["a\\rb", "=c"]));
    folder.run("run mine.toml --steps 0 --out start.csv");
    assert_eq!(folder.run("run mine.toml --init start.csv --steps 0 --out -"), folder.read("start.csv"));
    folder.write("mine.toml", scene(["a", "a "]));
    folder.write("start.csv", "x,y,species\n0,0,a\n");
    folder.refuses("run mine.toml --init start.csv", &["line 2", "just one species"]);
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_column() {
    let folder = Folder::new();
    let cases: [(&str, &[&str]); 13] = [
        ("frame\tx\ty\n999\t0\t0\n1,000\t1\t1\n", &["line 3", "thousands"]),
        ("", &["empty"]),
        ("a,b\n1,2\n", &["no header", "--column"]),
        ("title\n\nx,y\n1,2\n\n3,oops\n", &["line 6", "`y`", "oops"]),
        ("x,y\r\n1,2\r\n\r\n1,\r\n", &["line 4", "`y`", "empty"]),
        ("x,y\n1,nan\n", &["line 2", "`y`"]),
        ("x,y\n1e30,0\n", &["line 2", "`x`"]),
        ("x,y\n1,5,2,5\n", &["line 2", "decimal commas"]),
        ("x,y\n\"1,234\",2\n", &["line 2", "thousands"]),
        ("id,x,y\n1,0,0\n1,2,2\n", &["lines 2 and 3", "id 1"]),
        ("x,y,species\n0,0,sardien\n", &["line 2", "`sardine`"]),
        ("x (px),y\n0,0\n", &["`px`"]),
        ("x,y,vx\n0,0,1\n", &["`vy`"]),
    ];
    for (contents, words) in cases {
        folder.write("start.csv", contents);
        folder.refuses(START, &[words, &["start.csv"]].concat());
    }
    folder.write("start.csv", CLEAN);
    folder.refuses(&format!("{START} --column y=z"), &["both `y` and `z`"]);
    folder.refuses("run fish --init start.csv --out ./start.csv", &["also an input"]);
}
