//! Scene files, `--set` and `--count`. None of this needs a GPU.

use stormo::Scene;

use crate::support::*;

fn settings(toml: &str) -> Settings {
    Settings::of(&Scene::from_toml(toml).unwrap())
}

#[test]
fn printed_scenes_are_complete_and_read_back_the_same() {
    let odd = with(Scene::default(), "predator.stop=2.5 radius=0.1234567 seed=9007199254740993 name=a\"b#c");
    for scene in [scene("fish", ""), scene("starlings", ""), odd, Scene::from_toml("predator = []").unwrap()] {
        let toml = scene.to_toml();
        assert!(!toml.contains("base ="));
        assert_eq!(Scene::from_toml(&toml).unwrap().to_toml(), toml);
    }
}

#[test]
fn a_base_is_changed_by_name_or_by_position() {
    let changed = settings(
        "base = 'starlings'\n[[species]]\nname = 'rook'\ncount = 5\n[[species]]\ncohesion = 2\n[[predator]]\nenabled = true",
    );
    assert_eq!(
        ["species.0.cohesion", "species.0.fov", "species.1.count"].map(|key| changed.number(key)),
        [2.0, 270.0, 5.0]
    );
    assert_eq!([changed.word("species.1.name"), changed.word("predator.0.body")], ["rook", "falcon"]);

    let by_name = settings("base = 'starlings'\n[[species]]\nname = 'starling'\ncount = 5");
    assert_eq!((by_name.value("species").as_array().unwrap().len(), by_name.number("species.0.fov")), (1, 270.0));
}

#[test]
fn set_reaches_every_entry_or_one() {
    let two = Scene::from_toml("[[species]]\nname = 'a'\n[[species]]\nname = 'b.c'").unwrap();
    let changed = Settings::of(&with(
        two,
        "level=3 species.b.c.level=4 species.0.fov=90 predator.shark.speed=7 world.edges=wrap",
    ));
    let keys = ["species.0.level", "species.1.level", "species.0.fov", "species.1.fov", "predator.0.speed"];
    assert_eq!(keys.map(|key| changed.number(key)), [3.0, 4.0, 90.0, 300.0, 7.0]);
    assert_eq!(changed.word("world.edges"), "wrap");
}

#[test]
fn count_is_shared_and_only_a_larger_flock_scales_the_stage() {
    let toml =
        "camera.distance = 10\nworld.size = [4, 2, 4]\n[[species]]\ncount = 100\n[[species]]\nname = 'b'\ncount = 200";
    for (count, expected) in
        [(2400, [800.0, 1600.0, 8.0, 20.0]), (100, [33.0, 67.0, 4.0, 10.0]), (0, [0.0, 0.0, 4.0, 10.0])]
    {
        let mut scene = Scene::from_toml(toml).unwrap();
        scene.set_count(count).unwrap();
        let settings = Settings::of(&scene);
        assert_eq!(
            ["species.0.count", "species.1.count", "world.size.0", "camera.distance"].map(|key| settings.number(key)),
            expected
        );
    }
    assert_eq!(
        Settings::of(&scene("fish", "count=900000")).world_size(),
        Settings::of(&scene("fish", "")).world_size()
    );
}

