//! `stormo sweep`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::*;

const SWEEP: &str = "sweep sandbox --count 60 --vary species.jitter=0,2.5 --vary species.fov=90,360 --seeds 2";

#[test]
fn a_sweep_is_the_measures_of_each_run_in_order() {
    let folder = Folder::new();
    let (times, mut expected) = ("--warmup 0.1 --steps 5 --every 3", String::new());
    for (jitter, fov, seed) in (0..8).map(|run| (["0.0", "2.5"][run / 4], [90, 360][run / 2 % 2], run % 2 + 1)) {
        let run = format!("run sandbox --count 60 --set species.jitter={jitter} --set species.fov={fov} --seed {seed}");
        let measures = folder.run(&format!("{run} {times} --measures -"));
        let (header, rows) = measures.split_once('\n').unwrap();
        expected.extend(expected.is_empty().then(|| format!("species.jitter,species.fov,seed,{header}\n")));
        expected.extend(rows.lines().map(|row| format!("{jitter},{fov},{seed},{row}\n")));
    }
    assert_eq!(folder.run(&format!("{SWEEP} {times}")), expected);
}

#[test]
fn any_kind_of_key_can_be_varied() {
    let folder = Folder::new();
    let varied = "--vary world.edges=wrap,open --vary world.size=[9,9,9],[20,8,1] --vary evolution.enabled=false,true";
    for out in ["s.csv", "s.parquet"] {
        folder.run(&format!(
            "sweep sandbox --count 20 --seed 5 {varied} --vary rate=10,20 --seconds 0.1 --every 9 --out {out}"
        ));
    }
    let table = folder.read("s.csv");
    assert!(
        table.contains("\nopen,\"[20, 8, 1]\",true,20,5,2,0.1,20,") && table.lines().count() == 1 + 16 * 2,
        "{table}"
    );
    let found = folder.read_with_python("parquet s.parquet s.csv");
    assert!(
        found.contains("world.size:string evolution.enabled:bool rate:int64 seed:int64") && found.contains("born"),
        "{found}"
    );
    assert_eq!(folder.files(), ["s.csv", "s.csv.toml", "s.parquet"]);
}

#[test]
fn every_combination_is_checked_before_any_is_run() {
    let folder = Folder::new();
    let cases: [(&str, &[&str]); 10] = [
        ("--vary species.fov=90,400", &["species.fov", "400"]),
        ("--vary species.jiter=1", &["`jitter`"]),
        ("--vary species.min_speed=0,1 --vary species.max_speed=2,0.5 --shard 1/4", &["min_speed=1", "max_speed=0.5"]),
        ("--vary species.count=10,200000000", &["species.count=200000000", "do not fit"]),
        ("--vary species.fov=", &["KEY=A,B,C"]),
        ("--vary species.fov=1 --vary species.fov=2", &["twice"]),
        ("--vary seed=1,2", &["--seeds"]),
        ("--seeds 2000000", &["1000000 runs"]),
        ("--shard 0/3", &["I from 1"]),
        ("--seeds 2 --seed 3", &["--seeds", "--seed"]),
    ];
    cases.into_iter().for_each(|(options, words)| {
        folder.refuses(&format!("sweep fish --seconds 9999 {options} --out s.csv"), words)
    });
    assert!(folder.files().is_empty(), "{:?}", folder.files());
}

#[test]
fn shards_run_by_gnu_parallel_add_up_to_the_whole() {
    let folder = Folder::new();
    let whole = folder.run(&format!("{SWEEP} --steps 4"));
    let shard = format!("{} {SWEEP} --steps 4 --shard {{}}/3 --out part-{{}}.csv", env!("CARGO_BIN_EXE_stormo"));
    let mut parallel = Command::new("parallel");
    parallel.args(["--jobs", "2", &shard, ":::", "1", "2", "3"]).env("PARALLEL_HOME", folder.path(""));
    let output = parallel.current_dir(folder.path("")).output().expect("GNU parallel, which scripts/test installs");
    assert!(output.status.success(), "{output:?}");
    let (header, rows) = whole.split_at(whole.find('\n').unwrap() + 1);
    let parts = [1, 2, 3].map(|part| folder.read(&format!("part-{part}.csv")).strip_prefix(header).unwrap().to_owned());
    assert!(parts.concat() == rows && parts.iter().all(|part| part.lines().count() >= 10));
    assert_eq!(folder.run(&format!("{SWEEP} --steps 4 --shard 1/20")), header);
}

#[test]
fn a_killed_sweep_resumes_and_gives_the_same_bytes() {
    let folder = Folder::new();
    // Each of these has more runs than a batch holds.
    let sweep = "sweep sandbox --count 20 --vary species.jitter=0,2.5,5 --seeds 230 --steps 12 --every 4";
    folder.run(&format!("{sweep} --out whole.parquet"));
    folder.write("s.parquet", "precious");
    for stop in ["run 230 of 690", "run 460 of 690"] {
        let mut child = folder.command(&format!("{sweep} --out s.parquet")).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().starts_with(stop)));
        child.kill().and_then(|()| child.wait()).unwrap();
        // After a hidden lock.
        assert_eq!(folder.files()[1..], ["s.parquet", "s.parquet.resume", "whole.parquet"]);
        // As a kill in the middle of a write leaves it.
        folder.write("s.parquet.resume", folder.read("s.parquet.resume") + "{\"Row\":[3,{\"cou");
    }
    assert_eq!(folder.read("s.parquet"), "precious");
    folder
        .refuses(&format!("{sweep} --set species.cohesion=2 --out s.parquet"), &["s.parquet.resume", "another scene"]);

    let output = folder.command(&format!("{sweep} --out s.parquet")).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && log.contains("resuming") && !log.contains("run 4 of"), "{log}");
    assert!(std::fs::read(folder.path("s.parquet")).unwrap() == std::fs::read(folder.path("whole.parquet")).unwrap());
    assert_eq!(folder.files(), ["s.parquet", "whole.parquet"]);
}

#[test]
fn small_and_large_runs_of_many_kinds_come_in_order_whatever_shares_their_batch() {
    let folder = Folder::new();
    let sweep =
        "sweep sandbox --vary species.count=30,1100,50 --vary species.jitter=0,9 --vary rate=20,30 --seconds 0.2";
    let whole = folder.run(sweep);
    let header = whole.lines().next().unwrap().to_owned() + "\n";
    let parts = (1..=5).map(|part| folder.run(&format!("{sweep} --shard {part}/5")).replace(&header, ""));
    assert_eq!(header.clone() + &parts.collect::<String>(), whole);
    assert_eq!(column(&whole, "count"), column(&whole, "species.count"));
}

#[test]
fn a_run_that_fails_in_a_batch_is_named_and_those_before_it_are_kept() {
    let folder = Folder::new();
    folder.write("far.csv", "x,y,vx,vy\n0,0,1,0\n1,0,1,0\n2,0,1,0\n30000,0,1,0\n");
    let slow = "--set world.edges=open --set species.min_speed=0 --vary species.cruise_speed=6,0.001,7";
    let output = folder.command(&format!("sweep sandbox --init far.csv {slow} --steps 3")).output().unwrap();
    let [table, log] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(!output.status.success() && log.contains("1 of 3 runs are done"), "{log}");
    assert!(log.lines().last().unwrap().contains("cruise_speed=0.001"), "{log}");
    assert_eq!(numbers(&table, "species.cruise_speed"), [6.0; 4]);
}
