//! Translates every shader as wgpu does for Vulkan, Metal and DirectX, and reads the Metal for what Apple's compiler
//! refuses. With `STORMO_HLSL` set to a folder, it also leaves the HLSL there, for scripts/test-platforms to compile.

use std::collections::HashSet;

use naga::back::{hlsl, msl, pipeline_constants::process_overrides, spv};
use naga::valid::{Capabilities, ModuleInfo, Validator};

use super::syntax::linked_name;
use super::tests::{all_linked, parsed};
use crate::gpu::SearchForm;

/// Each entry point whose name ends with `suffix` as a module of its own, with every switch on or every switch off.
fn entry_points(mut module: naga::Module, suffix: &str, are_on: bool) -> Vec<(naga::Module, ModuleInfo)> {
    name_members_apart(&mut module);
    let core = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
    let info = Validator::new(Default::default(), core).validate(&module).unwrap();
    let names = module.overrides.iter().filter_map(|(_, switch)| switch.name.clone());
    let switches = names.map(|name| (name, f64::from(are_on))).collect();
    let alone = |entry: &naga::EntryPoint| {
        let (module, info) = process_overrides(&module, &info, Some((entry.stage, &entry.name)), &switches).unwrap();
        (module.into_owned(), info.into_owned())
    };
    module.entry_points.iter().filter(|entry| entry.name.ends_with(suffix)).map(alone).collect()
}

/// Puts each struct's name before those of its members, so that the Metal shows which is meant.
fn name_members_apart(module: &mut naga::Module) {
    let types: Vec<_> = module.types.iter().map(|(handle, kind)| (handle, kind.clone())).collect();
    for (handle, mut kind) in types {
        // naga knows the results of its own functions by their members' names.
        let is_built_in = module.special_types.predeclared_types.values().any(|built_in| *built_in == handle);
        if let (Some(name), naga::TypeInner::Struct { members, .. }) = (&kind.name, &mut kind.inner)
            && !is_built_in
        {
            for member in members {
                member.name = member.name.take().map(|own| format!("{name}_{own}"));
            }
            module.types.replace(handle, kind);
        }
    }
}

fn metal(module: &naga::Module, info: &ModuleInfo) -> String {
    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    let (text, written) = msl::write_string(module, info, &options, &Default::default()).unwrap();
    assert!(matches!(written.entry_point_names[..], [Ok(_)]));
    text
}

/// Returns the text, and the name of its entry point.
fn hlsl(module: &naga::Module, info: &ModuleInfo) -> (String, String) {
    let (mut text, options) = (String::new(), hlsl::Options { force_loop_bounding: false, ..Default::default() });
    let mut written = hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None).unwrap();
    (text, written.entry_point_names.remove(0).unwrap())
}

/// Names, such as `metal::float3` and `as_type<uint>`, and each other character that is not a space.
fn tokens(line: &str) -> Vec<&str> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "_:<>".contains(letter);
    let (mut rest, mut tokens) = (line.trim_start(), Vec::new());
    while !rest.is_empty() {
        let length = rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len()).max(1);
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

fn is_matrix(kind: &str) -> bool {
    kind.strip_prefix("metal::float").is_some_and(|size| size.contains('x'))
}

/// Whether a function or a constructor has no form that takes a packed vector.
fn refuses_packed(callee: &str, arguments: usize) -> bool {
    let vector = ["metal::float", "metal::uint", "metal::int"].iter().find_map(|kind| callee.strip_prefix(kind));
    // With one argument, a constructor of three is how naga itself unpacks.
    let is_constructor = vector.is_some_and(|size| (size, arguments) != ("3", 1));
    is_constructor || callee == "metal::select" || callee.starts_with("as_type<") || callee.starts_with("static_cast<")
}

/// What has been read since an opening parenthesis.
#[derive(Default)]
struct Parentheses<'a> {
    /// `None` for those that only group.
    callee: Option<&'a str>,
    commas: usize,
    has_packed: bool,
    /// In the argument that is being read.
    is_packed: bool,
    /// Whether that argument has a matrix in it, or a `?`, which is how naga writes a select by one condition.
    needs_unpacked: bool,
}

