//! Bodies from .glb files, which these tests make.

use std::f32::consts::{PI, TAU};

use serde_json::{Value, json};

use crate::support::*;

const SIDE_VIEW: &str = "fish --init one.csv --transparent --set look.backdrop=plain --set camera.distance=0.5";

struct Model {
    document: Value,
    data: Vec<u8>,
}

impl Model {
    /// An ellipsoid, 14 long and off center, whose texture is red in front, and behind green with an alpha of 0.
    fn new(half_width: f32, half_height: f32) -> Self {
        const STEPS: u32 = 24;
        let grid = || (0..=STEPS).flat_map(|row| (0..=STEPS).map(move |column| [row, column]));
        let places: Vec<[f32; 2]> = grid().map(|point| point.map(|step| step as f32 / STEPS as f32)).collect();
        let position = |&[back, round]: &[f32; 2]| {
            let ((girth, along), (across, up)) = ((PI * back).sin_cos(), (TAU * round).sin_cos());
            // The node turns x to z.
            [7.0 * along + 30.0, 14.0 * half_height * girth * up, 14.0 * half_width * girth * across]
        };
        let positions: Vec<[f32; 3]> = places.iter().map(position).collect();
        let cells = grid().filter(|point| !point.contains(&STEPS)).map(|[row, column]| row * (STEPS + 1) + column);
        let indices: Vec<u32> =
            cells.flat_map(|first| [0, 1, STEPS + 1, 1, STEPS + 2, STEPS + 1].map(|step| first + step)).collect();
        let mut texture = std::io::Cursor::new(Vec::new());
        let halves = image::RgbaImage::from_fn(64, 8, |x, _| {
            image::Rgba(if x < 32 { [255, 0, 0, 255] } else { [0, 255, 0, 0] })
        });
        halves.write_to(&mut texture, image::ImageFormat::Png).unwrap();
        let colors = vec![[0.0_f32, 0.0, 1.0]; places.len()];

        let (mut data, mut views) = (Vec::new(), Vec::new());
        let parts: [&[u8]; 5] = [
            bytemuck::cast_slice(&positions),
            bytemuck::cast_slice(&places),
            bytemuck::cast_slice(&indices),
            bytemuck::cast_slice(&colors),
            texture.get_ref(),
        ];
        for part in parts {
            views.push(json!({"buffer": 0, "byteOffset": data.len(), "byteLength": part.len()}));
            data.extend(part);
        }
        let count = places.len();
        let document = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"children": [1], "rotation": [0, -(0.5_f32.sqrt()), 0, 0.5_f32.sqrt()]}, {"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}],
            "images": [{"bufferView": 4, "mimeType": "image/png"}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": count, "min": [23, -14, -14], "max": [37, 14, 14]},
                {"bufferView": 1, "componentType": 5126, "type": "VEC2", "count": count},
                {"bufferView": 2, "componentType": 5125, "type": "SCALAR", "count": indices.len()},
                {"bufferView": 3, "componentType": 5126, "type": "VEC3", "count": count},
            ],
            "bufferViews": views,
            "buffers": [{"byteLength": data.len()}],
        });
        Self { document, data }
    }

    fn fish() -> Self {
        Self::new(0.08, 0.15)
    }

    fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match self.document.pointer_mut(parent).unwrap() {
            Value::Array(items) => items[key.parse::<usize>().unwrap()] = value,
            parent => parent[key] = value,
        }
        self
    }

    fn bytes(&self) -> Vec<u8> {
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        gltf::Glb { header, json: self.document.to_string().into_bytes().into(), bin: Some((&self.data).into()) }
            .to_vec()
            .unwrap()
    }
}

fn folder_with(model: &Model) -> Folder {
    let folder = Folder::new();
    folder.write("one.csv", "x,y,vx,vy,beat,effort\n0,0,1,0,0,0\n");
    folder.write("model.glb", model.bytes());
    folder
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
