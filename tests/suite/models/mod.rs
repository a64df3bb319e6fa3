//! Bodies from .glb files, which these tests make.

mod animation;
pub mod builder;
mod camera;
mod predators;
mod reading;
mod standing;

use serde_json::{Value, json};

use self::builder::Model;
use crate::support::*;

const SIDE_VIEW: &str =
    "fish --init one.csv --transparent --set look.backdrop=plain --set camera.distance=0.5 --set species.variety=0";

fn folder_with(model: &Model) -> Folder {
    let folder = Folder::new();
    folder.write("one.csv", "x,y,vx,vy,beat,effort\n0,0,1,0,0,0\n");
    folder.write("model.glb", model.bytes());
    folder
}

/// A model that fills much of the picture, seen from its right as it goes along x, at a beat and with an effort.
fn picture_of(model: &Model, beat: f32, effort: f32, options: &str) -> Image {
    let folder = folder_with(model);
    folder.write("one.csv", format!("x,y,vx,vy,beat,effort\n0,0,1,0,{beat},{effort}\n"));
    folder
        .render(&format!("{SIDE_VIEW} {FIXED_CAMERA} --set species.body=model.glb --set species.length=0.4 {options}"))
}

/// How many pixels differ by more than rounding would explain.
fn mismatches(one: &Image, other: &Image) -> usize {
    let is_mismatch = |index: &usize| {
        let (alphas, colors) = ([one.alpha[*index], other.alpha[*index]], [one.pixels[*index], other.pixels[*index]]);
        let has_other_color = (0..3).any(|channel| colors[0][channel].abs_diff(colors[1][channel]) > 6);
        alphas[0].abs_diff(alphas[1]) > 70 || alphas == [255; 2] && has_other_color
    };
    (0..one.pixels.len()).filter(is_mismatch).count()
}

/// The numbers in a line of a USD file, such as its first body's `point3f[] points`, in threes.
fn usd_vectors(usd: &str, attribute: &str) -> Vec<glam::Vec3> {
    let line = usd.lines().find_map(|line| line.trim().strip_prefix(attribute)).unwrap();
    let numbers: Vec<f32> = line.split(['(', ')', ',']).filter_map(|word| word.trim().parse().ok()).collect();
    numbers.chunks(3).map(glam::Vec3::from_slice).collect()
}

/// The channel that is much the brightest at a place along the middle row.
fn hue(image: &Image, column: usize) -> Option<usize> {
    let pixel = image.pixels[100 * 300 + column].map(u32::from);
    (0..3).find(|&channel| 2 * pixel[channel] > 3 * (pixel.iter().sum::<u32>() - pixel[channel]))
}

#[test]
fn a_model_is_scaled_to_its_length_and_faces_the_way_it_goes_in_its_own_colors() {
    let folder = folder_with(&Model::fish());
    let view = format!("{SIDE_VIEW} {FIXED_CAMERA} --set species.body=model.glb --set species.length=0.4");
    for level in ["fine", "medium", "coarse"] {
        let image = folder.render(&format!("{view} --set look.level={level}"));
        assert_eq!([hue(&image, 195), hue(&image, 105)], [Some(0), Some(1)], "{level}");
    }
    let drawn = folder.render(&view).alpha[100 * 300..][..300].iter().filter(|alpha| **alpha > 128).count();
    assert!((drawn as f64 - 0.4 / 0.5 * 100.0 / 27.5_f64.to_radians().tan()).abs() < 5.0, "{drawn} pixels long");

    let plain = |material: Value| Model::fish().with("/materials/0", json!({"pbrMetallicRoughness": material}));
    let by_vertex = plain(json!({})).with("/meshes/0/primitives/0/attributes/COLOR_0", json!(3));
    for (model, channel) in [(by_vertex, 2), (plain(json!({"baseColorFactor": [0, 1, 0, 1]})), 1)] {
        folder.write("model.glb", model.bytes());
        assert_eq!(hue(&folder.render(&view), 195), Some(channel));
    }
}

#[test]
fn rigs_and_extra_data_change_nothing_and_a_cut_out_stays_cut_out_at_any_size() {
    let view = format!("{SIDE_VIEW} {FIXED_CAMERA} --set species.body=model.glb");
    let plain = folder_with(&Model::fish()).render(&view);
    let rigged = Model::fish().with("/skins", json!([{"joints": [0]}])).with("/nodes/1/skin", json!(0));
    let rigged = rigged.with("/meshes/0/primitives/0/attributes/_EXTRA", json!(3));
    assert_eq!(folder_with(&rigged).render(&view).differences(&plain, 0), 0);

    let uncut = Model::fish().with("/materials/0/alphaMode", json!("MASK")).with("/materials/0/alphaCutoff", json!(0));
    assert_eq!(folder_with(&uncut).render(&view).differences(&plain, 0), 0);
    let folders =
        ["OPAQUE", "MASK"].map(|mode| folder_with(&Model::fish().with("/materials/0/alphaMode", json!(mode))));
    for distance in [0.5, 2.5, 9.0] {
        let [whole, cut] = folders.each_ref().map(|folder| {
            mean(&folder.render(&format!("{view} --set camera.distance={distance}")).alpha, |alpha| (*alpha).into())
        });
        assert!((cut / whole - 0.5).abs() < 0.12, "{cut} of {whole} at {distance} m");
    }
}

