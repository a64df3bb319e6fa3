//! Rewrites a linked kernel so that one dispatch runs it for many flocks, one for each `workgroup_id.z`.
//!
//! Each buffer becomes an array with an item for each flock, and each texture gets a layer for each. Only the places
//! that are read and written change, so a flock goes through the same arithmetic as it would alone.

use std::ops::Range;

use super::syntax::{Declaration, Outline, Token};

/// The name of the private variable that says which flock a thread works on.
const MEMBER: &str = "batch_member";

/// How one flock's resource lies among those of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Share {
    /// In bytes: what the variable covers of it, and how far apart the flocks' are.
    Buffer {
        size: u64,
        stride: u64,
    },
    Layer,
}

/// Text to put in place of a range of bytes.
type Edit = (Range<usize>, String);

/// `module` is `wgsl` parsed. `shares` has the variables to change, by their linked names.
pub(crate) fn batched(wgsl: &str, module: &naga::Module, shares: &[(String, Share)]) -> String {
    let outline = Outline::parse(wgsl).expect("it has been linked");
    let mut edits: Vec<Edit> = Vec::new();
    for entry_point in outline.declarations.iter().filter(|each| each.stage().is_some()) {
        edits.extend(learn_member(entry_point));
    }
    for (name, share) in shares {
        let declaration = outline.find(name).expect("the kernel uses it");
        let length = match *share {
            Share::Buffer { size, stride } => {
                let length = runtime_length(module, name, size);
                edits.extend(declare_buffers(&outline, declaration, length, stride));
                length
            }
            Share::Layer => {
                let kind = declaration.tokens.iter().find(|token| token.text.starts_with("texture_"));
                edits.extend(kind.map(|kind| after(kind, "_array")));
                None
            }
        };
        for function in outline.declarations.iter().filter(|each| each.keyword == "fn" && !shadows(each, name)) {
            let uses = (0..function.tokens.len()).filter(|index| function.tokens[*index].text == name);
            edits.extend(uses.map(|index| index_by_member(&function.tokens, index, *share, length)));
        }
    }
    // From the end, so that each edit leaves the earlier places where they were. Two variables may size one struct.
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    edits.dedup();
    let mut text = wgsl.to_owned();
    edits.into_iter().for_each(|(range, new)| text.replace_range(range, &new));
    text + &format!("var<private> {MEMBER}: u32;\n")
}

fn after(token: &Token<'_>, text: &str) -> Edit {
    (token.span().end..token.span().end, text.into())
}

/// Whether a function has a parameter or a local variable of this name.
fn shadows(function: &Declaration<'_>, name: &str) -> bool {
    let declares = |pair: &[Token<'_>]| matches!(pair[0].text, "let" | "var") && pair[1].text == name;
    function.fields().iter().any(|parameter| parameter.name.text == name) || function.tokens.windows(2).any(declares)
}

fn learn_member(entry_point: &Declaration<'_>) -> [Edit; 2] {
    let tokens = &entry_point.tokens;
    let name = tokens.iter().position(|token| token.text == entry_point.name).expect("it has a name");
    let body = tokens.iter().find(|token| token.text == "{").expect("it has a body");
    [
        after(&tokens[name + 1], "@builtin(workgroup_id) batch_workgroup: vec3u, "),
        after(body, &format!(" {MEMBER} = batch_workgroup.z;")),
    ]
}

/// If a variable is an array of any length, or ends in one: the length that this many bytes give it.
fn runtime_length(module: &naga::Module, name: &str, size: u64) -> Option<u64> {
    let (_, variable) = module.global_variables.iter().find(|(_, each)| each.name.as_deref() == Some(name))?;
    let (offset, last_type) = match &module.types[variable.ty].inner {
        naga::TypeInner::Struct { members, .. } => members.last().map(|last| (last.offset, last.ty))?,
        _ => (0, variable.ty),
    };
    match module.types[last_type].inner {
        naga::TypeInner::Array { size: naga::ArraySize::Dynamic, stride, .. } => {
            Some((size - u64::from(offset)) / u64::from(stride))
        }
        _ => None,
    }
}

/// A uniform becomes storage, since the settings of all the flocks are more than a uniform buffer may hold.
fn declare_buffers(outline: &Outline<'_>, variable: &Declaration<'_>, length: Option<u64>, stride: u64) -> Vec<Edit> {
    let (name, tokens, (mut own_type, _)) = (variable.name, &variable.tokens, variable.type_and_value());
    let mut edits = Vec::new();
    // An array within an array must have a length.
    match (length, outline.find(&own_type)) {
        (Some(length), Some(structure)) => {
            let end = structure.tokens.iter().rfind(|token| token.text == ">").expect("it ends in an array");
            edits.push((end.span(), format!(", {length}>")));
        }
        (Some(length), None) => own_type.insert_str(own_type.len() - 1, &format!(", {length}")),
        (None, _) => {}
    }
    let access = if tokens.iter().any(|token| token.text == "read_write") { "read_write" } else { "read" };
    let keyword = tokens.iter().find(|token| token.text == "var").expect("it is a variable");
    let declaration = format!(
        "var<storage, {access}> {name}: array<{name}_share>; struct {name}_share {{ @size({stride}) own: {own_type} }}"
    );
    edits.push((keyword.start..tokens[tokens.len() - 1].span().end, declaration));
    edits
}

/// For the use of a variable at `tokens[index]`.
fn index_by_member(tokens: &[Token<'_>], index: usize, share: Share, length: Option<u64>) -> Edit {
    if share == Share::Layer {
        // A texture is used only as the first argument of a load or a store. The layer follows the second.
        let mut depth = 0;
        let end_of_second = tokens[index + 2..].iter().find(|token| {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            depth < 0 || depth == 0 && token.text == ","
        });
        let start = end_of_second.expect("the call is closed").start;
        return (start..start, format!(", {MEMBER}"));
    }
    match length {
        Some(length) if tokens[index - 3].text == "arrayLength" => {
            (tokens[index - 3].start..tokens[index + 1].span().end, format!("{length}u"))
        }
        _ => after(&tokens[index], &format!("[{MEMBER}].own")),
    }
}
