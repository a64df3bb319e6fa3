//! No setting is lost in silence.

use crate::support::*;

fn last_row(measures: &str, name: &str) -> f64 {
    *numbers(measures, name).last().unwrap()
}

#[test]
fn boids_start_as_they_ended_in_a_world_that_holds_them() {
    let folder = Folder::new();
    for (options, out) in [
        ("--count 2000", "s.parquet"),
        ("--count 2000", "-"),
        ("--set species.count=2000", "s.csv"),
        ("--set world.size=[150,90,1]", "s.csv"),
    ] {
        let piped = folder.run(&format!("run sandbox {options} --steps 30 --every 30 --out {out} --measures m.csv"));
        folder.write("piped.csv", piped);
        let init = if out == "-" { "piped.csv" } else { out };
        let again = folder.run(&format!("run sandbox --init {init} --steps 0 --measures -"));
        for name in ["count", "order", "nearest_distance", "groups"] {
            assert_eq!(last_row(&again, name), last_row(&folder.read("m.csv"), name), "{options} to {out}: {name}");
        }
    }
    // Its obstacles are where they were, too.
    folder.run("run obstacles --count 30k --steps 0 --out first.parquet");
    folder.run("run obstacles --init first.parquet --steps 0 --measures again.parquet");
    let [first, again] = ["first", "again"].map(|name| folder.run(&format!("scenes {name}.parquet")));
    assert!(first.contains("[[obstacle]]"), "{first}");
    assert!(first.lines().skip(2).eq(again.lines().skip(2)));

    folder.write("wide.csv", "x,y\n0,0\n64,0\n100,0\n");
    assert!(last_row(&folder.run("run sandbox --init wide.csv --steps 0 --measures -"), "nearest_distance") > 15.0);
    folder.run("run sandbox --init wide.csv --set world.size=[9,9,1] --steps 0 --out small.parquet");
    assert!(folder.run("scenes small.parquet").contains("--init wide.csv --set 'world.size=[9,9,1]'"));
    folder.refuses("sweep fish --init wide.csv --vary world.edges=open,wrap", &["smaller than the flock"]);
}

#[test]
fn an_option_or_a_varied_key_that_cannot_take_effect_is_refused() {
    let folder = Folder::new();
    folder.write("two.csv", "time,x,y\n0,0,0\n0,1,0\n");
    for (command, words) in [
        ("sweep fish --init two.csv --vary species.count=10,1000", "--vary species.count"),
        ("sweep fish --init two.csv --vary species.0.start_density=1,2", "--vary species.0.start_density"),
        ("sweep fish --vary species.jitter=0,5 --vary species.sardine.jitter=1,2", "--vary species.jitter"),
        ("sweep two-species --vary species.1.jitter=0 --vary species.jitter=1,2", "--vary species.1.jitter"),
        ("sweep fish --set species.0.jitter=3 --vary species.jitter=1,2", "--set species.0.jitter"),
        ("sweep fish --count 50 --vary species.count=10,20", "--count"),
        ("sweep fish --set seed=3 --seeds 2", "--set seed"),
        ("sweep fish --vary predator.speed=1,2", "--vary predator.speed"),
        ("sweep starlings --vary species.radius=1,2", "--vary species.radius"),
        ("sweep fish --vary look.trails=1,2", "--vary look.trails"),
        ("run fish --init two.csv --count 50", "--count 50"),
        ("run fish --init two.csv --set species.count=50", "--set species.count"),
        ("render fish --init two.csv --set species.start_center=[1,1,1] --out a.png", "--set species.start_center"),
        ("run fish --set seed=3 --seed 4", "--set seed"),
        ("analyze two.csv --fps 30", "--fps"),
        ("analyze two.csv --set world.size=[9,9,9]", "--set world.size"),
    ] {
        folder.refuses(command, &[words, "no effect"]);
    }
    for command in [
        "sweep two-species --count 9 --vary species.jitter=0,5 --vary species.1.jitter=1,2",
        "sweep fish --count 9 --vary predator.speed=1,2 --vary predator.enabled=false,true",
        "run fish --init two.csv --count 2",
    ] {
        folder.run(&format!("{command} --steps 0"));
    }
}

#[test]
fn a_file_that_is_cut_anywhere_in_a_row_is_refused() {
    let folder = Folder::new();
    let tracks = folder.run("run fish --count 20 --steps 1 --out -");
    let row = tracks.match_indices('\n').nth(30).unwrap().0 + 1;
    let length = tracks[row..].find('\n').unwrap();
    for cut in [1, 20, 70, length - 25, length - 8, length - 2, length - 1] {
        folder.write("cut.csv", &tracks[..row + cut]);
        folder.refuses("run fish --init cut.csv", &["line 32", "cut short"]);
    }
    folder.write("whole.csv", tracks.trim_end());
    assert!(folder.run("run fish --init whole.csv --steps 0").starts_with("20 boids"));
}

#[test]
fn a_count_that_scales_the_scene_says_what_it_scaled() {
    let folder = Folder::new();
    let count = 8 * stormo::Scene::built_in("obstacles").unwrap().count();
    let log = folder.log(&format!("run obstacles --count {count} --steps 0 --out -"));
    let words = ["by 2.00", "world, camera, obstacles", &format!("--set species.count={count}")];
    assert!(words.iter().all(|words| log.contains(words)), "{log}");
    assert!(!folder.log("run obstacles --count 9 --steps 0").contains("scaled"));
    assert!(folder.run("run --help").contains("obstacles"));
}

#[test]
fn scenes_prints_a_scene_file_complete() {
    let folder = Folder::new();
    folder.write("mine.toml", "base = 'starlings'\nseed = 7\n");
    assert_eq!(folder.run("scenes mine.toml"), scene("starlings", "seed=7").to_toml());
}