#[test]
fn a_model_swims_or_flaps_by_its_speed_or_as_it_is_told() {
    let folder = folder_with(&Model::new(0.9, 0.05));
    // How many pixels change in half a beat, and how many rows it reaches over, seen from ahead.
    let motion = |options: &str| {
        let [first, second] = [0.0, 0.5].map(|beat| {
            folder.write("one.csv", format!("x,y,vx,vy,vz,beat,effort\n0,0,0,0,1,{beat},1\n"));
            folder.render(&format!("{SIDE_VIEW} {FIXED_CAMERA} --set species.body=model.glb {options}"))
        });
        (first.differences(&second, 0), first.alpha.chunks(300).filter(|row| row.contains(&255)).count())
    };
    let (rigid, swimming) = (motion("--set species.stroke=rigid"), motion(""));
    let flying = motion("--set species.cruise_speed=10");
    assert!(rigid.0 == 0 && swimming.0 > 50 && swimming.1 < rigid.1 + 3, "{rigid:?} {swimming:?}");
    assert!(flying.1 > 3 * rigid.1 && flying == motion("--set species.stroke=flap"), "{flying:?}");
}

#[test]
fn a_flock_of_models_covers_the_same_at_each_level_of_detail() {
    let folder = folder_with(&Model::fish());
    // The path counts from the scene file's folder.
    std::fs::create_dir(folder.path("scenes")).unwrap();
    folder.write("scenes/mine.toml", "base = 'fish'\n[[species]]\nbody = '../model.glb'\ncount = 300");
    let covers = folder.coverage_by_level("scenes/mine.toml --set camera.distance=10");
    assert!(covers[0] > 300.0 && is_steady(covers), "{covers:?}");
}

#[test]
fn a_broken_or_oversized_model_is_refused_with_the_cause() {
    let folder = Folder::new();
    let changed = |pointer: &str, value: Value| Model::fish().with(pointer, value).bytes();
    let mut not_a_number = Model::fish();
    not_a_number.data[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    let crowd =
        Model::fish().with("/nodes", vec![json!({"mesh": 0}); 100].into()).with("/scenes/0/nodes", (0..100).collect());
    for (bytes, words) in [
        (Vec::new(), "no glTF header"),
        (Model::fish().document.to_string().into_bytes(), "export it again as .glb"),
        (Model::fish().bytes()[..5000].into(), "not a sound"),
        (vec![0; (64 << 20) + 1], "64 MiB"),
        (crowd.bytes(), "100000 triangles"),
        (not_a_number.bytes(), "finite"),
        (changed("/extensionsRequired", json!(["KHR_draco_mesh_compression"])), "no compression"),
        (changed("/meshes/0/primitives/0/attributes/POSITION", json!(9)), "not there"),
        (changed("/meshes/0/primitives/0/mode", json!(0)), "no triangles"),
        (changed("/meshes/0/primitives/0/indices", json!(0)), "indices"),
        (changed("/accessors/0/count", json!(0)), "POSITION"),
        (changed("/accessors/1/type", json!("SCALAR")), "TEXCOORD_0"),
        (changed("/bufferViews/2/byteOffset", json!(0)), "vertex that is not there"),
        (changed("/bufferViews/2/byteLength", json!(u64::MAX)), "cut short"),
        (changed("/bufferViews/4/byteLength", json!(40)), "texture cannot be read"),
        (changed("/images/0", json!({"uri": "skin.png"})), "textures inside"),
        (changed("/images/0", json!({"bufferView": 4})), "no type"),
        (changed("/images/0", json!({"bufferView": 4, "uri": "skin.png"})), "no type"),
        (changed("/nodes/1/children", json!([0])), "is its own"),
        (changed("/nodes/1/scale", json!([0, 1, 1])), "along z"),
    ] {
        folder.write("model.glb", bytes);
        folder.refuses("render fish --count 1 --set species.body=model.glb --out a.png", &["model.glb", words]);
    }
    folder.refuses("render fish --count 1 --set species.body=none.glb --out a.png", &["none.glb", "check the path"]);
    folder.refuses("render fish --set species.body=model.obj --out a.png", &["a path to a .glb"]);
}
