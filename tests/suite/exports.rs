//! Parquet, USD and PLY, as pyarrow, usd-core and plyfile read them.

use crate::support::*;

const ODD_SCENE: &str = r#"
base = "starlings"
predator = { enabled = true, start = 0.1 }
[[species]]
count = 30
[[species]]
name = "=3 \"stór\\ni\",\nend_header"
body = "arrow"
length = 0.5
count = 5
"#;

#[test]
fn pyarrow_finds_the_values_of_the_csv() {
    let folder = Folder::new();
    folder.write("odd.toml", ODD_SCENE);
    for (run, groups, columns) in [
        (
            "odd.toml --seed 7 --steps 20 --every 7",
            "1",
            "step:int64 time:double role:string id:int64 species:string x:float",
        ),
        ("evolution --seed 7 --count 90 --steps 60 --every 30", "1", "energy:float"),
        ("fish --seed 7 --count 70k --steps 2 --set species.radius=0.05", "2", "neighbors:int64"),
    ] {
        for format in ["csv", "parquet"] {
            folder.run(&format!("run {run} --out t.{format} --links l.{format} --measures m.{format}"));
        }
        let [tracks, ..] =
            ["t", "l", "m"].map(|name| folder.read_with_python(&format!("parquet {name}.parquet {name}.csv")));
        assert!(tracks.starts_with(groups) && tracks.contains(columns), "{tracks}");
        assert!(tracks.ends_with(&format!("{} 7 {}\n", env!("CARGO_PKG_VERSION"), gpu().name())), "{tracks}");
    }
}

#[test]
fn parquet_starts_a_run_as_its_csv_does() {
    let folder = Folder::new();
    folder.write("odd.toml", ODD_SCENE);
    let [from_csv, from_parquet] = ["t.csv", "t.parquet"].map(|tracks| {
        folder.run(&format!("run odd.toml --steps 9 --out {tracks}"));
        folder.run(&format!("run odd.toml --init {tracks} --steps 2 --out -"))
    });
    assert!(from_csv == from_parquet && from_csv.matches(",boid,").count() == 3 * 35);
}

#[test]
fn usd_holds_the_bodies_the_flock_and_the_predators() {
    let folder = Folder::new();
    folder.write("odd.toml", ODD_SCENE);
    for (run, expected) in [
        ("odd.toml --warmup 1 --steps 20 --every 8", "0 1 2 2.5 0.20 m 0.50 m"),
        ("odd.toml --warmup 1 --seconds 0.25 --fps 24", "0 1 2 3 4 5 0.20 m 0.50 m"),
        ("fish --count 60 --set predator.enabled=true --set predator.catch_radius=2 --seconds 4 --fps 0.5", "0 1 0.2"),
    ] {
        for format in ["csv", "usda", "usdc"] {
            folder.run(&format!("run {run} --out t.{format}"));
        }
        let found = folder.read_with_python("usd t.usda t.csv");
        assert!(found.starts_with(expected) && found == folder.read_with_python("usd t.usdc t.csv"), "{found}");
        assert!(!run.starts_with("fish") || found.ends_with("sizes 0.9 to 1.1\n"), "{found}");
    }
    assert_eq!(folder.files(), ["odd.toml", "t.csv", "t.csv.toml", "t.usda", "t.usdc"]);
    assert_eq!(folder.run("scenes t.usdc"), folder.run("scenes t.usda"));
}

#[test]
fn in_usd_wings_and_tails_follow_the_beat_and_a_binary_frame_is_small() {
    let folder = Folder::new();
    for scene in ["starlings", "fish", "herd"] {
        let run = format!("run {scene} --count 100 --set predator.enabled=true --warmup 0.5 --fps 20");
        let [short, long] = [1, 2].map(|seconds| {
            folder.run(&format!("{run} --seconds {seconds} --out t.usdc"));
            folder.path("t.usdc").metadata().unwrap().len()
        });
        assert!((long - short) / (100 * 20) < 70, "{scene}: {short} and {long} bytes");
        println!("{scene}: {}", folder.read_with_python("poses t.usdc"));
    }
}

#[test]
fn the_usd_camera_sees_what_render_draws() {
    let folder = Folder::new();
    let look = "--set look.backdrop=plain --set look.boid_size=1 --set camera.start=0.2 --fps 24 --seconds 0.5";
    for camera in
        ["follow=false --set camera.distance=6 --set camera.target=[1,0.5,0] --set camera.orbit=40", "view=boid"]
    {
        let options = format!("fish --count 1 {look} --set camera.pitch=25 --set camera.{camera}");
        folder.run(&format!("run {options} --size 320x240 --out t.usda"));
        let image = Image::from_png(&{
            folder.run(&format!("render {options} --frames 7..7 --size 320x240 --transparent --out t.png"));
            std::fs::read(folder.path("t.png")).unwrap()
        });
        let covered: Vec<usize> = (0..image.alpha.len()).filter(|pixel| image.alpha[*pixel] > 40).collect();
        let drawn =
            [mean(&covered, |pixel| (pixel % 320) as f64 + 0.5), mean(&covered, |pixel| (pixel / 320) as f64 + 0.5)];
        let seen: Vec<f64> = folder
            .read_with_python("project t.usda 7")
            .split_whitespace()
            .map(|share| share.parse().unwrap())
            .collect();
        assert!((320.0 * seen[0] - drawn[0]).hypot(240.0 * seen[1] - drawn[1]) < 2.5, "{camera}: {seen:?}, {drawn:?}");
    }
}

