//! The command line, as scripts use it.

use std::io::Read;
use std::process::Stdio;

use crate::support::*;

fn rows(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

#[test]
fn one_seed_gives_one_run_byte_for_byte() {
    let folder = Folder::new();
    for name in ["fish", "starlings"] {
        let run = |seed: u32| {
            let options = "--count 3000 --set predator.enabled=true --seconds 3 --every 60 --out - --links links.csv";
            (folder.run(&format!("run {name} {options} --seed {seed}")), folder.read("links.csv"))
        };
        let first = run(5);
        assert!(first == run(5), "{name}");
        assert!(first.0 != run(6).0, "{name}");
    }
}

#[test]
fn tracks_hold_the_run_exactly_and_in_order() {
    let csv = Folder::new()
        .run("run starlings --count 30 --set predator.enabled=true --warmup 0.5 --steps 7 --every 3 --out -");
    assert!(csv.starts_with("step,time,role,id,species,x,y,z,vx,vy,vz,bank,beat,effort,neighbors\n"));
    let mut simulation = start(&scene("starlings", "count=30 predator.enabled=true"));
    simulation.warm_up(30).unwrap();
    let mut rows = rows(&csv).into_iter();
    for step in [0, 3, 6, 7] {
        let steps = step - simulation.steps();
        let boids = after(&mut simulation, steps).into_iter().map(|boid| ("boid", "starling", boid));
        let predators = simulation.predators().unwrap().into_iter().map(|predator| ("predator", "falcon", predator));
        for (role, species, animal) in boids.chain(predators) {
            let row = rows.next().unwrap();
            assert_eq!(
                [row[0], row[2], row[3], row[4], row[14]],
                [&step.to_string(), role, &animal.id.to_string(), species, &animal.neighbors.to_string()]
            );
            assert_eq!(row[1].parse(), Ok(f64::from(step) / 60.0));
            let numbers: Vec<f32> = row[5..14].iter().map(|cell| cell.parse().unwrap()).collect();
            assert_eq!(numbers, [animal.position, animal.velocity, [animal.bank, animal.beat, animal.effort]].concat());
        }
    }
    assert_eq!(rows.next(), None);
}

#[test]
fn links_are_those_of_each_written_step() {
    let folder = Folder::new();
    folder.write("start.csv", "id,x,y,vx,vy\n4,0,0,1,0\n9,0.25,0,1,0\n");
    assert_eq!(folder.run("run fish --init start.csv --steps 0 --links -"), "step,id,neighbor,distance\n0,4,9,0.25\n");
}

#[test]
fn with_no_output_a_run_prints_a_summary() {
    let summary = Folder::new().run("run fish --count 0.1k --seconds 0.51");
    assert!(summary.starts_with("100 boids, 31 steps") && summary.contains("order 0.9"), "{summary}");
}

#[test]
fn scenes_and_adapters_are_listed() {
    let folder = Folder::new();
    let list = folder.run("scenes");
    assert_eq!(
        list.lines().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>(),
        [
            "fish",
            "starlings",
            "bait-ball",
            "sandbox",
            "two-species",
            "obstacles",
            "gnats",
            "streams",
            "escape",
            "migration",
            "current",
            "panic",
            "leaders",
            "small-flocks",
            "evolution",
            "tower",
            "tank",
            "roost",
            "bats",
            "herd",
            "logo",
            "vicsek",
            "couzin",
            "cucker-smale",
            "mill",
            "crowd",
            "drones",
            "optimize",
        ]
    );
    folder.write("saved.toml", folder.run("scenes starlings"));
    let [saved, built_in] =
        ["saved.toml", "starlings"].map(|scene| folder.run(&format!("run {scene} --count 50 --steps 5 --out -")));
    assert_eq!(saved, built_in);

    assert!(folder.run("adapters").lines().any(|line| line.starts_with(&gpu().name()) && line.contains("boids")));
    let part = gpu().name().split(' ').next().unwrap().to_uppercase();
    folder.run(&format!("run fish --count 1 --steps 1 --adapter {part}"));
    folder.refuses("run fish --adapter abacus", &["abacus", &gpu().name()]);
    folder.run("run fish --count 1 --steps 1 --adapter @1");
    for place in ["@0", "@99"] {
        folder.refuses(&format!("run fish --adapter {place}"), &["no adapter", place, &gpu().name()]);
    }
}

#[test]
fn bench_times_each_stage_in_both_modes() {
    let output = Folder::new().run("bench --count 500 --steps 1 --size 64x64 --json");
    let reports: Vec<serde_json::Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(reports.iter().map(|report| &report["neighbors"]).collect::<Vec<_>>(), ["radius", "nearest"]);
    for report in reports {
        assert_eq!((&report["count"], &report["adapter"]), (&500.into(), &gpu().name().into()));
        assert!(["sort_ms", "steer_ms", "draw_ms"].iter().all(|stage| report[stage].as_f64().unwrap() > 0.0));
    }
}

#[test]
fn mistakes_are_named_and_leave_nothing_behind() {
    let folder = Folder::new();
    let cases: [(&str, &[&str]); 16] = [
        ("--count 10 run fish", &["options go after the command", "stormo run"]),
        ("run fsh", &["`fsh`", "`fish`"]),
        ("run missing.toml", &["missing.toml"]),
        ("scenes starling", &["`starlings`"]),
        ("run fish --set species.cohesoin=1", &["cohesoin", "`cohesion`"]),
        ("run fish --set species.fov=400", &["species.fov", "0 to 360", "400"]),
        ("run fish --set species.radius=nan", &["species.radius", "nan"]),
        ("run fish --set species.min_speed=3", &["min_speed", "max_speed"]),
        ("run fish --set cohesion", &["KEY=VALUE"]),
        ("run fish --count -5", &["--count", "250k"]),
        ("run fish --seconds -1", &["--seconds", "from 0"]),
        ("run fish --out a.xlsx", &["a.xlsx", ".csv"]),
        ("run fish --out a.csv --links ./a.csv", &["same output"]),
        ("render fish --out a.jpg", &["a.jpg", ".png"]),
        ("render fish --out a.png --size 0x5", &["--size", "1920x1080"]),
        ("render fish --count 1 --out a.png --size 16000x16000", &["too large"]),
    ];
    cases.into_iter().for_each(|(arguments, words)| folder.refuses(arguments, words));
    assert_fails(&folder.command("run fish --out nowhere/a.csv").output().unwrap(), 1, &["nowhere", "does not exist"]);
    assert!(folder.files().is_empty(), "{:?}", folder.files());
}

#[test]
fn with_no_adapter_it_says_what_to_install_and_keeps_the_old_output() {
    let folder = Folder::new();
    folder.write("old.csv", "precious");
    for arguments in ["adapters", "run fish --out old.csv", "render fish --out a.png", "bench fish"] {
        let output = folder.command(arguments).env("WGPU_BACKEND", "noop").output().unwrap();
        assert_fails(&output, 1, &["no GPU adapter", if cfg!(target_os = "macos") { "Metal" } else { "install" }]);
    }
    assert_eq!((folder.files(), folder.read("old.csv")), (vec!["old.csv".into()], "precious".into()));
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = Folder::new();
    folder.write("kept.csv", "precious");
    let mut permissions = folder.path("kept.csv").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("kept.csv"), permissions).unwrap();
    assert_fails(&folder.command("run fish --out kept.csv").output().unwrap(), 1, &["read-only"]);
    assert_eq!(folder.read("kept.csv"), "precious");
}

#[test]
fn a_closed_pipe_ends_quietly_and_the_other_output_is_still_written() {
    let folder = Folder::new();
    let mut command = folder.command("run fish --count 200 --steps 50 --links - --out tracks.csv");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("pipe"), "{output:?}");
    assert_eq!(rows(&folder.read("tracks.csv")).len(), 51 * 200);
}

#[test]
fn a_name_stays_text_in_tracks_and_reads_back() {
    let folder = Folder::new();
    folder.write("odd.toml", "[[species]]\ncount = 0\n[[species]]\ncount = 2\nname = \"=1+1,\\\"a\\\"\\nb\"");
    folder.run("run odd.toml --steps 0 --out tracks.csv");
    let tracks = folder.read("tracks.csv");
    assert!(tracks.contains(",\"'=1+1,\"\"a\"\"\nb\","), "{tracks}");
    assert_eq!(folder.run("run odd.toml --init tracks.csv --steps 0 --out -"), tracks);
}
