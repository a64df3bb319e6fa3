//! What the glTF specification says of a model's normals, accessors, samplers and extensions, and which way it faces.

use glam::{Vec3, vec3};
use serde_json::json;

use super::builder::*;
use super::{folder_with, hue, picture_of, usd_vectors};

/// The body as it is written to USD: its points at a length of 4, and its normals.
fn exported(model: &Model, options: &str) -> [Vec<Vec3>; 2] {
    let folder = folder_with(model);
    let species = "--set species.body=model.glb --set species.length=4";
    folder.run(&format!("run fish --count 1 --steps 1 {species} {options} --out a.usda"));
    ["point3f[] points", "normal3f[] normals"].map(|attribute| usd_vectors(&folder.read("a.usda"), attribute))
}

/// The wedge's corners, once it is centered.
fn centered_wedge() -> Vec<Vec3> {
    wedge().into_iter().map(|corner| corner - vec3(-0.5, 0.25, 0.0)).collect()
}

#[track_caller]
fn assert_same(found: &[Vec3], expected: &[Vec3]) {
    let is_same = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(*b, 1e-3));
    assert!(is_same, "{found:?} is not {expected:?}");
}

#[test]
fn forward_turns_a_models_nose_to_the_front() {
    for (forward, quarter_turns) in [("+z", 0.0), ("+x", 1.0), ("-z", 2.0), ("-x", 3.0)] {
        let turn = glam::Quat::from_rotation_y(quarter_turns * std::f32::consts::FRAC_PI_2);
        let model = Model::of_triangles(&wedge().into_iter().map(|corner| turn * corner).collect::<Vec<_>>());
        assert_same(&exported(&model, &format!("--set species.forward={forward}"))[0], &centered_wedge());
    }
    let render = "render fish --set species.body=model.glb --out a.png --set species.forward=+y";
    folder_with(&Model::fish()).refuses(render, &["one of +z, -z, +x, -x"]);
}

#[test]
fn a_mesh_with_no_normals_has_flat_faces() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let mut model = Model::of_triangles(&corners);
    let indices = model.accessor(&[0_u8, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3], U8, "SCALAR");
    let [_, normals] = exported(&model.with("/meshes/0/primitives/0/indices", json!(indices)), "");
    let faces = [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::NEG_X, Vec3::ONE.normalize()];
    assert_same(&normals, faces.map(|normal| [normal; 3]).as_flattened());
}

#[test]
fn a_sparse_accessor_replaces_some_items_and_must_name_them_in_order() {
    let mut corners = wedge();
    let right = [corners[0], corners[14]];
    (corners[0], corners[14]) = (Vec3::splat(50.0), Vec3::ZERO);
    let sparse = |indices: &[u16]| {
        let mut model = Model::of_triangles(&corners);
        let changes = model.sparse(indices, &right);
        model.with("/accessors/0/sparse", changes)
    };
    assert_same(&exported(&sparse(&[0, 14]), "")[0], &centered_wedge());
    for (model, words) in [
        (sparse(&[14, 0]), "out of order"),
        (sparse(&[0, 15]), "out of range"),
        (sparse(&[0, 1, 2]), "cut short"),
        (sparse(&[0, 14]).with("/accessors/0/sparse/count", json!(0)), "cut short"),
    ] {
        folder_with(&model).refuses("render fish --set species.body=model.glb --out a.png", &["POSITION", words]);
    }
}

#[test]
fn quantized_positions_are_read() {
    let mut model = Model::of_triangles(&wedge());
    let whole: Vec<[i16; 3]> =
        wedge().iter().map(|corner| corner.to_array().map(|part| (100.0 * part) as i16)).collect();
    let view = model.view(&whole);
    let model = model.with("/accessors/0/bufferView", json!(view)).with("/accessors/0/componentType", json!(I16));
    assert_same(
        &exported(&model.with("/extensionsRequired", json!(["KHR_mesh_quantization"])), "")[0],
        &centered_wedge(),
    );
}

/// The fish's texture is red in its first half and green in its second. This runs it from -1 at the nose to 2.
fn fish_with_three_tiles(sampler: serde_json::Value) -> Model {
    let transform = json!({"KHR_texture_transform": {"offset": [-1, 0], "scale": [3, 1]}});
    Model::fish()
        .with("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions", transform)
        .with("/samplers", json!([sampler]))
        .with("/textures/0/sampler", json!(0))
}

#[test]
fn a_texture_repeats_mirrors_or_clamps_as_its_sampler_says() {
    let (repeat, mirror, clamp, red, green) = (10497, 33648, 33071, Some(0), Some(1));
    // These are at -0.25, 0.25, 0.75 and 1.25 of the texture.
    let columns = [203, 170, 130, 97];
    for (wrap, other_wrap, hues) in [
        (repeat, clamp, [green, red, green, red]),
        (mirror, repeat, [red, red, green, green]),
        (clamp, repeat, [red, red, green, green]),
    ] {
        let model = fish_with_three_tiles(json!({"wrapS": wrap, "wrapT": other_wrap}));
        let image = picture_of(&model, 0.0, 0.0, "--set species.stroke=rigid");
        assert_eq!(columns.map(|column| hue(&image, column)), hues, "{wrap}");
        // Only a mirror changes again, toward the ends: at -0.6 and 1.6.
        let ends = if wrap == mirror { [green, red] } else { [red, green] };
        assert_eq!([221, 79].map(|column| hue(&image, column)), ends, "{wrap}");
        // The simpler meshes have the texture in their vertices.
        if wrap == clamp {
            let image = picture_of(&model, 0.0, 0.0, "--set species.stroke=rigid --set look.level=medium");
            assert_eq!([203, 97].map(|column| hue(&image, column)), [red, green]);
        }
    }
}

#[test]
fn a_blocky_texture_keeps_its_edges_from_close_by() {
    let [smooth, blocky] = [9729, 9728].map(|filter| {
        // Four texels run along the whole fish.
        let transform = json!({"KHR_texture_transform": {"offset": [30.0 / 64.0, 0], "scale": [4.0 / 64.0, 1]}});
        let model = fish_with_three_tiles(json!({"magFilter": filter}))
            .with("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions", transform);
        let image = picture_of(&model, 0.0, 0.0, "--set species.stroke=rigid");
        (110..190).filter(|column| hue(&image, *column).is_none()).count()
    });
    assert!(smooth > 8 && blocky == 0, "{smooth} {blocky}");
}

#[test]
fn a_required_extension_is_named_and_only_compression_is_called_so() {
    for (extension, cure) in [
        ("KHR_draco_mesh_compression", "with no compression"),
        ("EXT_meshopt_compression", "with no compression"),
        ("EXT_texture_webp", "with PNG or JPEG textures"),
        ("KHR_materials_pbrSpecularGlossiness", "with metallic-roughness materials"),
        ("EXT_mesh_gpu_instancing", "without that extension"),
    ] {
        let model = Model::fish().with("/extensionsRequired", json!(["KHR_texture_transform", extension]));
        let message = format!("model.glb: it requires {extension}, which Stormo cannot read; export it {cure}\n");
        folder_with(&model).refuses("render fish --set species.body=model.glb --out a.png", &[&message]);
    }
}
