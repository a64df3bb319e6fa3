//! Opens a .glb file, and checks its JSON.

use std::collections::BTreeMap;

use gltf::Document;
use gltf::json::validation::{Error as Fault, Validate};
use serde_json::value::RawValue;

use super::{Checked, broken};

/// Lets positions, normals and texture coordinates be integers.
const QUANTIZATION: &str = "KHR_mesh_quantization";
const KNOWN_EXTENSIONS: [&str; 3] = ["KHR_materials_unlit", "KHR_texture_transform", QUANTIZATION];

pub(super) struct File {
    /// All but the animations.
    pub document: Document,
    /// Their JSON. It is kept apart, since the gltf crate refuses some valid animations and does not check others, and
    /// since a broken one must not stop a model that is not to play it.
    pub animations: Option<Box<RawValue>>,
    pub blob: Vec<u8>,
    pub is_quantized: bool,
}

pub(super) fn parse(bytes: &[u8]) -> Checked<File> {
    let stated_length = bytes.get(8..12).map(bytemuck::pod_read_unaligned).map(u32::from_le);
    if !bytes.starts_with(b"glTF") || stated_length.is_none_or(|length| length < 12) {
        return Err(broken("it has no glTF header"));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(broken)?;
    let mut members: BTreeMap<String, &RawValue> = serde_json::from_slice(&glb.json).map_err(broken)?;
    // This comes first, since an extension may allow JSON that is otherwise wrong.
    let required = members.remove("extensionsRequired").map(|names| serde_json::from_str(names.get()));
    let required: Vec<String> = required.transpose().map_err(broken)?.unwrap_or_default();
    check_extensions(&required)?;

    let animations = members.remove("animations").map(RawValue::to_owned);
    let root = serde_json::to_vec(&members).and_then(|json| serde_json::from_slice(&json)).map_err(broken)?;
    Ok(File {
        document: validate(root)?,
        animations,
        blob: glb.bin.unwrap_or_default().into_owned(),
        is_quantized: required.iter().any(|name| name == QUANTIZATION),
    })
}

fn check_extensions(required: &[String]) -> Checked<()> {
    let unknown: Vec<&str> =
        required.iter().map(String::as_str).filter(|name| !KNOWN_EXTENSIONS.contains(name)).collect();
    if unknown.is_empty() {
        return Ok(());
    }
    let cure = |name: &&str| match *name {
        "KHR_draco_mesh_compression" | "EXT_meshopt_compression" | "KHR_meshopt_compression" => "with no compression",
        "KHR_texture_basisu" | "EXT_texture_webp" | "EXT_texture_avif" => "with PNG or JPEG textures",
        "KHR_materials_pbrSpecularGlossiness" => "with metallic-roughness materials",
        _ => "without that extension",
    };
    let mut cures: Vec<&str> = unknown.iter().map(cure).collect();
    cures.sort_unstable();
    cures.dedup();
    Err(format!("it requires {}, which Stormo cannot read; export it {}", unknown.join(" and "), cures.join(", and ")))
}

fn validate(root: gltf::json::Root) -> Checked<Document> {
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
    let mut first_fault = None;
    root.validate(&root, gltf::json::Path::new, &mut |path, fault| {
        let path = path().0;
        // The specification allows an accessor with no data, which holds zeros, but the crate does not.
        let is_all_zeros = fault == Fault::Missing && path.starts_with("accessors") && path.ends_with("].bufferView");
        if !is_all_zeros {
            first_fault.get_or_insert_with(|| format!("{path}: {fault}"));
        }
    });
    first_fault.map_or(Ok(Document::from_json_without_validation(root)), |fault| Err(broken(fault)))
}
