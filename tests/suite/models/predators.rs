//! A model as a predator's body.

use glam::Vec3;
use serde_json::json;

use super::builder::*;
use super::{mismatches, usd_vectors};
use crate::support::*;

/// With a scene in a folder of its own, whose predator is a green wedge that faces -z and nods.
fn folder_hunted_by_model(base: &str, keys: &str) -> Folder {
    let backward: Vec<Vec3> = wedge().into_iter().map(|corner| corner * Vec3::new(-1.0, 1.0, -1.0)).collect();
    let mut model = Model::of_triangles(&backward)
        .with("/materials", json!([{"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}}]))
        .with("/meshes/0/primitives/0/material", json!(0));
    let nods = model.accessor(&[0.6, -0.6, 0.6].map(glam::Quat::from_rotation_x), FLOAT, "VEC4");
    model.animate("Nod", &[0.0, 1.0, 2.0], &[(0, "rotation", "LINEAR", nods)]);

    let folder = Folder::new();
    std::fs::create_dir(folder.path("mine")).unwrap();
    folder.write("mine/2 orcas.glb", model.bytes());
    let predator = format!("[[predator]]\nbody = '2 orcas.glb'\nforward = '-z'\nenabled = true\n{keys}");
    folder.write("mine/hunt.toml", format!("base = '{base}'\n[[species]]\ncount = 20\n{predator}"));
    folder
}

#[test]
fn a_predators_model_is_drawn_with_its_own_color_and_animation() {
    let folder = folder_hunted_by_model("fish", "");
    let ride = "mine/hunt.toml --seconds 2 --transparent --set look.backdrop=plain --set camera.view=predator";
    let [playing, rigid] =
        ["auto", "rigid"].map(|stroke| folder.render(&format!("{ride} --set predator.stroke={stroke}")));
    for image in [&playing, &rigid] {
        let is_green = |[red, green, blue]: &&[u8; 3]| green / 2 > *red.max(blue);
        assert!(image.pixels.iter().filter(is_green).count() > 500);
    }
    assert!(mismatches(&playing, &rigid) > 100);
}

#[test]
fn a_predators_model_is_as_long_as_it_is_told_or_as_suits_its_speed() {
    for (base, keys, length) in [("fish", "", 2.2), ("starlings", "", 0.46), ("fish", "length = 6", 6.0)] {
        let folder = folder_hunted_by_model(base, keys);
        folder.run("run mine/hunt.toml --steps 2 --set predator.stroke=rigid --out a.usda");
        let usd = folder.read("a.usda");
        let (_, predator) = usd.split_once("def Mesh \"_2_orcas_0\"").unwrap();
        let nose = usd_vectors(predator, "point3f[] points")[0];
        assert_close(&[nose.z.into()], &[0.5 * length], 1e-3);
    }
}

#[test]
fn a_predators_model_names_it_in_tracks_and_goes_with_a_checkpoint() {
    let folder = folder_hunted_by_model("fish", "");
    folder.run("run mine/hunt.toml --steps 2 --out a.csv --save a.stormo");
    assert_eq!(column(&folder.read("a.csv"), "species").last(), Some(&"2 orcas"));
    folder.render("--resume a.stormo");
    std::fs::remove_file(folder.path("mine/2 orcas.glb")).unwrap();
    folder.refuses("render --resume a.stormo --out a.png", &["2 orcas.glb", "check the path"]);

    let renamed = scene("fish", "predator.shark.length=3 predator.shark.body=models/orca.glb predator.orca.speed=9");
    assert_eq!(["length", "speed"].map(|key| Settings::of(&renamed).number(&format!("predator.0.{key}"))), [3.0, 9.0]);
}

#[test]
fn a_pack_shares_one_models_textures_and_a_scene_has_a_limit_on_them() {
    // Each cutoff makes another texture of the one image.
    let material = |index: u32| {
        let base = json!({"baseColorTexture": {"index": 0}});
        json!({"pbrMetallicRoughness": base, "alphaMode": "MASK", "alphaCutoff": f64::from(index) / 16.0})
    };
    let part = |index: u32| json!({"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": index});
    let model = Model::fish()
        .with("/materials", (0..16).map(material).collect())
        .with("/meshes/0/primitives", (0..16).map(part).collect());
    let folder = Folder::new();
    let write_scene = |files: usize| {
        (0..files).for_each(|file| folder.write(&format!("{file}.glb"), model.bytes()));
        let predators = (0..16).map(|slot| format!("[[predator]]\nbody = '{}.glb'\n", slot % files));
        folder.write("pack.toml", format!("species.count = 1\n{}", predators.collect::<String>()));
    };
    write_scene(12);
    folder.render("pack.toml");
    write_scene(13);
    folder.refuses("render pack.toml --out a.png", &["at most 192 textures"]);
}
