//! What a command leaves beside its output: scenes, and the frames of a sequence.

use crate::support::*;

const RUN: &str = "run sandbox --count 9";
const RENDER: &str = "render sandbox --count 9 --size 16x16 --fps 10";

#[test]
fn a_sequence_is_of_one_run() {
    for (command, ending) in [(RENDER.to_owned(), "png"), (format!("{RUN} --fps 10"), "ply")] {
        let folder = Folder::new();
        let film = |options: &str| format!("{command} {options} --out p-%04d.{ending}");
        folder.write(&format!("p-final.{ending}"), "precious");
        folder.run(&film("--seconds 0.5"));
        folder.run(&film("--seconds 0.2 --seed 2"));
        let last = if ending == "png" { 1 } else { 2 };
        let names = (0..=last).map(|frame| format!("p-000{frame}.{ending}")).chain([format!("p-final.{ending}")]);
        assert_eq!(folder.files(), names.collect::<Vec<_>>());

        // First a frame that Stormo wrote but the user copied to another number, and then a file that is not Stormo's.
        let stray = format!("p-0007.{ending}");
        std::fs::copy(folder.path(&format!("p-0000.{ending}")), folder.path(&stray)).unwrap();
        folder.refuses(&film("--seconds 0.1"), &[&stray, "move it"]);
        folder.write(&stray, "precious");
        folder.refuses(&film("--seconds 0.1"), &[&stray, "move it"]);
        assert_eq!((folder.files().len(), folder.read(&stray)), (last + 3, "precious".into()));
    }
}

#[test]
fn commands_with_frames_share_a_sequence_of_one_film_only() {
    let folder = Folder::new();
    folder.run(&format!("{RENDER} --seconds 0.4 --frames 2..3 --out p-%04d.png"));
    folder.run(&format!("{RENDER} --frames 0..1 --out p-%04d.png"));
    folder.refuses(&format!("{RENDER} --seed 2 --frames 0..1 --out p-%04d.png"), &["p-0002.png", "another scene"]);
    assert_eq!(folder.files(), ["p-0000.png", "p-0001.png", "p-0002.png", "p-0003.png"]);
}

#[test]
fn a_users_own_scene_beside_an_output_is_kept() {
    let folder = Folder::new();
    let run = format!("{RUN} --steps 0 --out t.csv");
    folder.run(&run);
    folder.run(&run);
    let edited = folder.read("t.csv.toml").replace("seed = 1", "seed = 5");
    for own in ["base = 'fish'\n", &edited] {
        folder.write("t.csv.toml", own);
        folder.refuses(&run, &["t.csv.toml", "your own"]);
        assert_eq!((folder.read("t.csv.toml"), folder.files().len()), (own.into(), 2));
    }
}

#[test]
fn a_scene_is_used_only_with_the_file_that_it_was_written_for() {
    let folder = Folder::new();
    folder.run(&format!("{RUN} --steps 0 --out t.csv"));
    assert!(folder.run("analyze t.csv").contains("in a world that wraps"));
    // Version 1 of the tracks had no checksums.
    let (with_checksums, without_checksums) = (folder.read("t.csv.toml"), folder.run("scenes t.csv"));
    folder.write("t.csv.toml", &without_checksums);
    assert!(
        without_checksums.len() < with_checksums.len() && folder.run("analyze t.csv").contains("in a world that wraps")
    );

    folder.write("t.csv.toml", with_checksums);
    folder.write("t.csv", folder.run("run fish --count 9 --steps 0 --out -"));
    assert!(!folder.run("analyze t.csv").contains("wraps") && folder.log("analyze t.csv").contains("is not used"));
    folder.refuses("scenes t.csv", &["no scene", "changed or replaced"]);
}

#[cfg(unix)]
#[test]
fn a_folder_and_a_link_are_left_as_they_are() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("take-%04d")).unwrap();
    folder.run(&format!("{RENDER} --out take-%04d/still.png"));
    folder.run(&format!("{RENDER} --seconds 0.2 --out take-%04d/p-%04d.png"));
    std::os::unix::fs::symlink("take-%04d/made.csv", folder.path("link.csv")).unwrap();
    folder.run(&format!("{RUN} --steps 0 --out link.csv"));
    assert!(folder.path("link.csv").is_symlink() && folder.files() == ["link.csv", "take-%04d"]);
    for name in ["still.png", "p-0001.png", "made.csv"] {
        assert!(folder.path("take-%04d").join(name).is_file(), "{name}");
    }
}
