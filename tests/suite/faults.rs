//! Full disks, kills, Ctrl-C, failing helpers, and input past the limits.
#![cfg(target_os = "linux")]

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Output, Stdio};

use crate::support::*;

const STORMO: &str = env!("CARGO_BIN_EXE_stormo");
const RUN: &str = "run sandbox --count 200";
const RENDER: &str = "render sandbox --count 50 --size 64x64";

/// With `$0` for the program.
fn shell(folder: &Folder, launcher: &str, script: &str) -> Output {
    let mut words = launcher.split_whitespace().chain(["sh", "-c", script, STORMO]);
    Command::new(words.next().unwrap()).args(words).current_dir(folder.path("")).output().unwrap()
}

/// Starts endless work, as a terminal would, and waits until the file with this ending has grown so large.
fn busy(folder: &Folder, arguments: &str, ending: &str, bytes: u64) -> Child {
    let mut child = folder.command(arguments).process_group(0).stderr(Stdio::piped()).spawn().unwrap();
    eventually("some output", || {
        assert!(child.try_wait().unwrap().is_none(), "{arguments} ended");
        let is_large = |name: &String| folder.path(name).metadata().is_ok_and(|file| file.len() >= bytes);
        folder.files().into_iter().find(|name| name.ends_with(ending) && is_large(name))
    });
    child
}

