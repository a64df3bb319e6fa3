//! Reads a binary glTF file as one mesh. The gltf crate panics on some broken files, so what it assumes is checked.

use std::io::{Cursor, Read};
use std::path::Path;

use glam::{Affine2, Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::material::AlphaMode;
use gltf::mesh::{Mode, Semantic};
use gltf::{Accessor, Document, Gltf, Primitive};
use image::RgbaImage;

use super::mesh::{Mesh, Skin, Vertex, pack};

const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_TRIANGLES: usize = 100_000;
const MAX_TEXTURES: usize = 16;
const MAX_TEXTURE_SIDE: u32 = 8192;
/// Larger textures are shrunk to this.
const DRAWN_TEXTURE_SIDE: u32 = 1024;

type Checked<T> = Result<T, String>;

#[derive(Default)]
pub(super) struct Model {
    /// Each triangle is listed once. Normals are zero where the file has none.
    pub mesh: Mesh,
    pub textures: Vec<RgbaImage>,
    /// For each texture, its image's number in the file and the alpha below which it is cut out.
    sources: Vec<(usize, f32)>,
}

fn broken(why: impl std::fmt::Display) -> String {
    format!("not a sound glTF 2.0 binary ({why}); export it again as .glb, with its data and textures inside")
}

fn too_detailed() -> String {
    format!("a model may have at most {MAX_TRIANGLES} triangles; decimate it, since a few thousand are plenty")
}

pub(super) fn read(path: &Path) -> Checked<Model> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| format!("{error}; check the path that `body` gives"))? as u64 > MAX_FILE_BYTES {
        return Err("a model may take at most 64 MiB; shrink its textures, or decimate it".into());
    }
    parse(&bytes)
}

fn parse(bytes: &[u8]) -> Checked<Model> {
    let stated_length = bytes.get(8..12).map(bytemuck::pod_read_unaligned).map(u32::from_le);
    if !bytes.starts_with(b"glTF") || stated_length.is_none_or(|length| length < 12) {
        return Err(broken("it has no glTF header"));
    }
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(broken)?;
    let (document, blob) = (validate(document.into_json())?, blob.unwrap_or_default());

    let scene = document.default_scene().or(document.scenes().next()).ok_or_else(|| broken("it has no scene"))?;
    let mut unvisited: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let mut transforms = vec![None; document.nodes().len()];
    while let Some((node, parent)) = unvisited.pop() {
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        if transforms[node.index()].replace(transform).is_some() {
            return Err(broken("a node has two parents, or is its own"));
        }
        unvisited.extend(node.children().map(|child| (child, transform)));
    }
    let mut model = Model::default();
    for (node, transform) in document.nodes().zip(&transforms) {
        let (Some(mesh), &Some(transform)) = (node.mesh(), transform) else { continue };
        let transform = node.skin().and_then(|skin| rest_transform(&skin, &transforms, &blob)).unwrap_or(transform);
        mesh.primitives().try_for_each(|primitive| model.add(&primitive, transform, &blob))?;
    }
    if model.mesh.triangles.is_empty() {
        return Err("it has no triangles; export a mesh, rather than curves or points".into());
    }
    Ok(model)
}

/// The transform of a skinned mesh. In the rest pose every joint gives the same one, so the first joint is enough.
fn rest_transform(skin: &gltf::Skin<'_>, transforms: &[Option<Mat4>], blob: &[u8]) -> Option<Mat4> {
    let joint = transforms[skin.joints().next()?.index()]?;
    let Some(binds) = skin.inverse_bind_matrices() else { return Some(joint) };
    let mut binds = is_valid(&binds, &[DataType::F32], &[Dimensions::Mat4], blob)
        .then(|| skin.reader(|_| Some(blob)).read_inverse_bind_matrices())??;
    Some(joint * Mat4::from_cols_array_2d(&binds.next()?))
}