#[test]
fn ply_has_a_file_of_points_for_each_frame() {
    let folder = Folder::new();
    folder.write("odd.toml", ODD_SCENE);
    for out in ["t.csv", "t-%04d.ply"] {
        folder.run(&format!("run odd.toml --set pheromone.enabled=true --seconds 0.2 --fps 25 --out {out}"));
    }
    let found = folder.read_with_python("ply t-%04d.ply t.csv");
    assert_eq!(found, "6 [0, 1] x y z vx vy vz bank beat effort neighbors id species fear\n");
    folder.refuses("run fish --out one.ply", &["one frame", "%04d"]);
    folder.refuses("run fish --out t-%04d.usda", &["leave out", "%04d"]);
    folder.refuses("run fish --measures m.usda", &[".csv or .parquet"]);
}

#[test]
fn frames_between_steps_are_blended_and_go_the_short_way_round() {
    let folder = Folder::new();
    folder.write("start.csv", "x,y,vx,vy\n31.9,0,6,0\n");
    let run = "run sandbox --init start.csv --set species.jitter=0 --set species.cruise=0 --set species.max_speed=6";
    for (fps, steps) in [(24.0, "0 3 5"), (150.0, "0 1 1 2 2 2 3 3 4 4 4 5 5")] {
        let tracks = folder.run(&format!("{run} --steps 5 --fps {fps} --out - --measures m.csv"));
        assert_eq!(column(&tracks, "step").join(" "), steps);
        for ((time, x), frame) in
            numbers(&tracks, "time").into_iter().zip(numbers(&tracks, "x")).zip(numbers(&tracks, "frame"))
        {
            let gone = (x - 31.9 + 1.0).rem_euclid(64.0) - 1.0;
            assert!(
                (time - frame / fps).abs() < 1e-12 && (gone - 6.0 * time).abs() < 1e-4 && x.abs() <= 32.0,
                "{tracks}"
            );
        }
        let mut once = column(&tracks, "step");
        once.dedup();
        assert_eq!(column(&folder.read("m.csv"), "step"), once);
    }
}

#[test]
fn every_output_records_what_makes_it_again() {
    let folder = Folder::new();
    folder.write("odd.toml", ODD_SCENE);
    folder.write("start.csv", "east,y\n1,2\n2,1\n");
    let (run, film) =
        ("run odd.toml --count 50 --seed 4 --warmup 0.1 --steps 4", "render odd.toml --size 32x18 --seconds 0.1");
    for (command, out) in [
        (format!("{run} --every 3"), "a.csv"),
        ("run odd.toml --steps 4 --init start.csv --column x=east --set species.cohesion=0.123".into(), "a.parquet"),
        (format!("{run} --fps 50"), "a.usda"),
        (format!("{run} --fps 50 --size 100x200"), "a.usdc"),
        (format!("{run} --fps 1"), "a.ply"),
        ("sweep odd.toml --vary species.jitter=0,2 --seeds 2 --steps 1 --shard 2/2".into(), "b.parquet"),
        (format!("{film} --samples 2 --transparent"), "a.png"),
        (film.into(), "a.gif"),
        (film.into(), "a.mp4"),
        (film.into(), "a.mov"),
        (film.into(), "a.webm"),
    ] {
        folder.run(&format!("{command} --out {out}"));
        let scene = folder.run(&format!("scenes {out}"));
        let (made_by, again) = (scene.lines().next().unwrap(), scene.lines().nth(1).unwrap());
        assert_eq!(made_by, format!("# Made by Stormo {} on {}", env!("CARGO_PKG_VERSION"), gpu().name()));
        assert!(scene.contains("\nseed = ") && scene.contains("\ngroup_min = ") && !scene.contains("\nbase"), "{out}");
        assert_eq!(folder.path(&format!("{out}.toml")).exists(), out.ends_with("csv") || out.ends_with("gif"));
        folder.write("again.toml", &scene);
        let again =
            again.split('#').nth(1).unwrap().replace("stormo ", "").replace("SCENE", "again.toml").replace('\'', "");
        folder.run(&format!("{again} --out again-{out}"));
        let [first, second] = [out, &format!("again-{out}")].map(|name| std::fs::read(folder.path(name)).unwrap());
        // WebM has a random id.
        assert!(first == second || out == "a.webm" && first.len() == second.len(), "{out}");
    }
    folder.refuses("scenes start.csv", &["no scene"]);
    folder.refuses("run a.csv.toml --out a.csv", &["would replace"]);
}
