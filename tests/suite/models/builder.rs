//! Makes .glb files.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};
use serde_json::{Value, json};

/// The codes of an accessor's `componentType`.
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const FLOAT: u32 = 5126;

#[derive(Clone)]
pub struct Model {
    pub document: Value,
    pub data: Vec<u8>,
}

impl Model {
    /// An ellipsoid, 14 long and off center, whose texture is red in front, and behind green with an alpha of 0.
    pub fn new(half_width: f32, half_height: f32) -> Self {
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

    pub fn fish() -> Self {
        Self::new(0.08, 0.15)
    }

    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match self.document.pointer_mut(parent).unwrap() {
            Value::Array(items) => items[key.parse::<usize>().unwrap()] = value,
            parent => parent[key] = value,
        }
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        gltf::Glb { header, json: self.document.to_string().into_bytes().into(), bin: Some((&self.data).into()) }
            .to_vec()
            .unwrap()
    }

    /// One node with one mesh of one primitive. It has no normals.
    pub fn of_triangles(corners: &[Vec3]) -> Self {
        let document = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{}],
        });
        let mut model = Self { document, data: Vec::new() };
        let positions = model.positions(corners);
        model.with("/meshes/0/primitives/0/attributes/POSITION", json!(positions))
    }

    /// Adds two specks, at opposite corners of a cube from -5 to 5 that holds every pose. Models that have them are all
    /// centered and scaled alike, whatever their poses.
    pub fn in_cube(mut self) -> Self {
        let speck = |corner: f32| [Vec3::ZERO, Vec3::X, Vec3::Y].map(|axis| corner * (Vec3::ONE - 1e-4 * axis));
        let positions = self.positions([speck(-5.0), speck(5.0)].as_flattened());
        let mesh = self.push("/meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
        let node = self.push("/nodes", json!({"mesh": mesh}));
        self.push("/scenes/0/nodes", json!(node));
        self
    }

    /// Adds an item to a list, which it starts if need be, and returns the item's index.
    pub fn push(&mut self, pointer: &str, item: Value) -> usize {
        if self.document.pointer(pointer).is_none() {
            self.document[&pointer[1..]] = json!([]);
        }
        let list = self.document.pointer_mut(pointer).unwrap().as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view<T: bytemuck::Pod>(&mut self, items: &[T]) -> usize {
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": size_of_val(items)});
        self.data.extend(bytemuck::cast_slice(items));
        self.document["buffers"][0]["byteLength"] = self.data.len().into();
        self.push("/bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, items: &[T], component: u32, shape: &str) -> usize {
        let view = self.view(items);
        self.push(
            "/accessors",
            json!({"bufferView": view, "componentType": component, "type": shape, "count": items.len()}),
        )
    }

    /// An accessor of integers that stand for shares.
    pub fn normalized<T: bytemuck::Pod>(&mut self, items: &[T], component: u32, shape: &str) -> usize {
        let accessor = self.accessor(items, component, shape);
        self.document["accessors"][accessor]["normalized"] = true.into();
        accessor
    }

    pub fn positions(&mut self, points: &[Vec3]) -> usize {
        let accessor = self.accessor(points, FLOAT, "VEC3");
        let [low, high] = [Vec3::min, Vec3::max].map(|end| points.iter().copied().reduce(end).unwrap().to_array());
        self.document["accessors"][accessor]["min"] = json!(low);
        self.document["accessors"][accessor]["max"] = json!(high);
        accessor
    }

    /// The `sparse` member of an accessor.
    pub fn sparse(&mut self, indices: &[u16], values: &[Vec3]) -> Value {
        let (count, indices, values) = (indices.len(), self.view(indices), self.view(values));
        json!({"count": count, "indices": {"bufferView": indices, "componentType": U16}, "values": {"bufferView": values}})
    }

    /// Adds an animation. Each channel is a node, a path, an interpolation and the accessor of its values.
    pub fn animate(&mut self, name: &str, times: &[f32], channels: &[(usize, &str, &str, usize)]) {
        let input = self.accessor(times, FLOAT, "SCALAR");
        let (mut samplers, mut targets) = (Vec::new(), Vec::new());
        for &(node, path, interpolation, output) in channels {
            targets.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
            samplers.push(json!({"input": input, "output": output, "interpolation": interpolation}));
        }
        self.push("/animations", json!({"name": name, "channels": targets, "samplers": samplers}));
    }
}

/// The corners of the triangles of a wedge that points along z, with a fin on one side. It is 4 long.
pub fn wedge() -> Vec<Vec3> {
    let [nose, left, right, top] =
        [vec3(0.0, 0.0, 2.0), vec3(1.0, -1.0, -2.0), vec3(-1.0, -1.0, -2.0), vec3(0.0, 1.0, -2.0)];
    vec![nose, left, top, nose, top, right, nose, right, left, left, right, top, right, top, vec3(-2.0, 1.5, -1.0)]
}