fn validate(root: gltf::json::Root) -> Checked<Document> {
    let known = ["KHR_materials_unlit", "KHR_texture_transform"];
    if let Some(extension) = root.extensions_required.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("it needs {extension}; export it with no compression, and with PNG or JPEG textures"));
    }
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    if primitives.flat_map(|each| each.attributes.values()).any(|index| index.value() >= root.accessors.len()) {
        return Err(broken("a mesh names data that is not there"));
    }
    if root.buffers.iter().any(|buffer| buffer.uri.is_some()) {
        return Err(broken("its data is not in its binary part"));
    }
    if root.images.iter().any(|image| image.buffer_view.map_or(image.uri.is_none(), |_| image.mime_type.is_none())) {
        return Err(broken("an image has no data or no type"));
    }
    Document::from_json(root).map_err(broken)
}

fn bytes_of<'a>(view: &gltf::buffer::View<'_>, blob: &'a [u8]) -> Option<&'a [u8]> {
    blob.get(view.offset()..)?.get(..view.length())
}

/// Whether an accessor is of a form that its use allows, and lies within the file.
fn is_valid(accessor: &Accessor<'_>, types: &[DataType], shapes: &[Dimensions], blob: &[u8]) -> bool {
    let fits = || {
        let view = accessor.view()?;
        let stride = Some(view.stride().unwrap_or(accessor.size())).filter(|stride| *stride >= accessor.size())?;
        let last = accessor.count().checked_sub(1)?.checked_mul(stride)?;
        bytes_of(&view, blob)?.get(accessor.offset()..)?.get(last..)?.get(..accessor.size())
    };
    let is_allowed = types.contains(&accessor.data_type()) && shapes.contains(&accessor.dimensions());
    is_allowed && accessor.sparse().is_none() && fits().is_some()
}

fn check(primitive: &Primitive<'_>, blob: &[u8]) -> Checked<()> {
    use DataType::{F32, U8, U16, U32};
    let count = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
    for (semantic, accessor) in primitive.attributes() {
        let (types, shapes): (&[DataType], &[Dimensions]) = match semantic {
            Semantic::Positions | Semantic::Normals => (&[F32], &[Dimensions::Vec3]),
            Semantic::TexCoords(_) => (&[F32, U8, U16], &[Dimensions::Vec2]),
            Semantic::Colors(_) => (&[F32, U8, U16], &[Dimensions::Vec3, Dimensions::Vec4]),
            _ => continue,
        };
        if !is_valid(&accessor, types, shapes, blob) || accessor.count() != count {
            return Err(broken(format!("its {} data is cut short, sparse or of a wrong type", semantic.to_string())));
        }
    }
    if primitive.indices().is_some_and(|indices| !is_valid(&indices, &[U8, U16, U32], &[Dimensions::Scalar], blob)) {
        return Err(broken("its indices are cut short, sparse or of a wrong type"));
    }
    let corners = primitive.indices().map_or(count, |indices| indices.count());
    if count.max(corners) > 3 * MAX_TRIANGLES { Err(too_detailed()) } else { Ok(()) }
}

fn triangles(mode: Mode, corners: &[u32]) -> Vec<[u32; 3]> {
    let windows = corners.windows(3);
    match mode {
        Mode::TriangleStrip => windows
            .enumerate()
            .map(|(index, window)| [window[0], window[1 + index % 2], window[2 - index % 2]])
            .collect(),
        Mode::TriangleFan => windows.map(|window| [corners[0], window[1], window[2]]).collect(),
        _ => corners.as_chunks().0.to_vec(),
    }
}

