//! Rules on the command line: their files, their settings, and their columns.

use super::*;

fn folder_with_rule(code: &str) -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("study")).unwrap();
    folder.write("study/match.wgsl", code);
    folder.write("study/a.toml", format!("{FREE}[[rule]]\nname = 'match'\nfile = 'match.wgsl'\nsettings.gain = 2"));
    folder
}

#[test]
fn every_output_carries_the_code_so_the_run_can_be_made_again_without_its_file() {
    // As an editor on Windows saves it, and with all that could end a string.
    let folder = folder_with_rule(&format!("\u{feff}// η \\n ''' \"\"\"\t\n{MATCH}").replace('\n', "\r\n"));
    let tracks = folder.run("run study/a.toml --steps 5 --every 5 --out -");
    for name in ["a.csv", "a.parquet", "a.usda"] {
        folder.run(&format!("run study/a.toml --steps 1 --out {name}"));
    }
    folder.run("run study/a.toml --steps 0 --out a.ply --save a.stormo");
    folder.write("saved.toml", folder.run("scenes study/a.toml"));
    std::fs::remove_dir_all(folder.path("study")).unwrap();
    for name in ["a.csv", "a.parquet", "a.usda", "a.ply", "a.stormo"] {
        let recorded = Scene::from_toml(&folder.run(&format!("scenes {name}"))).unwrap();
        assert_eq!(recorded.to_toml(), folder.read("saved.toml"), "{name}");
    }
    assert!(folder.read("saved.toml").contains("\nfn steer(me: Boid, sum: Sum) -> vec3f {\n"));
    assert_eq!(folder.run("run saved.toml --steps 5 --every 5 --out -"), tracks);
}

#[test]
fn settings_can_be_set_and_varied_and_a_batch_gives_each_run_its_own() {
    let folder = folder_with_rule(MATCH);
    let last_order = |table: &str| *numbers(table, "order").last().unwrap();
    let times = "--set species.radius=9 --steps 30 --every 30";
    let alone = ["0", "2", "8"].map(|gain| {
        last_order(&folder.run(&format!("run study/a.toml {times} --set rule.match.settings.gain={gain} --measures -")))
    });
    let swept = folder.run(&format!("sweep study/a.toml {times} --vary rule.settings.gain=0,2,8 --out -"));
    assert_eq!(numbers(&swept, "order").into_iter().skip(1).step_by(2).collect::<Vec<_>>(), alone);
    assert!(alone[0] < alone[1] && alone[1] < alone[2], "{alone:?}");

    folder.refuses("run study/a.toml --set rule.match.settings.gian=3", &["did you mean `gain`"]);
    folder.refuses("run study/a.toml --set rule.match.settings.gain=much", &["must be a number"]);
    folder.refuses("sweep study/a.toml --vary species.cohesion=1,2 --out -", &["has no effect"]);
    folder.write("b.toml", "base = 'vicsek'\nrule.settings.nosie = 2");
    folder.refuses("run b.toml", &["line 2", "did you mean `noise`"]);
}

#[test]
fn init_sets_the_memory_and_tracks_record_it() {
    let folder = Folder::new();
    let code = "struct Sum { heard: vec4f }
        fn see(me: Boid, other: Neighbor, sum: Sum) -> Sum { return Sum(sum.heard + other.memory); }
        fn steer(me: Boid) -> vec3f { return vec3f(); }
        fn remember(me: Boid, sum: Sum) -> vec4f { return sum.heard; }";
    folder.write("swap.toml", FREE.to_owned() + &rule("swap", "", code));
    folder.write("two.csv", "x,y,vx,vy,memory_0,memory_3\n0,0,0,0,1.5,-2\n0.1,0,0,0,7,\n");
    let tracks = folder.run("run swap.toml --init two.csv --steps 1 --out -");
    let columns = ["memory_0", "memory_1", "memory_3"].map(|name| numbers(&tracks, name));
    assert_eq!(columns, [[1.5, 7.0, 7.0, 1.5], [0.0; 4], [-2.0, 0.0, 0.0, -2.0]]);
    assert!(!folder.run("run vicsek --count 5 --steps 1 --out -").contains("memory"));
}

#[test]
fn a_mistake_is_named_by_the_users_own_file_line_and_column() {
    let wrong = MATCH.replace("sum.count + 1.0", "sum.count + η");
    let folder = folder_with_rule(&wrong);
    folder.refuses("run study/a.toml --steps 1", &["study/match.wgsl:6:59: ", "`η`"]);
    folder.write("b.toml", FREE.to_owned() + &rule("match", "settings.gain = 1", &wrong));
    folder.refuses("run b.toml --steps 1", &["b.toml: line 12, column 59: rule.match.code: ", "`η`"]);
    folder.refuses("run vicsek --set rule.file=study/match.wgsl", &["study/match.wgsl:6:59: "]);
    folder.write("study/match.wgsl", wrong.replace('\n', "\r"));
    folder.refuses("run study/a.toml --steps 1", &["study/match.wgsl:6:59: "]);
    folder.refuses("run vicsek --set rule.file=none.wgsl", &["none.wgsl", "check the path"]);
}