#[test]
fn faults_name_the_line_the_key_and_the_cure() {
    let cases: [(&str, &[&str]); 14] = [
        ("seed = 1\n\n[wrold]\n", &["line 3", "wrold", "`world`"]),
        ("[[species]]\n[[species]]\nname = 'b'\nraduis = 1", &["line 4", "raduis", "`radius`"]),
        ("[world]\nedges = 'bounce'", &["line 2", "steer, wrap, open"]),
        ("[world]\nsize = [1, 2]", &["line 2", "three numbers"]),
        ("[species]\nnearest = 33", &["line 2", "1 to 32"]),
        ("[species]\ncount = 1.5", &["line 2", "whole number"]),
        ("format = 2\nnovelty = 1", &["line 1", "format 1", "newer"]),
        ("format = '1'", &["line 1", "write `format = 1`"]),
        ("[look]\nbackdrop = 'watr'", &["line 2", "look.backdrop", "did you mean `water`"]),
        ("[species]\n\nradius = nan", &["line 3", "radius", "from 0 to"]),
        ("[flow]\ncurrent = [0, -inf, 0]", &["line 2", "flow.current", "from -10000 to"]),
        ("[predator]\nspeed = -1", &["line 2", "speed", "from 0 to"]),
        ("base = 'fsh'", &["line 1", "`fish`"]),
        ("seed = 1\nrate = = 2", &["line 2"]),
    ];
    for (toml, words) in cases {
        let message = Scene::from_toml(toml).unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn keys_that_clash_are_found_in_their_file_unless_an_option_is_at_fault() {
    let folder = Folder::new();
    let cases = [
        ("[[species]]\n[[species]]\nname = 'b'\nmin_speed = 9", "line 4: species.b.min_speed: min_speed (9) is above"),
        ("base = 'fish'\n[[species]]\nmax_speed = 0", "line 2: species.sardine.min_speed: "),
        ("[predator]\nstart = 2\nstop = 1", "line 3: predator.0.stop: "),
        ("[world]\n\nsize = [0, 1, 1]", "line 3: world.size: "),
    ];
    for (toml, words) in cases {
        folder.write("a.toml", toml);
        folder.refuses("run a.toml", &[&format!("error: a.toml: {words}")]);
    }
    folder.refuses("run a.toml --set species.min_speed=9", &["error: species.sardine.min_speed"]);
}

#[test]
fn a_scene_and_tracks_of_format_1_still_open_whole() {
    let (folder, stored) = (Folder::new(), include_str!("../fixtures/scene-1.toml"));
    fn holds(now: &toml::Value, stored: &toml::Value) -> bool {
        match stored {
            toml::Value::Table(keys) => keys.iter().all(|(key, value)| holds(&now[key], value)),
            toml::Value::Array(items) => items.iter().enumerate().all(|(index, item)| holds(&now[index], item)),
            _ => now == stored,
        }
    }
    let now = Scene::from_toml(stored).unwrap().to_toml();
    assert!(holds(&toml::from_str(&now).unwrap(), &toml::from_str(stored).unwrap()));

    let tracks = include_str!("../fixtures/tracks-1.csv");
    folder.write("scene.toml", stored);
    folder.write("tracks.csv", tracks);
    folder.write("tracks.parquet", include_bytes!("../fixtures/tracks-1.parquet"));
    for name in ["tracks.csv", "tracks.parquet"] {
        let started =
            folder.run(&format!("run scene.toml --init {name} --steps 0 --set predator.enabled=false --out -"));
        for name in ["id", "species", "x", "y", "z", "beat", "effort"] {
            assert_eq!(column(&started, name), column(tracks, name)[6..11]);
        }
        // They were stored without the flow.
        for axis in ["x", "y", "z"] {
            let [all, flow] = ["v", "flow_"].map(|name| numbers(&started, &format!("{name}{axis}")));
            let own: Vec<f64> = all.iter().zip(flow).map(|(all, flow)| all - flow).collect();
            assert_close(&own, &numbers(tracks, &format!("v{axis}"))[6..11], 2e-6);
        }
        assert_eq!(numbers(&folder.run(&format!("analyze {name} --measures -")), "count"), [5.0; 2]);
    }
}

#[test]
fn files_saved_on_windows_open() {
    let (folder, text) = (Folder::new(), "\u{feff}# Fünf\r\nseed = 5\r\n");
    folder.write("utf8.toml", text);
    folder.write("utf16.toml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    for name in ["utf8.toml", "utf16.toml"] {
        assert_eq!(Settings::of(&Scene::open(folder.path(name)).unwrap()).number("seed"), 5.0);
    }
}

/// Stored scenes lean on these. A new key may be added to the file, but no value in it may change.
#[test]
fn the_defaults_of_format_1_never_change() {
    assert_eq!(
        Scene::from_toml(include_str!("../fixtures/defaults-1.toml")).unwrap().to_toml(),
        Scene::default().to_toml()
    );
}