impl Model {
    fn add(&mut self, primitive: &Primitive<'_>, transform: Mat4, blob: &[u8]) -> Checked<()> {
        if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            return Ok(());
        }
        check(primitive, blob)?;
        let reader = primitive.reader(|_| Some(blob));
        let material = primitive.material();
        let base = material.pbr_metallic_roughness();
        let mut normals = reader.read_normals().into_iter().flatten();
        let mut colors = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgb_f32());

        let (mut skin, mut set, mut uv_transform) = (Skin::Bare as u8, 0, Affine2::IDENTITY);
        if let Some(info) = base.base_color_texture() {
            let cutoff = match material.alpha_mode() {
                AlphaMode::Opaque => 0.0,
                AlphaMode::Mask => material.alpha_cutoff().unwrap_or(0.5),
                AlphaMode::Blend => 0.5,
            };
            skin = Skin::FirstTexture as u8 + self.texture(&info.texture().source(), cutoff, blob)? as u8;
            set = info.tex_coord();
            if let Some(given) = info.texture_transform() {
                let (scale, offset) = (given.scale().into(), given.offset().into());
                uv_transform = Affine2::from_scale_angle_translation(scale, -given.rotation(), offset);
                set = given.tex_coord().unwrap_or(set);
            }
        }
        let mut uvs = reader.read_tex_coords(set).into_iter().flat_map(|uvs| uvs.into_f32());

        let normal_matrix = Mat3::from_mat4(transform).inverse().transpose();
        let vertex = |position: [f32; 3]| {
            let color = Vec4::from(base.base_color_factor()).truncate() * colors.next().map_or(Vec3::ONE, Vec3::from);
            let paint = pack(color.extend(0.02));
            Vertex {
                position: transform.transform_point3(position.into()),
                normal: (normal_matrix * normals.next().map_or(Vec3::ZERO, Vec3::from)).normalize_or_zero(),
                pattern: uv_transform.transform_point2(uvs.next().map_or(Vec2::ZERO, Vec2::from)),
                front: paint,
                back: paint,
                skin,
                ..Vertex::default()
            }
        };
        let vertices: Vec<Vertex> = reader.read_positions().into_iter().flatten().map(vertex).collect();
        let (first, count) = (self.mesh.vertices.len() as u32, vertices.len() as u32);
        let corners: Vec<u32> = reader.read_indices().map_or((0..count).collect(), |read| read.into_u32().collect());
        if corners.iter().any(|&corner| corner >= count) {
            return Err(broken("a triangle names a vertex that is not there"));
        }
        if !vertices.iter().all(|vertex| vertex.position.length().is_finite() && vertex.pattern.is_finite()) {
            return Err(broken("a vertex is not a finite number"));
        }
        self.mesh.vertices.extend(vertices);
        let added = triangles(primitive.mode(), &corners).into_iter();
        self.mesh.triangles.extend(added.map(|triangle| triangle.map(|corner| first + corner)));
        // Parts may share one list of vertices, which is then here once for each.
        let is_too_large = self.mesh.triangles.len() > MAX_TRIANGLES || self.mesh.vertices.len() > 30 * MAX_TRIANGLES;
        if is_too_large { Err(too_detailed()) } else { Ok(()) }
    }

    /// Returns an image's index in `textures`, decoding it on first use.
    fn texture(&mut self, image: &gltf::Image<'_>, cutoff: f32, blob: &[u8]) -> Checked<usize> {
        if let Some(known) = self.sources.iter().position(|source| *source == (image.index(), cutoff)) {
            return Ok(known);
        }
        if self.textures.len() == MAX_TEXTURES {
            return Err(format!("a model may have at most {MAX_TEXTURES} base color textures; bake them into one"));
        }
        let gltf::image::Source::View { view, .. } = image.source() else {
            return Err(broken("a texture is not in its binary part"));
        };
        let bytes = bytes_of(&view, blob).ok_or_else(|| broken("a texture is cut short"))?;
        let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(broken)?;
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_TEXTURE_SIDE), Some(MAX_TEXTURE_SIDE));
        reader.limits(limits);
        let decoded = reader.decode().map_err(|error| {
            format!(
                "a texture cannot be read ({error}); use a PNG or a JPEG of at most {MAX_TEXTURE_SIDE} pixels a side"
            )
        })?;
        let [width, height] = [decoded.width(), decoded.height()].map(|side| side.min(DRAWN_TEXTURE_SIDE));
        let mut texture = decoded.thumbnail_exact(width, height).into_rgba8();
        // The shader discards alpha below 0.5, so any other cutoff is baked into the texture.
        if cutoff != 0.5 {
            texture.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX * u8::from(f32::from(pixel[3]) >= 255.0 * cutoff));
        }
        self.sources.push((image.index(), cutoff));
        self.textures.push(texture);
        Ok(self.textures.len() - 1)
    }
}
