//! `stormo analyze`, on a run's own tracks and on made-up filmed ones.

use std::f64::consts::TAU;

use crate::support::*;

/// The measures, and the summary.
fn analyzed(contents: impl AsRef<[u8]>, options: &str) -> (String, String) {
    let folder = Folder::new();
    folder.write("film.csv", contents);
    let output = folder.command(&format!("analyze film.csv --measures - {options}")).output().unwrap();
    let [measures, summary] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success(), "{summary}");
    (measures, summary)
}

#[track_caller]
fn assert_all(measures: &str, name: &str, expected: f64) {
    let found = numbers(measures, name);
    assert!(!found.is_empty() && found.iter().all(|found| (found - expected).abs() < 1e-4), "{name}: {found:?}");
}

/// Three abreast, a meter apart, at 0.25 m a frame. `is_seen` takes the frame and the id.
fn line(is_seen: impl Fn(u32, u32) -> bool) -> String {
    let rows = (0..10).flat_map(|frame| (0..3).map(move |id| (frame, id))).filter(|&(frame, id)| is_seen(frame, id));
    rows.fold("frame,id,x,y\n".into(), |text, (frame, id)| {
        text + &format!("{frame},{id},{:?},{id}.5\n", 0.25 * f64::from(frame))
    })
}

#[test]
fn a_runs_tracks_give_its_measures_to_the_last_digit() {
    let folder = Folder::new();
    for (run, tracks) in [
        (
            "fish --count 5000 --set predator.enabled=true --set measures.group_distance=0.17 --steps 20 --every 7",
            "t.csv",
        ),
        ("starlings --count 900 --set measures.group_min=6 --warmup 1 --steps 20 --every 10", "t.parquet"),
        ("sandbox --seconds 1 --fps 4", "t.csv"),
        ("evolution --count 200 --steps 90 --every 45", "t.parquet"),
    ] {
        folder.run(&format!("run {run} --out {tracks} --measures m.csv"));
        let own: Vec<String> =
            folder.read("m.csv").lines().map(|row| row.split(',').take(10).collect::<Vec<_>>().join(",")).collect();
        assert_eq!(folder.run(&format!("analyze {tracks} --measures -")).lines().collect::<Vec<_>>(), own, "{run}");
    }
}

#[test]
fn a_ring_mills_wherever_it_is_on_the_map_and_in_any_order_of_rows() {
    let mut rows: Vec<String> = (0..12 * 8)
        .map(|index| {
            let (frame, id) = (index / 12, index % 12);
            let (sine, cosine) = (TAU * f64::from(id) / 12.0 + 0.002 * f64::from(frame)).sin_cos();
            format!("{},fish {id},{},7,{}\n", 0.04 * f64::from(frame), 5e5 + 2.0 * cosine, 6e6 + 2.0 * sine)
        })
        .collect();
    fastrand::Rng::with_seed(1).shuffle(&mut rows);
    let (measures, summary) =
        analyzed(format!("time,id,x,y,z\n{}", rows.concat()), "--set measures.group_distance=1.1");
    assert_eq!(column(&measures, "step").concat(), "01234567");
    let side = 4.0 * (TAU / 24.0).sin();
    for (name, expected) in
        [("order", 0.0), ("milling", 1.0), ("speed", 0.1), ("nearest_distance", side), ("groups", 1.0)]
    {
        assert_all(&measures, name, expected);
    }
    assert!(summary.contains("8 frames from 0.000 to 0.280 s, 12 animals\ngaps: 0,"), "{summary}");
}

#[test]
fn a_gap_is_left_out_and_counted_and_never_bridged() {
    // Animal 1 is lost twice and seen once between, far from its line. Frame 8 has no rows, and frame 9 stands alone.
    let clean =
        line(|frame, id| frame != 8 && !(id == 1 && [2, 3, 5].contains(&frame))).replace("4,1,1.0,", "4,1,900.0,");
    let (measures, summary) = analyzed(&clean, "--fps 20");
    assert_eq!(column(&measures, "step").concat(), "012345679");
    assert_eq!(column(&measures, "count").concat(), "332232333");
    assert_eq!(column(&measures, "speed").join(" "), "5.0 ".repeat(8));
    assert_eq!(column(&measures, "order").join(" "), "1.0 ".repeat(8));
    assert_eq!(column(&measures, "nearest_distance")[1..3], ["1.0", "2.0"]);
    assert!(column(&measures, "time")[8] == "0.45" && column(&measures, "neighbors").concat().is_empty());
    let counted =
        "gaps: 5, in which 6 positions are missing\nleft out: 1 frames with no rows, 0 rows with no position,";
    assert!(summary.contains(counted) && summary.contains(" 4 with no velocity"), "{summary}");

    let (with_cells, summary) = analyzed(clean + "2,1,,\n3,1,NaN,1.5\n5,1,0.5,NA\n", "--fps 20");
    assert!(with_cells == measures && summary.contains("3 rows with no position"), "{summary}");
}

#[test]
fn every_third_frame_is_no_gap_and_a_wrapped_wall_is_no_jump() {
    let (measures, summary) = analyzed(line(|frame, _| frame % 3 == 0), "--fps 4");
    assert_all(&measures, "speed", 1.0);
    assert!(summary.contains("gaps: 0,"));
    let (measures, _) =
        analyzed("time,id,x,y\n0,1,3.5,0\n1,1,-3.5,0\n", "--set world.edges=wrap --set world.size=[8,8,8]");
    assert_all(&measures, "speed", 1.0);
}

