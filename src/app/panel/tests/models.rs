//! Dropping a model on the viewer, and turning it.

use std::path::Path;

use serde_json::json;

use super::*;
use crate::scene::{Body, Forward, PredatorBody, Stroke, Viewpoint};

/// A file of one triangle, with two animations that move it.
fn triangle(corners: [Vec3; 3]) -> Vec<u8> {
    let data = [bytemuck::cast_slice(&corners), &[0.0_f32, 1.0, 2.0][..]].concat();
    let clip = |name: &str| {
        let channels = [json!({"sampler": 0, "target": {"node": 0, "path": "translation"}})];
        json!({"name": name, "channels": channels, "samplers": [{"input": 1, "output": 0}]})
    };
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [clip("Swim"), clip("Dart")],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [1, 1, 1]},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "SCALAR", "count": 3},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{"byteLength": 48}],
    });
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let bin = Some(bytemuck::cast_slice(&data).into());
    gltf::Glb { header, json: document.to_string().into_bytes().into(), bin }.to_vec().unwrap()
}

impl TestApp {
    fn drop_file(&mut self, path: &Path, bytes: &[u8]) {
        std::fs::write(path, bytes).unwrap();
        self.act(Action::open(path.into()));
    }
}

#[test]
fn a_dropped_model_becomes_the_body_and_can_be_turned_saved_and_undone() {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), TestApp::open("fish", 20));
    let (path, before) = (folder.path().join("Koi.GLB"), app.scene().clone());
    app.take_steps(3);
    let boids = app.boids();
    app.drop_file(&path, &triangle(Vec3::AXES));
    assert_eq!(app.scene().species[0].body, Body::Model(ModelFile::at(&path)));
    assert!(app.says("Koi.GLB is now the body of the sardine") && app.boids() == boids);

    app.click(&["-x"]);
    app.0.get_by_role_and_label(Role::ComboBox, "Animation").click();
    app.settle();
    app.click(&["Dart"]);
    let chosen = app.scene().clone();
    assert_eq!((chosen.species[0].forward, &*chosen.species[0].animation), (Forward::MinusX, "Dart"));
    // The same file, exported again, keeps those choices.
    app.drop_file(&path, &triangle([Vec3::Y, Vec3::X, Vec3::Z]));
    assert!(app.says("Read Koi.GLB") && *app.scene() == chosen);

    app.act(Action::Save(SaveKind::Settings, folder.path().join("koi.toml")));
    assert!(app.says("It only names Koi.GLB"));
    assert_eq!(Scene::open(folder.path().join("koi.toml")).unwrap().species, chosen.species);
    assert_eq!(app.workspace().kept_scenes()[0].scene.species, chosen.species);
    app.click(&["Undo", "Undo", "Undo"]);
    assert_eq!(*app.scene(), before);
}

#[test]
fn a_bad_model_is_refused_and_changes_nothing() {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), TestApp::open("fish", 20));
    let before = app.scene().clone();
    let cut_short = &triangle(Vec3::AXES)[..200];
    for (name, bytes, words) in [("a.glb", cut_short, "a.glb: not a sound"), ("a.fbx", &[], "export it as .glb")] {
        app.drop_file(&folder.path().join(name), bytes);
        assert!(app.says(words) && *app.scene() == before && app.workspace().undo.earlier.is_empty(), "{name}");
    }
}

#[test]
fn a_dropped_model_goes_to_the_chosen_species_or_the_ridden_predator() {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), TestApp::open("two-species", 20));
    let (path, before) = (folder.path().join("flat.glb"), app.scene().clone());
    app.click(&["Settings"]);
    // The legend has its name too.
    app.0
        .get_all_by_label(&before.species[1].name)
        .find(|node| node.accesskit_node().role() != Role::Label)
        .unwrap()
        .click();
    app.settle();
    // It has no length along z.
    app.drop_file(&path, &triangle([Vec3::ZERO, Vec3::X, Vec3::Y]));
    let [first, second] = &app.scene().species[..] else { panic!("there are two") };
    assert_eq!((first, second.forward), (&before.species[0], Forward::PlusX));

    let mut app = TestApp::open("starlings", 20);
    app.act(Action::View(Viewpoint::Predator));
    app.drop_file(&path, &triangle(Vec3::AXES));
    let (species, predator) = (&app.scene().species[0], &app.scene().predators[0]);
    assert_eq!((&species.body, &predator.body), (&Body::Starling, &PredatorBody::Model(ModelFile::at(path))));
    assert_eq!((predator.length(), predator.stroke()), (0.46, Stroke::Flap));
}