/// The lines that use a packed vector in a matrix product, a constructor, a select or a cast. naga packs a struct's
/// `vec3` when a scalar follows it. Arithmetic on such a member is taken to be packed still.
fn misuses_of_packed_vectors(metal: &str) -> Vec<&str> {
    let (mut packed, mut matrices, mut faults) = (HashSet::new(), HashSet::new(), Vec::new());
    for line in metal.lines().filter(|line| !line.trim_start().starts_with("//")) {
        let (tokens, mut open) = (tokens(line), vec![Parentheses::default()]);
        let mut is_fault = false;
        if line == "}" {
            matrices.clear();
        }
        for (index, &token) in tokens.iter().enumerate() {
            let before = if index > 0 { tokens[index - 1] } else { "" };
            let after = tokens.get(index + 1).copied().unwrap_or_default();
            let is_whole = !["[", "."].contains(&after);
            if before.starts_with("metal::packed_") {
                packed.insert(token);
            } else if is_matrix(before) && token != "(" {
                matrices.insert(token);
            } else if token == "(" {
                let is_call = before.starts_with(char::is_alphabetic) && before != "return";
                open.push(Parentheses { callee: is_call.then_some(before), ..Default::default() });
            } else if token == ")" && open.len() > 1 {
                let (inner, outer) = (open.pop().unwrap(), open.last_mut().unwrap());
                if let Some(callee) = inner.callee {
                    is_fault |= inner.has_packed && refuses_packed(callee, inner.commas + 1);
                    outer.needs_unpacked |= is_matrix(callee);
                } else {
                    outer.is_packed |= inner.is_packed && is_whole;
                    outer.needs_unpacked |= inner.needs_unpacked;
                }
            } else {
                let inner = open.last_mut().unwrap();
                if token == "," {
                    (inner.commas, inner.is_packed, inner.needs_unpacked) = (inner.commas + 1, false, false);
                }
                inner.is_packed |= before == "." && packed.contains(token) && is_whole;
                inner.needs_unpacked |= token == "?" || matrices.contains(token) && is_whole;
            }
            let inner = open.last_mut().unwrap();
            inner.has_packed |= inner.is_packed;
            is_fault |= inner.is_packed && inner.needs_unpacked;
        }
        faults.extend(is_fault.then_some(line.trim()));
    }
    faults
}

#[test]
fn every_shader_needs_no_optional_capability_and_translates_to_spir_v_hlsl_and_sound_metal() {
    let mut faults = std::collections::BTreeSet::new();
    for (form, are_on) in
        [(SearchForm::FOR_GPUS, false), (SearchForm::FOR_GPUS, true), (SearchForm::FOR_SOFTWARE, true)]
    {
        for (file, linked) in all_linked(form) {
            for (module, info) in entry_points(parsed(&linked), &linked_name(file, ""), are_on) {
                spv::write_vec(&module, &info, &Default::default(), None).unwrap();
                faults.extend(misuses_of_packed_vectors(&metal(&module, &info)).into_iter().map(str::to_owned));
                let (text, entry) = hlsl(&module, &info);
                if let Some(folder) = std::env::var_os("STORMO_HLSL") {
                    let stage = module.entry_points[0].stage;
                    let name =
                        format!("{}.{entry}.{stage:?}.{}.{are_on}.hlsl", file.replace('/', "_"), form.store.word());
                    std::fs::write(std::path::Path::new(&folder).join(name), text).unwrap();
                }
            }
        }
    }
    assert!(faults.is_empty(), "copy the member with `let` first: {faults:#?}");
}

#[test]
fn each_misuse_of_a_packed_vector_is_found_and_a_copy_cures_it() {
    let count_faults = |expression: &str| {
        let source = format!(
            "struct Item {{ place: vec3f, mass: f32 }}
             @group(0) @binding(0) var<storage, read_write> items: array<Item>;
             fn work(item: Item, turn: mat3x3f) -> vec3f {{ let copy = item.place; return {expression}; }}
             @compute @workgroup_size(1) fn main() {{ items[0].place = work(items[1], mat3x3f()); }}"
        );
        let (module, info) = &entry_points(naga::front::wgsl::parse_str(&source).unwrap(), "", false)[0];
        misuses_of_packed_vectors(&metal(module, info)).len()
    };
    for misuse in [
        "(-item.place / item.mass) * turn",
        "turn * (item.place * 2.0)",
        "vec4f(item.place, 1.0).yzw",
        "mat3x3f(item.place, copy, copy) * copy",
        "select(copy, item.place, item.mass > 0.0)",
        "select(copy, item.place, copy > vec3f())",
        "vec3f(bitcast<vec3u>(item.place))",
    ] {
        assert_eq!([count_faults(misuse), count_faults(&misuse.replace("item.place", "copy"))], [1, 0], "{misuse}");
    }
    assert_eq!(count_faults("turn * item.place + vec3f(item.place.x, length(item.place), 0.0)"), 0);
}