#[test]
fn what_a_file_cannot_tell_is_left_empty_with_the_cure() {
    let (measures, summary) = analyzed(line(|_, _| true), "");
    assert_all(&measures, "order", 1.0);
    assert!(column(&measures, "speed").concat().is_empty() && summary.contains("--fps"));
    let (measures, summary) = analyzed("frame,x,y\n0,0,0\n1,1,0\n", "--fps 1");
    assert!(column(&measures, "order").concat().is_empty() && summary.contains("--column id="));
    assert!(analyzed("x,y\n0,0\n3,4\n", "").0.ends_with("\n0,,2,,,,,5.0,0,0.0\n"));
    assert_eq!(analyzed("x,y\n", "").0.lines().count(), 1);
}

#[test]
fn ordinary_variations_give_the_clean_result() {
    let clean = line(|frame, id| (frame, id) != (4, 2));
    let (expected, rows) = (analyzed(&clean, "--fps 4").0, || clean.lines().skip(1));
    let utf16 = format!("\u{feff}{}", clean.replace(',', "\t").replace('\n', "\r\n"));
    let in_mm = |row: &str| {
        let cells: Vec<f64> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        format!("{},{},{},{}\n", 250.0 * cells[0], cells[1], 1000.0 * cells[2], 100.0 * cells[3])
    };
    let variations: [(Vec<u8>, &str); 6] = [
        (clean.replace(',', ";").replace('.', ",").into(), "--fps 4"),
        (utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(), "--fps 4"),
        (format!("Tank 3\n\n{}", clean.to_uppercase().replace(',', " , ").replace('\n', "\n,,,\n")).into(), "--fps 4"),
        (clean.lines().zip(0..).map(|(row, index)| format!("{index},{row}\n")).collect::<String>().into(), "--fps 4"),
        (format!("time (ms),id,x (mm),y [cm]\n{}", rows().map(in_mm).collect::<String>()).into(), ""),
        (
            clean.replace("frame,id,x", "Image,Fish,East").into(),
            "--fps 4 --column frame=image --column id=fish --column x=east",
        ),
    ];
    for (contents, options) in variations {
        assert_eq!(analyzed(&contents, options).0, expected, "{}", String::from_utf8_lossy(&contents));
    }

    let folder = Folder::new();
    folder.write("film.csv", clean + "4,2,,\n");
    folder.read_with_python("convert film.csv film.parquet snappy");
    assert_eq!(folder.run("analyze film.parquet --fps 4 --measures -"), expected);
    assert!(
        folder.run("analyze film.parquet --fps 4").contains("  speed                 1.0000      1.0000      1.0000")
    );
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_column_and_nothing_is_written() {
    let folder = Folder::new();
    let cases: [(&str, &[&str]); 9] = [
        ("frame,id,x,y\n0,1,0,0\n\n1,1,oops,0\n", &["line 4", "`x`", "oops"]),
        ("frame,id,x,y\n0,1,0,0\n,1,0,0\n", &["line 3", "`frame`", "empty"]),
        ("frame,id,x,y\n0.5,1,0,0\n", &["line 2", "whole number"]),
        ("id,x,y\n1,0,0\n2,0,0\n1,1,1\n", &["lines 2 and 4", "--column frame="]),
        ("frame;x;y\n0;1,234;0\n1;2.5;0\n", &["line 2", "thousands"]),
        ("frame,x1,y1,x2,y2,y2\n0,0,0,1,1,2\n", &["same name", "`y2`"]),
        ("frame,x1,y1,x2,y2,x2\n0,0,0,1,1,2\n", &["same name", "`x2`"]),
        ("time (ticks),x,y\n0,0,0\n", &["`ticks`"]),
        ("frame,time,id,x,y\n0,0.0,1,0,0\n1,0.0,1,1,0\n", &["`time`", "--fps"]),
    ];
    for (contents, words) in cases {
        folder.write("film.csv", contents);
        folder.refuses("analyze film.csv --measures m.csv", &[words, &["film.csv"]].concat());
    }
    folder.refuses("analyze film.csv --set species.fov=3", &["species.fov", "`measures`"]);
    folder.refuses("analyze film.csv --measures film.csv", &["also an input"]);
    folder.refuses("analyze missing.csv", &["missing.csv"]);
    folder.write("cut.parquet", "PAR1 and no more");
    folder.refuses("analyze cut.parquet", &["cut.parquet", "not a whole Parquet file"]);
    assert_eq!(folder.files(), ["cut.parquet", "film.csv"]);
}

#[test]
fn a_rate_for_two_files_is_refused_only_if_neither_uses_it() {
    let folder = Folder::new();
    folder.write("timed.csv", "time,id,x,y\n0,1,0,0\n0.5,1,1,0\n");
    folder.write("framed.csv", "frame,id,x,y\n0,1,0,0\n1,1,1,0\n");
    folder.run("run sandbox --count 5 --steps 2 --out own.csv");
    for files in ["timed.csv framed.csv", "framed.csv timed.csv", "own.csv framed.csv"] {
        assert!(folder.run(&format!("analyze {files} --fps 7")).contains("7.0000"), "{files}");
    }
    for files in ["timed.csv timed.csv", "timed.csv own.csv", "own.csv timed.csv", "own.csv own.csv"] {
        folder.refuses(&format!("analyze {files} --fps 7"), &["--fps", "no effect"]);
    }
}