/// Signals its whole group, as a terminal does, and gives what it printed.
fn stop(child: Child, signal: i32) -> String {
    assert!(
        Command::new("kill")
            .args([format!("-{signal}"), "--".into(), format!("-{}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(signal), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_full_disk_leaves_the_old_file_whole_and_no_draft() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("disk")).unwrap();
    let (run, film) = (format!("{RUN} --steps 60"), "render fish --count 50 --size 320x180 --set look.quality=low");
    let outputs = [
        (format!("{run} --out"), "a.csv"),
        (format!("{run} --links"), "a.parquet"),
        (format!("{run} --out"), "a.usda"),
        (format!("{RUN} --steps 0 --out"), "a.ply"),
        ("sweep sandbox --count 9 --seeds 3 --steps 40 --out".into(), "a.csv"),
        (format!("{film} --out"), "a.png"),
        (format!("{film} --seconds 0.2 --out"), "a.mp4"),
        (format!("{film} --seconds 0.2 --out"), "a.gif"),
    ];
    for (command, name) in outputs {
        let script = format!(
            "mount -t tmpfs -o size=12k none disk && cd disk && echo precious >{name} || exit 99
             \"$0\" {command} {name}; status=$?; cat {name}; ls | grep -v resume; exit $status"
        );
        let output = shell(&folder, "unshare --map-root-user --mount", &script);
        assert_fails(&output, 1, &["cannot write", name, "No space left"]);
        assert_eq!(String::from_utf8_lossy(&output.stdout), format!("precious\n{name}\n"));
    }
    for command in [&format!("{RUN} --steps 1 --out -"), "scenes fish", "adapters", "--help"] {
        assert_fails(
            &shell(&folder, "", &format!("\"$0\" {command} >/dev/full")),
            1,
            &["standard output", "No space left"],
        );
    }
    assert_eq!(shell(&folder, "", "\"$0\" run fsh 2>/dev/full").status.code(), Some(2));
}

#[test]
fn a_kill_leaves_the_old_file_whole() {
    let folder = Folder::new();
    for (command, name) in [(RUN, "a.csv"), (RENDER, "a.mov")] {
        folder.write(name, "precious");
        stop(busy(&folder, &format!("{command} --seconds 99999 --out {name}"), ".part", 20_000), 9);
        assert_eq!(folder.read(name), "precious");
        folder.files().iter().for_each(|name| std::fs::remove_file(folder.path(name)).unwrap());
    }
}

#[test]
fn ctrl_c_keeps_a_run_so_far_beside_the_old_files() {
    let folder = Folder::new();
    folder.write("a.csv", "precious");
    for (signal, partial) in [(2, "partial"), (15, "partial-2"), (1, "partial-3")] {
        let run = format!("{RUN} --seconds 99999 --out a.csv --measures m.parquet");
        let log = stop(busy(&folder, &run, ".part", 100_000), signal);
        let (tracks, measures) = (format!("a.{partial}.csv"), format!("m.{partial}.parquet"));
        let last = *numbers(&folder.read(&tracks), "step").last().unwrap();
        assert!(
            [&format!("after step {last}\n"), &tracks, &measures].iter().all(|words| log.contains(*words)),
            "{log}"
        );
        assert!(folder.read(&tracks) == folder.run(&format!("{RUN} --steps {last} --out - --measures whole.csv")));
        folder.read_with_python(&format!("parquet {measures} whole.csv"));
        assert!(folder.read(&format!("{tracks}.toml")).contains("[[species]]"));
    }
    assert!(folder.read("a.csv") == "precious" && !folder.files().iter().any(|name| name.ends_with(".part")));
}

#[test]
fn ctrl_c_keeps_a_film_and_a_sweep_so_far() {
    let folder = Folder::new();
    let log = stop(busy(&folder, &format!("{RENDER} --seconds 99999 --out a.mov"), ".part", 20_000), 2);
    let count = "ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 a.partial.mov";
    let frames: u32 = String::from_utf8_lossy(&shell(&folder, "", count).stdout).trim().parse().unwrap();
    assert!(log.contains(&format!("--frames {frames}..")) && log.contains("a.partial.mov"), "{log}");

    let sweep = "sweep sandbox --count 9 --steps 20";
    let log = stop(busy(&folder, &format!("{sweep} --seeds 99999 --out s.csv"), ".resume", 50_000), 2);
    let runs = *numbers(&folder.read("s.partial.csv"), "seed").last().unwrap();
    assert!(log.contains(&format!("{runs} of 99999 runs are done; the same command goes on")), "{log}");
    assert!(folder.read("s.partial.csv") == folder.run(&format!("{sweep} --seeds {runs}")));
}

#[test]
fn under_nohup_a_run_goes_on_after_a_hangup() {
    let folder = Folder::new();
    let script = format!(
        "nohup \"$0\" {RUN} --steps 1500 --out a.csv 2>&1 &
         until [ -n \"$(find . -name '*.part' -size +20)\" ]; do sleep 0.05; done; kill -HUP $! && wait $!"
    );
    assert!(shell(&folder, "timeout 200", &script).status.success());
    assert_eq!(folder.files(), ["a.csv", "a.csv.toml"]);
}

#[test]
fn a_finished_command_leaves_no_partial_file_or_draft_of_its_own() {
    // Several batches, so that it can be stopped between two.
    let sweep = "sweep sandbox --count 9 --steps 20 --seeds 900 --out a.parquet".to_owned();
    let run = format!("{RUN} --steps 1500 --out a.csv");
    for (command, ending, whole) in [(sweep, ".resume", &["a.parquet"][..]), (run, ".part", &["a.csv", "a.csv.toml"])] {
        let folder = Folder::new();
        let other = format!("a.partial.{}", &whole[0][2..]);
        folder.write(&other, "precious");
        stop(busy(&folder, &command, ending, 20_000), 15);
        assert!(folder.files().iter().any(|name| name.starts_with("a.partial-2.")));
        stop(busy(&folder, &command, ending, 20_000), 9);
        folder.run(&command);
        assert_eq!(folder.files(), [whole, &[&other]].concat());
    }
}

#[test]
fn a_second_command_with_the_same_output_is_refused() {
    let folder = Folder::new();
    let first = busy(&folder, &format!("{RUN} --seconds 99999 --out a.csv"), ".part", 20_000);
    std::os::unix::fs::symlink("a.csv", folder.path("link.csv")).unwrap();
    for command in [format!("{RUN} --measures link.csv"), "sweep sandbox --out a.csv".into()] {
        folder.refuses(&command, &["a.csv", "another command"]);
    }
    stop(first, 2);
    let first = busy(&folder, &format!("{RENDER} --seconds 99999 --frames 5..99999 --out p-%04d.png"), ".png", 1);
    folder.refuses(&format!("{RENDER} --out p-%04d.png"), &["another command"]);
    folder.run(&format!("{RENDER} --frames 0..1 --out p-%04d.png"));
    stop(first, 2);
    assert!(!folder.files().iter().any(|name| name.starts_with('.')));
}

#[test]
fn an_ffmpeg_that_fails_leaves_the_old_file_whole() {
    let folder = Folder::new();
    folder.write("a.mp4", "precious");
    for failure in [
        "echo out of film >&2; exit 3",
        "cat >/dev/null; echo '[error] out of film' >&2",
        "echo out of film >&2; kill -9 $$",
    ] {
        folder.write("ffmpeg", format!("#!/bin/sh\n[ $2 = -encoders ] && echo libx264 && exit\n{failure}"));
        std::fs::set_permissions(folder.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
        let output = shell(&folder, "", &format!("PATH=$PWD:$PATH \"$0\" {RENDER} --seconds 0.2 --out a.mp4"));
        assert_fails(&output, 1, &["a.mp4", "ffmpeg failed", "out of film"]);
        assert_eq!((folder.read("a.mp4"), folder.files().len()), ("precious".into(), 2));
    }
}

#[test]
fn a_file_name_is_never_an_option_or_an_address() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("unknown:")).unwrap();
    folder.write("-i.csv", "x,y\n1,2\n");
    for name in ["-version.mp4", "pipe:1.webm", "unknown://a$(b);c.mov"] {
        folder.run(&format!("render sandbox --size 64x64 --init=-i.csv --seconds 0.1 --out={name}"));
        assert!(folder.run(&format!("scenes -- {name}")).contains("render SCENE --init ./-i.csv "), "{name}");
    }
}

#[test]
fn an_output_that_is_an_input_is_refused_by_any_name() {
    let folder = Folder::new();
    folder.write("in.csv", "x,y\n1,2\n");
    std::os::unix::fs::symlink("in.csv", folder.path("link.csv")).unwrap();
    for command in ["run fish --init in.csv --out", "analyze link.csv --measures", "sweep fish --init ./in.csv --out"] {
        ["in.csv", "link.csv"].iter().for_each(|name| folder.refuses(&format!("{command} {name}"), &["also an input"]));
    }
    assert_eq!(folder.read("in.csv"), "x,y\n1,2\n");
}

#[test]
fn odd_paths_are_refused_before_the_work_and_lose_nothing() {
    let folder = Folder::new();
    let made = "echo precious | tee blob fish.glb >s.csv.resume; ln -s blob t.parquet; ln -s fish.glb a.png; \
                mkfifo pipe.csv pipe.parquet";
    assert!(shell(&folder, "", made).status.success());
    let forever = format!("{RUN} --seconds 99999 --out");
    for (command, status, words) in [
        (format!("{forever} t.parquet"), 2, "another format"),
        (format!("{RENDER} --out a.png"), 2, "another format"),
        (format!("{forever} \"$(printf '\\377-%%04d.ply')\""), 2, "UTF-8"),
        (format!("{forever} {}.csv", "a".repeat(300)), 1, "too long"),
        ("sweep sandbox --out s.csv".into(), 2, "another file"),
        ("sweep sandbox --init pipe.csv".into(), 2, "save it as a file"),
        ("analyze pipe.parquet".into(), 2, "save it as a file"),
        ("analyze pipe.csv --measures nowhere/m.csv".into(), 1, "folder does not exist"),
        ("scenes missing.mp4".into(), 2, "No such file"),
    ] {
        assert_fails(&shell(&folder, "timeout 200", &format!("\"$0\" {command}")), status, &[words]);
    }
    assert_eq!(["blob", "fish.glb", "s.csv.resume"].map(|name| folder.read(name)), ["precious\n"; 3]);

    let script = format!("mkdir %04d && cd %04d && \"$0\" {RUN} --steps 1 --out %04d.ply && ls");
    assert_eq!(shell(&folder, "", &script).stdout, b"0000.ply\n0001.ply\n");
}

#[test]
fn finished_work_that_cannot_be_renamed_is_kept() {
    let folder = Folder::new();
    folder.write("a.csv", "precious");
    let script = format!("mount --bind a.csv a.csv && \"$0\" {RUN} --steps 1 --out a.csv");
    assert_fails(&shell(&folder, "unshare --map-root-user --mount", &script), 1, &["kept whole as", ".part"]);
    let draft = folder.files().into_iter().find(|name| name.ends_with(".part")).unwrap();
    assert!(folder.read(&draft) == folder.run(&format!("{RUN} --steps 1 --out -")));
}

#[test]
fn a_scene_too_long_for_a_mov_goes_beside_it() {
    let folder = Folder::new();
    folder.write(
        "many.toml",
        "base = 'sandbox'\n".to_owned() + &"[[obstacle]]\ncenter = [1.25, 2.5, 3.75]\n".repeat(2000),
    );
    folder.run("render many.toml --count 5 --size 64x64 --seconds 0.1 --out a.mov");
    let scene = folder.run("scenes a.mov");
    assert!(scene.len() > 1 << 16 && folder.read("a.mov.toml").starts_with(&scene));
}

#[test]
fn a_closed_pipe_ends_each_command_quietly() {
    let folder = Folder::new();
    folder.write("in.csv", "x,y,vx,vy\n1,2,3,4\n");
    for command in ["scenes fish", "run sandbox --seconds 99999 --out -", "analyze in.csv", "sweep sandbox --steps 1"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = folder.command(command).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = String::new();
        child.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        assert!(child.wait().unwrap().success() && !log.contains("error"), "{command}: {log}");
    }
}

/// The caps are on the data that it may allocate, and on its processor's time.
#[test]
fn input_past_a_limit_is_refused_in_little_memory_and_time() {
    let folder = Folder::new();
    folder.write("deep.toml", format!("seed = {}", "[".repeat(500_000)));
    folder.write("dotted.toml", format!("{}b = 1", "a.".repeat(200_000)));
    folder.write("long.toml", format!("seed = '{}'", "a".repeat(1_000_000)));
    folder.write("many.toml", "[[obstacle]]\n".repeat(50_000));
    folder.write("wide.csv", format!("x,y\n\"{}", "\n".repeat(5000)));
    std::fs::File::create(folder.path("huge.glb")).unwrap().set_len(1 << 40).unwrap();
    let values = ["1"; 200].join(",");
    let cases = [
        ("run /dev/zero", "1 MiB"),
        ("run deep.toml", "recurs"),
        ("run dotted.toml", "recurs"),
        ("run long.toml", "whole number"),
        ("run many.toml", "at most 2048"),
        ("run fish --init /dev/zero", "16 MiB"),
        ("analyze wide.csv", "quote"),
        ("render fish --count 8M --set species.body=huge.glb --out a.png", "64 MiB"),
        ("run fish --count 201M", "200000000"),
        ("run fish --count 200M --set evolution.enabled=true --set species.group_limit=9", "holds up to"),
        ("render fish --count 8M --size 16000x16000 --out a.png", "8192x4320"),
        ("render fish --seconds 99999 --out a.gif", "750 million"),
        ("run fish --steps 1000000001", "1000000000"),
        (&format!("sweep fish --vary rate={values} --vary species.fov={values} --seeds 99"), "1000000 runs"),
    ];
    for (command, words) in cases {
        let output = shell(&folder, "", &format!("ulimit -d 600000; ulimit -t 20; \"$0\" {command}"));
        assert_fails(&output, 2, &[words]);
        assert!(output.stderr.len() < 3000, "{command}");
    }
}

#[test]
fn running_out_of_memory_is_said_plainly() {
    // The software adapter's memory is the process's own.
    let output = shell(&Folder::new(), "", "ulimit -d 600000; \"$0\" run fish --count 5M --steps 1 --adapter llvmpipe");
    assert_fails(&output, 1, &["llvmpipe", "out of memory", "fewer boids"]);
}