#[test]
fn a_model_that_a_browser_has_read_needs_no_file_and_undo_brings_back_its_earlier_contents() {
    let mut app = TestApp::open("fish", 20);
    let read = |bytes: Vec<u8>| ModelFile { path: "koi.glb".into(), contents: Some(bytes.into()) };
    let [first, second, bad] = [triangle(Vec3::AXES), triangle([Vec3::Y, Vec3::X, Vec3::Z]), Vec::new()].map(read);
    for (file, expected) in [(&first, &first), (&second, &second), (&bad, &second)] {
        app.act(Action::OpenModel(file.clone()));
        assert!(app.scene().species[0].body == Body::Model(expected.clone()));
    }
    app.act(Action::Undo);
    assert!(app.scene().species[0].body == Body::Model(first) && app.workspace().refusal.is_none());
    assert!(app.workspace().run.scene_for_new_run().to_toml().contains("body = \"koi.glb\""));
}

#[test]
fn a_scene_whose_dropped_model_has_gone_still_opens_and_keeps_its_changes_one_undo_away() {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), TestApp::open("fish", 20));
    let path = folder.path().join("koi.glb");
    app.drop_file(&path, &triangle(Vec3::AXES));
    app.click(&["Starlings"]);
    std::fs::remove_file(&path).unwrap();
    app.click(&["Fish"]);
    assert!(app.scene().species[0].body == Body::Fish && app.says("Opened without your changes"));
    std::fs::write(&path, triangle(Vec3::AXES)).unwrap();
    app.click(&["Undo"]);
    assert_eq!(app.scene().species[0].body, Body::Model(ModelFile::at(path)));
}

#[test]
fn a_scene_whose_dropped_obstacle_has_gone_still_opens() {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), TestApp::open("fish", 20));
    let path = folder.path().join("sail.obj");
    app.click(&["Tools", "Obstacle"]);
    app.drop_file(&path, b"v 10 0 0\nv 12 0 0\nv 10 2 1\nf 1 2 3\n");
    assert_eq!(app.scene().obstacles.len(), 1);
    app.click(&["Flock", "Starlings"]);
    std::fs::remove_file(&path).unwrap();
    app.click(&["Fish"]);
    assert!(app.scene().obstacles.is_empty() && app.says("Opened without your changes"));
}

#[test]
fn with_the_obstacle_tool_a_dropped_model_is_an_obstacle_that_can_be_moved_resized_and_removed() {
    let (folder, source) =
        (tempfile::tempdir().unwrap(), Source::named("fish", Overrides { count: Some(20), ..Default::default() }));
    let mut app = TestApp::launch(InitialScene::of(source).unwrap(), &[], [1280.0, 720.0]);
    app.click(&["Tools", "Obstacle"]);
    app.drop_file(&folder.path().join("sail.obj"), b"v 10 0 0\nv 12 0 0\nv 10 2 1\nf 1 2 3\n");
    assert!(app.says("sail.obj is now an obstacle") && app.scene().species[0].body == Body::Fish);
    assert_eq!(app.scene().obstacles[0].scale, 3.0);
    app.take_steps(2);

    let ring = |app: &TestApp, verb: &str| app.find(&format!("{verb} obstacle 0")).rect().center();
    let drag = |app: &mut TestApp, from: egui::Pos2, to: egui::Pos2| {
        app.0.drag_at(from);
        app.settle();
        app.0.hover_at(to);
        app.settle();
        app.0.drop_at(to);
        app.settle();
    };
    app.act(Action::Zoom(0.1));
    // The camera eases out.
    app.0.run_steps(200);
    let (start, aside) = (ring(&app, "Move"), egui::vec2(-60.0, 40.0));
    drag(&mut app, start, start + aside);
    assert!(ring(&app, "Move").distance(start + aside) < 2.0, "{:?} from {start:?}", ring(&app, "Move"));
    let (middle, rim) = (ring(&app, "Move"), ring(&app, "Resize"));
    drag(&mut app, rim, middle.lerp(rim, 0.5));
    assert!((app.scene().obstacles[0].scale - 1.5).abs() < 0.05 && ring(&app, "Move").distance(middle) < 2.0);

    app.click(&["Move obstacle 0"]);
    assert!(app.scene().obstacles.is_empty());
    app.act(Action::Undo);
    assert_eq!(app.scene().obstacles.len(), 1);
    app.take_steps(2);
}
